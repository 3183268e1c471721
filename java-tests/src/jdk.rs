//! The JDKs that are installed.

use std::path::{Path, PathBuf};

/// A JDK that racewit supports.
#[derive(Clone, Debug)]
pub struct Jdk {
    /// Such as 17.
    pub version: u32,
    home: PathBuf,
}

impl Jdk {
    /// The JDK in `JAVA_HOME_<version>`, or else one in `/usr/lib/jvm`.
    pub fn new(version: u32) -> Self {
        let installed = || {
            let homes = std::fs::read_dir("/usr/lib/jvm").ok()?.flatten().map(|entry| entry.path());
            homes
                .filter(|home| home.join("bin/javac").exists())
                .find(|home| home.to_string_lossy().contains(&format!("-{version}-")))
        };
        let home = std::env::var_os(format!("JAVA_HOME_{version}")).map(PathBuf::from).or_else(installed);
        Self { version, home: home.unwrap_or_else(|| panic!("JDK {version} is missing: set JAVA_HOME_{version}")) }
    }

    /// JDK 17 and 25, or the versions listed in `RACEWIT_TEST_JDKS`.
    pub fn all() -> Vec<Self> {
        let versions = std::env::var("RACEWIT_TEST_JDKS").unwrap_or_else(|_| "17,25".to_owned());
        versions.split(',').map(|version| Self::new(version.parse().expect("a JDK's version"))).collect()
    }

    /// The path of a program such as `javac`.
    pub fn tool(&self, name: &str) -> String {
        self.home().join("bin").join(name).display().to_string()
    }

    /// Its `JAVA_HOME`.
    pub fn home(&self) -> &Path {
        &self.home
    }
}
