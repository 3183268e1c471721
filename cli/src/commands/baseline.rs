//! `racewit baseline`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use racewit_report::{Baseline, Report};

use crate::folder::{load_results, write_whole};
use crate::options::DEFAULT_OUT;
use crate::{console, exit};

#[derive(Args)]
pub struct WriteBaseline {
    /// Output folders of earlier commands, or their report.json files
    #[arg(value_name = "RESULTS", default_value = DEFAULT_OUT)]
    results: Vec<PathBuf>,
    /// The file to write
    #[arg(long = racewit_protocol::options::BASELINE.name, value_name = "FILE", default_value = "racewit-baseline.json")]
    baseline: PathBuf,
}

impl WriteBaseline {
    pub fn execute(self) -> Result<u8> {
        let report = Report::merge(self.results.iter().map(|it| load_results(it)).collect::<Result<Vec<_>>>()?);
        ensure!(
            report.is_complete() || !report.findings.is_empty(),
            "these results are inconclusive, so the baseline is left as it is"
        );
        if self.baseline.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            Baseline::load(&self.baseline).context("only a baseline is replaced by a new one")?;
        }
        let baseline = Baseline::of(&report);
        write_whole(&self.baseline, |out| out.write_all(baseline.to_json().as_bytes()))?;
        let (file, count) = (self.baseline.display(), baseline.len());
        console::note(&format!(
            "Wrote {file}, which accepts {count}. With `--baseline {file}`, only new findings count."
        ));
        Ok(exit::CLEAN)
    }
}
