//! The `racewit` command, run as a user runs it.

mod accepting;
mod analyze;
mod damage;
mod folder;
mod java;
mod launch;
mod solver;
mod support;
