//! What the agent logs. `Records.java` has the same numbers.

/// One entry of a thread's log. What `slot`, `value` and `old` mean depends on the kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// What happened.
    pub kind: RecordKind,
    /// See [`flag`].
    pub flags: u8,
    /// The instruction.
    pub place: u32,
    /// How often the strand has been at that place, counting from 1.
    pub visit: u32,
    /// Orders records of different threads. A record that depends on no other thread reuses its thread's last.
    pub stamp: u64,
    /// The object concerned.
    pub object: u64,
    /// Its name in the table of names: a field, or the object's class.
    pub name: u32,
    /// The part of the object: a field's offset, an index, or a key's hash.
    pub slot: i64,
    /// The value read or written.
    pub value: i64,
    /// The value overwritten.
    pub old: i64,
}

/// The bits of [`Record::flags`].
pub mod flag {
    /// The access never races.
    pub const VOLATILE: u8 = 1;
    /// The access is part of no finding.
    pub const SILENT: u8 = 2;
    /// The step cannot be held back just before it happens, only after the one before it.
    pub const LATE: u8 = 4;
    /// It was stamped some time after it happened, so it may belong before records with earlier stamps.
    pub const LOOSE: u8 = 8;
    /// A lock is taken in shared mode.
    pub const SHARED: u8 = 16;
    /// A lock is only tried, or a wait has a time-out.
    pub const TRY: u8 = 32;
    /// The value read is not known.
    pub const BLIND: u8 = 64;
    /// The thread waits until what it observes has been published.
    pub const BLOCKING: u8 = 128;
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// The kinds of record. Their numbers are part of the file format: add new ones at the end.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub enum RecordKind {
            $($(#[$doc])* $name,)*
        }

        impl RecordKind {
            /// Every kind, by its number.
            pub const ALL: &[Self] = &[$(Self::$name,)*];
        }
    };
}

kinds! {
    /// A step that does nothing by itself.
    #[default]
    Mark,
    /// Read `value`. For the last of a run of like reads, `old` is its place among the notes of unlogged accesses.
    Read,
    /// Wrote `value` over `old`.
    Write,
    /// Read `old` and wrote `value`, in one step.
    Update,
    /// Looked at a JDK object that has no synchronisation of its own.
    Query,
    /// Called a method that changes such an object.
    Mutate,
    /// That call changed nothing after all.
    Unchanged,
    /// Took the lock `object`, `slot`.
    Acquire,
    /// Let it go.
    Release,
    /// Found it taken.
    Busy,
    /// Began to wait on the condition `value`, and freed the lock.
    Wait,
    /// Has the lock again. `old` is 1 if the program knows of a signal, 2 if it knows of none, else 0.
    Wake,
    /// Signalled one waiter on the condition `value`.
    Notify,
    /// Signalled all.
    NotifyAll,
    /// Started the thread `value`, as the strand's `slot`th.
    Fork,
    /// Saw that the thread `value` has ended.
    Join,
    /// Saw that it has not.
    Alive,
    /// The thread began, named `name`. `value` is 1 for a daemon or a pool's worker.
    Start,
    /// The thread ended.
    End,
    /// The counter `object` stands at `value`, before any record changes it.
    Counter,
    /// Found it at `old` or more, and added `value`.
    Count,
    /// Found it below `old`.
    Below,
    /// Changed `object` in a way that later observers depend on.
    Publish,
    /// Depends on everything published on `object` so far.
    Observe,
    /// Added the element `value` to a queue that holds `slot` at most.
    Put,
    /// Took the element `value` from a queue.
    Take,
    /// Found `value` under the key `slot` of a concurrent map; 0 if nothing.
    KeyRead,
    /// Found the key present (`value` is 1) or absent.
    KeyPresent,
    /// Stored `value` under the key, without looking at `old`.
    KeyWrite,
    /// Replaced `old` with `value` under the key.
    KeyUpdate,
    /// Is about to use the class `object` for the first time, on the way to using the class `value`.
    Use,
    /// Began the initialiser of the class `object`, which is a strand of its own.
    Initialise,
    /// Began the test `name`, which is a strand of its own. `value` is 1 unless it has other tests inside.
    Test,
    /// Ended the innermost such strand.
    Finish,
    /// Got `value` from a clock, a random generator or an identity hash.
    Input,
    /// The stack at this step is number `value`.
    Stack,
    /// Handed a task of the class `value` to an executor. Once a test has run, `slot` is its identity hash.
    Submit,
    /// Began to run such a task.
    Task,
    /// Only in version 1: the exception `name` ended the thread.
    Uncaught,
    /// Is in code whose accesses are not instrumented.
    Unseen,
    /// Note: a second thread has touched `object`. If `value` is 1, the part with `slot` has been written since; if 2,
    /// it is an array that a loop has swept since.
    Shared,
    /// Note: the map `object` is asked for keys' presence (`value` is 1), or looked at as a whole (2).
    Asked,
    /// Note: the last unlogged read of `object`, by the thread `old >> 40` when it had logged `stamp` records.
    /// The rest of `old` orders the notes at one position.
    SkippedRead,
    /// Note: likewise, the last unlogged write. The low bit of `old` marks a JDK object in both.
    SkippedWrite,
    /// Note: at such a position, a thread is deadlocked with the thread `value`. It wants the lock `object`, `slot`;
    /// with no lock, that thread's end or, if blocking, a result of it. The low half of `old` is its stack.
    Stuck,
    /// Begins a block of `slot` trips of a loop, each with `value` accesses. Readers see only those accesses.
    Sweep,
    /// Note: at such a position, the thread named `object` had the [`Trouble`](super::Trouble) `name`, with the stack
    /// `value`. `slot` is its kind, and above the low byte its detail.
    Trouble,
}

impl Record {
    /// Whether this bit of [`flag`] is set.
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// Whether it is of a common kind that leaves its thread in the same strand, and waiting for nothing.
    #[inline]
    pub(super) fn is_routine(&self) -> bool {
        use RecordKind::*;
        (Read..=Release).contains(&self.kind) || (Counter..=KeyUpdate).contains(&self.kind) || self.kind == Task
    }

    /// Whether it tells of the past, and is no part of its thread's order.
    #[inline]
    pub fn is_note(&self) -> bool {
        self.kind >= RecordKind::Shared && self.kind <= RecordKind::Stuck || self.kind == RecordKind::Trouble
    }
}
