//! Who waits for whom at the end of a witness.

use racewit_trace::{EventId, Op, ThreadId};

use super::state::State;
use crate::Want;

/// What the event waits for and the threads that it cannot go on without, if there are any.
pub fn blockers(state: &State, event: EventId) -> Option<(Want, Vec<ThreadId>)> {
    let thread = state.trace.thread_of(event);
    let owners = |lock, shared| (Want::Lock(lock), state.owners(thread, lock, shared).collect());
    let (want, by): (_, Vec<_>) = match state.trace.event(event).op {
        Op::Acquire { lock, shared: true, blocking: true } if state.trace.queueing_locks.contains(&lock) => {
            let writing = Op::Acquire { lock, shared: false, blocking: true };
            let threads = (0..state.trace.threads.len() as u32).map(ThreadId);
            let writers =
                threads.filter(|&it| state.next(it).is_some_and(|next| state.trace.event(next).op == writing));
            (Want::Lock(lock), state.owners(thread, lock, true).chain(writers).collect())
        }
        Op::Acquire { lock, shared, blocking: true } => owners(lock, shared),
        Op::Wake { lock, .. } => owners(lock, false),
        Op::Join { child } if !state.has_finished(child) => (Want::End(child), vec![child]),
        Op::After { event, blocking: true } if !state.has_run(event) => {
            (Want::Event(event), vec![state.trace.thread_of(event)])
        }
        _ => return None,
    };
    (!by.is_empty()).then_some((want, by))
}
