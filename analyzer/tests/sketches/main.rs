//! A sketch that settles a run finds what its whole trace does, and its witnesses replay.

mod replay;
mod run;

use std::collections::BTreeSet;

use racewit_analyzer::{Analysis, Control, Options, analyze, try_analyze};
use racewit_trace::recorded::Recording;
use racewit_trace::{Kind, LocationId, Trace};
use run::Run;

#[test]
fn a_sketch_changes_no_finding() {
    let seeds = 2000 * std::env::var("RACEWIT_SEEDS").map_or(1, |factor| factor.parse().unwrap());
    let (mut replayed, mut unsettled) = (0, 0);
    for seed in 0..seeds {
        let run = Run::generate(seed);
        let file = run.save();
        let sketch = Recording::open_sketch(file.path(), u64::MAX, 2).unwrap();
        let Some(settled) = try_analyze(&sketch.trace, &Options::default(), &Control::default()) else {
            unsettled += 1;
            continue;
        };
        let whole = Recording::open(file.path(), u64::MAX).unwrap();
        let expected = analyze(&whole.trace, &Options::default(), &Control::default());
        assert_eq!(findings(&sketch.trace, &settled), findings(&whole.trace, &expected), "seed {seed}");
        for finding in settled.findings.iter().filter(|_| sketch.trace.is_sketch) {
            let plan = sketch.plan(finding.kind, &finding.events, &finding.schedule);
            (0..4).for_each(|order| assert_eq!(replay::force(&run, &plan, order), Ok(()), "seed {seed}"));
            replayed += u64::from(!sketch.trace.ties.is_empty());
        }
    }
    assert!(replayed > seeds / 20 && unsettled > seeds / 10, "{replayed} replayed, {unsettled} not settled");
}

fn findings(trace: &Trace, analysis: &Analysis) -> BTreeSet<(Kind, BTreeSet<String>)> {
    assert_eq!(analysis.undecided, []);
    let name = |location: LocationId| trace.location_name(location).to_owned();
    let places = |events: &[_]| events.iter().map(|&event| name(trace.event(event).location)).collect();
    analysis.findings.iter().map(|finding| (finding.kind, places(&finding.events))).collect()
}
