//! A run in memory, as the analyzer sees it, whether it was recorded or written as text.

mod event;
mod ids;
mod names;
mod packed;
mod pages;
mod step;
mod store;

pub use event::{Event, Mode, Op, Patience, Value};
pub use ids::*;
pub use names::Names;
pub use packed::MAX_THREADS;
pub(crate) use step::Step;

/// How many different locks a thread of a text trace may hold at once. Analysis slows with the square of that.
pub const MAX_LOCKS_HELD: usize = 4096;

/// The events of a run and the tables that they refer to. The recorded order is itself a feasible schedule.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    events: store::Store,
    /// By thread, up to the last that has an event.
    timelines: Vec<Vec<EventId>>,
    /// By thread, up to the last that has one.
    forks: Vec<Option<EventId>>,
    /// Every name that the tables below use.
    pub names: Names,
    /// By [`ThreadId`].
    pub threads: Vec<Thread>,
    /// By [`VariableId`].
    pub variables: Vec<Variable>,
    /// By [`LockId`].
    pub locks: Vec<NameId>,
    /// The locks at which a writer that waits keeps new readers out, in order.
    pub queueing_locks: Vec<LockId>,
    /// By [`ConditionId`].
    pub conditions: Vec<NameId>,
    /// By [`CounterId`]: the count that each starts with.
    pub counters: Vec<i32>,
    /// How many [`ChannelId`]s there are.
    pub channels: u32,
    /// By [`LocationId`]. Findings with the same kind, variable name and locations are one finding.
    pub locations: Vec<NameId>,
    /// The deadlocks that no search of the events could find.
    pub standoffs: Vec<Standoff>,
    /// By [`Value`]: how a text trace writes each. See [`Trace::value_text`].
    pub values: Vec<NameId>,
    /// Whether it leaves out critical sections that repeat others. A sketch has every candidate for a race or a
    /// deadlock, and a witness in its recorded order is real. Nothing else follows from it.
    pub is_sketch: bool,
    /// The [`Op::After`] events that stand for what a sketch leaves out, in order. Other schedules need not obey them.
    pub ties: Vec<EventId>,
}

/// What is known of a thread apart from its events.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thread {
    /// Its name, which need not be unique in a recorded run.
    pub name: NameId,
    /// Whether it ends with its last event. If not, what it does next is unknown.
    pub ended: bool,
    /// Whether it may wait for ever without harm: a daemon, or a pool's worker.
    pub background: bool,
    /// Whether it is a class initialiser, which runs on whichever thread comes to join it first. That thread's
    /// locks are then its own.
    pub initialiser: bool,
}

/// What is known of a variable apart from its accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    /// Its name in reports. One field of all objects has one id here.
    pub name: NameId,
    /// Its value before the first write.
    pub initial: Value,
}

/// A deadlock whose blocked steps are no events: two class initialisers that need each other, or one that really
/// happened. It is reached when its events are all next.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standoff {
    /// The threads' first uses of the classes, or marks where they got stuck. Each waits for the next one's thread.
    pub events: Vec<EventId>,
    /// What each waits for.
    pub wants: Vec<Awaited>,
    /// The initialisers, of which no event may have run.
    pub unstarted: Vec<ThreadId>,
}

/// What a thread in a [`Standoff`] waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Awaited {
    /// A lock that the next thread holds, in this mode.
    Lock { lock: LockId, shared: bool },
    /// A thread's end, or a class initialiser's.
    End(ThreadId),
    /// The result of the task that the next thread runs.
    Result,
}

/// A prefix, as runs of so many events of one thread.
pub type Schedule = Vec<(ThreadId, u32)>;

impl Trace {
    /// Appends an event to the recorded order.
    #[inline(always)]
    pub fn push(&mut self, event: Event) -> EventId {
        self.push_step(event, Step::new(0, event.location.0, false, 0))
    }

    /// Likewise, for an event of a recorded run. The events at one place must have one location.
    #[inline(always)]
    pub(crate) fn push_step(&mut self, event: Event, step: Step) -> EventId {
        let id = EventId(self.events.len() as u32);
        self.events.push(event, step);
        self.note_fork(id, event.op);
        match self.timelines.get_mut(event.thread.index()) {
            Some(timeline) => timeline.push(id),
            None => self.add_timeline(event.thread, id),
        }
        id
    }

    #[cold]
    fn add_timeline(&mut self, thread: ThreadId, first: EventId) {
        self.timelines.resize(thread.index(), Vec::new());
        self.timelines.push(vec![first]);
    }

    #[inline(always)]
    fn note_fork(&mut self, id: EventId, op: Op) {
        if let Op::Fork { child } = op {
            self.forks.resize(self.forks.len().max(child.index() + 1), None);
            self.forks[child.index()] = Some(id);
        }
    }

    /// Changes what an event does, for a reader that learns more about it later. A fork must stay as it is.
    pub(crate) fn set_op(&mut self, id: EventId, op: Op) {
        self.events.set_op(id, op);
        self.note_fork(id, op);
    }

    /// The step that made an event of a recorded run.
    #[inline(always)]
    pub(crate) fn step(&self, id: EventId) -> Step {
        self.events.step(id)
    }

    /// Has an event stand for a later visit to its place.
    pub(crate) fn set_visit(&mut self, id: EventId, visit: u32) {
        self.events.set_visit(id, visit);
    }

    /// The event that starts a thread.
    #[inline]
    pub fn fork_of(&self, thread: ThreadId) -> Option<EventId> {
        *self.forks.get(thread.index())?
    }

    /// The event with this id.
    #[inline(always)]
    pub fn event(&self, id: EventId) -> Event {
        self.events.get(id)
    }

    /// The thread of the event with this id.
    #[inline]
    pub fn thread_of(&self, id: EventId) -> ThreadId {
        self.events.thread(id)
    }

    /// Every event, in the recorded order.
    #[inline]
    pub fn events(&self) -> impl ExactSizeIterator<Item = (EventId, Event)> + '_ {
        self.events.iter()
    }

    /// A thread's events, in program order.
    #[inline]
    pub fn timeline(&self, thread: ThreadId) -> &[EventId] {
        self.timelines.get(thread.index()).map_or(&[], Vec::as_slice)
    }

    /// The number of events.
    #[inline]
    pub fn len(&self) -> usize {
        self.events.len()
    }

    /// Whether there are no events.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A thread's name.
    pub fn thread_name(&self, id: ThreadId) -> &str {
        self.names.get(self.threads[id.index()].name)
    }

    /// A variable's name.
    pub fn variable_name(&self, id: VariableId) -> &str {
        self.names.get(self.variables[id.index()].name)
    }

    /// A lock's name.
    pub fn lock_name(&self, id: LockId) -> &str {
        self.names.get(self.locks[id.index()])
    }

    /// A value as a text trace writes it. That of a write with no value has no text, nor has any in a recorded run.
    pub fn value_text(&self, value: Value) -> Option<&str> {
        self.values.get(value.0 as usize).map(|&name| self.names.get(name))
    }

    /// A location as reports show it, such as `Cart.java:41`.
    pub fn location_name(&self, id: LocationId) -> &str {
        self.names.get(self.locations[id.index()])
    }
}
