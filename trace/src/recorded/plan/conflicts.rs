//! Which earlier steps a step must follow for it to have the effect that it has in the witness.

use smallvec::SmallVec;

use super::Stride;
use crate::{Op, Trace};

/// A reader replaces its logical thread's earlier one, if that is among so many of the latest.
const READERS_SEARCHED: usize = 8;

/// The last step that changed a resource, and those that have looked at it since.
#[derive(Default)]
struct Users {
    writer: Option<Stride>,
    readers: SmallVec<[Stride; 1]>,
}

pub(super) struct Conflicts {
    /// The conflicting strides that the caller has yet to take.
    pub found: Vec<Stride>,
    /// By resource: where its users are, plus one. A short witness leaves most of it untouched, which costs nothing.
    positions: Vec<u32>,
    users: Vec<Users>,
    /// Variables are the first resources, and these are the numbers of the first of the other kinds.
    locks: usize,
    counters: usize,
    channels: usize,
}

impl Conflicts {
    pub fn new(trace: &Trace) -> Self {
        let locks = trace.variables.len();
        let counters = locks + trace.locks.len();
        let channels = counters + trace.counters.len();
        let positions = vec![0; channels + trace.channels as usize];
        Self { found: Vec::new(), positions, users: Vec::new(), locks, counters, channels }
    }

    /// Notes that `stride` does `op`, and finds the strides of other logical threads that it conflicts with.
    #[inline(always)]
    pub fn add(&mut self, op: Op, stride: Stride) {
        let Some((resource, writes)) = self.usage(op) else { return };
        if self.positions[resource] == 0 {
            self.users.push(Users::default());
            self.positions[resource] = self.users.len() as u32;
        }
        let Users { writer, readers } = &mut self.users[self.positions[resource] as usize - 1];
        let is_foreign = |other: &Stride| other.logical != stride.logical;
        if let Some(other) = writer.filter(is_foreign) {
            self.found.push(other);
        }
        if writes {
            readers.iter().filter(|other| is_foreign(other)).for_each(|&other| self.found.push(other));
            readers.clear();
            *writer = Some(stride);
        } else if let Some(own) = readers.iter_mut().rev().take(READERS_SEARCHED).find(|other| !is_foreign(other)) {
            *own = stride;
        } else {
            readers.push(stride);
        }
    }

    /// What an operation uses, and whether it changes it. Signals are ordered by their lock, and the JVM orders forks
    /// and joins.
    #[inline(always)]
    fn usage(&self, op: Op) -> Option<(usize, bool)> {
        Some(match op {
            Op::Read { variable, .. } => (variable.index(), false),
            Op::Write { variable, .. } | Op::Update { variable, .. } => (variable.index(), true),
            Op::Acquire { lock, shared, .. } | Op::Release { lock, shared } => (self.locks + lock.index(), !shared),
            Op::Busy { lock, .. } | Op::Wait { lock, .. } | Op::Wake { lock, .. } => (self.locks + lock.index(), true),
            Op::Count { counter, delta, .. } => (self.counters + counter.index(), delta != 0),
            Op::Below { counter, .. } => (self.counters + counter.index(), false),
            Op::InOrder { channel, exclusive } => (self.channels + channel.index(), exclusive),
            Op::Notify { .. } | Op::NotifyAll { .. } | Op::Fork { .. } | Op::Join { .. } => return None,
            Op::After { .. } | Op::Mark => return None,
        })
    }
}
