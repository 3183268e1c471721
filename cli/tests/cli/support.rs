//! A working folder to run racewit in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const CLEAN: &str = "T1|acq(m)|1\nT1|w(x)|2\nT1|rel(m)|3\nT2|acq(m)|4\nT2|w(x)|5\nT2|rel(m)|6\n";

/// A text trace with one race, on this variable.
pub fn racy(variable: &str) -> String {
    format!("T1|w({variable})|A.java:1\nT2|w({variable})|A.java:2\n")
}

/// Its path has what breaks careless quoting.
pub struct Project {
    folder: TempDir,
}

/// How a command ended.
#[derive(Debug)]
pub struct Ended {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new() -> Self {
        Self { folder: tempfile::Builder::new().prefix("race wit, 100%2C 'é' ").tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder, apart from hidden ones.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let names = fs::read_dir(self.path(folder)).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
        names.sort();
        names
    }

    /// Any program, to be run in this folder.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        for variable in ["NO_COLOR", "CLICOLOR_FORCE", "JAVA_TOOL_OPTIONS"] {
            command.env_remove(variable);
        }
        command
    }

    /// Racewit with arguments that are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_racewit"));
        command.args(arguments.split_whitespace());
        command
    }

    pub fn racewit(&self, arguments: &str) -> Ended {
        finish(&mut self.command(arguments))
    }

    /// The `report.json` of the default output folder.
    pub fn report(&self) -> Value {
        serde_json::from_str(&self.read("racewit-out/report.json")).unwrap()
    }

    /// The variables of that report's findings, each of which must have its witness.
    pub fn found(&self) -> Vec<String> {
        let report = self.report();
        let variables = report["findings"].as_array().unwrap().iter().map(|finding| {
            assert!(self.path("racewit-out").join(finding["witness"].as_str().unwrap()).is_file(), "{finding}");
            finding["variable"].as_str().unwrap_or_default().to_owned()
        });
        variables.collect()
    }
}

pub fn finish(command: &mut Command) -> Ended {
    command.output().unwrap().into()
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { status: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Ended {
    #[track_caller]
    pub fn has_status(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "no `{text}` in:\n{}", self.stdout);
        self
    }

    /// As `prints`, for standard error.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "no `{text}` in:\n{}", self.stderr);
        self
    }
}
