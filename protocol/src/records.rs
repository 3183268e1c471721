//! What the agent logs. These numbers are part of the trace's format.

use crate::java::{constants, numbered};

const ROUTINE: u8 = 1;
const ACCESS: u8 = 2;
const LOCAL: u8 = 4;
const ON_KEY: u8 = 8;
const NOTE: u8 = 16;
const POSITIONED: u8 = 32;
const LOCKS: u8 = 64;
const UNLOCKS: u8 = 128;

macro_rules! kinds {
    ($($(#[$doc:meta])* $name:ident = $number:literal: [$($property:ident),*],)*) => {
        numbered! {
            /// The kinds of record.
            #[derive(Default)]
            RecordKind as Records { $($(#[$doc])* $name = $number,)* }
        }

        /// By a kind's number.
        const PROPERTIES: [u8; 256] = {
            let mut properties = [0; 256];
            $($(properties[$number] |= $property;)*)*
            properties
        };
    };
}

kinds! {
    /// A step that does nothing by itself.
    #[default]
    Mark = 0: [],
    /// Read `value`. For the last of a run of like reads, `old` is its place among the notes of unlogged accesses.
    Read = 1: [ROUTINE, ACCESS, LOCAL],
    /// Wrote `value` over `old`.
    Write = 2: [ROUTINE, ACCESS, LOCAL],
    /// Read `old` and wrote `value`, in one step.
    Update = 3: [ROUTINE, ACCESS, LOCAL],
    /// Looked at a JDK object that has no synchronisation of its own.
    Query = 4: [ROUTINE, ACCESS, LOCAL],
    /// Called a method that changes such an object.
    Mutate = 5: [ROUTINE, ACCESS, LOCAL],
    /// That call changed nothing after all.
    Unchanged = 6: [ROUTINE, LOCAL],
    /// Took the lock `object`, `slot`.
    Acquire = 7: [ROUTINE, LOCAL, LOCKS],
    /// Let it go.
    Release = 8: [ROUTINE, LOCAL, UNLOCKS],
    /// Found it taken.
    Busy = 9: [],
    /// Began to wait on the condition `value`, and freed the lock.
    Wait = 10: [UNLOCKS],
    /// Has the lock again. `old` is 1 if the program knows of a signal, 2 if it knows of none, else 0.
    Wake = 11: [LOCKS],
    /// Signalled one waiter on the condition `value`.
    Notify = 12: [],
    /// Signalled all.
    NotifyAll = 13: [],
    /// Started the thread `value`, as the logical thread's `slot`th.
    Fork = 14: [],
    /// Saw that the thread `value` has ended.
    Join = 15: [],
    /// Saw that it has not.
    Alive = 16: [],
    /// The thread began, named `name`. `value` is 1 for a daemon or a pool's worker.
    Start = 17: [],
    /// The thread ended.
    End = 18: [],
    /// The counter `object` stands at `value`, before any record changes it.
    Counter = 19: [ROUTINE],
    /// Found it at `old` or more, and added `value`.
    Count = 20: [ROUTINE],
    /// Found it below `old`.
    Below = 21: [ROUTINE],
    /// Changed `object` in a way that later observers depend on.
    Publish = 22: [ROUTINE],
    /// Depends on everything published on `object` so far.
    Observe = 23: [ROUTINE],
    /// Added the element `value` to a queue that holds `slot` at most.
    Put = 24: [ROUTINE],
    /// Took the element `value` from a queue.
    Take = 25: [ROUTINE],
    /// Found `value` under the key `slot` of a concurrent map; 0 if nothing.
    KeyRead = 26: [ROUTINE, ON_KEY],
    /// Found the key present (`value` is 1) or absent.
    KeyPresent = 27: [ROUTINE, ON_KEY],
    /// Stored `value` under the key, without looking at `old`.
    KeyWrite = 28: [ROUTINE, ON_KEY],
    /// Replaced `old` with `value` under the key.
    KeyUpdate = 29: [ROUTINE, ON_KEY],
    /// Is about to use the class `object` for the first time, on the way to using the class `value`.
    Use = 30: [],
    /// Began the initialiser of the class `object`, which is a logical thread of its own.
    Initialise = 31: [],
    /// Began the test `name`, which is a logical thread of its own. `value` is 1 unless it has other tests inside.
    Test = 32: [],
    /// Ended the innermost such logical thread.
    Finish = 33: [],
    /// Got `value` from a clock, a random generator or an identity hash.
    Input = 34: [],
    /// The stack at this step is number `value`.
    Stack = 35: [LOCAL],
    /// Handed a task of the class `value` to an executor. Once a test has run, `slot` is its identity hash.
    Submit = 36: [],
    /// Began to run such a task.
    Task = 37: [ROUTINE],
    /// Only in version 1: the exception `name` ended the thread.
    Uncaught = 38: [],
    /// Is in code whose accesses are not instrumented.
    Unseen = 39: [],
    /// Note: a second thread has touched `object`. If `value` is 1, the part with `slot` has been written since.
    Shared = 40: [NOTE],
    /// Note: `object` is used in the way that `value` says, which its earlier records must allow for.
    Asked = 41: [NOTE],
    /// Note: the last unlogged read of `object`, by the thread `old >> 40` when it had logged `stamp` records.
    /// The rest of `old` orders the notes at one position.
    SkippedRead = 42: [NOTE, POSITIONED],
    /// Note: likewise, the last unlogged write. The low bit of `old` marks a JDK object in both.
    SkippedWrite = 43: [NOTE, POSITIONED],
    /// Note: at such a position, a thread is deadlocked with the thread `value`. It wants the lock `object`, `slot`;
    /// with no lock, that thread's end or, if blocking, a result of it. The low half of `old` is its stack.
    Stuck = 44: [NOTE, POSITIONED],
    /// Only in version 1: begins a block of `slot` trips of a loop, each with `value` accesses.
    ArrayLoop = 45: [],
    /// Note: at such a position, the thread named `object` had the trouble `name`, with the stack
    /// `value`. `slot` is its kind, and above the low byte its detail.
    Trouble = 46: [NOTE, POSITIONED],
    /// The call to a container that came just before replaced an element, and left the structure alone.
    Replaced = 47: [ROUTINE, LOCAL],
    /// Got a reference from the collector, which has stopped every thread to find it.
    Collected = 48: [],
    /// Holds a lock, and is about to wait until the field `slot` of the future `object` is set.
    Awaits = 49: [],
    /// Removed every key of a concurrent map.
    Clear = 50: [],
    /// Only takes a stamp, for the accesses in a footprint that follow it.
    Stamp = 51: [ROUTINE, LOCAL],
    /// Note: a read from a footprint, positioned as an unlogged one is. Only readers make these, and the next two.
    FoldedRead = 52: [NOTE, POSITIONED],
    /// Note: likewise, a write.
    FoldedWrite = 53: [NOTE, POSITIONED],
    /// Note: likewise, a look at a JDK object.
    FoldedQuery = 54: [NOTE, POSITIONED],
}

constants! {
    /// The bits of a record's flags.
    flag as Flags {
        /// The access never races.
        VOLATILE: Flag = 1;
        /// The access is part of no finding.
        SILENT: Flag = 2;
        /// The step cannot be held back just before it happens, only after the one before it.
        LATE: Flag = 4;
        /// It was stamped some time after it happened, so it may belong before records with earlier stamps.
        LOOSE: Flag = 8;
        /// A lock is taken in shared mode. A note of an unlogged access stands for its own field alone.
        SHARED: Flag = 16;
        /// A lock is only tried, or a wait has a time-out.
        TRY: Flag = 32;
        /// The value read is not known, or what is done under the lock. An observation keeps no place among others.
        BLIND: Flag = 64;
        /// The thread waits until what it observes has been published.
        BLOCKING: Flag = 128;
    }
}

impl RecordKind {
    /// Whether it is common, and leaves its thread in the same logical thread and waiting for nothing.
    #[inline]
    pub const fn is_routine(self) -> bool {
        self.has(ROUTINE)
    }

    /// Whether it reads or writes a field, an element or a JDK object.
    #[inline]
    pub const fn is_access(self) -> bool {
        self.has(ACCESS)
    }

    /// Whether it does nothing that another thread could wait for, but through a lock or a value.
    #[inline]
    pub const fn is_local(self) -> bool {
        self.has(LOCAL)
    }

    /// Whether it is about one key of a concurrent map.
    #[inline]
    pub const fn is_on_key(self) -> bool {
        self.has(ON_KEY)
    }

    /// Whether it tells of the past, and is no part of its thread's order.
    #[inline]
    pub const fn is_note(self) -> bool {
        self.has(NOTE)
    }

    /// Whether it is a note that belongs at a position in some thread's log.
    #[inline]
    pub const fn is_positioned(self) -> bool {
        self.has(POSITIONED)
    }

    /// By how many it changes the locks that its thread holds.
    pub const fn locks_taken(self) -> i8 {
        self.has(LOCKS) as i8 - self.has(UNLOCKS) as i8
    }

    #[inline]
    const fn has(self, property: u8) -> bool {
        PROPERTIES[self as usize] & property != 0
    }
}
