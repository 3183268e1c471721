//! Events, trace files and witnesses.

mod kind;
mod model;

pub use kind::Kind;
pub use model::*;
