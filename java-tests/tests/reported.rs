//! What reports say of recorded runs: which races are harmless, and what the HTML page shows.

use std::env;

use racewit_java_tests::{Browser, FOUND, Jdk, Program, Scratch, built, programs};
use serde_json::{Value, json};

fn run(name: &str, options: &[&str], arguments: &[&str]) -> Scratch {
    let scratch = Scratch::default();
    let mut java = Program::new(&programs(&format!("reported/{name}.java"))).compile(&Jdk::new(17), &scratch);
    java.extend(arguments.iter().map(|&argument| argument.to_owned()));
    scratch.racewit(&[&["run"], options].concat(), &java).has_status(FOUND);
    scratch
}

/// For each finding, whether it is called harmless.
fn harmless(scratch: &Scratch) -> Vec<bool> {
    scratch.findings().iter().map(|finding| finding["benign"] != Value::Null).collect()
}

fn page(scratch: &Scratch) -> Browser {
    let mut browser = Browser::new(1280, 800);
    browser.open(&scratch.path("racewit-out/report.html"), "");
    browser
}

#[test]
fn a_lost_update_is_no_lazy_initialisation() {
    assert_eq!(harmless(&run("LostUpdate", &[], &[])), [false, false]);
}

#[test]
fn a_cached_number_is_harmless_also_where_a_replay_has_both_threads_compute_it() {
    assert_eq!(harmless(&run("CachedHash", &["--confirm"], &[])), [true, true]);
}

#[test]
fn a_lazy_initialisation_that_changes_something_else_is_not_harmless() {
    assert!(!harmless(&run("CountedLabel", &[], &[])).contains(&true));
}

#[test]
fn lazily_made_formatters_are_one_harmless_entry() {
    let scratch = run("LazyFormatters", &[], &[]);
    assert_eq!(scratch.races(), ["LazyFormatters.date", "LazyFormatters.year"]);
    assert!(!harmless(&scratch).contains(&false), "{:?}", harmless(&scratch));
    let entries = page(&scratch).value("all('#list a').map(it => it.firstChild.textContent)");
    assert_eq!(entries, json!(["Lazy initialisation of 2 fields of LazyFormatters"]));
}

#[test]
fn a_varying_read_has_its_own_value_in_each_order() {
    let scratch = run("LateWithdrawal", &["--check", "nondeterminism"], &[]);
    let mut browser = page(&scratch);
    assert_eq!(browser.value("text('#source b')"), "Thread-1: read LateWithdrawal.balance = 100 ");
    browser.press("o");
    assert_eq!(browser.value("text('#source b')"), "Thread-1: read LateWithdrawal.balance = 20 ");
}

#[test]
fn the_replay_command_runs_as_the_page_prints_and_copies_it() {
    let scratch = run("OddArguments", &[], &["two  spaces", "it's \"$HOME\" <b>&amp;", "", r"back\slash *"]);
    let mut browser = page(&scratch);
    let printed = browser.value("all('.command')[0].innerText");
    browser.click("#copy");
    assert_eq!(browser.value("navigator.clipboard.readText()"), printed);
    let path = format!("{}:{}", built("racewit").parent().unwrap().display(), env::var("PATH").unwrap());
    let replay = scratch.command(&["sh", "-c", printed.as_str().unwrap()]).env("PATH", path).output().unwrap();
    assert_eq!(replay.status.code(), Some(FOUND), "{printed}: {}", String::from_utf8_lossy(&replay.stderr));
}

#[test]
fn a_lazily_made_object_with_final_fields_is_harmless() {
    assert!(!harmless(&run("Prices", &[], &["lazy"])).contains(&false));
}

#[test]
fn a_map_is_named_by_its_field_and_a_replay_gives_the_true_callers() {
    let scratch = run("Prices", &["--confirm", "--format", "text"], &["map"]);
    let text = std::fs::read_to_string(scratch.path("racewit-out/report.txt")).unwrap();
    assert!(text.contains("Data race on Prices.cache") && !text.contains("warmUp"), "{text}");
    assert_eq!(text.matches("at Prices.sell(").count(), 2, "{text}");
}
