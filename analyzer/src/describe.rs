//! What a report needs to know of a finding.

use racewit_trace::{EventId, Schedule};

use crate::checker::Ending;
use crate::goal::Goal;
use crate::index::Index;
use crate::{Finding, Hold, Writes, kinds};

pub fn finding(index: &Index, goal: &Goal, schedule: Schedule, ending: Ending) -> Finding {
    let trace = index.trace;
    let (blocked, wants): (Vec<_>, _) = ending.blocked.into_iter().unzip();
    let events = if blocked.is_empty() { goal.events.to_vec() } else { blocked };
    let held: Vec<_> = events.iter().map(|&event| held(index, event)).collect();
    let variable = kinds::variable(trace, goal);
    let writes = goal.forbidden_value(trace).map(|(variable, _)| {
        let bound = if goal.runs_everything() { index.end() } else { events[0] };
        Writes {
            recorded: index.variables.last_write(variable, bound).map(|write| write.event),
            other: ending.last_write,
        }
    });
    let mut finding = Finding { kind: goal.kind, variable, events, schedule, held, wants, writes, usual_lock: None };
    kinds::of(goal.kind).complete(index, &mut finding);
    finding
}

/// The trace's own locks that are held just before the event, outermost first.
fn held(index: &Index, event: EventId) -> Vec<Hold> {
    let open = index.sections.open(index.trace.thread_of(event), event);
    let mut holds: Vec<_> = open
        .filter(|section| section.hold.lock.index() < index.trace.locks.len())
        .map(|section| Hold { lock: section.hold.lock, shared: section.hold.shared, acquire: section.acquire.event })
        .collect();
    holds.reverse();
    holds
}
