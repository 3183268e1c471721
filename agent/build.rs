//! Compiles the Java hooks, and lists their class files for the library to embed.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const INTERNAL_PACKAGES: [&str; 3] = ["jdk.internal.misc", "jdk.internal.loader", "jdk.internal.vm.annotation"];

fn main() {
    println!("cargo::rerun-if-changed=runtime");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let classes = out.join("classes");
    let _ = fs::remove_dir_all(&classes);

    let javac = env::var_os("JAVA_HOME").map_or("javac".into(), |home| Path::new(&home).join("bin/javac"));
    let status = Command::new(&javac)
        .args(["-source", "17", "-target", "17", "-g", "-Xlint:all,-options", "-Werror"])
        // The hooks run while the JVM links invokedynamic, so they must not need it themselves.
        .arg("-XDstringConcat=inline")
        .args(INTERNAL_PACKAGES.map(|package| format!("--add-exports=java.base/{package}=ALL-UNNAMED")))
        .arg("-d")
        .arg(&classes)
        .args(files_under(Path::new("runtime")))
        .status()
        .unwrap_or_else(|error| panic!("the agent needs JDK 17 or later to build: {}: {error}", javac.display()));
    assert!(status.success(), "javac failed");

    let is_for_exploring = |class: &PathBuf| {
        let name = class.file_stem().unwrap_or_default().to_string_lossy();
        let outermost = name.split('$').next().unwrap_or_default();
        Path::new(&format!("runtime/explore/racewit/runtime/{outermost}.java")).exists()
    };
    let (exploring, always) = files_under(&classes.join("racewit/runtime")).into_iter().partition(is_for_exploring);
    write_list(&out.join("classes.rs"), always);
    write_list(&out.join("exploring.rs"), exploring);
}

fn write_list(file: &Path, classes: Vec<PathBuf>) {
    let mut list = String::from("&[\n");
    for class in classes {
        writeln!(list, "    include_bytes!({class:?}),").expect("a string grows");
    }
    fs::write(file, list + "]").expect("OUT_DIR can be written");
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder exists").map(|entry| entry.expect("it can be read").path());
    let mut files: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect();
    files.sort();
    files
}
