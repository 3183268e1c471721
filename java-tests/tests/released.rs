//! The files that each release saved still do what they did. `integrations/regression.rs` has the stored witnesses.

use std::fs;
use std::path::{Path, PathBuf};

use racewit_java_tests::{FOUND, Jdk, Program, Scratch};
use serde_json::Value;

/// Calls `test` with each release's folder, and with the program that it recorded.
fn for_each_release(test: impl Fn(&Scratch, &dyn Fn(&str) -> String, &[String])) {
    let home = Path::new(env!("CARGO_MANIFEST_DIR")).join("released");
    let entries = fs::read_dir(&home).unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<PathBuf> = entries.filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    for release in releases {
        let scratch = Scratch::default();
        let java = Program::new(&home.join("Till.java")).compile(&Jdk::new(17), &scratch);
        test(&scratch, &|name| release.join(name).display().to_string(), &java);
    }
}

fn findings_in(report: &str) -> Vec<Value> {
    serde_json::from_slice::<Value>(&fs::read(report).unwrap()).unwrap()["findings"].as_array().unwrap().clone()
}

fn ids(findings: &[Value]) -> Vec<&str> {
    let mut ids: Vec<_> = findings.iter().map(|finding| finding["id"].as_str().unwrap()).collect();
    ids.sort_unstable();
    assert_eq!(ids.len(), 2);
    ids
}

#[test]
fn its_trace_gives_the_findings_of_its_report() {
    for_each_release(|scratch, saved, _| {
        scratch.racewit(&["analyze", &saved("till.trace")], &[]).has_status(FOUND);
        assert_eq!(ids(&scratch.findings()), ids(&findings_in(&saved("report.json"))));
    });
}

#[test]
fn its_report_is_rendered_again() {
    for_each_release(|scratch, saved, _| {
        let rendered = scratch.racewit(&["report", &saved("report.json")], &[]);
        for id in ids(&findings_in(&saved("report.json"))) {
            assert!(rendered.stdout.contains(id), "{rendered:?}");
        }
    });
}

#[test]
fn its_witnesses_replay() {
    for_each_release(|scratch, saved, java| {
        for finding in findings_in(&saved("report.json")) {
            let witness = saved(finding["witness"].as_str().unwrap());
            scratch.racewit(&["replay", &witness], java).has_status(FOUND).says("reached the");
        }
    });
}

#[test]
fn its_baseline_and_suppressions_accept_the_same_findings_in_a_new_run() {
    for_each_release(|scratch, saved, java| {
        scratch.racewit(&["run", "--baseline", &saved("racewit-baseline.json")], java).has_status(0);
        assert_eq!(ids(scratch.report()["accepted"].as_array().unwrap()), ids(&findings_in(&saved("report.json"))));

        scratch.racewit(&["run", "--suppressions", &saved("suppressions.txt")], java).has_status(FOUND);
        assert_eq!((scratch.races().len(), scratch.findings().len()), (0, 1));
    });
}
