//! A varying read. Its candidates are the reads that another write could come before.

mod guard;

use std::sync::OnceLock;

use guard::Guard;
use racewit_trace::{Kind, Mode, Value, VariableId};
use rustc_hash::FxHashMap;

use super::Detector;
use super::values::{Groups, other_value, survivors};
use crate::budget::Budget;
use crate::candidate::Survivors;
use crate::checker::{Ending, State};
use crate::goal::{Demand, Goal};
use crate::index::Index;
use crate::selection::Selection;
use crate::tables::{Access, ThreadEvent, lanes};

/// With more writers than this, or more writes of the same value in a row, a read is not pruned.
const MAX_LOOKED_AT: usize = 32;

/// A thread is about to read, and would see another value.
pub struct Nondeterminism;

impl Detector for Nondeterminism {
    fn candidates<'a>(&self, index: &'a Index, selection: &'a Selection, _: Budget) -> Survivors<'a> {
        let (mut groups, mut guards) = (Groups::default(), FxHashMap::<_, OnceLock<_>>::default());
        for (id, event) in index.trace.events() {
            if let Some(Access { variable, reads: Some(_), mode: Mode::Plain | Mode::Volatile, .. }) =
                index.variables.shared_access(event.op)
                && selection.has_variable(Some(variable))
            {
                groups.entry((selection.name(variable), selection.location(id))).or_default().push(id);
                guards.entry(variable).or_default();
            }
        }
        let goal = |read| Goal::new(Kind::Nondeterminism, [read], Demand::OtherValue);
        survivors(index, selection, groups, goal, |index, read, variable, value| {
            let guard = || guards[&variable].get_or_init(|| Guard::of(index, variable)).as_ref();
            may_see_another(index, read, variable, value)
                && !guard().is_some_and(|it| it.shields(index, variable, read))
        })
    }

    fn ending(&self, state: &State, goal: &Goal) -> Option<Ending> {
        other_value(state, goal)
    }

    fn is_on_variable(&self) -> bool {
        true
    }
}

/// Whether must-happen-before leaves room for the variable to hold another value when the read is next.
fn may_see_another(index: &Index, read: ThreadEvent, variable: VariableId, value: Value) -> bool {
    let writers = lanes(index.variables.writes(variable));
    if writers.clone().nth(MAX_LOOKED_AT).is_some() {
        return true;
    }
    let differs = |write: &ThreadEvent| index.written(*write) != Some(value);
    let known = index.order.before(read);
    let mut latest = Vec::new();
    for lane in writers {
        let (certain, possible) = lane.split(known.bound(lane.thread));
        latest.extend(certain.last());
        let mut possible = possible.iter().take_while(|&&write| !index.order.through(write).contains(read)).enumerate();
        if possible.any(|(count, write)| count == MAX_LOOKED_AT || differs(write)) {
            return true;
        }
    }
    let is_overwritten = |write: &ThreadEvent| latest.iter().any(|&other| index.order.before(other).contains(*write));
    match latest.is_empty() {
        true => index.trace.variables[variable.index()].initial != value,
        false => latest.iter().any(|write| differs(write) && !is_overwritten(write)),
    }
}
