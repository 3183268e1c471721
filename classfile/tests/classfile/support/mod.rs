//! Shared ways to make, edit and run classes.

mod assembler;
mod edits;
mod program;

pub use assembler::Assembly;
pub use edits::{edit, method, padding, positions, probe, probe_everywhere, try_edit};
pub use program::{Jdk, Program};
