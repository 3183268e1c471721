//! Races on lazily initialised fields, across the runs that a report is merged from.

use racewit_report::{Action, Finding, Status};

use crate::support::{race, report};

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
