//! `--confirm`: replaying every witness, to see which findings do harm.

mod account;
mod agenda;
mod alone;
mod code;
mod earlier;
mod explanation;
mod holds;
mod limits;
mod proof;
mod recall;
mod rounds;
mod search;
mod stages;
mod verdict;

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

pub use alone::{TestConfirmer, Trial};
use anyhow::Result;
pub use explanation::add_causes;
pub use limits::{LimitFlags, Limits};
use racewit_report::{Confirmation, Finding, Report, Status};
use racewit_trace::Kind;
use racewit_trace::launch::Order;
use racewit_trace::witness::{Failing, Witness};
pub use recall::Archive;
pub use stages::publish_so_far;
pub use verdict::Verdict;

use crate::analysis::Analyst;
use crate::execution::{Execution, Runner, Usual, stacks_in};
use crate::options::Judge;
use crate::{console, interrupt, progress};

/// So many runs in a row must fail with no schedule forced, for that to be no finding's doing.
const CONTROL_RUNS: usize = 3;

/// All that it takes to confirm a program's findings.
pub struct Confirmer<'a> {
    runner: Runner<'a>,
    analyst: &'a Analyst<'a>,
    judge: &'a Judge,
    limits: Limits,
    /// How the program ends whenever it is run again, as when it needs a terminal or a file that it has used up.
    unforced: OnceLock<Usual>,
}

impl<'a> Confirmer<'a> {
    pub fn new(runner: Runner<'a>, analyst: &'a Analyst<'a>, judge: &'a Judge, limits: Limits) -> Self {
        Self { runner, analyst, judge, limits, unforced: OnceLock::new() }
    }

    /// Gives every finding a status. Each replay is recorded and analysed too, and what it adds is confirmed in turn.
    pub fn confirm(&self, mut report: Report, recorded: &Usual) -> Result<Report> {
        let mut usual: HashMap<_, _> =
            report.findings.iter().chain(&report.accepted).map(|it| (it.key(), recorded.clone())).collect();
        while self.limits.allow_more()
            && let Some(next) = report.findings.iter().position(|finding| finding.status.is_none())
        {
            let done = report.findings.iter().filter(|finding| finding.status.is_some()).count();
            let place = format!("{} of {}", done + 1, report.findings.len());
            let finding = &mut report.findings[next];
            let ending = usual.get(&finding.key()).unwrap_or(recorded);
            let mut further = self.confirm_one(finding, ending, &place)?;
            if finding.status == Some(Status::Predicted) && self.limits.allow_more() {
                further.extend(self.confirm_by_steering(finding, ending, &place)?);
            }
            for (mut found, ending) in further {
                found.findings.retain(|it| !usual.contains_key(&it.key()));
                usual.extend(found.findings.iter().map(|finding| (finding.key(), ending.clone())));
                report.add(found);
            }
            self.judge.judge(&mut report);
        }
        Ok(report)
    }

    /// A plan that does not fit gives way to its goal alone, if that is reached.
    fn confirm_by_steering(&self, finding: &mut Finding, usual: &Usual, place: &str) -> Result<Vec<(Report, Usual)>> {
        let witness = Witness::read(Path::new(&finding.witness))?;
        let Some(aim) = witness.aim(self.limits.longest_hold()) else {
            return Ok(Vec::new());
        };
        let mut steered = finding.clone();
        self.runner.workspace.save_witness(&mut steered, &witness.steered_to(vec![aim]).to_json())?;
        let further = self.confirm_one(&mut steered, usual, place)?;
        if steered.status != Some(Status::Predicted) {
            *finding = steered;
        }
        Ok(further)
    }

    /// Returns the report on each confirming run, and how that run ended.
    fn confirm_one(&self, finding: &mut Finding, usual: &Usual, place: &str) -> Result<Vec<(Report, Usual)>> {
        let orders =
            if finding.kind == Kind::Race { &[Order::Swapped, Order::Recorded][..] } else { &[Order::Swapped] };
        let (mut verdicts, mut further) = (Vec::new(), Vec::new());
        for &order in orders {
            let status = || format!("Confirming {place}{}: {}", self.limits.time_left_in_words(), finding.title());
            let run = progress::show(status, || self.runner.replay(Path::new(&finding.witness), order))?;
            if interrupt::ends_runs() {
                break;
            }
            // The program has run on from the finding, down a path that may be new.
            if run.has_reached() && !finding.kind.blocks() && !finding.has_happened() {
                further.extend(self.analyse(&run).map(|report| (report, usual.clone().and(&run))));
            }
            run.replay.iter().for_each(|outcome| finding.take_stacks(&stacks_in(outcome)));
            let mut verdict = self.verdict(&run, finding, order, usual)?;
            let is_first = verdicts.iter().all(|it: &Verdict| it.status != Status::Fails);
            if is_first && verdict.status == Status::Fails && !finding.kind.blocks() && !finding.has_happened() {
                self.lead_to_failure(finding, &run, order, usual, &mut verdict)?;
            }
            verdicts.push(verdict);
        }
        let is_settled = |it: &Verdict| it.status == Status::Fails || !interrupt::ends_runs();
        let mildness = |it: &Verdict| (it.status, it.confirmation.summary == Confirmation::PASSES);
        if let Some(worst) = verdicts.into_iter().min_by_key(mildness).filter(is_settled) {
            finding.benign.take_if(|_| worst.status == Status::Fails);
            (finding.status, finding.confirmation) = (Some(worst.status), Some(worst.confirmation));
        }
        Ok(further)
    }

    fn verdict(&self, run: &Execution, finding: &Finding, order: Order, usual: &Usual) -> Result<Verdict> {
        if finding.kind == Kind::Failure {
            return Ok(Verdict::of_failure(run, finding));
        }
        let verdict = Verdict::of(run, finding.kind, order, usual);
        if verdict.status != Status::Fails || finding.kind.blocks() {
            return Ok(verdict);
        }
        if let Some(delay) = self.limits.undue_delay(run) {
            return Ok(Verdict::new(Status::Reproduced, format!("Replayed, and the program fails {delay}.")));
        }
        Ok(Verdict::of(run, finding.kind, order, &usual.clone().with(self.unforced(usual)?)))
    }

    /// A witness ends at its finding, and chance decides the rest. So it gets the whole run that failed, once that has
    /// failed again.
    fn lead_to_failure(
        &self,
        finding: &mut Finding,
        run: &Execution,
        order: Order,
        usual: &Usual,
        verdict: &mut Verdict,
    ) -> Result<()> {
        let Some(failure) = usual.failure(run) else { return Ok(()) };
        let short = Witness::read(Path::new(&finding.witness))?;
        let fails_again = |witness: &Witness| -> Result<bool> {
            let again = self.runner.replay(&self.runner.stage(witness)?, order)?;
            Ok(again.has_reached() && usual.failure(&again).is_some() || interrupt::ends_runs())
        };
        if let Some(recording) = (!short.is_steered()).then(|| run.recording(failure.jvm)).flatten() {
            let failing = Some(Failing { swapped: order == Order::Swapped, plan: failure.plan(&recording) });
            let long = Witness { failing, ..short.clone() };
            if fails_again(&long)? {
                return self.runner.workspace.save_witness(finding, &long.to_json());
            }
        }
        if !fails_again(&short)? {
            verdict.status = Status::Reproduced;
            verdict.confirmation.summary += " That did not happen again, and depends on more than this witness.";
        }
        Ok(())
    }

    /// Notes that the program has passed when it was run again.
    fn passes_again(&self) {
        self.unforced.get_or_init(Usual::default);
    }

    fn unforced(&self, recorded: &Usual) -> Result<&Usual> {
        let found = self.unforced.get().map_or_else(|| self.run_unforced(recorded), |known| Ok(known.clone()))?;
        Ok(self.unforced.get_or_init(|| found))
    }

    fn run_unforced(&self, recorded: &Usual) -> Result<Usual> {
        let mut usual = Usual::default();
        for _ in 0..CONTROL_RUNS {
            let run = progress::show(|| "Running with no schedule forced".into(), || self.runner.run())?;
            if recorded.failure(&run).is_none() && !recorded.is_outlasted_by(&run) || interrupt::ends_runs() {
                return Ok(Usual::default());
            }
            usual = usual.and(&run);
        }
        console::note("The program fails whenever it is run again, so no finding is blamed for that failure.");
        Ok(usual)
    }

    /// Only the findings and candidates are kept: that a replay was ended early says nothing of the recorded run.
    fn analyse(&self, run: &Execution) -> Option<Report> {
        let report = self.analyst.analyse_rerun(&run.traces);
        let report =
            report.inspect_err(|error| console::note(&format!("a replay was not analysed: {error:#}"))).ok()?;
        let findings =
            report.findings.into_iter().map(|finding| Finding { command: self.runner.program.words(), ..finding });
        Some(Report { findings: findings.collect(), traces: Vec::new(), ..report })
    }
}

/// A failure that a search has explained takes the place of the same one that a run met by chance.
fn add_proved(report: &mut Report, proved: Report) {
    report.findings.retain(|old| proved.findings.iter().all(|new| new.key() != old.key()));
    report.add(proved);
}
