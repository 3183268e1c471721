//! The constraints that make the events before the end a feasible prefix.

use itertools::Itertools;
use racewit_trace::{CounterId, Op, ThreadId, Value, VariableId};
use rustc_hash::FxHashMap;

use super::formula::{Formula, all, any, at_least};
use super::signals;
use super::slice::Slice;
use crate::point::{Edge, Point};
use crate::tables::{Counters, LockHold, Section, ThreadEvent};

/// Every constraint but program order.
pub fn constraints(slice: &Slice) -> Vec<Formula> {
    let index = slice.index;
    let mut constraints = Vec::new();
    let mut channels = FxHashMap::<_, Vec<(ThreadEvent, bool)>>::default();
    for step in slice.steps().take_while(|_| !slice.is_overfull()) {
        let op = index.trace.event(step.event).op;
        // Forks, joins and the rest of must-happen-before hold on both sides of the end.
        let forked = index.threads.fork(step.thread).filter(|_| index.threads.first(step.thread) == Some(step));
        let sources = index.order.sources(step.thread, step.event..step.bound()).chain(forked.map(|fork| fork.event));
        let sources = sources.filter(|source| slice.range.contains(source));
        constraints.extend(sources.map(|source| Formula::Before(Edge::new(source, step))));
        let can_run = match op {
            Op::Read { variable, value, .. } | Op::Update { variable, from: value, .. } => {
                if !index.variables.is_shared(variable) {
                    continue;
                }
                holds(slice, step.into(), variable, |held| held == value)
            }
            Op::Acquire { .. } => apart_from_earlier(slice, step),
            Op::Wake { condition, .. } => {
                all([apart_from_earlier(slice, step), signals::can_wake(slice, step, condition)])
            }
            Op::Busy { lock, shared } => is_held(slice, step.into(), step.thread, LockHold { lock, shared }),
            Op::Notify { condition } => {
                constraints.push(signals::wakes_at_most_one(slice, step, condition));
                continue;
            }
            Op::Count { counter, at_least, .. } => count_reaches(slice, step.into(), counter, 1, at_least.into()),
            Op::Below { counter, limit } => count_is_below(slice, step.into(), counter, limit),
            Op::InOrder { channel, exclusive } => {
                let earlier = channels.entry(channel).or_default();
                let rivals = earlier.iter().filter(|&&(_, other)| exclusive || other);
                let in_order = all(rivals.map(|&(rival, _)| any([slice.before(rival, step), slice.skips(rival)])));
                earlier.push((step, exclusive));
                in_order
            }
            _ => continue,
        };
        constraints.push(any([slice.skips(step), can_run]));
    }
    constraints
}

/// What makes a model look like the recording: events follow their recorded sources, and sections keep their order.
pub fn preferences(slice: &Slice) -> Vec<Formula> {
    let index = slice.index;
    let mut last_acquires = FxHashMap::default();
    let mut preferences = Vec::new();
    for step in slice.steps() {
        let sources = index.links.sources(step.thread, step.event..step.bound());
        preferences.extend(sources.map(|source| any([slice.before(source, step), slice.skips(step)])));
        let earlier = index.sections.started_by(step).and_then(|section| last_acquires.insert(section.hold.lock, step));
        preferences.extend(earlier.map(|earlier| any([slice.before(earlier, step), slice.skips(earlier)])));
    }
    preferences.retain(|preference| !matches!(preference, Formula::Known(_)));
    preferences
}

/// That the variable's value at the point is a wanted one.
pub fn holds(slice: &Slice, at: Point, variable: VariableId, is_wanted: impl Fn(Value) -> bool) -> Formula {
    let index = slice.index;
    let written = |write: ThreadEvent| index.written(write);
    let (wanted, unwanted): (Vec<_>, Vec<_>) = (slice.among(index.variables.writes(variable)))
        .filter(|&write| at != write.into())
        .partition(|&write| written(write).is_some_and(&is_wanted));
    let at_floor = index.variables.last_write(variable, slice.range.start).and_then(written);
    let from_start = is_wanted(at_floor.unwrap_or(index.trace.variables[variable.index()].initial))
        .then(|| all(unwanted.iter().map(|&other| slice.before(at, other))));
    let from_write = wanted.iter().map(|&write| {
        let outside = unwanted.iter().map(|&other| any([slice.before(other, write), slice.before(at, other)]));
        all(std::iter::once(slice.before(write, at)).chain(outside))
    });
    any(from_start.into_iter().chain(from_write))
}

/// The sections of other threads that can keep this one from the hold somewhere in the slice.
pub fn rivals(slice: &Slice, thread: ThreadId, hold: LockHold) -> Vec<Section> {
    let sections = &slice.index.sections;
    let inside = slice.among(sections.acquires(hold.lock)).filter_map(|acquire| sections.started_by(acquire));
    let all = sections.holders(hold.lock, slice.range.start).chain(inside);
    all.filter(|section| section.acquire.thread != thread && section.hold.excludes(hold)).collect()
}

/// That another thread holds the lock against this one at the point.
pub fn is_held(slice: &Slice, at: Point, thread: ThreadId, hold: LockHold) -> Formula {
    any(rivals(slice, thread, hold).into_iter().map(|section| {
        let unreleased = section.release.map(|release| slice.before(at, release));
        all(unreleased.into_iter().chain([slice.before(section.acquire, at)]))
    }))
}

pub fn count_is_below(slice: &Slice, at: Point, counter: CounterId, limit: i32) -> Formula {
    count_reaches(slice, at, counter, -1, 1 - i64::from(limit))
}

/// That `sign` times the count at the point is at least `target`: enough of the changes that help come before it,
/// or of those that hinder after it.
fn count_reaches(slice: &Slice, at: Point, counter: CounterId, sign: i64, target: i64) -> Formula {
    let index = slice.index;
    let at_floor =
        i64::from(index.trace.counters[counter.index()]) + index.counters.added_by_all(counter, slice.range.start);
    let changes = slice.among(index.counters.changes(counter)).filter(|&change| at != change.into());
    let changes = changes.map(|change| (change, sign * Counters::delta(index.trace, change))).collect_vec();
    let worst = sign * at_floor + changes.iter().map(|&(_, delta)| delta.min(0)).sum::<i64>();
    let favourable = |(change, delta): (ThreadEvent, i64)| {
        (if delta > 0 { slice.before(change, at) } else { slice.before(at, change) }, delta.abs())
    };
    at_least(changes.into_iter().map(favourable), target - worst)
}

/// That the section which this event starts overlaps none that starts earlier in the recording.
fn apart_from_earlier(slice: &Slice, acquire: ThreadEvent) -> Formula {
    let Some(own) = slice.index.sections.started_by(acquire) else { return Formula::Known(true) };
    let ends_first = |one: Section, other: Section| one.release.map(|release| slice.before(release, other.acquire));
    let earlier =
        rivals(slice, acquire.thread, own.hold).into_iter().filter(|rival| rival.acquire.event < acquire.event);
    all(earlier.map(|rival| {
        any([ends_first(rival, own), ends_first(own, rival), Some(slice.skips(rival.acquire))].into_iter().flatten())
    }))
}
