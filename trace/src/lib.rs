//! Events, trace files and witnesses.

mod kind;
mod model;
pub mod text;

pub use kind::Kind;
pub use model::*;
