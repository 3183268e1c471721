//! Values that change by the same amount in each iteration, as code that works them out before the loop.

use racewit_classfile::{Snippet, opcode};

/// Longer code is given up, since copies of a value can double it with each instruction.
const MAX_BYTES: usize = 64;

/// An `int` or an array. Its code cannot throw, and wraps around as the loop's own does.
#[derive(Clone)]
pub(super) struct Linear {
    /// Pushes its value in the first iteration.
    pub first: Snippet,
    /// Pushes what each iteration adds, unless it stays the same.
    pub stride: Option<Snippet>,
    /// Its value, if that is in the class file.
    pub constant: Option<i32>,
}

impl Linear {
    pub fn fixed(first: Snippet) -> Self {
        Self { first, stride: None, constant: None }
    }

    pub fn constant(value: i32) -> Self {
        Self { constant: Some(value), ..Self::fixed(Snippet::new().int(value)) }
    }

    /// Its code, if it stays the same.
    pub fn invariant(self) -> Option<Snippet> {
        self.stride.is_none().then_some(self.first)
    }

    /// Pushes its first value and its stride.
    pub fn both(self) -> Snippet {
        self.first.append(self.stride.unwrap_or_else(|| Snippet::new().int(0)))
    }

    /// The result of an operator on two `int`s, if that is linear too.
    pub fn combine(self, operator: u8, other: Self) -> Option<Self> {
        let apply = |left: Snippet, right: Snippet| left.append(right).op(operator);
        let stride = match (operator, self.stride, other.stride) {
            (_, None, None) => None,
            (opcode::IADD | opcode::ISUB, Some(left), None) => Some(left),
            (opcode::IADD | opcode::ISUB, left, Some(right)) => {
                Some(apply(left.unwrap_or_else(|| Snippet::new().int(0)), right))
            }
            (opcode::IMUL | opcode::ISHL, Some(left), None) => Some(apply(left, other.first.clone())),
            (opcode::IMUL, None, Some(right)) => Some(apply(self.first.clone(), right)),
            _ => return None,
        };
        Self { first: apply(self.first, other.first), stride, constant: None }.if_short()
    }

    pub fn if_short(self) -> Option<Self> {
        (self.first.length() + self.stride.as_ref().map_or(0, Snippet::length) <= MAX_BYTES).then_some(self)
    }
}
