//! Where threads can be blocked for good without a deadlock, and which threads a waiter depends on.

use itertools::Itertools;
use racewit_trace::{ConditionId, CounterId, EventId, LockId, Op, Patience, ThreadId};
use rustc_hash::FxHashSet;

use super::Index;
use crate::tables::{Counters, LockHold, Table, ThreadEvent, lanes};

/// The events at which a thread can stall. An acquire is one only if its lock is held at another stall or at a
/// thread's end, which is true of few locks.
pub struct Stalls {
    events: Table<EventId>,
    /// By thread: what it needs from others to start, and to get past its stalls.
    needs: Vec<Vec<Need>>,
    /// The locks that are held at a stall or at a thread's end.
    stuck: FxHashSet<LockId>,
    /// Whether every thread is the program's own and is seen to its end, as in a text trace.
    closed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    Thread(ThreadId),
    Lock(LockId),
    Signal(ConditionId),
    Count(CounterId),
}

impl Stalls {
    pub fn new(index: &Index) -> Self {
        let trace = index.trace;
        let mut stalls = without_locks(index);
        let stuck = add_locks(index, &mut stalls);
        stalls.sort_unstable();
        stalls.dedup();
        let events = Table::new(trace.threads.len(), || stalls.iter().map(|stall| (stall.thread.index(), stall.event)));
        let needs_of = |thread: ThreadId| {
            let fork = index.threads.fork(thread).map(|fork| Need::Thread(fork.thread));
            let stalls = events.row(thread.index()).iter().flat_map(|&stall| needs(index, stall));
            stalls.chain(fork).unique().collect()
        };
        let needs = (0..trace.threads.len() as u32).map(ThreadId).map(needs_of).collect();
        let closed = trace.threads.iter().all(|thread| thread.ended && !thread.background && !thread.initialiser);
        Self { events, needs, stuck, closed }
    }

    /// The thread's stalls, in program order.
    pub fn of(&self, thread: ThreadId) -> &[EventId] {
        self.events.row(thread.index())
    }

    /// Whether a thread at rest can hold the lock.
    pub fn can_stay_held(&self, lock: LockId) -> bool {
        self.stuck.contains(&lock)
    }

    /// The threads that use the lock or the condition of this wake, sorted. What they do after their last event
    /// might end the wait.
    pub fn partners(index: &Index, wake: EventId) -> Vec<ThreadId> {
        needs(index, wake).into_iter().flat_map(|need| providers(index, need)).sorted_unstable().dedup().collect()
    }

    /// The threads that count as live for a waiter: its partners, and whoever could unblock one of those.
    pub fn involved(&self, index: &Index, partners: &[ThreadId]) -> Vec<ThreadId> {
        if self.closed {
            return index.threads.all().collect();
        }
        let mut involved = partners.to_vec();
        let mut threads: FxHashSet<_> = partners.iter().copied().collect();
        let mut met = FxHashSet::default();
        let mut next = 0;
        while let Some(thread) = involved.get(next) {
            for &need in self.needs[thread.index()].iter().filter(|&&need| met.insert(need)) {
                involved.extend(providers(index, need).into_iter().filter(|&thread| threads.insert(thread)));
            }
            next += 1;
        }
        involved
    }

    /// Whether a thread that has run all of its events can do nothing more for a waiter with these partners.
    pub fn ends_at_rest(index: &Index, thread: ThreadId, partners: &[ThreadId]) -> bool {
        index.trace.threads[thread.index()].ended || partners.binary_search(&thread).is_err()
    }
}

/// Waiting for a thread, a future or a latch is a stall only if a thread that it needs can be held up first.
fn without_locks(index: &Index) -> Vec<ThreadEvent> {
    let (trace, counters) = (index.trace, &index.counters);
    // By thread: the event from which it may be held up.
    let mut held_up: Vec<Option<EventId>> = vec![None; trace.threads.len()];
    // Nothing makes an initialiser start but a join of it.
    let is_sure = |held_up: &[Option<EventId>], ThreadEvent { thread, event }| {
        !trace.threads[thread.index()].initialiser && held_up[thread.index()].is_none_or(|since| since > event)
    };
    let only_rises = |counter| counters.changes(counter).iter().all(|&change| Counters::delta(trace, change) > 0);
    let mut sure_counts = (0..trace.counters.len() as u32).map(CounterId).map(only_rises).collect_vec();
    let mut stalls = Vec::new();
    for (id, event) in trace.events() {
        let step = ThreadEvent { thread: event.thread, event: id };
        let is_stall = match event.op {
            Op::Wake { .. } => index.conditions.wakeup(id).is_some_and(|wakeup| wakeup.patience == Patience::Forever),
            Op::Join { child } => held_up[child.index()].is_some(),
            Op::After { event, blocking } => blocking && !is_sure(&held_up, index.step(event)),
            Op::Count { counter, at_least, .. } => {
                !sure_counts[counter.index()] && counters.can_lack(counter, at_least)
            }
            _ => false,
        };
        if is_stall || matches!(event.op, Op::Acquire { .. }) {
            held_up[step.thread.index()].get_or_insert(id);
        }
        match event.op {
            Op::Fork { child } if !is_sure(&held_up, step) => held_up[child.index()] = Some(id),
            Op::Count { counter, delta: 1.., .. } => sure_counts[counter.index()] &= is_sure(&held_up, step),
            _ => {}
        }
        stalls.extend(is_stall.then_some(step));
    }
    stalls
}

fn add_locks(index: &Index, stalls: &mut Vec<ThreadEvent>) -> FxHashSet<LockId> {
    let sections = &index.sections;
    let ends = index.threads.all().map(|thread| ThreadEvent { thread, event: index.end() });
    let mut pending: Vec<_> = stalls.iter().copied().chain(ends).collect();
    let mut stuck = FxHashSet::default();
    while let Some(stall) = pending.pop() {
        let held = sections.locksets.holds(sections.lockset(stall.thread, stall.event));
        for hold in held.filter(|hold| stuck.insert(hold.lock)) {
            for &acquire in sections.acquires(hold.lock) {
                if LockHold::wanted_by(index.trace.event(acquire.event).op).is_some() {
                    stalls.push(acquire);
                    pending.push(acquire);
                }
            }
        }
    }
    stuck
}

fn needs(index: &Index, stall: EventId) -> Vec<Need> {
    match index.trace.event(stall).op {
        Op::Acquire { lock, .. } => vec![Need::Lock(lock)],
        Op::Wake { lock, condition } => vec![Need::Lock(lock), Need::Signal(condition)],
        Op::Join { child } => vec![Need::Thread(child)],
        Op::After { event, .. } => vec![Need::Thread(index.trace.thread_of(event))],
        Op::Count { counter, .. } => vec![Need::Count(counter)],
        _ => Vec::new(),
    }
}

fn providers(index: &Index, need: Need) -> Vec<ThreadId> {
    let threads = |steps| lanes(steps).map(|lane| lane.thread);
    match need {
        Need::Thread(thread) => index.threads.first(thread).map(|first| first.thread).into_iter().collect(),
        Need::Lock(lock) => threads(index.sections.acquires(lock)).collect(),
        Need::Signal(condition) => {
            threads(index.conditions.signals(condition)).chain(threads(index.conditions.waits(condition))).collect()
        }
        Need::Count(counter) => threads(index.counters.changes(counter)).collect(),
    }
}
