//! The language that the graph tier and the solver share.
//!
//! A witness extends to an order of all events and one more point, the end: the prefix comes before the end, and
//! the other events after it, as recorded. "Has run" then is just another ordering, and the opposite of any
//! ordering is its reverse.

use racewit_trace::EventId;
use serde::{Deserialize, Serialize};

use crate::tables::ThreadEvent;

/// An event, or the end of the prefix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Point {
    Event(EventId),
    End,
}

/// The first point comes before the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edge(pub Point, pub Point);

impl Edge {
    pub fn new(first: impl Into<Point>, second: impl Into<Point>) -> Self {
        Self(first.into(), second.into())
    }

    /// The event is in the prefix.
    pub fn runs(event: impl Into<Point>) -> Self {
        Self(event.into(), Point::End)
    }

    /// The event is not in the prefix.
    pub fn skips(event: impl Into<Point>) -> Self {
        Self(Point::End, event.into())
    }

    pub fn reversed(self) -> Self {
        Self(self.1, self.0)
    }
}

impl From<EventId> for Point {
    fn from(event: EventId) -> Self {
        Self::Event(event)
    }
}

impl From<ThreadEvent> for Point {
    fn from(step: ThreadEvent) -> Self {
        Self::Event(step.event)
    }
}
