//! The edges that follow from a goal alone.

use itertools::Itertools;

use super::edges::{Graph, Reasons};
use crate::goal::Goal;
use crate::index::Index;
use crate::point::Edge;
use crate::tables::{Lane, lanes};

/// For a lock with more users than this, only the goal's own threads are ordered in advance.
const MAX_USERS: usize = 16;

/// The first graph, or `None` if it has a cycle.
pub fn graph<'a>(index: &'a Index<'a>, goal: &Goal) -> Option<Graph<'a>> {
    let mut graph = Graph::new(index, goal.runs_everything());
    let mut add = |edge| graph.add(edge, Reasons::NONE).ok();
    let stops: Vec<_> = goal.stops().iter().map(|&stop| index.step(stop)).collect();
    for &stop in &stops {
        add(Edge::skips(stop))?;
        index.threads.previous(stop).map_or(Some(()), |previous| add(Edge::runs(previous)))?;
    }
    for first in goal.unstarted(index.trace).iter().filter_map(|&thread| index.threads.first(thread)) {
        add(Edge::skips(first))?;
    }
    // A section that is open at a stop never ends, so every other one of its lock that must run comes before it.
    let pasts: Vec<_> = stops.iter().map(|&stop| index.order.before(stop)).collect();
    for open in stops.iter().flat_map(|stop| index.sections.open(stop.thread, stop.event)) {
        let acquires = index.sections.acquires(open.hold.lock);
        let mut users = lanes(acquires).take(MAX_USERS + 1).collect_vec();
        if users.len() > MAX_USERS {
            users = stops.iter().map(|stop| Lane::of(acquires, stop.thread)).collect();
        }
        for lane in users.into_iter().filter(|lane| lane.thread != open.acquire.thread) {
            let (needed, _) = lane.split(pasts.iter().map(|past| past.bound(lane.thread)).max()?);
            if let Some(rival) = index.sections.of(needed).rfind(|section| section.excludes(&open)) {
                add(Edge::new(rival.release?, open.acquire))?;
            }
        }
    }
    Some(graph)
}
