//! The second half of `--confirm`: a search for failures on the schedules in which reads see other values.

use std::mem;
use std::path::PathBuf;

use anyhow::Result;
use racewit_report::{Exploration, Finding, Report, Status, Stop};
use racewit_trace::junit::test_name;
use racewit_trace::recorded::Recording;

use super::{Confirmer, TestConfirmer};
use crate::execution::{Execution, Usual};
use crate::exit;
use crate::exploration::{Budget, Search};
use crate::junit::Suite;

/// A test gets at least this part of the time that is left, so that one among many can still get somewhere.
const LEAST_SHARE: usize = 4;

impl Confirmer<'_> {
    /// Searches from a run that passed, and confirms what that adds. It stops at the first failure.
    pub fn search(&self, report: Report, recorded: &Execution) -> Result<Report> {
        let is_asked = self.analyst.checks.only().next().is_none();
        if !is_asked || recorded.status != Some(exit::CLEAN) || report.findings.iter().any(fails) {
            return Ok(report);
        }
        let search = Search {
            program: self.runner.program,
            scope: self.runner.scope,
            sources: None,
            analyst: self.analyst,
            judge: self.judge,
            budget: Budget::until(self.limits.deadline),
            limits: self.limits,
            schedules: true,
            prunes: true,
        };
        let mut report = search.resume(recorded, report)?;
        if report.exploration.as_ref().is_some_and(|it| it.stopped == Stop::Finished && it.schedules == 0) {
            (report.runs, report.exploration) = (None, None);
        }
        self.judge.judge(&mut report);
        self.confirm(report, &Usual::of(recorded))
    }
}

impl TestConfirmer<'_> {
    /// Searches each test whose threads share something, alone, unless one of its findings fails already.
    pub(super) fn search(&self, mut report: Report, traces: &[PathBuf]) -> Result<Report> {
        let mut tests = Vec::new();
        for trace in traces.iter().filter(|_| self.analyst.checks.only().next().is_none()) {
            let Some(suite) = Suite::of_trace(trace) else { continue };
            let recording = match Recording::open(trace, crate::memory::allowance()?) {
                Ok(recording) => recording,
                Err(error) => {
                    report = with_gap(report, Stop::Finished, 0, format!("a trace was not searched: {error}"));
                    continue;
                }
            };
            let sharing = recording.tests_that_share().into_iter().map(str::to_owned);
            tests.extend(sharing.filter(|id| suite.journal.tests.contains(id)).map(|id| (trace, id)));
        }
        let is_of = |finding: &Finding, id: &str| finding.rerun.as_ref().is_some_and(|it| it.test == test_name(id));
        tests.retain(|(_, id)| !report.findings.iter().any(|finding| fails(finding) && is_of(finding, id)));
        for (done, (trace, test)) in tests.iter().enumerate() {
            let left = tests.len() - done;
            if !self.limits.allow_more() {
                return Ok(with_gap(
                    report,
                    Stop::Time,
                    left,
                    format!("{left} of the tests with threads had no search"),
                ));
            }
            let Some(suite) = Suite::of_trace(trace) else { continue };
            let sharer = TestConfirmer { limits: self.limits.share(left.min(LEAST_SHARE) as u32), ..*self };
            report = match sharer.record_alone(&suite, test) {
                Ok(trial) if trial.passed => sharer.search_in(&suite, trial, report)?,
                Ok(_) => with_gap(report, Stop::Finished, 0, format!("{} does not pass alone", test_name(test))),
                Err(error) => with_gap(report, Stop::Finished, 0, format!("{}: {error:#}", test_name(test))),
            };
        }
        Ok(report)
    }

    fn search_in(&self, suite: &Suite, mut trial: super::Trial, settled: Report) -> Result<Report> {
        let mut own = Report { findings: mem::take(&mut trial.report.findings), ..Report::default() };
        let known = || settled.findings.iter().chain(&settled.accepted);
        let is_new = |finding: &Finding| !known().any(|known| known.key() == finding.key());
        own.findings.retain(is_new);
        // Those that are settled must not be confirmed again, nor stop this test's search.
        let passive = known().map(|it| Finding { status: Some(Status::Reproduced), ..it.clone() });
        own.findings.extend(passive);
        self.judge.judge(&mut own);
        let confirmer = Confirmer::new(self.runner_of(&trial), self.analyst, self.judge, self.limits);
        let mut own = confirmer.search(confirmer.confirm(own, &Usual::of(&trial.run))?, &trial.run)?;
        for findings in [&mut own.findings, &mut own.accepted] {
            findings.retain(is_new);
            findings.iter_mut().try_for_each(|it| suite.claim(it, &trial.tests, self.analyst.workspace))?;
        }
        let unused_suppressions = settled.unused_suppressions.clone();
        let mut report = Report { unused_suppressions, ..Report::merge([settled, own]) };
        self.judge.judge(&mut report);
        Ok(report)
    }
}

pub(super) fn fails(finding: &Finding) -> bool {
    finding.status == Some(Status::Fails)
}

pub(super) fn with_gap(mut report: Report, stopped: Stop, untried: usize, gap: String) -> Report {
    let exploration = report.exploration.get_or_insert_with(Exploration::default);
    (exploration.complete, exploration.stopped) = (false, exploration.stopped.max(stopped));
    exploration.untried += untried as u64;
    exploration.gaps.push(gap);
    report.runs.get_or_insert(0);
    report
}
