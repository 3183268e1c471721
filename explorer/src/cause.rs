//! What a trial changed in the order of a run, in words.

use racewit_trace::recorded::Recording;
use racewit_trace::{EventId, Op};

use crate::Trial;
use crate::schedules::Sightings;

/// A sentence for each read that the trial has changed, with the other threads' writes on either side of it.
pub fn cause(trial: &Trial, recording: &Recording) -> Vec<String> {
    let Some(steering) = &trial.steering else { return Vec::new() };
    let sightings = Sightings::of(recording);
    let reads = steering.pins.iter().filter_map(|pin| describe(recording, sightings.read_of(pin)?));
    reads.chain(steering.missed.clone()).collect()
}

pub(crate) fn of_handover(recording: &Recording, taker: EventId, giver: EventId) -> String {
    let trace = &recording.trace;
    let step = |event| format!("\"{}\" is at {}", trace.thread_name(trace.thread_of(event)), recording.frame(event));
    format!("It fails where {} and goes on, while {} and has yet to take that step.", step(taker), step(giver))
}

fn describe(recording: &Recording, read: EventId) -> Option<String> {
    let trace = &recording.trace;
    let (Op::Read { variable, .. } | Op::Update { variable, .. }) = trace.event(read).op else { return None };
    let writes = |&event: &EventId| matches!(trace.event(event).op, Op::Write { variable: to, .. } | Op::Update { variable: to, .. } if to == variable);
    let is_others = |&write: &EventId| trace.thread_of(write) != trace.thread_of(read);
    let seen = (0..read.0).map(EventId).rfind(writes).filter(is_others);
    let missed = (read.0 + 1..trace.len() as u32).map(EventId).filter(writes).find(is_others);
    let (who, at) = (|event| trace.thread_name(trace.thread_of(event)), |event| recording.frame(event).location());
    let after = seen.map(|write| format!("after \"{}\" has written it at {}", who(write), at(write)));
    let before = missed.map(|write| format!("before \"{}\" writes it at {}", who(write), at(write)));
    let when: Vec<_> = after.into_iter().chain(before).collect();
    let when = if when.is_empty() { "before any other thread writes it".into() } else { when.join(", and ") };
    Some(format!("It fails where \"{}\" reads {} at {} {when}.", who(read), trace.variable_name(variable), at(read)))
}
