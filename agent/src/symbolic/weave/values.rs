//! Locals, the stack, arithmetic and branches.

use crate::runtime::term_hooks;
use std::collections::BTreeMap;

use racewit_classfile::opcode::*;
use racewit_classfile::{Error, Snippet, Type};
use racewit_trace::exploration::{Operator, Relation, Sort};

use super::{At, Saved, Weaver, type_of};
use crate::symbolic::spots::Role;

impl Weaver<'_> {
    pub(super) fn load(&mut self, at: At, local: u16) {
        if let Some(&shadow) = self.locals.get(&local) {
            self.splice.before(at.index, self.set_term(Snippet::new().load(Type::Reference, shadow), at.step.base));
        }
    }

    pub(super) fn store(&mut self, at: At, local: u16) {
        if let Some(&shadow) = self.locals.get(&local) {
            self.splice.before(at.index, self.term(Snippet::new(), at, 0).store(Type::Reference, shadow));
        }
    }

    pub(super) fn increment(&mut self, at: At, local: u16) {
        let Some(&shadow) = self.locals.get(&local) else { return };
        let amount = self.code.increment(self.code.instructions()[at.index]);
        let operands = Snippet::new().load(Type::Int, local).int(amount).load(Type::Reference, shadow).op(ACONST_NULL);
        let operands = self.spot(operands, at, Role::Compute(Operator::Add, vec![Sort::Int; 2]));
        self.splice.before(at.index, term_hooks::COMPUTE_INTS.call(operands).store(Type::Reference, shadow));
    }

    /// All terms are pushed before any is stored, since a slot may be both a source and a target.
    pub(super) fn shuffle(&mut self, at: At) {
        let (before, after) = (at.step.before.len(), at.step.after.len());
        let copies = self.code.instructions()[at.index].copies().iter().enumerate();
        let moves = copies.map(|(to, &from)| (before - 1 - from as usize, after - 1 - to));
        let moves: Vec<_> = moves.filter(|&(from, to)| from != to && at.step.before[from]).collect();
        let loads = moves.iter().fold(Snippet::new(), |code, &(from, _)| self.term(code, at, from - at.step.base));
        self.splice.before(at.index, moves.iter().rev().fold(loads, |code, &(_, to)| self.set_term(code, to)));
    }

    pub(super) fn compute(&mut self, at: At, operator: Operator, operands: &[Sort]) {
        if !at.has_terms() {
            return;
        }
        let second = usize::from(type_of(operands[0]).slots());
        let divides = matches!(operator, Operator::Div | Operator::Rem | Operator::FloorDiv | Operator::FloorMod);
        if divides && !operands[0].is_floating() {
            self.decide_on_top(at, second, operands[1], Role::Divisor);
        }
        let (values, hook) = match operands {
            [_] => (self.term(Snippet::new(), at, 0), term_hooks::COMPUTE_ONE),
            [Sort::Int, Sort::Int] => (self.both_terms(Snippet::new().op(DUP2), at, second), term_hooks::COMPUTE_INTS),
            _ => {
                let saved = Saved::new(operands.iter().copied().map(type_of), self.scratch);
                (
                    self.both_terms(saved.bits(saved.bits(saved.restore(saved.save()), 0), 1), at, second),
                    term_hooks::COMPUTE,
                )
            }
        };
        let arguments = self.spot(values, at, Role::Compute(operator, operands.to_vec()));
        self.splice.before(at.index, self.set_term(hook.call(arguments), at.step.base));
    }

    pub(super) fn compare(&mut self, at: At, relation: Relation) {
        if at.step.before.len() - at.step.base == 1 {
            self.decide_on_top(at, 0, Sort::Int, Role::Compare(relation));
        } else if at.has_terms() {
            let arguments = self.spot(self.both_terms(Snippet::new().op(DUP2), at, 1), at, Role::Compare(relation));
            self.splice.before(at.index, term_hooks::COMPARE.call(arguments));
        }
    }

    pub(super) fn switch(&mut self, at: At) -> Result<(), Error> {
        let cases = self.code.cases(self.code.instructions()[at.index])?;
        let mut groups = BTreeMap::<usize, Vec<i32>>::new();
        for (key, target) in cases.keyed.into_iter().filter(|&(_, target)| target != cases.default) {
            groups.entry(target).or_default().push(key);
        }
        self.decide_on_top(at, 0, Sort::Int, Role::Switch(groups.into_values().collect()));
        Ok(())
    }

    pub(super) fn lose_operands(&mut self, at: At, what: &str) {
        for offset in (0..at.step.before.len() - at.step.base).filter(|offset| at.step.before[at.step.base + offset]) {
            let arguments = self.spot(self.term(Snippet::new(), at, offset), at, Role::Unmodelled(what.into()));
            self.splice.before(at.index, term_hooks::LOSE.call(arguments));
        }
    }

    /// Notes a decision on the instruction's last operand, which starts so many slots above its first.
    pub(super) fn decide_on_top(&mut self, at: At, offset: usize, sort: Sort, role: Role) {
        if at.step.before[at.step.base + offset] {
            let arguments = self.spot(self.term(copy_bits(sort), at, offset), at, role);
            self.splice.before(at.index, term_hooks::DECIDE.call(arguments));
        }
    }

    fn both_terms(&self, code: Snippet, at: At, second: usize) -> Snippet {
        self.term(self.term(code, at, 0), at, second)
    }
}

/// Pushes the bits of the value on top of the stack.
pub(super) fn copy_bits(sort: Sort) -> Snippet {
    copy_bits_under(sort, 0)
}

/// Likewise, but the value itself goes under so many slots, which are then just below its bits.
pub(super) fn copy_bits_under(sort: Sort, slots: u8) -> Snippet {
    let kind = type_of(sort);
    to_bits(Snippet::new().op(if kind.slots() == 2 { DUP2 } else { DUP } + slots), kind)
}

/// Turns the primitive on top of the stack into its bits, as a `long`.
pub(super) fn to_bits(code: Snippet, kind: Type) -> Snippet {
    match kind {
        Type::Int => code.op(I2L),
        Type::Float => code.invoke_static("java/lang/Float", "floatToRawIntBits", "(F)I").op(I2L),
        Type::Double => code.invoke_static("java/lang/Double", "doubleToRawLongBits", "(D)J"),
        Type::Long | Type::Reference => code,
    }
}

pub(super) fn from_bits(code: Snippet, kind: Type) -> Snippet {
    match kind {
        Type::Int => code.op(L2I),
        Type::Float => code.op(L2I).invoke_static("java/lang/Float", "intBitsToFloat", "(I)F"),
        Type::Double => code.invoke_static("java/lang/Double", "longBitsToDouble", "(J)D"),
        Type::Long | Type::Reference => code,
    }
}
