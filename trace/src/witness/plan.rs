//! A schedule in terms that hold in a fresh JVM.

use racewit_protocol::aim::{ANY_CHILD, GENERATION, ROOT};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Aim, Pause};

/// What the agent forces: for each logical thread, the checkpoints at which it waits for others.
///
/// A logical thread is a thread, a class initialiser or a test. A step is the nth visit of a logical thread to a place.
/// Neither name depends on the schedule, on addresses or on what the recorder chose to log.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The `java.version` that was recorded.
    pub java: String,
    /// How long the recorded run took, which bounds how long a replay waits for a busy thread.
    pub millis: u64,
    /// The places that checkpoints and inputs refer to.
    pub places: Vec<PlannedPlace>,
    /// Parents come before their children.
    #[serde(rename = "strands")]
    pub logical_threads: Vec<LogicalThread>,
    /// The logical threads that meet in the finding, in the order of its events.
    pub goal: Vec<u32>,
    /// In place of all that: the goals to steer to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aims: Vec<Aim>,
}

/// An instrumented instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlannedPlace {
    /// Made from the class, the method and the member that the instruction uses, so that moved lines keep it.
    pub key: i64,
    /// For people: `Class.method(File.java:12)`.
    pub at: String,
}

impl PlannedPlace {
    /// Its class and its method.
    pub fn method(&self) -> Option<(&str, &str)> {
        self.at.split('(').next()?.rsplit_once('.')
    }
}

/// One logical thread's part in a plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogicalThread {
    /// For people: the name that its thread had.
    pub name: String,
    /// How to recognise it.
    pub origin: Origin,
    /// In program order.
    pub checkpoints: Vec<Checkpoint>,
    /// The clock readings, random numbers and identity hashes to feed back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Input>,
}

/// Where a logical thread comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// A thread that no recorded thread started, such as `main`, by its name.
    Thread(String),
    /// The nth thread that another logical thread started.
    Child {
        /// The logical thread that started it.
        parent: u32,
        /// Counts from 0.
        ordinal: u32,
    },
    /// The initialiser of this class.
    Initialiser(String),
    /// The test with this id.
    Test(String),
}

/// A step's place and visit, which side of it, what happens there, and the checkpoints to wait for first: each a
/// logical thread and how many of its checkpoints it must have passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkpoint(pub u32, pub u32, pub Phase, pub Action, pub SmallVec<[(u32, u32); 2]>);

/// A side of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Phase {
    /// It has not begun.
    Before,
    /// It has taken effect.
    After,
}

/// What a logical thread does at a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    /// It goes on.
    Go,
    /// It goes on with a wake-up. A `notify` picks the waiter whose number is lowest.
    Wake(u32),
    /// Its part of the prefix is over; it stays until the finding is reached.
    Stop,
    /// Its next step is one of the finding's events.
    Goal,
}

/// A place, a visit and the value seen there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input(pub u32, pub u32, pub i64);

/// A logical thread's lineage, and its first ancestor.
pub(crate) fn lineage<'a>(mut logical: u32, origin: impl Fn(u32) -> &'a Origin) -> (i64, u32) {
    let mut ordinals = Vec::new();
    while let &Origin::Child { parent, ordinal } = origin(logical) {
        ordinals.push(i64::from(ordinal) + 1);
        logical = parent;
    }
    (ordinals.into_iter().rfold(ROOT, |lineage, nth| lineage.wrapping_mul(GENERATION).wrapping_add(nth)), logical)
}

impl Plan {
    /// Where a logical thread takes its step of the finding, if it can be held just before that.
    pub(super) fn goal_place(&self, logical: u32) -> Option<PlannedPlace> {
        self.goal_checkpoint(logical).map(|&Checkpoint(place, ..)| self.places[place as usize].clone())
    }

    pub(super) fn pause_at_goal(&self, millis: u32) -> Option<Pause> {
        let logical = *self.goal.first()?;
        let origin = |logical: u32| &self.logical_threads[logical as usize].origin;
        let (thread, visit) = match lineage(logical, origin) {
            (ROOT, _) => (ROOT, self.goal_checkpoint(logical)?.1),
            // The plan has named its thread, and has not fitted.
            _ => (ANY_CHILD, 1),
        };
        Some(Pause { thread, visit, millis, ..Pause::default() })
    }

    fn goal_checkpoint(&self, logical: u32) -> Option<&Checkpoint> {
        let mut checkpoints = self.logical_threads[logical as usize].checkpoints.iter();
        checkpoints.rfind(|it| matches!(it, Checkpoint(_, _, Phase::Before, Action::Goal, _)))
    }

    /// Checks that every index is in range, so that the agent need not.
    pub(super) fn validate(&self) -> Result<(), &'static str> {
        let require = |holds: bool, otherwise| if holds { Ok(()) } else { Err(otherwise) };
        let is_place = |place: u32| (place as usize) < self.places.len();
        let reaches = |&(logical, passed): &(u32, u32)| {
            self.logical_threads
                .get(logical as usize)
                .is_some_and(|logical| passed as usize <= logical.checkpoints.len())
        };
        require(self.goal.iter().all(|&logical| reaches(&(logical, 0))), "its finding is on a thread that it lacks")?;
        for (index, logical) in self.logical_threads.iter().enumerate() {
            if let Origin::Child { parent, .. } = logical.origin {
                require((parent as usize) < index, "a thread comes before the one that starts it")?;
            }
            require(logical.inputs.iter().all(|input| is_place(input.0)), "an input is at a place that it lacks")?;
            for Checkpoint(place, _, _, _, waits) in &logical.checkpoints {
                require(is_place(*place), "a step is at a place that it lacks")?;
                require(waits.iter().all(reaches), "a step waits for one that it lacks")?;
            }
        }
        Ok(())
    }
}
