//! Array loops: counted loops that do nothing but compute on array elements.
//!
//! All that such a loop will access is known as it begins. Hooks before it tell `ArrayLoop.java`, which accounts for
//! the whole loop at once if it can. The loop's own hooks then see a token, and do nothing.

mod iteration;
mod linear;

use iteration::Iteration;
use racewit_classfile::{ClassFile, Code, Snippet, Type, opcode};

use super::editor::MethodEditor;
use crate::runtime::hooks;

/// These bound the work on one loop, and the code that is added before it.
const MAX_INSTRUCTIONS: usize = 400;
const MAX_ACCESSES: usize = 64;

/// The array loops of a method, in order.
#[derive(Default)]
pub(super) struct ArrayLoops(Vec<ArrayLoop>);

struct ArrayLoop {
    /// Its first instruction.
    head: usize,
    iteration: Iteration,
    /// The code that tells of its accesses so far.
    spans: Snippet,
}

impl ArrayLoops {
    pub fn find(class: &ClassFile<'_>, code: &Code) -> Self {
        let instructions = code.instructions();
        let loops = instructions.iter().enumerate().filter_map(|(end, jump)| {
            let is_backward = jump.opcode == opcode::GOTO && jump.operand < jump.offset as i32;
            let head = is_backward.then(|| code.index_at(jump.operand).ok())??;
            (head > 0 && end - head < MAX_INSTRUCTIONS && instructions[head - 1].falls_through()).then_some(head..end)
        });
        let mut entrances = None;
        let loops = loops.filter_map(|body| {
            let iteration = Iteration::of(class, code, body.clone())?;
            // Its own jump must be the only way in, but for falling into its head.
            let entrances: &Vec<usize> = entrances.get_or_insert_with(|| targets(code)).as_ref()?;
            let count =
                entrances.partition_point(|&it| it <= body.end) - entrances.partition_point(|&it| it < body.start);
            let fits = count == 1 && (1..=MAX_ACCESSES).contains(&iteration.accesses.len());
            fits.then(|| ArrayLoop { head: body.start, iteration, spans: Snippet::new() })
        });
        Self(loops.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether an access is part of an array loop.
    pub fn has(&self, index: usize) -> bool {
        self.around(index).is_some_and(|array_loop| self.0[array_loop].iteration.span(index).is_some())
    }

    /// Takes the code that pushes the number of an access's site. A coverage probe has none.
    pub fn set_site(&mut self, index: usize, site: Option<Snippet>) {
        let Some(array_loop) = self.around(index).map(|array_loop| &mut self.0[array_loop]) else { return };
        if let Some((span, site)) = array_loop.iteration.span(index).zip(site) {
            let span = hooks::LOOP_ACCESS.call(span.append(site));
            array_loop.spans = std::mem::take(&mut array_loop.spans).append(span);
        }
    }

    /// Keeps a local for the token, and adds the hook after each loop. No other hook may have been added.
    pub fn prepare(&self, method: &mut MethodEditor<'_, '_>) {
        method.loops = !self.is_empty();
        method.splice.keep_references(method.loops.into());
        for array_loop in &self.0 {
            let token = Snippet::new().load(Type::Reference, method.loop_token());
            method.splice.before(array_loop.iteration.exit, hooks::LEAVE_LOOP.call(token));
        }
    }

    /// Adds the hooks before each loop. All other hooks must have been added.
    pub fn announce(self, method: &mut MethodEditor<'_, '_>) {
        for ArrayLoop { head, iteration, spans } in self.0 {
            let begin = hooks::LOOP.call(iteration.count);
            let token = hooks::ENTER_LOOP.call(begin.append(spans));
            method.splice.after_in_next_range(head - 1, token.store(Type::Reference, method.loop_token()));
        }
    }

    /// The last that starts at or before an instruction.
    fn around(&self, index: usize) -> Option<usize> {
        self.0.partition_point(|array_loop| array_loop.head <= index).checked_sub(1)
    }
}

/// Where each branch, case and handler leads, sorted.
fn targets(code: &Code) -> Option<Vec<usize>> {
    let mut targets: Vec<usize> = code.handlers().iter().map(|handler| handler.handler).collect();
    for &instruction in code.instructions() {
        targets.extend(code.targets(instruction).ok()?);
    }
    targets.sort_unstable();
    Some(targets)
}
