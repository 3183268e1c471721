//! The stacks that the agent sampled. A stack is true only of the step at which it was taken.

use rustc_hash::FxHashMap;

use super::{Frame, Record, Recording};
use crate::{EventId, Op};

/// The numbers of stacks, by what they were taken for.
#[derive(Default)]
pub(super) struct Stacks {
    /// By logical thread, place and visit.
    of_steps: FxHashMap<(u32, u32, u32), u32>,
    /// By place: the first that was taken there.
    firsts: FxHashMap<u32, u32>,
    /// By class of task: each place that submitted one, with its stack if that was taken.
    submissions: FxHashMap<i64, Vec<(u32, Option<u32>)>>,
}

impl Stacks {
    pub fn add(&mut self, logical: u32, stack: &Record) {
        self.of_steps.insert((logical, stack.place, stack.visit), stack.value as u32);
        self.firsts.entry(stack.place).or_insert(stack.value as u32);
    }

    pub fn add_submission(&mut self, logical: u32, submit: &Record) {
        let submission = (submit.place, self.of_steps.get(&(logical, submit.place, submit.visit)).copied());
        let known = self.submissions.entry(submit.value).or_default();
        if !known.contains(&submission) {
            known.push(submission);
        }
    }

    /// Any thread may have taken it, under any caller.
    pub fn first_at(&self, place: u32) -> Option<u32> {
        self.firsts.get(&place).copied()
    }
}

impl Recording {
    /// The stack that was taken in the very call that made the event.
    pub(super) fn own_stack(&self, event: EventId) -> Option<u32> {
        let (step, start) = (self.trace.step(event), self.trace.step(self.start_of_call(event)?));
        let key = (step.logical(), step.place(), start.visit);
        let is_one_call = (start.logical(), start.place()) == (step.logical(), step.place());
        self.sources.stacks.of_steps.get(&key).copied().filter(|_| is_one_call)
    }

    /// A wake ends the call that waited, and the wait for an initialiser ends the use of its class.
    fn start_of_call(&self, event: EventId) -> Option<EventId> {
        let ends_call = match self.trace.event(event).op {
            Op::Wake { .. } => true,
            Op::Join { child } => self.trace.threads[child.index()].initialiser,
            _ => false,
        };
        if !ends_call {
            return Some(event);
        }
        let timeline = self.trace.timeline(self.trace.thread_of(event));
        let past = &timeline[..timeline.partition_point(|&other| other < event)];
        past.iter().copied().rfind(|&earlier| self.trace.step(earlier).visit != 0)
    }

    /// The trace tells tasks apart only by their class, so these are the frames that all its submissions begin with.
    pub(super) fn submission_of(&self, task: i64) -> Vec<Frame> {
        let submissions = self.sources.stacks.submissions.get(&task).into_iter().flatten();
        let common = |one: Vec<Frame>, other: Vec<Frame>| {
            one.into_iter().zip(other).take_while(|(one, other)| one == other).map(|(frame, _)| frame).collect()
        };
        submissions.map(|&(place, stack)| self.stack_at(place, stack)).reduce(common).unwrap_or_default()
    }

    /// The place's own frame, and then its callers in a stack that was taken there.
    pub(super) fn stack_at(&self, place: u32, stack: Option<u32>) -> Vec<Frame> {
        let (own, mut stack) = (self.file.frame(place), stack.map(|id| self.file.stack(id)).unwrap_or_default());
        if stack.first() != Some(&own) {
            stack.insert(0, own);
        }
        stack
    }
}
