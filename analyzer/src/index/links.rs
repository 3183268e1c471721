//! What events take from other threads in one particular order.

use std::ops::Range;

use racewit_trace::{EventId, Op, ThreadId};

use super::{Grip, Index, Step};

/// An event ran as it did because of an event of another thread.
#[derive(Clone, Copy)]
pub struct Link {
    pub event: EventId,
    pub source: EventId,
}

impl Link {
    /// The links, sorted by event, of the events in the range.
    pub fn within(links: &[Link], range: Range<EventId>) -> impl Iterator<Item = EventId> {
        let links = links[links.partition_point(|link| link.event < range.start)..].iter();
        links.take_while(move |link| link.event < range.end).map(|link| link.source)
    }
}

const RECENT_PAIRS: usize = 1024;

/// Each thread's links. A part of the order that has the sources of its events, and the forks of its threads, is
/// feasible except for its locks.
#[derive(Default)]
pub struct Links(Vec<Vec<Link>>);

impl Links {
    pub fn recorded(index: &Index) -> Self {
        Self::those(index, |_, _| true)
    }

    /// Leaves out most links that an earlier one of their thread implies. That is enough to close a prefix.
    pub fn essential(index: &Index) -> Self {
        let mut latest = vec![(ThreadId::default(), Step::default()); RECENT_PAIRS];
        Self::those(index, |thread, source| {
            let (reader, known) = &mut latest[(thread.index() * 33 + source.thread.index()) % RECENT_PAIRS];
            let is_implied = (*reader, known.thread) == (thread, source.thread) && known.event >= source.event;
            if !is_implied {
                (*reader, *known) = (thread, source);
            }
            !is_implied
        })
    }

    fn those(index: &Index, mut is_kept: impl FnMut(ThreadId, Step) -> bool) -> Self {
        let trace = index.trace;
        let mut links = vec![Vec::new(); trace.threads.len()];
        let mut last_writes = vec![None; trace.variables.len()];
        let mut last_changes = vec![None; trace.counters.len()];
        for (id, event) in trace.events() {
            let step = Step { thread: event.thread, event: id };
            let source = match event.op {
                Op::Read { variable, .. } => last_writes[variable.index()],
                Op::Update { variable, .. } => last_writes[variable.index()].replace(step),
                Op::Write { variable, .. } => {
                    last_writes[variable.index()] = Some(step);
                    None
                }
                Op::Count { counter, delta: 0, .. } | Op::Below { counter, .. } => last_changes[counter.index()],
                Op::Count { counter, .. } => last_changes[counter.index()].replace(step),
                Op::Wake { .. } => index.conditions.wakeup(id).and_then(|wakeup| wakeup.signal),
                Op::Join { child } => index.threads.last(child),
                Op::After { event, .. } => Some(index.step(event)),
                Op::Busy { lock, shared } => (index.sections.holders(lock, id))
                    .find(|holder| holder.acquire.thread != step.thread && holder.grip.excludes(Grip { lock, shared }))
                    .map(|holder| holder.acquire),
                _ => None,
            };
            if let Some(source) = source.filter(|&source| source.thread != step.thread && is_kept(step.thread, source))
            {
                links[step.thread.index()].push(Link { event: id, source: source.event });
            }
        }
        Self(links)
    }

    /// The sources of the thread's events in the range.
    pub fn sources(&self, thread: ThreadId, range: Range<EventId>) -> impl Iterator<Item = EventId> {
        Link::within(&self.0[thread.index()], range)
    }
}
