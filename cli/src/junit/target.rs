//! What `racewit explore` runs: a command, or one test that was recorded before.

use racewit_protocol::command;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use racewit_report::Report;

use super::Suite;
use crate::folder::Workspace;
use crate::options::{DEFAULT_OUT, Scope};
use crate::program::Program;

#[derive(Args)]
pub struct Target {
    /// The program, such as `java -cp classes Main`
    #[arg(value_name = "COMMAND", last = true, required_unless_present = "test")]
    command: Vec<OsString>,
    /// In place of a command: a test that has been recorded, such as CartTest.adds
    #[arg(long = command::TEST, value_name = "NAME", conflicts_with = "command")]
    test: Option<String>,
    /// The output folder in which to look that test up
    #[arg(long = command::RESULTS, value_name = "DIR", default_value = DEFAULT_OUT)]
    results: PathBuf,
}

impl Target {
    /// A test is recorded as it was in its suite, so this adds to the scope.
    pub fn program(&mut self, scope: &mut Scope) -> Result<Program> {
        let Some(test) = &mut self.test else { return Ok(Program::new(self.command.clone())) };
        let suite;
        (suite, *test) = Suite::with_test(&self.results, test)?;
        scope.inherit(&suite.journal.launch);
        suite.program(std::slice::from_ref(test))
    }

    pub fn is_test(&self) -> bool {
        self.test.is_some()
    }

    /// Makes the findings of a test's runs replay with no command. `traces` are those that stay.
    pub fn claim(&self, report: &mut Report, traces: &[PathBuf], workspace: &Workspace) -> Result<()> {
        let Some((test, suite)) = self.test.as_ref().zip(traces.iter().find_map(|it| Suite::of_trace(it))) else {
            return Ok(());
        };
        for finding in report.findings.iter_mut().chain(&mut report.accepted) {
            suite.claim(finding, std::slice::from_ref(test), workspace)?;
        }
        Ok(())
    }
}
