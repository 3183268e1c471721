//! `racewit record`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::folder::Folder;
use crate::options::{DEFAULT_OUT, Scope};
use crate::program::Program;
use crate::{console, recording};

#[derive(Args)]
pub struct Record {
    #[command(flatten)]
    program: Program,
    /// The folder for the traces
    #[arg(long, value_name = "DIR", default_value = DEFAULT_OUT)]
    out: PathBuf,
    #[command(flatten)]
    scope: Scope,
}

impl Record {
    pub fn execute(self) -> Result<u8> {
        let folder = Folder::open(&self.out, &[])?;
        let recorded = recording::record(&self.program, &self.scope, &folder, &folder.workspace()?)?;
        for trace in &recorded.traces {
            console::note(&format!("Recorded {}", trace.display()));
        }
        Ok(recorded.status)
    }
}
