//! `racewit dump`.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use racewit_trace::recorded::{RecordingError, dump};

use crate::exit;

#[derive(Args)]
pub struct Dump {
    /// A .trace file from an output folder
    trace: PathBuf,
}

impl Dump {
    pub fn execute(self) -> Result<u8> {
        let mut out = BufWriter::new(io::stdout().lock());
        match dump(&self.trace, &mut out).and_then(|()| Ok(out.flush()?)) {
            Err(RecordingError::Io(error)) if error.kind() == ErrorKind::BrokenPipe => {}
            dumped => dumped.with_context(|| format!("cannot dump {}", self.trace.display()))?,
        }
        Ok(exit::CLEAN)
    }
}
