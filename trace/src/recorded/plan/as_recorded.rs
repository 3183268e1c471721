//! The plans that have a run, or a test, do again just what it did.

use super::Grain;
use crate::recorded::Recording;
use crate::witness::Plan;
use crate::{EventId, Kind, Schedule};

impl Recording {
    /// Forces the recorded order of the latest test with this id, up to its last step in the program's own code.
    pub fn plan_of_test(&self, grain: Grain, id: &str) -> Option<Plan> {
        let (test, _) = self.latest_test(id)?;
        let mut own = (0..self.trace.len() as u32).map(EventId).filter(|&event| self.owner_of(event) == Some(test));
        let last = own.rfind(|&event| self.trace.step(event).visit != 0 && self.is_in_own_code(event))?;
        Some(self.plan_of_grain(grain, Kind::Failure, &[last], &self.recorded_order(last.index() + 1)))
    }

    /// Forces the recorded order up to a step, which is the goal. Its thread waits there as it would at a read, or
    /// the JVM would end with the prefix unfinished.
    pub fn plan_up_to(&self, last: EventId) -> Plan {
        let step = self.trace.step(last);
        let earlier = (0..last.0).rev().map(EventId).take_while(|&event| self.trace.step(event).is_same(step));
        self.plan(Kind::Nondeterminism, &[last], &self.recorded_order(earlier.last().unwrap_or(last).index()))
    }

    /// Forces the recorded order to the end of the trace: all of it, or that of the tests with these events.
    pub fn plan_to_the_end(&self, events: &[EventId]) -> Plan {
        self.plan(Kind::Failure, events, &self.recorded_order(self.trace.len()))
    }

    fn recorded_order(&self, events: usize) -> Schedule {
        let mut schedule = Schedule::new();
        for (_, event) in self.trace.events().take(events) {
            match schedule.last_mut() {
                Some((thread, count)) if *thread == event.thread => *count += 1,
                _ => schedule.push((event.thread, 1)),
            }
        }
        schedule
    }
}
