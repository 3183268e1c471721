//! A Java program of one file, with the labels at its top.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Jdk, Scratch, class_path};

/// A test program.
pub struct Program {
    /// Its source file.
    pub path: PathBuf,
    source: String,
}

impl Program {
    /// Reads a program.
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), source: fs::read_to_string(path).expect("the program can be read") }
    }

    /// Its main class.
    pub fn name(&self) -> String {
        self.path.file_stem().expect("a file's name").to_string_lossy().into_owned()
    }

    /// The values of the lines `// <label>: value`, and an empty one for each `// <label>`.
    pub fn labels(&self, label: &str) -> Vec<&str> {
        let rests = self.source.lines().filter_map(|line| line.strip_prefix("// ")?.strip_prefix(label));
        rests
            .filter_map(|rest| if rest.is_empty() { Some(rest) } else { Some(rest.strip_prefix(':')?.trim()) })
            .collect()
    }

    /// Whether it has this label.
    pub fn has(&self, label: &str) -> bool {
        !self.labels(label).is_empty()
    }

    /// Compiles it against the libraries that it names, and gives the command that runs it.
    pub fn compile(&self, jdk: &Jdk, scratch: &Scratch) -> Vec<String> {
        self.compile_with(jdk, scratch, &self.labels("library"))
    }

    /// Likewise, with these libraries in place of its own.
    pub fn compile_with(&self, jdk: &Jdk, scratch: &Scratch, libraries: &[&str]) -> Vec<String> {
        let path = format!("{}:{}", scratch.path("classes").display(), class_path(libraries));
        let (path, source) = (path.trim_end_matches(':'), self.path.display().to_string());
        let quick = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-proc:none", "-nowarn"];
        let (javac, tools) = (jdk.tool("javac"), crate::programs("tools").display().to_string());
        let paths = ["-cp", path, "-sourcepath", &tools, "-d", "classes", &source];
        let release = jdk.version.to_string();
        let preview = ["--enable-preview", "--release", &release];
        let preview = if self.labels("jvm").contains(&preview[0]) { &preview[..] } else { &[] };
        scratch.run(&[&[javac.as_str()], &quick[..], preview, &paths].concat()).has_status(0);
        let words = |label| self.labels(label).into_iter().flat_map(str::split_whitespace).map(str::to_owned);
        let start = [jdk.tool("java")].into_iter().chain(words("jvm"));
        start.chain(["-cp".to_owned(), path.to_owned(), self.name()]).chain(words("args")).collect()
    }
}
