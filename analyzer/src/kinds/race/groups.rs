//! One pass over a variable's accesses, which finds the pairs of groups that have any unordered instance.

use racewit_trace::{LocationId, LockId, NameId, Op, ThreadId, VariableId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Lead, Tally};
use crate::index::Index;
use crate::order::Past;
use crate::selection::Selection;
use crate::tables::{LockHold, LocksetId, ThreadEvent};

/// With more accesses than this, those under the variable's usual lock are not told apart by their other locks.
const FEW_ACCESSES: usize = 64;

/// Beyond this many groups, new ones are not told apart by their locks at all. Instances still are.
const MAX_GROUPS: usize = 1024;

const BATCH: usize = 64;

/// The accesses that are alike but for their thread and time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct AccessGroup {
    location: LocationId,
    writes: bool,
    cover: Cover,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cover {
    Usual(LockId),
    Locks(LocksetId),
}

struct History {
    group: AccessGroup,
    /// `None` once there are several.
    only_thread: Option<ThreadId>,
    /// The groups that it could race with and has no lead with yet.
    rivals: SmallVec<[usize; 4]>,
    /// Every access so far is one of these or must precede one.
    frontier: SmallVec<[ThreadEvent; 2]>,
    /// The length at which the frontier is thinned out.
    thin_at: usize,
    /// An access that so many of the frontier's first must precede, so that they need no second look.
    checked: Option<(ThreadEvent, usize)>,
    /// A bit for each of the first threads that is known to be past every access so far.
    followers: u64,
}

/// What one core has found, and its room for the variable in hand.
pub struct Survey<'a> {
    index: &'a Index<'a>,
    selection: &'a Selection<'a>,
    pub tally: Tally,
    numbers: FxHashMap<AccessGroup, usize>,
    histories: Vec<History>,
}

impl<'a> Survey<'a> {
    pub fn new(index: &'a Index, selection: &'a Selection) -> Self {
        Self { index, selection, tally: Tally::default(), numbers: FxHashMap::default(), histories: Vec::new() }
    }

    /// Adds the variable's pairs of groups to the tally.
    pub fn add(mut self, variable: VariableId) -> Self {
        let (index, selection) = (self.index, self.selection);
        let accesses = index.plain_accesses().row(variable.index());
        // Any lock will do here, so a few accesses are enough to choose it.
        let spread = accesses.iter().step_by(accesses.len() / FEW_ACCESSES + 1).map(|&(_, lockset)| lockset);
        let usual = if accesses.len() > FEW_ACCESSES { index.sections.locksets.most_held(spread) } else { None };
        // The accesses lie far apart in the trace. Fetching a batch at once lets their cache misses overlap.
        for batch in accesses.chunks(BATCH) {
            let mut threads = [ThreadId(0); BATCH];
            threads.iter_mut().zip(batch).for_each(|(thread, &(id, _))| *thread = index.trace.thread_of(id));
            for (&(id, lockset), thread) in batch.iter().zip(threads) {
                let event = index.trace.event(id);
                let (location, writes) = (selection.canonical(event.location), !matches!(event.op, Op::Read { .. }));
                let group = AccessGroup { location, writes, cover: self.cover(lockset, usual) };
                self.visit(variable, group, ThreadEvent { thread, event: id });
            }
        }
        self.count_pairs(variable);
        self.histories.clear();
        self.numbers.clear();
        self
    }

    fn cover(&self, lockset: LocksetId, usual: Option<LockId>) -> Cover {
        let holds = |&lock: &LockId| {
            self.index.sections.locksets.holds(lockset).any(|it| it == LockHold { lock, shared: false })
        };
        let locks = Cover::Locks(if self.histories.len() < MAX_GROUPS { lockset } else { LocksetId::EMPTY });
        usual.filter(holds).map_or(locks, Cover::Usual)
    }

    fn visit(&mut self, variable: VariableId, group: AccessGroup, step: ThreadEvent) {
        let Self { index, selection, tally, numbers, histories } = self;
        let own = *numbers.entry(group).or_insert_with(|| add(index, histories, group, step.thread));
        let (mut past, mut next) = (None, 0);
        while let Some(&rival) = histories[own].rivals.get(next) {
            let history = &mut histories[rival];
            let Some(earlier) = history.unordered(step, || *past.get_or_insert_with(|| index.order.before(step)))
            else {
                next += 1;
                continue;
            };
            let both_write = group.writes && history.group.writes;
            let lead = Lead { variable, pair: [earlier.event, step.event], both_write };
            tally.entry(key(selection, variable, group, history.group)).or_default().leads.push(lead);
            histories[own].rivals.swap_remove(next);
        }
        histories[own].push(index, step);
    }

    fn count_pairs(&mut self, variable: VariableId) {
        for (number, one) in self.histories.iter().enumerate() {
            for other in &self.histories[..=number] {
                if (one.group.writes || other.group.writes)
                    && (one.only_thread.is_none() || one.only_thread != other.only_thread)
                {
                    let suspicion =
                        self.tally.entry(key(self.selection, variable, one.group, other.group)).or_default();
                    suspicion.survives_locks = suspicion.survives_locks || one.group.can_meet(other.group, self.index);
                }
            }
        }
    }
}

fn key(selection: &Selection, variable: VariableId, one: AccessGroup, other: AccessGroup) -> (NameId, [LocationId; 2]) {
    (selection.name(variable), [one.location.min(other.location), one.location.max(other.location)])
}

fn add(index: &Index, histories: &mut Vec<History>, group: AccessGroup, thread: ThreadId) -> usize {
    let own = histories.len();
    histories.push(History {
        group,
        only_thread: Some(thread),
        rivals: SmallVec::new(),
        frontier: SmallVec::new(),
        thin_at: 16,
        checked: None,
        followers: 0,
    });
    for other in 0..=own {
        if (group.writes || histories[other].group.writes) && group.can_meet(histories[other].group, index) {
            histories[own].rivals.push(other);
            histories[other].rivals.extend((other != own).then_some(own));
        }
    }
    own
}

impl AccessGroup {
    fn can_meet(self, other: Self, index: &Index) -> bool {
        let locksets = &index.sections.locksets;
        match (self.cover, other.cover) {
            (Cover::Usual(_), Cover::Usual(_)) => false,
            (Cover::Locks(one), Cover::Locks(other)) => !locksets.exclude(one, other),
            (Cover::Usual(lock), Cover::Locks(locks)) | (Cover::Locks(locks), Cover::Usual(lock)) => {
                locksets.holds(locks).all(|hold| hold.lock != lock)
            }
        }
    }
}

impl History {
    /// An access here that need not precede this one.
    #[inline]
    fn unordered<'a>(&mut self, step: ThreadEvent, past: impl FnOnce() -> Past<'a>) -> Option<ThreadEvent> {
        let follower = 1u64.checked_shl(step.thread.0).unwrap_or(0);
        if self.only_thread == Some(step.thread) || self.followers & follower != 0 {
            return None;
        }
        let past = past();
        let start = self.checked.filter(|&(by, _)| past.contains(by)).map_or(0, |(_, count)| count);
        let unordered = self.frontier[start..].iter().rfind(|&&earlier| !past.contains(earlier)).copied();
        if unordered.is_none() {
            self.followers |= follower;
            if start < self.frontier.len() {
                self.checked = Some((step, self.frontier.len()));
            }
        }
        unordered
    }

    fn push(&mut self, index: &Index, step: ThreadEvent) {
        self.followers = 0;
        self.only_thread = self.only_thread.filter(|&thread| thread == step.thread);
        if self.frontier.last().is_some_and(|last| last.thread == step.thread) {
            self.frontier.pop();
            self.checked = self.checked.map(|(by, count)| (by, count.min(self.frontier.len())));
        } else if self.frontier.len() >= self.thin_at {
            let past = index.order.before(step);
            self.frontier.retain(|&mut earlier| !past.contains(earlier));
            self.frontier.sort_unstable_by(|one, other| other.cmp(one));
            self.frontier.dedup_by_key(|latest| latest.thread);
            (self.thin_at, self.checked) = (2 * self.frontier.len() + 16, None);
        }
        self.frontier.push(step);
    }
}
