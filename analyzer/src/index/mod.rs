//! The tables of a trace, its must-happen-before order, and what takes both to find.

mod mutexes;
mod screen;
mod stalls;

use std::ops::Deref;
use std::sync::OnceLock;

use racewit_trace::{EventId, Mode, Trace, VariableId};
pub use stalls::Stalls;

use crate::order::{Depth, Order};
use crate::tables::{Access, Links, LocksetId, Sections, Table, Tables};

/// A trace and everything that is known of it before any candidate is looked at.
pub struct Index<'t> {
    tables: Tables<'t>,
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

impl<'t> Deref for Index<'t> {
    type Target = Tables<'t>;

    #[inline]
    fn deref(&self) -> &Tables<'t> {
        &self.tables
    }
}

impl<'t> Index<'t> {
    /// The start of an index, which has no links and no order until it is outlined or completed.
    pub fn new(trace: &'t Trace, is_long: bool) -> Self {
        let (links, order, suspects, plain_accesses, stalls) = Default::default();
        Self { tables: Tables::new(trace), links, order, is_long, suspects, plain_accesses, stalls }
    }

    /// Adds what it takes to list races and to construct their witnesses. The order leaves out what values imply.
    pub fn outline(&mut self) {
        (self.order, self.links) = rayon::join(|| Order::new(self, Depth::Synchronisation), || Links::essential(self));
        self.suspects();
    }

    /// Adds all the rest.
    pub fn complete(&mut self) {
        (self.links, self.order, self.plain_accesses) = Default::default();
        self.tables.variables = std::mem::take(&mut self.tables.variables).with_writes(self.trace);
        (self.links, self.order) = rayon::join(|| Links::recorded(self), || Order::new(self, Depth::Values));
        let mutexes = mutexes::find(self);
        if !mutexes.is_empty() {
            self.tables.sections = Sections::new(self.trace, &mutexes);
        }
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
