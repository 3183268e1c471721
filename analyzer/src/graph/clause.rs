//! What every witness does differently from an attempt that got stuck.
//!
//! For each thread that could help, an edge names only its nearest event on either side of the attempt's frontier.
//! If a further one helps in a witness, program order gives that edge too.

use itertools::Itertools;
use racewit_trace::{CounterId, ThreadId, Value, VariableId};

use super::signals;
use crate::machine::{Machine, Obstacle};
use crate::point::{Edge, Point};
use crate::tables::{Access, Counters, Lane, LockHold, Section, ThreadEvent, lanes};

/// Edges of which every witness has at least one.
pub type Clause = Vec<Edge>;

/// The clauses that a stuck event breaks. The event is required, so none offers to skip it.
pub fn against(machine: &Machine, step: ThreadEvent, obstacle: Obstacle) -> Vec<Clause> {
    let index = machine.index;
    let mut clauses = match obstacle {
        Obstacle::Value(variable, value) => for_value(machine, step.into(), variable, Wanted::Is(value)),
        Obstacle::Held(holder) => index.sections.started_by(step).map(|own| apart(own, holder)).into_iter().collect(),
        Obstacle::Free(hold) => vec![to_be_held(machine, step.into(), step.thread, hold)],
        Obstacle::NoSignal(condition) => signals::for_wake(machine, step, condition).into_iter().collect(),
        Obstacle::TooLow(counter) => vec![to_move_count(machine, step.into(), counter, 1)],
        Obstacle::TooHigh(counter) => vec![to_move_count(machine, step.into(), counter, -1)],
        Obstacle::Overtaken(_, later) => vec![vec![Edge::new(step, later)]],
        Obstacle::Early(_) => Vec::new(),
    };
    // The graph rules this edge out; it is there so that the reasons for that count towards a refutation.
    clauses.iter_mut().for_each(|clause| clause.push(Edge::skips(step)));
    clauses
}

/// The clauses for a variable that ends with the value that it must not have.
pub fn for_other_value(machine: &Machine, variable: VariableId, value: Value) -> Vec<Clause> {
    for_value(machine, Point::End, variable, Wanted::Not(value))
}

/// The ways in which another thread can hold the lock against this one at a point where none does.
pub fn to_be_held(machine: &Machine, at: Point, thread: ThreadId, hold: LockHold) -> Clause {
    let sections = &machine.index.sections;
    let mut clause = Clause::new();
    for lane in lanes(sections.acquires(hold.lock)).filter(|lane| lane.thread != thread) {
        let (past, future) = lane.split(machine.bound(lane.thread));
        let rival = |section: &Section| section.hold.excludes(hold);
        // A thread's sections in one mode end in order, but not those of different modes.
        for shared in [false, true].into_iter().filter(|&shared| !(shared && hold.shared)) {
            let last = sections.of(past).rfind(|section| section.hold.shared == shared);
            clause.extend(last.and_then(|section| section.release).map(|release| Edge::new(at, release)));
        }
        clause.extend(sections.of(future).find(rival).map(|section| Edge::new(section.acquire, at)));
    }
    clause
}

/// The ways in which the count at a point can be higher (`sign` is 1) or lower (-1).
pub fn to_move_count(machine: &Machine, at: Point, counter: CounterId, sign: i64) -> Clause {
    let helps = |step: &&ThreadEvent| Counters::delta(machine.index.trace, **step).signum() == sign;
    let mut clause = Clause::new();
    for lane in lanes(machine.index.counters.changes(counter)) {
        let (past, future) = lane.split(machine.bound(lane.thread));
        clause.extend(past.iter().rfind(|step| !helps(step)).map(|&hindrance| Edge::new(at, hindrance)));
        clause.extend(future.iter().find(helps).map(|&help| Edge::new(help, at)));
    }
    clause
}

fn apart(own: Section, holder: Section) -> Clause {
    let ends_first = |one: Section, other: Section| one.release.map(|release| Edge::new(release, other.acquire));
    [ends_first(holder, own), ends_first(own, holder), Some(Edge::skips(holder.acquire))]
        .into_iter()
        .flatten()
        .collect()
}

#[derive(Clone, Copy)]
enum Wanted {
    Is(Value),
    Not(Value),
}

/// A write of an unwanted value either comes after the point, or has a wanted one between it and the point. That
/// gives a clause for the first and for the last of the unwanted writes that the attempt ends with.
fn for_value(machine: &Machine, at: Point, variable: VariableId, wanted: Wanted) -> Vec<Clause> {
    let index = machine.index;
    let writes = index.variables.writes(variable);
    let written = |step: ThreadEvent| {
        Access::of(index.trace.event(step.event).op).filter(|access| access.variable == variable)?.writes
    };
    let is_wanted = |step: &&ThreadEvent| match wanted {
        Wanted::Is(value) => written(**step) == Some(value),
        Wanted::Not(value) => written(**step) != Some(value),
    };
    let sources = lanes(match wanted {
        Wanted::Is(value) => index.variables.writes_of(variable, value),
        Wanted::Not(_) => writes,
    });
    let last_wanted = |lane: Lane, bound| lane.split(bound).0.iter().rfind(is_wanted).copied();
    let past = sources.clone().filter_map(|lane| last_wanted(lane, machine.bound(lane.thread))).collect_vec();
    let future = sources.clone().filter_map(|lane| lane.split(machine.bound(lane.thread)).1.iter().find(is_wanted));
    let future = future.map(|&write| Edge::new(write, at)).collect_vec();
    let Some(last) = machine.last_write(variable) else { return vec![future] };

    let above_floor = machine.sequence().iter().rev().filter(|&&step| written(step).is_some());
    let first_above = above_floor.take_while(|step| !is_wanted(step)).last().copied();
    let first_below = || {
        let since = past.iter().map(|write| write.bound()).max().unwrap_or_default();
        lanes(writes)
            .filter_map(|lane| lane.within(since..machine.floor).first().copied())
            .min_by_key(|write| write.event)
    };
    let wanted_above = past.iter().any(|write| write.event >= machine.floor);
    let first = if wanted_above { first_above } else { first_below().or(first_above) };
    let against = |culprit: ThreadEvent| {
        let rewritten = past.iter().map(|&write| Edge::new(culprit, write));
        rewritten.chain(future.iter().copied()).chain([Edge::new(at, culprit)]).collect()
    };
    first.into_iter().chain([last]).dedup().map(against).collect()
}
