//! The few primitives that every Java construct is mapped onto.

use super::{ChannelId, ConditionId, CounterId, EventId, LocationId, LockId, ThreadId, VariableId};

/// One thing that one thread did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// Who did it.
    pub thread: ThreadId,
    /// What it did.
    pub op: Op,
    /// Where in the source.
    pub location: LocationId,
}

/// Stands for a variable's value. It can only be compared with the same variable's other values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u32);

/// Which findings an access can be part of. Every mode constrains values alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// It can race with another plain access, and it can see another value.
    Plain,
    /// It never races, but it can see another value.
    Volatile,
    /// It is part of no finding: the JDK's own state, or excluded code.
    Silent,
}

/// What can end a wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Patience {
    /// Only a signal; with none, the wake-up is lost.
    Forever,
    /// A signal, or a time-out at any moment.
    Timed,
    /// Only a signal, as the program saw that one came; with none it would have timed out, which is no finding.
    Signalled,
}

/// An operation, and when it can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Op {
    /// Runs when the variable holds `value`.
    Read { variable: VariableId, value: Value, mode: Mode },
    /// Stores `value`.
    Write { variable: VariableId, value: Value, mode: Mode },
    /// Runs when the variable holds `from`, and stores `to` in the same step. It races as a write.
    Update { variable: VariableId, from: Value, to: Value, mode: Mode },
    /// Runs when no other thread holds the lock or, if `shared`, when none holds it exclusively. Locks are
    /// re-entrant. One that is not `blocking` (`tryLock`) is never where a deadlock blocks.
    Acquire { lock: LockId, shared: bool, blocking: bool },
    /// Undoes one acquire of this thread in the same mode. Sections need not nest.
    Release { lock: LockId, shared: bool },
    /// A failed `tryLock`: runs only when the same acquire could not.
    Busy { lock: LockId, shared: bool },
    /// Frees the exclusively held lock at every depth and joins the wait set. The thread's next event, if it has
    /// one, is the wake.
    Wait { lock: LockId, condition: ConditionId, patience: Patience },
    /// Takes the lock back, once the wait has ended.
    Wake { lock: LockId, condition: ConditionId },
    /// Wakes any one waiter; with none, the signal is lost.
    Notify { condition: ConditionId },
    /// Wakes every waiter.
    NotifyAll { condition: ConditionId },
    /// Lets the thread start. A thread has at most one fork, and with none may start at any time.
    Fork { child: ThreadId },
    /// Runs when the thread has run all of its events.
    Join { child: ThreadId },
    /// Runs when the counter is at least `at_least`, and adds `delta` in the same step.
    Count { counter: CounterId, at_least: i32, delta: i32 },
    /// Runs when the counter is less than `limit`: a failed `tryAcquire`, or a latch seen shut.
    Below { counter: CounterId, limit: i32 },
    /// Runs when an earlier event of the trace has run. If `blocking` (`Future.get`), the thread waits for that
    /// event's thread meanwhile, which can close a deadlock.
    After { event: EventId, blocking: bool },
    /// Two events of one channel, at least one `exclusive`, keep their recorded order if both run. Neither needs
    /// the other to run.
    InOrder { channel: ChannelId, exclusive: bool },
    /// Always runs and does nothing: a place that others refer to.
    Mark,
}
