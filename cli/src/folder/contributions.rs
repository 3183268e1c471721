//! The results of each JVM that shares an output folder, kept so that the next one can merge with them.
//!
//! JVMs belong to one run if their traces have the same run name, or if their lifetimes overlap, directly or through
//! others.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::Result;
use racewit_report::Report;
use serde::{Deserialize, Serialize};

use super::files::write_whole;
use super::reports::{load_results, publish};
use crate::inputs::{self, TraceName};

const PREFIX: &str = "results-";
const ABOUT: &str = "about.json";

/// A folder with one command's `report.json` and witnesses.
#[derive(Serialize, Deserialize)]
pub(super) struct Contribution {
    #[serde(skip)]
    folder: PathBuf,
    /// File names.
    traces: Vec<String>,
    started: SystemTime,
    pub finished: SystemTime,
}

impl Contribution {
    /// Saves the report on some traces.
    pub fn save(state: &Path, report: &mut Report, traces: &[PathBuf]) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(state)?;
        publish(folder.path(), report, &[])?;
        let created = |trace: &PathBuf| trace.metadata().and_then(|it| it.created().or(it.modified())).ok();
        let finished = SystemTime::now();
        let this = Self {
            folder: folder.path().to_owned(),
            traces: traces.iter().map(|trace| inputs::name(trace)).collect(),
            started: traces.iter().filter_map(created).min().unwrap_or(finished),
            finished,
        };
        write_whole(&this.folder.join(ABOUT), |out| Ok(serde_json::to_writer(out, &this)?))?;
        drop(folder.keep());
        Ok(this)
    }

    /// Those that were saved whole.
    pub fn all_in(state: &Path) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for entry in fs::read_dir(state)? {
            let folder = entry?.path();
            if inputs::name(&folder).starts_with(PREFIX)
                && let Some(about) = fs::read(folder.join(ABOUT)).ok().and_then(|it| serde_json::from_slice(&it).ok())
            {
                all.push(Self { folder, ..about });
            }
        }
        Ok(all)
    }

    /// Parts the contributions of this one's run, the earliest first, from the stale ones. One on the same trace is
    /// superseded, and removed.
    pub fn with_its_run(self, mut others: Vec<Self>) -> Result<(Vec<Self>, Vec<Self>)> {
        let superseded = |other: &mut Self| other.traces.iter().all(|trace| self.traces.contains(trace));
        others.extract_if(.., superseded).try_for_each(Self::remove)?;
        let (mut run, mut next) = (vec![self], 0);
        while let Some(member) = run.get(next) {
            let companions: Vec<_> = others.extract_if(.., |other| member.ran_with(other)).collect();
            run.extend(companions);
            next += 1;
        }
        run.sort_by_key(|member| member.finished);
        Ok((run, others))
    }

    pub fn load(&self) -> Result<Report> {
        load_results(&self.folder)
    }

    /// Whether it has the results of this trace.
    pub fn covers(&self, trace: &Path) -> bool {
        self.traces.contains(&inputs::name(trace))
    }

    pub fn remove(self) -> Result<()> {
        Ok(fs::remove_dir_all(self.folder)?)
    }

    fn ran_with(&self, other: &Self) -> bool {
        let overlaps = self.started < other.finished && other.started < self.finished;
        overlaps || self.runs().any(|run| other.runs().any(|other| other == run))
    }

    fn runs(&self) -> impl Iterator<Item = String> {
        self.traces.iter().filter_map(|trace| Some(TraceName::of(Path::new(trace))?.run))
    }
}
