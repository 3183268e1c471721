//! The sources of dependencies, which come in jars of their own.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::MAX_MEGABYTES;

const ENDING: &str = "-sources.jar";

/// An open jar.
pub(super) struct Jar(ZipArchive<BufReader<File>>);

impl Jar {
    pub fn open(path: &Path) -> Option<Self> {
        let file = path.is_file().then(|| File::open(path).ok())??;
        ZipArchive::new(BufReader::new(file)).ok().map(Self)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.index_for_name(name).is_some()
    }

    /// The bytes of a file such as `shop/Cart.java`.
    pub fn read(&mut self, name: &str) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.by_name(name).ok()?.take(MAX_MEGABYTES << 20).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }
}

pub(super) fn holds_sources(file_name: &str) -> bool {
    file_name.ends_with(ENDING)
}

/// Where the sources of the jars in a command would be.
pub(super) fn for_command(command: &[String]) -> impl Iterator<Item = PathBuf> {
    command.iter().flat_map(|word| word.split(':')).map(Path::new).flat_map(for_jar)
}

/// Where a jar's sources would be: beside it in Maven's repository, and in a neighbouring folder in Gradle's cache.
pub(super) fn for_jar(jar: &Path) -> Vec<PathBuf> {
    let Some(stem) = jar.to_str().and_then(|path| path.strip_suffix(".jar")) else { return Vec::new() };
    let beside = PathBuf::from(format!("{stem}{ENDING}"));
    let version = beside.ancestors().nth(2).filter(|_| stem.contains("/modules-2/"));
    let neighbours = version.and_then(|version| fs::read_dir(version).ok()).into_iter().flatten().flatten();
    let name = beside.file_name().unwrap_or_default().to_owned();
    neighbours.map(|folder| folder.path().join(&name)).chain([beside]).collect()
}
