//! Program order.

use racewit_trace::{EventId, ThreadId, Trace};

use super::ThreadEvent;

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

    pub fn fork(&self, thread: ThreadId) -> Option<ThreadEvent> {
        self.trace.fork_of(thread).map(|event| ThreadEvent { thread: self.trace.thread_of(event), event })
    }

    pub fn first(&self, thread: ThreadId) -> Option<ThreadEvent> {
        self.events(thread).first().map(|&event| ThreadEvent { thread, event })
    }

    pub fn last(&self, thread: ThreadId) -> Option<ThreadEvent> {
        self.events(thread).last().map(|&event| ThreadEvent { thread, event })
    }

    pub fn next(&self, step: ThreadEvent) -> Option<ThreadEvent> {
        self.events_from(step.thread, step.bound()).first().map(|&event| ThreadEvent { event, ..step })
    }

    /// The event after which this one is next: the one before it in its thread, or else the thread's fork.
    pub fn previous(&self, step: ThreadEvent) -> Option<ThreadEvent> {
        let events = self.events(step.thread);
        let before = &events[..events.partition_point(|&event| event < step.event)];
        before.last().map(|&event| ThreadEvent { event, ..step }).or(self.fork(step.thread))
    }
}
