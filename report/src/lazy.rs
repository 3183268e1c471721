//! The findings that one idiom gives: races on lazily initialised fields.

use std::collections::BTreeSet;

use racewit_trace::Kind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::wording::count;
use crate::{Action, Finding, Report, Status};

/// The harmless lazy initialisations in one class, which people are shown as one entry.
pub struct LazyGroup<'a> {
    /// The class that declares the fields.
    pub class: &'a str,
    /// At least two, in the report's order.
    pub findings: Vec<&'a Finding>,
}

impl Report {
    /// The groups among the findings that count. A finding is in at most one.
    pub fn lazy_groups(&self) -> Vec<LazyGroup<'_>> {
        let (mut groups, mut by_class) = (Vec::<LazyGroup>::new(), FxHashMap::default());
        for finding in self.findings.iter().filter(|finding| finding.benign.is_some()) {
            let Some((class, _)) = class_and_field(finding) else { continue };
            let index = *by_class.entry(class).or_insert_with(|| {
                groups.push(LazyGroup { class, findings: Vec::new() });
                groups.len() - 1
            });
            groups[index].findings.push(finding);
        }
        groups.retain(|group| group.findings.len() > 1);
        groups
    }

    /// Those groups, and the findings that count and are in none, in the report's order.
    pub(crate) fn entries(&self) -> (Vec<&Finding>, Vec<LazyGroup<'_>>) {
        let groups = self.lazy_groups();
        let grouped: FxHashSet<_> = groups.iter().flat_map(|group| &group.findings).map(|it| &it.id).collect();
        (self.findings.iter().filter(|finding| !grouped.contains(&finding.id)).collect(), groups)
    }
}

impl LazyGroup<'_> {
    /// Such as `Lazy initialisation of 14 fields of shop.Formats`.
    pub fn title(&self) -> String {
        match &self.fields()[..] {
            [field] => format!("Lazy initialisation of {}.{field}", self.class),
            fields => format!("Lazy initialisation of {} of {}", count(fields.len() as u64, "field"), self.class),
        }
    }

    /// The group in a sentence, for formats with little room.
    pub(crate) fn synopsis(&self) -> String {
        format!("{}: {}. Probably harmless.", self.title(), self.fields().join(", "))
    }

    /// The fields' simple names, sorted.
    pub fn fields(&self) -> Vec<&str> {
        let fields: BTreeSet<_> = self.findings.iter().filter_map(|it| Some(class_and_field(it)?.1)).collect();
        fields.into_iter().collect()
    }

    /// Whether this finding of the report is one of its own.
    pub fn contains(&self, finding: &Finding) -> bool {
        self.findings.iter().any(|own| own.id == finding.id)
    }
}

/// Makes the races in one getter agree on whether they are harmless, since each may come from another run.
///
/// None is if one fails. And two writes race only in a run where both threads found the field unset, which is also
/// how a lost update looks; so that race takes the verdict of those with a read.
pub(crate) fn reconcile(findings: &mut [Finding]) {
    let reads = |race: &Finding| race.events.iter().any(|event| event.op == Action::Read);
    let (mut failing, mut verdicts) = (FxHashSet::default(), FxHashMap::<_, Option<String>>::default());
    for race in findings.iter().filter(|finding| finding.kind == Kind::Race) {
        if race.status == Some(Status::Fails) {
            failing.insert(race.fingerprint());
        } else if reads(race) {
            verdicts.entry(race.fingerprint()).or_insert(race.benign.clone()).take_if(|_| race.benign.is_none());
        }
    }
    for race in findings.iter_mut().filter(|finding| finding.kind == Kind::Race) {
        let fingerprint = race.fingerprint();
        if failing.contains(&fingerprint) {
            race.benign = None;
        } else if let Some(verdict) = verdicts.get(&fingerprint).filter(|_| !reads(race)) {
            race.benign.clone_from(verdict);
            race.hints.retain(|_| verdict.is_none());
        }
    }
}

fn class_and_field(finding: &Finding) -> Option<(&str, &str)> {
    finding.variable.as_deref()?.rsplit_once('.')
}
