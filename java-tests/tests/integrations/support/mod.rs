//! The packages, and the folders that they are tried in.

mod build;
mod suite;

use std::path::{Path, PathBuf};
use std::{env, fs};

pub use build::{Build, Tool};
use racewit_java_tests::{Ended, Scratch};
use serde_json::Value;
pub use suite::{JUNIT_5, JUNIT_6, Suite};

/// How the bug in `Cart` shows in a report.
pub const CART_RACE: &str = "Data race on shop.Cart.count";
pub const CART_TEST: &str = "shop.CartTest.addsFromTwoThreads";

/// A path that `scripts/test-integrations` has put in a variable.
pub fn provided(variable: &str) -> PathBuf {
    env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set: run scripts/test-integrations")).into()
}

/// The `racewit` of the unpacked archive.
pub fn racewit() -> String {
    provided("RACEWIT_TEST_ARCHIVE").join("bin/racewit").display().to_string()
}

/// How often a run that must always end the same way is made.
pub fn repeats() -> usize {
    env::var("RACEWIT_TEST_REPLAYS").map_or(1, |times| times.parse().expect("a number"))
}

/// A file or folder of the examples.
pub fn example(path: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("builds").join(path).display().to_string()
}

/// Replaces a text that must be there.
#[track_caller]
pub fn edit(scratch: &Scratch, file: &str, old: &str, new: &str) {
    let source = fs::read_to_string(scratch.path(file)).unwrap();
    assert!(source.contains(old), "no {old:?} in {file}:\n{source}");
    fs::write(scratch.path(file), source.replace(old, new)).unwrap();
}

/// Each finding of a report as its variable or kind, the test of all its events, and its status.
pub fn summary(report: &Value) -> Vec<String> {
    let line = |finding: &Value| {
        let events = finding["events"].as_array().unwrap();
        assert!(events.iter().all(|event| event["test"] == events[0]["test"]), "{finding:#}");
        let what = finding.get("variable").unwrap_or(&finding["kind"]);
        [what, &events[0]["test"], &finding["status"]].iter().filter_map(|it| it.as_str()).collect::<Vec<_>>().join(" ")
    };
    let mut lines: Vec<_> = report["findings"].as_array().unwrap().iter().map(line).collect();
    lines.sort();
    lines.dedup();
    lines
}

/// Build tools and runners choose their own streams.
pub trait Printed {
    fn text(&self) -> String;

    #[track_caller]
    fn prints(&self, text: &str) -> &Self {
        assert!(self.text().contains(text), "no {text:?} in:\n{}", self.text());
        self
    }

    #[track_caller]
    fn never_prints(&self, text: &str) -> &Self {
        assert!(!self.text().contains(text), "{text:?} in:\n{}", self.text());
        self
    }
}

impl Printed for Ended {
    fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}
