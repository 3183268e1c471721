//! What a trial changed in the order of a run, in words.

use racewit_trace::recorded::{Recording, is_jdk};
use racewit_trace::{EventId, Mode, Op, Trace, VariableId};

use crate::Trial;
use crate::schedules::Sightings;

/// How far back a thread's events are searched for what it has checked.
const REACH: usize = 256;

/// A sentence for each read that the trial has changed, and those reads with the other threads' writes on either side.
pub fn cause(trial: &Trial, recording: &Recording) -> (Vec<String>, Vec<EventId>) {
    let Some(steering) = &trial.steering else { return Default::default() };
    let sightings = Sightings::of(recording);
    let reads = steering.pins.iter().filter_map(|pin| describe(recording, sightings.read_of(pin)?));
    let (mut sentences, events): (Vec<_>, Vec<_>) = reads.unzip();
    sentences.extend(steering.missed.clone());
    (sentences, events.concat())
}

/// The last read before a step whose variable another thread has written since, and the first such write.
pub fn outdated_read(trace: &Trace, step: EventId) -> Option<(EventId, EventId)> {
    let thread = trace.thread_of(step);
    let timeline = trace.timeline(thread);
    let earlier = timeline[..timeline.partition_point(|&event| event < step)].iter().rev().take(REACH);
    earlier.copied().find_map(|read| {
        let (Op::Read { variable, mode, .. } | Op::Update { variable, mode, .. }) = trace.event(read).op else {
            return None;
        };
        let since = (read.0 + 1..step.0).map(EventId).filter(|_| mode != Mode::Silent);
        since.filter(|&it| trace.thread_of(it) != thread).find(|&it| writes(trace, it, variable)).map(|it| (read, it))
    })
}

fn writes(trace: &Trace, event: EventId, wanted: VariableId) -> bool {
    matches!(trace.event(event).op, Op::Write { variable, .. } | Op::Update { variable, .. } if variable == wanted)
}

pub(crate) fn of_handover(recording: &Recording, taker: EventId, giver: EventId) -> String {
    let trace = &recording.trace;
    let step = |event| {
        let timeline = trace.timeline(trace.thread_of(event));
        let earlier = timeline[..timeline.partition_point(|&other| other <= event)].iter().rev().take(REACH);
        let own = earlier.map(|&it| recording.frame(it)).find(|frame| !is_jdk(&frame.class));
        let (who, frame) = (trace.thread_name(trace.thread_of(event)), recording.frame(event));
        match own.filter(|_| is_jdk(&frame.class)) {
            Some(own) => format!("\"{who}\" is in {}.{} after {own}", frame.class, frame.method),
            None => format!("\"{who}\" is at {frame}"),
        }
    };
    format!("It fails where {} and goes on, while {} and has yet to take that step.", step(taker), step(giver))
}

fn describe(recording: &Recording, read: EventId) -> Option<(String, Vec<EventId>)> {
    let trace = &recording.trace;
    let (Op::Read { variable, .. } | Op::Update { variable, .. }) = trace.event(read).op else { return None };
    let writes = |&event: &EventId| writes(trace, event, variable);
    let is_others = |&write: &EventId| trace.thread_of(write) != trace.thread_of(read);
    let seen = (0..read.0).map(EventId).rfind(writes).filter(is_others);
    let missed = (read.0 + 1..trace.len() as u32).map(EventId).filter(writes).find(is_others);
    let (who, at) = (|event| trace.thread_name(trace.thread_of(event)), |event| recording.frame(event).location());
    let after = seen.map(|write| format!("after \"{}\" has written it at {}", who(write), at(write)));
    let before = missed.map(|write| format!("before \"{}\" writes it at {}", who(write), at(write)));
    let when: Vec<_> = after.into_iter().chain(before).collect();
    let when = if when.is_empty() { "before any other thread writes it".into() } else { when.join(", and ") };
    let sentence = format!(
        "It fails where \"{}\" reads {} at {} {when}.",
        who(read),
        recording.subject_at(read, variable),
        at(read)
    );
    Some((sentence, seen.into_iter().chain([read]).chain(missed).collect()))
}
