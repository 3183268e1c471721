//! Findings for people and for CI.
//!
//! [`describe`] turns an analysis into a [`Report`], which from then on needs no trace: it can be saved, merged with
//! others, held against the [`Rules`] that accept findings, and written in any [`Format`].

mod accept;
mod describe;
mod file;
mod identity;
mod kinds;
mod lazy;
mod merge;
mod model;
mod rank;
mod render;
mod sources;
mod wording;

pub use accept::{Baseline, Build, Rules, Suppressions};
pub use describe::{Subject, describe, funnel, illustrate};
pub use identity::Key;
pub use lazy::LazyGroup;
pub use model::*;
pub use render::{Format, printable};
pub use wording::shell_line;
