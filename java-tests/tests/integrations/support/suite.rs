//! Tests under JUnit's own console runner, which is quicker than a build tool.

use std::fs;

use racewit_java_tests::{Ended, Jdk, Scratch, class_path};

use super::{edit, example, provided, racewit};

pub const JUNIT_5: &str = "org.junit.platform:junit-platform-console-standalone:1.10.2";
pub const JUNIT_6: &str = "org.junit.platform:junit-platform-console-standalone:6.0.1";
/// These runs are over before an optimising compiler pays off.
const QUICK: [&str; 2] = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"];
const SHARED: [&str; 3] = [
    "shop/model/src/main/java/shop/Cart.java",
    "shop/model/src/main/java/shop/Customers.java",
    "shop/orders/src/test/java/shop/CartTest.java",
];

/// A copy of `builds/suite`, with the example build's `Cart`.
pub struct Suite {
    pub scratch: Scratch,
    pub jdk: Jdk,
    /// More options for the JVM.
    pub options: Vec<String>,
    class_path: String,
    /// The main class that runs tests, and its arguments up to a class's name.
    runner: (&'static str, &'static str),
}

impl Suite {
    pub fn new(junit: &str) -> Self {
        let runner = "org.junit.platform.console.ConsoleLauncher execute --disable-banner --disable-ansi-colors";
        Self::with(junit, "suite/shop", &SHARED, (runner, "--select-class="))
    }

    /// `PlainTest`, with no JUnit Platform.
    pub fn without_platform(framework: &str) -> Self {
        match framework.starts_with("junit:") {
            true => Self::with(framework, "suite/junit4", &SHARED[..2], ("org.junit.runner.JUnitCore", "")),
            false => Self::with(framework, "suite/testng", &SHARED[..2], ("org.testng.TestNG -testclass", "")),
        }
    }

    fn with(junit: &str, folder: &str, shared: &[&str], runner: (&'static str, &'static str)) -> Self {
        let (scratch, version) = (Scratch::default(), env!("CARGO_PKG_VERSION"));
        scratch.run(&["cp", "-r", &example(folder), "shop"]).has_status(0);
        for source in shared {
            scratch.run(&["cp", &example(source), "shop"]).has_status(0);
        }
        let extension = format!("maven/dev/racewit/racewit-junit/{version}/racewit-junit-{version}.jar");
        let extension = provided("RACEWIT_TEST_PACKAGES").join(extension);
        let class_path = format!("classes:src/test/resources:{}:{}", extension.display(), class_path(&[junit]));
        let suite = Self { scratch, jdk: Jdk::new(17), options: Vec::new(), class_path, runner };
        let sources = fs::read_dir(suite.scratch.path("shop")).unwrap();
        suite.compile(sources.map(|source| source.unwrap().path().display().to_string()));
        suite
    }

    /// Makes these replacements in a class of the package `shop`.
    #[track_caller]
    pub fn change(&self, class: &str, replacements: &[(&str, &str)]) {
        let file = format!("shop/{class}.java");
        for (old, new) in replacements {
            edit(&self.scratch, &file, old, new);
        }
        self.compile([file]);
    }

    /// Runs `racewit` with these words, and then the test classes of the package `shop` with these names.
    pub fn racewit(&self, words: &str, classes: &[&str]) -> Ended {
        let racewit = [racewit()].into_iter().chain(words.split(' ').map(str::to_owned));
        let command = (!classes.is_empty()).then(|| [vec!["--".to_owned()], self.java(classes)].concat());
        self.scratch.run(&racewit.chain(command.unwrap_or_default()).collect::<Vec<_>>())
    }

    /// Runs a class with the agent. The status is the runner's own: 1 if a test has failed.
    pub fn test(&self, class: &str) -> Ended {
        self.racewit("record", &[class])
    }

    /// The command that runs these classes with no agent.
    pub fn java(&self, classes: &[&str]) -> Vec<String> {
        let runner = ["-cp", &self.class_path].into_iter().chain(self.runner.0.split(' '));
        let words = QUICK.into_iter().chain(self.options.iter().map(String::as_str)).chain(runner).map(str::to_owned);
        let selections = classes.iter().map(|class| format!("{}shop.{class}", self.runner.1));
        [self.jdk.tool("java")].into_iter().chain(words).chain(selections).collect()
    }

    fn compile(&self, sources: impl IntoIterator<Item = String>) {
        let options =
            ["-Xlint:all,-path,-classfile", "-Werror", "-proc:none", "-cp", &self.class_path, "-d", "classes"];
        let javac = [Jdk::new(17).tool("javac")].into_iter().chain(QUICK.map(|option| format!("-J{option}")));
        self.scratch.run(&javac.chain(options.map(str::to_owned)).chain(sources).collect::<Vec<_>>()).has_status(0);
    }
}
