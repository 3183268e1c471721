//! Finding the source lines that findings refer to.

mod jars;

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::{Path, PathBuf};

use jars::Jar;
use walkdir::{DirEntry, WalkDir};

use crate::file::read_at_most;
use crate::{Finding, Frame, Report, Source};

/// A trace names the files to look for, so only source code may be copied into a report.
const EXTENSIONS: [&str; 6] = ["java", "kt", "kts", "groovy", "scala", "clj"];

/// The search gives up past these, so that starting in a home folder costs little.
const MAX_ENTRIES: usize = 200_000;
const MAX_MEGABYTES: u64 = 8;

/// How many lines are kept on each side of one that a finding refers to, and how many characters of each.
const CONTEXT: u32 = 3;
const MAX_LINE: usize = 240;

impl Report {
    /// Copies the source lines that the report needs and lacks. Files below `roots` are the user's own code. Jars of
    /// sources, there or beside the jars of a recorded command, are dependencies.
    pub fn add_sources(&mut self, roots: &[PathBuf]) {
        let mut wanted = self.wanted();
        if wanted.is_empty() {
            return;
        }
        let names: BTreeSet<_> = wanted.values().map(|wanted| wanted.file.clone()).collect();
        let (mut files, mut jars) = (BTreeMap::<String, Vec<PathBuf>>::new(), BTreeSet::new());
        for entry in roots.iter().flat_map(|root| files_below(root)) {
            match entry.file_name().to_str() {
                Some(name) if names.contains(name) => files.entry(name.into()).or_default().push(entry.into_path()),
                Some(name) if jars::holds_sources(name) => _ = jars.insert(entry.into_path()),
                _ => {}
            }
        }
        files.values_mut().for_each(|paths| paths.sort_by_key(|path| is_build_output(path)));
        self.take_sources(&mut wanted, |_, wanted| {
            files
                .get(&wanted.file)?
                .iter()
                .find_map(|path| wanted.excerpt(&read_at_most(path, MAX_MEGABYTES).ok()?, relative(path)))
        });
        let commands: BTreeSet<_> = self.findings.iter().chain(&self.accepted).map(|it| &it.command).collect();
        let of_commands: Vec<_> = commands.into_iter().flat_map(|command| jars::for_command(command)).collect();
        for path in of_commands.iter().chain(&jars) {
            let Some(mut jar) = (!wanted.is_empty()).then(|| Jar::open(path)).flatten() else { continue };
            self.take_sources(&mut wanted, |key, wanted| {
                Some(Source { dependency: true, ..wanted.excerpt(&jar.read(key)?, relative(path))? })
            });
        }
    }

    /// By [`Frame::source_key`].
    fn wanted(&self) -> BTreeMap<String, Wanted> {
        let mut wanted = BTreeMap::<String, Wanted>::new();
        for frame in self.findings.iter().chain(&self.accepted).flat_map(frames) {
            let (Some(file), Some(key), Some(line)) = (&frame.file, frame.source_key(), frame.line) else { continue };
            if is_source(file) && !frame.is_jdk() && self.source_line(frame).is_none() {
                let entry = wanted.entry(key).or_default();
                (entry.file, entry.package) = (file.clone(), frame.package().into());
                entry.lines.extend(line.saturating_sub(CONTEXT).max(1)..=line.saturating_add(CONTEXT));
            }
        }
        wanted
    }

    /// Adds each wanted source that `find` has, and leaves the others wanted.
    fn take_sources(
        &mut self,
        wanted: &mut BTreeMap<String, Wanted>,
        mut find: impl FnMut(&str, &Wanted) -> Option<Source>,
    ) {
        wanted.retain(|key, wanted| {
            find(key, wanted).map(|found| self.sources.entry(key.clone()).or_default().absorb(found)).is_none()
        });
    }
}

impl Source {
    /// Adds more lines of the same file.
    pub(crate) fn absorb(&mut self, more: Self) {
        (self.path, self.dependency) = (more.path, more.dependency);
        self.lines.extend(more.lines);
    }
}

/// What is needed of one source file.
#[derive(Default)]
struct Wanted {
    file: String,
    package: String,
    lines: BTreeSet<u32>,
}

impl Wanted {
    /// A file's lines, if it declares the right package. Its folder proves nothing: Kotlin does not need it to match.
    fn excerpt(&self, bytes: &[u8], path: String) -> Option<Source> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let declared = text.lines().find_map(|line| line.trim_start().strip_prefix("package "));
        let package = declared.and_then(|rest| rest.trim_start().split([';', ' ', '\t']).next());
        let lines = (1..).zip(text.lines()).filter(|(number, _)| self.lines.contains(number));
        let lines = lines.map(|(number, line)| (number, line.chars().take(MAX_LINE).collect())).collect();
        (package.unwrap_or_default() == self.package).then_some(Source { path, dependency: false, lines })
    }
}

fn frames(finding: &Finding) -> impl Iterator<Item = &Frame> {
    let writes = finding.variation.iter().flat_map(|variation| [&variation.recorded, &variation.witness]).flatten();
    let stacks = finding.events.iter().chain(writes).flat_map(|event| {
        let locks = event.locks.iter().map(|lock| &lock.stack);
        [&event.stack, &event.submitted].into_iter().chain(locks).chain(event.started.iter().map(|start| &start.stack))
    });
    let steps = finding.picture.iter().flat_map(|picture| &picture.steps);
    stacks.flatten().chain(steps.filter_map(|step| step.frame.as_ref()))
}

fn files_below(root: &Path) -> impl Iterator<Item = DirEntry> {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_system = ["/proc", "/sys", "/dev"].iter().any(|folder| entry.path() == Path::new(folder));
        entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules" || is_system)
    };
    let entries = WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_searched).take(MAX_ENTRIES);
    entries.filter_map(Result::ok).filter(|entry| entry.file_type().is_file())
}

fn is_source(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

fn is_build_output(path: &Path) -> bool {
    path.components().any(|part| part.as_os_str() == "target" || part.as_os_str() == "build")
}

fn relative(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(&here).or_else(|_| path.strip_prefix(".")).unwrap_or(path).to_string_lossy().into_owned()
}
