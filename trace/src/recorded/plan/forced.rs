//! Which steps a plan forces.
//!
//! A finding in a test must replay with that test alone, under any runner, and whether or not its classes have been
//! initialised. So its plan leaves out other tests, class initialisers, and whatever test frameworks do.

use rustc_hash::FxHashSet;

use crate::junit::is_framework;
use crate::recorded::attribution::Test;
use crate::recorded::{Frame, Recording};
use crate::witness::Origin;
use crate::{EventId, Op};

/// How much of a test is forced. The less it is, the shorter the plan, and the more changes it survives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grain {
    /// Only that the finding's threads meet.
    Meeting,
    /// Also their order in the program's own code.
    Coarse,
    /// Also their order inside the JDK, and their inputs.
    Fine,
}

pub(super) struct ForcedSteps<'a> {
    recording: &'a Recording,
    events: &'a [EventId],
    grain: Grain,
    /// The tests of the finding's events. With none, everything is forced.
    tests: Vec<Test>,
    free_places: FxHashSet<u32>,
    /// What a test does before this needs no forcing, since none of the finding's other threads exists yet.
    first: EventId,
}

impl<'a> ForcedSteps<'a> {
    pub fn new(recording: &'a Recording, events: &'a [EventId], grain: Grain) -> Self {
        let tests: Vec<Test> = events.iter().filter_map(|&event| recording.owner_of(event)).collect();
        let is_free = |frame: &Frame| is_framework(&frame.class) || grain != Grain::Fine && is_jdk(&frame.class);
        let frames = recording.file.frames().filter(|(_, frame)| !tests.is_empty() && is_free(frame));
        let free_places = frames.map(|(place, _)| place).collect();
        let mut forced = Self { recording, events, grain, tests, free_places, first: EventId(0) };
        forced.first = forced.first_fork().unwrap_or_default();
        forced
    }

    #[inline]
    pub fn forces(&self, event: EventId) -> bool {
        self.tests.is_empty() || self.events.contains(&event) || self.forces_in_test(event)
    }

    fn forces_in_test(&self, event: EventId) -> bool {
        let step = self.recording.trace.step(event);
        self.grain != Grain::Meeting
            && event >= self.first
            && self.recording.owner_of(event).is_some_and(|test| self.tests.contains(&test))
            && !self.free_places.contains(&step.place())
            && self.has_part(step.logical())
    }

    /// Whether a logical thread gets its recorded inputs at this place.
    pub fn feeds(&self, logical: u32, place: u32) -> bool {
        let is_own = || self.is_of_test(logical) && self.has_part(logical);
        self.tests.is_empty() || self.grain == Grain::Fine && !self.free_places.contains(&place) && is_own()
    }

    /// Whether a logical thread is one of the finding's, or else can be found again under another runner.
    fn has_part(&self, logical: u32) -> bool {
        let source = &self.recording.sources.logical_threads[logical as usize];
        self.goal_logical_threads().any(|goal| goal == logical)
            || source.test.is_some() && !matches!(source.origin, Origin::Initialiser(_))
    }

    fn is_of_test(&self, logical: u32) -> bool {
        self.recording.sources.logical_threads[logical as usize].test.is_some_and(|test| self.tests.contains(&test))
    }

    fn goal_logical_threads(&self) -> impl Iterator<Item = u32> {
        self.events.iter().map(|&event| self.recording.trace.step(event).logical())
    }

    /// Where one test starts its first thread, if all of the finding's threads come from it.
    fn first_fork(&self) -> Option<EventId> {
        let Recording { trace, sources, .. } = self.recording;
        let test = *self.tests.first()?;
        let from_test = |logical: u32| sources.logical_threads[logical as usize].test == Some(test);
        let mut own = trace.timeline(sources.logical_threads[test as usize].thread).iter().copied();
        let is_fork = |event: &EventId| {
            from_test(trace.step(*event).logical()) && matches!(trace.event(*event).op, Op::Fork { .. })
        };
        self.goal_logical_threads().all(from_test).then(|| own.find(is_fork))?
    }
}

impl Recording {
    /// The ids of the tests that must run for these events to happen, in their recorded order: those that they belong
    /// to, and those that started their threads.
    pub fn tests_for(&self, events: &[EventId]) -> Vec<&str> {
        let owners: Vec<Test> = events.iter().filter_map(|&event| self.owner_of(event)).collect();
        let starters: Vec<Test> = events.iter().filter_map(|&event| self.starter_of(event)).collect();
        let has_leaf = self.sources.milestones.tests().any(|(test, is_leaf, _)| is_leaf && owners.contains(&test));
        // A class runs around any of its tests, so it is named only if none is.
        let is_needed = |&(test, is_leaf, _): &(Test, bool, u64)| {
            is_leaf == has_leaf && (owners.contains(&test) || !owners.is_empty() && starters.contains(&test))
        };
        self.sources.milestones.tests().filter(is_needed).filter_map(|(test, ..)| self.id_of(test)).collect()
    }

    /// The first test that does something after these events.
    pub fn test_after(&self, events: &[EventId]) -> Option<&str> {
        let later = events.iter().max()?.0..self.trace.len() as u32;
        later.map(EventId).find_map(|event| self.test_of(event))
    }

    /// The test that started an event's thread. One that an initialiser starts is there for any test.
    fn starter_of(&self, event: EventId) -> Option<Test> {
        let mut logical = self.trace.step(event).logical();
        while let Origin::Child { parent, .. } = self.sources.logical_threads[logical as usize].origin {
            logical = parent;
        }
        self.id_of(logical).map(|_| logical)
    }
}

/// Whether a binary name is in one of the JDK's packages.
pub fn is_jdk(class: &str) -> bool {
    ["java.", "jdk.", "sun."].iter().any(|package| class.starts_with(package))
}
