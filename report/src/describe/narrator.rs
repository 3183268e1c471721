//! Naming the events of a trace.

use std::hash::Hash;

use racewit_analyzer::Hold;
use racewit_trace::recorded::{self, Details};
use racewit_trace::{Awaited, ConditionId, EventId, LockId, Mode, Op, Standoff, ThreadId, Trace};
use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::Survey;
use crate::{Action, Event, Frame, HeldLock, Start};

/// Left out of the names of locks, where they would only be noise.
const PLAIN_PACKAGES: [&str; 2] = ["java.util.concurrent.locks.", "java.lang."];

/// Tells of one finding, from all that is known of its run.
pub(super) struct Narrator<'a> {
    pub trace: &'a Trace,
    pub survey: &'a Survey,
    /// For a recorded run, of every event that the report mentions.
    pub details: &'a FxHashMap<EventId, Details>,
    /// The threads and locks of the finding. Those that share a name are numbered in this order.
    threads: Vec<ThreadId>,
    locks: Vec<LockId>,
}

impl<'a> Narrator<'a> {
    /// A narrator for a story that has these events in it.
    pub fn new(
        trace: &'a Trace,
        survey: &'a Survey,
        details: &'a FxHashMap<EventId, Details>,
        cast: &[EventId],
    ) -> Self {
        let events = || cast.iter().map(|&event| trace.event(event));
        let locks = events().filter_map(|event| match event.op {
            Op::Acquire { lock, .. } | Op::Release { lock, .. } | Op::Wait { lock, .. } | Op::Wake { lock, .. } => {
                Some(lock)
            }
            _ => None,
        });
        Self { trace, survey, details, threads: distinct(events().map(|event| event.thread)), locks: distinct(locks) }
    }

    /// The threads, in the order of their first events.
    pub fn threads(&self) -> &[ThreadId] {
        &self.threads
    }

    pub fn thread_name(&self, thread: ThreadId) -> String {
        numbered(thread, &self.threads, |thread| self.trace.thread_name(thread))
    }

    /// The class that an initialiser is for.
    pub fn class_of(&self, initialiser: ThreadId) -> &str {
        let name = self.trace.thread_name(initialiser);
        name.strip_prefix("initialiser of ").unwrap_or(name)
    }

    pub fn lock_name(&self, lock: LockId) -> String {
        numbered(lock, &self.locks, |lock| {
            let name = self.trace.lock_name(lock);
            PLAIN_PACKAGES.iter().find_map(|package| name.strip_prefix(package)).unwrap_or(name)
        })
    }

    /// An event that happens inside the JDK, such as a thread's start, is placed at the program's call.
    pub fn step(&self, id: EventId) -> Event {
        let mut event = self.event(id);
        if let Some(caller @ 1..) = event.stack.iter().position(|frame| !frame.is_jdk()) {
            event.stack.drain(..caller);
            if let Frame { file: Some(file), line: Some(line), .. } = &event.stack[0] {
                event.location = format!("{file}:{line}");
            }
        }
        event
    }

    pub fn event(&self, id: EventId) -> Event {
        let event = self.trace.event(id);
        let (op, target) = match self.class_started_by(id) {
            Some(class) => (Action::Initialise, Some(class.to_owned())),
            None => self.action(event.op),
        };
        let detail = self.details.get(&id).cloned().unwrap_or_default();
        let value = match event.op {
            _ if op == Action::Initialise => None,
            Op::Read { value, .. } | Op::Write { value, .. } | Op::Update { to: value, .. } => {
                detail.value.or_else(|| self.trace.value_text(value).map(str::to_owned))
            }
            _ => None,
        };
        Event {
            thread: self.thread_name(event.thread),
            op,
            location: self.trace.location_name(event.location).to_owned(),
            target,
            value,
            stack: frames(detail.stack),
            callers_unknown: detail.callers_unknown,
            filed_under: detail.likely_caller.map(Frame::from),
            submitted: frames(detail.submitted),
            test: detail.test,
            ..Event::default()
        }
    }

    pub fn held_lock(&self, hold: &Hold) -> HeldLock {
        let Event { location, stack, .. } = self.event(hold.acquire);
        HeldLock { name: self.lock_name(hold.lock), shared: hold.shared, location, stack }
    }

    pub fn start_of(&self, thread: ThreadId) -> Option<Start> {
        let Event { thread, location, stack, .. } = self.step(self.trace.fork_of(thread)?);
        Some(Start { by: thread, location, stack })
    }

    /// In a cycle of initialisers, a silent write stands for a thread's first use of a class. That class is the one
    /// that the thread before it in the cycle waits for.
    fn class_started_by(&self, id: EventId) -> Option<&str> {
        let Op::Write { mode: Mode::Silent, .. } = self.trace.event(id).op else { return None };
        self.trace.standoffs.iter().find_map(|Standoff { events, wants, .. }| {
            let index = events.iter().position(|&event| event == id)?;
            let Awaited::End(initialiser) = *wants.get((index + events.len() - 1) % events.len())? else { return None };
            Some(self.class_of(initialiser))
        })
    }

    fn action(&self, op: Op) -> (Action, Option<String>) {
        let trace = self.trace;
        let condition_name = |id: ConditionId| trace.names.get(trace.conditions[id.index()]).to_owned();
        let (action, target) = match op {
            Op::Read { variable, .. } => (Action::Read, trace.variable_name(variable).into()),
            Op::Write { variable, .. } | Op::Update { variable, .. } => {
                (Action::Write, trace.variable_name(variable).into())
            }
            Op::Acquire { lock, shared: true, .. } => (Action::Acquire, self.lock_name(lock) + " for reading"),
            Op::Acquire { lock, .. } => (Action::Acquire, self.lock_name(lock)),
            Op::Release { lock, .. } => (Action::Release, self.lock_name(lock)),
            Op::Busy { lock, .. } => (Action::FailToAcquire, self.lock_name(lock)),
            Op::Wait { lock, .. } => (Action::Wait, self.lock_name(lock)),
            Op::Wake { lock, .. } => (Action::Wake, self.lock_name(lock)),
            Op::Notify { condition } => (Action::Notify, condition_name(condition)),
            Op::NotifyAll { condition } => (Action::NotifyAll, condition_name(condition)),
            Op::Fork { child } | Op::Join { child } if trace.threads[child.index()].initialiser => {
                (Action::Initialise, self.class_of(child).into())
            }
            Op::Fork { child } => (Action::Fork, self.thread_name(child)),
            Op::Join { child } => (Action::Join, self.thread_name(child)),
            Op::Count { delta: 1.., .. } => return (Action::Signal, None),
            Op::Count { .. } | Op::After { .. } => return (Action::Await, None),
            Op::Below { .. } => return (Action::FailToAcquire, None),
            Op::InOrder { .. } | Op::Mark => return (Action::Step, None),
        };
        (action, Some(target))
    }
}

fn numbered<'a, Id: Copy + PartialEq>(id: Id, all: &[Id], name: impl Fn(Id) -> &'a str) -> String {
    let namesakes: Vec<_> = all.iter().filter(|&&other| name(other) == name(id)).collect();
    match namesakes.iter().position(|&&other| other == id) {
        Some(index) if namesakes.len() > 1 => format!("{} #{}", name(id), index + 1),
        _ => name(id).to_owned(),
    }
}

fn distinct<Id: Copy + Eq + Hash>(ids: impl Iterator<Item = Id>) -> Vec<Id> {
    let mut seen = FxHashSet::default();
    ids.filter(|&id| seen.insert(id)).collect()
}

fn frames(stack: Vec<recorded::Frame>) -> Vec<Frame> {
    stack.into_iter().filter(|frame| !frame.class.is_empty()).map(Frame::from).collect()
}
