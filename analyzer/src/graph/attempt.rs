//! Runs the events of an order graph, as near to the recorded order as it can.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use itertools::Itertools;
use racewit_trace::{EventId, ThreadId};
use rustc_hash::FxHashMap;

use super::edges::Graph;
use crate::goal::Goal;
use crate::index::Index;
use crate::machine::{Machine, Obstacle, Resource};
use crate::point::{Edge, Point};
use crate::tables::ThreadEvent;
use crate::witness::{Cut, OpenSections};

/// How far a graph's events could be run.
pub struct Attempt<'a> {
    pub machine: Machine<'a>,
    /// The events that must run and cannot, in recorded order. With none, everything before the end has run.
    pub stuck: Vec<(ThreadEvent, Obstacle)>,
}

/// Which events to run.
struct Plan<'a> {
    index: &'a Index<'a>,
    /// No edge disturbs the recorded order below it.
    floor: EventId,
    /// The added edges between events, as (later, earlier), sorted.
    edges: Vec<(ThreadEvent, ThreadEvent)>,
    cut: Cut,
    /// The bounds of the events that must run. The cut's others are there in the hope that they help.
    required: FxHashMap<ThreadId, EventId>,
    /// Acquires of sections that will not end, and the position in the recorded order to put them off to.
    postponed: FxHashMap<EventId, u32>,
}

impl<'a> Attempt<'a> {
    pub fn new(index: &'a Index<'a>, graph: &Graph, goal: &Goal) -> Self {
        let mut plan = Plan::required(index, graph, goal);
        plan.add_recorded_sources(&graph.skipped());
        plan.run()
    }
}

impl<'a> Plan<'a> {
    /// The events that precede the end.
    fn required(index: &'a Index<'a>, graph: &Graph, goal: &Goal) -> Self {
        let backward = graph.edges().filter_map(|Edge(first, second)| match second {
            Point::Event(event) if first > second => Some(event),
            _ => None,
        });
        let floor = backward.min().unwrap_or(index.end());
        let (mut cut, mut edges) = (Cut::new(floor), Vec::new());
        for edge in graph.edges() {
            match edge {
                Edge(Point::Event(first), Point::Event(second)) => edges.push((index.step(second), index.step(first))),
                Edge(Point::Event(event), Point::End) => cut.include(index, index.step(event)),
                Edge(Point::End, _) => {}
            }
        }
        if goal.runs_everything() {
            index
                .threads
                .all()
                .filter_map(|thread| index.threads.last(thread))
                .for_each(|last| cut.include(index, last));
        }
        edges.sort_unstable();
        let mut plan =
            Self { index, floor, edges, cut, required: FxHashMap::default(), postponed: FxHashMap::default() };
        while let Some((thread, range)) = plan.cut.visit() {
            plan.add_predecessors(thread, range);
        }
        plan.required = plan.cut.bounds().collect();
        plan
    }

    fn add_predecessors(&mut self, thread: ThreadId, range: Range<EventId>) {
        let index = self.index;
        let added = predecessors(&self.edges, thread, range.clone());
        for earlier in index.order.sources(thread, range).map(|source| index.step(source)).chain(added) {
            self.cut.include(index, earlier);
        }
    }

    /// Adds what let the cut's events run in the recording, as far as it can run at all.
    fn add_recorded_sources(&mut self, skipped: &[ThreadEvent]) {
        let index = self.index;
        let offer = |cut: &mut Cut, step: ThreadEvent| {
            let usable = cut.contains(step) || {
                let past = index.order.through(step);
                !skipped.iter().any(|&skipped| past.contains(skipped))
            };
            if usable {
                cut.include(index, step);
            }
            usable
        };
        let mut open = OpenSections::default();
        let mut endless = Vec::new();
        self.cut.revisit();
        loop {
            while let Some((thread, range)) = self.cut.visit() {
                self.add_predecessors(thread, range.clone());
                index
                    .links
                    .sources(thread, range.clone())
                    .for_each(|source| _ = offer(&mut self.cut, index.step(source)));
                for section in index.sections.within(thread, range.clone()) {
                    if !open.knows(section.hold.lock) {
                        let holders = index.sections.holders(section.hold.lock, self.floor);
                        holders.for_each(|holder| open.add(holder, holder.acquire.event.0, self.floor));
                    }
                    open.add(section, section.acquire.event.0, range.end);
                }
            }
            let overtaken = open.take_overtaken(&self.cut);
            if overtaken.is_empty() {
                break;
            }
            let can_end =
                |release: Option<ThreadEvent>, cut: &mut Cut| release.is_some_and(|release| offer(cut, release));
            endless.extend(overtaken.into_iter().filter(|section| !can_end(section.release, &mut self.cut)));
        }
        self.postponed = endless.iter().map(|section| (section.acquire.event, open.last_rival(section))).collect();
    }

    /// Always runs the earliest event that can run, until the required ones have or none can.
    fn run(self) -> Attempt<'a> {
        let index = self.index;
        let mut machine = Machine::new(index, self.floor);
        let is_required = |step: ThreadEvent| self.required.get(&step.thread).is_some_and(|&bound| step.event < bound);
        let turn = |step: ThreadEvent| {
            Reverse((self.postponed.get(&step.event).map_or((step.event.0, 0), |&after| (after, 1)), step))
        };
        let mut remaining: FxHashMap<_, _> = FxHashMap::default();
        let (mut ready, mut unfinished) = (BinaryHeap::new(), 0);
        for (thread, bound) in self.cut.bounds() {
            let events = index.threads.events_from(thread, self.floor).iter();
            let mut steps =
                events.take_while(move |&&event| event < bound).map(move |&event| ThreadEvent { thread, event });
            if let Some(first) = steps.next() {
                ready.push(turn(first));
                unfinished += usize::from(is_required(first));
                remaining.insert(thread, steps);
            }
        }
        let mut parked = FxHashMap::<Resource, Vec<ThreadEvent>>::default();
        while unfinished > 0
            && let Some(Reverse((_, step))) = ready.pop()
        {
            if let Some(obstacle) = self.obstacle(&mut machine, step) {
                parked.entry(obstacle.resource()).or_default().push(step);
                continue;
            }
            machine.run(step);
            if !parked.is_empty() {
                let changed = Resource::of(index.trace.event(step.event).op).chain([Resource::Event(step.event)]);
                ready.extend(changed.filter_map(|resource| parked.remove(&resource)).flatten().map(turn));
            }
            let next = remaining.get_mut(&step.thread).and_then(Iterator::next);
            unfinished -= usize::from(is_required(step) && !next.is_some_and(is_required));
            ready.extend(next.map(turn));
        }
        let stuck = parked.into_values().flatten().filter(|&step| is_required(step)).sorted_by_key(|step| step.event);
        let stuck = stuck.filter_map(|step| Some((step, self.obstacle(&mut machine, step)?))).collect();
        Attempt { machine, stuck }
    }

    fn obstacle(&self, machine: &mut Machine, step: ThreadEvent) -> Option<Obstacle> {
        let mut earlier = predecessors(&self.edges, step.thread, step.event..step.bound())
            .chain(self.index.threads.fork(step.thread));
        let unmet = earlier.find(|&earlier| !machine.has_run(earlier));
        unmet.map(|earlier| Obstacle::Early(earlier.event)).or_else(|| machine.obstacle(step))
    }
}

/// Where the edges to the thread's events in the range come from.
fn predecessors(
    edges: &[(ThreadEvent, ThreadEvent)],
    thread: ThreadId,
    range: Range<EventId>,
) -> impl Iterator<Item = ThreadEvent> {
    let (start, end) = (ThreadEvent { thread, event: range.start }, ThreadEvent { thread, event: range.end });
    edges[edges.partition_point(|edge| edge.0 < start)..].iter().take_while(move |edge| edge.0 < end).map(|edge| edge.1)
}
