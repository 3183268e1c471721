//! Compiles and runs Java programs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

#[derive(Clone, Copy, Debug)]
pub enum Jdk {
    OnPath,
    V25,
}

impl Jdk {
    pub const ALL: [Self; 2] = [Self::OnPath, Self::V25];

    fn tool(self, name: &str) -> Command {
        match self {
            Self::OnPath => Command::new(name),
            Self::V25 => Command::new(home_25().join("bin").join(name)),
        }
    }
}

fn home_25() -> PathBuf {
    let installed = || {
        let mut homes = fs::read_dir("/usr/lib/jvm").ok()?.flatten().map(|entry| entry.path());
        homes.find(|home| home.to_string_lossy().contains("-25-"))
    };
    env::var_os("JAVA_HOME_25").map(PathBuf::from).or_else(installed).expect("set JAVA_HOME_25 to a JDK 25")
}

/// A main class, and the bytes of every class by name.
#[derive(Clone)]
pub struct Program {
    pub main: String,
    pub classes: BTreeMap<String, Vec<u8>>,
}

impl Program {
    /// Compiles a program in `tests/programs`, together with `Probe`.
    pub fn compile(main: &str, jdk: Jdk, options: &[&str]) -> Self {
        let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
        let folder = tempfile::tempdir().unwrap();
        output(
            jdk.tool("javac")
                .args(["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-d"])
                .arg(folder.path())
                .args(options)
                .args([main, "Probe"].map(|name| sources.join(name).with_extension("java"))),
        );
        let files = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path());
        let classes = files.map(|file| (file.file_stem().unwrap().to_str().unwrap().into(), fs::read(&file).unwrap()));
        Self { main: main.into(), classes: classes.collect() }
    }

    pub fn main_class(&self) -> &[u8] {
        &self.classes[&self.main]
    }

    pub fn with_main_class(&self, bytes: Vec<u8>) -> Self {
        let mut program = self.clone();
        program.classes.insert(self.main.clone(), bytes);
        program
    }

    /// Rewrites every class but `Probe`.
    pub fn map(&self, rewrite: impl Fn(&[u8]) -> Vec<u8>) -> Self {
        let mut program = self.clone();
        for (_, bytes) in program.classes.iter_mut().filter(|(name, _)| *name != "Probe") {
            *bytes = rewrite(bytes);
        }
        program
    }

    /// Runs the program under the verifier and returns what it prints.
    pub fn run(&self, jdk: Jdk, options: &[&str]) -> String {
        let folder = tempfile::tempdir().unwrap();
        for (name, bytes) in &self.classes {
            fs::write(folder.path().join(format!("{name}.class")), bytes).unwrap();
        }
        output(jdk.tool("java").arg("-Xverify:all").args(options).arg("-cp").arg(folder.path()).arg(&self.main))
    }
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}
