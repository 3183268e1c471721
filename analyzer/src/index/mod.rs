//! Tables that answer questions about a trace without scanning it. Each takes time and memory linear in the events.

mod conditions;
mod counters;
mod cursor;
mod links;
mod locksets;
mod mutexes;
mod sections;
mod stalls;
mod table;
mod threads;
mod variables;

use std::sync::OnceLock;

pub use conditions::{Conditions, SignalLog};
pub use counters::Counters;
pub use cursor::Cursor;
pub use links::{Link, Links};
pub use locksets::{Grip, LocksetId};
use racewit_trace::{EventId, Mode, Trace, Value};
pub use sections::{Section, Sections};
pub use stalls::Stalls;
pub use table::{Lane, Step, Table, lanes};
pub use threads::Threads;
pub use variables::{Access, Variables};

use crate::order::Order;

/// A trace and everything that is known of it before any candidate is looked at.
pub struct Index<'t> {
    pub trace: &'t Trace,
    pub threads: Threads,
    pub variables: Variables,
    pub sections: Sections,
    pub conditions: Conditions,
    pub counters: Counters,
    /// What each event took from another thread in the recording.
    pub links: Links,
    /// What holds in every feasible prefix.
    pub order: Order,
    plain_accesses: OnceLock<Table<(EventId, LocksetId)>>,
    stalls: OnceLock<Stalls>,
}

impl<'t> Index<'t> {
    pub fn new(trace: &'t Trace) -> Self {
        let ((threads, sections), (variables, (conditions, counters))) = rayon::join(
            || rayon::join(|| Threads::new(trace), || Sections::new(trace, &[])),
            || rayon::join(|| Variables::new(trace), || (Conditions::new(trace), Counters::new(trace))),
        );
        let mut index = Self {
            trace,
            threads,
            variables,
            sections,
            conditions,
            counters,
            links: Links::default(),
            order: Order::default(),
            plain_accesses: OnceLock::new(),
            stalls: OnceLock::new(),
        };
        (index.links, index.order) = rayon::join(|| Links::recorded(&index), || Order::new(&index));
        let mutexes = mutexes::find(&index);
        if !mutexes.is_empty() {
            index.sections = Sections::new(trace, &mutexes);
        }
        index
    }

    /// The event, with its thread.
    #[inline]
    pub fn step(&self, event: EventId) -> Step {
        Step { thread: self.trace.thread_of(event), event }
    }

    /// The bound below which all events lie.
    pub fn end(&self) -> EventId {
        EventId(self.trace.len() as u32)
    }

    /// The value that the event stores, if any.
    #[inline]
    pub fn written(&self, step: Step) -> Option<Value> {
        Access::of(self.trace.event(step.event).op)?.writes
    }

    /// By shared variable: its plain accesses in recorded order, with the locks held. Only races need them.
    pub fn plain_accesses(&self) -> &Table<(EventId, LocksetId)> {
        self.plain_accesses.get_or_init(|| {
            let accesses = || {
                self.trace.events().filter_map(|(id, event)| {
                    let access = self.variables.shared_access(event.op).filter(|access| access.mode == Mode::Plain)?;
                    Some((access.variable.index(), Step { thread: event.thread, event: id }))
                })
            };
            let mut lengths = vec![0; self.trace.variables.len()];
            accesses().for_each(|(row, _)| lengths[row] += 1);
            let mut cursor = self.sections.cursor();
            let entry = |(row, Step { thread, event })| (row, (event, cursor.lockset(thread, event)));
            Table::with_lengths(lengths, accesses().map(entry))
        })
    }

    /// Where threads can be blocked for good. Only lost wake-ups need it.
    pub fn stalls(&self) -> &Stalls {
        self.stalls.get_or_init(|| Stalls::new(self))
    }
}
