//! What an analysis returns.

use std::fmt;

use racewit_trace::{EventId, Kind, LockId, Schedule, ThreadId, VariableId};

use crate::Stats;

/// The outcome of an analysis. Both lists are ordered by kind, then by their events.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// What was proved.
    pub findings: Vec<Finding>,
    /// What was neither proved nor refuted.
    pub undecided: Vec<Undecided>,
    /// How much each step had to do.
    pub stats: Stats,
}

/// Something that goes wrong after a feasible prefix. It stands for every instance with the same kind, variable
/// name and locations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What goes wrong.
    pub kind: Kind,
    /// The variable of a race, a varying read or a varying final state.
    pub variable: Option<VariableId>,
    /// By kind:
    /// - a race: the two accesses, in recorded order;
    /// - a deadlock: where each thread blocks, each waiting for the next and the last for the first;
    /// - a lost wake-up: the waiter's `Wake`, then where the other live threads block;
    /// - nondeterminism: the read;
    /// - a final state: the variable's last write in the recording.
    pub events: Vec<EventId>,
    /// The witness. After it, `events` are next, except for a final state, where every event has run.
    pub schedule: Schedule,
    /// For each of `events`, the locks that its thread holds just before it, outermost first.
    pub held: Vec<Vec<Hold>>,
    /// For each of `events` of a deadlock or a lost wake-up, what its thread waits for. Otherwise empty.
    pub wants: Vec<Want>,
    /// For nondeterminism and a final state, where the two values come from.
    pub writes: Option<Writes>,
    /// For a race, a lock that is held at most of the variable's accesses, but not at both of these.
    pub usual_lock: Option<LockId>,
}

/// A lock that a thread holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hold {
    /// Which lock.
    pub lock: LockId,
    /// Whether it is held in shared mode.
    pub shared: bool,
    /// The outermost `Acquire` that took it, or the `Wake` that took it back.
    pub acquire: EventId,
}

/// What a blocked thread waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Want {
    /// A lock that another thread holds.
    Lock(LockId),
    /// A thread's end, or a class initialiser's.
    End(ThreadId),
    /// Another thread's event, such as the completion of a future.
    Event(EventId),
    /// A signal.
    Signal,
    /// A latch to open, or a semaphore's permit.
    Count,
}

/// The writes that give a variable two different values. `None` is the initial value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Writes {
    /// The last write in the recording.
    pub recorded: Option<EventId>,
    /// The last write in the witness.
    pub other: Option<EventId>,
}

/// A candidate that was neither proved nor refuted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Undecided {
    /// What it would be.
    pub kind: Kind,
    /// As in a [`Finding`].
    pub variable: Option<VariableId>,
    /// As in a [`Finding`], for one instance that is undecided.
    pub events: Vec<EventId>,
    /// Why it was given up.
    pub why: Why,
}

/// Why a candidate was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    /// It used up its own budget.
    Budget,
    /// The analysis used up its time limit.
    TimeLimit,
    /// The analysis was cancelled.
    Cancelled,
    /// The solver ran out of memory or failed, or the formula would be too large for it.
    Solver,
    /// The checker rejected its witness.
    Rejected,
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Budget => "its budget ran out",
            Self::TimeLimit => "the time limit was reached",
            Self::Cancelled => "the analysis was interrupted",
            Self::Solver => "it is beyond the solver",
            Self::Rejected => "internal error: the checker rejected its witness",
        })
    }
}
