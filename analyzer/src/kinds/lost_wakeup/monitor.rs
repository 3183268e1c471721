//! One lock's sections as indivisible visits, with the variables that only they write.
//!
//! Leaving out everything else only allows more orders, so what cannot happen here cannot happen in the trace.

use std::cmp::Reverse;

use itertools::Itertools;
use racewit_trace::{ConditionId, EventId, LockId, Op, Patience, ThreadId, Value, VariableId};
use rustc_hash::FxHashMap;

use crate::index::Index;
use crate::tables::{Access, Section, ThreadEvent, lanes};

/// How many of its busiest variables are followed.
const MAX_VARIABLES: usize = 16;

pub struct Monitor {
    /// The visits of each thread that uses it.
    pub users: Vec<Vec<Visit>>,
    /// What each followed variable holds before the first visit.
    pub initial: Vec<Value>,
}

pub struct Visit {
    /// The acquire or the wake.
    pub first: ThreadEvent,
    /// The release or the wait.
    pub last: ThreadEvent,
    pub actions: Vec<Action>,
    pub wait: Option<(ConditionId, Patience)>,
}

/// Variables go by their place in [`Monitor::initial`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Expect(usize, Value),
    Store(usize, Value),
    Notify(ConditionId),
    NotifyAll(ConditionId),
}

impl Monitor {
    /// `None` if the lock is no plain monitor, or a thread can come to rest inside it.
    pub fn new(index: &Index, lock: LockId) -> Option<Self> {
        let acquires = index.sections.acquires(lock);
        if index.stalls().can_stay_held(lock) {
            return None;
        }
        let sections = index.sections.of(acquires).collect_vec();
        let all_ops = || sections.iter().flat_map(|section| ops(index, section));
        if sections.iter().any(|section| section.hold.shared) || !has_whole_conditions(index, all_ops()) {
            return None;
        }
        let repeating = all_ops().filter_map(Access::of).map(|access| access.variable);
        let counts = repeating.filter(|&variable| index.variables.repeats_values(variable)).counts();
        let busiest = counts.into_iter().sorted_unstable_by_key(|&(variable, count)| (Reverse(count), variable));
        let guarded = busiest.filter_map(|(variable, _)| Some((variable, initial_value(index, lock, variable)?)));
        let (variables, initial): (Vec<_>, Vec<_>) = guarded.take(MAX_VARIABLES).unzip();
        let by_thread = sections.chunk_by(|one, next| one.acquire.thread == next.acquire.thread);
        let user = |sections: &[Section]| sections.iter().map(|section| visit(index, section, &variables)).collect();
        Some(Self { users: by_thread.map(user).collect::<Option<_>>()?, initial })
    }

    /// Whether the user can come to rest after so many visits other than in a wait of this monitor, given that each
    /// thread has `run` its events below some bound.
    pub fn may_rest_outside(&self, index: &Index, user: usize, done: usize, run: impl Fn(ThreadId) -> EventId) -> bool {
        let Some(next) = self.users[user].get(done) else { return true };
        let stalls_before = |step: ThreadEvent, since: EventId| {
            let stalls = index.stalls().of(step.thread);
            let earlier = &stalls[..stalls.partition_point(|&stall| stall < step.event)];
            earlier.last().is_some_and(|&stall| stall >= since.max(run(step.thread)))
        };
        if let Some(previous) = self.users[user][..done].last() {
            return previous.wait.is_none() && stalls_before(next.first, previous.last.event);
        }
        let mut lineage = std::iter::successors(Some(next.first), |step| index.threads.fork(step.thread));
        lineage.any(|step| index.trace.threads[step.thread.index()].initialiser || stalls_before(step, EventId(0)))
    }
}

fn visit(index: &Index, section: &Section, variables: &[VariableId]) -> Option<Visit> {
    let mut actions = Vec::new();
    for op in ops(index, section) {
        match (op, Access::of(op)) {
            (Op::Notify { condition }, _) => actions.push(Action::Notify(condition)),
            (Op::NotifyAll { condition }, _) => actions.push(Action::NotifyAll(condition)),
            (_, Some(access)) => {
                let Some(number) = variables.iter().position(|&followed| followed == access.variable) else { continue };
                actions.extend(access.reads.map(|value| Action::Expect(number, value)));
                actions.extend(access.writes.map(|value| Action::Store(number, value)));
            }
            _ => {}
        }
    }
    let last = section.release?;
    let wait = match index.trace.event(last.event).op {
        Op::Wait { condition, patience, .. } => Some((condition, patience)),
        _ => None,
    };
    Some(Visit { first: section.acquire, last, actions, wait })
}

/// Whether every wait and every signal of each condition that is waited on in these operations is among them.
fn has_whole_conditions(index: &Index, ops: impl Iterator<Item = Op>) -> bool {
    let mut counts = FxHashMap::<ConditionId, (usize, usize)>::default();
    for op in ops {
        match op {
            Op::Wait { condition, .. } => counts.entry(condition).or_default().0 += 1,
            Op::Notify { condition } | Op::NotifyAll { condition } => counts.entry(condition).or_default().1 += 1,
            _ => {}
        }
    }
    let in_trace = |condition| (index.conditions.waits(condition).len(), index.conditions.signals(condition).len());
    counts.into_iter().all(|(condition, seen)| seen.0 == 0 || seen == in_trace(condition))
}

/// What the variable holds at the first section, if its only writes outside the lock are one thread's and precede
/// every section, as a constructor's do.
fn initial_value(index: &Index, lock: LockId, variable: VariableId) -> Option<Value> {
    let sections = &index.sections;
    let is_outside = |write: &&ThreadEvent| {
        sections.locksets.holds(sections.lockset(write.thread, write.event)).all(|hold| hold.lock != lock)
    };
    let mut last: Option<ThreadEvent> = None;
    for &write in index.variables.writes(variable).iter().filter(is_outside) {
        let precedes_all = lanes(sections.acquires(lock)).all(|lane| index.order.before(lane.steps[0]).contains(write));
        if !precedes_all || last.replace(write).is_some_and(|previous| previous.thread != write.thread) {
            return None;
        }
    }
    last.map_or(Some(index.trace.variables[variable.index()].initial), |write| index.written(write))
}

fn ops(index: &Index, section: &Section) -> impl Iterator<Item = Op> {
    let end = section.release.map_or(index.end(), ThreadEvent::bound);
    let events = index.threads.events_from(section.acquire.thread, section.acquire.event).iter();
    events.take_while(move |&&event| event < end).map(|&event| index.trace.event(event).op)
}
