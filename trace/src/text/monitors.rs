//! Follows the monitors of a text trace, to refuse what no program could have done with them.

use std::collections::BTreeSet;

use super::Problem;
use crate::{Event, EventId, LockId, MAX_LOCKS_HELD, Op, Patience, ThreadId, Trace};

/// The state of every monitor. A text trace numbers each condition as its lock.
#[derive(Default)]
pub(super) struct Monitors {
    monitors: Vec<Monitor>,
    /// By thread.
    waits: Vec<Option<Wait>>,
    /// By thread: how many monitors it is in.
    held: Vec<usize>,
    notified: bool,
}

#[derive(Default)]
struct Monitor {
    owner: ThreadId,
    depth: u32,
    unused_notifies: BTreeSet<EventId>,
    last_notify_all: Option<EventId>,
}

#[derive(Clone, Copy)]
struct Wait {
    lock: LockId,
    event: EventId,
    depth: u32,
    patience: Patience,
}

impl Monitors {
    /// Runs the event that is about to be appended to the trace.
    #[inline]
    pub(super) fn run(&mut self, trace: &Trace, Event { thread, op, .. }: Event) -> Result<(), Problem> {
        let id = EventId(trace.len() as u32);
        let name = |lock| trace.lock_name(lock).to_owned();
        if let Some(wait) = self.waits.get_mut(thread.index()).and_then(Option::take) {
            if !matches!(op, Op::Wake { lock, .. } if lock == wait.lock) {
                return Err(Problem::StillWaiting(name(wait.lock)));
            }
            let monitor = self.take(trace, thread, wait.lock, wait.depth)?;
            let woken = wait.patience == Patience::Timed || monitor.use_signal(wait.event);
            return if woken { Ok(()) } else { Err(Problem::NoSignal(name(wait.lock))) };
        }
        self.notified |= matches!(op, Op::Notify { .. } | Op::NotifyAll { .. });
        match op {
            Op::Acquire { lock, .. } => {
                let enters = self.take(trace, thread, lock, 1)?.depth == 1;
                self.held.resize(trace.threads.len(), 0);
                self.held[thread.index()] += usize::from(enters);
                if self.held[thread.index()] > MAX_LOCKS_HELD {
                    return Err(Problem::TooDeep);
                }
            }
            Op::Release { lock, .. } => {
                let monitor = self.owned(trace, thread, lock)?;
                monitor.depth -= 1;
                let leaves = monitor.depth == 0;
                self.held[thread.index()] -= usize::from(leaves);
            }
            Op::Wait { lock, patience, .. } => {
                let depth = std::mem::take(&mut self.owned(trace, thread, lock)?.depth);
                self.waits.resize(trace.threads.len(), None);
                self.waits[thread.index()] = Some(Wait { lock, event: id, depth, patience });
            }
            Op::Wake { lock, .. } => return Err(Problem::NotWaiting(name(lock))),
            Op::Notify { condition } => _ = self.owned(trace, thread, LockId(condition.0))?.unused_notifies.insert(id),
            Op::NotifyAll { condition } => self.owned(trace, thread, LockId(condition.0))?.last_notify_all = Some(id),
            _ => {}
        }
        Ok(())
    }

    /// Whether any has had a wait or a notify.
    pub(super) fn have_signalled(&self) -> bool {
        self.notified || !self.waits.is_empty()
    }

    fn take(&mut self, trace: &Trace, thread: ThreadId, lock: LockId, depth: u32) -> Result<&mut Monitor, Problem> {
        if lock.index() >= self.monitors.len() {
            self.monitors.resize_with(trace.locks.len(), Monitor::default);
        }
        let monitor = &mut self.monitors[lock.index()];
        if monitor.depth > 0 && monitor.owner != thread {
            let owner = trace.thread_name(monitor.owner).to_owned();
            return Err(Problem::LockTaken { lock: trace.lock_name(lock).to_owned(), owner });
        }
        monitor.owner = thread;
        monitor.depth += depth;
        Ok(monitor)
    }

    fn owned(&mut self, trace: &Trace, thread: ThreadId, lock: LockId) -> Result<&mut Monitor, Problem> {
        self.monitors
            .get_mut(lock.index())
            .filter(|monitor| monitor.depth > 0 && monitor.owner == thread)
            .ok_or_else(|| Problem::LockNotHeld(trace.lock_name(lock).to_owned()))
    }
}

impl Monitor {
    /// Takes the earliest signal after the wait, which leaves the most for the other waiters.
    fn use_signal(&mut self, wait: EventId) -> bool {
        let earliest = self.unused_notifies.range(wait..).next().copied();
        self.last_notify_all > Some(wait) || earliest.is_some_and(|notify| self.unused_notifies.remove(&notify))
    }
}
