//! Whether threads wait for each other in a cycle at the end of a witness.

use itertools::Itertools;
use racewit_trace::{Awaited, EventId, Standoff};

use crate::Want;
use crate::checker::{State, blockers, require};

pub fn cycle(state: &State, cycle: &[EventId]) -> Option<Vec<(EventId, Want)>> {
    let threads: Vec<_> = cycle.iter().map(|&event| state.trace.thread_of(event)).collect();
    // An initialiser runs on the thread that joins it, so a cycle needs two threads besides.
    require(threads.iter().filter(|thread| !state.trace.threads[thread.index()].initialiser).unique().count() > 1)?;
    let links = cycle.iter().zip(threads.iter().cycle().skip(1));
    links
        .map(|(&event, next)| blockers(state, event).filter(|(_, by)| by.contains(next)).map(|(want, _)| (event, want)))
        .collect()
}

pub fn standoff(state: &State, standoff: &Standoff) -> Option<Vec<(EventId, Want)>> {
    require(standoff.events.iter().all_unique())?;
    require(standoff.unstarted.iter().all(|&thread| !state.has_started(thread)))?;
    let want = |event, next, awaited| match awaited {
        Awaited::Lock { lock, shared } => {
            let mut owners = state.owners(state.trace.thread_of(event), lock, shared);
            owners.contains(&state.trace.thread_of(next)).then_some(Want::Lock(lock))
        }
        Awaited::End(thread) => Some(Want::End(thread)),
        Awaited::Result => Some(Want::Event(next)),
    };
    let links = standoff.events.iter().circular_tuple_windows().zip(&standoff.wants);
    links.map(|((&event, &next), &awaited)| Some((event, want(event, next, awaited)?))).collect()
}
