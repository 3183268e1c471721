//! The few strides at which a replay has something to do.

use rustc_hash::FxHashMap;

use super::Stride;
use crate::witness::Action;

/// A stride that waits for others, or does more than go on.
pub(super) struct Gate {
    pub stride: Stride,
    /// Its thread's stride before it.
    pub previous: Option<Stride>,
    /// The strides of other threads that must have happened.
    pub waits: Vec<Stride>,
    pub action: Action,
}

#[derive(Default)]
pub(super) struct Gates {
    pub all: Vec<Gate>,
    /// Each thread's last stride in the prefix.
    pub ends: Vec<Stride>,
    /// By pair of strands: the time of the second's latest stride that the first has waited for.
    known: FxHashMap<(u32, u32), u32>,
}

impl Gates {
    /// Notes that a strand is past another's stride. Gives false if its earlier waits imply that.
    #[inline]
    pub fn learn(&mut self, strand: u32, other: Stride) -> bool {
        let known = self.known.entry((strand, other.strand)).or_default();
        std::mem::replace(known, (other.time + 1).max(*known)) <= other.time
    }

    /// A step of the finding may have begun in the prefix, but a replay holds all of it back. Those who wait for it
    /// wait for the stride before it.
    pub fn bypass_goals(&mut self) {
        let goals = self.all.iter().filter(|gate| gate.action == Action::Goal);
        for (goal, previous) in goals.map(|gate| (gate.stride, gate.previous)).collect::<Vec<_>>() {
            for gate in self.all.iter_mut().filter(|gate| gate.waits.contains(&goal)) {
                gate.waits.retain(|&other| other != goal);
                gate.waits.extend(previous);
            }
        }
    }
}
