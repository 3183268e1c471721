//! Confirming a test's findings with that test alone.
//!
//! Alone, a test meets other static state than in its suite, so the suite's witness may not fit. The test is
//! recorded again first, and the witnesses of that run take the place of the suite's.

use std::collections::HashSet;
use std::fs;
use std::mem;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use racewit_report::{Confirmation, Finding, Report, Status};
use racewit_trace::junit::test_name;
use racewit_trace::launch::{Order, ReplayOutcome};
use racewit_trace::witness::{Rerun, Witness};

use super::{Attempt, Confirmer, RUN, Usual, Verdict, earlier, verdict};
use crate::analysis::Analyst;
use crate::folder::traces_of_run;
use crate::junit::Suite;
use crate::options::{Judge, Scope};
use crate::program::Program;
use crate::{console, exit, interrupt, progress, recording};

/// How often a test is recorded until it passes and shows the finding. It is flaky, after all.
const TRIES: usize = 3;
/// A recording hangs if it takes this much more than twice its whole suite.
const GRACE: Duration = Duration::from_secs(120);

/// All that it takes to run tests again.
pub struct TestConfirmer<'a> {
    pub analyst: &'a Analyst<'a>,
    pub judge: &'a Judge,
    /// A replay that takes longer hangs. By default, that depends on the test's time alone.
    pub hang_after: Option<Duration>,
}

/// A recorded run of some tests alone.
pub struct Trial {
    pub tests: Vec<String>,
    pub trace: PathBuf,
    pub report: Report,
    pub passed: bool,
    program: Program,
    scope: Scope,
    usual: Usual,
    time: Duration,
}

impl Trial {
    /// Whether this run shows the same finding.
    pub fn has(&self, finding: &Finding) -> bool {
        self.report.findings.iter().any(|own| own.key() == finding.key())
    }
}

impl TestConfirmer<'_> {
    /// Gives a status to every finding that belongs to a test.
    pub fn confirm(&self, mut report: Report) -> Result<Report> {
        let mut pending = mem::take(&mut report.findings);
        while !interrupt::stopped_work()
            && let Some(next) = pending.iter().position(|finding| finding.rerun.is_some() && finding.status.is_none())
        {
            let mut finding = pending.remove(next);
            match self.prepare(&mut finding) {
                Ok((suite, trial)) => report = self.confirm_in(&suite, trial, finding, report)?,
                Err(_) if interrupt::stopped_work() => pending.push(finding),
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
        let mut best = self.record(suite, tests, 2 * suite.duration() + GRACE)?;
        for _ in 1..TRIES {
            if merit(&best) != (true, true) {
                let trial = self.record(suite, tests, self.limit(best.time));
                best = trial.into_iter().chain([best]).max_by_key(merit).expect("there is a try");
            }
        }
        Ok(best)
    }

    /// Replays a stored witness once with a trial's tests.
    pub fn replay(&self, trial: &Trial, witness: &Witness) -> Result<Verdict> {
        let (attempt, _) = self.attempt(&self.confirmer(trial), witness)?;
        Ok(attempt.verdict(witness.kind, Order::Recorded, &trial.usual))
    }

    /// Replays a witness once with a trial's tests, and gives the trace of that.
    pub fn record_replay(&self, trial: &Trial, witness: &Witness) -> Result<PathBuf> {
        let (_, folder) = self.attempt(&self.confirmer(trial), witness)?;
        traces_of_run(&folder, RUN)?.pop().context("the replay was not recorded")
    }

    /// Replays a stored witness once with a test that has not been recorded alone, and gives the agent's word on it.
    pub fn force(&self, suite: &Suite, test: &str, witness: &Witness) -> Result<ReplayOutcome> {
        let (program, scope) = (&suite.program(&[test.to_owned()])?, &Scope::of(&suite.journal.launch));
        let confirmer = Confirmer { program, scope, analyst: self.analyst, judge: self.judge, limit: GRACE };
        let (Attempt { outcome, output, .. }, _) = self.attempt(&confirmer, witness)?;
        outcome.with_context(|| format!("the test could not be replayed: {}", last_line(&output)))
    }

    /// Also gives the folder in which it is recorded.
    fn attempt(&self, confirmer: &Confirmer, witness: &Witness) -> Result<(Attempt, PathBuf)> {
        let folder = self.analyst.workspace.fresh_path("");
        fs::create_dir(&folder)?;
        fs::write(folder.join("witness.json"), witness.to_json())?;
        Ok((confirmer.replay(&folder.join("witness.json"), Order::Recorded, &folder)?, folder))
    }

    /// Finds the fewest tests with which a finding shows again. Failing that, it gives those of its own witness.
    fn prepare(&self, finding: &mut Finding) -> Result<(Suite, Trial)> {
        let Rerun { journal, tests } = Witness::read(finding.witness.as_ref())?.rerun.context("it names no test")?;
        let (suite, test) = (Suite::open(&journal)?, tests.last().context("it names no test")?);
        console::note(&format!("Confirming with {} alone: {}", test_name(test), finding.title()));
        let mut trial = self.record_until(&suite, std::slice::from_ref(test), |trial| trial.has(finding))?;
        if !trial.has(finding) && tests.len() > 1 {
            trial = self.record_until(&suite, &tests, |trial| trial.has(finding))?;
        }
        if !trial.has(finding) {
            let shows = |tests: &[String], limit| self.record(&suite, tests, limit).ok().filter(|it| it.has(finding));
            match earlier::search(&suite.journal.tests, test, shows) {
                Ok(found) => trial = found,
                Err(why) => finding.hints.push(format!("It did not show again with its test alone, {why}.")),
            }
        }
        Ok((suite, trial))
    }

    /// Adds a trial's findings to those that are settled, and confirms the new ones.
    fn confirm_in(&self, suite: &Suite, mut trial: Trial, finding: Finding, settled: Report) -> Result<Report> {
        let all = settled.findings.iter().chain(&settled.accepted);
        let known: HashSet<String> = all.map(|finding| finding.witness.clone()).collect();
        let mut found = Report { findings: mem::take(&mut trial.report.findings), ..Report::default() };
        // Of two that are alike, a merge keeps the first: the trial's, if it has one.
        found.findings.push(finding);
        let unused_suppressions = settled.unused_suppressions.clone();
        let mut report = Report { unused_suppressions, ..Report::merge([settled, found]) };
        self.judge.judge(&mut report);
        let mut report = self.confirmer(&trial).confirm(report, &trial.usual)?;
        for finding in report.findings.iter_mut().chain(&mut report.accepted).filter(|it| !known.contains(&it.witness))
        {
            suite.claim(finding, &trial.tests, self.analyst.workspace)?;
        }
        Ok(report)
    }

    fn record(&self, suite: &Suite, tests: &[String], limit: Duration) -> Result<Trial> {
        let (program, scope) = (suite.program(tests)?, Scope::of(&suite.journal.launch));
        let (folder, started) = (self.analyst.workspace.fresh_path(""), Instant::now());
        let (options, output) = (recording::options_for(&scope, &folder, RUN)?, folder.join("output.txt"));
        fs::create_dir(&folder)?;
        let doing = || format!("Recording {}", tests.last().map_or(String::new(), |test| test_name(test)));
        let status = progress::show(doing, || program.run_unattended(&options, &output, limit))?;
        let (time, trace) = (started.elapsed(), traces_of_run(&folder, RUN)?.pop());
        let Some(status) = status else { bail!("its test had not ended after {} s", limit.as_secs()) };
        let (Some(trace), true) = (trace, status != exit::BAD_INPUT) else {
            bail!("its test did not run: {}", last_line(&verdict::tail(&output)?))
        };
        let results = self.analyst.analyse_rerun(std::slice::from_ref(&trace))?;
        let (usual, passed) = (Usual::new(status, &results.uncaught), status == exit::CLEAN);
        Ok(Trial { tests: tests.to_vec(), trace, report: results.report, passed, program, scope, usual, time })
    }

    fn confirmer<'a>(&'a self, Trial { program, scope, time, .. }: &'a Trial) -> Confirmer<'a> {
        Confirmer { program, scope, analyst: self.analyst, judge: self.judge, limit: self.limit(*time) }
    }

    fn limit(&self, recorded: Duration) -> Duration {
        self.hang_after.unwrap_or(5 * recorded + Duration::from_secs(20))
    }
}

fn last_line(output: &str) -> &str {
    output.lines().last().unwrap_or("it printed nothing")
}

fn unconfirmed(finding: Finding, why: &anyhow::Error) -> Finding {
    let confirmation = Confirmation { summary: format!("Not reproduced: {why:#}"), ..Confirmation::default() };
    Finding { status: Some(Status::Predicted), confirmation: Some(confirmation), ..finding }
}
