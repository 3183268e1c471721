//! The numbers, names and options that Rust and Java share. Each is written once, here.
//!
//! The agent's build turns [`java::CLASSES`] into the Java side. The other way round, it turns the compiled hooks into
//! Rust constants. The plugins' build takes [`options`] from this crate's program.

pub mod java;
pub mod jdk;
mod log;
pub mod options;
mod records;
mod tables;

pub use log::*;
pub use records::{RecordKind, flag};
pub use tables::*;
