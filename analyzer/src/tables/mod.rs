//! Tables that answer questions about a trace without scanning it. Each takes time and memory linear in the events.

mod census;
mod conditions;
mod counters;
mod cursor;
mod links;
mod locksets;
mod sections;
mod table;
mod threads;
mod variables;

pub use census::Census;
pub use conditions::{Conditions, SignalLog};
pub use counters::Counters;
pub use cursor::{Cursor, seek};
pub use links::{Link, Links};
pub use locksets::{LockHold, LocksetId};
use racewit_trace::{EventId, Trace, Value};
pub use sections::{Section, Sections, Transition};
pub use table::{Lane, Table, ThreadEvent, lanes};
pub use threads::Threads;
pub use variables::{Access, Variables};

/// A trace, with its events listed by what they act on.
pub struct Tables<'t> {
    pub trace: &'t Trace,
    pub census: Census,
    pub threads: Threads<'t>,
    pub variables: Variables,
    pub sections: Sections,
    pub conditions: Conditions,
    pub counters: Counters,
}

impl<'t> Tables<'t> {
    pub fn new(trace: &'t Trace) -> Self {
        let (sections, (census, variables, conditions, counters)) = rayon::join(
            || Sections::new(trace, &[]),
            || (Census::new(trace), Variables::new(trace), Conditions::new(trace), Counters::new(trace)),
        );
        Self { trace, census, threads: Threads::new(trace), variables, sections, conditions, counters }
    }

    /// The event, with its thread.
    #[inline]
    pub fn step(&self, event: EventId) -> ThreadEvent {
        ThreadEvent { thread: self.trace.thread_of(event), event }
    }

    /// The bound below which all events lie.
    pub fn end(&self) -> EventId {
        EventId(self.trace.len() as u32)
    }

    /// The value that the event stores, if any.
    #[inline]
    pub fn written(&self, step: ThreadEvent) -> Option<Value> {
        Access::of(self.trace.event(step.event).op)?.writes
    }
}
