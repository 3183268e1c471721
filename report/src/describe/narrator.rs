//! Naming the events of a trace.

use racewit_analyzer::Hold;
use racewit_trace::recorded::{self, Details};
use racewit_trace::{ConditionId, EventId, Op, ThreadId, Trace};
use rustc_hash::FxHashMap;

use super::survey::Survey;
use crate::{Action, Event, Frame, HeldLock, Start};

/// All that is known of a run.
pub(super) struct Narrator<'a> {
    pub trace: &'a Trace,
    pub survey: &'a Survey,
    /// For a recorded run, of every event that the report mentions.
    pub details: FxHashMap<EventId, Details>,
}

impl Narrator<'_> {
    pub fn event(&self, id: EventId) -> Event {
        let event = self.trace.event(id);
        let (op, target) = self.action(event.op);
        let detail = self.details.get(&id).cloned().unwrap_or_default();
        let value = match event.op {
            Op::Read { value, .. } | Op::Write { value, .. } | Op::Update { to: value, .. } => {
                detail.value.or_else(|| self.trace.value_text(value).map(str::to_owned))
            }
            _ => None,
        };
        Event {
            thread: self.trace.thread_name(event.thread).to_owned(),
            op,
            location: self.trace.location_name(event.location).to_owned(),
            target: target.map(str::to_owned),
            value,
            stack: frames(detail.stack),
            submitted: frames(detail.submitted),
            test: detail.test,
            ..Event::default()
        }
    }

    pub fn held_lock(&self, hold: &Hold) -> HeldLock {
        let Event { location, stack, .. } = self.event(hold.acquire);
        HeldLock { name: self.trace.lock_name(hold.lock).to_owned(), shared: hold.shared, location, stack }
    }

    pub fn start_of(&self, thread: ThreadId) -> Option<Start> {
        let Event { thread, location, stack, .. } = self.event(self.survey.fork_of(thread)?);
        Some(Start { by: thread, location, stack })
    }

    fn action(&self, op: Op) -> (Action, Option<&str>) {
        let trace = self.trace;
        let condition_name = |id: ConditionId| trace.names.get(trace.conditions[id.index()]);
        let (action, target) = match op {
            Op::Read { variable, .. } => (Action::Read, trace.variable_name(variable)),
            Op::Write { variable, .. } | Op::Update { variable, .. } => (Action::Write, trace.variable_name(variable)),
            Op::Acquire { lock, .. } => (Action::Acquire, trace.lock_name(lock)),
            Op::Release { lock, .. } => (Action::Release, trace.lock_name(lock)),
            Op::Busy { lock, .. } => (Action::FailToAcquire, trace.lock_name(lock)),
            Op::Wait { lock, .. } => (Action::Wait, trace.lock_name(lock)),
            Op::Wake { lock, .. } => (Action::Wake, trace.lock_name(lock)),
            Op::Notify { condition } => (Action::Notify, condition_name(condition)),
            Op::NotifyAll { condition } => (Action::NotifyAll, condition_name(condition)),
            Op::Fork { child } | Op::Join { child } if trace.threads[child.index()].initialiser => {
                (Action::Initialise, trace.thread_name(child))
            }
            Op::Fork { child } => (Action::Fork, trace.thread_name(child)),
            Op::Join { child } => (Action::Join, trace.thread_name(child)),
            Op::Count { at_least: ..=0, .. } => return (Action::Signal, None),
            Op::Count { .. } | Op::After { .. } => return (Action::Await, None),
            Op::Below { .. } => return (Action::FailToAcquire, None),
            Op::InOrder { .. } | Op::Mark => return (Action::Step, None),
        };
        (action, Some(target))
    }
}

fn frames(stack: Vec<recorded::Frame>) -> Vec<Frame> {
    let frames = stack.into_iter().filter(|frame| !frame.class.is_empty()).map(|frame| Frame {
        class: frame.class,
        method: frame.method,
        file: Some(frame.file).filter(|file| !file.is_empty()),
        line: Some(frame.line).filter(|&line| line > 0),
    });
    frames.collect()
}
