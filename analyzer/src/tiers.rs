//! Passes an instance from tier to tier until one decides it.

use crate::budget::Budget;
use crate::goal::Goal;
use crate::index::Index;
use crate::smt::Smt;
use crate::witness::Witness;
use crate::{Engine, Finding, Funnel, Options, Why, checker, describe, graph};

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
        match self.check(goal, Verdict::Reached(witness), &mut funnel.by_construction) {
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
        self.check(goal, verdict, &mut funnel.by_graph)
    }

    fn solve(&mut self, goal: &Goal, budget: Budget, funnel: &mut Funnel) -> Verdict<Finding> {
        let verdict = self.smt.decide(self.index, goal, budget);
        self.check(goal, verdict, &mut funnel.by_solver)
    }

    /// Believes a witness only if the checker does, and counts what is decided.
    fn check(&self, goal: &Goal, verdict: Verdict, decided: &mut u64) -> Verdict<Finding> {
        let verdict = match verdict {
            Verdict::Unknown(why) => return Verdict::Unknown(why),
            Verdict::Refuted => Verdict::Refuted,
            Verdict::Reached(witness) => {
                let Some(ending) = checker::check(self.index, goal, &witness) else {
                    // Whom earlier notifies woke is only guessed, and matters to nothing else.
                    debug_assert!(matches!(goal, Goal::LostWakeup(_)), "a bad witness for {goal:?}");
                    return Verdict::Unknown(Why::Solver);
                };
                Verdict::Reached(describe::finding(self.index, goal, witness.schedule, ending))
            }
        };
        *decided += 1;
        verdict
    }
}
