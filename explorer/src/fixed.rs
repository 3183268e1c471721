//! What a schedule could change in a run, though every prediction keeps it as it was.
//!
//! The search changes what reads see. It does not change the outcome of a `tryLock` or of a timed wait. Of the steps
//! that only the JDK's models and the JDK's own variables tell of, it only has some come sooner.

use std::collections::BTreeSet;

use racewit_trace::recorded::Recording;
use racewit_trace::{Event, EventId, Mode, Op, Patience};
use rustc_hash::FxHashMap;

/// More of them would say nothing new.
const MAX_LISTED: usize = 3;

/// The locations of the first few such steps.
pub fn orders(recording: &Recording) -> BTreeSet<String> {
    let trace = &recording.trace;
    // By channel and by variable: the last thread that changed it.
    let (mut publishers, mut writers) = (FxHashMap::default(), FxHashMap::default());
    let is_fixed = |&(_, Event { thread, op, .. }): &(EventId, Event)| {
        let is_other = |other: Option<&_>| other.is_some_and(|&other| other != thread);
        match op {
            Op::Busy { .. } | Op::Below { .. } | Op::Acquire { blocking: false, .. } => true,
            Op::Wait { patience, .. } => patience == Patience::Timed,
            Op::InOrder { channel, .. } => is_other(publishers.insert(channel, thread).as_ref()),
            Op::Read { variable, mode: Mode::Silent, .. } => {
                !trace.threads[thread.index()].initialiser && is_other(writers.get(&variable))
            }
            Op::Write { variable, .. } | Op::Update { variable, .. } => {
                let before = writers.insert(variable, thread);
                matches!(op, Op::Update { mode: Mode::Silent, .. }) && is_other(before.as_ref())
            }
            _ => false,
        }
    };
    trace.events().filter(is_fixed).map(|(event, _)| recording.frame(event).location()).take(MAX_LISTED).collect()
}
