//! Tells the code that a build has compiled from the code that it depends on.

use std::fmt;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use racewit_trace::Kind;
use racewit_trace::junit::{Launch, is_framework};

use crate::sources::ClassPaths;
use crate::{Acceptance, Acceptor, Event, Finding, Frame, Status};

/// Where Maven and Gradle put the jar of a module.
const OUTPUT_FOLDERS: [&str; 2] = ["target", "build/libs"];

/// The test JVMs of one build.
pub struct Build {
    launches: Vec<Launch>,
    class_paths: Mutex<ClassPaths>,
}

impl Build {
    /// A class is the project's unless one of these JVMs took it from a jar that no module has made.
    pub fn new(launches: Vec<Launch>) -> Self {
        Self { launches, class_paths: Mutex::default() }
    }

    /// Whether the project has compiled a class, or has asked for it with `include`.
    pub fn owns(&self, class: &str) -> bool {
        let is_jdk = Frame { class: class.into(), ..Frame::default() }.is_jdk();
        !is_jdk && !is_framework(class) && self.dependency_of(class).is_none()
    }

    /// Sets the races apart that lie wholly in a dependency's own state, unless they fail.
    pub(super) fn apply(&self, findings: &mut [Finding]) {
        let is_open = |it: &&mut Finding| it.kind == Kind::Race && it.acceptance.is_none();
        for finding in findings.iter_mut().filter(is_open).filter(|it| it.status != Some(Status::Fails)) {
            let jars = finding.events.iter().map(|event| self.keeper_of(event, finding.benign.is_some()));
            let mut jars = jars.collect::<Option<Vec<_>>>().unwrap_or_default();
            let owner = finding.subject().and_then(|field| field.rsplit_once('.')).map(|(class, _)| class);
            let is_own_field = |class| self.owns(class) && self.origin(class).is_some();
            if !jars.is_empty() && !owner.is_some_and(is_own_field) {
                jars.dedup();
                let reason = format!("it lies wholly in {}; `include` makes that count", jars.join(" and "));
                finding.acceptance = Some(Acceptance { by: Acceptor::Dependency, reason });
            }
        }
    }

    /// The name of the jar whose own business an access is. It is not, if the project has called straight into that jar,
    /// which has taken no lock: such an object leaves its guarding to whoever shares it.
    fn keeper_of(&self, event: &Event, is_benign: bool) -> Option<String> {
        let mut classes = event.stack.iter().filter(|frame| !frame.is_jdk()).map(|frame| frame.class.as_str());
        let jar = self.dependency_of(classes.next()?)?;
        let caller = classes.find(|class| self.dependency_of(class) != Some(jar));
        let is_projects = caller.is_some_and(|class| self.owns(class)) && event.locks.is_empty() && !is_benign;
        jar.file_name().filter(|_| !is_projects).map(|name| name.to_string_lossy().into_owned())
    }

    fn dependency_of(&self, class: &str) -> Option<&Path> {
        let mut included = self.launches.iter().flat_map(|launch| &launch.include);
        let is_named = |name: &String| class.starts_with(name.trim_end_matches('*'));
        let is_built = |entry: &Path| {
            let folder = entry.parent().unwrap_or(entry);
            entry.is_dir() || OUTPUT_FOLDERS.iter().any(|name| folder.ends_with(name))
        };
        self.origin(class).filter(|entry| !is_built(entry) && !included.any(is_named))
    }

    fn origin(&self, class: &str) -> Option<&Path> {
        let mut class_paths = self.class_paths.lock().unwrap_or_else(PoisonError::into_inner);
        self.launches.iter().find_map(|launch| class_paths.origin(&launch.options, class))
    }
}

impl fmt::Debug for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Build").finish_non_exhaustive()
    }
}
