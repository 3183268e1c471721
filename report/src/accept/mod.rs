//! Findings that a team knows of and lives with.

mod annotations;
mod baseline;
mod dependencies;
mod suppressions;

use std::path::Path;

use anyhow::{Result, bail};
use encoding_rs::UTF_8;

pub(crate) use annotations::accept_by_annotation;
pub use baseline::Baseline;
pub use dependencies::Build;
pub use suppressions::Suppressions;

use crate::file::read_at_most;
use crate::{Acceptor, Report};

/// The longest suppression file or baseline.
const MAX_MEGABYTES: u64 = 64;

/// The files that accept findings. Each one given replaces what its kind accepted in a saved report.
#[derive(Debug, Default)]
pub struct Rules {
    /// Patterns, each with a reason.
    pub suppressions: Option<Suppressions>,
    /// The findings that were there before.
    pub baseline: Option<Baseline>,
    /// With none, all code is the project's.
    pub build: Option<Build>,
}

impl Rules {
    /// Moves the findings that these rules accept to the report's `accepted`.
    pub fn apply(&self, report: &mut Report) {
        report.findings.append(&mut report.accepted);
        for finding in &mut report.findings {
            finding.acceptance.take_if(|acceptance| match acceptance.by {
                Acceptor::Annotation => false,
                Acceptor::Suppression => self.suppressions.is_some(),
                Acceptor::Baseline => self.baseline.is_some(),
                Acceptor::Dependency => self.build.is_some(),
            });
        }
        if let Some(suppressions) = &self.suppressions {
            report.unused_suppressions = suppressions.apply(&mut report.findings);
        }
        if let Some(build) = &self.build {
            build.apply(&mut report.findings);
        }
        if let Some(baseline) = &self.baseline {
            baseline.apply(&mut report.findings);
        }
        report.arrange();
    }
}

/// Reads a file that a person may have saved with any editor: UTF-8, or whatever its byte-order mark says.
fn read_text(path: &Path) -> Result<String> {
    let bytes = read_at_most(path, MAX_MEGABYTES)?;
    let (text, _, malformed) = UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    match text.lines().position(|line| line.contains('\0') || malformed && line.contains(char::REPLACEMENT_CHARACTER)) {
        Some(index) => bail!("{}:{}: this is not UTF-8 text; save the file as UTF-8", path.display(), index + 1),
        None => Ok(text),
    }
}
