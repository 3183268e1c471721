//! Snippets that are attached to an instruction.

use crate::{Instruction, Snippet};

#[derive(Clone, Debug)]
pub(super) struct Edit {
    pub index: usize,
    pub place: Place,
    pub snippet: Snippet,
}

impl Edit {
    pub fn order(&self) -> (usize, Place) {
        (self.index, self.place)
    }
}

/// The places around an instruction, in the order of the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Place {
    Before,
    Instead,
    After,
    AfterInNextRange,
}

/// The edits that a walk through the code has yet to meet, in its order.
pub(super) struct Edits<'a>(pub &'a [Edit]);

impl<'a> Edits<'a> {
    /// Whether the walk's next instruction has no edits, and has the same bytes wherever it goes.
    pub fn is_untouched(&self, index: usize, instruction: Instruction) -> bool {
        self.0.first().is_none_or(|edit| edit.index != index) && !instruction.is_branch() && !instruction.is_switch()
    }

    pub fn take(&mut self, index: usize, place: Place) -> &'a [Edit] {
        let count = self.0.iter().take_while(|edit| edit.order() == (index, place)).count();
        let (taken, rest) = self.0.split_at(count);
        self.0 = rest;
        taken
    }
}

/// The bytes that `edits` insert.
pub(super) fn length(edits: &[Edit]) -> usize {
    edits.iter().map(|edit| edit.snippet.length()).sum()
}
