//! Runs a witness, event by event, so that its kind of finding can look at the state in which it ends.
//!
//! Nothing is reported without passing here. The checker restates the meaning of each operation from scratch: of
//! the index it uses only each thread's list of events, and suggestions of whom a notify wakes.

mod blocking;
mod state;

pub use blocking::blockers;
use racewit_trace::EventId;
pub use state::State;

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

impl Ending {
    pub fn with_blocked(blocked: Vec<(EventId, Want)>) -> Self {
        Self { blocked, last_write: None }
    }
}

/// The state after the witness. `None` if it is infeasible, or does not stop at the goal's events.
pub fn run<'a>(index: &'a Index, goal: &Goal, witness: &Witness) -> Option<State<'a>> {
    let trace = index.trace;
    let mut state = State::new(trace, &index.threads);
    let woken = |notify| witness.woken.get(&notify).copied().or_else(|| Some(index.conditions.taker(notify)?.thread));
    for &(thread, count) in &witness.schedule {
        state.run(thread, count as usize, woken)?;
    }
    require(goal.stops().iter().all(|&stop| state.next(trace.thread_of(stop)) == Some(stop)))?;
    Some(state)
}

pub fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
