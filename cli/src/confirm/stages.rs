//! In which order the ways to confirm and to search are used on tests.

use std::path::{Path, PathBuf};

use anyhow::Result;
use racewit_report::{Report, Stop};
use racewit_trace::recorded::Recording;

use super::TestConfirmer;
use super::account::add_gap;
use super::agenda::agenda;
use super::rounds::Effort;
use super::search::tests_to_search;
use crate::junit::Suite;

/// A JVM that checks so many classes has a framework to start, which takes longer than its tests do.
const CLASSES_OF_A_FRAMEWORK: u64 = 3000;
const WITH_A_FRAMEWORK: Effort = Effort { rounds: 3, goals: 32, spare: 1, is_thorough: false };
const USUAL: Effort = Effort { rounds: 6, goals: 256, spare: 4, is_thorough: true };
const GOALS_WHEN_EXPLORING: usize = 4096;

impl TestConfirmer<'_> {
    /// Confirms the findings of tests and searches their schedules. `publish` gets what is known before each stage.
    ///
    /// Plans are exact, but take several JVMs for each finding. Rounds try many goals in one, so they go first where a
    /// JVM is dear.
    pub fn settle(
        &self,
        mut report: Report,
        traces: &[PathBuf],
        publish: impl Fn(&Report) -> Result<()>,
    ) -> Result<Report> {
        let is_dear = report.traces.iter().any(|trace| trace.classes >= Some(CLASSES_OF_A_FRAMEWORK));
        publish_so_far(&report, &publish)?;
        if !is_dear {
            report = self.confirm(report)?;
            publish_so_far(&report, &publish)?;
        }
        let mut sharing = Vec::new();
        for trace in traces {
            let tests = self.steer(&mut report, trace, if is_dear { WITH_A_FRAMEWORK } else { USUAL })?;
            sharing.extend(tests.into_iter().map(|test| (trace.clone(), test)));
            publish_so_far(&report, &publish)?;
        }
        report = self.confirm(report)?;
        if is_dear { Ok(report) } else { self.search(report, &sharing) }
    }

    /// Goes on in rounds where `explore` has left something undone, in so many JVMs or else as `--confirm` would.
    pub fn search_further(&self, report: &mut Report, trace: &Path, runs: Option<usize>) -> Result<()> {
        let patient = |rounds| Effort { rounds, goals: GOALS_WHEN_EXPLORING, spare: u64::MAX, ..USUAL };
        self.steer(report, trace, runs.map_or(USUAL, patient)).map(drop)
    }

    /// Has rounds for the tests of one trace, and gives those that plans may take further.
    fn steer(&self, report: &mut Report, trace: &Path, effort: Effort) -> Result<Vec<String>> {
        let Some(suite) = Suite::of_trace(trace) else { return Ok(Vec::new()) };
        let memory = crate::memory::allowance()?;
        let recording = self.analyst.checks.only().next().is_none().then(|| Recording::open(trace, memory));
        let recording = recording.transpose().unwrap_or_else(|error| {
            add_gap(report, Stop::Finished, 0, format!("a trace was not searched: {error}"));
            None
        });
        let holds =
            recording.iter().flat_map(|it| it.holds(|class| self.judge.owns(class), self.limits.longest_hold()));
        let (holds, tests) = (holds.collect::<Vec<_>>(), &suite.journal.tests);
        let sharing = recording.iter().flat_map(|recording| tests_to_search(recording, &holds)).map(str::to_owned);
        let sharing = sharing.filter(|test| tests.contains(test)).collect();
        let agenda = agenda(report, tests, recording.as_ref(), holds, effort.spare)?;
        drop(recording);
        self.steer_in_rounds(report, &suite, agenda, effort)?;
        Ok(sharing)
    }
}

/// Lets people read findings while the work goes on.
pub fn publish_so_far(report: &Report, publish: impl Fn(&Report) -> Result<()>) -> Result<()> {
    if report.findings.is_empty() { Ok(()) } else { publish(report) }
}
