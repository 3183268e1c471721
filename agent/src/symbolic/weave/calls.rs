//! Parameters, arguments and results.

use crate::runtime::{call_hooks, heap_hooks, input_hooks};
use racewit_classfile::opcode::*;
use racewit_classfile::{Error, Snippet, Type, access, descriptor};
use racewit_trace::exploration::Sort;

use super::values::copy_bits;
use super::{At, Saved, Weaver, heap};
use crate::sites::stable_key;
use crate::symbolic::known::Known;
use crate::symbolic::meaning::Call;
use crate::symbolic::spots::Role;

impl Weaver<'_> {
    /// `parameters` are the primitive ones: each one's place among all, and its local.
    pub(super) fn enter(&mut self, parameters: &[(usize, u16)]) {
        let method = self.method;
        for &(place, local) in parameters {
            let arguments = Snippet::new().int(place as i32).int(key(&method.name, &method.descriptor));
            let term = call_hooks::PARAMETER.call(arguments);
            self.splice.at_entry(term.store(Type::Reference, self.locals[&local]));
        }
        if method.name == "main" && method.descriptor == "([Ljava/lang/String;)V" {
            let arguments = Snippet::new().load(Type::Reference, (method.access & access::STATIC == 0).into());
            self.splice.at_entry(input_hooks::ARGUMENTS.call(arguments));
        }
        if method.name != "<init>" && self.class.annotations(method).iter().any(|name| name.ends_with("Test;")) {
            self.splice.on_throw(0, call_hooks::FAILS_TEST.call(Snippet::new().op(DUP)));
        }
    }

    pub(super) fn give(&mut self, at: At, sort: Sort) {
        if at.has_terms() {
            let arguments = self.term(copy_bits(sort), at, 0).int(key(&self.method.name, &self.method.descriptor));
            self.splice.before(at.index, call_hooks::GIVE.call(arguments));
        }
    }

    pub(super) fn call(&mut self, at: At, call: &Call) -> Result<(), Error> {
        let parameters = descriptor::parameters(&call.method.descriptor)?;
        let arguments = Saved::new(parameters.into_iter().map(Type::of), self.scratch);
        match call.known {
            None => self.pass(at, call, &arguments),
            Some(Known::Sink) => {}
            Some(Known::Yield) => self.splice.before(at.index, call_hooks::YIELDS.call(Snippet::new())),
            Some(Known::Sleep) => {
                let (unit, hook) = match call.has_receiver {
                    true => (arguments.save().op(DUP), call_hooks::SLEEPS_IN),
                    false => (arguments.save(), call_hooks::SLEEPS),
                };
                let sleeps = hook.call(arguments.load(unit, 0));
                self.splice.before(at.index, arguments.restore(sleeps));
            }
            Some(Known::Box) => {
                self.splice.before(at.index, arguments.restore(arguments.save()));
                let value = self.term(arguments.bits(Snippet::new().op(DUP), 0), at, 0);
                self.splice.after(at.index, heap::put_field(value, "value"));
            }
            Some(Known::ReadArray) => {
                let array =
                    if call.has_receiver { arguments.save().op(DUP) } else { arguments.load(arguments.save(), 0) };
                let array = self.spot(array, at, Role::Unmodelled(call.name()));
                self.splice.before(at.index, arguments.restore(heap_hooks::ESCAPES.call(array)));
                self.pass(at, call, &arguments);
            }
            Some(Known::ParseOtherwise) => {
                let text = self.spot(arguments.load(arguments.save(), 0), at, Role::Unmodelled(call.name()));
                self.splice.before(at.index, arguments.restore(input_hooks::UNPARSED.call(text)));
                self.pass(at, call, &arguments);
            }
            Some(known) => self.take_input(at, call, known, &arguments),
        }
        Ok(())
    }

    /// Offers the terms to the method, and counts those that it has not taken.
    fn pass(&mut self, at: At, call: &Call, arguments: &Saved) {
        let key = match call.method.owner.is_empty() {
            // The class of a lambda takes the captured values in its constructor.
            true => key("<init>", &format!("{}V", call.parameter_list())),
            false => key(&call.method.name, &call.method.descriptor),
        };
        let mut offset = usize::from(call.has_receiver);
        for (place, &(kind, _)) in arguments.0.iter().enumerate() {
            if at.step.before[at.step.base + offset] {
                let argument = self.term(Snippet::new(), at, offset).int(place as i32).int(key);
                self.splice.before(at.index, call_hooks::PASS.call(argument.clone()));
                let argument = self.spot(argument, at, Role::Unmodelled(call.name()));
                self.splice.after(at.index, call_hooks::PASSED.call(argument));
            }
            offset += usize::from(kind.slots());
        }
        if let Some(sort) = call.result() {
            let term = call_hooks::RESULT.call(copy_bits(sort).int(key));
            self.splice.after(at.index, self.set_term(term, at.step.base));
        }
    }
}

impl Call {
    /// For people.
    pub(super) fn name(&self) -> String {
        match (self.method.owner.as_str(), self.method.name.as_str()) {
            ("", "makeConcatWithConstants") => "the making of a string".into(),
            ("", name) => format!("the dynamic call {name}"),
            (owner, name) => format!("{}.{name}", owner.replace('/', ".")),
        }
    }

    fn parameter_list(&self) -> &str {
        let whole = &self.method.descriptor;
        &whole[..whole.len() - descriptor::result(whole).len()]
    }
}

/// Tells a method from most others, but not from those that it overrides.
fn key(name: &str, descriptor: &str) -> i32 {
    // A short constant needs no room in the class's pool.
    (stable_key(&[name, descriptor], 0) >> 32) as i16 as i32
}
