//! The few strides at which a replay has something to do.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Stride;
use crate::model::Step;
use crate::witness::Action;

/// A stride that waits for others, or does more than go on.
pub(super) struct Gate {
    pub stride: Stride,
    pub step: Step,
    /// Its thread's stride before it.
    pub previous: Option<Stride>,
    /// The strides of other threads that must have happened.
    pub waits: SmallVec<[Stride; 1]>,
    pub action: Action,
}

impl Gate {
    /// The stride before it, if its own step cannot be held back.
    pub fn held_after(&self) -> Option<Stride> {
        self.previous.filter(|_| self.step.is_late())
    }
}

#[derive(Default)]
pub(super) struct Gates {
    pub all: Vec<Gate>,
    /// Each thread's last stride in the prefix.
    pub ends: Vec<Stride>,
    /// By pair of logical threads: the time of the second's latest stride that the first has waited for.
    known: FxHashMap<(u32, u32), u32>,
    /// The last of those that was looked up, which most questions in a row are about.
    recent: ((u32, u32), u32),
}

impl Gates {
    /// Notes that a logical thread is past another's stride. Gives false if its earlier waits imply that.
    #[inline]
    pub fn learn(&mut self, logical: u32, other: Stride) -> bool {
        let pair = (logical, other.logical);
        if self.recent.0 == pair && self.recent.1 > other.time() {
            return false;
        }
        let known = self.known.entry(pair).or_default();
        self.recent = (pair, (other.time() + 1).max(*known));
        std::mem::replace(known, self.recent.1) <= other.time()
    }

    /// A step of the finding may have begun in the prefix, but a replay holds all of it back. Those who wait for it
    /// wait for the stride before it.
    pub fn bypass_goals(&mut self) {
        let goals = self.all.iter().filter(|gate| gate.action == Action::Goal);
        for (goal, previous) in goals.map(|gate| (gate.stride, gate.previous)).collect::<Vec<_>>() {
            for gate in self.all.iter_mut().filter(|gate| gate.waits.contains(&goal)) {
                gate.waits.retain(|other| *other != goal);
                gate.waits.extend(previous);
            }
        }
    }
}
