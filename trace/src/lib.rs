//! Events, trace files and witnesses.

pub mod exploration;
pub mod junit;
mod kind;
pub mod launch;
mod model;
pub mod recorded;
pub mod text;
pub mod witness;

pub use kind::Kind;
pub use model::*;
