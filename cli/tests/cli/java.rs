//! Real JVMs, on the programs in `tests/programs`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::damage::WITNESS;
use crate::support::{Ended, Project, finish};

const SHOP: &str = "java -cp classes shop.Main";

/// Cargo builds no other package's library for these tests. This leaves it beside `racewit`.
static AGENT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_BIN_EXE_racewit")).parent().unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--workspace", "--lib"]);
    finish(cargo.args(folder.ends_with("release").then_some("--release"))).has_status(0);
    folder.join("libracewit.so")
});

/// A project with the programs' sources in `src` and their classes in `classes`.
fn compiled() -> Project {
    LazyLock::force(&AGENT);
    let project = Project::new();
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    finish(project.program("cp").arg("-R").arg(programs).arg("src")).has_status(0);
    let mains = ["shop/Main", "Behind", "Cycle", "Ending", "Idioms", "Registry", "StuckLater"]
        .map(|name| format!("src/{name}.java"));
    finish(project.program("javac").args(["-d", "classes", "-sourcepath", "src"]).args(mains)).has_status(0);
    project
}

/// The first finding on a variable, or with `""`, the first on none.
fn finding(project: &Project, variable: &str) -> Value {
    project.report()["findings"][project.found().iter().position(|found| found == variable).unwrap()].clone()
}

fn traces(project: &Project) -> Vec<String> {
    project.list("racewit-out").into_iter().filter(|name| name.ends_with(".trace")).collect()
}

#[test]
fn run_reports_in_order_with_sources_and_a_command_that_replays() {
    let project = compiled();
    let ended = project.racewit(&format!("run -- {SHOP}"));
    assert_eq!(ended.has_status(66).stdout, "paid\n");
    ended.says("at shop.Cart.discount(Cart.java:21)\n        total -= amount;").says("at lambda in shop.Main.main");
    ended.says("Thread \"promoter\" was started by \"main\"").says("Hold it at Cart.java:21 too.");
    let mut found = project.found();
    found.dedup();
    assert_eq!(found, ["", "shop.Cart.total", "shop.Cart.label"]);
    assert!(finding(&project, "shop.Cart.label")["benign"].as_str().unwrap().contains("lazy initialisation"));
    assert_eq!(finding(&project, "shop.Cart.total")["benign"], Value::Null);
    assert_eq!(project.report()["accepted"][0]["variable"], "shop.Stats.visits");

    let replay = ended.stderr.lines().find_map(|line| line.strip_prefix("  Replay: racewit ")).unwrap();
    project.racewit(replay).has_status(66);
    project.racewit(&replay.replace("shop.Main", "Ending return")).has_status(67);
}

#[test]
fn confirm_ranks_first_what_fails_and_blames_no_other_finding_for_it() {
    let project = compiled();
    let ended = project.racewit(&format!("run --confirm -- {SHOP}"));
    assert_eq!(ended.has_status(66).stdout, "paid\n");
    ended.says("| Exception in thread \"main\" java.lang.IllegalStateException: the total is");
    assert_eq!(finding(&project, "")["status"], "fails");
    assert_eq!(finding(&project, "shop.Cart.total")["status"], "fails");
    assert_eq!(finding(&project, "shop.Cart.label")["status"], "reproduced");
}

#[test]
fn confirm_finds_a_race_beyond_the_end_of_a_witness() {
    let project = compiled();
    project.racewit("run -- java -cp classes Behind").has_status(66);
    assert_eq!(project.found(), ["Behind.ready"]);
    project.racewit("run --confirm -- java -cp classes Behind").has_status(66);
    assert_eq!(project.found(), ["Behind.hidden", "Behind.ready"]);
    assert_eq!(finding(&project, "Behind.hidden")["status"], "reproduced");
}

#[test]
fn a_confirming_run_need_not_reach_all_that_only_names() {
    let project = compiled();
    project.write("less.sh", format!("java -cp classes Behind; if mkdir ran; then {SHOP}; fi"));
    project.racewit("run --confirm --check race --only ready --only hidden --only label -- sh less.sh");
    assert_eq!(project.found(), ["Behind.hidden", "Behind.ready", "shop.Cart.label"]);
}

#[test]
fn confirm_tells_a_hang_from_a_replay_that_leaves_the_schedule() {
    let project = compiled();
    let first_time = "if mkdir ran; then exec java -cp classes Behind; fi\n";
    project.write("strays.sh", format!("{first_time}java -cp classes Ending return"));
    project.racewit("run --confirm -- sh strays.sh").has_status(66).says("Not reproduced: ");
    assert_eq!(finding(&project, "Behind.ready")["status"], "predicted");

    let project = compiled();
    project
        .write("hangs.sh", r#"java -cp classes Behind; case "$JAVA_TOOL_OPTIONS" in *replay=*) exec sleep 1000; esac"#);
    project.racewit("run --confirm --check race --only ready --hang-after 5s -- sh hangs.sh").says("the program hangs");
    assert_eq!(finding(&project, "Behind.ready")["status"], "fails");
}

#[test]
fn a_replay_that_gets_stuck_says_where_in_one_sentence() {
    let project = compiled();
    let ended = project.racewit("run --confirm -- java -cp classes StuckLater");
    ended.has_status(66).says("Not reproduced: ").says("; it is at ");
    assert!(!ended.stderr.contains(r"\n"), "{}", ended.stderr);
}

#[test]
fn a_script_s_jvms_are_all_recorded_and_a_new_run_starts_afresh() {
    let project = compiled();
    project.write("both.sh", "java -cp classes Behind && cd classes && java Ending return");
    project.racewit("record -- sh both.sh").has_status(0);
    project.racewit("analyze racewit-out").has_status(66).prints("in 2 traces").prints("-- sh both.sh\n");
    let kept = project.path("racewit-out").join(&traces(&project)[0]);
    std::fs::copy(kept, project.path("racewit-out/keep.trace")).unwrap();

    project.racewit("run -- java -cp classes Ending return").has_status(0).says("No data races or deadlocks.");
    assert!(project.found().is_empty() && project.list("racewit-out/witnesses").is_empty());
    assert_eq!(traces(&project).len(), 2);
    project.racewit("dump racewit-out/keep.trace").has_status(0).prints("main#");
}

#[test]
fn the_program_s_own_status_wins() {
    let project = compiled();
    project.racewit("run -- java -cp classes Ending exit").has_status(3).says("exits with status 3");
    assert_eq!(project.report()["findings"][0]["kind"], "failure");
}

#[test]
fn a_jvm_that_is_killed_is_not_called_clean() {
    let project = compiled();
    project.racewit("run -- java -cp classes Ending kill").has_status(137).says("Inconclusive");
    project.racewit("analyze racewit-out").has_status(2).prints("Inconclusive");
}

#[test]
fn the_bare_agent_takes_suppressions_and_leaves_only_the_last_run() {
    let project = compiled();
    let java = |options: &str| -> Ended {
        let agent = format!("-agentpath:{}=exitcode=9{options}", AGENT.display());
        finish(project.program("java").args([&agent, "-cp", "classes", "Behind"]))
    };
    java("").has_status(9).says("-- java -cp classes Behind\n");
    project.write("ok.txt", "race field=Behind.ready reason=Either is fine.");
    java(",suppressions=ok.txt").has_status(0).says("1 accepted");
    assert!(project.found().is_empty());
    assert_eq!(traces(&project).len(), 1);
}

#[test]
fn a_lambda_that_outlives_its_lock_is_explained() {
    let ended = compiled().racewit("run -- java -cp classes Registry");
    ended.has_status(66).says("can miss elements or throw ConcurrentModificationException");
    ended.says("took it at Registry.java:11, but let it go at Registry.java:12 before the lambda at Registry.java:12");
    ended.says("frames in the JDK)\n    at java.util.stream.ReferencePipeline.toList");
    assert!(!ended.stderr.contains("initialiser") && !ended.stderr.contains("other step"), "{}", ended.stderr);
}

#[test]
fn a_cycle_of_initialisers_names_its_classes() {
    let ended = compiled().racewit("run -- java -cp classes Cycle");
    ended.has_status(66).says("Thread \"other\" needs Cycle$Right, which \"main\" is initialising");
    ended.says("Thread \"main\" needs Cycle$Left, which \"other\" is initialising").says("need each other");
}

#[test]
fn the_saved_witness_still_replays() {
    let arguments = format!("replay witness.json --order recorded -- {SHOP}");
    compiled().write("witness.json", WITNESS).racewit(&arguments).has_status(66);
}

#[test]
fn known_idioms_get_their_cures_and_lazy_init_is_honoured() {
    let project = compiled();
    let ended = project.racewit("run -- java -cp classes Idioms");
    ended.has_status(66).says("This is double-checked locking").says("only for reading. Take its write lock");
    ended.says("can lose elements or corrupt it. Guard it with one lock, or use CopyOnWriteArrayList.");
    let accepted = &project.report()["accepted"][0];
    assert_eq!([&accepted["variable"], &accepted["acceptance"]["reason"]], ["Idioms.cached", "@LazyInit"]);
}
