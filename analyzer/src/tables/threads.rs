//! Program order.

use racewit_trace::{EventId, ThreadId, Trace};

use super::Step;

/// Each thread's events, and the fork that starts it.
pub struct Threads<'t> {
    trace: &'t Trace,
}

impl<'t> Threads<'t> {
    pub fn new(trace: &'t Trace) -> Self {
        Self { trace }
    }

    /// Every thread that has an event.
    pub fn all(&self) -> impl Iterator<Item = ThreadId> {
        (0..self.trace.threads.len() as u32).map(ThreadId).filter(|&thread| !self.events(thread).is_empty())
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
        self.trace.fork_of(thread).map(|event| Step { thread: self.trace.thread_of(event), event })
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
