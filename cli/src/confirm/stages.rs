//! In which order the ways to confirm and to search are used on tests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use racewit_report::{Report, Stop};
use racewit_trace::recorded::Recording;

use super::account::add_gap;
use super::agenda::{Prospects, agenda};
use super::recall::Recall;
use super::rounds::Effort;
use super::{Archive, TestConfirmer};
use crate::interrupt;
use crate::junit::Suite;

const FOR_A_SERVICE: Effort = Effort { rounds: 3, most_goals: 32, least_goals: 3, draws: 1, is_thorough: false };
const USUAL: Effort = Effort { rounds: 6, most_goals: 128, least_goals: 128, draws: 4, is_thorough: true };
const GOALS_WHEN_EXPLORING: usize = 4096;

impl TestConfirmer<'_> {
    /// Confirms the findings of tests and searches their schedules. `publish` gets what is known before each stage.
    ///
    /// Plans are exact, but take several JVMs for each finding. Rounds try many goals in one, so they go first in a
    /// service, where a JVM is dear and sockets keep a run from repeating itself.
    pub fn settle(
        &self,
        mut report: Report,
        traces: &[PathBuf],
        archive: &Archive,
        publish: impl Fn(&Report) -> Result<()>,
    ) -> Result<Report> {
        publish_so_far(&report, &publish)?;
        let mut suites = Vec::new();
        for (trace, suite) in traces.iter().filter_map(|trace| Some((trace, Suite::of_trace(trace)?))) {
            let mut recall = Recall::open(archive, &suite);
            let mut prospects =
                if recall.has_all(&suite) { Prospects::default() } else { self.prospects(trace, &mut report)? };
            recall.restore(&suite, &prospects.holds, &mut report, self.analyst.workspace)?;
            let leaves: BTreeSet<_> = suite.journal.tests.iter().map(String::as_str).collect();
            prospects.retain(|test| leaves.contains(test) && !recall.has(test));
            suites.push((suite, prospects, recall));
        }
        self.judge.judge(&mut report);
        let is_service = suites.iter().any(|(_, prospects, recall)| prospects.is_of_service || recall.was_of_service());
        if !is_service {
            report = self.confirm(report)?;
            publish_so_far(&report, &publish)?;
        }
        let (mut sharing, mut unsearched) = (Vec::new(), BTreeSet::new());
        for (suite, prospects, _) in &suites {
            let effort = if is_service { FOR_A_SERVICE } else { USUAL };
            let agenda = agenda(&report, &suite.journal.tests, prospects, effort.draws)?;
            unsearched.extend(self.steer_in_rounds(&mut report, suite, agenda, effort)?);
            sharing.extend(prospects.sharing.iter().filter(|_| !is_service).map(|test| (suite, test)));
            publish_so_far(&report, &publish)?;
        }
        report = self.confirm(report)?;
        unsearched.extend(self.search(&mut report, &sharing)?);
        for (suite, _, recall) in suites.into_iter().filter(|_| !interrupt::stopped_work()) {
            recall.save(&suite, &report, &unsearched, is_service)?;
        }
        Ok(report)
    }

    /// Goes on in rounds where `explore` has left something undone, in so many JVMs or else as `--confirm` would.
    pub fn search_further(&self, report: &mut Report, trace: &Path, runs: Option<usize>) -> Result<()> {
        let (most_goals, least_goals) = (GOALS_WHEN_EXPLORING, GOALS_WHEN_EXPLORING);
        let effort = runs.map_or(USUAL, |rounds| Effort { rounds, most_goals, least_goals, draws: u64::MAX, ..USUAL });
        let Some(suite) = Suite::of_trace(trace) else { return Ok(()) };
        let prospects = self.prospects(trace, report)?;
        let agenda = agenda(report, &suite.journal.tests, &prospects, effort.draws)?;
        self.steer_in_rounds(report, &suite, agenda, effort).map(drop)
    }

    fn prospects(&self, trace: &Path, report: &mut Report) -> Result<Prospects> {
        if self.analyst.checks.only().next().is_none() {
            match Recording::open(trace, crate::memory::allowance()?) {
                Ok(recording) => return Ok(Prospects::of(&recording, self.judge, self.limits)),
                Err(error) => add_gap(report, Stop::Finished, 0, format!("a trace was not searched: {error}")),
            }
        }
        Ok(Prospects::default())
    }
}

/// Lets people read findings while the work goes on.
pub fn publish_so_far(report: &Report, publish: impl Fn(&Report) -> Result<()>) -> Result<()> {
    if report.findings.is_empty() { Ok(()) } else { publish(report) }
}
