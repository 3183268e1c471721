//! The search that holds one thread up at one step. It needs no prefix, so it goes where plans do not: through pools,
//! sockets and frameworks.

use anyhow::Result;
use racewit_report::{Confirmation, Event, Exploration, Finding, Report, Status, Stop};
use racewit_trace::Kind;
use racewit_trace::launch::Order;
use racewit_trace::recorded::{self, Hold, Pattern, Recording};
use racewit_trace::witness::{Aim, Witness};

use super::Confirmer;
use super::search::{fails, with_gap};
use crate::analysis::witness_of;
use crate::execution::{Execution, Runner, Usual, event_at};
use crate::{exit, progress};

/// A program gets at least so many tries, and as many as the search by plans has had.
const TRIES: u64 = 8;

impl Confirmer<'_> {
    /// Goes on where the search by plans has left gaps, with a JVM for each try. It stops at the first failure.
    pub fn search_by_holds(&self, mut report: Report, recorded: &Execution) -> Result<Report> {
        let ([trace], None) = (recorded.traces.as_slice(), self.analyst.checks.only().next()) else {
            return Ok(report);
        };
        if recorded.status != Some(exit::CLEAN) || report.findings.iter().any(fails) {
            return Ok(report);
        }
        // The search by plans has said so, if the trace cannot be read.
        let Ok(recording) = Recording::open(trace, crate::memory::allowance()?) else { return Ok(report) };
        let mut holds = recording.holds(|class| self.judge.owns(class), self.limits.longest_hold());
        let is_complete = report.exploration.as_ref().is_some_and(|it| it.complete);
        holds.retain(|hold| !is_complete || hold.pattern == Pattern::Tasks);
        let (usual, tries) = (Usual::of(recorded), report.runs.unwrap_or(0).max(TRIES));
        for (done, hold) in holds.iter().enumerate() {
            if done as u64 == tries || !self.limits.allow_more() {
                let stop = if self.limits.allow_more() { Stop::Runs } else { Stop::Time };
                return Ok(with_gap(report, stop, holds.len() - done, "not every hold was tried".into()));
            }
            let status = || format!("Holding a thread at {}{}", hold.aim.at.at, self.limits.time_left_in_words());
            let run = progress::show(status, || try_hold(self.runner, hold))?;
            count_runs(&mut report, 1, 1);
            let mut found = Report::default();
            match blame(hold, &run, &usual) {
                Some(finding) => found.findings.extend(self.show_again(finding, hold, &usual)?),
                None if run.has_reached() => found = self.analyse(&run).unwrap_or_default(),
                None => {}
            }
            found.findings.retain(|new| report.findings.iter().chain(&report.accepted).all(|it| it.key() != new.key()));
            report = Report::merge([report, found]);
            self.judge.judge(&mut report);
            report = self.confirm(report, &usual)?;
            if report.findings.iter().any(fails) {
                break;
            }
        }
        Ok(report)
    }

    /// A failure counts once its witness has shown it again, unless the program fails so whenever it is run again.
    fn show_again(&self, mut finding: Finding, hold: &Hold, usual: &Usual) -> Result<Option<Finding>> {
        let again = try_hold(self.runner, hold)?;
        let usual = usual.clone().with(&self.run_unforced(usual)?);
        if blame(hold, &again, &usual).is_none_or(|it| it.key() != finding.key()) {
            return Ok(None);
        }
        finding.command = self.runner.program.words();
        let witness = witness_of(&finding).steered_to(vec![hold.aim.clone()]);
        self.runner.workspace.save_witness(&mut finding, &witness.to_json())?;
        Ok(Some(finding))
    }
}

/// A witness of no finding, which steers a run to some goals.
pub(super) fn steering(aims: Vec<Aim>) -> Witness {
    Witness::new(Kind::Failure, None, Vec::new()).steered_to(aims)
}

pub(super) fn try_hold(runner: Runner, hold: &Hold) -> Result<Execution> {
    runner.replay(&runner.stage(&steering(vec![hold.aim.clone()]))?, Order::Recorded)
}

/// Adds some JVMs, and the schedules that they ran, to the report's account of the search.
pub(super) fn count_runs(report: &mut Report, runs: u64, schedules: u64) {
    *report.runs.get_or_insert(1) += runs;
    let by_holds_alone =
        || Exploration { gaps: vec!["only one thread was held up at a time".into()], ..Exploration::default() };
    report.exploration.get_or_insert_with(by_holds_alone).schedules += schedules;
}

/// The finding, with no witness yet, if a run went wrong in a new way once its thread was held.
pub(super) fn blame(hold: &Hold, run: &Execution, usual: &Usual) -> Option<Finding> {
    let (outcome, failure) = run.replay.as_ref().filter(|it| it.reached).zip(usual.failure(run))?;
    let mut finding = failure.finding(Kind::Failure, None);
    let standing = |((thread, stack), doing): ((&String, &Vec<recorded::Frame>), &str)| Event {
        trouble: Some(doing.into()),
        ..event_at(thread, stack)
    };
    let doings = ["is held up before this step", "takes this step meanwhile"];
    let switch: Vec<_> = outcome.threads.iter().zip(&outcome.stacks).zip(doings).map(standing).collect();
    finding.hints.push(explain(hold, &switch)?);
    finding.events.extend(switch);
    let summary = format!("With one thread held up for {} ms, the program {}.", outcome.delay_millis, failure.how);
    let confirmation = Some(Confirmation { order: None, summary, output: run.excerpt() });
    Some(Finding { status: Some(Status::Fails), confirmation, ..finding })
}

fn explain(hold: &Hold, switch: &[Event]) -> Option<String> {
    let (Event { thread, location, .. }, variable) = (switch.first()?, hold.variable.as_deref().unwrap_or("it"));
    let Some(Event { thread: other, location: there, .. }) = switch.get(1) else {
        return Some(format!("It fails where \"{thread}\" is held up at {location}, while the others go on."));
    };
    Some(match hold.pattern {
        Pattern::CheckThenAct => format!(
            "A check-then-act: \"{thread}\" has read {variable}, and is about to write it at {location}. Meanwhile \
             \"{other}\" uses it at {there}. Make the read and the write one atomic step."
        ),
        Pattern::NoWait => format!(
            "Nothing waits for \"{thread}\": it has yet to write {variable} at {location} when \"{other}\" reads it \
             at {there}. Wait for the work itself, as with a future or a latch, and not for a time."
        ),
        Pattern::Tasks | Pattern::Reversal => {
            format!("It fails where \"{other}\" gets to {there} before \"{thread}\" has taken its step at {location}.")
        }
    })
}
