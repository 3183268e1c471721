//! One report from the reports of many JVMs or CI shards.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Exploration, Finding, Report, Status};

impl Report {
    /// Merges reports. A finding that several have appears once, with its most telling witness, and a candidate
    /// that any of them proved is no longer undecided.
    pub fn merge(reports: impl IntoIterator<Item = Self>) -> Self {
        let mut merged = Self::default();
        let mut findings = FxHashMap::<_, Finding>::default();
        for (index, report) in reports.into_iter().enumerate() {
            for finding in report.findings.into_iter().chain(report.accepted) {
                match findings.entry(finding.key()) {
                    Entry::Vacant(entry) => drop(entry.insert(finding)),
                    Entry::Occupied(mut entry) if weight(&finding) > weight(entry.get()) => drop(entry.insert(finding)),
                    Entry::Occupied(_) => {}
                }
            }
            if index == 0 {
                merged.unused_suppressions = report.unused_suppressions;
            } else {
                let unused_here = |entry: &str| report.unused_suppressions.iter().any(|other| other.entry == entry);
                merged.unused_suppressions.retain(|unused| unused_here(&unused.entry));
            }
            for (key, source) in report.sources {
                merged.sources.entry(key).or_default().absorb(source);
            }
            merged.undecided.extend(report.undecided);
            merged.traces.extend(report.traces);
            merged.runs = merged.runs.into_iter().chain(report.runs).reduce(u64::saturating_add);
            merged.exploration = merged.exploration.into_iter().chain(report.exploration).reduce(Exploration::and);
        }
        let mut listed: FxHashSet<_> = findings.keys().cloned().collect();
        merged.undecided.retain(|candidate| listed.insert(candidate.key()));
        merged.findings = findings.into_values().collect();
        merged.arrange();
        merged
    }

    /// Adds what a later run of the same program has shown. Which suppressions are unused is not for it to say.
    pub fn add(&mut self, later: Self) {
        let unused_suppressions = self.unused_suppressions.clone();
        *self = Self { unused_suppressions, ..Self::merge([std::mem::take(self), later]) };
    }
}

/// An instance that counts outweighs one that does not, and one that fails outweighs one that passes.
fn weight(finding: &Finding) -> (bool, u8, bool) {
    let harm = match finding.status {
        Some(Status::Fails) => 3,
        Some(Status::Reproduced) => 2,
        Some(Status::Predicted) => 1,
        None => 0,
    };
    (finding.acceptance.is_none(), harm, finding.benign.is_none())
}
