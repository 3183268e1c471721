//! The order of findings: failures, then the user's own code, then dependencies, and the harmless last.

use std::mem;

use racewit_trace::Kind;
use rustc_hash::FxHashMap;

use crate::identity::assign_ids;
use crate::kinds::Profile;
use crate::lazy::reconcile;
use crate::{Confirmation, Finding, Report, Status};

/// Where a finding stands in a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Failure,
    OwnCode,
    Dependency,
    Benign,
}

impl Report {
    /// Separates the accepted findings from the rest, gives all their ids, and puts them in order. The findings on
    /// one variable stay together, at the rank of the most urgent.
    pub fn arrange(&mut self) {
        let mut all = mem::take(&mut self.findings);
        all.append(&mut self.accepted);
        assign_ids(all.iter_mut());
        reconcile(&mut all);
        let (accepted, findings) = all.into_iter().partition(|finding| finding.acceptance.is_some());
        self.findings = self.sorted(findings);
        self.accepted = self.sorted(accepted);
        self.undecided.sort_by_cached_key(|candidate| candidate.key());
    }

    /// Code is the user's own if its source was found. With no sources at all, nothing tells the two apart. A failure
    /// is often thrown by a library of assertions, so its callers count too.
    pub(crate) fn is_in_own_code(&self, finding: &Finding) -> bool {
        let frames = finding.events.iter().filter_map(|event| event.source_frame());
        let callers = finding.events.iter().filter(|_| finding.kind == Kind::Failure).flat_map(|event| &event.stack);
        self.sources.is_empty() || frames.chain(callers).any(|frame| self.own_source(frame).is_some())
    }

    pub(crate) fn rank(&self, finding: &Finding) -> Rank {
        if finding.status == Some(Status::Fails) || finding.kind == Kind::Failure {
            Rank::Failure
        } else if finding.benign.is_some() || finding.is_harmless_variation() {
            Rank::Benign
        } else if self.is_in_own_code(finding) {
            Rank::OwnCode
        } else {
            Rank::Dependency
        }
    }

    fn sorted(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        let urgency = |finding: &Finding| (self.rank(finding), finding.status, Profile::of(finding.kind).urgency);
        let mut of_variable = FxHashMap::default();
        for finding in &findings {
            if let Some(variable) = finding.subject() {
                let most = of_variable.entry(variable.to_owned()).or_insert(urgency(finding));
                *most = urgency(finding).min(*most);
            }
        }
        findings.sort_by_cached_key(|finding| {
            let own = urgency(finding);
            let group = finding.subject().map_or(own, |variable| of_variable[variable]);
            (group, finding.subject().map(str::to_owned), own, finding.line_order(), finding.key())
        });
        findings
    }
}

impl Finding {
    /// Whether it is a varying value with which the program was seen to pass.
    pub(crate) fn is_harmless_variation(&self) -> bool {
        Profile::of(self.kind).variation.is_some() && self.has_passed_in_replay()
    }

    /// A finding is also reproduced by a replay that fails just as the recorded run did.
    fn has_passed_in_replay(&self) -> bool {
        self.status == Some(Status::Reproduced)
            && self.confirmation.as_ref().is_some_and(|it| it.summary == Confirmation::PASSES)
    }
}
