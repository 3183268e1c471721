//! Finding the source lines that findings refer to.

mod class_path;
mod jars;
mod outline;
mod paths;
mod project;
mod wanted;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub(crate) use class_path::ClassPaths;
use jars::Jar;
use project::Project;
use wanted::{Fit, Wanted};

use crate::{Report, Source};

/// The longest source file that is read.
const MAX_MEGABYTES: u64 = 8;

impl Report {
    /// Copies the source lines that the report needs and lacks, from files that fit their classes. Files below `roots`
    /// are the user's own code. Jars of sources, there or beside the jars of a recorded command, are dependencies.
    pub fn add_sources(&mut self, roots: &[PathBuf]) {
        for (key, found) in find(Wanted::all(self), roots) {
            let known = self.sources.entry(key).or_default();
            // Lines that were copied before the file changed are still true.
            if found.withheld.is_none() || known.lines.is_empty() {
                *known = found;
            }
        }
    }
}

impl Source {
    /// Adds what another report has under the same name. If that is another file, neither can be quoted, since a
    /// frame does not say which it is in.
    pub(crate) fn absorb(&mut self, mut more: Self) {
        let is_other_file = self.path_in_repository() != more.path_in_repository();
        let disagree = more.lines.iter().any(|(number, line)| self.lines.get(number).is_some_and(|it| it != line));
        let overlap = more.lines.keys().any(|number| self.lines.contains_key(number));
        if self.path.is_empty() {
            *self = more;
        } else if self.withheld.is_some() || more.withheld.is_some() || disagree || is_other_file && !overlap {
            let reason = self.withheld.take().or(more.withheld);
            self.withheld = reason.or_else(|| Some("the merged reports have different files of this name".into()));
            self.lines.clear();
        } else {
            self.lines.append(&mut more.lines);
        }
    }

    /// Its path from the repository's root, as far as that is known.
    pub(crate) fn path_in_repository(&self) -> &str {
        self.repository_path.as_deref().unwrap_or(&self.path)
    }
}

fn find(mut wanted: BTreeMap<String, Wanted>, roots: &[PathBuf]) -> BTreeMap<String, Source> {
    let mut found = BTreeMap::new();
    if wanted.is_empty() {
        return found;
    }
    let (project, mut class_paths) = (Project::search(roots, &wanted), ClassPaths::default());
    for (key, wanted) in wanted.iter().filter(|(key, _)| project.has(key)) {
        let origin = wanted.commands.iter().find_map(|command| class_paths.origin(command, &wanted.frame().class));
        let mut library = origin.filter(|it| !is_below(roots, it)).into_iter().flat_map(jars::for_jar);
        let source = library.find_map(|path| from_jar(&mut Jar::open(&path)?, &path, key, wanted));
        found.extend(source.or_else(|| project.source(key, wanted, origin)).map(|source| (key.clone(), source)));
    }
    wanted.retain(|key, _| found.get(key).is_none_or(|source| source.withheld.is_some()));
    let commands: BTreeSet<_> = wanted.values().flat_map(|wanted| &wanted.commands).copied().collect();
    for path in commands.into_iter().flat_map(jars::for_command).chain(project.jars) {
        let Some(mut jar) = (!wanted.is_empty()).then(|| Jar::open(&path)).flatten() else { continue };
        wanted.retain(|key, wanted| {
            from_jar(&mut jar, &path, key, wanted).map(|source| found.insert(key.clone(), source)).is_none()
        });
    }
    found
}

fn from_jar(jar: &mut Jar, path: &Path, key: &str, wanted: &Wanted) -> Option<Source> {
    let Fit::Fits(lines) = wanted.fit(&jar.read(key)?) else { return None };
    Some(Source { path: paths::relative(path), dependency: true, lines, ..Source::default() })
}

fn is_below(roots: &[PathBuf], path: &Path) -> bool {
    let mut roots = roots.iter().filter_map(|root| root.canonicalize().ok());
    path.canonicalize().is_ok_and(|path| roots.any(|root| path.starts_with(root)))
}
