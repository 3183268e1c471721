//! An order graph: must-happen-before, and a stack of edges on top of it.

use std::ops::BitOrAssign;

use crate::index::Index;
use crate::order::Past;
use crate::point::{Edge, Point};
use crate::tables::ThreadEvent;

/// The decisions of a search that something follows from, by their depth. All depths from the last bit on share it,
/// which only blames too much.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Reasons(u128);

impl Reasons {
    pub const NONE: Self = Self(0);

    pub fn decision(depth: u32) -> Self {
        Self(1 << depth.min(u128::BITS - 1))
    }

    /// The other decisions, if this one is among them.
    pub fn without(self, depth: u32) -> Option<Self> {
        let own = Self::decision(depth).0;
        (self.0 & own != 0).then_some(if depth < u128::BITS { Self(self.0 & !own) } else { self })
    }
}

impl BitOrAssign for Reasons {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// An acyclic graph over the events and the end.
pub struct Graph<'a> {
    index: &'a Index<'a>,
    /// Whether every event precedes the end.
    runs_everything: bool,
    arcs: Vec<Arc<'a>>,
}

/// An added edge.
struct Arc<'a> {
    edge: Edge,
    from: Node<'a>,
    to: Node<'a>,
    reasons: Reasons,
    /// The arcs that start at or after this one's end, in ascending order.
    successors: Vec<usize>,
}

/// A point with its past at hand; the end has none.
#[derive(Clone, Copy)]
struct Node<'a>(Option<(ThreadEvent, Past<'a>)>);

impl<'a> Graph<'a> {
    pub fn new(index: &'a Index<'a>, runs_everything: bool) -> Self {
        Self { index, runs_everything, arcs: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.arcs.len()
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        self.arcs.iter().map(|arc| arc.edge)
    }

    /// Adds an edge, or returns the reasons of the cycle that it would close.
    pub fn add(&mut self, edge: Edge, reasons: Reasons) -> Result<(), Reasons> {
        if let Some(mut cycle) = self.path(edge.reversed()) {
            cycle |= reasons;
            return Err(cycle);
        }
        let (from, to, new) = (self.node(edge.0), self.node(edge.1), self.arcs.len());
        let successors = (0..new).filter(|&other| self.leads(to, self.arcs[other].from)).collect();
        for other in 0..new {
            if self.leads(self.arcs[other].to, from) {
                self.arcs[other].successors.push(new);
            }
        }
        self.arcs.push(Arc { edge, from, to, reasons, successors });
        Ok(())
    }

    /// Drops the edges that were added since the graph had this many.
    pub fn truncate(&mut self, len: usize) {
        self.arcs.truncate(len);
        for Arc { successors, .. } in &mut self.arcs {
            successors.truncate(successors.partition_point(|&arc| arc < len));
        }
    }

    /// The reasons along a path with the fewest added edges, if there is a path. A point has one to itself.
    pub fn path(&self, Edge(from, to): Edge) -> Option<Reasons> {
        let (from, to) = (self.node(from), self.node(to));
        if self.leads(from, to) {
            return Some(Reasons::NONE);
        }
        self.reachable(from).find(|&(arc, _)| self.leads(arc.to, to)).map(|(_, reasons)| reasons)
    }

    /// Events such that exactly those that must follow one of them cannot run.
    pub fn skipped(&self) -> Vec<ThreadEvent> {
        self.reachable(Node(None)).filter_map(|(arc, _)| Some(arc.to.0?.0)).collect()
    }

    /// The arcs after a point, breadth first, each with the reasons of the way through it.
    fn reachable(&self, from: Node<'a>) -> impl Iterator<Item = (&Arc<'a>, Reasons)> {
        let mut seen: Vec<_> = self.arcs.iter().map(|arc| self.leads(from, arc.from)).collect();
        let starts = (0..self.arcs.len()).filter(|&arc| seen[arc]);
        let mut queue: std::collections::VecDeque<_> = starts.map(|arc| (arc, Reasons::NONE)).collect();
        std::iter::from_fn(move || {
            let (arc, mut reasons) = queue.pop_front()?;
            let arc = &self.arcs[arc];
            reasons |= arc.reasons;
            let new = arc.successors.iter().filter(|&&next| !std::mem::replace(&mut seen[next], true));
            queue.extend(new.map(|&next| (next, reasons)));
            Some((arc, reasons))
        })
    }

    fn node(&self, point: Point) -> Node<'a> {
        Node(match point {
            Point::Event(event) => Some(self.index.step(event)).map(|step| (step, self.index.order.through(step))),
            Point::End => None,
        })
    }

    /// Whether the points are the same or ordered without any added edge.
    #[inline]
    fn leads(&self, from: Node, to: Node) -> bool {
        match (from.0, to.0) {
            (Some((from, _)), Some((to, past))) => from.event <= to.event && past.contains(from),
            (Some(_), None) => self.runs_everything,
            (None, to) => to.is_none(),
        }
    }
}
