//! Program order.

use racewit_trace::{EventId, Op, ThreadId, Trace};

use super::Step;

/// Each thread's events, and the fork that starts it.
pub struct Threads<'t> {
    trace: &'t Trace,
    forks: Vec<Option<Step>>,
}

impl<'t> Threads<'t> {
    pub fn new(trace: &'t Trace) -> Self {
        let mut forks = vec![None; trace.threads.len()];
        for (id, event) in trace.events() {
            if let Op::Fork { child } = event.op {
                forks[child.index()] = Some(Step { thread: event.thread, event: id });
            }
        }
        Self { trace, forks }
    }

    /// Every thread that has an event.
    pub fn all(&self) -> impl Iterator<Item = ThreadId> {
        (0..self.forks.len() as u32).map(ThreadId).filter(|&thread| !self.events(thread).is_empty())
    }

    #[inline]
    pub fn events(&self, thread: ThreadId) -> &[EventId] {
        self.trace.timeline(thread)
    }

    /// The thread's events that are not below the bound.
    pub fn events_from(&self, thread: ThreadId, bound: EventId) -> &[EventId] {
        let events = self.events(thread);
        &events[events.partition_point(|&event| event < bound)..]
    }

    pub fn fork(&self, thread: ThreadId) -> Option<Step> {
        self.forks[thread.index()]
    }

    pub fn first(&self, thread: ThreadId) -> Option<Step> {
        self.events(thread).first().map(|&event| Step { thread, event })
    }

    pub fn last(&self, thread: ThreadId) -> Option<Step> {
        self.events(thread).last().map(|&event| Step { thread, event })
    }

    pub fn next(&self, step: Step) -> Option<Step> {
        self.events_from(step.thread, step.bound()).first().map(|&event| Step { event, ..step })
    }

    /// The event after which this one is next: the one before it in its thread, or else the thread's fork.
    pub fn previous(&self, step: Step) -> Option<Step> {
        let events = self.events(step.thread);
        let before = &events[..events.partition_point(|&event| event < step.event)];
        before.last().map(|&event| Step { event, ..step }).or(self.fork(step.thread))
    }
}
