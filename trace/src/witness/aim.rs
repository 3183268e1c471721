//! A schedule that needs no prefix, and so holds wherever the run goes before it.

use serde::{Deserialize, Serialize};

use super::PlannedPlace;

/// A goal that a run is steered to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Aim {
    /// The id of the test in which it holds. With none, it holds in all of the run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// How often that test has run before in the same JVM.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub run: u32,
    /// Where a thread is held.
    pub at: PlannedPlace,
    /// Where another is to get meanwhile.
    pub until: PlannedPlace,
    /// Which thread is held. With none, any that reaches either place is, until two meet there on one variable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pause: Option<Pause>,
}

/// One thread's one visit, at which it lets all others go as far as they can. Of several that are held at once, that of
/// the earliest aim goes on first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pause {
    /// The thread's lineage: a number for who started it, and who started that one.
    pub thread: i64,
    /// Counts from 1. It is that of all threads together, if any thread will do.
    pub visit: u32,
    /// The longest that it is held.
    pub millis: u32,
    /// And how much longer, while the others are computing on their way to the other place.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub patience: u32,
    /// Keeps the other thread from getting there too soon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
    /// Whether sleeps are cut short while no thread could notice. Only a search does that, and no witness.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hurries: bool,
}

/// A step at which a thread waits until the one of a [`Pause`] is held.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gate {
    /// Where.
    pub at: PlannedPlace,
    /// As for a pause.
    pub thread: i64,
    /// Likewise.
    pub visit: u32,
}

impl Aim {
    /// For a race: the same meeting, after which the other access goes first.
    pub fn swapped(self) -> Self {
        Self { at: self.until, until: self.at, ..self }
    }
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}
