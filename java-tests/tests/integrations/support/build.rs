//! The example build, under Gradle or under Maven.

use std::fs;

use racewit_java_tests::{Ended, Scratch};
use serde_json::Value;

use super::{example, provided, racewit};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Gradle,
    Maven,
}

/// A copy of `builds/shop`.
pub struct Build {
    pub scratch: Scratch,
    tool: Tool,
}

impl Build {
    pub fn new(tool: Tool) -> Self {
        Self::of("shop", tool)
    }

    /// A copy of another folder of `builds`.
    pub fn of(name: &str, tool: Tool) -> Self {
        let scratch = Scratch::default();
        scratch.run(&["cp", "-r", &example(&format!("{name}/.")), "."]).has_status(0);
        Self { scratch, tool }
    }

    /// Whichever of the two is for this build's tool.
    pub fn pick<T>(&self, gradle: T, maven: T) -> T {
        if self.tool == Tool::Gradle { gradle } else { maven }
    }

    /// Runs the tool with its own one of these arguments.
    pub fn run(&self, gradle: &str, maven: &str) -> Ended {
        self.scratch.run(&self.command(self.pick(gradle, maven)))
    }

    /// Runs a command as racewit has printed it, after these words.
    pub fn run_printed(&self, output: &str, after: &str) -> Ended {
        let start = format!("{after}{} ", self.pick("gradle", "mvn"));
        let (_, rest) = output.split_once(&start).unwrap_or_else(|| panic!("no {start:?} in:\n{output}"));
        self.scratch.run(&self.command(rest.lines().next().unwrap()))
    }

    /// Runs the tool under `racewit`.
    pub fn wrapped(&self, words: &[&str], arguments: &str) -> Ended {
        let racewit = [racewit()].into_iter().chain(words.iter().chain(&["--"]).map(|word| word.to_string()));
        self.scratch.run(&racewit.chain(self.command(arguments)).collect::<Vec<_>>())
    }

    /// The plugin's merged report.
    pub fn report(&self) -> Value {
        let path = self.scratch.path(self.pick("build", "target")).join("racewit/report.json");
        serde_json::from_slice(&fs::read(path).expect("there is a report")).unwrap()
    }

    fn command(&self, arguments: &str) -> Vec<String> {
        let packages = provided("RACEWIT_TEST_PACKAGES").join("maven").display().to_string();
        let tool = self.pick(
            vec![provided("RACEWIT_TEST_GRADLE").display().to_string(), format!("-Ppackages={packages}")],
            vec!["mvn".into(), "-B".into(), "-ntp".into(), format!("-Dpackages={packages}")],
        );
        tool.into_iter().chain(arguments.split(' ').map(str::to_owned)).collect()
    }
}
