//! Suppressions, baselines and saved results, from the command line.

use std::fs;

use crate::support::{Project, racy};

#[test]
fn a_baseline_fails_the_build_only_on_new_findings() {
    let project = Project::new();
    project.write("a.std", racy("x")).racewit("analyze a.std").has_status(66);
    project.racewit("baseline").has_status(0).says("racewit-baseline.json");
    let moved = racy("x").replace("java:", "java:1").replace('T', "worker-");
    let analyze = "analyze a.std --baseline racewit-baseline.json";
    project.write("a.std", &moved).racewit(analyze).has_status(0).prints("No new findings; 1 accepted.");
    project.write("a.std", moved + &racy("y")).racewit(analyze).has_status(66);
    assert_eq!(project.found(), ["y"]);
}

#[test]
fn a_baseline_replaces_no_other_file() {
    let project = Project::new();
    project.write("a.std", racy("x")).racewit("analyze a.std").has_status(66);
    project.racewit("baseline --baseline a.std").has_status(2).says("only a baseline is replaced");
    assert_eq!(project.read("a.std"), racy("x"));
}

#[test]
fn suppressions_accept_findings_and_unused_ones_are_reported() {
    let project = Project::new();
    project.write("a.std", racy("x")).write("ok.txt", "race field=x reason=Fine.\nrace field=gone reason=Fixed.\n");
    project.racewit("analyze a.std --suppressions ok.txt").has_status(0).prints("ok.txt:2: race field=gone");
    assert_eq!(project.report()["accepted"][0]["acceptance"]["reason"], "Fine.");
    project
        .write("ok.txt", "\nrace field=x\n")
        .racewit("analyze a.std --suppressions ok.txt")
        .has_status(2)
        .says("ok.txt:2");
}

#[test]
fn shards_are_merged_and_rendered_without_their_traces() {
    let project = Project::new();
    project.write("1.std", racy("x") + &racy("y")).racewit("analyze 1.std --out one").has_status(66);
    project.write("2.std", racy("y") + &racy("z")).racewit("analyze 2.std --out two").has_status(66);
    ["1.std", "2.std"].into_iter().for_each(|trace| fs::remove_file(project.path(trace)).unwrap());

    project.racewit("report one two/report.json --format junit").has_status(66).prints(r#"failures="3""#);
    project.racewit("report one two --out racewit-out --format sarif,markdown").has_status(66);
    assert_eq!(project.found(), ["x", "y", "z"]);
    assert_eq!(project.list("racewit-out"), ["report.json", "report.md", "report.sarif", "witnesses"]);
    project.write("ok.txt", "* field=* reason=Later.").racewit("report --suppressions ok.txt").has_status(0);
}
