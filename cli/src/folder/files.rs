//! Changing files so that no reader ever sees half of one.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::Builder;

/// Writes a file under another name, and then renames it.
pub fn write_whole(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_with_mode(path, 0o666, write)
}

/// Likewise, for a file that only its owner is to read.
pub fn write_private(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_with_mode(path, 0o600, write)
}

fn write_with_mode(path: &Path, mode: u32, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let mut file = draft().permissions(Permissions::from_mode(mode)).tempfile_in(parent(path))?;
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file_mut());
        write(&mut out)?;
        out.into_inner()?;
        file.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Makes `to` a copy of `from`, by a link where the file system allows it.
pub fn copy_whole(from: &Path, to: &Path) -> Result<()> {
    let identity = |path| fs::metadata(path).ok().map(|metadata| (metadata.dev(), metadata.ino()));
    if identity(from) == identity(to) || fs::hard_link(from, to).is_ok() {
        return Ok(());
    }
    write_with_mode(to, fs::metadata(from)?.mode() & 0o666, |out| io::copy(&mut File::open(from)?, out).map(drop))
}

/// Removes a file, unless it is gone already.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// The first kilobyte of a file, or nothing if it cannot be read.
pub fn head(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    match File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head)) {
        Ok(_) => head,
        Err(_) => Vec::new(),
    }
}

fn draft() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".racewit-draft-");
    builder
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
