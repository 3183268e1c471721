//! Programs that end badly, and machines that let the agent down.

use std::collections::HashSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use racewit_java_tests::{FOUND, Jdk, Program, Scratch, agent, built, programs};
use regex::Regex;

/// A folder with a compiled program in it, and the command that runs it with these JVM flags and arguments.
fn prepare(name: &str, flags: &[&str], arguments: &[&str]) -> (Scratch, Vec<String>) {
    let scratch = Scratch::default();
    let mut java = Program::new(&programs(name)).compile(&Jdk::new(17), &scratch);
    java.splice(1..1, flags.iter().map(|flag| flag.to_string()));
    java.extend(arguments.iter().map(|argument| argument.to_string()));
    (scratch, java)
}

fn ending(flags: &[&str], how: &str) -> (Scratch, Vec<String>) {
    prepare("faults/Ending.java", flags, &[how])
}

/// Reads a running command's standard error up to the line with this text, and gives all of that.
fn read_until(child: &mut Child, text: &str) -> String {
    let mut read = String::new();
    let mut stderr = BufReader::new(child.stderr.as_mut().unwrap());
    while !read.contains(text) {
        assert!(stderr.read_line(&mut read).unwrap() > 0, "no {text:?} in:\n{read}");
    }
    read
}

#[test]
fn a_jvm_that_dies_leaves_a_trace_that_is_cut_short() {
    for how in ["kill", "crash"] {
        let (scratch, java) = ending(&["-XX:-CreateCoredumpOnCrash", "-XX:+SuppressFatalErrorMessage"], how);
        scratch.racewit(&["run"], &java).says("stops before the end of the run");
        assert_eq!(scratch.races(), ["Ending.raced"]);
    }
}

#[test]
fn a_program_that_halts_or_runs_out_of_memory_gets_only_true_findings() {
    for how in ["halt", "heap", "stack"] {
        let (scratch, java) = ending(&["-Xmx24m", "-Xss256k"], how);
        scratch.racewit(&["run"], &java).has_status(FOUND);
        assert_eq!(scratch.races(), ["Ending.raced"], "{how}");
    }
}

#[test]
fn a_run_that_is_told_to_stop_is_analysed_and_not_run_again() {
    let (scratch, java) = ending(&[], "soon");
    let stopping = ["sh", "-c", "\"$@\"; kill $PPID; exec sleep 60", "sh"].map(str::to_owned);
    scratch.racewit(&["run", "--confirm"], &[&stopping[..], &java].concat()).says("stopped by a signal");
    assert_eq!(scratch.races(), ["Ending.raced"]);
    assert!(scratch.findings()[0]["status"].is_null());
}

#[test]
fn recording_stops_at_its_limit_or_on_a_full_disk_and_the_program_goes_on() {
    let (scratch, java) = ending(&[], "long");
    let limited = scratch.racewit(&["run", "--limit", "1"], &java);
    let full_disk = ["sh", "-c", "ulimit -f 2000; exec \"$@\"", "sh"].map(str::to_owned);
    let full = scratch.racewit(&["run"], &[&full_disk[..], &java].concat());
    for run in [limited, full] {
        assert_eq!(run.stdout, "done\n");
        assert_eq!(run.stderr.matches("recording has stopped").count(), 1, "{}", run.stderr);
        assert_ne!(run.status, 0);
    }
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn unloaded_copies_of_a_class_leave_nothing_in_the_jvm() {
    let flags = ["-XX:NativeMemoryTracking=summary", "-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintNMTStatistics"];
    let internal = Regex::new(r"Internal \(.*\s+\(malloc=\d+.* #(\d+)\)").unwrap();
    // The first rounds also pay for the JIT.
    let [few, many] = ["600", "1800"].map(|rounds| {
        let (scratch, java) = prepare("faults/Churn.java", &flags, &[rounds, "rounds"]);
        let run = scratch.racewit(&["record"], &java);
        internal.captures(&run.has_status(0).stdout).unwrap()[1].parse::<u32>().unwrap()
    });
    assert!(many < few + 600, "{few} blocks of native memory became {many}");
}

#[test]
fn copies_of_a_lambda_have_one_name() {
    let (scratch, java) = prepare("faults/Churn.java", &[], &["50", "rounds"]);
    scratch.racewit(&["record"], &java).has_status(0);
    let dump = scratch.racewit(&["dump", &scratch.trace()], &[]);
    let names = Regex::new(r"\S*Lambda\S*").unwrap();
    let names: HashSet<_> = names.find_iter(&dump.has_status(0).stdout).map(|name| name.as_str()).collect();
    assert_eq!(names, HashSet::from(["Churn$Job$$Lambda"]));
}

#[test]
fn a_folder_that_cannot_be_written_leaves_the_program_unwatched() {
    let (scratch, java) = ending(&[&agent("out=classes/Ending.class/out")], "well");
    assert_eq!(scratch.run(&java).has_status(0).says("nothing is recorded or checked").stdout, "done\n");
}

#[test]
fn the_bare_agent_keeps_the_status_unless_asked() {
    for (options, how, status) in [("", "well", 0), ("exitcode=3", "well", 3), ("exitcode=3", "exit", 7)] {
        let (scratch, java) = ending(&[&agent(options)], how);
        scratch.run(&java).has_status(status).says("Ending.raced");
    }
}

#[test]
fn an_unknown_option_stops_the_jvm() {
    let (scratch, java) = ending(&[&agent("otu=x")], "well");
    assert_eq!(scratch.run(&java).has_status(2).says("the options are out, include").stdout, "");
}

#[test]
fn an_agent_that_is_given_twice_records_once() {
    let (scratch, mut java) = ending(&[&agent("")], "well");
    fs::copy(built("libracewit.so"), scratch.path("copy.so")).unwrap();
    java.insert(2, format!("-agentpath:{}", scratch.path("copy.so").display()));
    scratch.run(&java).has_status(0).says("given twice");
    assert_eq!(scratch.report()["traces"].as_array().unwrap().len(), 1);
}

#[test]
fn paths_may_have_spaces_commas_and_any_letters() {
    let (scratch, java) = ending(&[], "well");
    let through_a_shell = [&["env".to_owned()], &java[..]].concat();
    for java in [java, through_a_shell] {
        scratch.racewit(&["run", "--out", "a b,ü=%2C"], &java).has_status(FOUND);
        let witness = fs::read_dir(scratch.path("a b,ü=%2C/witnesses")).unwrap().next().unwrap().unwrap().path();
        scratch.racewit(&["replay", witness.to_str().unwrap()], &java).has_status(FOUND);
    }
}

#[test]
fn a_witness_says_where_other_code_leaves_it_and_holds_on_another_jdk() {
    let (scratch, mut java) = ending(&[], "well");
    scratch.racewit(&["run"], &java).has_status(FOUND);
    let witness = scratch.witness(&scratch.findings()[0]);
    scratch.racewit(&["replay", &witness], &[]).has_status(2).says("give the program's command");
    let other = Program::new(&programs("core/RacyFlag.java")).compile(&Jdk::new(17), &scratch);
    scratch.racewit(&["replay", &witness], &other).has_status(67).says("left the schedule").says("Ending.java");
    java[0] = Jdk::new(25).tool("java");
    scratch.racewit(&["replay", &witness], &java).has_status(FOUND);
}

#[test]
fn a_real_deadlock_is_reported_and_replays() {
    let (scratch, java) = prepare("faults/Stuck.java", &[], &[]);
    for how in ["blocks", "methods", "locks", "join", "future", "compute", "initialisers"] {
        let java = [&java[..], &[how.to_owned()]].concat();
        let run = scratch.racewit(&["run"], &java);
        run.has_status(FOUND).says("the program has deadlocked");
        let findings = scratch.findings();
        assert_eq!((findings.len(), findings[0]["kind"].as_str()), (1, Some("deadlock")), "{}", run.stderr);
        scratch.racewit(&["replay", &scratch.witness(&findings[0])], &java).has_status(FOUND).says("is stuck");
    }
}

#[test]
fn a_real_deadlock_is_reported_while_other_threads_go_on() {
    let (scratch, java) = prepare("faults/Stuck.java", &[&agent("")], &["blocks", "busy"]);
    let mut jvm = scratch.command(&java).stderr(Stdio::piped()).spawn().unwrap();
    let printed = read_until(&mut jvm, "racewit replay");
    let was_running = jvm.try_wait().unwrap().is_none();
    jvm.kill().and_then(|()| jvm.wait()).unwrap();
    assert!(was_running && printed.contains("Stuck.blocks(Stuck.java:"), "{printed}");
}

#[test]
fn jstack_sees_a_deadlock_that_is_held() {
    for name in ["TwoLockInversion", "ReentrantLockInversion"] {
        let (scratch, mut java) = prepare(&format!("deadlock/{name}.java"), &[], &[]);
        scratch.racewit(&["run"], &java).has_status(FOUND);
        java.insert(1, agent(&format!("replay={},hold", scratch.witness(&scratch.findings()[0]))));
        let mut jvm = scratch.command(&java).stderr(Stdio::piped()).spawn().unwrap();
        read_until(&mut jvm, "holding it in process");
        let dump = scratch.run(&[Jdk::new(17).tool("jstack"), jvm.id().to_string()]);
        jvm.kill().and_then(|()| jvm.wait()).unwrap();
        assert!(dump.stdout.contains("Found one Java-level deadlock"), "{dump:?}");
    }
}
