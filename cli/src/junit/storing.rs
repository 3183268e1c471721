//! Finds the shortest stored witness that does what a finding does.

use super::Suite;
use anyhow::{Context, Result, bail, ensure};
use racewit_analyzer::Control;
use racewit_report::{Finding, Status, Subject};
use racewit_trace::Kind;
use racewit_trace::recorded::{Grain, Recording};
use racewit_trace::witness::{Aim, Plan, StoredWitness, Witness};

use super::Concern;
use crate::confirm::{TestConfirmer, Trial};
use crate::{inputs, interrupt};

/// The less a plan forces, the more it may owe to luck, so it has to do the same this many times.
const REPLAYS: usize = 2;
const GRAINS: [Grain; 3] = [Grain::Meeting, Grain::Coarse, Grain::Fine];

/// A finding, and a run of its test alone.
pub struct Storing<'a> {
    pub confirmer: &'a TestConfirmer<'a>,
    pub trial: &'a Trial,
    pub finding: &'a Finding,
    pub test: &'a str,
}

impl Storing<'_> {
    /// The first candidate that does as much harm as the finding is known to. A race is a bug even if it does none.
    pub fn shortest(&self) -> Result<StoredWitness> {
        let is_race = self.finding.kind == Kind::Race;
        let is_harmless = is_race && self.finding.status == Some(Status::Reproduced);
        let wanted = if is_harmless { Status::Reproduced } else { Status::Fails };
        let (mut reached, mut last_word) = (None, String::new());
        for candidate in self.candidates()? {
            let (witness, mut mildest) = (candidate.for_test(self.test)?, Status::Fails);
            for _ in 0..REPLAYS {
                if mildest <= wanted {
                    let verdict = self.confirmer.replay(self.trial, &witness)?;
                    ensure!(!interrupt::stopped_work(), "nothing is stored, as the command was interrupted");
                    (mildest, last_word) = (mildest.max(verdict.status), verdict.confirmation.summary);
                }
            }
            if mildest <= wanted {
                return Ok(candidate);
            }
            reached = reached.or((mildest == Status::Reproduced).then_some(candidate));
        }
        match reached {
            Some(stored) if is_race => Ok(stored),
            Some(_) => bail!("nothing is stored, as the test passes with this schedule; explore it for one that fails"),
            None => bail!("nothing is stored, as no witness replays. {last_word}"),
        }
    }

    /// Those that force least come first.
    fn candidates(&self) -> Result<Vec<StoredWitness>> {
        let Finding { kind, variable, .. } = self.finding;
        let own = Witness::read(self.finding.witness.as_ref())?;
        let plans = match kind {
            _ if own.is_steered() => Vec::from_iter(own.plan),
            Kind::Failure => self.plans_of_failure(&own)?,
            _ => self.plans_anew(own)?,
        };
        let methods = match plans.first().filter(|_| *kind == Kind::Failure) {
            Some(plan) => Concern::methods_in(plan, self.test),
            None => Concern::methods_of(self.finding, self.test),
        };
        let mut candidates = Vec::new();
        for plan in plans {
            let aims = plan.aims.iter().cloned().map(Aim::swapped).collect();
            let swapped = Plan { goal: plan.goal.iter().rev().copied().collect(), aims, ..plan.clone() };
            for plan in (*kind == Kind::Race).then_some(swapped).into_iter().chain([plan]) {
                let stored = StoredWitness::new(*kind, variable.clone(), methods.clone(), &plan, self.test);
                candidates.extend((!candidates.contains(&stored)).then_some(stored));
            }
        }
        Ok(candidates)
    }

    /// The plans that the trial has for the finding, and then the finding's own.
    fn plans_anew(&self, own: Witness) -> Result<Vec<Plan>> {
        let (subject, options) = (inputs::open(&self.trial.trace)?, self.confirmer.analyst.checks.options(|_| false));
        let analysis = racewit_analyzer::analyze(subject.trace(), &options, &Control::default());
        let described = racewit_report::describe(&subject, &analysis)?.findings;
        let same = described.iter().zip(&analysis.findings).find(|(it, _)| it.key() == self.finding.key());
        let (Subject::Recorded(recording), Some((_, proved))) = (&subject, same) else {
            return Ok(own.plan.into_iter().collect());
        };
        // Any other kind of finding than a race lies in what comes before its threads meet.
        let grains = GRAINS.into_iter().skip(usize::from(proved.kind != Kind::Race));
        let plans = grains.map(|grain| recording.plan_of_grain(grain, proved.kind, &proved.events, &proved.schedule));
        Ok(plans.chain(own.plan).collect())
    }

    /// A failure's witness forces a whole JVM. Its replay is recorded, and the test's part of that is taken.
    fn plans_of_failure(&self, own: &Witness) -> Result<Vec<Plan>> {
        let run = self.confirmer.record_replay(self.trial, own)?;
        let trace =
            run.traces.iter().find(|it| Suite::of_trace(it).is_some()).context("the replay was not recorded")?;
        let recording =
            Recording::open(trace, crate::memory::allowance()?).context("the failure's replay was not recorded")?;
        Ok(GRAINS[1..].iter().filter_map(|&grain| recording.plan_of_test(grain, self.test)).collect())
    }
}
