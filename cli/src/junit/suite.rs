//! The tests of one JVM, as its journal has them.

use std::cmp::Reverse;
use std::fs;
use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use racewit_report::{Finding, TestRerun, shell_line};
use racewit_trace::junit::{Journal, RERUN_CLASS, test_name};
use racewit_trace::witness::{Rerun, Witness};

use crate::folder::Workspace;
use crate::program::Program;

/// How deep below a results folder the plugins keep traces.
const DEPTH: usize = 4;
/// The tests of a shorter suite are over before an optimising compiler pays off.
const SHORT: Duration = Duration::from_secs(60);
const GRACE: Duration = Duration::from_secs(120);

pub struct Suite {
    path: PathBuf,
    pub journal: Journal,
}

impl Suite {
    pub fn open(path: &Path) -> Result<Self> {
        let journal = Journal::read(path)
            .with_context(|| format!("cannot run the test again without {}; record the tests again", path.display()))?;
        Ok(Self { path: path::absolute(path)?, journal })
    }

    /// There is none if the trace's JVM ran no test.
    pub fn of_trace(trace: &Path) -> Option<Self> {
        Self::open(&Journal::path_of(trace)).ok()
    }

    /// The suite in or below `results` that has a test of this name or id, and that test's id. A name needs no package.
    pub fn with_test(results: &Path, name: &str) -> Result<(Self, String)> {
        let is_package = |rest: &str| rest.is_empty() || rest.ends_with('.');
        let is_meant = |id: &&String| *id == name || test_name(id).strip_suffix(name).is_some_and(is_package);
        let mut journals = journals_in(results, DEPTH);
        // The latest has the class path that holds now.
        journals.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|file| file.modified()).ok()));
        for path in journals {
            let suite = Self::open(&path)?;
            if let Some(id) = suite.journal.tests.iter().find(is_meant).cloned() {
                return Ok((suite, id));
            }
        }
        bail!("no test named {name} was recorded in {}; run it first", results.display())
    }

    /// Has its JVMs wait for a debugger on this machine.
    pub fn debugged_at(mut self, port: Option<u16>) -> Self {
        let option = |port| format!("-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=localhost:{port}");
        self.journal.launch.options.extend(port.map(option));
        self
    }

    /// The JVM that runs these tests and no others.
    pub fn program(&self, tests: &[String]) -> Result<Program> {
        // The build's own options come later, and win.
        let quick = (self.duration() < SHORT).then_some("-XX:TieredStopAtLevel=1");
        let words =
            quick.into_iter().chain(self.journal.launch.options.iter().map(String::as_str)).chain([RERUN_CLASS]);
        let lines: Vec<_> = words.chain(tests.iter().map(String::as_str)).map(quoted).collect();
        let write = || {
            let mut file = tempfile::Builder::new().prefix("racewit-").tempfile()?;
            file.write_all(lines.join("\n").as_bytes()).map(|()| file.into_temp_path())
        };
        Ok(Program::relaunch(&self.journal.launch, write().context("cannot write a temporary file for the JVM")?))
    }

    /// Makes a finding one of the last of these tests. Gives what its witness is to say of that.
    pub fn adopt(&self, finding: &mut Finding, tests: &[impl AsRef<str>]) -> Option<Rerun> {
        let (test, earlier) = tests.split_last()?;
        let needs: Vec<_> = earlier.iter().map(|id| test_name(id.as_ref())).collect();
        let hint = |needs: &[String]| {
            format!("The witness needs an earlier test, which replay runs too: {}.", needs.join(", "))
        };
        if let Some(before) = finding.rerun.take() {
            finding.hints.retain(|it| *it != hint(&before.needs));
        }
        finding.hints.extend((!needs.is_empty()).then(|| hint(&needs)));
        finding.rerun = Some(TestRerun { test: test_name(test.as_ref()), needs, plugin: self.journal.launch.plugin });
        finding.command.clear();
        Some(Rerun { journal: self.path.clone(), tests: tests.iter().map(|id| id.as_ref().to_owned()).collect() })
    }

    /// Likewise, for a finding whose witness has been saved.
    pub fn claim(&self, finding: &mut Finding, tests: &[String], workspace: &Workspace) -> Result<()> {
        let witness = Witness::read(finding.witness.as_ref())?;
        if let [test] = tests {
            finding.events.iter_mut().for_each(|event| event.test = Some(test_name(test)));
        }
        let witness = Witness { rerun: self.adopt(finding, tests), ..witness };
        workspace.save_witness(finding, &witness.to_json())
    }

    /// The command that stores what a test finds now, under this name.
    pub fn keep_command(&self, name: &str, test: &str) -> String {
        let test = test_name(test);
        let results = self.path.ancestors().nth(2).unwrap_or(&self.path).display().to_string();
        match self.journal.launch.plugin {
            Some(plugin) => shell_line(&plugin.command("keep", &[("name", name), ("test", &test)])),
            None => shell_line(&["racewit", "keep", name, "--test", &test, "--results", &results]),
        }
    }

    /// After how long some of its tests hang, if they are run again.
    pub fn patience(&self) -> Duration {
        2 * self.duration() + GRACE
    }

    /// How long the JVM had run when its last test began.
    pub fn duration(&self) -> Duration {
        let span = |file: fs::Metadata| file.modified().ok()?.duration_since(file.created().ok()?).ok();
        self.path.metadata().ok().and_then(span).unwrap_or_default()
    }
}

fn journals_in(path: &Path, depth: usize) -> Vec<PathBuf> {
    if path.to_string_lossy().ends_with(Journal::ENDING) {
        return vec![path.to_owned()];
    }
    let entries = fs::read_dir(path).into_iter().flatten().flatten().filter(|_| depth > 0);
    // Unfinished work is removed with its command.
    let lasting = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with("work-"));
    lasting.flat_map(|entry| journals_in(&entry.path(), depth - 1)).collect()
}

/// A word of a `java @file`.
fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\r', r"\r"))
}
