//! The words of a thread's log and of its footprints, and what some of them mean.

use crate::java::constants;

constants! {
    /// The words of a record in its thread's buffer.
    row as Row {
        /// The name above the flags and the kind.
        HEAD: usize = 0;
        /// The place above the visit.
        STEP: usize = 1;
        /// Orders the records of different threads.
        STAMP: usize = 2;
        /// The object concerned.
        OBJECT: usize = 3;
        /// The part of it.
        SLOT: usize = 4;
        /// The value read or written.
        VALUE: usize = 5;
        /// The value overwritten.
        OLD: usize = 6;
        /// How many there are.
        WORDS: usize = 7;
        /// Where the flags stand in the head.
        FLAGS_SHIFT: u32 = 8;
        /// Where the name does.
        NAME_SHIFT: u32 = 32;
        /// Where the place stands in the step.
        PLACE_SHIFT: u32 = 32;
    }
}

constants! {
    /// The native memory that the hooks write to.
    buffer as Buffer {
        /// The word of a thread's buffer that says how many bytes of records it has.
        FILL: usize = 0;
        /// The word that says how many it has room for.
        ROOM: usize = 1;
        /// The records follow so many words.
        HEADER_WORDS: usize = 2;
        /// The largest buffer has room for so many.
        MOST_RECORDS: usize = 4096;
        /// The word of the clock that has its reading at the last epoch. It is a cache line past the counter.
        LAST_EPOCH: usize = 16;
    }
}

constants! {
    /// The words of an entry in a footprint: what one instruction has done to a block of variables, or to a run of them.
    entry as Entry {
        /// The object concerned.
        OBJECT: usize = 0;
        /// The slot of the first variable.
        START: usize = 1;
        /// The place, above the stride of a run or what stands for the locks of rereads.
        PLACE: usize = 2;
        /// How many accesses a run has; 0 for a block.
        COUNT: usize = 3;
        /// A bit for each variable of a block that has been accessed. For a run, the progress from one access to the
        /// next: 0 if all are one step.
        TOUCHED: usize = 4;
        /// A bit for each that has been accessed again.
        AGAIN: usize = 5;
        /// As in a row, with the number of cells above the flags.
        HEAD: usize = 6;
        /// What the hooks need to find its site's last access in their cache; 0 if that has none of its variables.
        FAMILIAR: usize = 7;
        /// For rereads: a bit for each variable that has had its first read.
        MET: usize = 8;
        /// The cell of the last access, or of a later one. It is followed by those of each variable's first, or of a
        /// run's first end.
        LAST: usize = 9;
        /// A cell is the variable's rank in its block above the visit, and then the thread's progress.
        CELL_WORDS: usize = 2;
        /// Where the number of cells after the last's stands in the head.
        CELLS_SHIFT: u32 = 16;
        /// A block has two to this many variables at most.
        BLOCK_BITS: u32 = 6;
    }
}

constants! {
    /// The slots of an object's locks.
    lock_slot as LockSlots {
        /// Its monitor.
        MONITOR: i64 = 0;
        /// The lock that it is the synchroniser of.
        SYNCHRONIZER: i64 = 1;
    }
}

constants! {
    /// What the fields of notes mean.
    note as NoteFields {
        /// `value` of `Shared`: a second thread has touched the object.
        TOUCHED: i64 = 0;
        /// A part of it has been written since.
        REWRITTEN: i64 = 1;
        /// A part of it has been written whose rereads were being left out.
        OVERTAKEN: i64 = 2;
        /// A slot's part is so many bits of it,
        PART_BITS: u32 = 4;
        /// above so many.
        PART_SHIFT: u32 = 2;
        /// `value` of `Asked`: whether keys are present.
        FOR_PRESENCE: i64 = 1;
        /// The map as a whole.
        AS_A_WHOLE: i64 = 2;
        /// The map is cleared.
        TO_CLEAR: i64 = 4;
        /// The future or the latch is completed more often than it needs to be.
        TWICE: i64 = 8;
        /// The thread `slot` replaces elements of the container.
        TO_REPLACE: i64 = 16;
        /// The map gets many keys in one call.
        IN_BULK: i64 = 32;
        /// In `old` of a positioned note, the thread's number stands above so many bits.
        THREAD_SHIFT: u32 = 40;
        /// The count of its unlogged accesses stands above so many.
        ACCESSES_SHIFT: u32 = 1;
        /// The bit that marks a JDK object.
        OF_OBJECT: i64 = 1;
        /// In `slot` of `Trouble`, the detail stands above so many bits of kind.
        DETAIL_SHIFT: u32 = 8;
        /// `value` of a `Join` of all the threads that kept the JVM alive.
        EVERY_THREAD: i64 = 0;
    }
}

constants! {
    /// The channels of an object that threads publish on and observe.
    channel as Channels {
        /// Of the system's: that on which sockets begin to listen.
        LISTENERS: i64 = 1;
        /// And that on which they begin to connect.
        CALLERS: i64 = 2;
        /// Puts, completions and the like.
        ADDITIONS: i64 = 0;
        /// Takes from a queue.
        REMOVALS: i64 = 1;
        /// Changes to many elements or keys at once, which every later operation on one of them depends on.
        BULK: i64 = 2;
    }
}

constants! {
    /// The `slot` of a call to a container. Any other stands for one index or key.
    part_of_container as Parts {
        /// All of it.
        WHOLE: i64 = 0;
        /// Only its size and its keys.
        STRUCTURE: i64 = 1;
    }
}

constants! {
    /// What the program learns of why a wait ended.
    wake as Wakes {
        /// Nothing.
        UNKNOWN: i64 = 0;
        /// That a signal came.
        SIGNALLED: i64 = 1;
        /// That none did.
        NOT_SIGNALLED: i64 = 2;
    }
}
