//! The user's own source files, and the choice between those of one name.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::wanted::{Fit, Wanted};
use super::{MAX_MEGABYTES, jars, paths};
use crate::Source;
use crate::file::read_at_most;

/// The search gives up past this, so that starting in a home folder costs little.
const MAX_ENTRIES: usize = 200_000;

/// What was found below some folders.
#[derive(Default)]
pub(super) struct Project {
    /// By [`crate::Frame::source_key`].
    candidates: BTreeMap<String, Vec<Candidate>>,
    /// The jars of sources.
    pub jars: BTreeSet<PathBuf>,
}

/// A file with the right name and package.
struct Candidate {
    path: PathBuf,
    is_build_output: bool,
    /// What to quote, if it fits.
    lines: Option<BTreeMap<u32, String>>,
}

impl Project {
    pub fn search(roots: &[PathBuf], wanted: &BTreeMap<String, Wanted>) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        wanted.iter().for_each(|(key, wanted)| by_name.entry(wanted.file()).or_default().push((key, wanted)));
        let (mut project, mut seen) = (Self::default(), BTreeSet::new());
        for (root, entry) in roots.iter().flat_map(|root| files_below(root).map(move |entry| (root, entry))) {
            let (name, path) = (entry.file_name().to_string_lossy(), entry.path());
            if jars::holds_sources(&name) {
                project.jars.insert(path.into());
            } else if let Some(namesakes) = by_name.get(&*name)
                && seen.insert(path.canonicalize().ok())
                && let Ok(bytes) = read_at_most(path, MAX_MEGABYTES)
            {
                for &(key, wanted) in namesakes {
                    let lines = match wanted.fit(&bytes) {
                        Fit::Unrelated => continue,
                        Fit::Differs => None,
                        Fit::Fits(lines) => Some(lines),
                    };
                    let is_build_output = paths::is_build_output(root, path);
                    let candidate = Candidate { path: path.into(), is_build_output, lines };
                    project.candidates.entry(key.clone()).or_default().push(candidate);
                }
            }
        }
        project
    }

    /// Whether some file has this name and package.
    pub fn has(&self, key: &str) -> bool {
        self.candidates.contains_key(key)
    }

    /// The file's lines, or why they are withheld. `origin` is the folder or jar that its class was loaded from.
    pub fn source(&self, key: &str, wanted: &Wanted, origin: Option<&Path>) -> Option<Source> {
        let first = self.candidates.get(key)?.iter().min_by_key(|candidate| candidate.is_build_output)?;
        let mut left = self.fitting(key);
        if let Some(origin) = origin {
            keep_best(&mut left, |candidate| paths::nearness(&candidate.path, origin));
        }
        if left.len() > 1 {
            let modules = self.calling_modules(wanted);
            keep_best(&mut left, |candidate| paths::module(&candidate.path).is_some_and(|it| modules.contains(&it)));
        }
        Some(match left[..] {
            [] => first.withheld(format!("{} is not what the class was compiled from", paths::relative(&first.path))),
            [one, ..] if left.iter().all(|other| other.lines == one.lines) => one.source(),
            [one, ..] => {
                let paths: Vec<_> = left.iter().map(|candidate| paths::relative(&candidate.path)).collect();
                one.withheld(format!("the class may come from {}", paths.join(" or ")))
            }
        })
    }

    /// A build's copy of a file counts only if no original fits.
    fn fitting(&self, key: &str) -> Vec<&Candidate> {
        let mut fitting: Vec<_> =
            self.candidates.get(key).into_iter().flatten().filter(|it| it.lines.is_some()).collect();
        keep_best(&mut fitting, |candidate| !candidate.is_build_output);
        fitting
    }

    /// The modules of the tests or programs that reached a file. A module's own classes come first on its class path.
    fn calling_modules(&self, wanted: &Wanted) -> BTreeSet<PathBuf> {
        let only_file = |key: String| if let [only] = self.fitting(&key)[..] { Some(&only.path) } else { None };
        let outermost = wanted
            .callers
            .iter()
            .filter_map(|stack| stack.iter().rev().find_map(|frame| only_file(frame.source_key()?)));
        outermost.collect::<BTreeSet<_>>().into_iter().filter_map(|path| paths::module(path)).collect()
    }
}

impl Candidate {
    fn source(&self) -> Source {
        let path = paths::relative(&self.path);
        let repository_path = paths::in_repository(&self.path).filter(|other| *other != path);
        Source { path, repository_path, lines: self.lines.clone().unwrap_or_default(), ..Source::default() }
    }

    fn withheld(&self, reason: String) -> Source {
        Source { withheld: Some(reason), lines: BTreeMap::new(), ..self.source() }
    }
}

fn keep_best<Score: Ord>(candidates: &mut Vec<&Candidate>, score: impl Fn(&Candidate) -> Score) {
    let best = candidates.iter().map(|candidate| score(candidate)).max();
    candidates.retain(|candidate| Some(score(candidate)) == best);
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
