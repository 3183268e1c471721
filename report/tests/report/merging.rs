//! Merging the reports of JVMs or shards.

use racewit_report::{Finding, Report, Status, Undecided, UnusedSuppression};

use crate::support::{race, report, variables};

#[test]
fn a_finding_of_several_shards_appears_once_with_its_worst_status() {
    let with = |status, witness: &str| Finding { status, witness: witness.into(), ..race("A.x", "A.f:1", "A.g:2") };
    let merged = Report::merge([
        report([with(Some(Status::Reproduced), "passes.json"), race("A.y", "A.f:3", "A.g:4")]),
        report([with(Some(Status::Fails), "fails.json")]),
        report([with(None, "untried.json")]),
    ]);
    assert_eq!(variables(&merged.findings), ["A.x", "A.y"]);
    assert_eq!(merged.findings[0].witness, "fails.json");
    assert_eq!(merged.coverage(), "Observed 6 threads, 27 events in 3 traces; nothing skipped.");
}

#[test]
fn a_candidate_stays_undecided_only_if_no_shard_proved_it() {
    let undecided =
        |Finding { kind, variable, events, .. }| Undecided { kind, variable, events, reason: "slow".into() };
    let (x, y) = (race("A.x", "A.f:1", "A.g:2"), race("A.y", "A.f:3", "A.g:4"));
    let doubtful = Report { undecided: vec![undecided(x.clone()), undecided(y.clone())], ..report([]) };
    let merged = Report::merge([doubtful.clone(), report([x]), doubtful]);
    assert_eq!(merged.undecided, [undecided(y)]);
}

#[test]
fn a_suppression_is_unused_only_if_no_shard_used_it() {
    let unused = |entry: &str| UnusedSuppression { at: "accepted.txt:1".into(), entry: entry.into() };
    let shard =
        |entries: &[&str]| Report { unused_suppressions: entries.iter().map(|it| unused(it)).collect(), ..report([]) };
    let merged = Report::merge([shard(&["race field=a", "race field=b"]), shard(&["race field=b"])]);
    assert_eq!(merged.unused_suppressions, [unused("race field=b")]);
}

#[test]
fn one_shard_that_was_cut_short_makes_the_whole_inconclusive() {
    let mut cut = report([]);
    cut.traces[0].incomplete = Some("cut short".into());
    assert_eq!(Report::merge([report([]), report([])]).verdict(), "No data races.");
    assert!(Report::merge([report([]), cut]).verdict().starts_with("Inconclusive"));
    assert!(Report::merge([]).verdict().starts_with("Inconclusive"));
}
