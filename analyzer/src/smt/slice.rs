//! The part of a trace that the solver may reorder.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use racewit_trace::EventId;

use super::formula::Formula;
use crate::index::Index;
use crate::point::{Edge, Point};
use crate::tables::{ThreadEvent, lanes};

/// A formula with more orderings than this is beyond Z3.
const MAX_ORDERINGS: usize = 300_000;

/// A range of the recorded order. The events below it run first, as recorded, and those above it do not run.
pub struct Slice<'a> {
    pub index: &'a Index<'a>,
    pub range: Range<EventId>,
    orderings: Cell<usize>,
}

impl<'a> Slice<'a> {
    pub fn new(index: &'a Index<'a>, range: Range<EventId>) -> Self {
        Self { index, range, orderings: Cell::new(0) }
    }

    /// Whether the formulas so far are too large. They are then incomplete, too.
    pub fn is_overfull(&self) -> bool {
        self.orderings.get() > MAX_ORDERINGS
    }

    pub fn steps(&self) -> impl Iterator<Item = ThreadEvent> {
        (self.range.start.0..self.range.end.0).map(|event| self.index.step(EventId(event)))
    }

    /// Those of a sorted list of steps that are in the slice.
    pub fn among(&self, steps: &'a [ThreadEvent]) -> impl Iterator<Item = ThreadEvent> {
        lanes(steps).flat_map(|lane| lane.within(self.range.clone())).copied()
    }

    /// That the first point comes before the second, unless the slice or must-happen-before settles it.
    pub fn before(&self, first: impl Into<Point>, second: impl Into<Point>) -> Formula {
        let Edge(first, second) = Edge::new(first, second);
        self.orderings.set(self.orderings.get() + 1);
        let zone = |point| match point {
            Point::Event(event) if event < self.range.start => (0, event),
            Point::Event(event) if event >= self.range.end => (2, event),
            _ => (1, EventId(0)),
        };
        let must = |first, second| match (first, second) {
            (Point::Event(first), Point::Event(second)) => {
                self.index.order.through(self.index.step(second)).contains(self.index.step(first))
            }
            _ => false,
        };
        if zone(first) != zone(second) || first == second || self.is_overfull() {
            Formula::Known(zone(first) < zone(second))
        } else if must(first, second) || must(second, first) {
            Formula::Known(first < second)
        } else {
            Formula::Before(Edge(first, second))
        }
    }

    pub fn runs(&self, event: impl Into<Point>) -> Formula {
        self.before(event, Point::End)
    }

    pub fn skips(&self, event: impl Into<Point>) -> Formula {
        self.before(Point::End, event)
    }

    /// That the event is next in its thread.
    pub fn is_next(&self, step: ThreadEvent) -> Formula {
        let previous = self.index.threads.previous(step).map(|previous| self.runs(previous));
        super::formula::all(previous.into_iter().chain([self.skips(step)]))
    }

    /// Program order for the events of these formulas, among themselves and the `ordered` ones, which they join.
    /// Events that no formula mentions need no variable.
    pub fn program_order(&self, formulas: &[Formula], ordered: &mut BTreeSet<ThreadEvent>) -> Vec<Formula> {
        let mut new = BTreeSet::new();
        for formula in formulas {
            formula.for_each_edge(&mut |Edge(first, second)| {
                for point in [first, second] {
                    if let Point::Event(event) = point {
                        new.insert(self.index.step(event));
                    }
                }
            });
        }
        new.retain(|&step| ordered.insert(step));
        let neighbours = ordered.iter().tuple_windows().filter(|(one, next)| one.thread == next.thread);
        let touched = neighbours.filter(|(one, next)| new.contains(one) || new.contains(next));
        touched.map(|(&one, &next)| Formula::Before(Edge::new(one, next))).collect()
    }
}
