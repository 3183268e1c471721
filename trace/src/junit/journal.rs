//! The file beside a trace that says which tests its JVM ran, and how to start such a JVM again.
//!
//! Each line is JSON: first the [`Launch`], and then each test's id as the test begins.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What one test JVM has noted.
#[derive(Clone, Debug)]
pub struct Journal {
    /// How to start another like it.
    pub launch: Launch,
    /// The ids of its tests, in the order in which they began.
    pub tests: Vec<String>,
}

/// All that it takes to start a test JVM without its build tool.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    /// The `java` command.
    pub java: PathBuf,
    /// Its options, up to the main class.
    pub options: Vec<String>,
    /// Its working folder.
    pub folder: PathBuf,
    /// The variables that the build set for it.
    pub environment: Vec<(String, String)>,
    /// The agent's option of this name.
    pub include: Vec<String>,
    /// Likewise.
    pub exclude: Vec<String>,
    /// The plugin that attached the agent, if one did.
    pub plugin: Option<Plugin>,
}

/// A build tool, whose users have its commands and not `racewit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[expect(missing_docs, reason = "the names are the tools'")]
pub enum Plugin {
    Gradle,
    Maven,
}

impl Launch {
    /// The variables that give a JVM options, which [`Self::options`] has already.
    pub const OPTION_VARIABLES: [&str; 3] = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"];
}

impl Journal {
    /// How the name of a journal ends.
    pub const ENDING: &str = ".trace.tests";

    /// Where the journal of a trace is.
    pub fn path_of(trace: &Path) -> PathBuf {
        let name = trace.file_stem().unwrap_or_default().to_string_lossy();
        trace.with_file_name(".racewit").join(format!("{name}{}", Self::ENDING))
    }

    /// Begins a trace's journal. Only its owner can read it, since a test's settings may hold secrets.
    pub fn create(trace: &Path, launch: &Launch) -> io::Result<File> {
        let path = Self::path_of(trace);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let file = racewit_os::create_private(&path)?;
        Self::append(&file, launch).map(|()| file)
    }

    /// Adds a line in one write, so that threads need no lock.
    pub fn append(mut file: &File, entry: &impl Serialize) -> io::Result<()> {
        file.write_all(format!("{}\n", serde_json::to_string(entry)?).as_bytes())
    }

    /// Reads a journal, which its JVM may still be writing.
    pub fn read(path: &Path) -> io::Result<Self> {
        let text = fs::read_to_string(path)?;
        let mut lines = text.lines();
        let launch = serde_json::from_str(lines.next().unwrap_or_default())?;
        Ok(Self { launch, tests: lines.map_while(|line| serde_json::from_str(line).ok()).collect() })
    }
}

impl Plugin {
    /// The words that run one of the plugin's commands, such as `replay`, with these options.
    pub fn command(self, name: &str, options: &[(&str, &str)]) -> Vec<String> {
        let (initial, rest) = name.split_at(1);
        let (tool, command, flag) = match self {
            Self::Gradle => ("gradle", format!("racewit{}{rest}", initial.to_uppercase()), "--"),
            Self::Maven => ("mvn", format!("racewit:{name}"), "-Dracewit."),
        };
        let options = options.iter().map(|(option, value)| format!("{flag}{option}={value}"));
        [tool.to_owned(), command].into_iter().chain(options).collect()
    }
}
