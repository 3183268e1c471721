//! Sets of held locks, each stored once.

use itertools::Itertools;
use racewit_trace::{LockId, Op};
use rustc_hash::FxHashMap;

/// The locks that a thread holds, in the order in which it took them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocksetId(u32);

impl LocksetId {
    pub const EMPTY: Self = Self(0);
}

/// A lock, and the mode in which it is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LockHold {
    pub lock: LockId,
    pub shared: bool,
}

impl LockHold {
    /// What the operation blocks for.
    pub fn wanted_by(op: Op) -> Option<Self> {
        match op {
            Op::Acquire { lock, shared, blocking: true } => Some(Self { lock, shared }),
            Op::Wake { lock, .. } => Some(Self { lock, shared: false }),
            _ => None,
        }
    }

    /// Whether two threads cannot have these at once.
    #[inline]
    pub fn excludes(self, other: Self) -> bool {
        self.lock == other.lock && !(self.shared && other.shared)
    }
}

/// A tree in which each lockset is its parent plus one lock.
#[derive(Default)]
pub struct Locksets {
    nodes: Vec<(LocksetId, LockHold)>,
    ids: FxHashMap<(LocksetId, LockHold), LocksetId>,
}

impl Locksets {
    pub fn with(&mut self, outer: LocksetId, hold: LockHold) -> LocksetId {
        *self.ids.entry((outer, hold)).or_insert_with(|| {
            self.nodes.push((outer, hold));
            LocksetId(self.nodes.len() as u32)
        })
    }

    /// The members, innermost first.
    #[inline]
    pub fn holds(&self, mut lockset: LocksetId) -> impl Iterator<Item = LockHold> + Clone {
        std::iter::from_fn(move || {
            let hold;
            (lockset, hold) = self.nodes[lockset.0.checked_sub(1)? as usize];
            Some(hold)
        })
    }

    /// Each lock that is ever taken right inside another, after that one.
    pub fn nestings(&self) -> impl Iterator<Item = (LockId, LockId)> {
        self.nodes.iter().filter_map(|&(outer, inner)| Some((self.holds(outer).next()?.lock, inner.lock)))
    }

    /// The lock that more than half of these have, if there is one.
    pub fn most_held(&self, locksets: impl ExactSizeIterator<Item = LocksetId>) -> Option<LockId> {
        let (mut counts, total) = (FxHashMap::<LockId, usize>::default(), locksets.len());
        for (count, lockset) in locksets.dedup_with_count() {
            self.holds(lockset).for_each(|hold| *counts.entry(hold.lock).or_default() += count);
        }
        let (lock, count) = counts.into_iter().max_by_key(|&(lock, count)| (count, lock))?;
        (2 * count > total).then_some(lock)
    }

    /// Whether two threads cannot hold these at once.
    #[inline]
    pub fn exclude(&self, one: LocksetId, other: LocksetId) -> bool {
        self.holds(one).any(|hold| self.holds(other).any(|other| hold.excludes(other)))
    }
}
