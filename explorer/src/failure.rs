//! The witness of a run that failed.

use racewit_trace::exploration::{Trouble, TroubleKind};
use racewit_trace::recorded::Recording;
use racewit_trace::witness::Witness;
use racewit_trace::{EventId, Kind, Schedule, Trace};

/// A witness that forces all of a run up to where it went wrong: in one thread, or in all those that are stuck.
pub fn failure_witness(recording: &Recording, troubles: &[&Trouble], locations: Vec<String>) -> Witness {
    let trace = &recording.trace;
    let named = recording.step_names();
    let last_step = |trouble: &&Trouble| {
        let mut events = (0..trace.len() as u32).rev().map(EventId).filter(|event| named[event.index()].is_some());
        events.find(|&event| {
            let thread = trace.thread_of(event);
            trace.thread_name(thread) == trouble.thread && !trace.threads[thread.index()].initialiser
        })
    };
    let events: Vec<EventId> = troubles.iter().filter_map(last_step).collect();
    let is_stuck = |trouble: &&Trouble| trouble.kind == TroubleKind::Stuck;
    let (kind, plan) = match events[..] {
        [_, ..] if troubles.iter().all(is_stuck) => {
            (Kind::Deadlock, recording.plan(Kind::Deadlock, &events, &recorded_order(trace, trace.len())))
        }
        // The thread waits at its last step as it would at a read, or the JVM would end with the prefix unfinished.
        [last, ..] => {
            let first = (0..last.index()).rev().take_while(|&event| named[event] == named[last.index()]).last();
            let prefix = recorded_order(trace, first.unwrap_or(last.index()));
            (Kind::Failure, recording.plan(Kind::Nondeterminism, &[last], &prefix))
        }
        [] => (Kind::Failure, recording.plan(Kind::Failure, &[], &recorded_order(trace, trace.len()))),
    };
    Witness::new(kind, None, locations).with_plan(plan)
}

fn recorded_order(trace: &Trace, events: usize) -> Schedule {
    let mut schedule = Schedule::new();
    for (_, event) in trace.events().take(events) {
        match schedule.last_mut() {
            Some((thread, count)) if *thread == event.thread => *count += 1,
            _ => schedule.push((event.thread, 1)),
        }
    }
    schedule
}
