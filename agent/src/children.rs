//! Hands the agent on to the JVMs that the program starts, directly or through a script.
//!
//! `JAVA_TOOL_OPTIONS` would have each print a line. So this library is preloaded, and adds its own flag as the `java`
//! launcher begins.

use racewit_protocol::name::LIBRARY;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use racewit_os::PRELOAD;
use racewit_trace::launch::{AgentOptions, TOOL_OPTIONS, tool_option};

/// The variable with the flag for a child's agent.
pub const INHERITANCE: &str = "RACEWIT_CHILD";

/// How the JVMs that this one starts are recorded.
pub struct Children {
    options: AgentOptions,
    library: String,
}

impl Children {
    /// They only record. A JVM that analyses itself does so for them too, and knows them by a run name of their own.
    pub fn new(own: &AgentOptions, trace: Option<&Path>, run: &str, library: Option<&Path>) -> Self {
        let absolute = |path: &Option<PathBuf>| std::path::absolute(path.as_ref()?).ok();
        let options = AgentOptions {
            out: trace.and_then(Path::parent).map(Path::to_owned),
            run: Some(if own.record_only { run.to_owned() } else { format!("{run}.{}", std::process::id()) }),
            replay: absolute(&own.replay),
            outcome: absolute(&own.outcome),
            exitcode: None,
            record_only: true,
            ..own.clone()
        };
        Self { options, library: library.map(|path| path.display().to_string()).unwrap_or_default() }
    }

    /// The names and values to set for a command that would get these entries `NAME=value`.
    pub fn variables(&self, command: &[String], environment: &[String]) -> Option<[[String; 2]; 2]> {
        command.iter().any(|word| may_start_java(word)).then_some(())?;
        let value = |name: &str| environment.iter().find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='));
        let before = |name: &str, own: String| {
            [name.to_owned(), [own].into_iter().chain(value(name).map(str::to_owned)).collect::<Vec<_>>().join(" ")]
        };
        let flag = format!("-agentpath:{}={}", self.library, self.options);
        let carrier = match value(TOOL_OPTIONS).filter(|options| options.contains(LIBRARY)) {
            Some(options) => [TOOL_OPTIONS.to_owned(), options.to_owned()],
            // The list of libraries has no way to quote these.
            None if self.library.contains([' ', ':']) => before(TOOL_OPTIONS, tool_option(&flag)),
            None => before(PRELOAD, self.library.clone()),
        };
        Some([carrier, [INHERITANCE.to_owned(), flag]])
    }

    /// The traces that they have begun.
    pub fn traces(&self) -> Vec<PathBuf> {
        let (Some(out), Some(run)) = (&self.options.out, &self.options.run) else { return Vec::new() };
        let is_theirs =
            |name: &str| name.strip_prefix(run).is_some_and(|it| it.starts_with('-') && it.ends_with(".trace"));
        let own = format!("-{}.trace", std::process::id());
        let entries = fs::read_dir(out).into_iter().flatten().flatten();
        let theirs =
            entries.filter(|it| it.file_name().to_str().is_some_and(|it| is_theirs(it) && !it.ends_with(&own)));
        theirs.map(|entry| entry.path()).collect()
    }
}

/// Other commands get their environment untouched.
fn may_start_java(word: &str) -> bool {
    let is_script = |path: PathBuf| {
        let mut start = [0; 2];
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"#!"
    };
    let program = word.split(' ').next().unwrap_or_default();
    let folders = std::env::var_os("PATH").unwrap_or_default();
    word.to_lowercase().contains("java")
        || program.ends_with(".sh")
        || std::env::split_paths(&folders).chain([".".into()]).any(|folder| is_script(folder.join(program)))
}
