//! The analyzer against an exhaustive search, and its engines against each other, on seeded random traces.
//!
//! `RACEWIT_SEEDS=100 cargo test --release -p racewit-analyzer` runs a hundred times as many.

mod buffers;
mod exhaustive;
mod generator;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use exhaustive::{Key, Search};
use generator::{Shape, generate};
use racewit_analyzer::{Analysis, Control, Engine, Finding, Options, analyze};
use racewit_trace::{Kind, Trace};

#[test]
fn auto_finds_what_an_exhaustive_search_finds() {
    let mut kinds = BTreeMap::<Kind, usize>::new();
    for finding in seeds(600).flat_map(|seed| compare_with_search(seed, &small(seed), Engine::Auto)) {
        *kinds.entry(finding.kind).or_default() += 1;
    }
    assert!(kinds.len() == 5 && kinds.values().all(|&count| count > 20), "the traces are too tame: {kinds:?}");
    println!("{kinds:?}");
}

#[test]
fn smt_finds_what_an_exhaustive_search_finds() {
    for seed in seeds(60) {
        compare_with_search(seed, &small(seed), Engine::Smt);
    }
}

#[test]
fn the_screen_and_the_shortcut_change_no_finding() {
    let (mut cleared, mut shortened) = (0, 0);
    for seed in seeds(3000) {
        let trace = generate(seed, Shape { events: 10 + seed as usize % 30, ..Shape::small(seed) });
        let [plain, screened] = [usize::MAX, 0].map(|long_trace| {
            let options = Options { budget: Duration::MAX, long_trace, ..Options::default() };
            analyze(&trace, &options, &Control::default())
        });
        assert_same(seed, &trace, &keys(&trace, &screened), &keys(&trace, &plain));
        let (stats, races) = (&screened.stats, &screened.stats.funnels[0]);
        cleared += stats.shared_variables - stats.suspect_variables.unwrap();
        shortened += u64::from(races.witnesses > 0 && races.by_construction == races.instances);
    }
    assert!(cleared > 300 && shortened > 100, "the traces are too tame: {cleared} cleared, {shortened} shortened");
}

#[test]
fn counting_clears_no_buffer_that_can_logical_thread_a_thread() {
    let compare = |seed| compare_with_search(seed, &buffers::generate(seed, 3 + seed as usize % 2, 3), Engine::Auto);
    let stranded = seeds(1500).flat_map(compare).count();
    assert!(stranded > 100, "the buffers are too tame: {stranded} lost wake-ups");
}

#[test]
fn the_engines_agree_on_traces_of_many_threads() {
    for seed in seeds(10) {
        compare_engines(seed, Shape { events: 90, threads: 3 + seed as usize % 12, ..Shape::small(seed) });
    }
}

/// These are longer than the solver's first slice.
#[test]
fn the_engines_agree_on_long_traces() {
    for seed in seeds(2) {
        compare_engines(seed, Shape { events: 400, threads: 4, locations: None, sparse: true, ..Shape::small(seed) });
    }
}

fn compare_engines(seed: u64, shape: Shape) {
    let trace = generate(seed, shape);
    let [auto, smt] = [Engine::Auto, Engine::Smt].map(|engine| keys(&trace, &run(seed, &trace, engine)));
    assert!(!auto.is_empty(), "seed {seed} has nothing to agree on");
    assert_same(seed, &trace, &auto, &smt);
}

fn small(seed: u64) -> Trace {
    generate(seed, Shape::small(seed))
}

fn compare_with_search(seed: u64, trace: &Trace, engine: Engine) -> Vec<Finding> {
    let analysis = run(seed, trace, engine);
    let search = Search::new(trace);
    assert_same(seed, trace, &keys(trace, &analysis), &search.findings());
    for finding in &analysis.findings {
        assert!(search.proves(&finding.schedule, &key(trace, finding)), "seed {seed}: {finding:?}\n{}", listing(trace));
    }
    analysis.findings
}

fn run(seed: u64, trace: &Trace, engine: Engine) -> Analysis {
    let kinds = vec![Kind::Race, Kind::Deadlock, Kind::Nondeterminism, Kind::FinalState];
    let options = Options { kinds, engine, budget: Duration::MAX, ..Options::default() };
    let analysis = analyze(trace, &options, &Control::default());
    assert!(analysis.undecided.is_empty(), "seed {seed}: {:?}\n{}", analysis.undecided, listing(trace));
    assert_eq!(keys(trace, &analysis).len(), analysis.findings.len(), "seed {seed}: one finding is reported twice");
    analysis
}

fn assert_same(seed: u64, trace: &Trace, found: &BTreeSet<Key>, expected: &BTreeSet<Key>) {
    let (missed, extra) = (expected - found, found - expected);
    assert!(found == expected, "seed {seed}: missed {missed:?}, extra {extra:?}\n{}", listing(trace));
}

fn keys(trace: &Trace, analysis: &Analysis) -> BTreeSet<Key> {
    analysis.findings.iter().map(|finding| key(trace, finding)).collect()
}

fn key(trace: &Trace, finding: &Finding) -> Key {
    let events = if finding.kind == Kind::LostWakeup { &finding.events[..1] } else { &finding.events };
    Key::new(trace, finding.kind, finding.variable, events.iter().copied())
}

fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("RACEWIT_SEEDS").map_or(1, |factor| factor.parse().expect("RACEWIT_SEEDS is a number"))
}

fn listing(trace: &Trace) -> String {
    let events = trace
        .events()
        .map(|(id, event)| format!("{} T{} @{} {:?}\n", id.0, event.thread.0, event.location.0, event.op));
    format!("{:?}\n{:?} {:?}\n{}", trace.threads, trace.counters, trace.standoffs, events.collect::<String>())
}
