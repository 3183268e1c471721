//! `racewit analyze`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use racewit_report::Format;

use crate::analysis::Analyst;
use crate::console::{self, Stream};
use crate::folder::Folder;
use crate::options::{Checks, Judging, Output};
use crate::{exit, inputs, interrupt};

#[derive(Args)]
pub struct Analyze {
    /// Recorded traces, text traces, or folders of them
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Add the findings to those of JVMs that share the output folder and ran at the same time, or with the same `run`
    #[arg(long)]
    merge: bool,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    checks: Checks,
    #[command(flatten)]
    judging: Judging,
}

impl Analyze {
    pub fn execute(self) -> Result<u8> {
        let (traces, judge) = (inputs::expand(&self.inputs)?, self.judging.load()?);
        let folder = Folder::open(&self.output.out, &self.output.formats)?;
        let workspace = folder.workspace()?;
        interrupt::keep_results();
        if !self.merge {
            folder.withdraw_reports()?;
        }
        let mut report = Analyst { checks: &self.checks, workspace: &workspace }.analyse(&traces)?.report;
        judge.judge(&mut report);
        if self.merge {
            folder.contribute(&mut report, &traces, &judge, &self.output.formats)?;
        } else {
            folder.publish(&mut report, &self.output.formats)?;
        }
        console::print(&report, Format::Text, folder.path(), Stream::Output)?;
        Ok(exit::of_report(&report))
    }
}
