//! The second half of `--confirm`: a search for failures on the schedules in which reads see other values.

use std::mem;
use std::time::Duration;

use anyhow::Result;
use racewit_report::{Finding, Report, Status, Stop};
use racewit_trace::Kind;
use racewit_trace::junit::test_name;
use racewit_trace::recorded::{Hold, Pattern};

use super::account::{add_gap, explains_failure};
use super::holds::Holding;
use super::{Confirmer, Limits, TestConfirmer};
use crate::execution::{Execution, Usual};
use crate::exploration::{Budget, Search};
use crate::junit::Suite;
use crate::{exit, progress};

/// A test gets at least this part of the time that is left, so that one among many can still get somewhere.
const LEAST_SHARE: usize = 4;
/// A program that has failed is run so often, for a run that passes.
const RUNS_TO_PASS: usize = 6;
/// Every place gets a try. Beyond that, a search lasts so long and longer with each place, or for so many runs.
const LEAST_TIME: Duration = Duration::from_secs(12);
const TIME_FOR_A_PLACE: Duration = Duration::from_secs(1);
const LEAST_RUNS: u32 = 8;
/// So many of the calls that conflict inside get a try, however slow the machine is.
const LEAST_CALLS: usize = 4;

impl Confirmer<'_> {
    /// Searches from a run, and confirms what that adds. It stops at the first failure that it can explain.
    pub fn search(&self, report: Report, recorded: &Execution) -> Result<Report> {
        if self.analyst.checks.only().next().is_some() || report.findings.iter().any(explains_failure) {
            return Ok(report);
        } else if recorded.status == Some(exit::CLEAN) {
            return self.search_from(report, recorded, |_| true);
        }
        // The cause of a failure that came by chance is sought from a run that passes.
        for _ in 0..RUNS_TO_PASS {
            if report.findings.iter().any(|finding| finding.kind == Kind::Failure) && self.limits.allow_more() {
                let run = progress::show(|| "Running with no schedule forced".into(), || self.runner.run())?;
                if run.status == Some(exit::CLEAN) {
                    self.passes_again();
                    return self.search_from(report, &run, |_| true);
                }
            }
        }
        Ok(report)
    }

    /// Goes on by holds where `explore` has left something undone, with so many runs or else as `--confirm` would.
    pub fn search_further(&self, mut report: Report, passed: &Execution, runs: Option<usize>) -> Result<Report> {
        let mut holding = Holding::new(self, passed, runs.map_or(1, |_| u64::MAX), |_| true);
        let limits = runs.map_or(self.limits_for(holding.search.first_left(), passed), |_| self.limits);
        holding.run(&mut report, runs.unwrap_or(usize::MAX), limits)?;
        holding.close(&mut report);
        Ok(report)
    }

    /// One hold at each place is cheap, and finds most. Plans then reach the orders that take several switches.
    fn search_from(&self, mut report: Report, passed: &Execution, is_wanted: fn(&Hold) -> bool) -> Result<Report> {
        let mut holding = Holding::new(self, passed, 1, is_wanted);
        let places = holding.search.first_left();
        let rest = self.limits_for(places, passed);
        holding.run(&mut report, places, self.limits.share(2))?;
        holding.run(&mut report, holding.search.calls_left().min(LEAST_CALLS), self.limits.share(2))?;
        holding.run(&mut report, holding.search.calls_left(), rest.share(2))?;
        if !report.findings.iter().any(|it| it.has_happened() || explains_failure(it)) {
            report =
                self.search_by_plans(report, passed, rest.share(if holding.search.untried() == 0 { 1 } else { 2 }))?;
        }
        holding.run(&mut report, usize::MAX, rest)?;
        holding.close(&mut report);
        Ok(report)
    }

    fn limits_for(&self, places: usize, passed: &Execution) -> Limits {
        self.limits.within((LEAST_TIME + TIME_FOR_A_PLACE * places as u32).max(LEAST_RUNS * passed.time))
    }

    fn search_by_plans(&self, mut report: Report, passed: &Execution, limits: Limits) -> Result<Report> {
        let search = Search {
            program: self.runner.program,
            scope: self.runner.scope,
            sources: None,
            analyst: self.analyst,
            judge: self.judge,
            budget: Budget::until(limits.deadline),
            limits: self.limits,
            schedules: true,
            prunes: true,
        };
        let (runs, exploration) = (report.runs.take(), report.exploration.take());
        let mut report = search.resume(passed, report)?;
        if let Some(done) =
            report.exploration.as_mut().filter(|it| it.stopped == Stop::Time && self.limits.allow_more())
        {
            done.stopped = Stop::Runs;
        }
        if report.exploration.as_ref().is_some_and(|it| it.stopped == Stop::Finished && it.schedules == 0) {
            (report.runs, report.exploration) = (None, None);
        }
        // Both count the recorded run.
        let runs = runs.map(|runs| runs - u64::from(report.runs.is_some()));
        report.add(Report { runs, exploration, ..Report::default() });
        self.judge.judge(&mut report);
        self.confirm(report, &Usual::of(passed))
    }
}

impl TestConfirmer<'_> {
    /// Searches each of these tests alone, unless one of its findings fails already. Gives those that had no time.
    pub(super) fn search(&self, report: &mut Report, tests: &[(&Suite, &String)]) -> Result<Vec<String>> {
        let tests: Vec<_> = tests.iter().filter(|(_, test)| !has_failed(report, test)).collect();
        for (done, (suite, test)) in tests.iter().enumerate() {
            let left = tests.len() - done;
            if !self.limits.allow_more() {
                add_gap(report, Stop::Time, left, format!("{left} of the tests with threads had no search by plans"));
                return Ok(tests[done..].iter().map(|&&(_, test)| test.clone()).collect());
            }
            let sharer = TestConfirmer { limits: self.limits.share(left.min(LEAST_SHARE) as u32), ..*self };
            match sharer.record_alone(suite, test) {
                Ok(trial) if trial.passed => sharer.search_in(suite, trial, report)?,
                Ok(_) => add_gap(report, Stop::Finished, 0, format!("{} does not pass alone", test_name(test))),
                Err(error) => add_gap(report, Stop::Finished, 0, format!("{}: {error:#}", test_name(test))),
            }
        }
        Ok(Vec::new())
    }

    /// Rounds have tried the test's other holds. They are not recorded, and so show no races of tasks that have moved.
    fn search_in(&self, suite: &Suite, mut trial: super::Trial, settled: &mut Report) -> Result<()> {
        let mut own = Report { findings: mem::take(&mut trial.report.findings), ..Report::default() };
        let known = || settled.findings.iter().chain(&settled.accepted);
        let is_new = |finding: &Finding| !known().any(|known| known.key() == finding.key());
        own.findings.retain(is_new);
        // Those that are settled must not be confirmed again, nor stop this test's search.
        let passive = known().filter(|it| !it.has_happened());
        own.findings.extend(passive.map(|it| Finding { status: Some(Status::Reproduced), ..it.clone() }));
        self.judge.judge(&mut own);
        let confirmer = Confirmer::new(self.runner_of(&trial), self.analyst, self.judge, self.limits);
        own = confirmer.confirm(own, &Usual::of(&trial.run))?;
        own = confirmer.search_from(own, &trial.run, |hold| hold.pattern == Pattern::Tasks)?;
        for findings in [&mut own.findings, &mut own.accepted] {
            findings.retain(is_new);
            findings.iter_mut().try_for_each(|it| suite.claim(it, &trial.tests, self.analyst.workspace))?;
        }
        settled.add(own);
        self.judge.judge(settled);
        Ok(())
    }
}

pub(super) fn has_failed(report: &Report, test: &str) -> bool {
    report
        .findings
        .iter()
        .filter(|it| explains_failure(it))
        .flat_map(|it| &it.rerun)
        .any(|it| it.test == test_name(test))
}
