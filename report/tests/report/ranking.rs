//! What comes first in a report, and what is folded away.

use racewit_report::{Confirmation, Finding, Format, Source, Status};
use racewit_trace::Kind;

use crate::support::{access, plain_text, race, rendered, report, variables};

#[test]
fn failures_come_first_then_own_code_then_dependencies_then_the_harmless() {
    let mut report = report([
        Finding { benign: Some("lazy".into()), ..race("a.Own.hash", "a.Own.hashCode:1", "a.Own.hashCode:2") },
        race("b.Library.size", "b.Library.f:1", "b.Library.g:2"),
        race("c.Library.viaOwn", "b.Library.f:3", "a.Own.g:4"),
        Finding { status: Some(Status::Fails), ..race("d.Library.broken", "b.Library.f:5", "b.Library.g:6") },
    ]);
    report.sources.insert("a/Own.java".into(), Source::default());
    report.arrange();
    assert_eq!(variables(&report.findings), ["d.Library.broken", "c.Library.viaOwn", "b.Library.size", "a.Own.hash"]);
}

#[test]
fn the_findings_on_one_variable_stay_together_and_only_the_first_are_printed_in_full() {
    let failing = Finding { status: Some(Status::Fails), ..race("A.y", "A.f:9", "A.g:9") };
    let others = (1..4).map(|line| race("A.y", &format!("A.f:{line}"), "A.g:9"));
    let report = report(others.chain([race("A.x", "A.f:1", "A.g:2"), failing]));
    assert_eq!(variables(&report.findings), ["A.y", "A.y", "A.y", "A.y", "A.x"]);
    let text = plain_text(&report);
    assert_eq!(text.matches("Data race on A.y").count(), 2, "{text}");
    assert!(text.contains("2 more findings on A.y:"), "{text}");
}

fn replayed_read(variable: &str, status: Status, summary: &str) -> Finding {
    Finding {
        status: Some(status),
        confirmation: Some(Confirmation { summary: summary.into(), ..Confirmation::default() }),
        ..Finding::new(Kind::Nondeterminism, Some(variable.into()), vec![access("main", "A.f:1")])
    }
}

#[test]
fn varying_reads_that_did_no_harm_fold_into_one_line() {
    let passing = |variable| replayed_read(variable, Status::Reproduced, Confirmation::PASSES);
    let text = plain_text(&report([passing("A.x"), passing("A.y"), replayed_read("A.z", Status::Fails, "Throws.")]));
    assert!(text.contains("racewit: 2 varying values did no harm in replay: A.x, A.y\n"), "{text}");
    assert_eq!(text.matches("Varying read of").count(), 1, "{text}");
}

#[test]
fn a_replay_that_fails_as_the_recorded_run_did_is_not_called_harmless() {
    let report = report([replayed_read("A.x", Status::Reproduced, "Replayed, and it fails as before.")]);
    let text = plain_text(&report);
    assert!(!text.contains("no harm") && text.contains("it fails as before"), "{text}");
    assert!(rendered(&report, Format::Sarif).contains(r#""level": "error""#));
    assert!(rendered(&report, Format::Html).contains(r#""section":"Findings""#));
}

#[test]
fn thousands_of_findings_do_not_flood_the_terminal() {
    let text = plain_text(&report((0..3000).map(|n| race(&format!("A.x{n}"), "A.f:1", "A.g:2"))));
    assert!(text.lines().count() < 1000);
    assert!(text.contains("2,950 more findings:") && text.contains("Found 3,000 data races."), "{text}");
}
