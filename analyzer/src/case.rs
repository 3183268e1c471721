//! The work on one candidate, which can be put down and taken up again.

use std::time::{Duration, Instant};

use racewit_trace::EventId;

use crate::budget::Budget;
use crate::candidate::Candidate;
use crate::goal::Goal;
use crate::tiers::{Tiers, Verdict};
use crate::{Finding, Funnel, Why};

/// Once so many instances have withstood a glance, the budget goes to them rather than to further ones.
const MAX_HARD: usize = 32;

/// A candidate, and what has become of its instances.
pub struct Case<'a> {
    candidate: Candidate<'a>,
    /// The instances that a glance did not decide, in their order.
    hard: Vec<Goal>,
    /// An instance that will stay undecided.
    abandoned: Option<(Goal, Why)>,
    /// Its own share of the work.
    pub funnel: Funnel,
}

/// How a candidate ends.
pub enum Outcome {
    Proved(Finding),
    Refuted,
    Undecided(Goal, Why),
}

impl<'a> Case<'a> {
    pub fn new(candidate: Candidate<'a>) -> Self {
        let abandoned = (!candidate.is_exhaustive).then(|| (candidate.example.clone(), Why::Budget));
        Self { funnel: Funnel::new(candidate.example.kind), candidate, hard: Vec::new(), abandoned }
    }

    /// How far into the trace its example reaches.
    pub fn last_event(&self) -> Option<EventId> {
        self.candidate.example.events.iter().copied().max()
    }

    /// Glances at instances for a while. `None` if that leaves the candidate open.
    pub fn skim(&mut self, tiers: &mut Tiers, budget: Budget, time: Duration) -> Option<Outcome> {
        self.timed(|case| case.glance(tiers, budget.part(time), budget))
    }

    /// Spends the rest of the candidate's budget.
    pub fn finish(&mut self, tiers: &mut Tiers, budget: Budget) -> Outcome {
        self.timed(|case| {
            loop {
                let time = budget.remaining() / if case.hard.is_empty() { 1 } else { 2 };
                let outcome = case.glance(tiers, budget.part(time), budget).or_else(|| case.persist(tiers, budget));
                if let Some(outcome) = outcome {
                    return outcome;
                }
                if let Err(why) = budget.check() {
                    let abandoned = case.abandoned.take().map(|(goal, _)| goal);
                    return Outcome::Undecided(abandoned.unwrap_or_else(|| case.candidate.example.clone()), why);
                }
            }
        })
    }

    /// Starts on no further instance after `turn`; the one in hand may go on to the end of `budget`.
    fn glance(&mut self, tiers: &mut Tiers, turn: Budget, budget: Budget) -> Option<Outcome> {
        while self.hard.len() < MAX_HARD && turn.check().is_ok() {
            let Some(instance) = self.candidate.instances.next() else {
                let undecided = |(goal, why)| Outcome::Undecided(goal, why);
                return self.hard.is_empty().then(|| self.abandoned.take().map_or(Outcome::Refuted, undecided));
            };
            let Some(goal) = instance else { continue };
            self.funnel.instances += 1;
            match tiers.glance(&goal, budget, &mut self.funnel) {
                Verdict::Reached(finding) => return Some(Outcome::Proved(finding)),
                Verdict::Refuted => {}
                Verdict::Unknown(_) => self.hard.push(goal),
            }
        }
        None
    }

    fn persist(&mut self, tiers: &mut Tiers, budget: Budget) -> Option<Outcome> {
        let hard = std::mem::take(&mut self.hard);
        let count = hard.len();
        for (done, goal) in hard.into_iter().enumerate() {
            let share = budget.remaining() / if done + 1 == count { 1 } else { 2 };
            match tiers.persist(&goal, budget.part(share), &mut self.funnel) {
                Verdict::Reached(finding) => return Some(Outcome::Proved(finding)),
                Verdict::Refuted => {}
                Verdict::Unknown(why) => _ = self.abandoned.get_or_insert((goal, why)),
            }
        }
        None
    }

    fn timed<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let start = Instant::now();
        let result = work(self);
        self.funnel.time += start.elapsed();
        result
    }
}
