//! Choosing the few steps of a witness that a reader needs to see.

use std::collections::BTreeSet;
use std::mem;

use racewit_analyzer::Finding;
use racewit_trace::{EventId, LockId, Mode, Op, ThreadId, Trace};
use rustc_hash::FxHashMap;

use super::survey::Survey;

/// How far from a critical event its thread is searched for steps to show.
const REACH: usize = 256;
/// How many of the steps before a critical event are shown whatever they do, and how many synchronising ones.
const LAST_STEPS: usize = 2;
const LAST_SYNCHRONISATIONS: usize = 4;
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
    thread: ThreadId,
    /// How many of the thread's events have run at its end.
    done: usize,
    pub steps: u64,
    /// The steps since the turn before that belong to no shown turn.
    pub unshown: u64,
}

impl Turn {
    pub fn last(&self, survey: &Survey) -> EventId {
        survey.timeline(self.thread)[self.done - 1]
    }
}

impl Excerpt {
    pub fn new(trace: &Trace, survey: &Survey, finding: &Finding) -> Self {
        let turns = last_turns(trace, finding);
        let mut chosen: BTreeSet<_> = turns.iter().map(|turn| turn.last(survey)).collect();
        for event in principal_events(finding) {
            let (before, from) = survey.around(trace, event);
            chosen.insert(event);
            chosen.extend(before.iter().rev().take(LAST_STEPS));
            let synchronising = before.iter().rev().take(REACH).filter(|&&it| synchronises(trace, finding, it));
            chosen.extend(synchronising.take(LAST_SYNCHRONISATIONS));
            chosen.extend(from.iter().skip(1).take(LAST_STEPS).find(|&&it| synchronises(trace, finding, it)));
            chosen.extend(survey.fork_of(trace.thread_of(event)));
        }
        chosen.extend(finding.held.iter().flatten().map(|hold| hold.acquire));
        let other_ends: Vec<_> = chosen.iter().filter_map(|&event| other_end(trace, survey, event)).collect();
        chosen.extend(other_ends);

        let events: Vec<_> = chosen.into_iter().collect();
        let (witnessed, length) = place_in_witness(trace, survey, finding, &events);
        Self { events, witnessed, length, turns }
    }
}

/// Whether an event can order threads, or touches the finding's variable.
fn synchronises(trace: &Trace, finding: &Finding, event: EventId) -> bool {
    match trace.event(event).op {
        Op::Read { variable, mode, .. } | Op::Write { variable, mode, .. } | Op::Update { variable, mode, .. } => {
            mode == Mode::Volatile || finding.variable == Some(variable)
        }
        Op::Mark | Op::InOrder { .. } => false,
        _ => true,
    }
}

/// The release of an acquire, the acquire of a release, or what an event waits for.
fn other_end(trace: &Trace, survey: &Survey, event: EventId) -> Option<EventId> {
    let (before, from) = survey.around(trace, event);
    match trace.event(event).op {
        Op::Acquire { lock, .. } | Op::Wake { lock, .. } => balance(trace, lock, 1, from.iter().skip(1)),
        Op::Release { lock, .. } | Op::Wait { lock, .. } => balance(trace, lock, -1, before.iter().rev()),
        Op::After { event, .. } => Some(event),
        Op::Join { child } => survey.timeline(child).last().copied(),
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
/// only the turns of those that do are kept.
fn last_turns(trace: &Trace, finding: &Finding) -> Vec<Turn> {
    let mut done: Vec<(ThreadId, usize)> = principal_events(finding).map(|it| (trace.thread_of(it), 0)).collect();
    if finding.schedule.len() <= TURNS {
        done.extend(finding.schedule.iter().map(|&(thread, _)| (thread, 0)));
    }
    let (mut turns, mut unshown) = (Vec::<Turn>::new(), 0);
    for &(thread, steps) in finding.schedule.iter().filter(|&&(_, steps)| steps > 0) {
        let Some((_, done)) = done.iter_mut().find(|(other, _)| *other == thread) else {
            unshown += u64::from(steps);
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

/// The finding's events, and the writes that it compares.
fn principal_events(finding: &Finding) -> impl Iterator<Item = EventId> {
    let writes = finding.writes.iter().flat_map(|writes| [writes.recorded, writes.other]).flatten();
    finding.events.iter().copied().chain(writes)
}

fn place_in_witness(
    trace: &Trace,
    survey: &Survey,
    finding: &Finding,
    events: &[EventId],
) -> (Vec<(EventId, u64)>, u64) {
    /// A thread's steps so far, and the chosen events still to come with their indices, the next one last.
    type Lane = (u64, Vec<(u64, EventId)>);
    let mut lanes = FxHashMap::<ThreadId, Lane>::default();
    for &event in events.iter().rev() {
        let index = survey.around(trace, event).0.len() as u64;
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
