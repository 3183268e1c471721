//! Reading text traces.

use racewit_trace::text::{Error, MAX_LINE, Problem, parse};
use racewit_trace::witness::Witness;
use racewit_trace::{Event, EventId, Kind, Mode, Op, Patience, ThreadId, Trace};

const SAMPLE: &str = "\
# a comment
main|w(x)|A.java:1|one
main|fork(worker)|A.java:2
worker|begin(0)|0
worker|acq(lock)|B.java:1
worker|vr(x)|B.java:2|one
worker|wait(lock)|B.java:3|timed
worker|wake(lock)|B.java:3
worker|notifyall(lock)|B.java:4
worker|rel(lock)|B.java:5
main|join(worker)|A.java:3
";

#[test]
fn reads_events_with_their_names_and_values() {
    let trace = read(SAMPLE);
    assert_eq!(trace.len(), 9);
    let Event { thread, op: Op::Read { variable, value, mode }, location } = trace.event(EventId(3)) else { panic!() };
    assert_eq!((trace.thread_name(thread), trace.variable_name(variable)), ("worker", "x"));
    assert_eq!(
        (trace.location_name(location), trace.value_text(value), mode),
        ("B.java:2", Some("one"), Mode::Volatile)
    );
    assert!(matches!(trace.event(EventId(4)).op, Op::Wait { patience: Patience::Timed, .. }));
    assert_eq!(trace.event(EventId(8)).op, Op::Join { child: thread });
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let variants = [
        SAMPLE.replace('\n', "\r\n"),
        format!("\u{feff}{SAMPLE}"),
        SAMPLE.replace('\n', "\n\n \t\n"),
        SAMPLE.replace('|', " | ").replace('(', " ( ").replace(')', " ) ").replace('\n', " \n\t"),
        SAMPLE.replace("acq", "ACQ").replace("notifyall", "notifyAll").replace("timed", "Timed"),
        SAMPLE.trim_end().to_owned(),
    ];
    for variant in variants {
        assert_eq!(format!("{:?}", read(&variant)), format!("{:?}", read(SAMPLE)), "{variant:?}");
    }
}

#[test]
fn a_write_with_no_value_equals_no_other_and_a_read_with_none_sees_the_last() {
    let values = ops("T|r(x)|1\nT|w(x)|2\nT|w(x)|3\nT|r(x)|4").into_iter().map(|op| match op {
        Op::Read { value, .. } | Op::Write { value, .. } => value,
        _ => panic!("{op:?}"),
    });
    let [initial, first, second, seen] = values.collect::<Vec<_>>()[..] else { panic!() };
    assert!(initial != first && first != second && second == seen);
}

#[test]
fn names_that_differ_in_any_byte_are_different() {
    let names = ["a", "aa", "aaa", "aba", "aaaa", "aaaaa", "aabaa", "aaaaaaa", "aaabaaa", "aaaaaaaa", "é", "a.b(c)"];
    let trace = read(&names.repeat(2).iter().map(|name| format!("T|w({name})|1\n")).collect::<String>());
    assert_eq!(trace.variables.iter().map(|variable| trace.names.get(variable.name)).collect::<Vec<_>>(), names);
}

#[test]
fn names_keep_their_numbers_however_many_are_in_frequent_use() {
    // A lock has the name of a variable, and the names outnumber those that are kept at hand.
    let lines = |n: u32| format!("T|acq(0)|1\nT|w({n})|2\nT|rel(0)|3\n").repeat(5) + &format!("T|r({})|4\n", n / 2);
    let trace = read(&(0..120_000).map(lines).collect::<String>());
    assert_eq!((trace.variables.len(), trace.locks.len()), (120_000, 1));
    for (id, event) in trace.events() {
        match event.op {
            Op::Write { variable, .. } => assert_eq!(variable.0, id.0 / 16),
            Op::Read { variable, .. } => assert_eq!(variable.0, id.0 / 32),
            _ => {}
        }
    }
}

#[test]
fn a_schedule_of_any_length_is_read_back_from_its_witness() {
    let (trace, names) = (read("\"é\\|w(x)|1\nB|w(x)|2"), ["\"é\\", "B"]);
    for runs in [0, 1, 100_000] {
        let schedule: Vec<_> = (0..runs).map(|run| (ThreadId(run % 2), run)).collect();
        let (witness, mut json) = (Witness::new(Kind::Race, Some("x".into()), vec!["1".into()]), Vec::new());
        witness.write_with_schedule(&trace, &schedule, &mut json).unwrap();
        let named = schedule.iter().map(|&(thread, count)| (names[thread.index()].to_owned(), count));
        assert_eq!(Witness::parse(&json).unwrap(), Witness { schedule: Some(named.collect()), ..witness });
    }
}

#[test]
fn accepts_the_habits_of_published_traces() {
    let ops = ops("T1|fork(2)|1\nT1|fork(2)|2\nT2|acq(l)|3\nT2|fork(T1)|4\nT1|fork(absent)|5\nT1|req(l)|6");
    assert_eq!(ops[..2], [Op::Fork { child: ThreadId(1) }, Op::Mark]);
    assert_eq!(ops[3..], [Op::Mark, Op::Fork { child: ThreadId(2) }]);
}

#[test]
fn refuses_a_malformed_line_by_its_number() {
    for line in ["T|w(x)", "T|w x|1", "|w(x)|1", "T|w()|1", "T|w(x)|1|2|3", "T,w(x),1"] {
        assert_eq!(refusal(&format!("# first\n\n{line}\n")), (3, Problem::Malformed(line.into())));
    }
    assert_eq!(refusal("T|write(x)|1"), (1, Problem::UnknownOp("write".into())));
    assert_eq!(refusal("T|acq(l)|1\nT|wait(l)|2|100"), (2, Problem::UnexpectedValue("100".into())));
    assert_eq!(refusal(&format!("T|w(x)|1\nT|w({})|1\n", "x".repeat(MAX_LINE))), (2, Problem::TooLong));
    assert_eq!(refusal(&"x".repeat(10 * MAX_LINE)), (1, Problem::TooLong));
    assert!(matches!(parse(&b"T|w(x)|1\nT|w(\xff)|2\n"[..]), Err(Error::Line { line: 2, problem: Problem::NotUtf8 })));
    assert!(matches!(parse(&b"# nothing\n"[..]), Err(Error::Empty)));
}

#[test]
fn a_bare_carriage_return_hides_no_event() {
    assert_eq!(refusal("T1|w(x)|1\n# comment\rT2|w(x)|2\n"), (2, Problem::BareReturn));
    assert_eq!(refusal("T1|w(x)|1\rT2|w(x)|2\r"), (1, Problem::BareReturn));
}

#[test]
fn refuses_what_no_program_could_have_run() {
    let stale = Problem::StaleRead { variable: "x".into(), read: "2".into(), holds: "1".into() };
    let one_notify = "A|acq(l)|1\nA|wait(l)|1\nB|acq(l)|1\nB|wait(l)|1\nC|acq(l)|1\nC|notify(l)|1\nC|rel(l)|1\n";
    let cases = [
        ("A|w(x)|1|1\nB|r(x)|2|2", 2, stale),
        ("A|acq(l)|1\nB|acq(l)|2", 2, Problem::LockTaken { lock: "l".into(), owner: "A".into() }),
        ("A|acq(l)|1\nB|rel(l)|2", 2, Problem::LockNotHeld("l".into())),
        (&"x".repeat(81), 1, Problem::Malformed("x".repeat(80) + " ...")),
        ("A|notify(l)|1", 1, Problem::LockNotHeld("l".into())),
        ("A|wake(l)|1", 1, Problem::NotWaiting("l".into())),
        ("A|acq(l)|1\nA|wait(l)|2\nA|w(x)|3", 3, Problem::StillWaiting("l".into())),
        ("A|acq(l)|1\nA|notify(l)|2\nA|wait(l)|3\nA|wake(l)|4", 4, Problem::NoSignal("l".into())),
        (&format!("{one_notify}A|wake(l)|1\nA|rel(l)|1\nB|wake(l)|1"), 10, Problem::NoSignal("l".into())),
        ("B|w(x)|1\nA|join(B)|2\nB|w(x)|3", 2, Problem::JoinsRunningThread("B".into())),
    ];
    for (text, line, problem) in cases {
        assert_eq!(refusal(text), (line, problem));
    }
}

#[test]
fn counts_lines_across_blocks() {
    let text = "T|w(x)|1\n".repeat(100_000) + "T|rel(l)|2\n";
    assert_eq!(refusal(&text).0, 100_001);
}

fn read(text: &str) -> Trace {
    parse(text.as_bytes()).unwrap()
}

fn ops(text: &str) -> Vec<Op> {
    read(text).events().map(|(_, event)| event.op).collect()
}

fn refusal(text: &str) -> (u64, Problem) {
    match parse(text.as_bytes()) {
        Err(Error::Line { line, problem }) => (line, problem),
        other => panic!("{text:?} gave {other:?}"),
    }
}
