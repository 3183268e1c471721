//! The values that a search may choose.

use racewit_protocol::input;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// By an input's name, such as `argument 0`: its value, as Java parses it.
pub type Inputs = BTreeMap<String, String>;

/// Where an input comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// It is parsed from an argument of `main`.
    Arguments,
    /// It is parsed from a system property.
    Properties,
    /// It is parsed from an environment variable.
    Environment,
    /// An unseeded generator draws it.
    Random,
    /// It is a reading of `nanoTime` or `currentTimeMillis`.
    Clock,
    /// The program asks `dev.racewit.Explore` for it.
    Marked,
}

/// A primitive type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names are Java's")]
pub enum Sort {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
}

/// One input, as one run saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// The same in every run.
    pub name: String,
    /// Where it comes from.
    pub source: Source,
    /// Its type.
    pub sort: Sort,
    /// Its value; for a `float` or a `double`, its bits.
    pub bits: i64,
    /// The least and the greatest that those can be, if the type allows more.
    pub range: Option<(i64, i64)>,
    /// For a clock: the term of the reading before this one.
    pub floor: Option<u32>,
    /// What stands before the value in its text, such as `--size=`.
    pub prefix: String,
    /// Whether the value is the program's own default, which another run gets without being told.
    pub is_default: bool,
}

impl Source {
    /// How the names of its inputs start.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Arguments => input::ARGUMENTS,
            Self::Properties => input::PROPERTIES,
            Self::Environment => input::ENVIRONMENT,
            Self::Random => input::RANDOM,
            Self::Clock => input::CLOCK,
            Self::Marked => input::MARKED,
        }
    }

    /// The source of the input with this name.
    pub fn of(name: &str) -> Option<Self> {
        let all = [Self::Arguments, Self::Properties, Self::Environment, Self::Random, Self::Clock, Self::Marked];
        all.into_iter().find(|source| name.starts_with(source.prefix()))
    }

    /// Says that the search has not varied an input of this source.
    pub fn left_alone(self, input: &str) -> String {
        let word = format!("{self:?}").to_lowercase();
        let what =
            if self.is_drawn() { input.split(' ').take(2).collect::<Vec<_>>().join(" ") } else { input.to_owned() };
        format!("{what} was left alone; `--vary {word}` changes it")
    }

    /// Whether each visit makes a new input.
    pub fn is_drawn(self) -> bool {
        matches!(self, Self::Random | Self::Clock)
    }
}

impl Sort {
    /// The type that a descriptor names, if it is primitive.
    pub fn of(descriptor: &str) -> Option<Self> {
        Some(match descriptor {
            "Z" => Self::Boolean,
            "B" => Self::Byte,
            "C" => Self::Char,
            "S" => Self::Short,
            "I" => Self::Int,
            "J" => Self::Long,
            "F" => Self::Float,
            "D" => Self::Double,
            _ => return None,
        })
    }

    /// The type that the JVM computes with.
    pub fn widened(self) -> Self {
        if matches!(self, Self::Long | Self::Float | Self::Double) { self } else { Self::Int }
    }

    /// Whether it is `float` or `double`.
    pub fn is_floating(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }
}

impl Input {
    /// The text that gives this input these bits.
    pub fn text(&self, bits: i64) -> String {
        let prefix = &self.prefix;
        let floating = |shortest: String| format!("{prefix}{}", shortest.replace("inf", "Infinity"));
        match self.sort {
            Sort::Boolean => format!("{prefix}{}", bits != 0),
            Sort::Float => floating(format!("{:?}", f32::from_bits(bits as u32))),
            Sort::Double => floating(format!("{:?}", f64::from_bits(bits as u64))),
            _ => format!("{prefix}{bits}"),
        }
    }
}
