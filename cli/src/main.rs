//! The racewit command.
fn main() {}
