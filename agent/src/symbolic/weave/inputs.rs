//! The calls through which a program gets its inputs.

use racewit_classfile::Snippet;
use racewit_classfile::opcode::*;
use racewit_trace::exploration::Sort;

use super::values::{copy_bits_under, from_bits, to_bits};
use super::{At, Saved, Weaver, hook, type_of};
use crate::symbolic::known::Known;
use crate::symbolic::meaning::Call;

pub(super) const HOOKS: &str = "InputHooks";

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
                (self.copy_under(arguments), hook(Snippet::new(), HOOKS, "unseeded", "(T)V"))
            }
            (Known::Seed, _) => {
                (self.copy_under(arguments), hook(self.term(Snippet::new(), at, 1), HOOKS, "seeded", "(TT)V"))
            }
            (Known::Random, Some(sort)) => self.random(at, call, sort, arguments),
            (Known::Clock, Some(sort)) => {
                let reading = Snippet::new().string(&self.place(call)).int((call.method.name == "nanoTime").into());
                (Snippet::new(), self.replace_result(at, hook(reading, HOOKS, "clock", "(JSZ)J"), sort))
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
        let tell = |name| hook(rest.save().op(DUP), HOOKS, name, "(S)V");
        let first = match known {
            Known::SetProperty => return (rest.restore(tell("setsProperty")), Snippet::new()),
            Known::Property | Known::Parse("parsedProperty" | "parsedPropertyBox", _) => tell("readsProperty"),
            _ => rest.save(),
        };
        let after = match (known, call.result()) {
            (Known::Parse(name, sort), Some(_)) => {
                self.set_term(hook(copy_bits_under(sort, 1).int(letter(sort)), HOOKS, name, "(SJC)T"), at.step.base)
            }
            (Known::Parse(name, sort), None) => {
                hook(Snippet::new().op(DUP_X1).int(letter(sort)), HOOKS, name, "(STC)V")
            }
            (Known::Property, _) => hook(Snippet::new(), HOOKS, "property", "(SS)S"),
            _ => hook(Snippet::new(), HOOKS, "environment", "(SS)S"),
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
        let value = hook(bounded.string(&self.place(call)).int(letter(sort)), HOOKS, "random", "(TJJJSC)J");
        (generator, self.replace_result(at, value, sort))
    }

    /// The arguments are a name, a default, and perhaps the least and the greatest value.
    fn marked(&mut self, at: At, sort: Sort, arguments: &Saved) -> (Snippet, Snippet) {
        let named = arguments.load(to_bits(Snippet::new(), type_of(sort)), 0);
        let bounded = match arguments.0.len() {
            4 => arguments.bits(arguments.bits(named, 2), 3),
            _ => named.long(1).long(0),
        };
        let value = hook(bounded.int(letter(sort)), HOOKS, "marked", "(JSJJC)J");
        (arguments.restore(arguments.save()), self.replace_result(at, value, sort))
    }

    /// `value` leaves the bits that the program is to see in place of the call's result.
    fn replace_result(&self, at: At, value: Snippet, sort: Sort) -> Snippet {
        self.set_term(hook(from_bits(value, type_of(sort)), HOOKS, "term", "()T"), at.step.base)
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
