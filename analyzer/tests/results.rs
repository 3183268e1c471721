//! What an analysis says about its findings, and how options and limits bear on it.

use std::time::Duration;

use racewit_analyzer::{Analysis, Control, Engine, Finding, Hold, Only, Options, Progress, Want, Why, Writes, analyze};
use racewit_trace::{EventId, Kind, LockId, ThreadId, Trace, text};

const TWO_RACES: &str = "A|w(shop.Cart.count)|a1 B|r(shop.Cart.count)|b1 A|w(discount)|a2 B|w(discount)|b2";

#[test]
fn a_witness_has_only_what_the_finding_needs() {
    let trace = trace("C|w(z)|1 A|w(y)|2 C|w(z)|3 A|acq(l)|4 A|w(x)|5 A|rel(l)|6 B|acq(l)|7 B|rel(l)|8 B|w(x)|9");
    for engine in [Engine::Auto, Engine::Smt] {
        let finding = only_finding(&trace, Options { engine, ..Options::default() });
        assert_eq!(finding.events, [EventId(4), EventId(8)]);
        assert_eq!(finding.schedule, [(ThreadId(1), 1), (ThreadId(2), 2), (ThreadId(1), 1)], "{engine:?}");
    }
}

#[test]
fn a_long_witness_does_not_switch_threads_for_what_is_not_shared() {
    let trace = trace("A|w(a)|1 B|r(c)|2 A|r(c)|3 B|vw(f)|4|1 A|vr(f)|5|1 B|w(b)|6 A|w(x)|7 B|w(x)|8");
    let schedule = |long_trace| only_finding(&trace, Options { long_trace, ..Options::default() }).schedule;
    let (a, b) = (ThreadId(0), ThreadId(1));
    assert_eq!(schedule(usize::MAX), [(a, 1), (b, 1), (a, 1), (b, 1), (a, 1), (b, 1)]);
    assert_eq!(schedule(0), [(a, 2), (b, 3), (a, 1)]);
}

#[test]
fn a_race_is_shown_by_its_earliest_read_against_a_write() {
    let trace = trace("A|w(x)|1|1 B|w(x)|1|1 A|r(x)|1 B|w(x)|1|1 A|r(x)|1");
    assert_eq!(only_finding(&trace, Options::default()).events, [EventId(1), EventId(2)]);
}

#[test]
fn a_race_names_the_locks_held_and_the_usual_one() {
    let trace = trace("A|acq(l)|1 A|w(x)|2 A|w(x)|2 A|rel(l)|3 B|w(x)|4");
    let finding = only_finding(&trace, Options::default());
    assert_eq!(finding.held, [vec![Hold { lock: LockId(0), shared: false, acquire: EventId(0) }], vec![]]);
    assert_eq!(finding.usual_lock, Some(LockId(0)));
}

#[test]
fn a_deadlock_says_what_each_thread_wants() {
    let trace = trace("B|acq(l)|1 B|rel(l)|2 A|acq(l)|3 A|join(B)|4 A|rel(l)|5");
    let finding = only_finding(&trace, Options::default());
    assert_eq!((finding.kind, finding.events), (Kind::Deadlock, vec![EventId(0), EventId(3)]));
    assert_eq!(finding.wants, [Want::Lock(LockId(0)), Want::End(ThreadId(0))]);
}

#[test]
fn a_deadlock_can_have_many_threads() {
    let philosopher = |seat: usize| {
        let right = (seat + 1) % 200;
        format!("P{seat}|acq(f{seat})|1 P{seat}|acq(f{right})|2 P{seat}|rel(f{right})|3 P{seat}|rel(f{seat})|4 ")
    };
    let trace = trace(&(0..200).map(philosopher).collect::<String>());
    assert_eq!(only_finding(&trace, Options { budget: Duration::MAX, ..Options::default() }).events.len(), 200);
}

#[test]
fn a_lost_wakeup_lists_the_waiter_and_then_who_else_is_blocked() {
    let trace = trace("A|acq(l)|1 A|wait(l)|2 B|acq(l)|3 B|notify(l)|4 B|rel(l)|5 A|wake(l)|6 A|rel(l)|7 C|join(A)|8");
    let finding = only_finding(&trace, Options::default());
    assert_eq!((finding.kind, finding.events), (Kind::LostWakeup, vec![EventId(5), EventId(7)]));
    assert_eq!(finding.wants, [Want::Signal, Want::End(ThreadId(0))]);
}

#[test]
fn a_varying_value_comes_with_both_writes() {
    let trace = trace("A|vw(x)|1|1 B|vr(x)|2 C|vw(y)|3|1 D|vw(y)|4|2");
    let writes = |kind| only_finding(&trace, Options { kinds: vec![kind], ..Options::default() }).writes;
    assert_eq!(writes(Kind::Nondeterminism), Some(Writes { recorded: Some(EventId(0)), other: None }));
    assert_eq!(writes(Kind::FinalState), Some(Writes { recorded: Some(EventId(3)), other: Some(EventId(2)) }));
}

#[test]
fn only_narrows_by_variable_and_by_location() {
    let trace = trace(TWO_RACES);
    let found = |variables: &[&str], locations: &[&str]| {
        let [variables, locations] =
            [variables, locations].map(|names| names.iter().map(|&name| name.into()).collect());
        let findings = run(&trace, Options { only: Only { variables, locations }, ..Options::default() }).findings;
        findings.iter().map(|finding| trace.variable_name(finding.variable.unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(found(&["count"], &[]), ["shop.Cart.count"]);
    assert_eq!(found(&[], &["b2"]), ["discount"]);
    assert_eq!(found(&[], &["a1", "b1"]), ["shop.Cart.count"]);
    assert_eq!(found(&[], &["a1", "b2"]), [""; 0]);
}

#[test]
fn what_is_not_reached_in_time_is_undecided() {
    let trace = trace(TWO_RACES);
    let reasons = |analysis: Analysis| analysis.undecided.iter().map(|it| it.why).collect::<Vec<_>>();
    assert_eq!(reasons(run(&trace, Options { budget: Duration::ZERO, ..Options::default() })), [Why::Budget; 2]);
    let no_time = Options { time_limit: Some(Duration::ZERO), ..Options::default() };
    assert_eq!(reasons(run(&trace, no_time)), [Why::TimeLimit; 2]);
    let control = Control::default();
    control.cancel();
    assert_eq!(reasons(analyze(&trace, &Options::default(), &control)), [Why::Cancelled; 2]);
    assert_eq!(control.progress(), Progress { candidates: 2, finished: 2, findings: 0 });
}

#[test]
fn a_formula_too_large_for_the_solver_costs_one_candidate() {
    let sections = "C|acq(l)|5 C|rel(l)|6 D|acq(l)|5 D|rel(l)|6 ".repeat(1000);
    let trace = trace(&format!("A|w(near)|1 B|w(near)|2 A|w(far)|3 {sections} B|w(far)|4"));
    let analysis = run(&trace, Options { engine: Engine::Smt, budget: Duration::MAX, ..Options::default() });
    assert_eq!(analysis.findings.iter().map(|it| it.events[0]).collect::<Vec<_>>(), [EventId(0)]);
    assert_eq!(
        analysis.undecided.iter().map(|it| (it.events[0], it.why)).collect::<Vec<_>>(),
        [(EventId(2), Why::Solver)]
    );
}

#[test]
fn the_solver_finds_a_race_in_a_slice_of_a_long_trace() {
    let chatter = "A|acq(l)|1 A|vw(v)|2 A|rel(l)|3 B|acq(l)|4 B|vr(v)|5 B|rel(l)|6 A|w(p)|7 A|w(p)|7 ".repeat(2000);
    let trace =
        trace(&format!("{chatter} A|acq(m)|8 A|w(x)|9 A|rel(m)|10 B|acq(m)|11 B|rel(m)|12 B|w(x)|13 {chatter}"));
    let options = Options { engine: Engine::Smt, budget: Duration::MAX, ..Options::default() };
    assert_eq!(only_finding(&trace, options).events, [EventId(16_001), EventId(16_005)]);
}

#[test]
fn the_funnel_counts_what_each_step_removes() {
    let trace = trace(
        "A|w(forked)|1 A|fork(B)|2 B|w(forked)|3 A|acq(l)|4 A|w(locked)|5 A|rel(l)|6 B|acq(l)|7 B|w(locked)|8 \
         B|rel(l)|9 A|w(racy)|10 B|w(racy)|11 B|w(private)|12",
    );
    let stats = run(&trace, Options::default()).stats;
    assert_eq!((stats.threads, stats.events, stats.variables, stats.shared_variables), (2, 12, 4, 3));
    let races = &stats.funnels[0];
    assert_eq!((races.candidates, races.after_locks, races.after_ordering, races.witnesses), (3, 2, 1, 1));
}

/// A text trace with spaces between its lines.
fn trace(lines: &str) -> Trace {
    text::parse(lines.replace(' ', "\n").as_bytes()).unwrap()
}

fn run(trace: &Trace, options: Options) -> Analysis {
    analyze(trace, &options, &Control::default())
}

fn only_finding(trace: &Trace, options: Options) -> Finding {
    let Analysis { mut findings, undecided, .. } = run(trace, options);
    assert_eq!((findings.len(), undecided), (1, Vec::new()), "{findings:?}");
    findings.remove(0)
}
