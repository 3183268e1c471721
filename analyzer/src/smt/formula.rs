//! Formulas over the order of events, built apart from Z3 so that they can be sent to its process.

use racewit_trace::{EventId, ThreadId};
use serde::{Deserialize, Serialize};

use crate::point::Edge;

/// A formula in which orderings occur only positively, so that a model's ties can be broken in any way.
#[derive(Clone, Serialize, Deserialize)]
pub enum Formula {
    Known(bool),
    Before(Edge),
    /// Whether the notify ends the wait.
    Wakes {
        notify: EventId,
        wait: EventId,
        holds: bool,
    },
    /// The first thread ranks below the second in an order that no wait goes against.
    RanksBelow(ThreadId, ThreadId),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    /// The weights of the true formulas add up to at least so much.
    AtLeast(Vec<(Formula, i32)>, i32),
}

pub fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
    combine(parts, true, Formula::All)
}

pub fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
    combine(parts, false, Formula::Any)
}

/// The weights, which are positive, of the true formulas add up to at least so much.
pub fn at_least(parts: impl IntoIterator<Item = (Formula, i64)>, mut needed: i64) -> Formula {
    let mut open = Vec::new();
    for (part, weight) in parts {
        match part {
            Formula::Known(holds) => needed -= if holds { weight } else { 0 },
            _ => open.push((part, weight)),
        }
    }
    if needed <= 0 || needed > open.iter().map(|(_, weight)| weight).sum() {
        return Formula::Known(needed <= 0);
    }
    let narrow = |number: i64| i32::try_from(number).unwrap_or(i32::MAX);
    Formula::AtLeast(open.into_iter().map(|(part, weight)| (part, narrow(weight))).collect(), narrow(needed))
}

fn combine(parts: impl IntoIterator<Item = Formula>, neutral: bool, join: fn(Vec<Formula>) -> Formula) -> Formula {
    let mut open = Vec::new();
    for part in parts {
        match part {
            Formula::Known(holds) if holds == neutral => {}
            Formula::Known(_) => return part,
            _ => open.push(part),
        }
    }
    if open.len() > 1 { join(open) } else { open.pop().unwrap_or(Formula::Known(neutral)) }
}

impl Formula {
    /// Calls `visit` with each ordering in the formula.
    pub fn for_each_edge(&self, visit: &mut impl FnMut(Edge)) {
        match self {
            Self::Before(edge) => visit(*edge),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.for_each_edge(visit)),
            Self::AtLeast(parts, _) => parts.iter().for_each(|(part, _)| part.for_each_edge(visit)),
            Self::Known(_) | Self::Wakes { .. } | Self::RanksBelow(..) => {}
        }
    }
}
