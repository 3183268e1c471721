//! Candidates for nondeterminism and for a varying final state: where another write could be the last.

mod guard;

use std::sync::OnceLock;

use guard::Guard;
use racewit_trace::{EventId, LocationId, Mode, NameId, Value, VariableId};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Candidate, Scope, Survivors};
use crate::goal::Goal;
use crate::index::Index;
use crate::tables::{Access, Step, lanes};

/// With more writers than this, or more writes of the same value in a row, a read is not pruned.
const MAX_LOOKED_AT: usize = 32;

type Groups = FxHashMap<(NameId, LocationId), Vec<EventId>>;

pub fn reads<'a>(index: &Index, scope: &Scope) -> Survivors<'a> {
    let (mut groups, mut guards) = (Groups::default(), FxHashMap::<_, OnceLock<_>>::default());
    for (id, event) in index.trace.events() {
        if let Some(Access { variable, reads: Some(_), mode: Mode::Plain | Mode::Volatile, .. }) =
            index.variables.shared_access(event.op)
            && scope.has_variable(Some(variable))
        {
            groups.entry((scope.name(variable), scope.place(id))).or_default().push(id);
            guards.entry(variable).or_default();
        }
    }
    survivors(index, scope, groups, Goal::Nondeterminism, |index, read, variable, value| {
        let guard = || guards[&variable].get_or_init(|| Guard::of(index, variable)).as_ref();
        may_see_another(index, read, variable, value) && !guard().is_some_and(|it| it.shields(index, variable, read))
    })
}

pub fn last_writes<'a>(index: &Index, scope: &Scope) -> Survivors<'a> {
    let mut groups = Groups::default();
    for variable in index.variables.shared().filter(|&variable| scope.has_variable(Some(variable))) {
        let last = index.variables.last_write(variable, index.end()).map(|last| last.event);
        let visible =
            |&last: &EventId| Access::of(index.trace.event(last).op).is_some_and(|last| last.mode != Mode::Silent);
        if let Some(last) = last.filter(visible) {
            groups.entry((scope.name(variable), scope.place(last))).or_default().push(last);
        }
    }
    survivors(index, scope, groups, Goal::FinalState, may_end_otherwise)
}

fn survivors<'a>(
    index: &Index,
    scope: &Scope,
    mut groups: Groups,
    goal: fn(EventId) -> Goal,
    may_vary: impl Fn(&Index, Step, VariableId, Value) -> bool + Sync,
) -> Survivors<'a> {
    groups.retain(|&(_, place), _| scope.has_places(&[place]));
    let survives = |&event: &EventId| {
        let forbidden = goal(event).forbidden_value(index.trace);
        forbidden.is_some_and(|(variable, value)| may_vary(index, index.step(event), variable, value))
    };
    let left: Vec<Vec<_>> =
        groups.into_par_iter().map(|(_, events)| events.into_par_iter().filter(survives).collect()).collect();
    Survivors::new(left.len(), left.into_iter().filter_map(|events| Candidate::of(events.into_iter().map(goal))))
}

/// Whether must-happen-before leaves room for the variable to hold another value when the read is next.
fn may_see_another(index: &Index, read: Step, variable: VariableId, value: Value) -> bool {
    let writers = lanes(index.variables.writes(variable));
    if writers.clone().nth(MAX_LOOKED_AT).is_some() {
        return true;
    }
    let differs = |write: &Step| index.written(*write) != Some(value);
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
    let is_overwritten = |write: &Step| latest.iter().any(|&other| index.order.before(other).contains(*write));
    match latest.is_empty() {
        true => index.trace.variables[variable.index()].initial != value,
        false => latest.iter().any(|write| differs(write) && !is_overwritten(write)),
    }
}

/// Whether another thread ends with another value, and need not write it before the recording's last write.
fn may_end_otherwise(index: &Index, last: Step, variable: VariableId, value: Value) -> bool {
    let known = index.order.through(last);
    let mut rivals = lanes(index.variables.writes(variable)).filter_map(|lane| lane.steps.last().copied());
    rivals.any(|rival| !known.contains(rival) && index.written(rival) != Some(value))
}
