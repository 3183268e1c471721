//! Events, trace files and witnesses.

mod kind;
pub mod launch;
mod model;
pub mod recorded;
pub mod text;
pub mod witness;

pub use kind::Kind;
pub use model::*;
