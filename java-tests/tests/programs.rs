//! Holds racewit to the labels at the top of each program, which `java-tests/README.md` explains. Every finding
//! must replay, and no correct program may print anything else than it does without the agent.

use std::collections::BTreeSet;
use std::fs;

use libtest_mimic::{Arguments, Trial};
use racewit_java_tests::{FOUND, Jdk, Program, Scratch, programs};
use regex::Regex;
use serde_json::Value;

const GROUPS: [&str; 8] = ["core", "juc", "deadlock", "order", "jdk", "hot", "unnoticed", "libraries"];
/// `scripts/test-long` runs these.
const LONG_GROUPS: [&str; 2] = ["order", "libraries"];

const RECORDINGS: usize = 5;

fn main() {
    let mut trials = Vec::new();
    for group in GROUPS {
        for file in fs::read_dir(programs(group)).unwrap() {
            let path = file.unwrap().path();
            for jdk in jdks_for(&Program::new(&path)) {
                let program = Program::new(&path);
                let trial = Trial::test(format!("jdk{}::{group}::{}", jdk.version, program.name()), move || {
                    check(&program, &jdk);
                    Ok(())
                });
                trials.push(trial.with_ignored_flag(LONG_GROUPS.contains(&group)));
            }
        }
    }
    let mut arguments = Arguments::from_args();
    // The programs mostly sleep.
    arguments.test_threads.get_or_insert(std::thread::available_parallelism().map_or(2, |cores| cores.get() + 1));
    libtest_mimic::run(&arguments, trials).exit();
}

/// Each JDK that `RACEWIT_TEST_JDKS` lists. Without that, the programs are spread over the supported ones.
fn jdks_for(program: &Program) -> Vec<Jdk> {
    let oldest = program.labels("needs jdk").first().map_or(0, |version| version.parse().unwrap());
    let listed = std::env::var_os("RACEWIT_TEST_JDKS").is_some();
    let mut jdks = if listed { Jdk::all() } else { [17, 21, 25].map(Jdk::new).to_vec() };
    jdks.retain(|jdk| jdk.version >= oldest);
    if listed { jdks } else { vec![jdks.swap_remove(program.name().len() % jdks.len())] }
}

fn check(program: &Program, jdk: &Jdk) {
    let scratch = Scratch::default();
    let java = program.compile(jdk, &scratch);
    let varying = program.has("expect nondeterminism") || program.has("expect no nondeterminism");
    let kinds = if varying { "race,deadlock,nondeterminism" } else { "race,deadlock" };
    let confirm = program.has("harm").then_some("--confirm");
    let words: Vec<_> = ["run", "--check", kinds].into_iter().chain(confirm).collect();
    // A program with a bug can meet it while it is recorded.
    let is_faulty = ["expect race", "allow race", "expect nondeterminism", "harm"].iter().any(|it| program.has(it));
    let mut run = scratch.racewit(&words, &java);
    for _ in 1..RECORDINGS {
        if is_faulty && ![0, FOUND].contains(&run.status) {
            run = scratch.racewit(&words, &java);
        }
    }
    let findings = scratch.findings();
    run.has_status(if findings.is_empty() { 0 } else { FOUND });
    if confirm.is_some() {
        assert_eq!(findings[0]["status"], "fails", "{}", run.stderr);
    } else if !is_faulty {
        assert_eq!(run.stdout, scratch.run(&java).stdout, "the program noticed");
    }
    if !program.has("allow undecided") {
        assert_eq!(scratch.report()["undecided"], Value::Array(Vec::new()), "{}", run.stderr);
    }
    compare(program, &findings, &run.stderr);

    let is_thorough = program.has("harm") || std::env::var_os("RACEWIT_TEST_REPLAYS").is_some();
    let replayed = findings.iter().take(if is_thorough { usize::MAX } else { 1 });
    let harms: Vec<bool> = replayed.map(|finding| replay(&scratch, finding, &java, is_thorough)).collect();
    assert!(!program.has("harm") || harms.contains(&true), "no witness makes the program's own check fail");

    if program.has("fixed by") {
        let fixed = program.compile_with(jdk, &scratch, &program.labels("fixed by"));
        scratch.racewit(&["run", "--check", kinds], &fixed);
        let left = scratch.races();
        assert!(program.labels("expect race").iter().all(|race| !left.contains(&race.to_string())), "{left:?}");
    }
}

fn compare(program: &Program, findings: &[Value], report: &str) {
    let variables = |kind: &str| -> BTreeSet<&str> {
        findings
            .iter()
            .filter(|finding| finding["kind"] == kind)
            .filter_map(|finding| finding["variable"].as_str())
            .collect()
    };
    let (races, expected) = (variables("race"), BTreeSet::from_iter(program.labels("expect race")));
    let is_allowed = |race: &str| {
        let matches = |pattern: &&str| {
            Regex::new(&format!("^{}$", regex::escape(pattern).replace(r"\*", ".*"))).unwrap().is_match(race)
        };
        program.labels("allow race").iter().any(matches)
    };
    let unallowed: BTreeSet<&str> =
        races.into_iter().filter(|race| expected.contains(race) || !is_allowed(race)).collect();
    assert_eq!(unallowed, expected, "{report}");

    let stuck = findings.iter().any(|finding| finding["kind"] == "deadlock" || finding["kind"] == "lost-wakeup");
    assert_eq!(stuck, program.has("expect deadlock"), "{report}");

    let varying = variables("nondeterminism");
    assert!(varying.is_superset(&program.labels("expect nondeterminism").into_iter().collect()), "{report}");
    assert!(varying.is_empty() || !program.has("expect no nondeterminism"), "{report}");
}

/// Replays a finding in one order or in each, and gives whether one always fails the program's own check.
fn replay(scratch: &Scratch, finding: &Value, java: &[String], is_thorough: bool) -> bool {
    let times: usize = std::env::var("RACEWIT_TEST_REPLAYS").map_or(1, |times| times.parse().unwrap());
    let orders: &[&str] =
        if finding["kind"] == "race" && is_thorough { &["swapped", "recorded"] } else { &["swapped"] };
    let fails = |order: &str| {
        let run = scratch.racewit(&["replay", &scratch.witness(finding), "--order", order], java);
        let failed = run.status == 1 && run.stdout.lines().any(|line| line.starts_with("BUG"));
        let threw = run.stderr.contains("Exception in thread \"main\"");
        run.says("reached the").has_status(if failed || threw { 1 } else { FOUND });
        failed
    };
    orders.iter().filter(|order| (0..times).filter(|_| fails(order)).count() == times).count() > 0
}
