//! Each goal as a formula.

use racewit_trace::{EventId, Op, Patience, ThreadId};

use super::feasible::{count_is_below, holds, is_held, rivals};
use super::formula::{Formula, all, any};
use super::signals;
use super::slice::Slice;
use crate::goal::Goal;
use crate::index::Stalls;
use crate::point::Point;
use crate::tables::{LockHold, ThreadEvent};

pub fn formula(slice: &Slice, goal: &Goal) -> Formula {
    let (index, trace) = (slice.index, slice.index.trace);
    let mut parts: Vec<_> = goal.stops().iter().map(|&stop| slice.is_next(index.step(stop))).collect();
    let unstarted = goal.unstarted(trace).iter().filter_map(|&thread| index.threads.first(thread));
    parts.extend(unstarted.map(|first| slice.skips(first)));
    if goal.runs_everything() {
        parts.extend(index.threads.all().filter_map(|thread| index.threads.last(thread)).map(|last| slice.runs(last)));
    }
    if let Some((variable, value)) = goal.forbidden_value(trace) {
        parts.push(holds(slice, Point::End, variable, |held| held != value));
    }
    if let Some(wake) = goal.unsignalled() {
        parts.push(lost_wakeup(slice, wake));
    }
    all(parts)
}

fn lost_wakeup(slice: &Slice, wake: EventId) -> Formula {
    let index = slice.index;
    let partners = Stalls::partners(index, wake);
    let at_rest = index.stalls().involved(index, &partners).into_iter().map(|thread| rests(slice, thread, &partners));
    let notifies = slice.steps().filter_map(|step| match index.trace.event(step.event).op {
        Op::Notify { condition } => Some(signals::wakes_if_it_can(slice, step, condition)),
        _ => None,
    });
    all(at_rest.chain(notifies).chain([sleeps_before(slice, index.step(wake))]))
}

/// That the thread has not started, has finished, or is blocked at one of its stalls and in no cycle.
fn rests(slice: &Slice, thread: ThreadId, partners: &[ThreadId]) -> Formula {
    let index = slice.index;
    let initialiser = index.trace.threads[thread.index()].initialiser;
    let start = if initialiser { index.threads.first(thread) } else { index.threads.fork(thread) };
    let finished = index.threads.last(thread).map(|last| {
        let is_over = match index.trace.event(last.event).op {
            _ if Stalls::ends_at_rest(index, thread, partners) => Formula::Known(true),
            Op::Wait { condition, patience: Patience::Forever, .. } => {
                signals::sleeps_through(slice, last, None, condition)
            }
            _ => Formula::Known(false),
        };
        all([slice.runs(last), is_over])
    });
    let stalls = index.stalls().of(thread);
    let stalls = &stalls[stalls.partition_point(|&stall| stall < slice.range.start)..];
    let reachable = stalls.iter().take(stalls.partition_point(|&stall| stall < slice.range.end) + 1);
    let stalled = reachable
        .map(|&event| ThreadEvent { thread, event })
        .map(|stall| all([slice.is_next(stall), blocks(slice, stall)]));
    any(start.map(|start| slice.skips(start)).into_iter().chain(finished).chain(stalled))
}

/// That the event cannot run at the end, and whoever keeps it from running ranks below its thread.
fn blocks(slice: &Slice, stall: ThreadEvent) -> Formula {
    let index = slice.index;
    let op = index.trace.event(stall.event).op;
    let awaits = |event: ThreadEvent| all([slice.skips(event), Formula::RanksBelow(event.thread, stall.thread)]);
    if let Some(hold) = LockHold::wanted_by(op) {
        let owners_rank_below = rivals(slice, stall.thread, hold).into_iter().map(|rival| {
            let released = rival.release.map(|release| slice.runs(release));
            let ranks_below = Formula::RanksBelow(rival.acquire.thread, stall.thread);
            any([slice.skips(rival.acquire), ranks_below].into_iter().chain(released))
        });
        let cannot_run = any([is_held(slice, Point::End, stall.thread, hold), sleeps_before(slice, stall)]);
        return all(owners_rank_below.chain([cannot_run]));
    }
    match op {
        Op::Join { child } => {
            let first = index.threads.first(child).filter(|_| index.trace.threads[child.index()].initialiser);
            let unfinished = index.threads.last(child).map_or(Formula::Known(false), awaits);
            all(first.map(|first| slice.runs(first)).into_iter().chain([unfinished]))
        }
        Op::After { event, .. } => awaits(index.step(event)),
        Op::Count { counter, at_least, .. } => count_is_below(slice, Point::End, counter, at_least),
        _ => Formula::Known(false),
    }
}

/// That the event is a wake which needs a signal for ever, and gets none.
fn sleeps_before(slice: &Slice, wake: ThreadEvent) -> Formula {
    match (slice.index.trace.event(wake.event).op, slice.index.conditions.wakeup(wake.event)) {
        (Op::Wake { condition, .. }, Some(wakeup)) if wakeup.patience == Patience::Forever => {
            signals::sleeps_through(slice, wakeup.wait, None, condition)
        }
        _ => Formula::Known(false),
    }
}
