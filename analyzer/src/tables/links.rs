//! What events take from other threads in one particular order.

use std::ops::Range;

use racewit_trace::{EventId, Op, ThreadId};

use super::{LockHold, Tables, ThreadEvent};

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
pub struct Links {
    all: Vec<Vec<Link>>,
    /// Without most links that an earlier one of their thread implies.
    essential: Vec<Vec<Link>>,
}

impl Links {
    pub fn recorded(tables: &Tables) -> Self {
        Self::new(tables, true)
    }

    /// Only what it takes to close a prefix.
    pub fn essential(tables: &Tables) -> Self {
        Self::new(tables, false)
    }

    fn new(tables: &Tables, keeps_all: bool) -> Self {
        let trace = tables.trace;
        let [mut all, mut essential] = std::array::from_fn(|_| vec![Vec::new(); trace.threads.len()]);
        let mut latest = vec![(ThreadId::default(), ThreadEvent::default()); RECENT_PAIRS];
        let mut last_writes = vec![None; trace.variables.len()];
        let mut last_changes = vec![None; trace.counters.len()];
        for (id, event) in trace.events() {
            let step = ThreadEvent { thread: event.thread, event: id };
            let source = match event.op {
                Op::Read { variable, .. } => last_writes[variable.index()],
                Op::Update { variable, .. } => last_writes[variable.index()].replace(step),
                Op::Write { variable, .. } => {
                    last_writes[variable.index()] = Some(step);
                    None
                }
                Op::Count { counter, delta: 0, .. } | Op::Below { counter, .. } => last_changes[counter.index()],
                Op::Count { counter, .. } => last_changes[counter.index()].replace(step),
                Op::Wake { .. } => tables.conditions.wakeup(id).and_then(|wakeup| wakeup.signal),
                Op::Join { child } => tables.threads.last(child),
                Op::After { event, .. } => Some(tables.step(event)),
                Op::Busy { lock, shared } => (tables.sections.holders(lock, id))
                    .find(|holder| {
                        holder.acquire.thread != step.thread && holder.hold.excludes(LockHold { lock, shared })
                    })
                    .map(|holder| holder.acquire),
                _ => None,
            };
            let Some(source) = source.filter(|source| source.thread != step.thread) else { continue };
            let link = Link { event: id, source: source.event };
            if keeps_all {
                all[step.thread.index()].push(link);
            }
            let (reader, known) = &mut latest[(step.thread.index() * 33 + source.thread.index()) % RECENT_PAIRS];
            if (*reader, known.thread) != (step.thread, source.thread) || known.event < source.event {
                (*reader, *known) = (step.thread, source);
                essential[step.thread.index()].push(link);
            }
        }
        Self { all, essential }
    }

    /// The sources of the thread's events in the range. Only [`Self::recorded`] has them.
    pub fn sources(&self, thread: ThreadId, range: Range<EventId>) -> impl Iterator<Item = EventId> {
        Link::within(&self.all[thread.index()], range)
    }

    /// Likewise, less some that lie before a source of an earlier event of the thread.
    pub fn essential_sources(&self, thread: ThreadId, range: Range<EventId>) -> impl Iterator<Item = EventId> {
        Link::within(&self.essential[thread.index()], range)
    }
}
