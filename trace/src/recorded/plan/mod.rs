//! Turns a witness's prefix into a plan for replay, which forces only the order that matters.

mod builder;
mod conflicts;
mod scope;
mod whole_test;

use builder::Builder;
use conflicts::Conflicts;
use rustc_hash::FxHashMap;
pub use scope::Grain;
use scope::Scope;

use super::Recording;
use super::lower::{Step, UNORDERED};
use crate::witness::{Action, Plan};
use crate::{EventId, Kind, Op, Patience, Schedule, ThreadId};

/// Keeps a long chain of threads, each started by the last, from taking quadratic time.
const MAX_ANCESTORS: usize = 8;

/// The consecutive events of a thread that one step of the program made. Replay runs them as one.
struct Stride {
    step: Step,
    /// The thread's stride before it.
    previous: Option<u32>,
    /// The strides of other threads that must have happened.
    waits: Vec<u32>,
    /// Whether another waits for it.
    awaited: bool,
    action: Action,
}

impl Recording {
    /// The plan that leads a fresh JVM through `schedule` to a finding's `events`.
    pub fn plan(&self, kind: Kind, events: &[EventId], schedule: &Schedule) -> Plan {
        self.plan_of_grain(Grain::Fine, kind, events, schedule)
    }

    /// Likewise, with only so much of a test's steps forced.
    pub fn plan_of_grain(&self, grain: Grain, kind: Kind, events: &[EventId], schedule: &Schedule) -> Plan {
        let scope = &Scope::new(self, events, grain);
        let mut prefix = Prefix::new(self, scope);
        for &(thread, count) in schedule {
            for _ in 0..count {
                prefix.run_next(thread);
            }
        }
        let mut events = events.to_vec();
        if let Some(standoff) =
            self.trace.standoffs.iter().find(|s| s.events.iter().all(|event| events.contains(event)))
        {
            events = standoff.events.clone();
        }
        let goal_events = match kind {
            Kind::Race | Kind::Deadlock => events.len(),
            Kind::FinalState | Kind::Failure => 0,
            Kind::LostWakeup | Kind::Nondeterminism => 1,
        };
        events.truncate(goal_events);
        let goal = prefix.end(&events.iter().map(|&event| self.trace.event(event).thread).collect::<Vec<_>>());
        Builder::new(self).build(&prefix.strides, &goal, &prefix.horizons(), scope)
    }

    fn events_of(&self, thread: ThreadId) -> &[EventId] {
        &self.events_by_thread.get_or_init(|| {
            let mut by_thread = vec![Vec::new(); self.trace.threads.len()];
            self.trace.events().for_each(|(id, event)| by_thread[event.thread.index()].push(id));
            by_thread
        })[thread.index()]
    }
}

/// A prefix as it is walked.
struct Prefix<'a> {
    recording: &'a Recording,
    scope: &'a Scope<'a>,
    strides: Vec<Stride>,
    /// By thread: how many of its events have run, and its last stride.
    done: Vec<usize>,
    last: Vec<Option<u32>>,
    /// By thread: what its events without a step wait for, which its next stride takes over.
    carried: FxHashMap<ThreadId, Vec<u32>>,
    /// By thread: the stride of each of its events that has run.
    stride_of: Vec<Vec<Option<u32>>>,
    /// By thread: the thread that started it, and with which stride.
    forks: FxHashMap<ThreadId, (ThreadId, u32)>,
    conflicts: Conflicts,
}

impl<'a> Prefix<'a> {
    fn new(recording: &'a Recording, scope: &'a Scope<'a>) -> Self {
        let threads = recording.trace.threads.len();
        Self {
            recording,
            scope,
            strides: Vec::new(),
            done: vec![0; threads],
            last: vec![None; threads],
            carried: FxHashMap::default(),
            stride_of: vec![Vec::new(); threads],
            forks: FxHashMap::default(),
            conflicts: Conflicts::default(),
        }
    }

    fn run_next(&mut self, thread: ThreadId) {
        let Recording { trace, sources, .. } = self.recording;
        let events = self.recording.events_of(thread);
        let position = self.done[thread.index()];
        let Some(&id) = events.get(position) else { return };
        self.done[thread.index()] += 1;
        let (op, step) = (trace.event(id).op, sources.steps[id.index()]);
        let is_forced = self.scope.forces(id);
        if step.visit != 0 && is_forced {
            self.enter(thread, step);
        }
        let stride = self.last[thread.index()];
        self.stride_of[thread.index()].push(stride);
        let Some(stride) = stride.filter(|_| is_forced) else { return };

        let mut waits = Vec::new();
        match op {
            Op::Read { variable, .. } | Op::Write { variable, .. } if sources.slots[variable.index()] == UNORDERED => {}
            Op::After { event, .. } => waits.extend(self.stride_of_event(event)),
            _ => self.conflicts.add(op, stride, &mut waits),
        }
        if let Op::Wake { .. } = op {
            let wait = position.checked_sub(1).map(|before| trace.event(events[before]).op);
            let timed = matches!(wait, Some(Op::Wait { patience: Patience::Timed, .. }));
            self.strides[stride as usize].action = Action::Wake(if timed { u32::MAX } else { stride });
        }
        let thread_of = |other: &u32| sources.strands[self.strides[*other as usize].step.strand as usize].thread;
        // What a thread's ancestors did before they started it needs no checkpoint, and so may vary in a replay.
        let ancestors = std::iter::successors(self.forks.get(&thread), |(parent, _)| self.forks.get(parent));
        let ancestors = ancestors.take(MAX_ANCESTORS);
        waits.retain(|other| {
            let is_earlier = |&(parent, fork): &(ThreadId, u32)| *other <= fork && thread_of(other) == parent;
            thread_of(other) != thread && !ancestors.clone().any(is_earlier)
        });
        if let Op::Fork { child } = op {
            self.forks.insert(child, (thread, stride));
        }
        if step.visit == 0 {
            self.carried.entry(thread).or_default().extend(waits);
        } else {
            // Events of two steps can interleave in a witness. Then only the earlier step can be waited for.
            self.strides[stride as usize].waits.extend(waits.into_iter().filter(|&other| other < stride));
        }
    }

    /// Makes `step` the thread's last stride.
    fn enter(&mut self, thread: ThreadId, step: Step) -> u32 {
        let previous = self.last[thread.index()];
        if let Some(same) = previous.filter(|&previous| self.strides[previous as usize].step.is_same(step)) {
            return same;
        }
        let waits = if self.carried.is_empty() { None } else { self.carried.remove(&thread) };
        self.strides.push(Stride {
            step,
            previous,
            waits: waits.unwrap_or_default(),
            awaited: false,
            action: Action::Go,
        });
        self.last[thread.index()] = Some(self.strides.len() as u32 - 1);
        self.strides.len() as u32 - 1
    }

    fn stride_of_event(&self, event: EventId) -> Option<u32> {
        let thread = self.recording.trace.event(event).thread;
        let position = self.recording.events_of(thread).binary_search(&event).ok()?;
        *self.stride_of[thread.index()].get(position)?
    }

    /// Stops each thread at its first step past the prefix. Gives the strands of the `goal` threads.
    fn end(&mut self, goal: &[ThreadId]) -> Vec<u32> {
        let Recording { trace, sources, .. } = self.recording;
        let mut goal_strands = vec![None; goal.len()];
        for thread in (0..trace.threads.len() as u32).map(ThreadId) {
            let (rank, last) = (goal.iter().position(|&t| t == thread), self.last[thread.index()]);
            let ahead = &self.recording.events_of(thread)[self.done[thread.index()]..];
            let forced = ahead.iter().filter(|&&event| self.scope.forces(event));
            let mut steps = forced.map(|event| sources.steps[event.index()]).filter(|step| step.visit != 0);
            // A step that has begun runs to its end, unless it is the finding's.
            let begun = |step: &Step| last.is_some_and(|last| self.strides[last as usize].step.is_same(*step));
            let next = steps.find(|step| rank.is_some() || !begun(step));
            if let Some(last) = last {
                self.strides[last as usize].awaited = true;
            }
            if let Some(step) = next.filter(|_| self.has_started(thread)) {
                let stride = self.enter(thread, step);
                self.strides[stride as usize].action = if rank.is_some() { Action::Goal } else { Action::Stop };
            }
            if let Some(rank) = rank {
                let step = next.or(self.recording.events_of(thread).last().map(|event| sources.steps[event.index()]));
                goal_strands[rank] = step.map(|step| step.strand);
            }
        }
        self.mark_awaited();
        goal_strands.into_iter().flatten().collect()
    }

    fn has_started(&self, thread: ThreadId) -> bool {
        let fork = self.recording.sources.forks.get(&thread);
        fork.is_none_or(|&fork| {
            let parent = self.recording.trace.thread_of(fork);
            self.recording.events_of(parent).get(self.done[parent.index()]).is_none_or(|&next| fork < next)
        })
    }

    fn mark_awaited(&mut self) {
        for index in 0..self.strides.len() {
            let mut waits = std::mem::take(&mut self.strides[index].waits);
            waits.retain(|&other| self.strides[other as usize].action != Action::Goal);
            waits.iter().for_each(|&other| self.strides[other as usize].awaited = true);
            self.strides[index].waits = waits;
            let Stride { step, previous, action, ref waits, .. } = self.strides[index];
            if let Some(previous) = previous.filter(|_| step.is_late() && (action != Action::Go || !waits.is_empty())) {
                self.strides[previous as usize].awaited = true;
            }
        }
    }

    /// By thread: its first event past the prefix, up to which its inputs are fed back.
    fn horizons(&self) -> Vec<u32> {
        let next = |(thread, &done): (usize, &usize)| self.recording.events_of(ThreadId(thread as u32)).get(done);
        self.done.iter().enumerate().map(|entry| next(entry).map_or(u32::MAX, |event| event.0)).collect()
    }
}
