//! What a run did with its inputs.

use serde::{Deserialize, Serialize};

use super::{Input, Sort};

/// One thing that the agent tells of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Note {
    /// The next term. Terms are numbered from 0, and refer only to earlier ones.
    Term(Term),
    /// The program's next step depended on an input.
    Decision(Decision),
    /// A value that depends on an input was taken for a constant.
    Approximation {
        /// Why, and where.
        what: String,
        /// How often.
        times: u64,
    },
}

/// A value, in terms of the inputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Term {
    /// An input's own value.
    Input(Input),
    /// A value that depends on none, with the bits of a `float` or a `double`.
    Constant(Sort, i64),
    /// An operation on one or two earlier terms.
    Apply(Operator, Vec<u32>),
}

/// An operation, with the meaning that Java gives it for its first operand's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names are those of the JVM's instructions and of the methods of `Math`")]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Neg,
    Shl,
    Shr,
    Ushr,
    And,
    Or,
    Xor,
    /// Gives -1, 0 or 1, and `unordered` if an operand is NaN.
    Compare {
        unordered: i8,
    },
    Convert(Sort),
    Abs,
    Min,
    Max,
    FloorDiv,
    FloorMod,
    RotateLeft,
    RotateRight,
    BitCount,
    Signum,
}

/// A branch, or an operation that throws for some values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    /// Names the instruction in every run.
    pub site: i64,
    /// For people: `Cart.java:41`.
    pub at: String,
    /// The term that was tested.
    pub term: u32,
    /// What was asked of it.
    pub test: Test,
    /// The answer; see [`Test`].
    pub outcome: u32,
}

/// What is asked of a term. The outcomes of each are numbered from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    /// Outcome 1 if the relation holds between it and this term, else 0.
    Compare(Relation, u32),
    /// An outcome for each group of keys with one target, and a last one for the default.
    Switch(Vec<Vec<i32>>),
    /// It is an index into an array of this length, and its value is the outcome.
    Index(u32),
    /// It lies in this inclusive range, or the program would have thrown. There is one outcome.
    Within(i32, i32),
    /// Likewise, it is not 0.
    NonZero,
}

/// A signed comparison, in the order of the JVM's branch instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names are those of the JVM's instructions")]
pub enum Relation {
    Eq,
    Ne,
    Lt,
    Ge,
    Gt,
    Le,
}

impl Test {
    /// How many outcomes it has.
    pub fn outcomes(&self) -> u32 {
        match self {
            Self::Compare(..) => 2,
            Self::Switch(groups) => groups.len() as u32 + 1,
            Self::Index(length) => *length,
            Self::Within(..) | Self::NonZero => 1,
        }
    }
}

impl Relation {
    /// Every relation, by its number.
    pub const ALL: [Self; 6] = [Self::Eq, Self::Ne, Self::Lt, Self::Ge, Self::Gt, Self::Le];

    /// Whether it holds between two values.
    pub fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Eq => left == right,
            Self::Ne => left != right,
            Self::Lt => left < right,
            Self::Ge => left >= right,
            Self::Gt => left > right,
            Self::Le => left <= right,
        }
    }
}
