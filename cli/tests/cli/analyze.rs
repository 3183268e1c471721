//! `racewit analyze`, on text traces.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use rustix::fs::{CWD, Mode, mkfifoat};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::{CLEAN, Ended, Project, finish, racy};

/// The lock orders the writes in this run, but not in one where T2 takes it first.
const HIDDEN: &str = "T1|w(x)|1|7\nT1|acq(m)|2\nT1|rel(m)|3\nT2|acq(m)|4\nT2|rel(m)|5\nT2|r(x)|6|7\n";

fn analyzed(trace: &str, flags: &str) -> (Project, Ended) {
    let project = Project::new();
    let ended = project.write("a.std", trace).racewit(&format!("analyze a.std {flags}"));
    (project, ended)
}

fn nested(thread: &str, outer: &str, inner: &str, line: u32) -> String {
    let ops = [("acq", outer), ("acq", inner), ("rel", inner), ("rel", outer)];
    (line..).zip(ops).map(|(line, (op, lock))| format!("{thread}|{op}({lock})|{line}\n")).collect()
}

#[test]
fn a_race_is_reported_with_its_witness() {
    let (project, ended) = analyzed(HIDDEN, "");
    ended.has_status(66).prints("Data race on x").prints("Write of 7 by thread \"T1\", holding no lock");
    ended.prints("\"T2\" runs 2 steps, up to release m at 5");
    ended.prints("racewit: Found 1 data race. Observed 2 threads, 6 events; nothing skipped.\n");
    let finding = &project.report()["findings"][0];
    let events = finding["events"].as_array().unwrap().iter().map(|it| json!([it["thread"], it["op"], it["location"]]));
    assert_eq!(events.collect::<Value>(), json!([["T1", "write", "1"], ["T2", "read", "6"]]));
    let witness = project.read(&format!("racewit-out/{}", finding["witness"].as_str().unwrap()));
    assert_eq!(serde_json::from_str::<Value>(&witness).unwrap()["schedule"], json!([["T2", 2]]));
}

#[test]
fn the_picture_has_both_orders_with_their_locks_and_hand_offs() {
    let picture = &analyzed(HIDDEN, "").0.report()["findings"][0]["picture"];
    let in_order = json!([[0, 0], [1, 0], [2, 0], [3, 0], [4, 0], [5, 0]]);
    let bars = json!([{"from": 1, "to": 2}, {"from": 3, "to": 4}]);
    assert_eq!(picture["recorded"], json!({"rows": in_order, "bars": bars, "arrows": [[2, 3], [0, 5]]}));
    assert_eq!(picture["witness"], json!({"rows": [[3, 0], [4, 0], [0, 0], [5, 0]], "bars": [{"from": 0, "to": 1}]}));
}

#[test]
fn a_long_prefix_is_folded() {
    let project = analyzed(&("T2|w(own)|9\n".repeat(5000) + HIDDEN), "").0;
    assert_eq!(project.report()["findings"][0]["picture"]["witness"]["rows"][0][1], 5000);
}

#[test]
fn a_clean_trace_says_what_was_observed() {
    let (project, ended) = analyzed(CLEAN, "");
    ended.has_status(0);
    assert_eq!(ended.stdout, "racewit: No data races or deadlocks. Observed 2 threads, 6 events; nothing skipped.\n");
    assert_eq!(project.report()["findings"], json!([]));
}

#[test]
fn the_lock_that_the_other_access_holds_is_suggested() {
    analyzed("T1|acq(m)|1\nT1|w(x)|2\nT1|rel(m)|3\nT2|w(x)|4\n", "")
        .1
        .prints("holding m, taken at 1")
        .prints("Hold it at 4");
}

#[test]
fn volatile_is_suggested_for_a_flag_but_not_for_a_counter() {
    analyzed("T1|w(done)|1|true\nT2|r(done)|2|true\n", "").1.prints("Declare it `volatile`");
    analyzed("T1|r(n)|1|0\nT1|w(n)|1|1\nT2|r(n)|1|1\nT2|w(n)|1|2\n", "").1.prints("`volatile` is not enough");
}

#[test]
fn a_deadlock_shows_who_holds_what_and_the_order_used_elsewhere() {
    let usual = nested("T1", "a", "b", 10) + &nested("T1", "a", "b", 20);
    let odd = nested("T2", "b", "a", 30);
    for trace in [usual.clone() + &odd, odd + &usual] {
        let (_, ended) = analyzed(&trace, "");
        ended.has_status(66).prints("Thread \"T2\" wants a, which \"T1\" holds").prints("holding b, taken at 30");
        ended.prints("a is taken before b (2 places). Use that order at 31 too.");
    }
}

#[test]
fn a_varying_read_shows_both_writes_and_both_values() {
    let (_, ended) = analyzed("T1|vw(x)|1|5\nT2|vw(x)|2|6\nT1|join(T2)|3\nT1|vr(x)|4|6\n", "--check nondeterminism");
    ended.prints("it saw 6, written by thread \"T2\"").prints("it can see 5, written by thread \"T1\"");
}

#[test]
fn only_proves_or_refutes_one_variable_or_line() {
    let trace = racy("shop.Cart.count") + "T1|w(y)|B.java:3\nT2|w(y)|B.java:4\n" + CLEAN;
    assert_eq!(analyzed(&trace, "--only Cart.count").0.found(), ["shop.Cart.count"]);
    assert_eq!(analyzed(&trace, "--only B.java:3,B.java:4").0.found(), ["y"]);
    analyzed(&trace, "--only x").1.has_status(0).prints("No data races or deadlocks at x.");
    analyzed(&trace, "--only Cart.cuont").1.has_status(2).says("--only Cart.cuont: no shared variable");
}

#[test]
fn stats_show_the_funnel() {
    let (_, ended) = analyzed(HIDDEN, "--stats");
    let lines: Vec<_> = ended.stdout.lines().map(|it| it.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for figure in ["threads 2", "events 6", "shared 1", "race candidates 1", "witnesses 1"] {
        assert!(lines.iter().any(|line| line == figure), "no `{figure}` in:\n{}", ended.stdout);
    }
}

#[test]
fn what_outlasts_the_time_limit_is_listed_and_not_called_clean() {
    let (project, ended) = analyzed(HIDDEN, "--time-limit 0s");
    ended
        .has_status(0)
        .prints("Data race on x at 1 and 6: the time limit was reached")
        .prints("Nothing proved; 1 undecided.");
    assert_eq!(project.report()["undecided"][0]["variable"], "x");
}

#[test]
fn ctrl_c_keeps_the_findings_so_far() {
    let project = Project::new();
    mkfifoat(CWD, project.path("slow.std"), Mode::RWXU).unwrap();
    let mut racewit = project.write("a.std", racy("x")).command("analyze a.std slow.std").spawn().unwrap();
    // Opening the pipe waits until racewit has come to it.
    let mut pipe = File::create(project.path("slow.std")).unwrap();
    kill_process(Pid::from_child(&racewit), Signal::INT).unwrap();
    assert!(BufReader::new(racewit.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap().contains("Stopping"));
    pipe.write_all(CLEAN.as_bytes()).unwrap();
    drop(pipe);
    Ended::from(racewit.wait_with_output().unwrap()).has_status(66).prints("slow.std: the analysis was interrupted");
    assert_eq!(project.found(), ["x"]);
}

#[test]
fn colour_is_for_terminals_and_no_color_turns_it_off() {
    let (project, piped) = analyzed(HIDDEN, "");
    let coloured = |variables: &[&str]| {
        finish(project.command("analyze a.std").envs(variables.iter().map(|name| (name, "1"))))
            .stdout
            .contains('\u{1b}')
    };
    assert!(!piped.stdout.contains('\u{1b}'));
    assert!(coloured(&["CLICOLOR_FORCE"]));
    assert!(!coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn bad_input_is_named_and_exits_with_2() {
    let project = Project::new();
    project.write("bad.std", "T1|w(x)|1\nT1|jump(x)|2\n").write("empty.std", "").write("none/notes.txt", "");
    project.write("new.trace", b"RACEWIT\0\x63\0\0\0").write("a.std", CLEAN);
    for (arguments, complaint) in [
        ("analyze missing.std", "cannot read missing.std"),
        ("analyze bad.std", "line 2"),
        ("analyze none", "nothing was recorded in none"),
        ("analyze new.trace", "upgrade racewit"),
        ("analyze a.std --check races", "race, deadlock, nondeterminism"),
        ("analyze a.std --budget soon", "such as 500ms"),
        ("analyze a.std --format pdf", "the formats are"),
        ("analyze a.std --out a.std", "cannot write to the output folder a.std"),
        ("dump a.std", "not a recorded trace"),
        ("report a.std", "cannot use a.std as a report"),
        ("replay empty.std -- java", "cannot use empty.std as a witness"),
    ] {
        project.racewit(arguments).has_status(2).says(complaint);
    }
    project.racewit("analyze empty.std").has_status(2);
}
