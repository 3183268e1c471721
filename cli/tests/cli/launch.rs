//! How the agent is handed to a command. The commands here are shell scripts, so none loads it.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::support::{Ended, Project, finish, racy};

fn launched(project: &Project, arguments: &str) -> Ended {
    project.write("libracewit.so", "").write("java", "#!/bin/sh\nprintf '%s\\n' \"$@\" \"env: $JAVA_TOOL_OPTIONS\"\n");
    fs::set_permissions(project.path("java"), Permissions::from_mode(0o755)).unwrap();
    finish(project.command(arguments).env("RACEWIT_AGENT", "libracewit.so").env("JAVA_TOOL_OPTIONS", "-Xss2m"))
}

#[test]
fn java_gets_the_agent_as_its_first_argument() {
    let ended = launched(&Project::new(), "record --exclude org.a,org.b -- ./java Main");
    let lines: Vec<_> = ended.stdout.lines().collect();
    assert!(lines[0].starts_with("-agentpath:/") && lines[0].contains("exclude=org.a:org.b"), "{lines:?}");
    assert_eq!(lines[1..], ["Main", "env: -Xss2m"]);
}

#[test]
fn any_other_command_gets_it_beside_what_is_in_java_tool_options() {
    launched(&Project::new(), "record -- sh java test").prints("test\nenv: \"-agentpath:/").prints("\" -Xss2m\n");
}

#[test]
fn a_command_that_starts_no_jvm_is_not_called_clean() {
    let project = Project::new();
    project.write("a.std", racy("x")).racewit("analyze a.std").has_status(66);
    launched(&project, "run -- true").has_status(2).says("nothing was recorded");
    assert_eq!(project.found(), ["x"]);
    launched(&project, "run -- ./missing").has_status(2).says("cannot run ./missing");
}

#[test]
fn a_replay_that_no_jvm_answers_is_no_success() {
    let project = Project::new();
    let plan = r#"{"java": "17", "millis": 0, "places": [], "strands": [], "goal": []}"#;
    project.write("witness.json", format!(r#"{{"format": 1, "kind": "final-state", "plan": {plan}}}"#));
    launched(&project, "replay witness.json -- true").has_status(2).says("nothing was replayed");
    project.write("witness.json", r#"{"format": 1, "kind": "race", "schedule": []}"#);
    launched(&project, "replay witness.json -- true").has_status(2).says("witness of a text trace");
}

#[test]
fn a_missing_agent_is_named() {
    let project = Project::new();
    finish(project.command("run -- java").env("RACEWIT_AGENT", "gone.so"))
        .has_status(2)
        .says("RACEWIT_AGENT names gone.so");
}
