//! What confirming and searching each test gave in an earlier build, for as long as its code stays the same.
//!
//! A finding must never outlive its bug. So one that this run predicts too keeps its status while the classes concerned
//! are unchanged, but any other is recalled only if no class at all has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use racewit_report::{Finding, Report, Stop};
use racewit_trace::junit::{test_class, test_name};
use racewit_trace::recorded::Hold;
use racewit_trace::witness::Witness;
use serde::{Deserialize, Serialize};

use super::LimitFlags;
use super::account::{add_gap, exploration};
use super::code::Code;
use crate::folder::{Folder, Workspace, write_private};
use crate::junit::Suite;
use crate::options::Checks;

const REMEMBERED: &str = " Remembered from an earlier run.";

/// Where results are kept, and the options that they depend on.
pub struct Archive {
    folder: PathBuf,
    settings: String,
}

/// The results of one suite's tests.
pub(super) struct Recall {
    file: PathBuf,
    code: Code,
    saved: Saved,
    /// By test: the classes that its holds are in, in this run.
    held: BTreeMap<String, BTreeSet<String>>,
    /// The tests that need no search.
    recalled: BTreeSet<String>,
}

/// It is only a cache: a file that does not fit is replaced.
#[derive(Default, Serialize, Deserialize)]
struct Saved {
    surroundings: String,
    is_of_service: bool,
    tests: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// The digest of all classes, and those of the ones concerned. A test whose threads share nothing has none of these.
    whole: String,
    classes: BTreeMap<String, String>,
    was_complete: bool,
    findings: Vec<(Finding, Witness)>,
}

impl Archive {
    pub fn new(folder: &Folder, limits: &LimitFlags, checks: &Checks) -> Self {
        let only: Vec<_> = checks.only().collect();
        Self { folder: folder.archive(), settings: format!("{:?}", (limits, checks.for_agent(), only)) }
    }
}

impl Recall {
    pub fn open(archive: &Archive, suite: &Suite) -> Self {
        let code = Code::of(&suite.journal.launch, &archive.settings);
        let file = archive.folder.join(&code.name);
        let saved = fs::read(&file).ok().and_then(|json| serde_json::from_slice::<Saved>(&json).ok());
        let saved = saved.filter(|saved| saved.surroundings == code.surroundings).unwrap_or_default();
        Self { file, code, saved, held: BTreeMap::new(), recalled: BTreeSet::new() }
    }

    /// Whether every test of the suite has been searched with just these classes.
    pub fn has_all(&self, suite: &Suite) -> bool {
        suite.journal.tests.iter().all(|test| self.saved.tests.get(test).is_some_and(|it| it.whole == self.code.whole))
    }

    pub fn was_of_service(&self) -> bool {
        self.saved.is_of_service
    }

    pub fn has(&self, test: &str) -> bool {
        self.recalled.contains(test)
    }

    /// Puts what still holds into the report.
    pub fn restore(&mut self, suite: &Suite, holds: &[Hold], report: &mut Report, workspace: &Workspace) -> Result<()> {
        for aim in holds.iter().map(|hold| &hold.aim) {
            let classes = [&aim.at, &aim.until].into_iter().filter_map(|place| Some(place.method()?.0.to_owned()));
            self.held.entry(aim.test.clone().unwrap_or_default()).or_default().extend(classes);
        }
        for test in &suite.journal.tests {
            let Some(entry) = self.saved.tests.get(test).filter(|entry| self.still_holds(test, entry, report)) else {
                continue;
            };
            self.recalled.insert(test.clone());
            if !entry.classes.is_empty() {
                report.runs.get_or_insert(1);
                exploration(report).remembered += 1;
                if !entry.was_complete {
                    add_gap(report, Stop::Finished, 0, "a search that is remembered was not complete".into());
                }
            }
            for (mut finding, mut witness) in entry.findings.iter().cloned() {
                witness.rerun = suite.adopt(&mut finding, &witness.rerun.map(|it| it.tests).unwrap_or_default());
                workspace.save_witness(&mut finding, &witness.to_json())?;
                finding.confirmation.iter_mut().for_each(|confirmation| confirmation.summary += REMEMBERED);
                report.accepted.retain(|other| other.key() != finding.key());
                report.findings.retain(|other| other.key() != finding.key());
                report.findings.push(finding);
            }
        }
        Ok(())
    }

    /// Keeps the results of the suite's tests, but for those that there was no time for.
    pub fn save(
        mut self,
        suite: &Suite,
        report: &Report,
        unsearched: &BTreeSet<String>,
        is_of_service: bool,
    ) -> Result<()> {
        let was_complete = report.exploration.as_ref().is_none_or(|it| it.complete);
        let mut by_test = BTreeMap::<_, Vec<_>>::new();
        for finding in report.findings.iter().chain(&report.accepted).filter(|it| it.status.is_some()) {
            // One that failed by chance need not do so again.
            if !finding.has_happened() || !finding.hints.is_empty() {
                by_test.entry(finding.rerun.as_ref().map(|it| it.test.as_str())).or_default().push(finding);
            }
        }
        for test in suite.journal.tests.iter().filter(|test| !unsearched.contains(*test)) {
            let findings = by_test.get(&Some(&test_name(test))).cloned().unwrap_or_default();
            let earlier = self.saved.tests.remove(test).filter(|_| self.recalled.contains(test));
            let frames = findings.iter().flat_map(|finding| &finding.events).flat_map(|event| &event.stack);
            let mut concerned = self.held.remove(test).unwrap_or_default();
            concerned.extend(
                frames.map(|frame| frame.class.clone()).chain(earlier.iter().flat_map(|it| it.classes.keys().cloned())),
            );
            concerned.extend(test_class(test).filter(|_| !concerned.is_empty()));
            let entry = Entry {
                whole: self.code.whole.clone(),
                classes: self.code.reached_from(concerned),
                was_complete: earlier.map_or(was_complete, |it| it.was_complete),
                findings: findings.into_iter().filter_map(as_saved).collect(),
            };
            self.saved.tests.insert(test.clone(), entry);
        }
        (self.saved.surroundings, self.saved.is_of_service) = (self.code.surroundings, is_of_service);
        self.file.parent().map_or(Ok(()), fs::create_dir_all)?;
        write_private(&self.file, |out| Ok(serde_json::to_writer(out, &self.saved)?))
    }

    fn still_holds(&self, test: &str, entry: &Entry, report: &Report) -> bool {
        let is_of_test = |finding: &Finding| finding.rerun.as_ref().is_some_and(|it| it.test == test_name(test));
        let is_known = |finding: &Finding| entry.findings.iter().any(|(known, _)| known.key() == finding.key());
        if report.findings.iter().any(|it| it.has_happened() && is_of_test(it) && !is_known(it)) {
            return false;
        }
        let is_predicted =
            |known: &Finding| report.findings.iter().chain(&report.accepted).any(|it| it.key() == known.key());
        let concerned = entry.classes.keys().chain(self.held.get(test).into_iter().flatten()).cloned();
        entry.whole == self.code.whole
            || !entry.classes.is_empty()
                && entry.findings.iter().all(|(known, _)| is_predicted(known))
                && self.code.reached_from(concerned) == entry.classes
    }
}

pub(super) fn is_recalled(finding: &Finding) -> bool {
    finding.confirmation.as_ref().is_some_and(|it| it.summary.ends_with(REMEMBERED))
}

fn as_saved(finding: &Finding) -> Option<(Finding, Witness)> {
    let mut saved = finding.clone();
    saved.confirmation.iter_mut().for_each(|it| it.summary = it.summary.replace(REMEMBERED, ""));
    Some((saved, Witness::read(finding.witness.as_ref()).ok()?))
}
