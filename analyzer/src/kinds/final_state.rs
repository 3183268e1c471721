//! A varying final value. Its candidates are the last writes that another could follow.

use racewit_trace::{EventId, Kind, Mode, Value, VariableId};

use super::Detector;
use super::values::{Groups, other_value, survivors};
use crate::budget::Budget;
use crate::candidate::Survivors;
use crate::checker::{Ending, State, require};
use crate::goal::{Demand, Goal};
use crate::index::Index;
use crate::selection::Selection;
use crate::tables::{Access, ThreadEvent, lanes};

/// Every thread has ended, and a variable holds another value.
pub struct FinalState;

impl Detector for FinalState {
    fn candidates<'a>(&self, index: &'a Index, selection: &'a Selection, _: Budget) -> Survivors<'a> {
        let mut groups = Groups::default();
        for variable in index.variables.shared().filter(|&variable| selection.has_variable(Some(variable))) {
            let last = index.variables.last_write(variable, index.end()).map(|last| last.event);
            let visible =
                |&last: &EventId| Access::of(index.trace.event(last).op).is_some_and(|last| last.mode != Mode::Silent);
            if let Some(last) = last.filter(visible) {
                groups.entry((selection.name(variable), selection.location(last))).or_default().push(last);
            }
        }
        let goal = |write| Goal::new(Kind::FinalState, [write], Demand::OtherFinalValue);
        survivors(index, selection, groups, goal, may_end_otherwise)
    }

    fn ending(&self, state: &State, goal: &Goal) -> Option<Ending> {
        require(state.threads.all().all(|thread| state.has_finished(thread)))?;
        other_value(state, goal)
    }

    fn is_on_variable(&self) -> bool {
        true
    }
}

/// Whether another thread ends with another value, and need not write it before the recording's last write.
fn may_end_otherwise(index: &Index, last: ThreadEvent, variable: VariableId, value: Value) -> bool {
    let known = index.order.through(last);
    let mut rivals = lanes(index.variables.writes(variable)).filter_map(|lane| lane.steps.last().copied());
    rivals.any(|rival| !known.contains(rival) && index.written(rival) != Some(value))
}
