//! `racewit report`.

use crate::secrets::Secrets;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;
use racewit_report::{Format, Report};

use crate::console::{self, Stream};
use crate::exit;
use crate::folder::{Folder, load_results};
use crate::options::{DEFAULT_OUT, Judging};

#[derive(Args)]
pub struct Render {
    /// Output folders of earlier commands, or their report.json files
    #[arg(value_name = "RESULTS", default_value = DEFAULT_OUT)]
    results: Vec<PathBuf>,
    /// Write the merged reports and witnesses to this folder, in place of printing one format
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Any of text, json, html, sarif, junit and markdown [default: text, or html with --out]
    #[arg(long = "format", value_name = "FORMATS", value_delimiter = ',')]
    formats: Vec<Format>,
    #[command(flatten)]
    judging: Judging,
}

impl Render {
    pub fn execute(self) -> Result<u8> {
        let judge = self.judging.load()?;
        let mut report = Report::merge(self.results.iter().map(|it| load_results(it)).collect::<Result<Vec<_>>>()?);
        judge.judge(&mut report);
        let (format, folder) = match (&self.out, &self.formats[..]) {
            (Some(out), formats) => {
                let formats = if formats.is_empty() { &[Format::Html] } else { formats };
                Folder::open(out, formats)?.publish(&mut report, &[], formats)?;
                (Format::Text, out.as_path())
            }
            (None, []) => (Format::Text, Path::new("")),
            (None, &[format]) => (format, Path::new("")),
            (None, _) => bail!("only one format can be printed; give --out DIR to write several"),
        };
        Secrets::default().conceal(&mut report);
        console::print(&report, format, folder, Stream::Output)?;
        Ok(exit::of_report(&report))
    }
}
