//! The plan that has a test do again just what it did.

use super::Grain;
use super::scope::is_jdk;
use crate::junit::is_framework;
use crate::recorded::Recording;
use crate::witness::Plan;
use crate::{EventId, Kind, Schedule};

impl Recording {
    /// Forces the recorded order of the latest test with this id, up to its last step in the program's own code.
    pub fn plan_of_test(&self, grain: Grain, id: &str) -> Option<Plan> {
        let (test, _) = self.latest_test(id)?;
        let mut own = (0..self.trace.len() as u32).map(EventId).filter(|&event| self.owner_of(event) == Some(test));
        let last = own.rfind(|&event| {
            let class = self.frame(event).class;
            self.trace.step(event).visit != 0 && !is_jdk(&class) && !is_framework(&class)
        })?;
        let schedule: Schedule =
            self.trace.events().take(last.index() + 1).map(|(_, event)| (event.thread, 1)).collect();
        Some(self.plan_of_grain(grain, Kind::Failure, &[last], &schedule))
    }
}
