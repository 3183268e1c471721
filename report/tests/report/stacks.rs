//! An event is shown with its own callers, or with none.

use racewit_report::{Format, Frame, Report};
use racewit_trace::recorded::RecordKind::{Finish, Read, Submit, Task, Test, Write};

use crate::recording::Run;
use crate::support::{access, plain_text, rendered};

const GET: &str = "a.A.get:3";
const SET: &str = "a.A.set:7";

/// Thread 1 writes, with a stack, after `reads` has had thread 2 read.
fn race(reads: impl FnOnce(&mut Run) -> &mut Run) -> Report {
    reads(&mut Run::on("a.A.x I")).sample(1, 1, &[SET, "a.Main.main:9"]).log(1, Write, (SET, 1), 1).report()
}

fn methods(stack: &[Frame]) -> Vec<&str> {
    stack.iter().map(|frame| frame.method.as_str()).collect()
}

fn frames(places: &[&str]) -> Vec<Frame> {
    places.iter().flat_map(|place| access("", place).stack).collect()
}

#[test]
fn an_access_has_the_stack_that_was_taken_at_it() {
    let report = race(|run| run.sample(2, 1, &[GET, "a.Main.work:5"]).log(2, Read, (GET, 1), 0));
    assert_eq!(methods(&report.findings[0].events[0].stack), ["get", "work"]);
    assert!(!plain_text(&report).contains("callers not recorded"));
}

#[test]
fn it_has_no_callers_from_another_visit_thread_or_test() {
    let other = [GET, "a.Main.other:5"];
    for report in [
        race(|run| run.sample(2, 1, &other).log(2, Read, (GET, 2), 0)),
        race(|run| run.sample(1, 1, &other).log(2, Read, (GET, 1), 0)),
        race(|run| {
            run.log(2, Test, (SET, 0), 1).sample(2, 1, &other).log(2, Finish, (SET, 0), 0);
            run.log(2, Test, (SET, 0), 1).log(2, Read, (GET, 1), 0)
        }),
    ] {
        assert_eq!(methods(&report.findings[0].events[0].stack), ["get"]);
        for format in [Format::Text, Format::Html, Format::Sarif, Format::Junit, Format::Markdown] {
            let shown = rendered(&report, format);
            assert_eq!(shown.matches("(callers not recorded; --confirm finds them)").count(), 1, "{format}");
        }
    }
}

#[test]
fn a_replay_gives_the_callers_and_changes_no_id() {
    let mut report = race(|run| run.log(2, Read, (GET, 1), 0));
    let (finding, stack) = (&mut report.findings[0], frames(&["java.lang.Object.wait:1", GET, "a.Main.work:5"]));
    let before = (finding.key(), finding.fingerprint());
    finding.take_stacks(&[stack, Vec::new()]);
    assert_eq!(methods(&finding.events[0].stack), ["get", "work"]);
    assert_eq!(methods(&finding.events[1].stack), ["set", "main"]);
    assert_eq!((finding.key(), finding.fingerprint()), before);
    assert!(!plain_text(&report).contains("callers not recorded"));
}

#[test]
fn an_access_in_an_accessor_has_one_id_with_and_without_its_callers() {
    let stack = ["a.A.access$000:1", "a.A$B.run:5"];
    let sampled = race(|run| run.sample(2, 1, &stack).log(2, Read, (stack[0], 1), 0)).findings.remove(0);
    let mut unsampled = race(|run| run.sample(2, 1, &stack).log(2, Read, (stack[0], 2), 0)).findings.remove(0);
    assert_eq!((methods(&unsampled.events[0].stack), &unsampled.id), (vec!["access$000"], &sampled.id));
    unsampled.take_stacks(&[frames(&[stack[0], "a.A$B.other:8"])]);
    assert_eq!(methods(&unsampled.events[0].stack), ["access$000", "other"]);
    assert_eq!(unsampled.fingerprint(), sampled.id);
}

#[test]
fn a_task_has_only_the_frames_that_all_its_submissions_share() {
    let (submit, class) = ("a.Pool.submit:2", 70);
    let submitted = |tasks: &[i64]| {
        let report = race(|run| {
            for (visit, caller) in [(1, "a.Main.first:3"), (2, "a.Main.second:4")] {
                run.sample(1, visit, &[submit, "a.Pool.add:1", caller]).log(1, Submit, (submit, visit), class);
            }
            tasks.iter().fold(run, |run, &task| run.log(2, Task, (SET, 0), task)).log(2, Read, (GET, 1), 0)
        });
        methods(&report.findings[0].events[0].submitted).join(" ")
    };
    assert_eq!(submitted(&[class]), "submit add");
    assert_eq!(submitted(&[class, class + 1]), "");
}
