//! Writes down a run, event by event.

use std::collections::HashMap;
use std::panic::Location;

use racewit_trace::{
    ConditionId, CounterId, Event, EventId, LocationId, LockId, Mode, NameId, Op, Patience, Thread, ThreadId, Trace,
    Value, Variable, VariableId,
};

/// A trace in the making. An event's location is the line of the test that adds it.
pub struct Run {
    pub trace: Trace,
    pub main: ThreadId,
    memory: Vec<u32>,
    names: HashMap<&'static str, NameId>,
}

impl Run {
    pub fn new() -> Self {
        let mut run = Self { trace: Trace::default(), main: ThreadId(0), memory: Vec::new(), names: HashMap::new() };
        run.trace.locations = (0..1000).map(|line| run.trace.names.add(&line.to_string())).collect();
        run.thread(false);
        run
    }

    pub fn thread(&mut self, initialiser: bool) -> ThreadId {
        let name = self.name("thread");
        self.trace.threads.push(Thread { name, ended: true, background: false, initialiser });
        ThreadId(self.trace.threads.len() as u32 - 1)
    }

    pub fn variable(&mut self, name: &'static str) -> VariableId {
        let name = self.name(name);
        self.trace.variables.push(Variable { name, initial: Value(0) });
        self.memory.push(0);
        VariableId(self.memory.len() as u32 - 1)
    }

    pub fn lock(&mut self) -> LockId {
        let name = self.name("lock");
        self.trace.locks.push(name);
        self.trace.conditions.push(name);
        LockId(self.trace.locks.len() as u32 - 1)
    }

    pub fn counter(&mut self, initial: i32) -> CounterId {
        self.trace.counters.push(initial);
        CounterId(self.trace.counters.len() as u32 - 1)
    }

    #[track_caller]
    pub fn add(&mut self, thread: ThreadId, op: Op) -> EventId {
        self.trace.push(Event { thread, op, location: LocationId(Location::caller().line()) })
    }

    #[track_caller]
    pub fn fork(&mut self) -> ThreadId {
        let child = self.thread(false);
        self.add(self.main, Op::Fork { child });
        child
    }

    #[track_caller]
    pub fn join(&mut self, child: ThreadId) {
        self.add(self.main, Op::Join { child });
    }

    #[track_caller]
    pub fn read(&mut self, thread: ThreadId, variable: VariableId, mode: Mode) -> u32 {
        let value = self.memory[variable.index()];
        self.add(thread, Op::Read { variable, value: Value(value), mode });
        value
    }

    #[track_caller]
    pub fn write(&mut self, thread: ThreadId, variable: VariableId, value: u32, mode: Mode) {
        self.memory[variable.index()] = value;
        self.add(thread, Op::Write { variable, value: Value(value), mode });
    }

    #[track_caller]
    pub fn update(&mut self, thread: ThreadId, variable: VariableId, change: impl Fn(u32) -> u32) {
        let from = self.memory[variable.index()];
        self.memory[variable.index()] = change(from);
        self.add(thread, Op::Update { variable, from: Value(from), to: Value(change(from)), mode: Mode::Silent });
    }

    /// A plain read, and a write that always leaves the same value, so that values alone order nothing.
    #[track_caller]
    pub fn touch(&mut self, thread: ThreadId, variable: VariableId) {
        let value = self.read(thread, variable, Mode::Plain);
        self.write(thread, variable, value | 1, Mode::Plain);
    }

    #[track_caller]
    pub fn acquire(&mut self, thread: ThreadId, lock: LockId) {
        self.add(thread, Op::Acquire { lock, shared: false, blocking: true });
    }

    #[track_caller]
    pub fn release(&mut self, thread: ThreadId, lock: LockId) {
        self.add(thread, Op::Release { lock, shared: false });
    }

    #[track_caller]
    pub fn wait(&mut self, thread: ThreadId, lock: LockId) {
        self.add(thread, Op::Wait { lock, condition: ConditionId(lock.0), patience: Patience::Forever });
    }

    #[track_caller]
    pub fn wake(&mut self, thread: ThreadId, lock: LockId) {
        self.add(thread, Op::Wake { lock, condition: ConditionId(lock.0) });
    }

    #[track_caller]
    pub fn notify_all(&mut self, thread: ThreadId, lock: LockId) {
        self.add(thread, Op::NotifyAll { condition: ConditionId(lock.0) });
    }

    fn name(&mut self, name: &'static str) -> NameId {
        *self.names.entry(name).or_insert_with(|| self.trace.names.add(name))
    }
}
