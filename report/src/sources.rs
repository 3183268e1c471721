//! Finding the source lines that findings refer to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use walkdir::{DirEntry, WalkDir};

use crate::{Finding, Frame, Report};

/// A trace names the files to look for, so only source code may be copied into a report.
const EXTENSIONS: [&str; 6] = ["java", "kt", "kts", "groovy", "scala", "clj"];

/// The search gives up past these, so that starting in a home folder costs little.
const MAX_ENTRIES: usize = 200_000;
const MAX_FILE: u64 = 8 << 20;

/// How many lines are kept on each side of one that a finding refers to, and how many characters of each.
const CONTEXT: u32 = 3;
const MAX_LINE: usize = 240;

impl Report {
    /// Looks below `roots` for the sources that the report lacks, and copies the lines that it needs.
    pub fn add_sources(&mut self, roots: &[PathBuf]) {
        let mut wanted = BTreeMap::<String, BTreeMap<String, Wanted>>::new();
        for frame in self.findings.iter().chain(&self.accepted).flat_map(frames) {
            let (Some(file), Some(key), Some(line)) = (&frame.file, frame.source_key(), frame.line) else { continue };
            if is_source(file) && !frame.is_jdk() && self.source_line(frame).is_none() {
                let entry = wanted.entry(file.clone()).or_default().entry(key).or_default();
                frame.package().clone_into(&mut entry.package);
                entry.lines.extend(line.saturating_sub(CONTEXT).max(1)..=line.saturating_add(CONTEXT));
            }
        }
        if wanted.is_empty() {
            return;
        }
        let mut found = BTreeMap::<String, Vec<PathBuf>>::new();
        for entry in roots.iter().flat_map(|root| files_below(root)) {
            if let Some(name) = entry.file_name().to_str().filter(|name| wanted.contains_key(*name)) {
                found.entry(name.to_owned()).or_default().push(entry.into_path());
            }
        }
        for (name, mut paths) in found {
            paths.sort_by_key(|path| is_build_output(path));
            for (key, wanted) in &wanted[&name] {
                if let Some((path, text)) = paths.iter().find_map(|path| Some((path, wanted.text_of(path)?))) {
                    let source = self.sources.entry(key.clone()).or_default();
                    source.path = relative(path);
                    let lines = (1..).zip(text.lines()).filter(|(number, _)| wanted.lines.contains(number));
                    source.lines.extend(lines.map(|(number, line)| (number, line.chars().take(MAX_LINE).collect())));
                }
            }
        }
    }
}

/// What is needed of one source file.
#[derive(Default)]
struct Wanted {
    package: String,
    lines: BTreeSet<u32>,
}

impl Wanted {
    /// The file's text, if it declares the right package. Its folder proves nothing: Kotlin does not need it to match.
    fn text_of(&self, path: &Path) -> Option<String> {
        fs::metadata(path).ok().filter(|metadata| metadata.len() <= MAX_FILE)?;
        let bytes = fs::read(path).ok()?;
        let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
        let declared = text.lines().find_map(|line| line.trim_start().strip_prefix("package "));
        let package = declared.and_then(|rest| rest.trim_start().split([';', ' ', '\t']).next());
        (package.unwrap_or_default() == self.package).then_some(text)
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
