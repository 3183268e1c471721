//! Where a recorded command took a class from.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::jars::Jar;

const OPTIONS: [&str; 4] = ["-cp", "-classpath", "--class-path", "-jar"];

/// Looks classes up, and opens each jar once.
#[derive(Default)]
pub(crate) struct ClassPaths {
    jars: FxHashMap<PathBuf, Option<Jar>>,
}

impl ClassPaths {
    /// The first folder or jar on the command's class path that has the class. A build tool's command shows none.
    pub fn origin<'a>(&mut self, command: &'a [String], class: &str) -> Option<&'a Path> {
        let file = format!("{}.class", class.replace('.', "/"));
        let paths = command.windows(2).filter(|pair| OPTIONS.contains(&pair[0].as_str()));
        paths.flat_map(|pair| pair[1].split(':')).map(Path::new).find(|entry| {
            let jar = self.jars.entry(entry.into()).or_insert_with(|| Jar::open(entry));
            jar.as_ref().map_or_else(|| entry.join(&file).is_file(), |jar| jar.has(&file))
        })
    }
}
