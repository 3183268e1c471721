//! The commands of which reports leave out a part. Each is in a private file, named for what reports show of it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::{STATE, files};
use crate::secrets;

const FOLDER: &str = "commands";

pub(super) fn keep(state: &Path, command: &[String]) -> Result<()> {
    let shown = secrets::shown_command(command);
    if shown != command {
        fs::create_dir_all(state.join(FOLDER))?;
        files::write_private(&file(state, &shown), |out| Ok(serde_json::to_writer(out, command)?))?;
    }
    Ok(())
}

pub(super) fn forget_all(state: &Path) {
    // There are mostly none.
    let _ = fs::remove_dir_all(state.join(FOLDER));
}

/// The command that the report in an output folder shows so.
pub fn whole_command(results: &Path, shown: &[String]) -> Option<Vec<String>> {
    serde_json::from_slice(&fs::read(file(&results.join(STATE), shown)).ok()?).ok()
}

fn file(state: &Path, shown: &[String]) -> PathBuf {
    let digest: String = Sha256::digest(shown.join("\0"))[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    state.join(FOLDER).join(digest)
}
