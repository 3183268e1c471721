//! What Gradle needs beyond the agent: it would skip tests that are up to date, and then nothing is recorded.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::TempPath;

const SCRIPT: &str = r#"
allprojects {
    tasks.withType(Test).configureEach {
        outputs.upToDateWhen { false }
        outputs.doNotCacheIf("racewit records the tests") { true }
    }
}
"#;

pub fn is_its_command(program: &OsStr) -> bool {
    Path::new(program).file_name().is_some_and(|name| name == "gradle" || name == "gradlew")
}

/// A script that makes every test task run.
pub fn init_script() -> Result<TempPath> {
    let write = || {
        let mut file = tempfile::Builder::new().prefix("racewit-").suffix(".gradle").tempfile()?;
        file.write_all(SCRIPT.as_bytes()).map(|()| file.into_temp_path())
    };
    write().context("cannot write a temporary file for Gradle")
}
