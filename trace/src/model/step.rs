//! Where in a recorded run an event comes from.

/// A logical thread's nth visit to a place. Visit 0 is no step: replay cannot tell when such an event happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    /// From the top: 32 bits of logical thread, 31 of place, and whether it is late. Two fields stay in registers.
    packed: u64,
    pub visit: u32,
}

impl Step {
    #[inline]
    pub fn new(logical: u32, place: u32, is_late: bool, visit: u32) -> Self {
        Self { packed: u64::from(logical) << 32 | u64::from(place << 1 | u32::from(is_late)), visit }
    }

    #[inline]
    pub fn logical(self) -> u32 {
        (self.packed >> 32) as u32
    }

    #[inline]
    pub fn place(self) -> u32 {
        self.packed as u32 >> 1
    }

    /// Whether it can be held back only after the step before it.
    pub fn is_late(self) -> bool {
        self.packed & 1 == 1
    }

    #[inline]
    pub fn is_same(self, other: Self) -> bool {
        self.packed >> 1 == other.packed >> 1 && self.visit == other.visit
    }

    #[inline]
    pub(super) fn with_visit(self, visit: u32) -> Self {
        Self { visit, ..self }
    }

    /// The same for a logical thread's visits to a place, but for visit 0.
    #[inline]
    pub(super) fn hash(self) -> usize {
        let hash = self.logical().wrapping_mul(0x9e37_79b9) ^ self.packed as u32;
        (if self.visit == 0 { !hash } else { hash }) as usize
    }
}
