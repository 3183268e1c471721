//! Runs a witness, event by event, and looks whether it reached its goal.
//!
//! Nothing is reported without passing here. The checker restates the meaning of each operation from scratch: of
//! the index it uses only each thread's list of events, and suggestions of whom a notify wakes.

mod blocking;
mod state;
#[cfg(test)]
mod tests;

use racewit_trace::{EventId, Mode, Op};
use state::State;

use crate::Want;
use crate::goal::Goal;
use crate::index::Index;
use crate::witness::Witness;

/// What the checker saw at the end of a good witness.
#[derive(Default)]
pub struct Ending {
    /// The threads of a deadlock or a lost wake-up: where each is, and what it waits for.
    pub blocked: Vec<(EventId, Want)>,
    /// The last write of a variable that holds another value.
    pub last_write: Option<EventId>,
}

/// `None` if the witness is infeasible or does not reach the goal.
pub fn check(index: &Index, goal: &Goal, witness: &Witness) -> Option<Ending> {
    let trace = index.trace;
    let mut state = State::new(trace, &index.threads);
    let woken = |notify| witness.woken.get(&notify).copied().or_else(|| Some(index.conditions.taker(notify)?.thread));
    for &(thread, count) in &witness.schedule {
        state.run(thread, count as usize, woken)?;
    }
    require(goal.stops(trace).iter().all(|&stop| state.next(trace.thread_of(stop)) == Some(stop)))?;
    let blocked = |blocked| Ending { blocked, last_write: None };
    match goal {
        Goal::Race(accesses) => race(&state, *accesses),
        Goal::Deadlock(cycle) => blocking::deadlock(&state, cycle).map(blocked),
        Goal::Standoff(number) => blocking::standoff(&state, &trace.standoffs[*number]).map(blocked),
        Goal::LostWakeup(wake) => blocking::lost_wakeup(&state, *wake).map(blocked),
        Goal::Nondeterminism(_) => other_value(&state, goal),
        Goal::FinalState(_) => {
            require(index.threads.all().all(|thread| state.has_finished(thread)))?;
            other_value(&state, goal)
        }
    }
}

fn race(state: &State, accesses: [EventId; 2]) -> Option<Ending> {
    let [one, other] = accesses.map(|access| match state.trace.event(access).op {
        Op::Read { variable, mode: Mode::Plain, .. } => Some((variable, false)),
        Op::Write { variable, mode: Mode::Plain, .. } | Op::Update { variable, mode: Mode::Plain, .. } => {
            Some((variable, true))
        }
        _ => None,
    });
    let (one, other) = (one?, other?);
    (accesses[0] != accesses[1] && one.0 == other.0 && (one.1 || other.1)).then(Ending::default)
}

fn other_value(state: &State, goal: &Goal) -> Option<Ending> {
    let (variable, recorded) = goal.forbidden_value(state.trace)?;
    (state.value(variable) != recorded).then(|| Ending { blocked: Vec::new(), last_write: state.last_write(variable) })
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
