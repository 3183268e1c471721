//! The ways to pick one event from each request of a cycle so that all can be next at once.

use std::ops::Range;

use itertools::Itertools;
use racewit_trace::Op;

use super::{Cycle, goal};
use crate::goal::Goal;
use crate::index::Index;
use crate::tables::ThreadEvent;

/// A depth-first search, earliest events first.
pub struct Instances<'a> {
    index: &'a Index<'a>,
    cycle: Cycle,
    chosen: Vec<ThreadEvent>,
    /// For each request up to the one to choose from next: its events that are still to try.
    untried: Vec<Range<usize>>,
}

impl<'a> Instances<'a> {
    pub fn new(index: &'a Index, cycle: Cycle) -> Self {
        let mut instances = Self { index, cycle, chosen: Vec::new(), untried: Vec::new() };
        instances.untried.push(instances.options());
        instances
    }

    /// The next request's events that neither must precede nor must follow a chosen one.
    fn options(&self) -> Range<usize> {
        let (order, request) = (&self.index.order, &self.cycle[self.chosen.len()]);
        let (thread, events) = (request.stance.thread, &request.events);
        self.chosen.iter().fold(0..events.len(), |range, &chosen| {
            let known = order.before(chosen).bound(thread);
            let start = events.partition_point(|&event| event < known);
            let end = events.partition_point(|&event| !order.before(ThreadEvent { thread, event }).contains(chosen));
            range.start.max(start)..range.end.min(end)
        })
    }

    /// Whether each thread that waits for an event of the next one has it still to come.
    fn all_block(&self) -> bool {
        self.chosen.iter().circular_tuple_windows().all(|(step, next): (&ThreadEvent, &ThreadEvent)| {
            match self.index.trace.event(step.event).op {
                Op::After { event, .. } => event >= next.event,
                _ => true,
            }
        })
    }
}

impl Iterator for Instances<'_> {
    type Item = Option<Goal>;

    fn next(&mut self) -> Option<Option<Goal>> {
        let depth = self.untried.len().checked_sub(1)?;
        let Some(choice) = self.untried[depth].next() else {
            self.untried.pop();
            return Some(None);
        };
        let request = &self.cycle[depth];
        self.chosen.truncate(depth);
        self.chosen.push(ThreadEvent { thread: request.stance.thread, event: request.events[choice] });
        if self.chosen.len() < self.cycle.len() {
            self.untried.push(self.options());
            return Some(None);
        }
        Some(self.all_block().then(|| goal(self.chosen.iter().map(|step| step.event))))
    }
}
