//! The steps of a run that another thread's could come before.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Pattern;
use crate::recorded::{Recording, TroubleKind};
use crate::witness::Origin;
use crate::{Event, EventId, LockId, Mode, Op, ThreadId, VariableId};

/// So many are kept for one test and two places.
const INSTANCES: usize = 4;
/// A step is paired with so many earlier uses of its variable.
const USES: usize = 8;
/// How far a thread's events are searched for its next step.
const REACH: usize = 64;

/// A step to hold, and one that is to pass it.
pub(super) struct Pair {
    pub pattern: Pattern,
    pub held: EventId,
    pub passer: EventId,
    pub variable: Option<VariableId>,
}

/// The pairs among the steps that `is_own` accepts, in the order of the run.
pub(super) fn pairs(recording: &Recording, is_own: &impl Fn(EventId) -> bool) -> Vec<Pair> {
    let failures = recording.summary.troubles.iter().filter(|trouble| trouble.kind == TroubleKind::FailedTest);
    let failed_tests = failures.filter_map(|it| recording.owner_of(recording.last_step_before(it)?)).collect();
    let mut walk = Walk { failed_tests, ..Walk::default() };
    for (id, event) in recording.trace.events() {
        if is_own(id) {
            walk.calls.insert(event.thread, None);
            walk.pair(recording, id, event, is_own);
        } else {
            walk.pair_calls(recording, id, event);
        }
        walk.synchronise(recording, id, event);
    }
    walk.pairs
}

/// The first of a thread's steps after an event at which it can be held.
pub(super) fn next_step(
    recording: &Recording,
    thread: ThreadId,
    after: EventId,
    is_own: &impl Fn(EventId) -> bool,
) -> Option<EventId> {
    let trace = &recording.trace;
    let can_wait = |&event: &EventId| can_wait_at(trace.event(event).op) && is_own(event);
    let is_same = |event| {
        let (step, before) = (trace.step(event), trace.step(after));
        (step.logical(), step.place(), step.visit) == (before.logical(), before.place(), before.visit)
    };
    let timeline = trace.timeline(thread);
    let later = &timeline[timeline.partition_point(|&event| event <= after)..];
    later.iter().take(REACH).copied().filter(can_wait).find(|&event| !is_same(event))
}

/// The last step that `is_own` accepts before an event, in its thread.
pub(super) fn last_step(recording: &Recording, before: EventId, is_own: &impl Fn(EventId) -> bool) -> Option<EventId> {
    let timeline = recording.trace.timeline(recording.trace.thread_of(before));
    let earlier = &timeline[..timeline.partition_point(|&event| event < before)];
    earlier.iter().rev().take(REACH).copied().find(|&event| is_own(event))
}

/// A step in the project's own code.
#[derive(Clone)]
struct Use {
    event: EventId,
    /// The locks of its thread, the outermost first, each with the step that took it.
    locks: Rc<[(LockId, EventId)]>,
    writes: bool,
    /// For a write: its thread's last read of the variable, unless it has written it since.
    check: Option<EventId>,
}

#[derive(Default)]
struct Walk {
    /// By thread.
    locks: FxHashMap<ThreadId, Rc<[(LockId, EventId)]>>,
    /// By variable: its last few uses.
    last: FxHashMap<VariableId, Vec<Use>>,
    /// By thread that has run own code: the first step of the call that it has made since, if any.
    calls: FxHashMap<ThreadId, Option<EventId>>,
    /// By variable: the last such call that has read it, and the last that has written it.
    last_calls: FxHashMap<VariableId, [Option<EventId>; 2]>,
    /// The last read of a variable by a thread that has not written it since.
    checks: FxHashMap<(ThreadId, VariableId), EventId>,
    failed_tests: FxHashSet<u32>,
    releases: FxHashMap<LockId, EventId>,
    /// By two threads: the latest event of the second that the first has waited for.
    awaited: FxHashMap<(ThreadId, ThreadId), EventId>,
    pairs: Vec<Pair>,
    /// By test and places: the held steps of those.
    known: FxHashMap<(Option<u32>, u32, u32), Vec<EventId>>,
}

impl Walk {
    /// Pairs a step with the earlier ones that it conflicts with.
    fn pair(&mut self, recording: &Recording, id: EventId, event: Event, is_own: &impl Fn(EventId) -> bool) {
        let (variable, writes) = match event.op {
            Op::Read { variable, mode, .. } if mode != Mode::Silent => (variable, false),
            Op::Write { variable, .. } | Op::Update { variable, .. } => (variable, true),
            op => {
                let earlier = match op {
                    Op::After { event, blocking: false } => Some(event),
                    Op::Acquire { lock, blocking: false, .. } => self.releases.get(&lock).copied(),
                    _ => None,
                };
                if let Some(earlier) = earlier.filter(|&it| is_own(it) && self.can_pass(recording, id, it)) {
                    self.add(recording, Pattern::Reversal, earlier, id, None);
                }
                return;
            }
        };
        let mut uses = self.last.remove(&variable).unwrap_or_default();
        let key = (event.thread, variable);
        let check = if writes { self.checks.remove(&key) } else { self.checks.insert(key, id).and(None) };
        // A test that has failed had the order that it takes, and a hold keeps that.
        let has_failed = recording.owner_of(id).is_some_and(|test| self.failed_tests.contains(&test));
        if let Some(read) = uses
            .iter()
            .rfind(|it| !it.writes)
            .filter(|it| has_failed && check.is_some() && self.can_pass(recording, id, it.event))
        {
            self.add(recording, Pattern::CheckThenAct, id, read.event, Some(variable));
        }
        let locks = self.locks.get(&event.thread).cloned().unwrap_or_default();
        for earlier in uses.iter().rev().filter(|it| writes || it.writes) {
            // Inside a lock that the other thread needs, a hold would keep both where they are.
            let section = earlier.locks.iter().find(|(lock, _)| locks.iter().any(|(own, _)| own == lock));
            let held = section.map_or(earlier.event, |&(_, acquire)| acquire);
            if recording.trace.step(held).visit != 0 && self.can_pass(recording, id, held) {
                let logical = &recording.sources.logical_threads[recording.trace.step(id).logical() as usize];
                let pattern = match logical.origin {
                    Origin::Thread(_) | Origin::Test(_) if !writes => Pattern::NoWait,
                    _ if earlier.check.is_some_and(|check| check < held) => Pattern::CheckThenAct,
                    _ => Pattern::Reversal,
                };
                if self.add(recording, pattern, held, id, Some(variable)) {
                    let done = section.and_then(|(lock, _)| release_after(recording, earlier.event, *lock));
                    let thread = recording.trace.thread_of(held);
                    if let Some(next) = next_step(recording, thread, done.unwrap_or(earlier.event), is_own) {
                        self.add(recording, Pattern::Preemption, next, id, None);
                    }
                }
            }
        }
        if uses.len() == USES {
            // The last write stays, however often it is read.
            uses.remove(usize::from(uses[0].writes && !writes && uses[1..].iter().all(|it| !it.writes)));
        }
        uses.push(Use { event: id, locks, writes, check });
        self.last.insert(variable, uses);
    }

    /// Pairs calls into the JDK or a dependency that conflict inside, such as a pool's `submit` and its `shutdown`.
    fn pair_calls(&mut self, recording: &Recording, id: EventId, Event { thread, op, .. }: Event) {
        let Some(call) = self.calls.get_mut(&thread) else { return };
        if call.is_none() && recording.trace.step(id).visit != 0 && can_wait_at(op) {
            *call = Some(id);
        }
        let (Some(call), Op::Read { variable, .. } | Op::Write { variable, .. } | Op::Update { variable, .. }) =
            (*call, op)
        else {
            return;
        };
        let (last, writes) = (self.last_calls.entry(variable).or_default(), !matches!(op, Op::Read { .. }));
        let earlier = [last[0].filter(|_| writes), last[1]];
        last[usize::from(writes)] = Some(call);
        for earlier in earlier.into_iter().flatten() {
            if self.can_pass(recording, id, earlier) {
                self.add(recording, Pattern::Calls, earlier, call, None);
            }
        }
    }

    /// Gives false if there are enough like it.
    fn add(
        &mut self,
        recording: &Recording,
        pattern: Pattern,
        held: EventId,
        passer: EventId,
        variable: Option<VariableId>,
    ) -> bool {
        let place = |event| recording.trace.step(event).place();
        let known = self.known.entry((recording.owner_of(held), place(held), place(passer))).or_default();
        let is_wanted = known.len() < INSTANCES && !known.contains(&held);
        known.extend(is_wanted.then_some(held));
        self.pairs.extend(is_wanted.then_some(Pair { pattern, held, passer, variable }));
        is_wanted
    }

    /// Only a direct wait is known to forbid it. Any other costs a try.
    fn can_pass(&self, recording: &Recording, later: EventId, earlier: EventId) -> bool {
        let trace = &recording.trace;
        let (thread, other) = (trace.thread_of(later), trace.thread_of(earlier));
        let forks = std::iter::successors(trace.fork_of(thread), |&fork| trace.fork_of(trace.thread_of(fork)));
        thread != other
            && !matches!(
                recording.sources.logical_threads[trace.step(earlier).logical() as usize].origin,
                Origin::Initialiser(_)
            )
            && recording.owner_of(later) == recording.owner_of(earlier)
            && self.awaited.get(&(thread, other)).is_none_or(|&awaited| awaited < earlier)
            && !forks.take_while(|&fork| earlier < fork).any(|fork| trace.thread_of(fork) == other)
    }

    fn synchronise(&mut self, recording: &Recording, id: EventId, Event { thread, op, .. }: Event) {
        match op {
            Op::Acquire { lock, .. } => {
                let locks = self.locks.entry(thread).or_default();
                *locks = locks.iter().copied().chain([(lock, id)]).collect();
            }
            Op::Release { lock, .. } => {
                let locks = self.locks.entry(thread).or_default();
                if let Some(innermost) = locks.iter().rposition(|&(other, _)| other == lock) {
                    *locks = [&locks[..innermost], &locks[innermost + 1..]].concat().into();
                }
                self.releases.insert(lock, id);
            }
            Op::Join { child } => _ = self.awaited.insert((thread, child), id),
            Op::After { event, blocking: true } => {
                let awaited = self.awaited.entry((thread, recording.trace.thread_of(event))).or_insert(event);
                *awaited = event.max(*awaited);
            }
            _ => {}
        }
    }
}

fn release_after(recording: &Recording, event: EventId, held: LockId) -> Option<EventId> {
    let timeline = recording.trace.timeline(recording.trace.thread_of(event));
    let releases = |&it: &EventId| matches!(recording.trace.event(it).op, Op::Release { lock, .. } if lock == held);
    timeline[timeline.partition_point(|&other| other <= event)..].iter().take(REACH).copied().find(releases)
}

fn can_wait_at(op: Op) -> bool {
    !matches!(op, Op::Release { .. } | Op::Wake { .. } | Op::Join { .. } | Op::Mark)
}
