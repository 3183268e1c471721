//! The agent beside modules, other agents and a debugger, and on class files that are old, new or too large.

use std::fs;

use racewit_java_tests::{FOUND, Jdk, Program, Scratch, agent, class_path, programs};

fn source(name: &str) -> String {
    programs(&format!("surroundings/{name}.java")).display().to_string()
}

fn java(jdk: &Jdk, arguments: &[&str]) -> Vec<String> {
    [jdk.tool("java")].into_iter().chain(arguments.iter().map(|argument| argument.to_string())).collect()
}

fn compile(jdk: &Jdk, scratch: &Scratch, arguments: &[&str]) {
    scratch.run(&[&[jdk.tool("javac").as_str(), "-g", "-nowarn", "-d", "classes"], arguments].concat()).has_status(0);
}

fn set_class_version(scratch: &Scratch, class: &str, major: u8) {
    let path = scratch.path(format!("classes/{class}.class"));
    let mut bytes = fs::read(&path).unwrap();
    bytes[7] = major;
    fs::write(path, bytes).unwrap();
}

/// Asserts that the one finding is a race on this variable, and that it replays.
#[track_caller]
fn finds_only(scratch: &Scratch, java: &[String], variable: &str) {
    scratch.racewit(&["run"], java).has_status(FOUND);
    assert_eq!(scratch.races(), [variable]);
    scratch.racewit(&["replay", &scratch.witness(&scratch.findings()[0])], java).has_status(FOUND);
}

#[test]
fn a_named_module_is_watched() {
    for jdk in Jdk::all() {
        let scratch = Scratch::default();
        let packaged = format!("package app;{}", fs::read_to_string(source("Ancient")).unwrap());
        fs::write(scratch.path("Ancient.java"), packaged).unwrap();
        fs::write(scratch.path("module-info.java"), "module app {}").unwrap();
        compile(&jdk, &scratch, &["module-info.java", "Ancient.java"]);
        finds_only(&scratch, &java(&jdk, &["-p", "classes", "-m", "app/app.Ancient"]), "app.Ancient.raced");
    }
}

#[test]
fn a_class_file_of_java_1_1_is_watched() {
    let scratch = Scratch::default();
    compile(&Jdk::new(17), &scratch, &["--release", "8", &source("Ancient")]);
    set_class_version(&scratch, "Ancient", 45);
    for jdk in Jdk::all() {
        finds_only(&scratch, &java(&jdk, &["-cp", "classes", "Ancient"]), "Ancient.raced");
    }
}

#[test]
fn a_class_file_that_is_too_new_is_named() {
    let (jdk, scratch) = (Jdk::new(17), Scratch::default());
    compile(&jdk, &scratch, &[&source("Ancient"), &source("Relayed")]);
    set_class_version(&scratch, "Ancient", 200);
    let run = scratch.racewit(&["run"], &java(&jdk, &["-cp", "classes", "Relayed"]));
    assert_eq!(run.says("class Ancient has version 200, which is too new").stdout, "1\n");
}

#[test]
fn a_method_that_is_too_large_is_named_and_causes_no_false_finding() {
    let (jdk, scratch) = (Jdk::new(17), Scratch::default());
    let filled = fs::read_to_string(source("Relayed")).unwrap().replace("// filler", &"ready = false;".repeat(12_000));
    let late_sender =
        filled.replace("Thread.sleep(100);", "").replace("data = 1;", "data = 1; LockSupport.parkNanos(200_000_000);");
    for source in [filled, format!("import java.util.concurrent.locks.LockSupport;\n{late_sender}")] {
        fs::write(scratch.path("Relayed.java"), source).unwrap();
        compile(&jdk, &scratch, &["Relayed.java"]);
        let run = scratch.racewit(&["run"], &java(&jdk, &["-cp", "classes", "Relayed"]));
        run.has_status(0).says("method Relayed$Relay.send is too large");
    }
}

#[test]
fn excluded_code_is_silent_and_still_synchronises() {
    let (jdk, scratch) = (Jdk::new(17), Scratch::default());
    compile(&jdk, &scratch, &[&source("Relayed")]);
    let java = java(&jdk, &["-cp", "classes", "Relayed"]);
    finds_only(&scratch, &java, "Relayed$Relay.calls");
    scratch.racewit(&["run", "--exclude", "Relayed$Relay"], &java).has_status(0);
}

#[test]
fn jacoco_measures_the_same_and_its_probes_do_not_race() {
    let jacoco = class_path(&["org.jacoco:org.jacoco.agent:0.8.14:runtime"]);
    let jacoco = format!("-javaagent:{jacoco}=includes=Ancient,append=false,sessionid=s");
    for jdk in Jdk::all() {
        let scratch = Scratch::default();
        compile(&jdk, &scratch, &[&source("Ancient")]);
        let java = java(&jdk, &[&jacoco, "-cp", "classes", "Ancient"]);
        // The file starts with a header, the session's name and two times.
        let probes = || fs::read(scratch.path("jacoco.exec")).unwrap().split_off(25);
        scratch.run(&java).has_status(0);
        let plain = probes();
        finds_only(&scratch, &java, "Ancient.raced");
        assert!(!plain.is_empty() && probes() == plain);
    }
}

#[test]
fn a_debugger_stops_at_its_breakpoint_and_reads_a_variable() {
    for jdk in Jdk::all() {
        let scratch = Scratch::default();
        compile(&jdk, &scratch, &[&source("Ancient")]);
        let mut debugger = Program::new(&programs("tools/Debug.java")).compile(&jdk, &scratch);
        debugger.extend([agent(""), "-cp classes".to_owned()]);
        assert_eq!(scratch.run(&debugger).says("Data race on Ancient.raced").stdout, "Ancient:23 seen = 0\n");
    }
}
