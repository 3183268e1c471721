//! Solvers that fail. Each is a shell script that stands in for `racewit solve`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::support::{Ended, Project, finish, racy};

/// Analyses two races with Z3 alone. Its first process runs `first`, and each later one `others`.
fn analyzed(first: &str, others: &str) -> (Project, Ended) {
    let project = Project::new();
    let script = format!("#!/bin/sh\nif mkdir started; then {first}; else {others}; fi\nexec \"$RACEWIT\" solve\n");
    project.write("solver", script).write("a.std", racy("x") + &racy("y"));
    fs::set_permissions(project.path("solver"), Permissions::from_mode(0o755)).unwrap();
    let mut command = project.command("analyze a.std --engine smt --budget 3s");
    let ended = finish(command.env("RACEWIT_SOLVER", "./solver").env("RACEWIT", env!("CARGO_BIN_EXE_racewit")));
    (project, ended)
}

#[test]
fn one_that_hangs_is_ended_and_costs_one_candidate() {
    let (project, ended) = analyzed("echo $$ > started/pid; exec sleep 1000", ":");
    ended.has_status(66).prints("its budget ran out").prints("Found 1 data race; 1 undecided.");
    assert!(!fs::exists(format!("/proc/{}", project.read("started/pid").trim())).unwrap());
}

#[test]
fn one_that_is_killed_is_replaced() {
    assert_eq!(analyzed("kill -KILL $$", ":").0.found(), ["x", "y"]);
}

#[test]
fn with_no_memory_for_any_the_candidates_are_listed_and_the_run_is_not_called_clean() {
    let (_, ended) = analyzed("ulimit -d 70000", "ulimit -d 70000");
    ended.has_status(0).prints("beyond the solver").prints("Nothing proved; 2 undecided.");
    assert_eq!(ended.stderr, "");
}
