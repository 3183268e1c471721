//! Tables that answer questions about a trace without scanning it. Each takes time and memory linear in the events.

mod census;
mod conditions;
mod counters;
mod cursor;
mod links;
mod locksets;
mod mutexes;
mod screen;
mod sections;
mod stalls;
mod table;
mod threads;
mod variables;

use std::sync::OnceLock;

pub use census::Census;
pub use conditions::{Conditions, SignalLog};
pub use counters::Counters;
pub use cursor::{Cursor, seek};
pub use links::{Link, Links};
pub use locksets::{Grip, LocksetId};
use racewit_trace::{EventId, Mode, Trace, Value, VariableId};
pub use sections::{Section, Sections};
pub use stalls::Stalls;
pub use table::{Lane, Step, Table, lanes};
pub use threads::Threads;
pub use variables::{Access, Variables};

use crate::order::{Depth, Order};

/// A trace and everything that is known of it before any candidate is looked at.
pub struct Index<'t> {
    pub trace: &'t Trace,
    pub census: Census,
    pub threads: Threads<'t>,
    pub variables: Variables,
    pub sections: Sections,
    pub conditions: Conditions,
    pub counters: Counters,
    /// What each event took from another thread in the recording.
    pub links: Links,
    /// What holds in every feasible prefix.
    pub order: Order,
    /// Whether variables are screened before their races are looked for, and witnesses are kept to few switches.
    pub is_long: bool,
    /// By variable: whether it may race.
    suspects: OnceLock<Vec<bool>>,
    plain_accesses: OnceLock<Table<(EventId, LocksetId)>>,
    stalls: OnceLock<Stalls>,
}

impl<'t> Index<'t> {
    /// The start of an index, which has no links and no order until it is outlined or completed.
    pub fn new(trace: &'t Trace, is_long: bool) -> Self {
        let (sections, (census, variables, conditions, counters)) = rayon::join(
            || Sections::new(trace, &[]),
            || (Census::new(trace), Variables::new(trace), Conditions::new(trace), Counters::new(trace)),
        );
        let (links, order, suspects, plain_accesses, stalls) = Default::default();
        Self {
            trace,
            census,
            threads: Threads::new(trace),
            variables,
            sections,
            conditions,
            counters,
            links,
            order,
            is_long,
            suspects,
            plain_accesses,
            stalls,
        }
    }

    /// Adds what it takes to list races and to construct their witnesses. The order leaves out what values imply.
    pub fn outline(&mut self) {
        (self.order, self.links) = rayon::join(|| Order::new(self, Depth::Synchronisation), || Links::essential(self));
        self.suspects();
    }

    /// Adds all the rest.
    pub fn complete(&mut self) {
        (self.links, self.order, self.plain_accesses) = Default::default();
        self.variables = std::mem::take(&mut self.variables).with_writes(self.trace);
        (self.links, self.order) = rayon::join(|| Links::recorded(self), || Order::new(self, Depth::Values));
        let mutexes = mutexes::find(self);
        if !mutexes.is_empty() {
            self.sections = Sections::new(self.trace, &mutexes);
        }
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

    /// The shared variables, less those that the screen has cleared of races.
    pub fn suspect_variables(&self) -> impl Iterator<Item = VariableId> {
        self.variables.shared().filter(|variable| self.suspects()[variable.index()])
    }

    /// How many those are, if the screen has been used.
    pub fn screened(&self) -> Option<u64> {
        self.suspects.get().filter(|_| self.is_long).map(|_| self.suspect_variables().count() as u64)
    }

    fn suspects(&self) -> &[bool] {
        self.suspects.get_or_init(|| match self.is_long {
            true => screen::suspects(self),
            false => {
                (0..self.trace.variables.len() as u32).map(|id| self.variables.is_shared(VariableId(id))).collect()
            }
        })
    }

    /// By suspect variable: its plain accesses in recorded order, with the locks held. Only races need them.
    pub fn plain_accesses(&self) -> &Table<(EventId, LocksetId)> {
        self.plain_accesses.get_or_init(|| {
            let (suspects, mut cursor, mut accesses) = (self.suspects(), self.sections.cursor(), Vec::new());
            for (id, event) in self.trace.events() {
                if let Some(Access { variable, mode: Mode::Plain, .. }) = Access::of(event.op)
                    && suspects[variable.index()]
                {
                    accesses.push((variable, id, cursor.lockset(event.thread, id)));
                }
            }
            let entries = || accesses.iter().map(|&(variable, id, lockset)| (variable.index(), (id, lockset)));
            Table::new(self.trace.variables.len(), entries)
        })
    }

    /// Where threads can be blocked for good. Only lost wake-ups need it.
    pub fn stalls(&self) -> &Stalls {
        self.stalls.get_or_init(|| Stalls::new(self))
    }
}
