//! Runs that fail or hang are findings, with witnesses.

use std::fs;

use racewit_java_tests::FOUND;

use crate::{and, prepare};

#[test]
fn a_run_that_fails_has_a_witness_that_fails() {
    let (scratch, java) = prepare(17, "verdicts/FailsInOneOrder", &[], &[]);
    fs::write(scratch.path("slow"), "").unwrap();
    scratch.racewit(&["run"], &java).has_status(1).says("throws java.lang.AssertionError: nothing was sent");
    fs::remove_file(scratch.path("slow")).unwrap();
    let failure = &scratch.findings()[0];
    assert_eq!(failure["kind"], "failure");
    scratch.racewit(&["replay", &scratch.witness(failure)], &java).has_status(1).says("nothing was sent");
}

fn hang(jdk: u32, cases: &[(&str, &str)]) {
    let (scratch, java) = prepare(jdk, "verdicts/Hangs", &[], &[]);
    for (how, wait) in cases {
        let run = scratch.racewit(&["run", "--confirm"], &and(&java, how));
        run.has_status(FOUND).says("no thread can go on").says(wait);
        let findings = scratch.findings();
        assert_eq!((findings.len(), findings[0]["status"].as_str()), (1, Some("fails")), "{}", run.stderr);
    }
}

#[test]
fn a_wait_that_nobody_ends_is_a_hang() {
    let cases =
        [("latch", "waits in CountDownLatch.await"), ("future", "Hangs.future("), ("lone", "waits in Object.wait")];
    hang(17, &cases);
}

#[test]
fn a_lock_that_nobody_frees_is_a_hang() {
    hang(21, &[("owner", "which \"careless\" still held when it ended"), ("upgrade", "holds itself")]);
}

#[test]
fn a_pool_can_hang_the_program() {
    hang(25, &[("pool", "\"pool-1-thread-1\" waits in FutureTask.get"), ("unclosed", "a pool that nobody shuts down")]);
}

#[test]
fn a_wait_for_the_outside_world_is_no_hang() {
    let (scratch, java) = prepare(25, "verdicts/Hangs", &[], &[]);
    std::thread::scope(|scope| {
        for how in ["timer", "process", "socket"] {
            let (scratch, java) = (&scratch, and(&java, how));
            scope.spawn(move || _ = scratch.racewit(&["run", "--out", how], &java).has_status(0));
        }
    });
}

#[test]
fn a_cycle_that_stands_at_exit_is_reported() {
    let (scratch, java) = prepare(17, "verdicts/Hangs", &[], &["quits"]);
    scratch.racewit(&["run"], &java).has_status(FOUND).says("Deadlock of 2 threads");
}

#[test]
fn a_replay_that_hangs_is_ended_and_shows_where() {
    let (scratch, java) = prepare(17, "verdicts/StartsAppender", &[], &[]);
    scratch.racewit(&["run"], &java);
    let is_started = |it: &serde_json::Value| it["variable"].as_str().is_some_and(|name| name.ends_with(".started"));
    let witnesses: Vec<_> =
        scratch.findings().iter().filter(|it| is_started(it)).map(|it| scratch.witness(it)).collect();
    let orders = witnesses.iter().flat_map(|witness| ["swapped", "recorded"].map(|order| (witness, order)));
    let mut replays = orders.map(|(witness, order)| scratch.racewit(&["replay", witness, "--order", order], &java));
    let hung = replays.find(|replay| replay.stderr.contains("the program hangs")).expect("one order hangs");
    hung.has_status(FOUND).says("waits in ArrayBlockingQueue.put").says("AsyncAppenderBase.put(");
}
