//! The baseline.

use std::fs;
use std::path::Path;

use racewit_report::{Baseline, Finding, Report, Rules};

use crate::support::{race, report, sample, variables};

fn against(baseline: Baseline, mut report: Report) -> Report {
    Rules { baseline: Some(baseline), ..Rules::default() }.apply(&mut report);
    report
}

#[test]
fn only_new_findings_count_after_lines_have_moved() {
    let baseline = Baseline::of(&report([race("A.x", "A.f:1", "A.g:2")]));
    let report = against(baseline, report([race("A.x", "A.f:11", "A.g:32"), race("A.y", "A.f:1", "A.g:2")]));
    assert_eq!((variables(&report.findings), variables(&report.accepted)), (vec!["A.y"], vec!["A.x"]));
}

#[test]
fn one_more_race_in_the_same_methods_is_new() {
    let baseline = Baseline::of(&report([race("A.x", "A.f:5", "A.g:9")]));
    let report = against(baseline, report([race("A.x", "A.f:4", "A.g:9"), race("A.x", "A.f:5", "A.g:9")]));
    assert_eq!(report.findings.iter().map(Finding::locations).collect::<Vec<_>>(), [["A.java:4", "A.java:9"]]);
}

#[test]
fn a_baseline_written_from_baselined_results_keeps_its_entries() {
    let baseline = Baseline::of(&report([race("A.x", "A.f:1", "A.g:2")]));
    let report = against(baseline.clone(), report([race("A.x", "A.f:1", "A.g:2")]));
    assert_eq!(report.verdict(), "No new findings; 1 accepted.");
    assert_eq!(Baseline::of(&report), baseline);
}

/// Teams commit these files, so a change to how ids are made would turn their builds red.
#[test]
fn the_saved_sample_still_accepts_the_findings_that_it_was_written_from() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/baseline.json");
    assert_eq!(against(Baseline::load(&path).unwrap(), sample()).findings, []);
    assert_eq!(Baseline::of(&sample()).to_json(), fs::read_to_string(path).unwrap());
}

#[test]
fn other_files_are_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, complaint) in [("", "is not a baseline"), (r#"{"format": 2, "baseline": []}"#, "has format 2")] {
        fs::write(&file, text).unwrap();
        assert!(format!("{:#}", Baseline::load(file.path()).unwrap_err()).contains(complaint));
    }
}
