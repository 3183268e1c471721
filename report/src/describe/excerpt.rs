//! Choosing the few steps of a witness that a reader needs to see.

use std::collections::BTreeSet;
use std::mem;

use racewit_analyzer::Finding;
use racewit_trace::{ConditionId, CounterId, EventId, Kind, LockId, Mode, Op, ThreadId, Trace, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::survey::around;

/// How far from a critical event its thread is searched for steps to show.
const REACH: usize = 256;
/// How many of the steps before a critical event are shown whatever they do.
const LAST_STEPS: usize = 2;
/// How many steps on what the finding's threads have in common are shown before it, and how many after it.
const CONTACTS_BEFORE: usize = 3;
const CONTACTS_AFTER: usize = 1;
/// How many of the witness's last turns are shown.
const TURNS: usize = 4;

/// The events that a picture shows.
pub(super) struct Excerpt {
    /// In the recorded order.
    pub events: Vec<EventId>,
    /// Those that the witness runs, in its order, each with the number of steps before it.
    pub witnessed: Vec<(EventId, u64)>,
    /// The length of the witness.
    pub length: u64,
    /// The last turns of the witness.
    pub turns: Vec<Turn>,
}

/// Steps of one thread, with none of another shown thread between them.
pub(super) struct Turn {
    pub thread: ThreadId,
    /// How many of the thread's events have run at its end.
    done: usize,
    pub steps: u64,
    /// The steps since the turn before that belong to no shown turn.
    pub unshown: u64,
}

impl Turn {
    /// Whether the event is one of its steps.
    pub fn has(&self, trace: &Trace, event: EventId) -> bool {
        trace.timeline(self.thread)[self.done - self.steps as usize..self.done].binary_search(&event).is_ok()
    }

    /// Its last step that is worth showing.
    pub fn last(&self, trace: &Trace) -> Option<EventId> {
        let steps = trace.timeline(self.thread)[..self.done].iter().rev().take(REACH.min(self.steps as usize));
        steps.copied().find(|&event| is_visible(trace, event))
    }
}

impl Excerpt {
    pub fn new(trace: &Trace, finding: &Finding) -> Self {
        let principals = principal_events(trace, finding);
        let turns = last_turns(trace, finding, &principals);
        let mut chosen: BTreeSet<_> = turns.iter().filter_map(|turn| turn.last(trace)).collect();
        let common = common_ground(trace, finding, &principals);
        let is_contact = |&&event: &&EventId| ground(trace, finding, event).is_some_and(|it| common.contains(&it));
        for &event in &principals {
            let (before, from) = around(trace, event);
            chosen.insert(event);
            chosen.extend(before.iter().rev().take(REACH).filter(|&&it| is_visible(trace, it)).take(LAST_STEPS));
            chosen.extend(before.iter().rev().take(REACH).filter(is_contact).take(CONTACTS_BEFORE));
            chosen.extend(from.iter().skip(1).take(REACH).filter(is_contact).take(CONTACTS_AFTER));
            chosen.extend(trace.fork_of(trace.thread_of(event)).filter(|_| before.len() < REACH));
        }
        chosen.extend(finding.held.iter().flatten().map(|hold| hold.acquire));
        let other_ends: Vec<_> = chosen.iter().filter_map(|&event| other_end(trace, event)).collect();
        chosen.extend(other_ends);

        let events: Vec<_> = chosen.into_iter().collect();
        let (witnessed, length) = place_in_witness(trace, finding, &events);
        Self { events, witnessed, length, turns }
    }
}

/// Something through which two threads can meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Ground {
    Variable(VariableId),
    Lock(LockId),
    Condition(ConditionId),
    Counter(CounterId),
}

/// What more than one of the finding's threads uses near its event.
fn common_ground(trace: &Trace, finding: &Finding, principals: &[EventId]) -> FxHashSet<Ground> {
    let (mut first_users, mut common) = (FxHashMap::default(), FxHashSet::default());
    for &event in principals {
        let ((before, from), thread) = (around(trace, event), trace.thread_of(event));
        let near = before.iter().rev().take(REACH).chain(from.iter().take(REACH));
        let grounds = near.filter_map(|&event| ground(trace, finding, event));
        common.extend(grounds.filter(|&ground| *first_users.entry(ground).or_insert(thread) != thread));
    }
    common
}

/// Plain variables other than the finding's are too many to show.
fn ground(trace: &Trace, finding: &Finding, event: EventId) -> Option<Ground> {
    match trace.event(event).op {
        Op::Read { variable, mode, .. } | Op::Write { variable, mode, .. } | Op::Update { variable, mode, .. } => {
            (mode == Mode::Volatile || finding.variable == Some(variable)).then_some(Ground::Variable(variable))
        }
        Op::Acquire { lock, .. } | Op::Release { lock, .. } | Op::Busy { lock, .. } => Some(Ground::Lock(lock)),
        Op::Wait { condition, .. } | Op::Wake { condition, .. } => Some(Ground::Condition(condition)),
        Op::Notify { condition } | Op::NotifyAll { condition } => Some(Ground::Condition(condition)),
        Op::Count { counter, .. } | Op::Below { counter, .. } => Some(Ground::Counter(counter)),
        Op::Fork { .. } | Op::Join { .. } | Op::After { .. } | Op::InOrder { .. } | Op::Mark => None,
    }
}

/// The release of an acquire, the acquire of a release, or what an event waits for.
fn other_end(trace: &Trace, event: EventId) -> Option<EventId> {
    let (before, from) = around(trace, event);
    match trace.event(event).op {
        Op::Acquire { lock, .. } | Op::Wake { lock, .. } => balance(trace, lock, 1, from.iter().skip(1)),
        Op::Release { lock, .. } | Op::Wait { lock, .. } => balance(trace, lock, -1, before.iter().rev()),
        Op::After { event, .. } => Some(event).filter(|&it| is_visible(trace, it)),
        Op::Join { child } => trace.timeline(child).iter().rev().take(REACH).copied().find(|&it| is_visible(trace, it)),
        _ => None,
    }
}

/// The first of some events at which a lock's depth comes to zero.
fn balance<'a>(
    trace: &Trace,
    wanted: LockId,
    mut depth: i32,
    events: impl Iterator<Item = &'a EventId>,
) -> Option<EventId> {
    events.take(64 * REACH).copied().find(|&event| {
        match trace.event(event).op {
            Op::Acquire { lock, .. } if lock == wanted => depth += 1,
            Op::Release { lock, .. } if lock == wanted => depth -= 1,
            Op::Wait { lock, .. } | Op::Wake { lock, .. } if lock == wanted => depth = 0,
            _ => {}
        }
        depth == 0
    })
}

/// In a long witness, the last switches of all are mostly between threads that have no part in the finding. There,
/// only the turns of those that do are kept. Class initialisers are no threads to a reader, and count for nothing.
fn last_turns(trace: &Trace, finding: &Finding, principals: &[EventId]) -> Vec<Turn> {
    let is_initialiser = |thread: ThreadId| trace.threads[thread.index()].initialiser;
    let mut done: Vec<(ThreadId, usize)> = principals.iter().map(|&it| (trace.thread_of(it), 0)).collect();
    if finding.schedule.len() <= TURNS {
        let threads = finding.schedule.iter().map(|&(thread, _)| thread);
        done.extend(threads.filter(|&thread| !is_initialiser(thread)).map(|thread| (thread, 0)));
    }
    let (mut turns, mut unshown) = (Vec::<Turn>::new(), 0);
    for &(thread, steps) in finding.schedule.iter().filter(|&&(_, steps)| steps > 0) {
        let Some((_, done)) = done.iter_mut().find(|(other, _)| *other == thread) else {
            unshown += if is_initialiser(thread) { 0 } else { u64::from(steps) };
            continue;
        };
        *done += steps as usize;
        let mut turn = Turn { thread, unshown: mem::take(&mut unshown), steps: steps.into(), done: *done };
        if let Some(same) = turns.pop_if(|last| last.thread == thread) {
            turn = Turn { unshown: same.unshown + turn.unshown, steps: same.steps + turn.steps, ..turn };
        }
        turns.push(turn);
        if turns.len() > TURNS {
            let oldest = turns.remove(0);
            turns[0].unshown += oldest.unshown + oldest.steps;
        }
    }
    turns
}

/// The finding's events, the writes that it compares, and the signal that it loses.
fn principal_events(trace: &Trace, finding: &Finding) -> Vec<EventId> {
    let writes = finding.writes.iter().flat_map(|writes| [writes.recorded, writes.other]).flatten();
    let signal = finding.events.first().filter(|_| finding.kind == Kind::LostWakeup).and_then(|&wake| {
        let Op::Wake { condition, .. } = trace.event(wake).op else { return None };
        let wait = around(trace, wake).0.last()?;
        let signals = [Op::Notify { condition }, Op::NotifyAll { condition }];
        (wait.0..wake.0).map(EventId).find(|&event| signals.contains(&trace.event(event).op))
    });
    finding.events.iter().copied().chain(writes).chain(signal).collect()
}

/// Whether an event is the program's own doing, and not the bookkeeping of the JDK or the recorder.
fn is_visible(trace: &Trace, event: EventId) -> bool {
    match trace.event(event).op {
        Op::Read { mode, .. } | Op::Write { mode, .. } | Op::Update { mode, .. } => mode != Mode::Silent,
        Op::Fork { child } | Op::Join { child } => !trace.threads[child.index()].initialiser,
        Op::After { .. } => trace.ties.binary_search(&event).is_err(),
        Op::InOrder { .. } | Op::Mark => false,
        _ => true,
    }
}

fn place_in_witness(trace: &Trace, finding: &Finding, events: &[EventId]) -> (Vec<(EventId, u64)>, u64) {
    /// A thread's steps so far, and the chosen events still to come with their indices, the next one last.
    type Lane = (u64, Vec<(u64, EventId)>);
    let mut lanes = FxHashMap::<ThreadId, Lane>::default();
    for &event in events.iter().rev() {
        let index = around(trace, event).0.len() as u64;
        lanes.entry(trace.thread_of(event)).or_default().1.push((index, event));
    }
    let (mut placed, mut length) = (Vec::new(), 0);
    for &(thread, steps) in &finding.schedule {
        if let Some((done, pending)) = lanes.get_mut(&thread) {
            let end = *done + u64::from(steps);
            while let Some((index, event)) = pending.pop_if(|(index, _)| *index < end) {
                placed.push((event, length + index - *done));
            }
            *done = end;
        }
        length += u64::from(steps);
    }
    (placed, length)
}
