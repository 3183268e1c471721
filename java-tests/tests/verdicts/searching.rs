//! `--confirm` finds failures that have no data race, and invents none.

use std::fs;

use racewit_java_tests::{FOUND, Jdk, Program, Scratch, programs};

use crate::prepare;

#[test]
fn each_bug_is_shown_to_fail_and_its_witness_fails_every_time() {
    for file in fs::read_dir(programs("search")).unwrap() {
        let program = Program::new(&file.unwrap().path());
        let (scratch, java) = prepare(17, &format!("search/{}", program.name()), &[], &[]);
        let run = scratch.racewit(&["run", "--confirm"], &java);
        if program.has("expect clean") {
            run.has_status(0);
            continue;
        }
        let findings = scratch.findings();
        let failing: Vec<_> = findings.iter().filter(|finding| finding["status"] == "fails").collect();
        assert!(!failing.is_empty(), "{}: {}", program.name(), run.stderr);
        assert!(!program.has("expect deadlock") || failing[0]["kind"] != "failure", "{}", run.stderr);
        let harmless = program.labels("harmless");
        assert!(failing.iter().all(|it| !harmless.iter().any(|name| it["variable"] == *name)), "{}", run.stderr);
        let order = failing[0]["confirmation"]["order"].as_str().unwrap_or("swapped");
        for _ in 0..2 {
            let replay = scratch.racewit(&["replay", &scratch.witness(failing[0]), "--order", order], &java);
            assert!(replay.stderr.contains("Exception in thread") || replay.stderr.contains("hangs"), "{replay:?}");
        }
    }
}

#[test]
fn a_failure_says_which_orders_it_needs() {
    let (scratch, java) = prepare(25, "search/GiveBackWhileClosing", &[], &[]);
    let run = scratch.racewit(&["run", "--confirm"], &java);
    run.has_status(FOUND).says("A check-then-act: ").says(" read GiveBackWhileClosing.closed as false at");
    let failure = &scratch.findings()[0];
    assert_eq!(failure["events"].as_array().unwrap().len(), 3, "one hold is enough: {}", run.stderr);
    assert!(failure["picture"]["steps"].as_array().unwrap().iter().any(|step| step["critical"] == true));
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn a_short_sleep_in_place_of_a_wait_is_a_bug_and_a_long_one_only_on_request() {
    let (scratch, java) = prepare(17, "verdicts/Patient", &[], &["sleep", "200"]);
    scratch.racewit(&["run", "--confirm"], &java).has_status(FOUND).says("not done");

    let (scratch, java) = prepare(17, "verdicts/Patient", &[], &["sleep", "1800"]);
    scratch.racewit(&["run", "--confirm"], &java).has_status(0).says("only if a thread is held up for 2 s");
    scratch.racewit(&["run", "--confirm", "--max-delay", "5s"], &java).has_status(FOUND).says("not done");
}

#[test]
fn a_generous_time_out_that_could_expire_is_no_bug() {
    let (scratch, java) = prepare(17, "verdicts/Patient", &[], &["wait", "30000"]);
    scratch.racewit(&["run", "--confirm"], &java).has_status(0).says("Explored");
}

#[test]
fn what_there_was_no_time_for_is_said() {
    let (scratch, java) = prepare(17, "search/HarmlessReadBlamed", &[], &[]);
    let run = scratch.racewit(&["run", "--confirm", "--max-time", "1ms"], &java);
    run.has_status(FOUND).says("The time ran out with");

    let (scratch, java) = prepare(17, "search/GiveBackWhileClosing", &[], &[]);
    scratch.racewit(&["run", "--confirm", "--max-time", "0"], &java).says("its time ran out");
}

#[test]
fn two_tasks_that_one_worker_ran_race_once_another_gets_the_second() {
    let (scratch, java) = prepare(17, "verdicts/OneWorkerTwoTasks", &[], &[]);
    scratch.racewit(&["run"], &java).has_status(0);
    scratch.racewit(&["run", "--confirm"], &java).has_status(FOUND).says("Data race on OneWorkerTwoTasks.data");
    assert!(scratch.findings().iter().all(|finding| finding["status"] == "reproduced"));
}

#[test]
fn a_lock_that_is_seen_free_is_held_for_longer() {
    let (scratch, java) = prepare(21, "verdicts/SeenWhileLocked", &[], &[]);
    scratch.racewit(&["run", "--confirm"], &java).has_status(FOUND).says("is held up before this step");
    scratch.racewit(&["replay", &scratch.witness(&scratch.findings()[0])], &java).has_status(1);
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn each_published_bug_is_shown_to_fail_and_its_fix_is_not() {
    for folder in fs::read_dir(programs("published")).unwrap() {
        let program = Program::new(&folder.unwrap().path().join("Driver.java"));
        for (label, fails) in [("jars", true), ("fixed", false)] {
            let (scratch, jars) = (Scratch::default(), program.labels(label)[0].split(',').collect::<Vec<_>>());
            let run = scratch.racewit(&["run", "--confirm"], &program.compile_with(&Jdk::new(17), &scratch, &jars));
            assert_eq!(scratch.findings().iter().any(|it| it["status"] == "fails"), fails, "{jars:?}: {}", run.stderr);
        }
    }
}
