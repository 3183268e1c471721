//! Reads that a lock shields from other threads' writes.

use racewit_trace::{LockId, VariableId};

use crate::index::Index;
use crate::tables::{Access, Lane, LockHold, ThreadEvent};

/// With more writes outside the lock than this, a variable has no guard.
const MAX_UNGUARDED: usize = 32;

/// How far before a read its thread's previous read is looked for.
const REACH: usize = 64;

/// The lock under which a variable is written.
pub struct Guard {
    lock: LockId,
    /// The writes that do not hold it, such as a constructor's.
    unguarded: Vec<ThreadEvent>,
}

impl Guard {
    pub fn of(index: &Index, variable: VariableId) -> Option<Self> {
        let (sections, writes) = (&index.sections, index.variables.writes(variable));
        let lockset = |write: &ThreadEvent| sections.lockset(write.thread, write.event);
        let lock = sections.locksets.most_held(writes.iter().map(lockset))?;
        let lacks_it = |write: &&ThreadEvent| {
            sections.locksets.holds(lockset(write)).all(|it| it != LockHold { lock, shared: false })
        };
        let unguarded: Vec<_> = writes.iter().filter(lacks_it).take(MAX_UNGUARDED + 1).copied().collect();
        (unguarded.len() <= MAX_UNGUARDED).then_some(Self { lock, unguarded })
    }

    /// Whether the read follows another access in one critical section, and no thread can write between the two.
    pub fn shields(&self, index: &Index, variable: VariableId, read: ThreadEvent) -> bool {
        let Some(section) = index.sections.open(read.thread, read.event).find(|it| it.hold.lock == self.lock) else {
            return false;
        };
        let inside = index.threads.events_from(read.thread, section.acquire.event);
        let mut earlier = inside[..inside.partition_point(|&event| event < read.event)].iter().rev().take(REACH);
        let near = earlier.find(|&&it| Access::of(index.trace.event(it).op).is_some_and(|it| it.variable == variable));
        let own_writes = Lane::of(index.variables.writes(variable), read.thread);
        let own_write = || own_writes.within(section.acquire.event..read.event).last().copied();
        near.map(|&event| ThreadEvent { event, ..read }).or_else(own_write).is_some_and(|previous| {
            let past = index.order.through(previous);
            self.unguarded.iter().all(|&write| past.contains(write) || index.order.through(write).contains(read))
        })
    }
}
