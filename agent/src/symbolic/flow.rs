//! Finds the slots of a method that may hold a value with a term. Code on the others, such as a loop over constants
//! and locals, gets no hooks at all.
//!
//! A value of two slots counts as being in the first.

use std::collections::BTreeSet;

use racewit_classfile::opcode::{JSR, JSR_W};
use racewit_classfile::{ClassFile, Code, Error};

use super::meaning::Meaning;

/// From the bottom up: whether each slot may have a term.
pub type Stack = Vec<bool>;

pub struct Flow {
    /// By instruction. One that cannot be reached has none.
    pub steps: Vec<Option<Step>>,
    /// The locals that may have a term anywhere in the method.
    pub locals: BTreeSet<u16>,
}

pub struct Step {
    pub meaning: Meaning,
    pub before: Stack,
    pub after: Stack,
    /// The depth of the first slot that it pops, which is also where it pushes.
    pub base: usize,
}

impl Flow {
    /// `locals` are the parameters that may have terms.
    pub fn of(class: &ClassFile, code: &Code, locals: BTreeSet<u16>) -> Result<Self, Error> {
        let mut flow = Self { steps: code.instructions().iter().map(|_| None).collect(), locals };
        // A local that turns out to have a term changes what every load of it pushes.
        loop {
            let known = flow.locals.len();
            flow.walk(class, code)?;
            if flow.locals.len() == known {
                return Ok(flow);
            }
        }
    }

    /// The stack slots that may have a term anywhere in the method.
    pub fn depths(&self) -> BTreeSet<usize> {
        let stacks = self.steps.iter().flatten().map(|step| &step.after);
        stacks.flat_map(|stack| (0..stack.len()).filter(|&depth| stack[depth])).collect()
    }

    fn walk(&mut self, class: &ClassFile, code: &Code) -> Result<(), Error> {
        let mut visited = vec![false; self.steps.len()];
        let handlers = code.handlers().iter().map(|handler| (handler.handler, vec![false]));
        let mut pending: Vec<(usize, Stack)> = handlers.chain([(0, Vec::new())]).collect();
        while let Some((index, mut before)) = pending.pop() {
            let instruction = *code.instructions().get(index).ok_or(Error::NoSuchInstruction(index))?;
            // Subroutines went with Java 6, and the stack after one is not its caller's.
            let unusable = Error::BadInstruction(instruction.offset);
            if matches!(instruction.opcode, JSR | JSR_W) {
                return Err(unusable);
            }
            let meaning = match &self.steps[index] {
                None => Meaning::of(class, code, index)?,
                Some(known) if known.before.len() != before.len() => return Err(unusable),
                Some(known) => {
                    before.iter_mut().zip(&known.before).for_each(|(slot, known)| *slot |= known);
                    if visited[index] && before == known.before {
                        continue;
                    }
                    known.meaning.clone()
                }
            };
            visited[index] = true;
            let (pops, pushes) = class.stack_effect(code, instruction)?;
            let base = before.len().checked_sub(pops).ok_or(unusable)?;
            let mut after = before[..base].to_vec();
            match meaning {
                Meaning::Shuffle => after.extend(instruction.copies().iter().rev().map(|&from| top(&before, from))),
                _ => {
                    let has_term = self.execute(&meaning, &before[base..]);
                    after.extend((0..pushes).map(|slot| slot == 0 && has_term));
                }
            }
            let next = instruction.falls_through().then_some(index + 1);
            pending.extend(code.targets(instruction)?.into_iter().chain(next).map(|next| (next, after.clone())));
            self.steps[index] = Some(Step { meaning, before, after, base });
        }
        Ok(())
    }

    /// Gives whether the result may have a term.
    fn execute(&mut self, meaning: &Meaning, operands: &[bool]) -> bool {
        match meaning {
            Meaning::Store(local) => {
                self.locals.extend(operands[0].then_some(local));
                false
            }
            Meaning::Load(local) => self.locals.contains(local),
            Meaning::Keep => operands[0],
            Meaning::Compute(..) => operands.contains(&true),
            Meaning::Get(..) | Meaning::Length => true,
            Meaning::Call(call) => call.result().is_some(),
            _ => false,
        }
    }
}

fn top(stack: &[bool], below: i32) -> bool {
    stack[stack.len() - 1 - below as usize]
}
