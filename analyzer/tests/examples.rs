//! The examples that the methods' papers argue from. `expected.json` has every finding of each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use racewit_analyzer::{Control, Engine, Finding, Options, analyze};
use racewit_trace::{Kind, Trace, text};

type Label = (Kind, Vec<String>);

#[test]
fn both_engines_find_exactly_what_is_expected() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/traces");
    let labels = std::fs::read(folder.join("expected.json")).unwrap();
    for (name, expected) in serde_json::from_slice::<BTreeMap<String, BTreeSet<Label>>>(&labels).unwrap() {
        let trace = text::read(folder.join(&name)).unwrap();
        for engine in [Engine::Auto, Engine::Smt] {
            let kinds = vec![Kind::Race, Kind::Deadlock, Kind::Nondeterminism];
            let analysis = analyze(&trace, &Options { kinds, engine, ..Options::default() }, &Control::default());
            let found: BTreeSet<_> = analysis.findings.iter().map(|finding| label(&trace, finding)).collect();
            assert_eq!((&found, analysis.undecided), (&expected, Vec::new()), "{name} with {engine:?}");
        }
    }
}

fn label(trace: &Trace, finding: &Finding) -> Label {
    let location = |&event| trace.location_name(trace.event(event).location).to_owned();
    let mut locations: Vec<_> = finding.events.iter().map(location).collect();
    locations.sort();
    (finding.kind, locations)
}
