//! Confirming a test's findings with that test alone.
//!
//! Alone, a test meets other static state than in its suite, so the suite's witness may not fit. The test is
//! recorded again first, and the witnesses of that run take the place of the suite's.

use std::collections::HashSet;
use std::mem;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use racewit_report::{Confirmation, Finding, Report, Status};
use racewit_trace::junit::test_name;
use racewit_trace::launch::{Order, ReplayOutcome};
use racewit_trace::witness::{Rerun, Witness};

use super::{Confirmer, Limits, Verdict, earlier};
use crate::analysis::Analyst;
use crate::execution::{Execution, Runner, Usual, hang_limit};
use crate::junit::Suite;
use crate::options::{Judge, Scope};
use crate::program::Program;
use crate::{console, exit, interrupt, progress};

/// How often a test is recorded until it passes and shows the finding. It is flaky, after all.
const TRIES: usize = 3;

/// All that it takes to run tests again.
pub struct TestConfirmer<'a> {
    pub analyst: &'a Analyst<'a>,
    pub judge: &'a Judge,
    pub limits: Limits,
}

/// A recorded run of some tests alone.
pub struct Trial {
    pub tests: Vec<String>,
    pub trace: PathBuf,
    pub report: Report,
    pub passed: bool,
    program: Program,
    scope: Scope,
    pub(super) run: Execution,
}

impl Trial {
    /// Whether this run shows the same finding.
    pub fn has(&self, finding: &Finding) -> bool {
        self.report.findings.iter().any(|own| own.key() == finding.key())
    }
}

impl TestConfirmer<'_> {
    /// Gives a status to every finding that belongs to a test.
    pub(super) fn confirm(&self, mut report: Report) -> Result<Report> {
        let mut pending: Vec<_> = report.findings.extract_if(.., |finding| finding.status.is_none()).collect();
        while self.limits.allow_more()
            && let Some(next) = pending.iter().position(|finding| finding.rerun.is_some())
        {
            let mut finding = pending.remove(next);
            if finding.has_happened() {
                let confirmed = self.confirm_as_it_is(&finding);
                report.findings.push(confirmed.unwrap_or_else(|error| unconfirmed(finding, &error)));
                continue;
            }
            match self.prepare(&mut finding) {
                Ok((suite, trial)) => report = self.confirm_in(&suite, trial, finding, report)?,
                Err(_) if interrupt::ends_runs() => pending.push(finding),
                Err(error) => report.findings.push(unconfirmed(finding, &error)),
            }
            let settled: HashSet<_> = report.findings.iter().map(Finding::key).collect();
            pending.retain(|finding| !settled.contains(&finding.key()));
        }
        report.findings.append(&mut pending);
        self.judge.judge(&mut report);
        Ok(report)
    }

    /// Records some tests until they pass and `is_enough` holds, or else gives the best try.
    pub fn record_until(&self, suite: &Suite, tests: &[String], is_enough: impl Fn(&Trial) -> bool) -> Result<Trial> {
        let merit = |trial: &Trial| (is_enough(trial), trial.passed);
        let mut best = self.record(suite, tests, suite.patience())?;
        for _ in 1..TRIES {
            if merit(&best) != (true, true) && self.limits.allow_more() {
                let trial = self.record(suite, tests, hang_limit(self.limits.hang_after, best.run.time));
                best = trial.into_iter().chain([best]).max_by_key(merit).expect("there is a try");
            }
        }
        Ok(best)
    }

    /// Replays a stored witness once with a trial's tests.
    pub fn replay(&self, trial: &Trial, witness: &Witness) -> Result<Verdict> {
        Ok(Verdict::of(&self.record_replay(trial, witness)?, witness.kind, Order::Recorded, &Usual::of(&trial.run)))
    }

    /// Likewise, and gives that run.
    pub fn record_replay(&self, trial: &Trial, witness: &Witness) -> Result<Execution> {
        let runner = self.runner_of(trial);
        runner.replay(&runner.stage(witness)?, Order::Recorded)
    }

    /// Replays a stored witness once with a test that has not been recorded alone, and gives the agent's word on it.
    pub fn force(&self, suite: &Suite, test: &str, witness: &Witness) -> Result<ReplayOutcome> {
        let (program, scope) = (&suite.program(&[test.to_owned()])?, &Scope::of(&suite.journal.launch));
        let runner = self.runner(program, scope, suite.patience());
        let run = runner.replay(&runner.stage(witness)?, Order::Recorded)?;
        run.replay.clone().with_context(|| format!("the test could not be replayed: {}", run.last_line()))
    }

    /// A failure or a hang may never show in another recording, so its own witness is replayed.
    fn confirm_as_it_is(&self, finding: &Finding) -> Result<Finding> {
        let Rerun { journal, tests } = Witness::read(finding.witness.as_ref())?.rerun.context("it names no test")?;
        let suite = Suite::open(&journal)?;
        let (program, scope) = (&suite.program(&tests)?, &Scope::of(&suite.journal.launch));
        let runner = self.runner(program, scope, self.limits.hang_after.unwrap_or(suite.patience()));
        let alone = Report { findings: vec![finding.clone()], ..Report::default() };
        let mut confirmed =
            Confirmer::new(runner, self.analyst, self.judge, self.limits).confirm(alone, &Usual::default())?;
        confirmed.findings.pop().context("it is accepted")
    }

    /// Finds the fewest tests with which a finding shows again. Failing that, it gives those of its own witness.
    fn prepare(&self, finding: &mut Finding) -> Result<(Suite, Trial)> {
        let Rerun { journal, tests } = Witness::read(finding.witness.as_ref())?.rerun.context("it names no test")?;
        let (suite, test) = (Suite::open(&journal)?, tests.last().context("it names no test")?);
        console::note(&format!("Confirming with {} alone: {}", test_name(test), finding.title()));
        let mut trial = self.record_until(&suite, std::slice::from_ref(test), |trial| trial.has(finding))?;
        if !trial.has(finding) && tests.len() > 1 && self.limits.allow_more() {
            trial = self.record_until(&suite, &tests, |trial| trial.has(finding))?;
        }
        if !trial.has(finding) {
            let shows = |tests: &[String], limit| self.record(&suite, tests, limit).ok().filter(|it| it.has(finding));
            match earlier::search(&suite.journal.tests, test, self.limits.deadline, shows) {
                Ok(found) => trial = found,
                Err(why) => finding.hints.push(format!("It did not show again with its test alone, {why}.")),
            }
        }
        Ok((suite, trial))
    }

    /// Adds a trial's findings to those that are settled, and confirms the new ones.
    fn confirm_in(&self, suite: &Suite, mut trial: Trial, finding: Finding, mut report: Report) -> Result<Report> {
        let all = report.findings.iter().chain(&report.accepted);
        let known: HashSet<String> = all.map(|finding| finding.witness.clone()).collect();
        let mut found = Report { findings: mem::take(&mut trial.report.findings), ..Report::default() };
        // Of two that are alike, a merge keeps the first: the trial's, if it has one.
        found.findings.push(finding);
        report.add(found);
        self.judge.judge(&mut report);
        let mut report = Confirmer::new(self.runner_of(&trial), self.analyst, self.judge, self.limits)
            .confirm(report, &Usual::of(&trial.run))?;
        for finding in report.findings.iter_mut().chain(&mut report.accepted).filter(|it| !known.contains(&it.witness))
        {
            suite.claim(finding, &trial.tests, self.analyst.workspace)?;
        }
        Ok(report)
    }

    pub(super) fn record_alone(&self, suite: &Suite, test: &String) -> Result<Trial> {
        console::note(&format!("Searching the schedules of {}", test_name(test)));
        self.record(suite, std::slice::from_ref(test), suite.patience())
    }

    fn record(&self, suite: &Suite, tests: &[String], limit: Duration) -> Result<Trial> {
        let (program, scope) = (suite.program(tests)?, Scope::of(&suite.journal.launch));
        let doing = || format!("Recording {}", tests.last().map_or(String::new(), |test| test_name(test)));
        let run = progress::show(doing, || self.runner(&program, &scope, limit).run())?;
        let Some(status) = run.status else { bail!("its test had not ended after {} s", limit.as_secs()) };
        let own =
            run.traces.iter().find(|trace| Suite::of_trace(trace).is_some()).filter(|_| status != exit::BAD_INPUT);
        let trace = own.cloned().with_context(|| format!("its test did not run: {}", run.last_line()))?;
        let report = self.analyst.analyse_rerun(&run.traces)?;
        Ok(Trial { tests: tests.to_vec(), trace, report, passed: status == exit::CLEAN, program, scope, run })
    }

    pub(super) fn runner_of<'a>(&'a self, trial: &'a Trial) -> Runner<'a> {
        self.runner(&trial.program, &trial.scope, hang_limit(self.limits.hang_after, trial.run.time))
    }

    pub(super) fn runner<'a>(&'a self, program: &'a Program, scope: &'a Scope, limit: Duration) -> Runner<'a> {
        Runner { program, scope, workspace: self.analyst.workspace, limit }
    }
}

fn unconfirmed(finding: Finding, why: &anyhow::Error) -> Finding {
    let confirmation = Confirmation { summary: format!("Not reproduced: {why:#}"), ..Confirmation::default() };
    Finding { status: Some(Status::Predicted), confirmation: Some(confirmation), ..finding }
}
