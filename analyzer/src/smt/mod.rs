//! The Z3 tier: an integer for each event that matters and one for the end, in difference logic.
//!
//! It solves a slice around the goal and widens it until it has a witness. Only the whole trace can refute.

mod feasible;
mod formula;
mod goals;
mod session;
mod signals;
mod slice;
mod solver;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::ops::Range;

use racewit_trace::EventId;
use slice::Slice;
pub use solver::serve_solver;
use solver::{Model, Problem, Solver};

use crate::Why;
use crate::budget::Budget;
use crate::goal::Goal;
use crate::index::Index;
use crate::machine::Machine;
use crate::tables::ThreadEvent;
use crate::tiers::Verdict;
use crate::witness::{self, Witness};

/// How many events the first slice has on either side of the goal, and by what factor each further one has more.
const FIRST_MARGIN: u32 = 256;
const GROWTH: u32 = 4;

/// A longer slice is not even scanned.
const MAX_SLICE: u32 = 1 << 20;

/// Decides goals, and keeps the last slice's solver for the next.
pub struct Smt<'a> {
    command: &'a [OsString],
    last: Option<Encoded>,
}

struct Encoded {
    range: Range<EventId>,
    solver: Solver,
    /// The events that have a variable.
    ordered: BTreeSet<ThreadEvent>,
}

impl<'a> Smt<'a> {
    pub fn new(command: &'a [OsString]) -> Self {
        Self { command, last: None }
    }

    pub fn decide(&mut self, index: &Index, goal: &Goal, budget: Budget) -> Verdict {
        let events = goal.events.iter().map(|event| event.0);
        let (first, last) = (events.clone().min().unwrap_or(0), events.max().unwrap_or(0));
        let last = if goal.runs_everything() { index.end().0 } else { last };
        let mut margin = FIRST_MARGIN;
        loop {
            let range = EventId(first.saturating_sub(margin))..EventId(last.saturating_add(margin)).min(index.end());
            match self.solve(&Slice::new(index, range.clone()), goal, budget) {
                Ok(Some(model)) => return witness(index, range.start, goal, model).into(),
                Ok(None) if range == (EventId(0)..index.end()) => return Verdict::Refuted,
                Ok(None) => margin = margin.saturating_mul(GROWTH),
                Err(why) => return Verdict::Unknown(why),
            }
        }
    }

    fn solve(&mut self, slice: &Slice, goal: &Goal, budget: Budget) -> Result<Option<Model>, Why> {
        budget.check()?;
        let encoded = match self.last.take().filter(|last| last.range == slice.range) {
            Some(last) => last,
            None => Encoded::new(slice, self.command)?,
        };
        let mut parts = vec![goals::formula(slice, goal)];
        if slice.is_overfull() {
            return Err(Why::Solver);
        }
        parts.extend(slice.program_order(&parts, &mut encoded.ordered.clone()));
        let model = encoded.solver.solve(formula::all(parts), budget)?;
        self.last = Some(encoded);
        Ok(model)
    }
}

impl Encoded {
    fn new(slice: &Slice, command: &[OsString]) -> Result<Self, Why> {
        if slice.range.end.0 - slice.range.start.0 > MAX_SLICE {
            return Err(Why::Solver);
        }
        let (mut constraints, preferences) = (feasible::constraints(slice), feasible::preferences(slice));
        if slice.is_overfull() {
            return Err(Why::Solver);
        }
        let mut ordered = BTreeSet::new();
        constraints.extend(slice.program_order(&constraints, &mut ordered));
        constraints.extend(slice.program_order(&preferences, &mut ordered));
        let solver = Solver::new(command, Problem { constraints, preferences }).map_err(|_| Why::Solver)?;
        Ok(Self { range: slice.range.clone(), solver, ordered })
    }
}

/// Runs the model's events, each after those before it in its thread, and keeps what the goal needs.
fn witness(index: &Index, floor: EventId, goal: &Goal, model: Model) -> Option<Witness> {
    let mut machine = Machine::new(index, floor);
    for last in model.run.into_iter().map(|event| index.step(event)) {
        let events = index.threads.events_from(last.thread, machine.bound(last.thread));
        events
            .iter()
            .take_while(|&&event| event <= last.event)
            .for_each(|&event| machine.run(ThreadEvent { event, ..last }));
    }
    let mut witness = Witness::trim(&witness::tidy(&machine, goal)?, goal)?;
    if goal.unsignalled().is_some() {
        witness.woken.extend(model.wakes.into_iter().map(|(notify, wait)| (notify, index.trace.thread_of(wait))));
    }
    Some(witness)
}
