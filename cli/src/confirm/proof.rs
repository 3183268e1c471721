//! From a schedule with which a search saw a failure to a finding that fails every time.

use std::time::Duration;

use anyhow::Result;
use racewit_report::{Confirmation, Finding, Report, Status, Stop, Undecided};
use racewit_trace::Kind;
use racewit_trace::launch::Order;
use racewit_trace::recorded::{Hold, Recording};
use racewit_trace::witness::{Aim, Failing, Witness};

use super::account::{add_gap, count_runs};
use super::explanation::explain;
use super::{Confirmer, Verdict};
use crate::analysis::witness_of;
use crate::execution::{Execution, Runner, Usual};
use crate::{interrupt, progress};

/// How often a witness must fail again, if a run takes less than this. A slower one has failed in two JVMs already.
const REPEATS: [(Duration, usize); 2] = [(Duration::from_secs(2), 3), (Duration::from_secs(8), 1)];
/// A program that is stuck often fails only by a time-out of its own, of up to a minute.
const TIME_OUT: Duration = Duration::from_secs(70);
/// A longer run seldom repeats itself step by step.
const EVENTS_OF_A_PLAN: usize = 100_000;

/// A failure that a fresh JVM has shown, with nothing hurried.
struct Shown {
    holds: Vec<Hold>,
    run: Execution,
    finding: Finding,
}

/// A witness of no finding, which steers a run to some goals.
pub(super) fn steering(aims: Vec<Aim>) -> Witness {
    Witness::new(Kind::Failure, None, Vec::new()).steered_to(aims)
}

pub(super) fn aims(holds: &[Hold], hurries: bool) -> Vec<Aim> {
    let mut aims: Vec<_> = holds.iter().map(|hold| hold.aim.clone()).collect();
    aims.iter_mut().flat_map(|aim| &mut aim.pause).for_each(|pause| pause.hurries = hurries);
    aims
}

impl Confirmer<'_> {
    /// Gives a report with the finding, or with the reason why there is none. It is `None` if the run passes.
    pub(super) fn prove(&self, holds: &[Hold], usual: &Usual) -> Result<Option<Report>> {
        let mut report = Report { runs: Some(0), ..Report::default() };
        let Some(mut shown) = self.show(holds.to_vec(), usual, &mut report)? else { return Ok(None) };
        let at = shown.finding.events[0].location.clone();
        if let Some(delay) = self.limits.undue_delay(&shown.run) {
            add_gap(&mut report, Stop::Finished, 0, format!("the program fails at {at} {delay}"));
            return Ok(Some(report));
        }
        let usual = &usual.clone().with(self.unforced(usual)?);
        if usual.failure(&shown.run).is_none() {
            add_gap(&mut report, Stop::Finished, 0, format!("the program fails at {at} whenever it is run again"));
            return Ok(Some(report));
        }
        for index in (0..shown.holds.len()).rev() {
            if shown.holds.len() > 1 && self.limits.allow_more() {
                let fewer = [&shown.holds[..index], &shown.holds[index + 1..]].concat();
                let again = self.show(fewer, usual, &mut report)?;
                shown = again.filter(|it| it.finding.key() == shown.finding.key()).unwrap_or(shown);
            }
        }
        self.conclude(shown, usual, &mut report)?;
        Ok(Some(report))
    }

    fn show(&self, holds: Vec<Hold>, usual: &Usual, report: &mut Report) -> Result<Option<Shown>> {
        let run = self.rerun(&steering(aims(&holds, false)), report)?;
        let Some(failure) = usual.failure(&run).filter(|_| run.has_reached()) else { return Ok(None) };
        let recording = run.recording(failure.jvm);
        let cycles = recording.as_ref().filter(|it| it.summary.has_deadlocked).and_then(|_| self.analyse(&run));
        let cycle = cycles.and_then(|it| it.findings.into_iter().find(|finding| finding.kind == Kind::Deadlock));
        let mut finding = cycle.unwrap_or_else(|| failure.finding(failure.kind(), recording.as_ref()));
        let summary = match (finding.kind.blocks(), holds.len()) {
            (true, _) => "Replayed, and the program hangs.".into(),
            (_, 1) => format!("With one thread held up, the program {}.", failure.how),
            (_, count) => format!("With threads held up at {count} steps, the program {}.", failure.how),
        };
        finding.confirmation = Some(Confirmation { order: None, summary, output: run.excerpt() });
        Ok(Some(Shown { holds, run, finding }))
    }

    fn conclude(&self, Shown { holds, run, mut finding }: Shown, usual: &Usual, report: &mut Report) -> Result<()> {
        let recording = usual.failure(&run).and_then(|failure| run.recording(failure.jvm));
        let repeats = REPEATS.iter().find(|(time, _)| run.time < *time).map_or(0, |&(_, repeats)| repeats);
        let steered = witness_of(&finding).steered_to(aims(&holds, false));
        let planned =
            recording.as_ref().filter(|it| repeats > 0 && it.trace.len() <= EVENTS_OF_A_PLAN && !it.is_of_service());
        let exact = planned.and_then(|recording| exact_witness(&finding, &steered, &run, usual, recording));
        for witness in exact.into_iter().chain([steered]) {
            if self.always_fails(&witness, &finding, repeats, report)? {
                if finding.has_happened() {
                    let stands = run.replay.as_ref().map_or(&[][..], |outcome| &outcome.stands);
                    explain(&mut finding, &holds, stands, recording.as_ref());
                }
                (finding.status, finding.command) = (Some(Status::Fails), self.runner.program.words());
                self.runner.workspace.save_witness(&mut finding, &witness.to_json())?;
                report.findings.push(finding);
                return Ok(());
            }
        }
        let Finding { kind, variable, events, confirmation, .. } = finding;
        let why = if interrupt::ends_runs() {
            "There was no time to try that again"
        } else {
            "No witness made it do that every time"
        };
        let reason = format!("{} {why}.", confirmation.unwrap_or_default().summary);
        report.undecided.push(Undecided { kind, variable, events, reason });
        Ok(())
    }

    fn always_fails(&self, witness: &Witness, finding: &Finding, repeats: usize, report: &mut Report) -> Result<bool> {
        for _ in 0..repeats {
            let run = self.rerun(witness, report)?;
            let blocks = finding.kind.blocks();
            if !(blocks && run.has_reached() || !blocks && Verdict::of_failure(&run, finding).status == Status::Fails) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn rerun(&self, witness: &Witness, report: &mut Report) -> Result<Execution> {
        count_runs(report, 1, 0);
        let status = || format!("Replaying a failure{}", self.limits.time_left_in_words());
        let patient = self.limits.time_left().map_or(TIME_OUT, |left| left.min(TIME_OUT));
        let runner = Runner { limit: self.limits.hang_after.unwrap_or(self.runner.limit.max(patient)), ..self.runner };
        progress::show(status, || runner.replay(&runner.stage(witness)?, Order::default()))
    }
}

/// The witness that forces every step of the run that failed. For a failure, it falls back on the holds.
fn exact_witness(
    finding: &Finding,
    steered: &Witness,
    run: &Execution,
    usual: &Usual,
    recording: &Recording,
) -> Option<Witness> {
    if !finding.has_happened() {
        return Witness::read(finding.witness.as_ref()).ok();
    }
    let plan = usual.failure(run)?.plan(recording);
    Some(match finding.kind {
        Kind::Failure => Witness { failing: Some(Failing { swapped: false, plan }), ..steered.clone() },
        _ => witness_of(finding).with_plan(plan),
    })
}
