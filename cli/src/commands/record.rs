//! `racewit record`.

use crate::exit;
use racewit_trace::recorded::checks_anything;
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
        let recorded = recording::record(&self.program, self.scope.agent_options(), &folder, &folder.workspace()?)?;
        for trace in &recorded.traces {
            console::note(&format!("Recorded {}", trace.display()));
        }
        let is_empty = !recorded.traces.iter().any(|trace| checks_anything(trace));
        if is_empty {
            console::note("No class was checked, so there is nothing to analyse.");
        }
        Ok(exit::unless_failed(
            recorded.status.unwrap_or_default(),
            if is_empty { exit::BAD_INPUT } else { exit::CLEAN },
        ))
    }
}
