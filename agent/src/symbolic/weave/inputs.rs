//! The calls through which a program gets its inputs.

use crate::runtime::Hook;
use crate::runtime::input_hooks;
use racewit_classfile::Snippet;
use racewit_classfile::opcode::*;
use racewit_trace::exploration::Sort;

use super::values::{copy_bits_under, from_bits, to_bits};
use super::{At, Saved, Weaver, type_of};
use crate::symbolic::known::Known;
use crate::symbolic::meaning::Call;

impl Weaver<'_> {
    pub(super) fn take_input(&mut self, at: At, call: &Call, known: Known, arguments: &Saved) {
        if known != Known::Seed {
            self.lose_operands(at, &call.name());
        }
        let (before, after) = match (known, call.result()) {
            (Known::Property | Known::Environment | Known::SetProperty | Known::Parse(..), _) => {
                self.text(at, call, known, arguments)
            }
            (Known::Seed, _) if arguments.0.is_empty() => {
                (self.copy_under(arguments), input_hooks::UNSEEDED.call(Snippet::new()))
            }
            (Known::Seed, _) => {
                (self.copy_under(arguments), input_hooks::SEEDED.call(self.term(Snippet::new(), at, 1)))
            }
            (Known::Random, Some(sort)) => self.random(at, call, sort, arguments),
            (Known::Clock, Some(sort)) => {
                let reading = Snippet::new().string(&self.place(call)).int((call.method.name == "nanoTime").into());
                (Snippet::new(), self.replace_result(at, input_hooks::CLOCK.call(reading), sort))
            }
            (Known::Marked, Some(sort)) => self.marked(at, sort, arguments),
            _ => return,
        };
        self.splice.before(at.index, before);
        self.splice.after(at.index, after);
    }

    /// The first argument, a name or a text, stays on the stack under the call, for the hook after it.
    fn text(&mut self, at: At, call: &Call, known: Known, arguments: &Saved) -> (Snippet, Snippet) {
        let rest = Saved(arguments.0[1..].to_vec());
        let tell = |hook: Hook| hook.call(rest.save().op(DUP));
        let first = match known {
            Known::SetProperty => return (rest.restore(tell(input_hooks::SETS_PROPERTY)), Snippet::new()),
            Known::Property | Known::Parse(input_hooks::PARSED_PROPERTY | input_hooks::PARSED_PROPERTY_BOX, _) => {
                tell(input_hooks::READS_PROPERTY)
            }
            _ => rest.save(),
        };
        let after = match (known, call.result()) {
            (Known::Parse(hook, sort), Some(_)) => {
                self.set_term(hook.call(copy_bits_under(sort, 1).int(letter(sort))), at.step.base)
            }
            (Known::Parse(hook, sort), None) => hook.call(Snippet::new().op(DUP_X1).int(letter(sort))),
            (Known::Property, _) => input_hooks::PROPERTY.call(Snippet::new()),
            _ => input_hooks::ENVIRONMENT.call(Snippet::new()),
        };
        (rest.restore(first.op(DUP)), after)
    }

    fn random(&mut self, at: At, call: &Call, sort: Sort, arguments: &Saved) -> (Snippet, Snippet) {
        let generator = if call.has_receiver { self.copy_under(arguments) } else { Snippet::new().op(ACONST_NULL) };
        let bits = to_bits(Snippet::new(), type_of(sort));
        let bounded = match (arguments.0.len(), sort) {
            (0, Sort::Float) => bits.long(0).long(1f32.to_bits().into()),
            (0, Sort::Double) => bits.long(0).long(1f64.to_bits() as i64),
            (0, _) => bits.long(0).long(0),
            (1, _) => arguments.bits(bits.long(0), 0),
            _ => arguments.bits(arguments.bits(bits, 0), 1),
        };
        let value = input_hooks::RANDOM.call(bounded.string(&self.place(call)).int(letter(sort)));
        (generator, self.replace_result(at, value, sort))
    }

    /// The arguments are a name, a default, and perhaps the least and the greatest value.
    fn marked(&mut self, at: At, sort: Sort, arguments: &Saved) -> (Snippet, Snippet) {
        let named = arguments.load(to_bits(Snippet::new(), type_of(sort)), 0);
        let bounded = match arguments.0.len() {
            4 => arguments.bits(arguments.bits(named, 2), 3),
            _ => named.long(1).long(0),
        };
        let value = input_hooks::MARKED.call(bounded.int(letter(sort)));
        (arguments.restore(arguments.save()), self.replace_result(at, value, sort))
    }

    /// `value` leaves the bits that the program is to see in place of the call's result.
    fn replace_result(&self, at: At, value: Snippet, sort: Sort) -> Snippet {
        self.set_term(input_hooks::TERM.call(from_bits(value, type_of(sort))), at.step.base)
    }

    /// Such as `nextInt in shop.Cart.add`. It has no line, so that a witness outlasts edits elsewhere.
    fn place(&self, call: &Call) -> String {
        format!("{} in {}.{}", call.method.name, self.name, self.method.name)
    }
}

fn letter(sort: Sort) -> i32 {
    let letters = ["Z", "B", "C", "S", "I", "J", "F", "D"].into_iter();
    letters.filter(|letter| Sort::of(letter) == Some(sort)).flat_map(str::bytes).map(i32::from).sum()
}
