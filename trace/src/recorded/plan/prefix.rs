//! Walks a witness, and finds the gates that keep a replay on it.

use smallvec::SmallVec;

use super::conflicts::Conflicts;
use super::gates::{Gate, Gates};
use super::{ForcedSteps, Stride, last_where};
use crate::model::Step;
use crate::recorded::Recording;
use crate::recorded::lower::UNORDERED;
use crate::witness::Action;
use crate::{EventId, Op, Patience, ThreadId};

/// Keeps a long chain of threads, each started by the last, from taking quadratic time.
const MAX_ANCESTORS: usize = 8;

/// A prefix as it is walked.
pub(super) struct Prefix<'a> {
    pub gates: Gates,
    recording: &'a Recording,
    forced: &'a ForcedSteps<'a>,
    /// By thread.
    walks: Vec<Walk>,
    /// How many strides have begun.
    time: u32,
    conflicts: Conflicts,
}

/// One thread's part of the prefix so far.
#[derive(Clone, Default)]
struct Walk {
    /// How many of its events have run.
    done: u32,
    stretches: Vec<Stretch>,
    last: Option<Stride>,
    last_step: Option<Step>,
    previous: Option<Stride>,
    /// The last stride's gate, if it has one.
    gate: Option<usize>,
    /// What its events without a step wait for, which its next stride takes over.
    carried: Vec<Stride>,
    /// The stride that started it.
    fork: Option<Stride>,
}

/// Strides that began at a thread's consecutive events, with none of another thread's between them.
#[derive(Clone, Copy)]
struct Stretch {
    /// Of the first.
    position: u32,
    time: u32,
    count: u32,
}

impl<'a> Prefix<'a> {
    pub fn new(recording: &'a Recording, forced: &'a ForcedSteps<'a>) -> Self {
        let (walks, conflicts) =
            (vec![Walk::default(); recording.trace.threads.len()], Conflicts::new(&recording.trace));
        Self { gates: Gates::default(), recording, forced, walks, time: 0, conflicts }
    }

    /// Runs a thread's next events.
    pub fn run(&mut self, thread: ThreadId, count: usize) {
        for &event in self.ahead(thread).iter().take(count) {
            let (step, is_forced) = (self.step(event), self.forced.forces(event));
            let has_step = step.visit != 0;
            let last = if has_step && is_forced {
                Some(self.enter(thread, event, step))
            } else {
                self.walks[thread.index()].last
            };
            self.walks[thread.index()].done += 1;
            if let Some(stride) = last.filter(|_| is_forced) {
                self.order(thread, event, stride, has_step);
            }
        }
    }

    /// Stops each thread at its first step past the prefix. Gives the logical threads of the `goal` threads.
    pub fn end(&mut self, goal: &[ThreadId]) -> Vec<u32> {
        let mut goal_logical_threads = vec![None; goal.len()];
        for thread in (0..self.walks.len() as u32).map(ThreadId) {
            let (rank, last) = (goal.iter().position(|&t| t == thread), self.walks[thread.index()].last);
            let mut steps = self.ahead(thread).iter().filter(|&&event| self.forced.forces(event));
            // A step that has begun runs to its end, unless it is the finding's.
            let has_begun = |step: Step| last.is_some_and(|last| self.step(last.event()).is_same(step));
            let is_next = |step: Step| step.visit != 0 && (rank.is_some() || !has_begun(step));
            let next = steps.find(|&&event| is_next(self.step(event))).copied();
            self.gates.ends.extend(last);
            if let Some(event) = next.filter(|_| self.has_started(thread)) {
                let stride = self.enter(thread, event, self.step(event));
                self.gate(thread, stride).action = if rank.is_some() { Action::Goal } else { Action::Stop };
            }
            if let Some(rank) = rank {
                let event = next.or(self.recording.trace.timeline(thread).last().copied());
                goal_logical_threads[rank] = event.map(|event| self.step(event).logical());
            }
        }
        self.gates.bypass_goals();
        goal_logical_threads.into_iter().flatten().collect()
    }

    /// By thread: its first event past the prefix, up to which its inputs are fed back.
    pub fn horizons(&self) -> Vec<u32> {
        let threads = (0..self.walks.len() as u32).map(ThreadId);
        threads.map(|thread| self.ahead(thread).first().map_or(u32::MAX, |event| event.0)).collect()
    }

    /// Makes the event's step the thread's last stride.
    #[inline(always)]
    fn enter(&mut self, thread: ThreadId, event: EventId, step: Step) -> Stride {
        let walk = &mut self.walks[thread.index()];
        if let Some(same) = walk.last.filter(|_| walk.last_step.is_some_and(|last| last.is_same(step))) {
            return same;
        }
        let stride = Stride::new(self.time, step.logical(), event);
        match walk.stretches.last_mut() {
            Some(last) if (last.position + last.count, last.time + last.count) == (walk.done, self.time) => {
                last.count += 1;
            }
            _ => walk.stretches.push(Stretch { position: walk.done, time: self.time, count: 1 }),
        }
        self.time += 1;
        (walk.previous, walk.last, walk.last_step, walk.gate) = (walk.last, Some(stride), Some(step), None);
        if !walk.carried.is_empty() {
            std::mem::take(&mut walk.carried).into_iter().for_each(|other| self.wait(thread, stride, other));
        }
        stride
    }

    /// Has the event follow what it follows in the witness.
    #[inline(always)]
    fn order(&mut self, thread: ThreadId, event: EventId, stride: Stride, has_step: bool) {
        let Recording { trace, sources, .. } = self.recording;
        let op = trace.event(event).op;
        match op {
            Op::Read { variable, .. } | Op::Write { variable, .. } if sources.slots[variable.index()] == UNORDERED => {
                return;
            }
            Op::After { event, .. } => self.conflicts.found.extend(self.stride_of(event)),
            Op::Fork { child } => self.walks[child.index()].fork = Some(stride),
            Op::Wake { .. } => {
                let rank = if self.has_timed_out(thread) { u32::MAX } else { stride.time() };
                self.gate(thread, stride).action = Action::Wake(rank);
            }
            _ => {}
        }
        self.conflicts.add(op, stride);
        while let Some(other) = self.conflicts.found.pop() {
            if !has_step {
                self.walks[thread.index()].carried.push(other);
            } else if other.logical != stride.logical && other.time() < stride.time() {
                // Events of two steps can interleave in a witness. Then only the earlier step can be waited for.
                self.wait(thread, stride, other);
            }
        }
    }

    #[inline]
    fn wait(&mut self, thread: ThreadId, stride: Stride, other: Stride) {
        if self.gates.learn(stride.logical, other) && !self.is_behind(thread, other) {
            self.gate(thread, stride).waits.push(other);
        }
    }

    /// What a thread did itself, and what its ancestors did before they started it, needs no checkpoint, and so may
    /// vary in a replay.
    fn is_behind(&self, thread: ThreadId, other: Stride) -> bool {
        let thread_of = |stride: Stride| self.recording.sources.logical_threads[stride.logical as usize].thread;
        let fork_of = |thread: ThreadId| self.walks[thread.index()].fork;
        let mut forks = std::iter::successors(fork_of(thread), |&fork| fork_of(thread_of(fork))).take(MAX_ANCESTORS);
        thread_of(other) == thread
            || forks.any(|fork| other.time() <= fork.time() && thread_of(other) == thread_of(fork))
    }

    /// The gate of the thread's last stride.
    fn gate(&mut self, thread: ThreadId, stride: Stride) -> &mut Gate {
        let step = self.step(stride.event());
        let (walk, gates) = (&mut self.walks[thread.index()], &mut self.gates.all);
        let index = *walk.gate.get_or_insert_with(|| {
            gates.push(Gate { stride, step, previous: walk.previous, waits: SmallVec::new(), action: Action::Go });
            gates.len() - 1
        });
        &mut gates[index]
    }

    /// Whether the thread's last event, a wake-up, needs no signal.
    fn has_timed_out(&self, thread: ThreadId) -> bool {
        let wait = (self.walks[thread.index()].done as usize).checked_sub(2);
        let wait = wait.map(|position| self.recording.trace.event(self.recording.trace.timeline(thread)[position]).op);
        matches!(wait, Some(Op::Wait { patience: Patience::Timed, .. }))
    }

    /// The stride of an event that has run.
    fn stride_of(&self, event: EventId) -> Option<Stride> {
        let thread = self.recording.trace.thread_of(event);
        let (events, walk) = (self.recording.trace.timeline(thread), &self.walks[thread.index()]);
        let position = last_where(&events[..walk.done as usize], |&other| other <= event)? as u32;
        let stretch = walk.stretches[last_where(&walk.stretches, |stretch| stretch.position <= position)?];
        let along = (position - stretch.position).min(stretch.count - 1);
        let first = events[(stretch.position + along) as usize];
        let stride = Stride::new(stretch.time + along, self.step(first).logical(), first);
        (events[position as usize] == event).then_some(stride)
    }

    fn has_started(&self, thread: ThreadId) -> bool {
        self.recording
            .trace
            .fork_of(thread)
            .is_none_or(|fork| self.ahead(self.recording.trace.thread_of(fork)).first().is_none_or(|&next| fork < next))
    }

    /// The thread's events that have not run.
    #[inline]
    fn ahead(&self, thread: ThreadId) -> &'a [EventId] {
        &self.recording.trace.timeline(thread)[self.walks[thread.index()].done as usize..]
    }

    #[inline]
    fn step(&self, event: EventId) -> Step {
        self.recording.trace.step(event)
    }
}
