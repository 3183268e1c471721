//! Finds the end of a constructor's prologue, in which `this` is not initialised yet.
//!
//! No pattern of instructions gives it away: a prologue may branch, catch, construct other objects
//! of the same class and move `this` between locals. So `this` is followed along every path up to
//! the call that initialises it. One visit to each instruction is enough, because the verifier
//! forbids using a slot that holds `this` on only some of the paths to it.

use crate::frame::Item;
use crate::opcode::*;
use crate::stack::Effect;
use crate::{ClassFile, Code, Instruction};

/// Bounds on the search, far beyond what compilers produce.
const MAX_COPIES: usize = 64;
const MAX_HANDLER_CHECKS: usize = 1 << 24;

impl ClassFile<'_> {
    /// The index of the last instruction of a constructor that can start with `this` uninitialised.
    /// At every higher index, `this` is initialised on all paths.
    ///
    /// This is the last `super(..)` or `this(..)` call, unless part of the prologue, such as a
    /// handler, lies beyond that. There is none if the code is not a constructor's, or if none of
    /// it surely runs with `this` initialised. `Object`'s constructor makes no call, and has none.
    pub fn this_initialised_at(&self, code: &Code) -> Option<usize> {
        if self.methods().get(code.method_index)?.name != "<init>" {
            return None;
        }
        let last = self.walk_prologue(code)?;
        let next = code.instructions().get(last + 1)?;
        // The verifier checks unreachable code too, which the walk does not see.
        let frames = code.frames().ok()?;
        let mut later = frames.iter().filter(|frame| u32::from(frame.offset) >= next.offset);
        later.all(|frame| frame.items().all(|&item| item != Item::UninitialisedThis)).then_some(last)
    }

    /// The highest index that is reached before `this` is initialised.
    fn walk_prologue(&self, code: &Code) -> Option<usize> {
        let mut visited = vec![false; code.instructions().len()];
        let mut unreached = code.handlers().to_vec();
        let mut handler_checks = 0;
        let mut pending = vec![(0, Copies { locals: vec![0], stack: Vec::new() })];
        while let Some((index, mut copies)) = pending.pop() {
            if std::mem::replace(visited.get_mut(index)?, true) {
                continue;
            }
            handler_checks += unreached.len();
            if handler_checks > MAX_HANDLER_CHECKS || copies.locals.len() + copies.stack.len() > MAX_COPIES {
                return None;
            }
            for handler in unreached.extract_if(.., |handler| (handler.start..handler.end).contains(&index)) {
                pending.push((handler.handler, Copies { locals: copies.locals.clone(), stack: Vec::new() }));
            }

            let instruction = code.instructions()[index];
            let effect = Effect::of(instruction, code, &self.pool).ok()?;
            // The only method that may be called on an uninitialised object is a constructor.
            if instruction.opcode == INVOKESPECIAL && copies.stack.contains(&(effect.pops - 1)) {
                continue;
            }
            if matches!(instruction.opcode, JSR | JSR_W) {
                pending.push((index + 1, copies.clone()));
            }
            copies.execute(instruction, effect);
            pending.extend(code.targets(instruction).ok()?.into_iter().map(|target| (target, copies.clone())));
            if instruction.falls_through() && !matches!(instruction.opcode, JSR | JSR_W) {
                pending.push((index + 1, copies));
            }
        }
        visited.iter().rposition(|&visited| visited)
    }
}

/// The slots that hold the uninitialised `this`.
#[derive(Clone)]
struct Copies {
    locals: Vec<i32>,
    /// Counted from the top of the stack, which is 0.
    stack: Vec<i32>,
}

impl Copies {
    fn execute(&mut self, instruction: Instruction, effect: Effect) {
        let local = instruction.operand;
        let mut pushed: Vec<i32> =
            (0..).zip(instruction.copies()).filter(|(_, from)| self.stack.contains(from)).map(|(to, _)| to).collect();
        match instruction.opcode {
            ALOAD | ALOAD_0..=ALOAD_3 if self.locals.contains(&local) => pushed.push(0),
            ISTORE..=ASTORE_3 => {
                self.locals.retain(|slot| !(local..local + effect.pops).contains(slot));
                if self.stack.contains(&0) {
                    self.locals.push(local);
                }
            }
            _ => {}
        }
        self.stack.retain(|&slot| slot >= effect.pops);
        self.stack.iter_mut().for_each(|slot| *slot += effect.pushes - effect.pops);
        self.stack.append(&mut pushed);
    }
}
