//! Keeps the recorded order around the steps that a [sketch](super::sketch) leaves out.
//!
//! Once such a step has used a variable or a lock, each use of it is tied to the earlier ones that it conflicts with,
//! by an [`Op::After`] on their threads' latest steps. A tie covers all that came before those, so most uses need none.

use smallvec::SmallVec;

use super::{At, Lowering};
use crate::recorded::Record;
use crate::{LockId, Mode, Op, ThreadId, VariableId};

/// One more reader counts as a writer, which orders more.
const MAX_READERS: usize = 8;
const RECENT_PAIRS: usize = 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Resource {
    Variable(VariableId),
    Lock(LockId),
}

pub(super) struct Ties {
    /// How many uses there have been.
    time: u64,
    /// By variable and by lock.
    variables: Vec<Users>,
    locks: Vec<Users>,
    /// By a hash of two threads: when the first was last tied to the second. To forget that costs only another tie.
    recent: Vec<([ThreadId; 2], u64)>,
    /// By thread: its last step, if that was left out.
    left_out: Vec<Option<At>>,
    /// The threads that the use in hand has yet to be tied to.
    ahead: Vec<ThreadId>,
}

#[derive(Clone, Default)]
struct Users {
    writer: Use,
    readers: SmallVec<[Use; 1]>,
    is_tied: bool,
    /// Whether the last write was left out, so that the trace has the variable holding another value.
    is_stale: bool,
}

/// The default needs no tie.
#[derive(Clone, Copy, Default)]
struct Use {
    thread: ThreadId,
    time: u64,
}

impl Lowering<'_> {
    /// Adds the ties of an operation that is about to become an event.
    pub(super) fn tie(&mut self, at: &At, op: Op) {
        *entry(&mut self.ties.left_out, at.thread.index()) = None;
        let (resource, writes) = match op {
            Op::Read { variable, value, .. } | Op::Update { variable, from: value, .. } => {
                if self.ties.users(Resource::Variable(variable)).is_stale {
                    self.emit(&at.stepless(), Op::Write { variable, value, mode: Mode::Silent });
                }
                (Resource::Variable(variable), matches!(op, Op::Update { .. }))
            }
            Op::Write { variable, .. } => (Resource::Variable(variable), true),
            Op::Acquire { lock, .. } | Op::Release { lock, .. } => (Resource::Lock(lock), true),
            // Nothing may come between a wait and its wake-up, and a lock that is found taken needs its holder.
            Op::Busy { lock, .. } | Op::Wait { lock, .. } | Op::Wake { lock, .. } => {
                self.sketch.is_refuted |= self.ties.users(Resource::Lock(lock)).is_tied;
                (Resource::Lock(lock), true)
            }
            _ => return,
        };
        self.ties.add_use(at.thread, resource, writes, false);
        self.add_ties(at);
    }

    /// Adds those of a record that is left out, in the section that begins `at`.
    #[inline(always)]
    pub(super) fn tie_left_out(&mut self, at: &At, record: &Record, resource: Resource, writes: bool) {
        self.ties.add_use(at.thread, resource, writes, true);
        if !self.ties.ahead.is_empty() {
            self.add_ties(&At { record: *record, ..*at });
        }
    }

    fn add_ties(&mut self, at: &At) {
        while let Some(thread) = self.ties.ahead.pop() {
            if let Some(last) = self.ties.left_out[thread.index()].take() {
                self.push(&last, Op::Mark);
            }
            let event = *self.trace.timeline(thread).last().expect("it has used something");
            let tie = self.push(at, Op::After { event, blocking: false });
            self.trace.ties.push(tie);
        }
    }
}

impl Default for Ties {
    fn default() -> Self {
        let (variables, locks, left_out, ahead) = Default::default();
        Self { time: 0, variables, locks, recent: vec![Default::default(); RECENT_PAIRS], left_out, ahead }
    }
}

impl Ties {
    /// Takes the last step of a section that has been left out.
    #[inline]
    pub fn end_left_out(&mut self, last: At) {
        *entry(&mut self.left_out, last.thread.index()) = Some(last);
    }

    fn users(&mut self, resource: Resource) -> &mut Users {
        users(&mut self.variables, &mut self.locks, resource)
    }

    /// Finds the threads that are `ahead` of a use.
    #[inline(always)]
    fn add_use(&mut self, thread: ThreadId, resource: Resource, writes: bool, is_left_out: bool) {
        let users = users(&mut self.variables, &mut self.locks, resource);
        self.time += 1;
        users.is_tied |= is_left_out;
        users.is_stale = if writes { is_left_out } else { users.is_stale };

        let (own, is_tied) = (Use { thread, time: self.time }, users.is_tied);
        let mut follow = |earlier: Use| {
            if is_tied && learn(&mut self.recent, own, earlier) {
                self.ahead.push(earlier.thread);
            }
        };
        follow(users.writer);
        if writes || users.readers.len() == MAX_READERS {
            users.readers.iter().for_each(|&reader| follow(reader));
            users.readers.clear();
            users.writer = own;
        } else if let Some(reader) = users.readers.iter_mut().find(|reader| reader.thread == thread) {
            *reader = own;
        } else {
            users.readers.push(own);
        }
    }
}

/// Notes that a use follows an earlier one. Gives whether that takes a new tie.
#[inline(always)]
fn learn(recent: &mut [([ThreadId; 2], u64)], own: Use, earlier: Use) -> bool {
    let pair = [own.thread, earlier.thread];
    let known = &mut recent[(own.thread.index() * 33 + earlier.thread.index()) % RECENT_PAIRS];
    // Whose use it is is hard to predict, so this takes no branch on it.
    let is_past = (pair[0] == pair[1]) | (known.0 == pair) & (known.1 >= earlier.time) | (earlier.time == 0);
    if !is_past {
        *known = (pair, own.time);
    }
    !is_past
}

#[inline(always)]
fn users<'a>(variables: &'a mut Vec<Users>, locks: &'a mut Vec<Users>, resource: Resource) -> &'a mut Users {
    match resource {
        Resource::Variable(variable) => entry(variables, variable.index()),
        Resource::Lock(lock) => entry(locks, lock.index()),
    }
}

#[inline(always)]
fn entry<T: Clone + Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if index >= items.len() {
        items.resize(index + 1, T::default());
    }
    &mut items[index]
}
