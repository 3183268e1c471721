//! Reading a file of bounded size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// A file's bytes. A larger one is refused unread or, if it is a pipe or a device, as soon as that shows.
pub(crate) fn read_at_most(path: &Path, megabytes: u64) -> Result<Vec<u8>> {
    let context = || format!("cannot read {}", path.display());
    let (file, most, mut bytes) = (File::open(path).with_context(context)?, megabytes << 20, Vec::new());
    let fits = file.metadata().with_context(context)?.len() <= most
        && file.take(most + 1).read_to_end(&mut bytes).with_context(context)? as u64 <= most;
    ensure!(fits, "{} is larger than {megabytes} MB", path.display());
    Ok(bytes)
}
