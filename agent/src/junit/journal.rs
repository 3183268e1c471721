//! Writes the journal from which a test can be run again alone.

use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;
use std::{env, io};

use racewit_trace::junit::{Journal, Launch};
use racewit_trace::launch::AgentOptions;

use crate::say;

/// The journal of this JVM, once it has run a test.
#[derive(Default)]
pub struct Notes(OnceLock<File>);

impl Notes {
    pub fn begin(&self, trace: &Path, java_home: &Path, options: Vec<String>, agent: &AgentOptions) {
        let create = || -> io::Result<File> {
            let launch = Launch {
                java: java_home.join("bin/java"),
                options,
                folder: env::current_dir()?,
                environment: variables_of_the_build(),
                include: agent.include.clone(),
                exclude: agent.exclude.clone(),
                plugin: agent.plugin,
            };
            Journal::create(trace, &launch)
        };
        match create() {
            Ok(file) => drop(self.0.set(file)),
            Err(error) => {
                say(format_args!("tests cannot be run again: {}: {error}", Journal::path_of(trace).display()))
            }
        }
    }

    /// A test that is missing only narrows the search for those that a finding needs.
    pub fn add_test(&self, id: &str) {
        let _ = self.0.get().map(|file| Journal::append(file, &id));
    }
}

/// The variables that the build tool did not itself inherit. A rerun inherits the rest too, so they stay off the disk.
fn variables_of_the_build() -> Vec<(String, String)> {
    let inherited = environment_of_starter().unwrap_or_default();
    let is_inherited = |(name, value): &(OsString, OsString)| {
        let entry = [name.as_bytes(), b"=", value.as_bytes()].concat();
        inherited.split(|&byte| byte == 0).any(|known| known == entry)
    };
    let own = env::vars_os().filter(|variable| !is_inherited(variable));
    own.filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .filter(|(name, _)| !Launch::OPTION_VARIABLES.contains(&name.as_str()))
        .collect()
}

/// Surefire starts its JVMs through a shell.
fn environment_of_starter() -> Option<Vec<u8>> {
    let mut process = std::os::unix::process::parent_id().to_string();
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let field = |name: &str| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    if field("Name:") == Some("sh") {
        process = field("PPid:")?.to_owned();
    }
    fs::read(format!("/proc/{process}/environ")).ok()
}
