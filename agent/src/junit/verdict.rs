//! Asks the `racewit` command about one test, for the JUnit extension. Z3 stays in that process.

use racewit_protocol::exit;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};

use racewit_trace::Kind;
use racewit_trace::junit::{Journal, results_of_test};
use racewit_trace::launch::Order;
use racewit_trace::witness::StoredWitness;

use crate::analysis;
use crate::plan::FlatPlan;
use crate::session::Session;

/// How long the search is that stands in for a stored schedule which has not made its test fail.
const GUARDING_RUNS: i32 = 10;

/// Why a test fails.
pub type Failure = String;

/// A test that has a stored witness.
pub struct Guard {
    pub test: String,
    /// The name that `@Replay` gives.
    pub name: String,
    /// The contents of the file.
    pub stored: String,
}

impl Guard {
    /// Gives the plan to force in this JVM. Threads that deadlock would keep their locks from the tests that follow,
    /// so unless a debugger is to see that, it is staged in another JVM.
    pub fn prepare(&self, session: &Session, is_debugged: bool) -> Result<Option<FlatPlan>, Failure> {
        let unusable = |why: String| format!("racewit cannot use the stored witness \"{}\": {why}", self.name);
        let stored = StoredWitness::parse(self.stored.as_bytes()).and_then(|stored| stored.for_test(&self.test));
        let witness = stored.map_err(|error| unusable(error.to_string()))?;
        let plan = FlatPlan::new(&witness, Order::Recorded, false).map_err(|why| unusable(why.to_owned()))?;
        match witness.kind {
            Kind::Deadlock | Kind::LostWakeup if !is_debugged => self.judge(session, &["--rerun"]).map(|_| None),
            _ => Ok(Some(plan)),
        }
    }

    /// Judges the test by the run that it has just had and, where that cannot tell, by a search for one that fails.
    /// A failure's schedule that was forced to its end speaks for itself.
    pub fn conclude(&self, session: &Session, has_failed: bool, was_forced: bool) -> Result<(), Failure> {
        let is_predicted = StoredWitness::parse(self.stored.as_bytes()).is_ok_and(|it| it.is_predicted());
        let is_settled = was_forced && !is_predicted || self.judge(session, &[])? || has_failed;
        explore(session, &self.test, if is_settled { 0 } else { GUARDING_RUNS })
    }

    fn judge(&self, session: &Session, flags: &[&str]) -> Result<bool, Failure> {
        judge(session, &self.test, &[&[format!("--stored={}", self.name).as_str()], flags].concat(), &self.stored)
    }
}

/// Fails with the findings of the test that is running, or else with those of so many explored runs.
pub fn require_no_findings(session: &Session, test: &str, explored_runs: i32) -> Result<(), Failure> {
    judge(session, test, &[], "")?;
    explore(session, test, explored_runs)
}

fn explore(session: &Session, test: &str, runs: i32) -> Result<(), Failure> {
    let Some(trace) = session.recorder.path().filter(|_| runs > 0) else { return Ok(()) };
    let mut command = racewit(session, "explore", test);
    command.arg("--results").arg(Journal::path_of(trace)).arg("--out").arg(results_of_test(trace, test));
    verdict(command.args([format!("--max-runs={runs}").as_str(), "--fail-fast"]), "").map(drop)
}

fn judge(session: &Session, test: &str, flags: &[&str], input: &str) -> Result<bool, Failure> {
    let trace = session.recorder.path().ok_or("racewit is not recording this JVM, so it cannot judge the test")?;
    let stamp = format!("--stamp={}", session.recorder.sync());
    verdict(racewit(session, "judge", test).arg(trace).arg(stamp).args(flags), input)
}

fn racewit(session: &Session, name: &str, test: &str) -> Command {
    let mut command = analysis::racewit(session.library.as_deref(), &session.options.analysis, name);
    command.arg(format!("--test={test}"));
    command
}

/// Gives whether the command could tell.
fn verdict(command: &mut Command, input: &str) -> Result<bool, Failure> {
    match run(command, input) {
        Ok(output) if output.status.success() => {
            // What it could not decide or explore is no reason to fail, but must be said.
            let _ = io::stderr().write_all(&output.stderr);
            Ok(true)
        }
        Ok(output) if output.status.code() == Some(exit::UNSETTLED.into()) => Ok(false),
        Ok(Output { status, stdout, stderr }) => {
            let text = String::from_utf8_lossy(&[stdout, stderr].concat()).trim_end().to_owned();
            Err(if text.is_empty() { format!("racewit could not judge the test: {status}") } else { text })
        }
        Err(error) => Err(format!(
            "racewit cannot judge the test, as {} is neither beside the agent nor on PATH: {error}",
            Path::new(command.get_program()).display()
        )),
    }
}

fn run(command: &mut Command, input: &str) -> io::Result<Output> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    // One that refuses its options reads nothing, and says why.
    let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes()));
    child.wait_with_output()
}
