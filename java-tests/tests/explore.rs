//! `racewit explore`, on real JVMs. Every finding must replay with the command that was explored.

use std::collections::BTreeSet;
use std::fs;

use racewit_java_tests::{Ended, FOUND, Jdk, Program, Scratch, programs};
use serde_json::{Value, json};

/// A program that has been compiled in a folder of its own.
struct Subject {
    scratch: Scratch,
    java: Vec<String>,
}

impl Subject {
    fn new(name: &str, jdk: &Jdk) -> Self {
        let scratch = Scratch::default();
        let program = Program::new(&programs(&format!("{name}.java")));
        if program.has("library") {
            let api = programs("../../integrations/api/src/main/java/dev/racewit/Explore.java").display().to_string();
            scratch.run(&[&jdk.tool("javac"), "-d", "classes", &api]).has_status(0);
        }
        Self { java: program.compile(jdk, &scratch), scratch }
    }

    fn on_first_jdk(name: &str) -> Self {
        Self::new(name, &Jdk::all()[0])
    }

    fn explore(&self, options: &[&str]) -> Ended {
        let all = (!options.contains(&"--vary"))
            .then_some("--vary=arguments,properties,environment,random,clock,marked,schedules");
        self.scratch.racewit(&[&["explore"], all.as_slice(), options].concat(), &self.java)
    }

    fn replay(&self, finding: &Value) -> Ended {
        let replay = self.scratch.racewit(&["replay", &self.scratch.witness(finding)], &self.java);
        replay.says("reached the");
        replay
    }

    /// Explores until a run fails, and gives that finding.
    fn failure(&self, options: &[&str]) -> Value {
        let run = self.explore(&[&["--fail-fast"], options].concat());
        run.has_status(FOUND);
        let findings = self.scratch.findings();
        assert_eq!((findings.len(), &findings[0]["kind"]), (1, &json!("failure")), "{}", run.stderr);
        findings[0].clone()
    }

    fn exploration(&self) -> Value {
        self.scratch.report()["exploration"].clone()
    }

    fn runs(&self) -> u64 {
        self.scratch.report()["runs"].as_u64().expect("the report counts its runs")
    }
}

fn labelled_inputs(jdk: &Jdk) {
    for file in fs::read_dir(programs("inputs")).unwrap() {
        let program = Program::new(&file.unwrap().path());
        let subject = Subject::new(&format!("inputs/{}", program.name()), jdk);
        let run = subject.explore(&["--vary", "arguments,properties,environment,random,clock"]);
        let findings = subject.scratch.findings();
        run.has_status(if findings.is_empty() { 0 } else { FOUND });
        let expected: BTreeSet<&str> = program.labels("expect race").into_iter().collect();
        assert_eq!(subject.scratch.races(), Vec::from_iter(expected), "{}", run.stderr);
        let others: Vec<_> = findings.iter().map(|it| &it["kind"]).filter(|&kind| kind != "race").collect();
        assert_eq!(others, ["deadlock"][..usize::from(program.has("expect deadlock"))], "{}", run.stderr);
        for finding in &findings {
            subject.replay(finding).has_status(FOUND);
        }
    }
}

#[test]
fn inputs_lead_to_the_labelled_findings_on_the_oldest_jdk() {
    labelled_inputs(&Jdk::all()[0]);
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn inputs_lead_to_the_labelled_findings_on_later_jdks() {
    Jdk::all()[1..].iter().for_each(labelled_inputs);
}

#[test]
fn a_finding_names_its_inputs_and_the_search_says_that_it_is_complete() {
    let subject = Subject::on_first_jdk("inputs/LongBitMix");
    let run = subject.explore(&[]);
    run.has_status(FOUND).says("The inputs that lead there:").says("4 of 4 branches on 1 input").says("is complete.");
    assert_eq!(subject.scratch.findings()[0]["inputs"], json!({"argument 0": "1311862288862043072"}));
    assert_eq!(run.stdout, "2\n", "only the first run prints");
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn pruning_cuts_the_runs_and_keeps_the_coverage() {
    let subject = Subject::on_first_jdk("explored/FourOptions");
    subject.explore(&["--no-prune", "--max-runs", "100"]).has_status(0);
    let (all_runs, all) = (subject.runs(), subject.exploration());
    subject.explore(&["--max-runs", "100"]).has_status(0);
    let (fewer_runs, pruned) = (subject.runs(), subject.exploration());

    assert_eq!((all_runs, &all["pruned"]), (48, &json!(0)));
    assert!(fewer_runs <= 16 && pruned["pruned"] != 0, "{fewer_runs} runs, {pruned}");
    for (search, complete) in [(all, true), (pruned, false)] {
        assert_eq!(
            [&search["branches"], &search["uncovered"], &search["complete"]],
            [&json!(12), &json!([]), &json!(complete)]
        );
    }
}

#[test]
fn a_bug_behind_three_reads_in_a_row_is_found_and_replayed() {
    for jdk in Jdk::all() {
        let subject = Subject::new("explored/ThreeReads", &jdk);
        let failure = subject.failure(&[]);
        assert_eq!(failure["events"][0]["location"], "ThreeReads.java:12");
        subject.replay(&failure).has_status(FOUND).says("slipped through all three gates");
    }
}

#[test]
fn reads_that_were_changed_stay_changed() {
    let subject = Subject::on_first_jdk("explored/FourCustomers");
    let replay = subject.replay(&subject.failure(&["--max-runs", "200"]));
    assert!(replay.has_status(3).stdout.starts_with("BUG"));
}

#[test]
fn a_read_is_shown_each_value_that_it_can_see() {
    let subject = Subject::on_first_jdk("explored/MiddleValue");
    subject.replay(&subject.failure(&[])).says("saw phase 2");
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn the_search_through_a_spin_comes_to_an_end() {
    let subject = Subject::on_first_jdk("explored/Spinner");
    subject.explore(&[]).has_status(0);
    assert_eq!(subject.exploration()["stopped"], "finished");
}

#[test]
fn a_branch_that_only_another_schedule_reaches_is_solved_too() {
    let subject = Subject::on_first_jdk("explored/InputAndSchedule");
    let failure = subject.failure(&[]);
    assert_eq!(failure["inputs"], json!({"argument 0": "1234567"}));
    subject.replay(&failure).says("no entry for the key");
}

#[test]
fn a_run_that_hangs_is_a_failure() {
    let subject = Subject::on_first_jdk("explored/NeverCounted");
    let failure = subject.failure(&[]);
    assert_eq!(failure["events"][0]["location"], "NeverCounted.java:12");
    subject.replay(&failure).has_status(FOUND).says("\"main\" waits in CountDownLatch.await");
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn a_marked_value_fails_a_junit_test_and_keeps_to_its_range() {
    let subject = Subject::on_first_jdk("explored/MarkedTest");
    let failure = subject.failure(&["--vary", "marked"]);
    assert_eq!(failure["inputs"], json!({"marked size": "723"}));
    assert_eq!(failure["events"][0]["location"], "MarkedTest.java:22");
    assert!(subject.replay(&failure).has_status(1).stdout.contains("the size is unlucky"));
}

#[test]
fn threads_take_turns_first_in_first_out() {
    let expected = "main yields, idler begins, spinner begins, late sleeper begins, early sleeper begins, \
                    locker begins, waiter begins, early sleeper ends, late sleeper ends, main joins, spinner ends, \
                    locker ends, waiter ends, idler is interrupted\n";
    for jdk in Jdk::all() {
        let subject = Subject::new("explored/TakingTurns", &jdk);
        for _ in 0..3 {
            assert_eq!(subject.explore(&["--vary", "arguments"]).stdout, expected);
        }
    }
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn the_solver_computes_as_the_jvm_does() {
    let samples = [
        "-2147483648,-1,-9223372036854775808,-1,-1e30,3.5",
        "123456789,67,-987654321987654321,1000003,2147483648.5,-0.3",
        "-77777,-30,9007199254740993,-7,-12345.678,16777217",
    ];
    let mut subject = Subject::on_first_jdk("explored/Arithmetic");
    let java = subject.java.clone();
    for sample in samples {
        let words = java[1..].iter().map(String::as_str).chain(sample.split(',')).map(str::to_owned);
        subject.java = [java[0].clone(), format!("-Dgiven={sample}")].into_iter().chain(words).collect();
        subject.explore(&["--vary", "arguments", "--budget", "10m"]).has_status(0).says("is complete.");
        let uncovered = subject.exploration()["uncovered"].clone();
        assert!(uncovered.as_array().unwrap().contains(&json!("Arithmetic.java:49")), "{uncovered}");
    }
}

#[test]
fn a_program_does_not_notice_that_it_is_followed() {
    for jdk in Jdk::all() {
        for name in ["ExceptionTexts", "Mirrors", "StrictLoader"] {
            let subject = Subject::new(&format!("unnoticed/{name}"), &jdk);
            assert_eq!(subject.explore(&["--max-runs", "1"]).stdout, subject.scratch.run(&subject.java).stdout);
        }
    }
}

#[test]
fn what_cannot_be_modelled_is_counted() {
    let subject = Subject::on_first_jdk("explored/Unmodelled");
    let run = subject.explore(&[]);
    run.has_status(0).says("not followed through java.lang.Math.sqrt at Unmodelled.java:6").says("incomplete: 3 gaps");
    run.says("through java.lang.Integer.decode at Unmodelled.java:7").says("parsed from a part of argument 2");
    assert_eq!(subject.exploration()["complete"], false);
}

#[test]
fn the_budget_and_the_choice_of_inputs_are_kept_to() {
    let subject = Subject::on_first_jdk("inputs/TwelveBranches");
    for (options, runs, stopped, complete) in [
        (["--max-runs", "3"], 3, "runs", false),
        (["--max-time", "0s"], 1, "time", false),
        (["--vary", "random"], 1, "finished", false),
    ] {
        subject.explore(&options);
        let search = subject.exploration();
        assert_eq!(
            (subject.runs(), &search["stopped"], &search["complete"]),
            (runs, &json!(stopped), &json!(complete))
        );
    }
}

#[test]
fn a_failure_of_the_first_run_is_the_programs_own() {
    let mut subject = Subject::on_first_jdk("inputs/ArgArithmetic");
    subject.java.pop();
    subject.explore(&[]).has_status(1).says("ArrayIndexOutOfBoundsException");
    assert_eq!(subject.scratch.findings(), Vec::<Value>::new());
}
