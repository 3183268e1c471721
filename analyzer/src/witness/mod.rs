//! From an order of events to the smallest schedule that reaches a goal in that order.

mod closure;
mod cut;
mod schedule;
mod tidy;

pub use closure::OpenSections;
pub use cut::Cut;
use racewit_trace::{EventId, Schedule, ThreadId};
use rustc_hash::FxHashMap;
use schedule::schedule;
pub use tidy::tidy;

use crate::goal::{Demand, Goal};
use crate::index::{Index, Stalls};
use crate::machine::Machine;
use crate::tables::ThreadEvent;

/// A prefix that is claimed to reach a goal.
pub struct Witness {
    pub schedule: Schedule,
    /// Whom each notify wakes, where that may differ from the recording.
    pub woken: FxHashMap<EventId, ThreadId>,
}

impl Witness {
    /// The constructing tier: the part of the recorded order that the goal's stops need, unless it passes one.
    pub fn construct(index: &Index, goal: &Goal) -> Option<Self> {
        let stops: Vec<_> = goal.stops().iter().map(|&stop| index.step(stop)).collect();
        let unstarted = goal.unstarted(index.trace).iter().filter_map(|&thread| index.threads.first(thread));
        let forbidden: Vec<_> = stops.iter().copied().chain(unstarted).collect();
        let recorded = Machine::new(index, index.end());
        // Most failures lie between the stops, where they are found without a look at the rest of the trace.
        let earliest = forbidden.iter().map(|step| step.event).min()?;
        closure::close(&recorded, earliest, &stops, &forbidden)?;
        let cut = closure::close(&recorded, EventId(0), &stops, &forbidden)?;
        Some(Self { schedule: schedule(&recorded, &cut), woken: FxHashMap::default() })
    }

    /// What the goal needs of the events that a machine has run, which reach it. `None` if their order is infeasible.
    pub fn trim(machine: &Machine, goal: &Goal) -> Option<Self> {
        Some(Self { schedule: schedule(machine, &needed(machine, goal)?), woken: machine.woken().collect() })
    }
}

/// The events that the goal needs, of those that the machine has run.
fn needed(machine: &Machine, goal: &Goal) -> Option<Cut> {
    let index = machine.index;
    let where_it_is = |thread| ThreadEvent { thread, event: machine.bound(thread) };
    let mut stops: Vec<_> = goal.stops().iter().map(|&stop| index.step(stop)).collect();
    match goal.demand {
        Demand::OtherFinalValue => stops.extend(index.threads.all().map(where_it_is)),
        Demand::NoSignal => {
            let involved = index.stalls().involved(index, &Stalls::partners(index, goal.events[0]));
            let forked = |&thread: &ThreadId| index.threads.fork(thread).is_none_or(|fork| machine.has_run(fork));
            stops.extend(involved.into_iter().filter(forked).map(where_it_is));
        }
        _ => {}
    }
    let other_write = goal.forbidden_value(index.trace).and_then(|(variable, _)| machine.last_write(variable));
    stops.extend(other_write.map(|write| ThreadEvent { event: write.bound(), ..write }));
    closure::close(machine, EventId(0), &stops, &[])
}
