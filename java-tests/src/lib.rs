//! What the tests on real JVMs share: JDKs, published libraries, and a folder to run racewit in.

mod browser;
mod jdk;
mod libraries;
mod program;
mod scratch;

use std::path::{Path, PathBuf};

pub use browser::Browser;
pub use jdk::Jdk;
pub use libraries::class_path;
pub use program::Program;
pub use scratch::{Ended, Scratch};

/// The exit status for findings, and for a replay that reached its finding.
pub const FOUND: i32 = 66;

/// A file that `cargo build` made, in the profile that the tests were built in.
pub fn built(name: &str) -> PathBuf {
    let test = std::env::current_exe().expect("the test knows its path");
    let path = test.ancestors().nth(2).expect("tests are built into target/<profile>/deps").join(name);
    assert!(path.exists(), "{} is missing: run `cargo build` first", path.display());
    path
}

/// A folder or file among the Java programs.
pub fn programs(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("programs").join(path)
}

/// The JVM flag that loads the agent with these options.
pub fn agent(options: &str) -> String {
    format!("-agentpath:{}={options}", built("libracewit.so").display())
}
