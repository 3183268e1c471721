//! Runs one iteration of a loop on linear values, to learn how often it goes round and what it accesses.

use racewit_protocol::Comparison;
use std::ops::Range;

use racewit_classfile::opcode::*;
use racewit_classfile::{ClassFile, Code, Instruction, Snippet, Type};
use rustc_hash::FxHashMap;

use super::linear::Linear;
use crate::runtime::hooks;

/// The methods of `Math` that neither throw nor have hooks.
const PURE: [&str; 12] = ["abs", "ceil", "cos", "exp", "floor", "fma", "log", "max", "min", "pow", "sin", "sqrt"];

/// A loop that has one test, at its top, and in which only an array access can throw.
pub(super) struct Iteration {
    /// Pushes the counter's first value and stride, its bound, and the comparison that ends the loop.
    pub count: Snippet,
    /// The instruction that comes after the loop.
    pub exit: usize,
    /// Each access's instruction, with the code that pushes its array, its first index and its stride.
    pub accesses: Vec<(usize, Snippet)>,
}

/// The stack and the locals, with `None` for a slot that is not linear.
struct Frame<'a> {
    class: &'a ClassFile<'a>,
    code: &'a Code,
    stack: Vec<Option<Linear>>,
    /// Only those that the loop changes.
    locals: FxHashMap<i32, Option<Linear>>,
    /// The arrays whose length has been taken, each of which must be accessed too, so that it is known not to be null.
    measured: Vec<Snippet>,
    accessed: Vec<Snippet>,
}

impl Iteration {
    /// `body` is all of the loop but its jump back.
    pub fn of(class: &ClassFile<'_>, code: &Code, body: Range<usize>) -> Option<Self> {
        let instructions = &code.instructions()[body.clone()];
        let test = instructions.iter().position(|instruction| instruction.is_branch())?;
        let exit = code.index_at(instructions[test].operand).ok()?;
        if (body.start..=body.end).contains(&exit)
            || !instructions.iter().any(|&it| is_access(it))
            || instructions[..test].iter().any(|&it| is_access(it))
        {
            return None;
        }
        let (locals, [measured, accessed]) = (changed_locals(code, instructions), Default::default());
        let mut frame = Frame { class, code, stack: Vec::new(), locals, measured, accessed };
        let mut iteration = Self { count: Snippet::new(), exit, accesses: Vec::new() };
        for (index, &instruction) in body.clone().zip(instructions) {
            if index == body.start + test {
                iteration.count = frame.test(instruction)?;
            } else if is_access(instruction) {
                iteration.accesses.push((index, frame.access(instruction)?));
            } else {
                frame.run(instruction)?;
            }
        }
        frame.measured.iter().all(|array| frame.accessed.contains(array)).then_some(iteration)
    }

    pub fn span(&self, index: usize) -> Option<Snippet> {
        self.accesses.iter().find(|(access, _)| *access == index).map(|(_, span)| span.clone())
    }
}

impl Frame<'_> {
    fn test(&mut self, branch: Instruction) -> Option<Snippet> {
        let bound = match branch.opcode {
            IFLT..=IFLE => Linear::constant(0),
            IF_ICMPLT..=IF_ICMPLE => self.stack.pop()??,
            _ => return None,
        };
        let comparison = match branch.opcode {
            IFLT | IF_ICMPLT => Comparison::Less,
            IFGE | IF_ICMPGE => Comparison::AtLeast,
            IFGT | IF_ICMPGT => Comparison::More,
            _ => Comparison::AtMost,
        };
        Some(self.stack.pop()??.both().append(bound.invariant()?).int(comparison as i32))
    }

    fn access(&mut self, access: Instruction) -> Option<Snippet> {
        let (pops, pushes) = self.class.stack_effect(self.code, access).ok()?;
        let mut operands = self.pop(pops)?.into_iter();
        let (array, index) = (operands.next()??.invariant()?, operands.next()??);
        self.stack.extend(std::iter::repeat_n(None, pushes));
        // No array loop stores a reference, so a row stays the same.
        if let Some(index) = index.clone().invariant().filter(|_| access.opcode == AALOAD) {
            let row = hooks::ROW.call(array.clone().append(index));
            *self.stack.last_mut()? = Linear::fixed(row).if_short();
        }
        self.accessed.push(array.clone());
        Some(array.append(index.both()))
    }

    /// Gives `None` for an instruction that an array loop cannot have.
    fn run(&mut self, instruction: Instruction) -> Option<()> {
        let Instruction { opcode, operand, .. } = instruction;
        let (pops, pushes) = self.class.stack_effect(self.code, instruction).ok()?;
        let operands = self.pop(pops)?;
        let nth = |slot: usize| operands[slot].clone();
        let binary = || nth(0)?.combine(opcode, nth(1)?);
        let result = match opcode {
            ICONST_M1..=ICONST_5 | BIPUSH | SIPUSH => Some(Linear::constant(operand)),
            LDC | LDC_W | LDC2_W => {
                let index = Some(operand as u16).filter(|&index| self.class.is_number(index))?;
                self.class.integer(index).ok().map(Linear::constant)
            }
            ILOAD | ILOAD_0..=ILOAD_3 => self.local(Type::Int, operand),
            ALOAD | ALOAD_0..=ALOAD_3 => self.local(Type::Reference, operand),
            ISTORE..=ASTORE_3 => self.store(operand, nth(0)),
            IINC => {
                let sum = self.local(Type::Int, operand);
                self.store(
                    operand,
                    sum.and_then(|it| it.combine(IADD, Linear::constant(self.code.increment(instruction)))),
                )
            }
            IADD | ISUB | IMUL | ISHL | ISHR | IUSHR | IAND | IOR | IXOR => binary(),
            IDIV | IREM => nth(1)?.constant.filter(|&divisor| divisor != 0).map(|_| binary())?,
            ARRAYLENGTH => {
                self.measured.push(nth(0)?.invariant()?);
                Some(Linear::fixed(hooks::LENGTH.call(nth(0)?.first)))
            }
            DUP..=SWAP => {
                self.stack.extend(instruction.copies().iter().rev().map(|&depth| nth(pops - 1 - depth as usize)));
                return Some(());
            }
            INVOKESTATIC => {
                let call = self.class.member_ref(operand as u16).ok()?;
                (call.owner == "java/lang/Math" && PURE.contains(&call.name.as_str())).then_some(None)?
            }
            AASTORE | LDIV | LREM => return None,
            NOP..=DCMPG => None,
            _ => return None,
        };
        self.stack.extend(std::iter::repeat_n(result, pushes));
        Some(())
    }

    fn pop(&mut self, slots: usize) -> Option<Vec<Option<Linear>>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(slots)?))
    }

    fn local(&self, kind: Type, local: i32) -> Option<Linear> {
        self.locals.get(&local).cloned().unwrap_or_else(|| Some(Linear::fixed(Snippet::new().load(kind, local as u16))))
    }

    fn store(&mut self, local: i32, value: Option<Linear>) -> Option<Linear> {
        self.locals.insert(local, value);
        None
    }
}

/// What the locals that a loop changes hold as an iteration begins. Those that it only increments are linear.
fn changed_locals(code: &Code, instructions: &[Instruction]) -> FxHashMap<i32, Option<Linear>> {
    let mut strides = FxHashMap::<i32, Option<i32>>::default();
    for &instruction in instructions.iter().filter(|it| matches!(it.opcode, IINC | ISTORE..=ASTORE_3)) {
        let stride = strides.entry(instruction.operand).or_insert(Some(0));
        *stride = stride.filter(|_| instruction.opcode == IINC).map(|sum| sum + code.increment(instruction));
    }
    let linear = |local: i32, stride: i32| Linear {
        stride: Some(Snippet::new().int(stride)),
        ..Linear::fixed(Snippet::new().load(Type::Int, local as u16))
    };
    strides.into_iter().map(|(local, stride)| (local, stride.map(|stride| linear(local, stride)))).collect()
}

/// Storing a reference can throw for its type, so it is not among these.
fn is_access(instruction: Instruction) -> bool {
    matches!(instruction.opcode, IALOAD..=SALOAD | IASTORE..=SASTORE) && instruction.opcode != AASTORE
}
