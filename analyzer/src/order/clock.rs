//! Vector clocks whose size does not grow with the number of threads.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use racewit_trace::{EventId, ThreadId};
use rustc_hash::FxBuildHasher;

use crate::tables::Threads;

/// The busiest threads have their bounds in the clock itself.
const INLINE: usize = 9;
const FAN_OUT_BITS: u32 = 3;
const FAN_OUT: usize = 1 << FAN_OUT_BITS;

/// A bound for each thread. Most are in a tree that shares its unchanged nodes with other clocks.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    inline: [u32; INLINE],
    root: u32,
}

/// The trees of all clocks. Node zero stands for a tree of zeros, of any height.
#[derive(Default)]
pub struct Clocks {
    /// By thread.
    slots: Vec<u32>,
    /// A leaf holds bounds, and any other node its children.
    nodes: Vec<[u32; FAN_OUT]>,
    /// The root's level; a leaf's is zero.
    top: u32,
    /// Recent merges as `[older, newer, merged]`, by a hash of the two. Threads that pass through the same locks merge
    /// much the same subtrees, and without this each would walk a node for every eight threads.
    merges: Vec<[u32; 3]>,
}

impl Clocks {
    pub fn new(threads: &Threads, count: usize) -> Self {
        let mut busiest: Vec<_> = (0..count as u32).map(ThreadId).collect();
        busiest.sort_by_key(|&thread| Reverse(threads.events(thread).len().checked_ilog2()));
        let mut slots = vec![0; count];
        for (slot, thread) in (0..).zip(busiest) {
            slots[thread.index()] = slot;
        }
        let top = count.saturating_sub(INLINE + 1).max(1).ilog2() / FAN_OUT_BITS;
        Self { slots, nodes: vec![[0; FAN_OUT]], top, merges: vec![[0; 3]; (4 * count).next_power_of_two()] }
    }

    #[inline]
    pub fn get(&self, clock: &Clock, thread: ThreadId) -> EventId {
        let slot = self.slots[thread.index()] as usize;
        EventId(match slot.checked_sub(INLINE) {
            None => clock.inline[slot],
            Some(key) => (0..=self.top).rfold(clock.root, |node, level| self.nodes[node as usize][digit(key, level)]),
        })
    }

    /// The greater bounds of the two clocks, and at least `bound` for `thread`.
    pub fn join(&mut self, one: &Clock, other: &Clock, thread: ThreadId, bound: EventId) -> Clock {
        let mut inline: [u32; INLINE] = std::array::from_fn(|slot| one.inline[slot].max(other.inline[slot]));
        let slot = self.slots[thread.index()] as usize;
        if let Some(own) = inline.get_mut(slot) {
            *own = bound.0.max(*own);
        }
        let raise = slot.checked_sub(INLINE).map(|key| (key, bound.0));
        Clock { inline, root: self.merge(one.root, other.root, raise, self.top) }
    }

    fn merge(&mut self, one: u32, other: u32, raise: Option<(usize, u32)>, level: u32) -> u32 {
        let (older, newer) = (one.min(other), one.max(other));
        if raise.is_none() && (older == newer || older == 0) {
            return newer;
        }
        if raise.is_some() {
            return self.merge_children(older, newer, raise, level);
        }
        let hash = FxBuildHasher.hash_one((older, newer)) as usize & (self.merges.len() - 1);
        if self.merges[hash][..2] != [older, newer] {
            self.merges[hash] = [older, newer, self.merge_children(older, newer, None, level)];
        }
        self.merges[hash][2]
    }

    fn merge_children(&mut self, older: u32, newer: u32, raise: Option<(usize, u32)>, level: u32) -> u32 {
        let (left, right) = (self.nodes[older as usize], self.nodes[newer as usize]);
        let merged = std::array::from_fn(|at| {
            let raise = raise.filter(|&(key, _)| digit(key, level) == at);
            match level {
                0 => left[at].max(right[at]).max(raise.map_or(0, |(_, bound)| bound)),
                _ => self.merge(left[at], right[at], raise, level - 1),
            }
        });
        // Equal trees settle on the older node, so that the next merge stops there.
        if merged == left {
            older
        } else if merged == right {
            newer
        } else {
            self.nodes.push(merged);
            self.nodes.len() as u32 - 1
        }
    }
}

#[inline]
fn digit(key: usize, level: u32) -> usize {
    key >> (level * FAN_OUT_BITS) & (FAN_OUT - 1)
}
