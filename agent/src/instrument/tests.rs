//! Rewrites all of `java.base` as if it were a program, and has the JVM verify it.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use racewit_classfile::{ClassFile, access, descriptor, rename_classes};
use racewit_java_tests::{Jdk, Program, Scratch, programs};

use super::{Treatment, instrument, without_name};
use crate::runtime;

#[test]
fn every_class_of_java_base_passes_the_verifier() {
    for jdk in Jdk::all() {
        let scratch = Scratch::default();
        let modules = jdk.home().join("lib/modules").display().to_string();
        scratch.run(&[&jdk.tool("jimage"), "extract", "--include", "regex:/java.base/.*", &modules]).has_status(0);
        fs::remove_file(scratch.path("java.base/module-info.class")).unwrap();
        let mut names = Vec::new();
        rewrite_all(&scratch.path("java.base"), &mut names);
        assert!(names.len() > 6000);
        compile_idle_hooks(&jdk, &scratch);

        let mut java = Program::new(&programs("tools/Link.java")).compile(&jdk, &scratch);
        java.splice(1..1, ["-Xverify:all", "-Xint", "--patch-module=java.base=java.base"].map(str::to_owned));
        // The one class that is damaged on purpose shows that the verifier is at work.
        damage(&scratch.path("java.base/java/util/BitSet.class"));
        fs::write(scratch.path("names"), names.join("\n")).unwrap();
        let run = scratch.run(&java);
        assert_eq!(run.stdout, format!("java.util.BitSet: VerifyError\n{} classes\n", names.len()), "{}", run.stderr);
    }
}

#[test]
fn copies_of_a_lambda_differ_only_in_their_names() {
    let classes: Vec<_> = runtime::classes(false).collect();
    let copy = |index: usize, name| {
        let (own, bytes) = &classes[index];
        without_name(&rename_classes(bytes, own, name).unwrap()).unwrap()
    };
    assert_eq!(copy(0, "Job$$Lambda$9"), copy(0, "Job$$Lambda$10"));
    assert_ne!(copy(0, "Job$$Lambda$9"), copy(1, "Job$$Lambda$9"));
}

fn rewrite_all(folder: &Path, names: &mut Vec<String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            rewrite_all(&path, names);
        } else if path.extension().is_some_and(|extension| extension == "class") {
            let class = instrument(&fs::read(&path).unwrap(), Treatment::Checked, 1, None).unwrap();
            names.push(class.name.replace('/', "."));
            fs::write(path, class.bytes).unwrap();
        }
    }
}

/// The JVM boots on the rewritten classes, which is too early for the real hooks. These have their signatures.
fn compile_idle_hooks(jdk: &Jdk, scratch: &Scratch) {
    let mut javac =
        [&jdk.tool("javac"), "--patch-module=java.base=hooks", "-d", "java.base"].map(str::to_owned).to_vec();
    fs::create_dir_all(scratch.path("hooks/java/lang")).unwrap();
    for (name, bytes) in runtime::classes(false).filter(|(name, _)| name.ends_with("Hooks")) {
        let mut source = format!("package java.lang; public class {} {{", &name["java/lang/".len()..]);
        for method in ClassFile::parse(bytes).unwrap().methods().iter().filter(|m| m.access & access::PUBLIC != 0) {
            let parameters = descriptor::parameters(&method.descriptor).unwrap();
            let list: Vec<_> = parameters.iter().enumerate().map(|(i, p)| format!("{} p{i}", java_type(p))).collect();
            let result = descriptor::result(&method.descriptor);
            let body = match result {
                "V" if method.name == "waitOn" => "try { p0.wait(20); } catch (InterruptedException e) { }",
                "V" if ["await", "park"].iter().any(|start| method.name.starts_with(start)) => {
                    "try { Thread.sleep(20); } catch (InterruptedException e) { }"
                }
                "V" => "",
                _ if parameters.first() == Some(&result) => "return p0;",
                "Z" => "return false;",
                "I" | "J" => "return 0;",
                _ => "return null;",
            };
            write!(source, "public static {} {}({}) {{ {body} }}", java_type(result), method.name, list.join(", "))
                .unwrap();
        }
        javac.push(format!("hooks/{name}.java"));
        fs::write(scratch.path(&javac[javac.len() - 1]), source + "}").unwrap();
    }
    scratch.run(&javac).has_status(0);
}

fn java_type(descriptor: &str) -> String {
    match descriptor.split_at(1) {
        ("[", element) => java_type(element) + "[]",
        ("L", class) => class.trim_end_matches(';').replace('/', "."),
        (letter, _) => {
            let types = [("V", "void"), ("Z", "boolean"), ("I", "int"), ("J", "long"), ("F", "float"), ("D", "double")];
            types.iter().find(|(known, _)| *known == letter).unwrap().1.to_owned()
        }
    }
}

/// Turns `iconst_0; ireturn` into `aconst_null; ireturn`.
fn damage(class: &Path) {
    let mut bytes = fs::read(class).unwrap();
    let at = bytes.windows(2).rposition(|pair| pair == [0x03, 0xac]).unwrap();
    bytes[at] = 0x01;
    fs::write(class, bytes).unwrap();
}
