//! Names for steps that hold from one run of a program to the next.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Recording;
use crate::EventId;
use crate::witness::Origin;

/// Stands for a logical thread's nth visit to a place, in every run that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepName {
    /// Stands for the logical thread and the place.
    pub place: u64,
    /// Counts from 1.
    pub visit: u32,
}

impl Recording {
    /// By [`EventId`]: the step that made the event, unless replay cannot tell when it happens.
    pub fn step_names(&self) -> Vec<Option<StepName>> {
        let mut logical_threads: Vec<u64> = Vec::new();
        for logical in &self.sources.logical_threads {
            logical_threads.push(match &logical.origin {
                Origin::Child { parent, ordinal } => {
                    FxBuildHasher.hash_one((logical_threads[*parent as usize], ordinal))
                }
                root => FxBuildHasher.hash_one(root),
            });
        }
        let name = |(event, _): (EventId, _)| {
            let step = self.trace.step(event);
            let place = FxBuildHasher.hash_one((logical_threads[step.logical() as usize], self.file.key(step.place())));
            (step.visit != 0).then_some(StepName { place, visit: step.visit })
        };
        self.trace.events().map(name).collect()
    }
}
