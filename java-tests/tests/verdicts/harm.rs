//! Flags, inputs and secrets.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use racewit_java_tests::{FOUND, built};

use crate::prepare;

#[test]
fn class_archives_are_set_aside() {
    let (scratch, java) = prepare(25, "verdicts/Parent", &[], &["races"]);
    fs::write(scratch.path("flags"), "-Xshare:on").unwrap();
    for flag in ["-Xshare:on", "@flags", "-XX:AOTCache=missing.aot", "-XX:AOTMode=on"] {
        let run = scratch.racewit(&["run"], &[&java[..1], &[flag.to_owned()], &java[1..]].concat());
        assert_eq!(run.has_status(FOUND).says("is set aside").stdout.lines().count(), 1, "{}", run.stdout);
    }
}

#[test]
fn the_agent_owns_up_when_the_stack_runs_out() {
    let (scratch, java) = prepare(17, "verdicts/Overflows", &[], &[]);
    scratch.racewit(&["run"], &java).has_status(1).says("may be the cause");
}

#[test]
fn replays_get_the_same_input_and_the_rest_of_it_stays() {
    let (scratch, java) = prepare(17, "verdicts/HarmlessReadsInput", &[], &[]);
    let run = format!("{} run --confirm -- {}", built("racewit").display(), java.join(" "));
    for script in [format!("echo 5 | {run}"), format!("echo 5 >in; {run} <in")] {
        scratch.run(&["sh", "-c", &script]).has_status(FOUND).says("the program still passes");
    }
    let (scratch, java) = prepare(17, "core/RacyFlag", &[], &[]);
    let script = format!("echo unread | ({} run --confirm -- {}; cat)", built("racewit").display(), java.join(" "));
    assert!(scratch.run(&["sh", "-c", &script]).stdout.ends_with("unread\n"));
}

#[test]
fn no_finding_is_blamed_for_what_fails_in_any_second_run() {
    let (scratch, java) = prepare(17, "verdicts/HarmlessReadsInput", &[], &[]);
    fs::write(scratch.path("once"), "5").unwrap();
    let script =
        ["sh", "-c", &format!("{} <once; status=$?; : >once; exit $status", java.join(" "))].map(str::to_owned);
    scratch.racewit(&["run", "--confirm"], &script).has_status(FOUND).says("no finding is blamed");
    assert_eq!(scratch.findings()[0]["status"], "reproduced");
}

#[test]
fn reports_hold_no_secret_and_the_rest_is_private() {
    let (scratch, java) = prepare(17, "verdicts/Confidant", &["-Ddb.url=s3cret-url"], &["--token", "s3cret-token"]);
    let racewit = built("racewit").display().to_string();
    let own =
        ["env", "DB=s3cret-variable", &racewit, "run", "--confirm", "--format=html,sarif,junit,markdown,text", "--"];
    scratch.run(&[&own.map(str::to_owned)[..], &java].concat()).has_status(1).says("${db.url} ${DB} ${token}");
    for file in files_below(&scratch.path("racewit-out")) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        let is_shared = fs::metadata(&file).unwrap().permissions().mode() & 0o077 != 0;
        let is_private =
            file.extension().is_some_and(|it| it == "trace") || file.parent().unwrap().ends_with("witnesses");
        assert!(!is_shared || !is_private && !text.contains("s3cret") && !text.contains('€'), "{}", file.display());
    }
    let race = scratch.findings().into_iter().find(|finding| finding["kind"] == "race").unwrap();
    scratch
        .racewit(&["replay", &scratch.witness(&race)], &[])
        .has_status(1)
        .says("reached the race")
        .says("s3cret-url");
}

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_below(&path) } else { vec![path] }).collect()
}
