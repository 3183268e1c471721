//! The output folder, which many JVMs and commands may share.
//!
//! A file appears in it whole or not at all, and only files that racewit wrote are ever replaced or removed. Each
//! command works in a [`Workspace`] of its own, and changes the rest under one lock.

mod contributions;
mod files;
mod reports;
mod traces;
mod workspace;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use racewit_report::{Format, Report};
use rustix::fs::{FlockOperation, flock};

use crate::options::Judge;
use contributions::Contribution;
pub use files::write_whole;
pub use reports::{load_finding, load_results};
pub use traces::{note_command, recorded_command, traces_of_run};
pub use workspace::Workspace;

/// Racewit's bookkeeping, inside the output folder.
const STATE: &str = ".racewit";

/// An output folder that exists and can be written.
pub struct Folder {
    path: PathBuf,
}

impl Folder {
    /// Creates the folder if need be, and checks that writing these reports would destroy no file of the user's.
    pub fn open(path: &Path, formats: &[Format]) -> Result<Self> {
        let folder = Self { path: path.to_owned() };
        fs::create_dir_all(folder.state()).with_context(|| folder.unwritable())?;
        reports::check_replaceable(path, formats)?;
        Ok(folder)
    }

    /// The folder as the user named it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A place for this command's unfinished files.
    pub fn workspace(&self) -> Result<Workspace> {
        let _lock = self.lock()?;
        Workspace::create(&self.state()).with_context(|| self.unwritable())
    }

    /// Removes what earlier runs left, unless one of them is still going.
    pub fn clear(&self, own: &Workspace) -> Result<()> {
        let _lock = self.lock()?;
        let contributions = Contribution::all_in(&self.state())?;
        if own.has_neighbours() || self.has_live_jvm(contributions.iter())? {
            return Ok(());
        }
        reports::withdraw(&self.path)?;
        contributions.into_iter().try_for_each(Contribution::remove)?;
        traces::recorded_in(&self.path)?.iter().try_for_each(|trace| traces::remove(trace))
    }

    /// Removes the reports and witnesses of earlier commands, so that none outlives a failure of this one.
    pub fn withdraw_reports(&self) -> Result<()> {
        let _lock = self.lock()?;
        reports::withdraw(&self.path)
    }

    /// Replaces the folder's reports and witnesses with this report's.
    pub fn publish(&self, report: &mut Report, formats: &[Format]) -> Result<()> {
        let _lock = self.lock()?;
        reports::publish(&self.path, report, formats)
    }

    /// Adds the report on some traces to the folder's reports, which then cover the run that these are part of and no
    /// earlier one.
    pub fn contribute(&self, report: &mut Report, traces: &[PathBuf], judge: &Judge, formats: &[Format]) -> Result<()> {
        let _lock = self.lock()?;
        let others = Contribution::all_in(&self.state())?;
        let own = Contribution::save(&self.state(), report, traces).with_context(|| self.unwritable())?;
        let (current, stale) = own.with_its_run(others)?;
        let mut merged = Report::merge(current.iter().map(Contribution::load).collect::<Result<Vec<_>>>()?);
        judge.judge(&mut merged);
        reports::publish(&self.path, &mut merged, formats)?;
        report.unused_suppressions = merged.unused_suppressions;
        // A JVM that still runs may overlap what looks stale now.
        if !stale.is_empty() && !self.has_live_jvm(current.iter().chain(&stale))? {
            for contribution in stale {
                let mut own_traces = traces::recorded_in(&self.path)?.into_iter().filter(|it| contribution.covers(it));
                own_traces.try_for_each(|trace| traces::remove(&trace))?;
                contribution.remove()?;
            }
        }
        Ok(())
    }

    /// Whether a JVM has yet to contribute the trace that it is writing here.
    fn has_live_jvm<'a>(&self, contributions: impl Iterator<Item = &'a Contribution> + Clone) -> Result<bool> {
        let is_pending = |trace: &PathBuf| !contributions.clone().any(|contribution| contribution.covers(trace));
        Ok(traces::recorded_in(&self.path)?.into_iter().filter(is_pending).any(|trace| traces::is_live(&trace)))
    }

    fn state(&self) -> PathBuf {
        self.path.join(STATE)
    }

    /// Waits for the folder's lock, which is held until the file is dropped.
    fn lock(&self) -> Result<File> {
        let file = File::create(self.state().join("lock")).with_context(|| self.unwritable())?;
        rustix::io::retry_on_intr(|| flock(&file, FlockOperation::LockExclusive))
            .with_context(|| format!("cannot lock {}", self.path.display()))?;
        Ok(file)
    }

    fn unwritable(&self) -> String {
        format!("cannot write to the output folder {}", self.path.display())
    }
}
