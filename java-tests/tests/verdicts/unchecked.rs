//! What was not looked at is never clean.

use racewit_java_tests::{FOUND, Jdk, agent};

use crate::{and, prepare};

#[test]
fn an_include_that_matches_nothing_is_an_error() {
    let (scratch, java) = prepare(17, "verdicts/DoneByNow", &[], &[]);
    for include in ["DoneByNov", "DoneByNow,DoneByNov"] {
        scratch.racewit(&["run", "--include", include], &java).has_status(2).says("names DoneByNov, which matches no");
    }
    scratch.racewit(&["run", "--exclude", "DoneByNow"], &java).has_status(2).says("with 1 excluded class");
}

#[test]
fn the_agent_fails_when_asked_for_a_status_that_it_cannot_give() {
    let (scratch, java) = prepare(17, "faults/Ending", &[], &["long"]);
    for option in
        ["budget=abc", "suppressions=none.txt", "out=classes/Ending.class/out", "limit=0", "limit=0,analyze=false"]
    {
        let java = [&java[..1], &[agent(&format!("exitcode=9,{option}"))], &java[1..]].concat();
        assert_eq!(scratch.run(&java).has_status(2).stdout, "done\n", "{option}");
    }
}

#[test]
fn a_trace_that_lacks_a_frame_is_not_clean() {
    let (scratch, java) = prepare(17, "verdicts/DoneByNow", &[], &[]);
    scratch.racewit(&["run"], &java).has_status(0);
    let (whole, mut start) = (std::fs::read(scratch.trace()).unwrap(), 12);
    while let Some(length) = whole[start..].first_chunk() {
        let end = start + 8 + u32::from_le_bytes(*length) as usize;
        std::fs::write(scratch.path("holed.trace"), [&whole[..start], &whole[end..]].concat()).unwrap();
        let printed = scratch.racewit(&["analyze", "holed.trace", "--out", "holed"], &[]).has_status(2).stdout.clone();
        assert!(printed.contains(if end < whole.len() { "lacks a frame" } else { "stops before" }), "{printed}");
        start = end;
    }
}

#[test]
fn a_child_jvm_is_checked_and_does_not_notice() {
    let (scratch, java) = prepare(21, "verdicts/Parent", &[], &[]);
    for java in [and(&java, "direct"), and(&java, "shell")] {
        assert_eq!(scratch.racewit(&["run"], &java).has_status(FOUND).stdout, scratch.run(&java).stdout);
        assert_eq!(scratch.races(), ["Parent.data"]);
    }
    let direct = and(&java, "direct");
    scratch.racewit(&["replay", &scratch.witness(&scratch.findings()[0])], &direct).has_status(FOUND);
    scratch.run(&[&direct[..1], &[agent("exitcode=9")], &direct[1..]].concat()).has_status(9).says("Parent.data");
}

#[test]
fn a_child_may_wait_until_it_is_killed() {
    let (scratch, java) = prepare(17, "verdicts/Parent", &[], &["kills"]);
    assert_eq!(scratch.racewit(&["run"], &java).has_status(0).says("a child JVM was killed").stdout, "true\n");
}

#[test]
fn an_old_jvm_runs_and_is_not_checked() {
    let (scratch, java) = prepare(11, "verdicts/DoneByNow", &[], &[]);
    let run = scratch.racewit(&["run"], &java);
    assert_eq!(run.has_status(2).says("older than 17").stdout.lines().count(), 1);
    let bare = [Jdk::new(11).tool("java"), agent("analyze=false"), "-version".to_owned()];
    scratch.run(&bare).has_status(0);
}

#[test]
fn undecided_candidates_fail_a_run_on_request() {
    let (scratch, java) = prepare(17, "core/RacyFlag", &[], &[]);
    scratch.racewit(&["run", "--fail-on", "none"], &java).has_status(0).says("Found");
    scratch.racewit(&["run", "--time-limit", "0"], &java).has_status(0).says("undecided");
    scratch.racewit(&["run", "--time-limit", "0", "--fail-on", "undecided"], &java).has_status(FOUND);
}

#[test]
fn a_library_in_javax_is_watched_like_any_other() {
    let (scratch, mut java) = prepare(17, "verdicts/Lazy", &[], &[]);
    *java.last_mut().unwrap() = "javax.demo.Lazy".into();
    scratch.racewit(&["run"], &java).has_status(0).says("No data races");
}

#[test]
fn a_main_class_that_is_missing_is_no_finding() {
    let (scratch, java) = prepare(21, "verdicts/Lazy", &[], &[]);
    assert!(!scratch.racewit(&["run"], &java).has_status(1).stderr.contains("Failure"));
}
