//! One command's unfinished files.

use std::fs::Permissions;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};
use racewit_report::Finding;
use tempfile::TempDir;

const PREFIX: &str = "work-";

/// A private folder that is removed when it is dropped. It is locked meanwhile, which tells others that its command
/// still runs.
pub struct Workspace {
    folder: TempDir,
    _lock: File,
    names_given: AtomicU64,
}

impl Workspace {
    /// Makes a workspace in `state`, and removes those of commands that were killed.
    pub(super) fn create(state: &Path) -> io::Result<Self> {
        for abandoned in all_in(state)?.into_iter().filter(|path| !is_in_use(path)) {
            // Its owner may be removing it too, and one that stays does no harm.
            let _ = fs::remove_dir_all(abandoned);
        }
        let folder =
            tempfile::Builder::new().prefix(PREFIX).permissions(Permissions::from_mode(0o700)).tempdir_in(state)?;
        let lock = File::create(folder.path().join("lock"))?;
        lock.try_lock()?;
        Ok(Self { folder, _lock: lock, names_given: AtomicU64::new(0) })
    }

    /// Whether another command is at work in the same output folder.
    pub(super) fn has_neighbours(&self) -> bool {
        let all = self.folder.path().parent().and_then(|state| all_in(state).ok()).unwrap_or_default();
        all.iter().any(|other| other.file_name() != self.folder.path().file_name() && is_in_use(other))
    }

    /// A path in the workspace that nothing has yet.
    pub fn fresh_path(&self, ending: &str) -> PathBuf {
        let number = self.names_given.fetch_add(1, Ordering::Relaxed);
        self.folder.path().join(format!("{number}{ending}"))
    }

    /// Writes a finding's witness, and points the finding at it. It may hold what the program drew or was given.
    pub fn save_witness(&self, finding: &mut Finding, json: &[u8]) -> Result<()> {
        self.save_witness_with(finding, |mut file| file.write_all(json))
    }

    /// Likewise, for one that is written piece by piece.
    pub fn save_witness_with(&self, finding: &mut Finding, write: impl FnOnce(File) -> io::Result<()>) -> Result<()> {
        let path = self.fresh_path(".json");
        finding.witness = path.to_string_lossy().into_owned();
        racewit_os::create_private(&path).and_then(write).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn all_in(state: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(state)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
    Ok(entries.iter().map(|entry| entry.path()).collect())
}

fn is_in_use(workspace: &Path) -> bool {
    File::open(workspace.join("lock")).is_ok_and(|lock| lock.try_lock_shared().is_err())
}
