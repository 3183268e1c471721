//! Events, trace files and witnesses.

pub mod exploration;
mod kind;
pub mod launch;
mod model;
pub mod recorded;
pub mod text;
pub mod witness;

pub use kind::Kind;
pub use model::*;
