//! A temporary folder, and the commands that are run in it.

use std::ffi::OsStr;
use std::fs;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use wait_timeout::ChildExt;

/// No test comes near this; it only keeps a hang from taking the whole suite with it.
const PATIENCE: Duration = Duration::from_secs(1800);

/// A folder that is removed with the test.
pub struct Scratch(tempfile::TempDir);

/// What a command did.
#[derive(Debug)]
pub struct Ended {
    /// -1 if a signal ended it.
    pub status: i32,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
    /// How long it took.
    pub seconds: f64,
}

impl Default for Scratch {
    fn default() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }
}

impl Scratch {
    /// A path inside it.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// A command that will run here.
    pub fn command(&self, words: &[impl AsRef<OsStr>]) -> Command {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    /// Runs a command here, to its end.
    pub fn run(&self, words: &[impl AsRef<OsStr>]) -> Ended {
        let mut outputs = [(); 2].map(|()| tempfile::tempfile().expect("a temporary file"));
        let [stdout, stderr] = outputs.each_ref().map(|file| file.try_clone().expect("a second handle"));
        let began = Instant::now();
        let mut child = self.command(words).stdout(stdout).stderr(stderr).spawn().expect("the command starts");
        let status = child.wait_timeout(PATIENCE).expect("it can be waited for");
        let seconds = began.elapsed().as_secs_f64();
        if status.is_none() {
            child.kill().and_then(|()| child.wait()).expect("it can be ended");
        }
        let [stdout, stderr] = outputs.each_mut().map(|file| {
            let mut bytes = Vec::new();
            file.rewind().and_then(|()| file.read_to_end(&mut bytes)).expect("its output can be read");
            String::from_utf8_lossy(&bytes).into_owned()
        });
        let status = status.unwrap_or_else(|| panic!("it hangs:\n{stdout}\n{stderr}"));
        Ended { status: status.code().unwrap_or(-1), stdout, stderr, seconds }
    }

    /// Runs `racewit` with these arguments and then, if there is one, `--` and a command.
    pub fn racewit(&self, arguments: &[&str], command: &[String]) -> Ended {
        let racewit = crate::built("racewit").display().to_string();
        let own = std::iter::once(racewit.as_str()).chain(arguments.iter().copied());
        let separator = (!command.is_empty()).then_some("--");
        self.run(&own.chain(separator).chain(command.iter().map(String::as_str)).collect::<Vec<_>>())
    }

    /// The path of a trace in the default output folder.
    pub fn trace(&self) -> String {
        let entries = fs::read_dir(self.path("racewit-out")).expect("there is an output folder");
        let mut paths = entries.map(|entry| entry.expect("it can be read").path().display().to_string());
        paths.find(|path| path.ends_with(".trace")).expect("it has a trace")
    }

    /// The report in the default output folder.
    pub fn report(&self) -> Value {
        serde_json::from_slice(&fs::read(self.path("racewit-out/report.json")).expect("there is a report"))
            .expect("it is JSON")
    }

    /// That report's findings.
    pub fn findings(&self) -> Vec<Value> {
        self.report()["findings"].as_array().expect("a list of findings").clone()
    }

    /// The variables of that report's races, sorted and each once.
    pub fn races(&self) -> Vec<String> {
        let races = self.findings().into_iter().filter(|finding| finding["kind"] == "race");
        let variables = races.filter_map(|race| Some(race["variable"].as_str()?.to_owned()));
        variables.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// The path of a finding's witness.
    pub fn witness(&self, finding: &Value) -> String {
        format!("racewit-out/{}", finding["witness"].as_str().expect("a finding has a witness"))
    }
}

impl Ended {
    /// Asserts its exit status.
    #[track_caller]
    pub fn has_status(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Asserts that its standard error has this text.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }
}
