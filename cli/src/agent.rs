//! Where the agent's library is.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};

use crate::folder::write_whole;

const LIBRARY: &str = "libracewit.so";
const OVERRIDE: &str = "RACEWIT_AGENT";
/// Empty unless `cargo install` built this executable.
const EMBEDDED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libracewit.so"));

/// The library that `$RACEWIT_AGENT` names, or else the one that is embedded, beside this executable or in `../lib`.
pub fn locate() -> Result<PathBuf> {
    if let Some(path) = env::var_os(OVERRIDE).filter(|path| !path.is_empty()).map(PathBuf::from) {
        return path.canonicalize().with_context(|| format!("{OVERRIDE} names {}", path.display()));
    }
    let executable = env::current_exe().context("cannot tell where racewit is installed")?;
    if !EMBEDDED.is_empty() {
        return unpack(EMBEDDED, &executable, &cache()?);
    }
    let folder = executable.parent().unwrap_or(&executable);
    [folder.join(LIBRARY), folder.join("../lib").join(LIBRARY)]
        .iter()
        .find_map(|path| path.canonicalize().ok())
        .with_context(|| format!("{LIBRARY} is not in {} or in ../lib; set {OVERRIDE} to its path", folder.display()))
}

/// Writes the library into a folder of the cache, beside a link to the `racewit` that it is to run.
fn unpack(library: &[u8], executable: &Path, cache: &Path) -> Result<PathBuf> {
    let mut digest = DefaultHasher::new();
    (library, executable).hash(&mut digest);
    let folder = cache.join(format!("{:016x}", digest.finish()));
    let path = folder.join(LIBRARY);
    if !path.exists() {
        let linked = fs::create_dir_all(&folder).and_then(|()| symlink(executable, folder.join("racewit")));
        if let Some(error) = linked.err().filter(|error| error.kind() != io::ErrorKind::AlreadyExists) {
            return Err(error).with_context(|| format!("cannot unpack the agent into {}", folder.display()));
        }
        write_whole(&path, |out| out.write_all(library))?;
    }
    Ok(path)
}

fn cache() -> Result<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = named.or_else(|| Some(env::home_dir()?.join(".cache"))).unwrap_or_default();
    ensure!(cache.is_absolute(), "there is no home folder to unpack the agent into; set XDG_CACHE_HOME");
    Ok(cache.join("racewit"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_release_is_unpacked_once_beside_its_command() {
        let (cache, executable) = (tempfile::tempdir().unwrap(), Path::new("/installed/racewit"));
        let unpacked = |library: &[u8]| unpack(library, executable, cache.path()).unwrap();
        let first = unpacked(b"first");
        assert_eq!(fs::read(&first).unwrap(), b"first");
        assert_eq!(fs::read_link(first.with_file_name("racewit")).unwrap(), executable);
        assert_eq!(unpacked(b"first"), first);
        assert_ne!(unpacked(b"second"), first);
    }
}
