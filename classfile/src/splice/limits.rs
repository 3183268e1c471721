//! The stack and the locals that spliced code needs.

use super::Splice;
use super::edit::Place;
use crate::bytes::method_limit;
use crate::pool::Pool;
use crate::stack::Effect;
use crate::{Code, Error};

/// An upper bound on the stack's depth: the original one, plus the most that snippets add to it.
/// The edits must be in the order of the code.
pub(super) fn max_stack(code: &Code, splice: &Splice, pool: &Pool) -> Result<u16, Error> {
    // What earlier snippets have left on the stack for later ones.
    let mut carried = splice.entry.net.max(0);
    let mut extra = splice.entry.peak;
    for edits in splice.edits.chunk_by(|a, b| a.index == b.index) {
        let instruction = code.instructions()[edits[0].index];
        for edit in edits {
            extra = extra.max(carried + edit.snippet.peak);
            carried += edit.snippet.net;
        }
        if edits.iter().any(|edit| edit.place == Place::Instead) {
            carried -= Effect::of(instruction, code, pool)?.net();
            extra = extra.max(carried);
        }
        carried = carried.max(0);
    }
    let in_handlers = splice.catchers.iter().map(|(_, snippet)| 1 + snippet.peak);
    method_limit(in_handlers.fold(i64::from(code.max_stack()) + extra, i64::max))
}

pub(super) fn max_locals(code: &Code, splice: &Splice) -> Result<u16, Error> {
    method_limit(splice.snippets().map(|snippet| snippet.locals).fold(code.max_locals().into(), u32::max))
}
