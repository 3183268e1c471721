//! What varying reads and varying final values have in common: another write could be the last.

use racewit_trace::{EventId, LocationId, NameId, Value, VariableId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::candidate::{Candidate, Survivors};
use crate::checker::{Ending, State};
use crate::goal::Goal;
use crate::index::Index;
use crate::selection::Selection;
use crate::tables::ThreadEvent;

/// Accesses by their variable's name and their location.
pub type Groups = FxHashMap<(NameId, LocationId), Vec<EventId>>;

pub fn survivors<'a>(
    index: &Index,
    selection: &Selection,
    mut groups: Groups,
    goal: fn(EventId) -> Goal,
    may_vary: impl Fn(&Index, ThreadEvent, VariableId, Value) -> bool + Sync,
) -> Survivors<'a> {
    groups.retain(|&(_, location), _| selection.has_locations(&[location]));
    let survives = |&event: &EventId| {
        let forbidden = goal(event).forbidden_value(index.trace);
        forbidden.is_some_and(|(variable, value)| may_vary(index, index.step(event), variable, value))
    };
    let left: Vec<Vec<_>> =
        groups.into_par_iter().map(|(_, events)| events.into_par_iter().filter(survives).collect()).collect();
    Survivors::new(left.len(), left.into_iter().filter_map(|events| Candidate::of(events.into_iter().map(goal))))
}

pub fn other_value(state: &State, goal: &Goal) -> Option<Ending> {
    let (variable, recorded) = goal.forbidden_value(state.trace)?;
    (state.value(variable) != recorded).then(|| Ending { blocked: Vec::new(), last_write: state.last_write(variable) })
}
