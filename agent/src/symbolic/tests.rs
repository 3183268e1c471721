//! Rewrites two of the JDK's libraries as `explore` would a program, and has the JVM verify them.

use std::fs;
use std::path::Path;

use racewit_java_tests::{Jdk, Program, Scratch, programs};

use super::{Notes, follow};
use crate::instrument::{Treatment, instrument};

#[test]
fn followed_classes_pass_the_verifier() {
    let (jdk, scratch) = (Jdk::new(25), Scratch::default());
    let modules = jdk.home().join("lib/modules").display().to_string();
    let mut java = Program::new(&programs("tools/Link.java")).compile(&jdk, &scratch);
    let (mut names, mut notes) = (Vec::new(), Notes::default());
    for module in ["java.management", "java.xml"] {
        let pattern = format!("regex:/{module}/.*");
        scratch.run(&[&jdk.tool("jimage"), "extract", "--include", &pattern, &modules]).has_status(0);
        fs::remove_file(scratch.path(module).join("module-info.class")).unwrap();
        rewrite_all(&scratch.path(module), &mut names, &mut notes);
        java.insert(1, format!("--patch-module={module}={module}"));
    }
    assert!(names.len() > 2000);
    assert!(notes.losses.len() < 20, "only the largest methods may be left out: {:?}", notes.losses);
    fs::write(scratch.path("names"), names.join("\n")).unwrap();
    java.insert(1, "-Xverify:all".into());
    let run = scratch.run(&java);
    assert_eq!(run.stdout, format!("{} classes\n", names.len()), "{}", run.stderr);
}

fn rewrite_all(folder: &Path, names: &mut Vec<String>, notes: &mut Notes) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            rewrite_all(&path, names, notes);
        } else if path.extension().is_some_and(|extension| extension == "class") {
            let recorded = instrument(&fs::read(&path).unwrap(), Treatment::Checked, 1, None).unwrap();
            names.push(recorded.name.replace('/', "."));
            fs::write(path, follow(&recorded.bytes, None, notes).unwrap()).unwrap();
        }
    }
}
