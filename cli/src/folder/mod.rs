//! The output folder, which many JVMs and commands may share.
//!
//! A file appears in it whole or not at all, and only files that racewit wrote are ever replaced or removed. Each
//! command works in a [`Workspace`] of its own, and changes the rest under one lock.

mod commands;
mod contributions;
mod files;
mod reports;
mod traces;
mod workspace;

use crate::console;
use crate::secrets::Secrets;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use racewit_report::{Format, Report};

use crate::options::Judge;
pub use commands::whole_command;
use contributions::Contribution;
pub use files::{write_private, write_whole};
pub use reports::{load_finding, load_results};
pub use traces::{note_command, recorded_command, traces_of_run};
pub use workspace::Workspace;

/// Racewit's bookkeeping, inside the output folder.
pub const STATE: &str = ".racewit";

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

    /// Where results are remembered from one run to the next.
    pub fn archive(&self) -> PathBuf {
        self.state().join("remembered")
    }

    /// A place for this command's unfinished files.
    pub fn workspace(&self) -> Result<Workspace> {
        let _lock = self.lock()?;
        Workspace::create(&self.state()).with_context(|| self.unwritable())
    }

    /// Removes what the runs that ended before a new one `began` have left, unless one of them is still going.
    pub fn clear(&self, own: &Workspace, began: SystemTime, new_traces: &[PathBuf]) -> Result<()> {
        let _lock = self.lock()?;
        let contributions = Contribution::all_in(&self.state())?;
        if own.has_neighbours() || self.has_live_jvm(contributions.iter())? {
            return Ok(());
        }
        let (earlier, overlapping): (Vec<_>, _) = contributions.into_iter().partition(|it| it.finished < began);
        if overlapping.is_empty() {
            reports::withdraw(&self.path)?;
            commands::forget_all(&self.state());
        }
        earlier.into_iter().try_for_each(Contribution::remove)?;
        let is_earlier = |trace: &PathBuf| trace.metadata().and_then(|it| it.modified()).is_ok_and(|time| time < began);
        let traces = traces::recorded_in(&self.path)?.into_iter().filter(is_earlier);
        traces.filter(|trace| !new_traces.contains(trace)).try_for_each(|trace| traces::remove(&trace))
    }

    /// Replaces the folder's reports and witnesses with those of the report on some traces.
    pub fn publish(&self, report: &mut Report, traces: &[PathBuf], formats: &[Format]) -> Result<()> {
        let _lock = self.lock()?;
        self.conceal(report, traces)?;
        if self.keeps_earlier_results(report) { Ok(()) } else { reports::publish(&self.path, report, formats) }
    }

    /// Like [`Self::publish`], for a report on only a part of what the folder's own may cover. That one is added to.
    pub fn amend(&self, report: &mut Report, traces: &[PathBuf], judge: &Judge, formats: &[Format]) -> Result<()> {
        let _lock = self.lock()?;
        self.conceal(report, traces)?;
        let (earlier, mut own) = (load_results(&self.path).unwrap_or_default(), report.clone());
        own.traces.retain(|trace| !earlier.traces.iter().any(|known| known.name == trace.name));
        let mut both = Report::merge([own, earlier]);
        judge.judge(&mut both);
        reports::publish(&self.path, &mut both, formats)?;
        report.findings.iter_mut().chain(&mut report.accepted).for_each(|it| it.witness = it.witness_name());
        Ok(())
    }

    /// Adds the report on some traces to the folder's reports, which then cover the run that these are part of and no
    /// earlier one.
    pub fn contribute(&self, report: &mut Report, traces: &[PathBuf], judge: &Judge, formats: &[Format]) -> Result<()> {
        let _lock = self.lock()?;
        self.conceal(report, traces)?;
        let others = Contribution::all_in(&self.state())?;
        let own = Contribution::save(&self.state(), report, traces).with_context(|| self.unwritable())?;
        let (current, stale) = own.with_its_run(others)?;
        let mut merged = Report::merge(current.iter().map(Contribution::load).collect::<Result<Vec<_>>>()?);
        if self.keeps_earlier_results(&merged) {
            return Ok(());
        }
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

    /// Takes the secrets out of a report. The commands that lose some are kept where only their owner can read them.
    fn conceal(&self, report: &mut Report, traces: &[PathBuf]) -> Result<()> {
        let commands: BTreeSet<_> = report.findings.iter().chain(&report.accepted).map(|it| &it.command).collect();
        commands.into_iter().try_for_each(|command| commands::keep(&self.state(), command))?;
        Secrets::of(traces).conceal(report);
        Ok(())
    }

    fn keeps_earlier_results(&self, report: &Report) -> bool {
        let keeps = report.is_void() && load_results(&self.path).is_ok_and(|earlier| !earlier.is_void());
        if keeps {
            console::note(&format!("Nothing was checked, so the earlier results in {} stay.", self.path.display()));
        }
        keeps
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
        file.lock().with_context(|| format!("cannot lock {}", self.path.display()))?;
        Ok(file)
    }

    fn unwritable(&self) -> String {
        format!("cannot write to the output folder {}", self.path.display())
    }
}
