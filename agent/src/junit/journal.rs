//! Writes the journal from which a test can be run again alone.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, io};

use racewit_trace::junit::{Journal, Launch};
use racewit_trace::launch::AgentOptions;

use crate::say;

/// The journal of this JVM, once it has run a test.
#[derive(Default)]
pub struct Notes {
    file: OnceLock<File>,
    latest_thread: AtomicU32,
}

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
            Ok(file) => drop(self.file.set(file)),
            Err(error) => {
                say(format_args!("tests cannot be run again: {}: {error}", Journal::path_of(trace).display()))
            }
        }
    }

    /// The number of the thread on which a test began last, or 0.
    pub fn latest_thread(&self) -> u32 {
        self.latest_thread.load(Ordering::Relaxed)
    }

    /// A test that is missing only narrows the search for those that a finding needs.
    pub fn add_test(&self, id: &str, thread: u32) {
        self.latest_thread.store(thread, Ordering::Relaxed);
        let _ = self.file.get().map(|file| Journal::append(file, &id));
    }
}

/// The variables that the build tool did not itself inherit. A rerun inherits the rest too, so they stay off the disk.
/// Where that cannot be told, none are kept.
fn variables_of_the_build() -> Vec<(String, String)> {
    added_to(racewit_os::environment_of_starter(), env::vars_os())
}

fn added_to(
    inherited: Option<Vec<OsString>>,
    own: impl Iterator<Item = (OsString, OsString)>,
) -> Vec<(String, String)> {
    let Some(inherited) = inherited else { return Vec::new() };
    own.filter(|(name, value)| !inherited.contains(&[name.as_os_str(), value].join("=".as_ref())))
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .filter(|(name, _)| !Launch::OPTION_VARIABLES.contains(&name.as_str()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_build_is_known_to_have_set_is_kept() {
        let own = || [("TOKEN", "x"), ("REGION", "north")].map(|(name, value)| (name.into(), value.into())).into_iter();
        assert_eq!(added_to(Some(vec!["TOKEN=x".into()]), own()), [("REGION".to_owned(), "north".to_owned())]);
        assert_eq!(added_to(None, own()), []);
    }
}
