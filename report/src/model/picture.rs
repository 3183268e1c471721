//! The few steps of a witness that explain it.

use serde::{Deserialize, Serialize};

use super::{Action, Event, Frame};

/// One thread's turn in a witness.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Switch {
    /// The thread's name.
    pub thread: String,
    /// How many steps are left out since the turn before, or since the start.
    pub unshown: u64,
    /// How many steps it takes.
    pub steps: u64,
    /// The last of them that is the program's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last: Option<Event>,
    /// A lock that it takes before that one, and still holds at the finding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holds: Option<String>,
}

/// Some steps of a run, in two orders.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    /// The threads' names.
    pub lanes: Vec<String>,
    /// The steps, which rows refer to by index.
    pub steps: Vec<PictureStep>,
    /// The order that was recorded. It is empty for a failure, whose witness is a run of its own.
    pub recorded: Order,
    /// The order that leads to the finding. Its critical steps are about to run.
    pub witness: Order,
}

/// One event in a picture.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PictureStep {
    /// The index of its thread's lane.
    pub lane: usize,
    /// What it does.
    pub op: Action,
    /// What it acts on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The value read or written in the recorded run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// For a varying read, the value that it sees in the witness.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub witness_value: Option<String>,
    /// Where it is.
    pub location: String,
    /// Its method and line, in a recorded run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<Frame>,
    /// Whether it is one of the finding's events.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub critical: bool,
}

/// Steps from top to bottom.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    /// Each row's step, and how many steps are folded away above it.
    pub rows: Vec<(usize, u64)>,
    /// The locks held.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bars: Vec<Bar>,
    /// The hand-offs, each from one row to a later one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arrows: Vec<(usize, usize)>,
}

/// A critical section in an [`Order`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bar {
    /// The row that takes the lock.
    pub from: usize,
    /// The row that frees it, unless it is held to the end.
    pub to: Option<usize>,
}

impl Picture {
    /// Whether every index refers to something.
    pub(super) fn is_sound(&self) -> bool {
        let sound = |order: &Order| {
            let bars = order.bars.iter().flat_map(|bar| [bar.from, bar.to.unwrap_or(bar.from)]);
            let arrows = order.arrows.iter().flat_map(|&(from, to)| [from, to]);
            order.rows.iter().all(|&(step, _)| step < self.steps.len())
                && bars.chain(arrows).all(|row| row < order.rows.len())
        };
        self.steps.iter().all(|step| step.lane < self.lanes.len()) && sound(&self.recorded) && sound(&self.witness)
    }
}
