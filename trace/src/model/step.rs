//! Where in a recorded run an event comes from.

/// A strand's so-manieth visit to a place. Visit 0 is no step: replay cannot tell when such an event happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    /// From the top: 32 bits of strand, 31 of place, and whether it is late. Two fields stay in registers.
    site: u64,
    pub visit: u32,
}

impl Step {
    #[inline]
    pub fn new(strand: u32, place: u32, is_late: bool, visit: u32) -> Self {
        Self { site: u64::from(strand) << 32 | u64::from(place << 1 | u32::from(is_late)), visit }
    }

    #[inline]
    pub fn strand(self) -> u32 {
        (self.site >> 32) as u32
    }

    #[inline]
    pub fn place(self) -> u32 {
        self.site as u32 >> 1
    }

    /// Whether it can be held back only after the step before it.
    pub fn is_late(self) -> bool {
        self.site & 1 == 1
    }

    #[inline]
    pub fn is_same(self, other: Self) -> bool {
        self.site >> 1 == other.site >> 1 && self.visit == other.visit
    }

    #[inline]
    pub(super) fn with_visit(self, visit: u32) -> Self {
        Self { visit, ..self }
    }

    /// The same for a strand's visits to a place, but for visit 0.
    #[inline]
    pub(super) fn hash(self) -> usize {
        let hash = self.strand().wrapping_mul(0x9e37_79b9) ^ self.site as u32;
        (if self.visit == 0 { !hash } else { hash }) as usize
    }
}
