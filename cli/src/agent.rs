//! Where the agent's library is.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

const LIBRARY: &str = "libracewit.so";
const OVERRIDE: &str = "RACEWIT_AGENT";

/// The library that `$RACEWIT_AGENT` names, or else the one beside this executable or in `../lib`.
pub fn locate() -> Result<PathBuf> {
    if let Some(path) = env::var_os(OVERRIDE).filter(|path| !path.is_empty()).map(PathBuf::from) {
        return path.canonicalize().with_context(|| format!("{OVERRIDE} names {}", path.display()));
    }
    let executable = env::current_exe().context("cannot tell where racewit is installed")?;
    let folder = executable.parent().unwrap_or(&executable);
    [folder.join(LIBRARY), folder.join("../lib").join(LIBRARY)]
        .iter()
        .find_map(|path| path.canonicalize().ok())
        .with_context(|| format!("{LIBRARY} is not in {} or in ../lib; set {OVERRIDE} to its path", folder.display()))
}
