//! What GitHub's code scanning asks of SARIF, beyond the standard.

use std::fs;

use racewit_report::{Format, Report, Source};
use serde_json::{Value, json};

use crate::support::{access, race, rendered, report, sample};

fn run(report: &Report) -> Value {
    serde_json::from_str::<Value>(&rendered(report, Format::Sarif)).unwrap()["runs"][0].take()
}

/// The file and line that the first result's alert is shown at.
fn alert(report: &Report) -> Value {
    let location = &run(report)["results"][0]["locations"][0]["physicalLocation"];
    json!([location["artifactLocation"]["uri"], location["region"]["startLine"]])
}

#[test]
fn an_accepted_finding_is_no_result_and_each_result_s_fingerprint_is_its_id() {
    let (sample, run) = (sample(), run(&sample()));
    let results = run["results"].as_array().unwrap().iter();
    let fingerprints: Vec<_> = results.map(|it| &it["partialFingerprints"]["primaryLocationLineHash"]).collect();
    assert_eq!(fingerprints, sample.findings.iter().map(|finding| finding.id.as_str()).collect::<Vec<_>>());
    assert!(run["invocations"].to_string().contains(&sample.accepted[0].id));
}

#[test]
fn a_result_with_no_known_file_or_line_has_a_physical_location() {
    let mut report = report([race("shop.Cart.count", "shop.Cart$Line.add:1", "shop.Cart.size:2")]);
    for frame in report.findings[0].events.iter_mut().flat_map(|event| &mut event.stack) {
        (frame.file, frame.line) = (None, None);
    }
    assert_eq!(alert(&report), json!(["shop/Cart.java", 1]));
    for event in &mut report.findings[0].events {
        (event.stack, event.location) = (Vec::new(), "17".into());
    }
    assert_eq!(alert(&report), json!(["a.trace", 1]));
    report.traces.clear();
    assert_eq!(alert(&report), json!(["unknown", 1]));
}

#[test]
fn a_race_in_a_dependency_is_shown_at_the_user_s_call() {
    let mut report = report([race("lib.Pool.size", "lib.Pool.grow:1", "lib.Pool.poll:2")]);
    report.findings[0].events[1].stack.extend(access("", "shop.Cart.add:41").stack);
    report.sources.insert("shop/Cart.java".into(), Source { path: "src/shop/Cart.java".into(), ..Source::default() });
    assert_eq!(alert(&report), json!(["src/shop/Cart.java", 41]));
}

#[test]
fn an_incomplete_run_is_uploaded_with_a_warning() {
    let mut report = sample();
    report.traces[0].incomplete = Some("the JVM was killed".into());
    let invocation = &run(&report)["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], true);
    let warning = &invocation["toolExecutionNotifications"][0];
    assert!(warning["level"] == "warning" && warning.to_string().contains("the JVM was killed"), "{warning}");
}

#[test]
fn paths_start_at_the_repository_s_root_also_in_a_saved_report() {
    let repository = tempfile::tempdir().unwrap();
    let build = repository.path().join("services/shop");
    fs::create_dir_all(build.join("src")).unwrap();
    fs::create_dir(repository.path().join(".git")).unwrap();
    fs::write(build.join("src/Cart.java"), "class Cart {\n  void add() { count++; }\n}").unwrap();
    let mut report = report([race("Cart.count", "Cart.add:2", "Cart.add:2")]);
    report.add_sources(&[build]);
    drop(repository);
    let saved = Report::parse(rendered(&report, Format::Json).as_bytes()).unwrap();
    assert_eq!(alert(&saved), json!(["services/shop/src/Cart.java", 2]));
}
