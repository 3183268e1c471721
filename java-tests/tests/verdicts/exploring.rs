//! What a search changes, and what it claims.

use racewit_java_tests::FOUND;

use crate::prepare;

#[test]
fn a_first_run_that_fails_is_a_finding_once_another_passes() {
    let (scratch, java) = prepare(17, "verdicts/FirstOrderFails", &[], &[]);
    scratch.racewit(&["explore"], &java).has_status(FOUND).says("In run 1, the program throws");
}

#[test]
fn arguments_are_left_alone_unless_they_are_named() {
    let (scratch, java) = prepare(17, "verdicts/ExploreFlipsDryRun", &[], &["--dry-run=true", "precious.txt"]);
    std::fs::write(scratch.path("precious.txt"), "").unwrap();
    scratch.racewit(&["explore"], &java).has_status(0).says("argument 0 was left alone").says("incomplete");
    assert!(scratch.path("precious.txt").exists());
    scratch.racewit(&["explore", "--vary", "arguments"], &java).has_status(0);
    assert!(!scratch.path("precious.txt").exists());
}

#[test]
fn a_search_that_has_kept_an_order_fixed_is_incomplete() {
    let (scratch, java) = prepare(17, "verdicts/DoneByNow", &[], &[]);
    scratch.racewit(&["explore"], &java).has_status(0).says("was not varied").says("The search is incomplete");
}
