//! Fields, elements and the lengths of arrays. A hook runs only once its access has succeeded.

use crate::runtime::heap_hooks;
use racewit_classfile::opcode::*;
use racewit_classfile::{ClassFile, Code, Error, MemberRef, Snippet, Type};
use racewit_trace::exploration::Sort;

use super::values::{copy_bits, copy_bits_under, to_bits};
use super::{At, Saved, Weaver, type_of};
use crate::symbolic::flow::Flow;
use crate::symbolic::meaning::Meaning;
use crate::symbolic::spots::Role;

/// A constructor's writes to `this` before that can be handed to a hook, such as those of captured variables.
pub(super) fn early_writes(class: &ClassFile, code: &Code, flow: &Flow) -> Vec<usize> {
    let is_write = |&index: &usize| {
        let instruction = code.instructions()[index];
        instruction.opcode == PUTFIELD
            && flow.steps[index].as_ref().is_some_and(|step| matches!(step.meaning, Meaning::Put(..)))
            && class.member_ref(instruction.operand as u16).is_ok_and(|field| field.owner == class.name())
    };
    (0..class.this_initialised_at(code).unwrap_or(0)).filter(is_write).collect()
}

impl Weaver<'_> {
    pub(super) fn get_field(&mut self, at: At, name: &str, sort: Sort) {
        self.splice.before(at.index, Snippet::new().op(DUP));
        let term = heap_hooks::GET_FIELD.call(named(copy_bits_under(sort, 1), name));
        self.splice.after(at.index, self.set_term(term, at.step.base));
    }

    pub(super) fn put_field(&mut self, at: At, name: &str, sort: Sort) {
        if let Some(&shadow) = self.early_writes.get(&at.index) {
            return self.splice.before(at.index, self.term(Snippet::new(), at, 1).store(Type::Reference, shadow));
        }
        if self.method.name == "<init>" && self.class.this_initialised_at(self.code).is_none() {
            return self.lose_operands(at, "a constructor that never completes");
        }
        let value = Saved::new([type_of(sort)], self.scratch);
        self.splice.before(at.index, self.copy_under(&value));
        self.splice.after(at.index, put_field(self.term(value.bits(Snippet::new(), 0), at, 1), name));
    }

    /// Hands over the terms of the early writes, as soon as `this` has been constructed.
    pub(super) fn finish_early_writes(&mut self) -> Result<(), Error> {
        let instructions = self.code.instructions();
        let keeps_this = !instructions.iter().any(|it| matches!(it.opcode, ISTORE..=ASTORE_3) && it.operand == 0);
        let end = self.class.this_initialised_at(self.code).filter(|&end| instructions[end].opcode == INVOKESPECIAL);
        let Some(end) = end.filter(|_| keeps_this) else { return Ok(()) };
        for (&index, &shadow) in &self.early_writes {
            let MemberRef { owner, name, descriptor } = self.class.member_ref(instructions[index].operand as u16)?;
            let value = Snippet::new().op(ALOAD_0).op(DUP).get_field(&owner, &name, &descriptor);
            self.splice
                .after(end, put_field(to_bits(value, Type::of(&descriptor)).load(Type::Reference, shadow), &name));
        }
        Ok(())
    }

    pub(super) fn get_static(&mut self, at: At, field: &MemberRef, sort: Sort) {
        let arguments = named(copy_bits(sort).class(&field.owner), &field.name);
        let term = heap_hooks::GET_STATIC.call(arguments);
        self.splice.after(at.index, self.set_term(term, at.step.base));
    }

    pub(super) fn put_static(&mut self, at: At, field: &MemberRef, sort: Sort) {
        let value = Saved::new([type_of(sort)], self.scratch);
        self.splice.before(at.index, value.restore(value.save()));
        let arguments = named(self.term(value.bits(Snippet::new(), 0).class(&field.owner), at, 0), &field.name);
        self.splice.after(at.index, heap_hooks::PUT_STATIC.call(arguments));
    }

    pub(super) fn get_element(&mut self, at: At, sort: Sort) {
        let indexed = self.index(Snippet::new(), at);
        self.splice.before(at.index, indexed.op(DUP2));
        let term = heap_hooks::GET_ELEMENT.call(copy_bits_under(sort, 2));
        self.splice.after(at.index, self.set_term(term, at.step.base));
    }

    pub(super) fn put_element(&mut self, at: At, sort: Sort) {
        let value = Saved::new([type_of(sort)], self.scratch);
        let indexed = self.index(value.save(), at);
        self.splice.before(at.index, value.restore(indexed.op(DUP2)));
        let arguments = self.term(value.bits(Snippet::new(), 0), at, 2);
        self.splice.after(at.index, heap_hooks::PUT_ELEMENT.call(arguments));
    }

    pub(super) fn index_references(&mut self, at: At, stores: bool) {
        if at.has_terms() {
            let value = Saved::new(stores.then_some(Type::Reference), self.scratch);
            let indexed = self.index(value.save(), at);
            self.splice.before(at.index, value.restore(indexed));
        }
    }

    pub(super) fn new_array(&mut self, at: At) {
        if at.has_terms() {
            self.decide_on_top(at, 0, Sort::Int, Role::Length);
            self.splice.after(at.index, heap_hooks::CREATED.call(self.term(Snippet::new().op(DUP), at, 0)));
        }
    }

    pub(super) fn length(&mut self, at: At) {
        self.splice.before(at.index, Snippet::new().op(DUP));
        let term = heap_hooks::GET_LENGTH.call(Snippet::new().op(DUP_X1));
        self.splice.after(at.index, self.set_term(term, at.step.base));
    }

    /// Notes a decision on the index, which `code` leaves on top of the stack, above its array.
    fn index(&mut self, code: Snippet, at: At) -> Snippet {
        if !at.step.before[at.step.base + 1] {
            return code;
        }
        heap_hooks::INDEX.call(self.spot(self.term(code.op(DUP2), at, 1), at, Role::Index))
    }
}

/// Stores a term. `arguments` pushes the object, the value's bits and the term.
pub(super) fn put_field(arguments: Snippet, name: &str) -> Snippet {
    heap_hooks::PUT_FIELD.call(named(arguments, name))
}

/// Pushes a field's name, and the `hashCode` of that.
fn named(code: Snippet, name: &str) -> Snippet {
    code.string(name)
        .int(name.encode_utf16().fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(unit.into())))
}
