//! From lines to events.

use super::blocks::Block;
use super::interner::Interner;
use super::line::{Keyword, Line};
use super::monitors::Monitors;
use super::{Error, MAX_EVENTS, Problem};
use crate::{
    ConditionId, Event, EventId, LocationId, LockId, MAX_THREADS, Op, Patience, Thread, ThreadId, Trace, Value,
    Variable, VariableId,
};

/// A write with no value gets this bit and its own position, which no other write has.
const UNIQUE: u32 = 1 << 31;

/// A trace whose lines are still coming.
#[derive(Default)]
pub(super) struct Builder {
    trace: Trace,
    threads: Interner,
    variables: Interner,
    locks: Interner,
    locations: Interner,
    values: Interner,
    /// By variable: what it holds now.
    memory: Vec<Value>,
    /// By thread: its first and last event so far.
    spans: Vec<Option<(EventId, EventId)>>,
    monitors: Monitors,
    references: Vec<Reference>,
}

/// A fork or a join. Only the whole trace tells whether `fork(122)` means the thread `122` or `T122`.
struct Reference {
    event: EventId,
    line: u64,
    keyword: Keyword,
    name: String,
}

impl Builder {
    pub(super) fn new() -> Self {
        let mut builder = Self::default();
        // Variables start at `0`, which thus becomes the default value.
        builder.value("0");
        builder
    }

    /// Adds a block's lines. Its frequent variables are looked up first, since in a tight loop they wait for memory
    /// together.
    pub(super) fn add_all(&mut self, block: &Block) -> Result<(), Error> {
        let variables = self.variables.frequent_among(block.operands());
        std::hint::black_box(variables.iter().flatten().fold(0, |sum, &known| sum ^ self.memory[known as usize].0));
        for ((line, number), variable) in block.lines().zip(variables) {
            self.add(&line, number, variable.map(VariableId)).map_err(|problem| problem.at(number))?;
        }
        Ok(())
    }

    /// `known` is the variable that has the operand's name, if that has been looked up.
    #[inline]
    fn add(&mut self, line: &Line, number: u64, known: Option<VariableId>) -> Result<(), Problem> {
        let id = EventId(self.trace.len() as u32);
        if id.index() == MAX_EVENTS {
            return Err(Problem::TooMany);
        }
        let thread = self.thread(line.thread)?;
        let op = match line.keyword {
            Keyword::Marker => return Ok(()),
            Keyword::Read(mode) => {
                let variable = known.unwrap_or_else(|| self.variable(line.operand));
                Op::Read { variable, value: self.read(variable, line)?, mode }
            }
            Keyword::Write(mode) => {
                let variable = known.unwrap_or_else(|| self.variable(line.operand));
                let value = line.value.map_or(Value(UNIQUE | id.0), |text| self.value(text));
                self.memory[variable.index()] = value;
                Op::Write { variable, value, mode }
            }
            Keyword::Acquire => Op::Acquire { lock: self.lock(line.operand), shared: false, blocking: true },
            Keyword::Release => Op::Release { lock: self.lock(line.operand), shared: false },
            Keyword::Wait => {
                let lock = self.lock(line.operand);
                let patience = if line.value.is_some() { Patience::Timed } else { Patience::Forever };
                Op::Wait { lock, condition: ConditionId(lock.0), patience }
            }
            Keyword::Wake => {
                let lock = self.lock(line.operand);
                Op::Wake { lock, condition: ConditionId(lock.0) }
            }
            Keyword::Notify => Op::Notify { condition: ConditionId(self.lock(line.operand).0) },
            Keyword::NotifyAll => Op::NotifyAll { condition: ConditionId(self.lock(line.operand).0) },
            keyword @ (Keyword::Fork | Keyword::Join) => {
                self.references.push(Reference { event: id, line: number, keyword, name: line.operand.to_owned() });
                Op::Mark
            }
        };
        let event = Event { thread, op, location: self.location(line.location) };
        self.monitors.run(&self.trace, event)?;
        self.spans[thread.index()].get_or_insert((id, id)).1 = id;
        self.trace.push(event);
        Ok(())
    }

    /// Resolves the forks and joins. A fork of a thread that was forked before, or has run, stays a mark.
    pub(super) fn finish(mut self) -> Result<Trace, Error> {
        if self.trace.is_empty() {
            return Err(Error::Empty);
        }
        let named = self.trace.threads.len() as u32;
        let mut forked = rustc_hash::FxHashSet::default();
        for Reference { event, line, keyword, name } in std::mem::take(&mut self.references) {
            let with_lines = |name: &str| self.threads.get(name).filter(|&thread| thread < named);
            let child = match with_lines(&name).or_else(|| with_lines(&format!("T{name}"))) {
                Some(thread) => ThreadId(thread),
                None => self.thread(&name).map_err(|problem| problem.at(line))?,
            };
            let span = self.spans[child.index()];
            let op = match keyword {
                Keyword::Join if span.is_some_and(|(_, last)| last >= event) => {
                    return Err(Problem::JoinsRunningThread(self.trace.thread_name(child).to_owned()).at(line));
                }
                Keyword::Join => Op::Join { child },
                _ if span.is_none_or(|(first, _)| first > event) && forked.insert(child) => Op::Fork { child },
                _ => Op::Mark,
            };
            self.trace.set_op(event, op);
        }
        if self.monitors.have_signalled() {
            self.trace.conditions = self.trace.locks.clone();
        }
        Ok(self.trace)
    }

    #[inline]
    fn read(&mut self, variable: VariableId, line: &Line) -> Result<Value, Problem> {
        let holds = self.memory[variable.index()];
        match line.value {
            Some(text) if self.values.get(text) != Some(holds.0) => Err(Problem::StaleRead {
                variable: line.operand.to_owned(),
                read: text.to_owned(),
                holds: self.trace.value_text(holds).unwrap_or("what a write with no value stored").to_owned(),
            }),
            _ => Ok(holds),
        }
    }

    #[inline]
    fn thread(&mut self, name: &str) -> Result<ThreadId, Problem> {
        let Self { trace, spans, .. } = self;
        let thread = ThreadId(self.threads.intern(name, || {
            let name = trace.names.add(name);
            trace.threads.push(Thread { name, ended: true, background: false, initialiser: false });
            spans.push(None);
        }));
        if thread.index() < MAX_THREADS { Ok(thread) } else { Err(Problem::TooMany) }
    }

    #[inline]
    fn variable(&mut self, name: &str) -> VariableId {
        let Self { trace, memory, .. } = self;
        VariableId(self.variables.intern(name, || {
            trace.variables.push(Variable { name: trace.names.add(name), initial: Value::default() });
            memory.push(Value::default());
        }))
    }

    fn lock(&mut self, name: &str) -> LockId {
        LockId(self.locks.intern(name, || self.trace.locks.push(self.trace.names.add(name))))
    }

    #[inline]
    fn location(&mut self, name: &str) -> LocationId {
        LocationId(self.locations.intern(name, || self.trace.locations.push(self.trace.names.add(name))))
    }

    fn value(&mut self, text: &str) -> Value {
        Value(self.values.intern(text, || self.trace.values.push(self.trace.names.add(text))))
    }
}
