//! Races on lazily initialised fields, across the runs that a report is merged from.

use racewit_report::{Action, Finding, Format, Status};
use racewit_trace::recorded::{Chunk, RecordKind};

use crate::recording::Run;
use crate::support::{plain_text, race, rendered, report};

/// The race of two writes in a getter.
fn writes(field: &str, is_harmless: bool) -> Finding {
    Finding { benign: is_harmless.then(|| "lazy".into()), ..race(field, "a.A.get:2", "a.A.get:2") }
}

/// The race of the getter's check with its write.
fn check(field: &str, is_harmless: bool) -> Finding {
    let mut race = Finding { benign: is_harmless.then(|| "lazy".into()), ..race(field, "a.A.get:1", "a.A.get:2") };
    race.events[0].op = Action::Read;
    race
}

fn harmless(findings: [Finding; 2]) -> usize {
    report(findings).findings.iter().filter(|finding| finding.benign.is_some()).count()
}

#[test]
fn the_race_of_two_writes_takes_the_verdict_of_the_race_with_the_check() {
    assert_eq!(harmless([check("a.A.x", false), writes("a.A.x", true)]), 0);
    assert_eq!(harmless([check("a.A.x", true), writes("a.A.x", false)]), 2);
    assert_eq!(harmless([check("a.A.x", false), writes("a.A.y", true)]), 1);
}

#[test]
fn no_race_is_harmless_beside_a_twin_that_fails() {
    assert_eq!(harmless([check("a.A.x", true), Finding { status: Some(Status::Fails), ..writes("a.A.x", false) }]), 0);
}

#[test]
fn the_harmless_races_of_one_class_are_a_group() {
    let report = report([
        check("a.A.x", true),
        writes("a.A.x", true),
        check("a.A.y", true),
        check("a.A.count", false),
        check("a.Alone.x", true),
    ]);
    let [group] = &report.lazy_groups()[..] else { panic!("not one group") };
    assert_eq!((group.title(), group.fields()), ("Lazy initialisation of 2 fields of a.A".into(), vec!["x", "y"]));
    assert_eq!(report.findings.iter().filter(|finding| group.contains(finding)).count(), 3);
}

#[test]
fn a_group_is_shown_once_in_place_of_its_findings() {
    let report = report([check("a.A.x", true), writes("a.A.x", true), check("a.A.y", true), check("a.A.count", false)]);
    let text = plain_text(&report);
    assert!(text.contains("racewit: Lazy initialisation of 2 fields of a.A  [3 findings]"), "{text}");
    assert!(text.contains("Found 4 data races"), "{text}");
    let (markdown, junit) = (rendered(&report, Format::Markdown), rendered(&report, Format::Junit));
    assert!(markdown.contains("| 3 findings | race | `x`, `y` | `a.A` | probably harmless |"), "{markdown}");
    assert!(junit.contains(r#"failures="2""#), "{junit}");
    for shown in [text, markdown, junit] {
        assert_eq!(shown.matches("a.A.x at A.java:1, A.java:2\n").count(), 1, "{shown}");
        assert!(shown.contains("Data race on a.A.count") && !shown.contains("Data race on a.A.x"), "{shown}");
    }
}

#[test]
fn an_object_whose_fields_are_all_final_is_harmless_to_publish_lazily() {
    const FORMAT: u64 = 9;
    let is_harmless = |prepare: fn(&mut Run)| {
        let mut run = Run::on("a.A.format La/Format;");
        prepare(&mut run);
        run.log(1, RecordKind::Read, ("a.A.get:1", 1), 0).log(1, RecordKind::Write, ("a.A.get:2", 1), FORMAT as i64);
        run.log(2, RecordKind::Read, ("a.A.get:1", 1), FORMAT as i64).report().findings[0].benign.is_some()
    };
    assert!(is_harmless(|run| run.chunks.push(Chunk::immutable_class("a.Format"))));
    assert!(!is_harmless(|run| run.chunks.push(Chunk::immutable_class("a.Other"))));
    assert!(!is_harmless(|run| {
        run.chunks.push(Chunk::immutable_class("a.Format"));
        run.share(FORMAT);
    }));
}
