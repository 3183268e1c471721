//! Results are replaced only by new ones.

use racewit_java_tests::FOUND;

use crate::prepare;

#[test]
fn a_mistake_leaves_the_earlier_results() {
    let (scratch, java) = prepare(17, "core/FieldKinds", &[], &[]);
    scratch.racewit(&["run"], &java).has_status(FOUND);
    let (findings, trace) = (scratch.findings(), scratch.trace());
    let variable = findings[0]["variable"].as_str().unwrap();
    let no_such_class = [&java[..java.len() - 1], &["FieldKind".to_owned()]].concat();
    scratch.racewit(&["run"], &["jaav".to_owned()]).has_status(2);
    scratch.racewit(&["run"], &no_such_class).has_status(1).says("the earlier results in racewit-out stay");
    scratch.racewit(&["record"], &no_such_class).has_status(1);
    scratch.racewit(&["run", "--include", "shopp"], &java).has_status(2);
    scratch.racewit(&["analyze", &trace, "--only", "Nothing.here"], &[]).has_status(2);
    scratch.racewit(&["analyze", &trace, "--only", variable], &[]).has_status(FOUND);
    assert!(findings.len() > 1);
    assert_eq!(scratch.findings(), findings);
    assert!(findings.iter().all(|finding| scratch.path(scratch.witness(finding)).exists()));

    scratch.racewit(&["run"], &java).has_status(FOUND);
    assert!(!std::fs::exists(trace).unwrap());
}
