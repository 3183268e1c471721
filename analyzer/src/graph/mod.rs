//! The graph tier: a search over order graphs that looks only at the constraints that an attempt breaks.
//!
//! A graph is must-happen-before plus some edges, starting with the goal's. The search runs the graph's events as
//! near to the recorded order as it can. If an event is stuck, that yields a clause: edges of which every witness
//! has at least one. Those that would close a cycle are out; none left refutes the graph, one left is added, and
//! several are tried in turn.

mod attempt;
mod clause;
mod edges;
mod rest;
mod signals;
mod start;

use std::cmp::Reverse;

use attempt::Attempt;
use clause::Clause;
use edges::{Graph, Reasons};
use racewit_trace::EventId;

use crate::Why;
use crate::budget::Budget;
use crate::goal::Goal;
use crate::index::Index;
use crate::point::{Edge, Point};
use crate::tiers::Verdict;
use crate::witness::Witness;

/// Beyond these, each graph is slow to examine and Z3 is the better bet.
const MAX_EDGES: usize = 1500;
const MAX_DEPTH: u32 = 400;

/// How many stuck events are compared for the clause with the fewest choices.
const CLAUSES_COMPARED: usize = 8;

/// Decides the goal on at most `limit` graphs, and also returns how many it examined.
pub fn decide(index: &Index, goal: &Goal, limit: u64, budget: Budget) -> (Verdict, u64) {
    let Some(graph) = start::graph(index, goal) else { return (Verdict::Refuted, 1) };
    let horizon = goal.stops().iter().copied().max().unwrap_or(index.end());
    let mut search =
        Search { index, goal, graph, horizon, live: rest::Live::new(index, goal), examined: 0, limit, budget };
    let verdict = match search.refute(0) {
        Ok(_) => Verdict::Refuted,
        Err(verdict) => verdict,
    };
    (verdict, search.examined)
}

struct Search<'a> {
    index: &'a Index<'a>,
    goal: &'a Goal,
    graph: Graph<'a>,
    /// Where the end lies in the recorded order, roughly.
    horizon: EventId,
    live: Option<rest::Live<'a>>,
    examined: u64,
    limit: u64,
    budget: Budget<'a>,
}

/// A clause, weighed against a graph.
struct Choice {
    /// The edges that the graph still allows.
    open: Vec<Edge>,
    /// Why it rules out the others.
    reasons: Reasons,
}

impl Search<'_> {
    /// The decisions that leave this graph without a witness, or else the verdict that ends the search. It may
    /// leave edges on the graph.
    fn refute(&mut self, depth: u32) -> Result<Reasons, Verdict> {
        loop {
            let Choice { open, mut reasons } = self.examine(depth)?;
            let Some((&last, others)) = open.split_last() else { return Ok(reasons) };
            for &edge in others {
                let size = self.graph.len();
                let refutation = match self.graph.add(edge, Reasons::decision(depth)) {
                    Ok(()) => self.refute(depth + 1)?,
                    Err(cycle) => cycle,
                };
                self.graph.truncate(size);
                // A refutation that owes nothing to this decision holds for its siblings as well.
                let Some(without) = refutation.without(depth) else { return Ok(refutation) };
                reasons |= without;
                if let Err(cycle) = self.graph.add(edge.reversed(), without) {
                    return Ok(cycle);
                }
            }
            if let Err(cycle) = self.graph.add(last, reasons) {
                return Ok(cycle);
            }
        }
    }

    /// Tries the graph, and returns the best clause that the attempt breaks.
    fn examine(&mut self, depth: u32) -> Result<Choice, Verdict> {
        self.budget.check().map_err(Verdict::Unknown)?;
        if self.examined == self.limit || self.graph.len() > MAX_EDGES || depth > MAX_DEPTH {
            return Err(Verdict::Unknown(Why::Budget));
        }
        self.examined += 1;
        let Attempt { mut machine, stuck } = Attempt::new(self.index, &self.graph, self.goal);
        let choice = if !stuck.is_empty() {
            self.best(stuck.into_iter().flat_map(|(step, obstacle)| clause::against(&machine, step, obstacle)))
        } else if let Some(live) = &self.live {
            match live.at_rest(&mut machine) {
                Ok(woken) => {
                    let mut witness = Witness::trim(&machine, self.goal);
                    witness.iter_mut().for_each(|witness| witness.woken.extend(&woken));
                    return Err(witness.into());
                }
                Err(clauses) => self.best(clauses),
            }
        } else {
            match self.goal.forbidden_value(self.index.trace) {
                Some((variable, value)) if machine.value(variable) == value => {
                    self.best(clause::for_other_value(&machine, variable, value))
                }
                _ => return Err(Witness::trim(&machine, self.goal).into()),
            }
        };
        let mut choice = choice.ok_or(Verdict::Unknown(Why::Budget))?;
        choice.open.sort_by_key(|&edge| self.disturbance(edge));
        Ok(choice)
    }

    fn best(&self, clauses: impl IntoIterator<Item = Clause>) -> Option<Choice> {
        let mut best: Option<Choice> = None;
        for choice in clauses.into_iter().filter_map(|clause| self.weigh(clause)).take(CLAUSES_COMPARED) {
            if choice.open.is_empty() {
                return Some(choice);
            }
            best = best.filter(|best| best.open.len() <= choice.open.len()).or(Some(choice));
        }
        best
    }

    /// `None` if the graph has one of the edges already: then the event is stuck only behind another one.
    fn weigh(&self, mut clause: Clause) -> Option<Choice> {
        clause.sort_unstable();
        clause.dedup();
        let mut choice = Choice { open: Vec::new(), reasons: Reasons::NONE };
        for edge in clause {
            match self.graph.path(edge.reversed()) {
                Some(reasons) => choice.reasons |= reasons,
                None if self.graph.path(edge).is_some() => return None,
                None => choice.open.push(edge),
            }
        }
        Some(choice)
    }

    /// Edges along the recorded order come first, then those that shorten the prefix, then the shortest reversals.
    fn disturbance(&self, Edge(first, second): Edge) -> impl Ord + use<> {
        let position = |point| match point {
            Point::Event(event) => event,
            Point::End => self.horizon,
        };
        let (from, to) = (position(first), position(second));
        let class = if first == Point::End {
            1
        } else if from < to {
            0
        } else {
            2
        };
        (class, from.0.abs_diff(to.0), Reverse(to))
    }
}
