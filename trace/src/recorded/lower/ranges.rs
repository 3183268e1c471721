//! The middles of long bulk operations on arrays. Only the elements that are also accessed one by one get events.
//!
//! Which those are shows only later, so lowering begins again if it has missed one. Their values are not known.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::memory::{mode, unknown_value};
use super::{At, Lowering};
use crate::recorded::{Record, RecordKind};

#[derive(Default)]
pub(super) struct Ranges {
    by_array: FxHashMap<u64, Array>,
    /// Whether an element has been accessed that a range before it had no event for.
    pub has_missed_some: bool,
}

#[derive(Default)]
struct Array {
    elements: BTreeSet<i64>,
    /// From the start of its first range so far to the end of its last.
    covered: Option<Range<i64>>,
}

impl Ranges {
    pub fn for_another_pass(mut self) -> Self {
        self.by_array.values_mut().for_each(|array| array.covered = None);
        Self { has_missed_some: false, ..self }
    }

    /// Notes a new variable.
    #[inline]
    pub fn add(&mut self, (object, slot): (u64, i64)) {
        if !self.by_array.is_empty()
            && let Some(array) = self.by_array.get_mut(&object)
            && array.elements.insert(slot)
        {
            self.has_missed_some |= array.covered.as_ref().is_some_and(|covered| covered.contains(&slot));
        }
    }
}

impl Lowering<'_> {
    pub(super) fn access_range(&mut self, at: &At) {
        let Record { kind, object, slot: from, value: to, .. } = at.record;
        if from >= to || self.looped.has(object) {
            return;
        }
        let array = self.ranges.by_array.entry(object).or_insert_with(|| {
            let known = self.sources.slots.iter().filter(|(other, _)| *other == object);
            Array { elements: known.map(|&(_, slot)| slot).collect(), covered: None }
        });
        array.covered = Some(array.covered.take().map_or(from..to, |it| it.start.min(from)..it.end.max(to)));
        for index in array.elements.range(from..to).copied().collect::<Vec<_>>() {
            let variable = self.variable(at, (object, index), unknown_value(0));
            match kind {
                RecordKind::WriteRange => self.write(at, variable, unknown_value(self.trace.len()), mode(&at.record)),
                _ => self.read(at, variable, self.value_of(variable), mode(&at.record)),
            }
        }
    }
}
