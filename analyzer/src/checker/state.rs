//! The meaning of each operation.

use std::collections::VecDeque;

use racewit_trace::{
    ChannelId, ConditionId, CounterId, EventId, LockId, Op, Patience, ThreadId, Trace, Value, VariableId,
};
use rustc_hash::FxHashMap;

use super::require;
use crate::tables::Threads;

/// The state of a program after a prefix.
pub struct State<'a> {
    pub trace: &'a Trace,
    pub threads: &'a Threads<'a>,
    /// By thread: how many of its events have run.
    done: Vec<u32>,
    /// By variable: one more than its last write's id, or zero, and the value written.
    memory: Vec<(u32, u32)>,
    locks: FxHashMap<LockId, Vec<Holder>>,
    /// By thread that is between a wait and its wake.
    waits: FxHashMap<ThreadId, Wait>,
    wait_sets: FxHashMap<ConditionId, VecDeque<ThreadId>>,
    added: FxHashMap<CounterId, i64>,
    /// The highest id that has run, of any event and of an exclusive one.
    channels: FxHashMap<ChannelId, (EventId, EventId)>,
}

struct Holder {
    thread: ThreadId,
    shared: bool,
    depth: u32,
}

struct Wait {
    condition: ConditionId,
    patience: Patience,
    depth: u32,
}

impl<'a> State<'a> {
    pub fn new(trace: &'a Trace, threads: &'a Threads) -> Self {
        Self {
            trace,
            threads,
            done: vec![0; trace.threads.len()],
            memory: vec![(0, 0); trace.variables.len()],
            locks: FxHashMap::default(),
            waits: FxHashMap::default(),
            wait_sets: FxHashMap::default(),
            added: FxHashMap::default(),
            channels: FxHashMap::default(),
        }
    }

    /// Runs the thread's next events, if they can run. `woken` suggests whom a notify wakes.
    #[inline]
    pub fn run(&mut self, thread: ThreadId, count: usize, woken: impl Fn(EventId) -> Option<ThreadId>) -> Option<()> {
        require(self.has_started(thread) || self.is_forked(thread))?;
        let events = self.threads.events(thread)[self.done[thread.index()] as usize..].get(..count)?;
        events.iter().try_for_each(|&id| self.step(thread, id, &woken))
    }

    #[inline(always)]
    fn step(&mut self, thread: ThreadId, id: EventId, woken: impl Fn(EventId) -> Option<ThreadId>) -> Option<()> {
        match self.trace.event(id).op {
            Op::Read { variable, value, .. } => require(self.value(variable) == value)?,
            Op::Write { variable, value, .. } => self.memory[variable.index()] = (id.0 + 1, value.0),
            Op::Update { variable, from, to, .. } => {
                require(self.value(variable) == from)?;
                self.memory[variable.index()] = (id.0 + 1, to.0);
            }
            Op::Acquire { lock, shared, .. } => self.take(thread, lock, shared, 1)?,
            Op::Release { lock, shared } => _ = self.give(thread, lock, shared, 1)?,
            Op::Busy { lock, shared } => _ = self.owners(thread, lock, shared).next()?,
            Op::Wait { lock, condition, patience } => {
                let depth = self.give(thread, lock, false, u32::MAX)?;
                self.waits.insert(thread, Wait { condition, patience, depth });
                self.wait_sets.entry(condition).or_default().push_back(thread);
            }
            Op::Wake { lock, condition } => {
                require(matches!(self.waiting(thread), None | Some(Patience::Timed)))?;
                self.wait_sets.get_mut(&condition)?.retain(|&waiter| waiter != thread);
                let wait = self.waits.remove(&thread)?;
                self.take(thread, lock, false, wait.depth)?;
            }
            Op::Notify { condition } => {
                let (waiters, suggested) = (self.wait_sets.entry(condition).or_default(), woken(id));
                waiters.remove(waiters.iter().position(|&waiter| Some(waiter) == suggested).unwrap_or(0));
            }
            Op::NotifyAll { condition } => self.wait_sets.entry(condition).or_default().clear(),
            Op::Join { child } => require(self.has_finished(child))?,
            Op::Count { counter, at_least, delta } => {
                require(self.count(counter) >= at_least.into())?;
                *self.added.entry(counter).or_default() += i64::from(delta);
            }
            Op::Below { counter, limit } => require(self.count(counter) < limit.into())?,
            Op::After { event, .. } => require(self.has_run(event))?,
            Op::InOrder { channel, exclusive } => {
                let (any, exclusives) = self.channels.entry(channel).or_default();
                require(id >= if exclusive { *any } else { *exclusives })?;
                *any = id.max(*any);
                *exclusives = if exclusive { id } else { *exclusives };
            }
            Op::Fork { .. } | Op::Mark => {}
        }
        self.done[thread.index()] += 1;
        Some(())
    }

    /// The event that the thread is about to run, if it was forked and has not finished.
    pub fn next(&self, thread: ThreadId) -> Option<EventId> {
        require(self.is_forked(thread))?;
        self.threads.events(thread).get(self.done[thread.index()] as usize).copied()
    }

    pub fn is_forked(&self, thread: ThreadId) -> bool {
        self.threads.fork(thread).is_none_or(|fork| self.has_run(fork.event))
    }

    pub fn has_started(&self, thread: ThreadId) -> bool {
        self.done[thread.index()] > 0
    }

    pub fn has_finished(&self, thread: ThreadId) -> bool {
        self.done[thread.index()] as usize == self.threads.events(thread).len()
    }

    pub fn has_run(&self, event: EventId) -> bool {
        let thread = self.trace.thread_of(event);
        self.threads.events(thread).get(self.done[thread.index()] as usize).is_none_or(|&next| next > event)
    }

    pub fn last_write(&self, variable: VariableId) -> Option<EventId> {
        self.memory[variable.index()].0.checked_sub(1).map(EventId)
    }

    pub fn value(&self, variable: VariableId) -> Value {
        match self.memory[variable.index()] {
            (0, _) => self.trace.variables[variable.index()].initial,
            (_, value) => Value(value),
        }
    }

    pub fn count(&self, counter: CounterId) -> i64 {
        i64::from(self.trace.counters[counter.index()]) + self.added.get(&counter).unwrap_or(&0)
    }

    /// The patience of the thread's wait, if it is in a wait set.
    pub fn waiting(&self, thread: ThreadId) -> Option<Patience> {
        let wait = self.waits.get(&thread)?;
        self.wait_sets[&wait.condition].contains(&thread).then_some(wait.patience)
    }

    /// The threads that keep this one from taking the lock.
    pub fn owners(&self, thread: ThreadId, lock: LockId, shared: bool) -> impl Iterator<Item = ThreadId> {
        let holders = self.locks.get(&lock).into_iter().flatten();
        holders.filter(move |holder| holder.thread != thread && !(shared && holder.shared)).map(|holder| holder.thread)
    }

    fn take(&mut self, thread: ThreadId, lock: LockId, shared: bool, depth: u32) -> Option<()> {
        require(self.owners(thread, lock, shared).next().is_none())?;
        let holders = self.locks.entry(lock).or_default();
        match holders.iter_mut().find(|holder| holder.thread == thread && holder.shared == shared) {
            Some(holder) => holder.depth += depth,
            None => holders.push(Holder { thread, shared, depth }),
        }
        Some(())
    }

    /// Undoes up to so many acquires, and returns how many there were.
    fn give(&mut self, thread: ThreadId, lock: LockId, shared: bool, most: u32) -> Option<u32> {
        let holders = self.locks.get_mut(&lock)?;
        let at = holders.iter().position(|holder| holder.thread == thread && holder.shared == shared)?;
        let depth = holders[at].depth;
        if depth > most {
            holders[at].depth -= most;
        } else {
            holders.swap_remove(at);
        }
        Some(depth)
    }
}
