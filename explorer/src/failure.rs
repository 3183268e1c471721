//! The witness of a run that failed.

use racewit_trace::exploration::{Trouble, TroubleKind};
use racewit_trace::recorded::Recording;
use racewit_trace::witness::Witness;
use racewit_trace::{EventId, Kind, Schedule, Trace};

/// A witness that forces all of a run up to where a thread went wrong, or to its end if it hangs.
pub fn failure_witness(recording: &Recording, trouble: Option<&Trouble>, locations: Vec<String>) -> Witness {
    let (trace, steps) = (&recording.trace, recording.step_names());
    let last_step = |trouble: &Trouble| {
        (0..trace.len() as u32).rev().map(EventId).filter(|event| steps[event.index()].is_some()).find(|&event| {
            let thread = trace.thread_of(event);
            trace.thread_name(thread) == trouble.thread && !trace.threads[thread.index()].initialiser
        })
    };
    let plan = match trouble.filter(|trouble| trouble.kind != TroubleKind::Stuck).and_then(last_step) {
        // The thread waits at its last step as it would at a read, or the JVM would end with the prefix unfinished.
        Some(last) => {
            let first = (0..last.index()).rev().take_while(|&event| steps[event] == steps[last.index()]).last();
            recording.plan(Kind::Nondeterminism, &[last], &recorded_order(trace, first.unwrap_or(last.index())))
        }
        None => recording.plan(Kind::Failure, &[], &recorded_order(trace, trace.len())),
    };
    Witness::new(Kind::Failure, None, locations).with_plan(plan)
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
