//! Passes an instance from tier to tier until one decides it.

use crate::budget::Budget;
use crate::goal::Goal;
use crate::index::Index;
use crate::smt::Smt;
use crate::witness::Witness;
use crate::{Engine, Finding, Funnel, Options, Why, describe, graph, kinds};

/// How many graphs an instance gets at first, and when it is taken up again.
const FEW_GRAPHS: u64 = 200;
const MANY_GRAPHS: u64 = 20_000;

/// What became of an instance.
pub enum Verdict<Proof = Witness> {
    Reached(Proof),
    Refuted,
    Unknown(Why),
}

impl From<Option<Witness>> for Verdict {
    /// An order that reaches its goal gives no witness only if the recorded order is itself infeasible.
    fn from(witness: Option<Witness>) -> Self {
        witness.map_or(Self::Unknown(Why::Solver), Self::Reached)
    }
}

/// The tiers, as one worker uses them.
pub struct Tiers<'a> {
    index: &'a Index<'a>,
    engine: Engine,
    smt: Smt<'a>,
}

impl<'a> Tiers<'a> {
    pub fn new(index: &'a Index, options: &'a Options) -> Self {
        Self { index, engine: options.engine, smt: Smt::new(&options.solver) }
    }

    /// Tries what takes no longer than a few passes over the events near the goal.
    pub fn glance(&mut self, goal: &Goal, budget: Budget, funnel: &mut Funnel) -> Verdict<Finding> {
        if self.engine == Engine::Smt {
            return self.solve(goal, budget, funnel);
        }
        self.construct(goal, funnel).map_or_else(|| self.search(goal, FEW_GRAPHS, budget, funnel), Verdict::Reached)
    }

    /// Tries the recorded order alone.
    pub fn construct(&self, goal: &Goal, funnel: &mut Funnel) -> Option<Finding> {
        let witness = goal.is_positional().then(|| Witness::construct(self.index, goal))??;
        match self.check(goal, Verdict::Reached(witness), funnel, |it| &mut it.by_construction) {
            Verdict::Reached(finding) => Some(finding),
            _ => None,
        }
    }

    /// Spends the budget on a goal that a glance did not decide.
    pub fn persist(&mut self, goal: &Goal, budget: Budget, funnel: &mut Funnel) -> Verdict<Finding> {
        if self.engine == Engine::Auto
            && let decided @ (Verdict::Reached(_) | Verdict::Refuted) =
                self.search(goal, MANY_GRAPHS, budget.part(budget.remaining() / 3), funnel)
        {
            return decided;
        }
        self.solve(goal, budget, funnel)
    }

    fn search(&self, goal: &Goal, limit: u64, budget: Budget, funnel: &mut Funnel) -> Verdict<Finding> {
        let (verdict, graphs) = graph::decide(self.index, goal, limit, budget);
        funnel.graphs += graphs;
        self.check(goal, verdict, funnel, |it| &mut it.by_graph)
    }

    fn solve(&mut self, goal: &Goal, budget: Budget, funnel: &mut Funnel) -> Verdict<Finding> {
        let verdict = self.smt.decide(self.index, goal, budget);
        self.check(goal, verdict, funnel, |it| &mut it.by_solver)
    }

    /// Believes a witness only if the checker does, and counts what is decided.
    fn check(
        &self,
        goal: &Goal,
        verdict: Verdict,
        funnel: &mut Funnel,
        tier: fn(&mut Funnel) -> &mut u64,
    ) -> Verdict<Finding> {
        let verdict = match verdict {
            Verdict::Unknown(why) => return Verdict::Unknown(why),
            Verdict::Refuted => Verdict::Refuted,
            Verdict::Reached(witness) => {
                let Some(ending) = kinds::check(self.index, goal, &witness) else {
                    // Whom earlier notifies woke is only guessed, so a later tier may yet find that witness.
                    funnel.rejected += u64::from(goal.unsignalled().is_none());
                    return Verdict::Unknown(Why::Rejected);
                };
                Verdict::Reached(describe::finding(self.index, goal, witness.schedule, ending))
            }
        };
        *tier(funnel) += 1;
        verdict
    }
}

#[cfg(test)]
mod tests {
    use racewit_trace::{EventId, Kind, ThreadId, text};

    use super::*;
    use crate::goal::Demand;

    #[test]
    fn a_rejected_witness_is_counted_as_an_internal_error() {
        let trace = text::parse(&b"A|w(x)|a|1\nB|w(x)|b|2\n"[..]).unwrap();
        let (mut index, options, mut funnel) = (Index::new(&trace, false), Options::default(), Funnel::new(Kind::Race));
        index.complete();
        let too_far = Verdict::Reached(Witness { schedule: vec![(ThreadId(0), 1)], woken: Default::default() });
        let goal = Goal::new(Kind::Race, [EventId(0), EventId(1)], Demand::Next);
        let verdict = Tiers::new(&index, &options).check(&goal, too_far, &mut funnel, |it| &mut it.by_graph);
        assert!(matches!(verdict, Verdict::Unknown(Why::Rejected)));
        assert_eq!((funnel.rejected, funnel.by_graph), (1, 0));
    }
}
