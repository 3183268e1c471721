//! Names for steps that hold from one run of a program to the next.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::Recording;
use crate::EventId;
use crate::witness::Origin;

/// Stands for a strand's nth visit to a place, in every run that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StepName {
    /// Stands for the strand and the place.
    pub place: u64,
    /// Counts from 1.
    pub visit: u32,
}

impl Recording {
    /// By [`EventId`]: the step that made the event, unless replay cannot tell when it happens.
    pub fn step_names(&self) -> Vec<Option<StepName>> {
        let mut strands: Vec<u64> = Vec::new();
        for strand in &self.sources.strands {
            strands.push(match &strand.origin {
                Origin::Child { parent, ordinal } => FxBuildHasher.hash_one((strands[*parent as usize], ordinal)),
                root => FxBuildHasher.hash_one(root),
            });
        }
        let name = |(event, _): (EventId, _)| {
            let step = self.trace.step(event);
            let place = FxBuildHasher.hash_one((strands[step.strand() as usize], self.file.key(step.place())));
            (step.visit != 0).then_some(StepName { place, visit: step.visit })
        };
        self.trace.events().map(name).collect()
    }
}
