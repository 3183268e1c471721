//! The rules of the output folder.

use crate::support::{CLEAN, Ended, Project, racy};

#[test]
fn a_new_analysis_replaces_the_old_results_and_nothing_else() {
    let project = Project::new();
    project.write("x.std", racy("x")).write("y.std", racy("y"));
    project.racewit("analyze x.std --format html,sarif,junit,markdown,text").has_status(66);
    let old = project.list("racewit-out/witnesses").remove(0);
    project.write("racewit-out/witnesses/0123456789ab.json", project.read(&format!("racewit-out/witnesses/{old}")));
    project.write("racewit-out/notes.txt", "mine").write("racewit-out/report.md", "mine too");

    project.racewit("analyze y.std").has_status(66);
    assert_eq!(project.found(), ["y"]);
    assert_eq!(project.list("racewit-out"), ["notes.txt", "report.html", "report.json", "report.md", "witnesses"]);
    let witnesses = project.list("racewit-out/witnesses");
    assert!(witnesses.len() == 2 && witnesses.contains(&"0123456789ab.json".into()) && !witnesses.contains(&old));
}

#[test]
fn a_file_of_the_user_s_is_not_overwritten() {
    let project = Project::new();
    project.write("a.std", CLEAN).write("report.html", "<h1>Coverage</h1>");
    project.racewit("analyze a.std --out .").has_status(2).says("report.html was not written by racewit");
    assert_eq!(project.read("report.html"), "<h1>Coverage</h1>");
}

#[test]
fn a_failed_analysis_leaves_the_earlier_report() {
    let project = Project::new();
    project.write("a.std", CLEAN).racewit("analyze a.std").has_status(0);
    project.write("a.std", "nonsense").racewit("analyze a.std").has_status(2);
    assert_eq!(project.list("racewit-out"), ["report.html", "report.json"]);
}

#[test]
fn jvms_that_run_at_the_same_time_are_merged_and_an_earlier_one_is_not() {
    let project = Project::new();
    project.write("old.std", racy("old")).racewit("analyze old.std --merge").has_status(66);
    let_the_file_clock_tick(&project);
    let variables = ["a", "b", "c", "d", "e", "f"];
    for variable in variables {
        project.write(&format!("{variable}.std"), racy(variable));
    }
    let analyses =
        variables.map(|variable| project.command(&format!("analyze {variable}.std --merge")).spawn().unwrap());
    for analysis in analyses {
        Ended::from(analysis.wait_with_output().unwrap()).has_status(66).prints("Found 1 data race.");
    }
    assert_eq!(project.found(), variables);
    assert_eq!(project.list("racewit-out/witnesses").len(), variables.len());
}

#[test]
fn jvms_with_one_run_name_are_merged_though_one_follows_the_other() {
    let project = Project::new();
    project.write("nightly-1.trace", racy("a")).racewit("analyze nightly-1.trace --merge").has_status(66);
    let_the_file_clock_tick(&project);
    project.write("nightly-2.trace", CLEAN).racewit("analyze nightly-2.trace --merge").has_status(0);
    assert_eq!(project.found(), ["a"]);
}

#[test]
fn a_saved_report_cannot_have_another_file_copied_or_removed() {
    let project = Project::new();
    project.write("a.std", racy("x")).write("private.txt", "private").racewit("analyze a.std").has_status(66);
    let mut report = project.report();
    report["findings"][0]["witness"] = "../private.txt".into();
    project.write("racewit-out/report.json", report.to_string()).racewit("report --out merged").has_status(66);
    assert!(project.read(&format!("merged/witnesses/{}", project.list("merged/witnesses")[0])).contains("schedule"));
    project.write("a.std", CLEAN).racewit("analyze a.std").has_status(0);
    assert_eq!(project.read("private.txt"), "private");
}

/// Files are stamped by a coarser clock than the system's. This waits until a new one is stamped later than now.
fn let_the_file_clock_tick(project: &Project) {
    let now = std::time::SystemTime::now();
    while project.write("tick", "tock").path("tick").metadata().unwrap().modified().unwrap() <= now {}
}
