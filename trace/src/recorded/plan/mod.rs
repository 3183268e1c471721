//! Turns a witness's prefix into a plan for replay, which forces only the order that matters.

mod as_recorded;
mod builder;
mod conflicts;
mod forced;
mod gates;
mod prefix;

use builder::Builder;
use forced::ForcedSteps;
pub use forced::{Grain, is_jdk};
use prefix::Prefix;

use super::Recording;
use crate::witness::Plan;
use crate::{EventId, Kind, Schedule};

/// The consecutive events of a thread that one step of the program made. Replay runs them as one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Stride {
    /// Its time above its first event. Two fields stay in registers.
    start: u64,
    logical: u32,
}

impl Stride {
    #[inline]
    fn new(time: u32, logical: u32, event: EventId) -> Self {
        Self { start: u64::from(time) << 32 | u64::from(event.0), logical }
    }

    /// How many strides of the witness began before it.
    #[inline]
    fn time(self) -> u32 {
        (self.start >> 32) as u32
    }

    #[inline]
    fn event(self) -> EventId {
        EventId(self.start as u32)
    }
}

impl Recording {
    /// The plan that leads a fresh JVM through `schedule` to a finding's `events`.
    pub fn plan(&self, kind: Kind, events: &[EventId], schedule: &Schedule) -> Plan {
        self.plan_of_grain(Grain::Fine, kind, events, schedule)
    }

    /// Likewise, with only so much of a test's steps forced.
    pub fn plan_of_grain(&self, grain: Grain, kind: Kind, events: &[EventId], schedule: &Schedule) -> Plan {
        let forced = &ForcedSteps::new(self, events, grain);
        let mut prefix = Prefix::new(self, forced);
        schedule.iter().for_each(|&(thread, count)| prefix.run(thread, count as usize));
        let mut events = events.to_vec();
        if let Some(standoff) =
            self.trace.standoffs.iter().find(|s| s.events.iter().all(|event| events.contains(event)))
        {
            events = standoff.events.clone();
        }
        let goal_events = match kind {
            Kind::Race | Kind::Deadlock => events.len(),
            Kind::FinalState | Kind::Failure => 0,
            Kind::LostWakeup | Kind::Nondeterminism => 1,
        };
        events.truncate(goal_events);
        let goal = prefix.end(&events.iter().map(|&event| self.trace.event(event).thread).collect::<Vec<_>>());
        let horizons = prefix.horizons();
        Builder::new(self).build(prefix.gates, &goal, &horizons, forced)
    }
}

/// Where the last of the leading items that satisfy the predicate is. It is quick to find one near the end.
fn last_where<T>(items: &[T], is_before: impl Fn(&T) -> bool) -> Option<usize> {
    let starts = (0..usize::BITS).map(|bits| items.len().saturating_sub(1 << bits));
    let start = { starts }.find(|&start| start == 0 || is_before(&items[start]))?;
    (start + items[start..].partition_point(is_before)).checked_sub(1)
}
