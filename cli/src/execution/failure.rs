//! A run that went wrong, as a finding whose witness makes it go wrong again.

use racewit_report::{Action, Event, Finding, Frame};
use racewit_trace::junit::{is_framework, test_name};
use racewit_trace::recorded::{self, Recording, Trouble, TroubleKind};
use racewit_trace::witness::Plan;
use racewit_trace::{EventId, Kind};

pub(super) const UNPLACED: &str = "the end of the run";
const ASSERTIONS: [&str; 4] = ["org.assertj.", "org.hamcrest.", "com.google.common.truth.", "org.awaitility."];

/// How a run went wrong.
pub struct Failure<'a> {
    /// Which of the run's JVMs.
    pub jvm: usize,
    /// What the program does, such as `exits with status 1`.
    pub how: String,
    /// The thread that failed, or all that are stuck. If there are two and no hang, the second is the exit that the
    /// first led to.
    troubles: Vec<&'a Trouble>,
}

impl<'a> Failure<'a> {
    /// Takes at least one trouble.
    pub(super) fn of(jvm: usize, mut troubles: Vec<&'a Trouble>) -> Self {
        let is_hang = troubles[0].kind.is_hang();
        if is_hang {
            // The first says what kind of hang it is, and daemons often wait in any case.
            troubles.sort_by_cached_key(|it| (it.detail, it.kind != TroubleKind::Waiting, event(it).location));
        }
        let how = if is_hang { "hangs, with every thread blocked".into() } else { what_it_does(troubles[0]) };
        Self { jvm, how, troubles }
    }

    pub(super) fn unplaced(status: u8) -> Self {
        Self { jvm: 0, how: format!("exits with status {status}"), troubles: Vec::new() }
    }

    /// The hang of a recorded run, if it had one.
    pub fn hang_in(recording: &'a Recording) -> Option<Self> {
        let stuck: Vec<_> = recording.summary.troubles.iter().filter(|trouble| trouble.kind.is_hang()).collect();
        (!stuck.is_empty()).then(|| Self::of(0, stuck))
    }

    /// A recorded run's tests that failed with threads.
    pub fn of_tests(recording: &'a Recording) -> Vec<Self> {
        let failed = recording.summary.troubles.iter().filter(|trouble| trouble.kind == TroubleKind::FailedTest);
        failed.map(|trouble| Self::of(0, vec![trouble])).filter(|it| it.has_threads(recording)).collect()
    }

    /// The failure of a JVM with threads whose status is not 0, unless a test or a hang is the reason for that.
    pub fn of_jvm(recording: &'a Recording) -> Option<Self> {
        let troubles = &recording.summary.troubles;
        let first = |kind| troubles.iter().find(|trouble| trouble.kind == kind);
        let ended_main = troubles.iter().find(|it| it.kind == TroubleKind::Uncaught && it.detail == 1);
        let end = first(TroubleKind::Exit).or(ended_main).filter(|end| end.detail != 0)?;
        let cause = ended_main.or(first(TroubleKind::Uncaught)).filter(|&cause| cause != end);
        let is_explained = troubles.iter().any(|it| it.kind == TroubleKind::FailedTest || it.kind.is_hang());
        let is_runners = !recording.summary.tests.is_empty() && end.stack.iter().all(|frame| !is_own(frame));
        let failure = Self::of(0, cause.into_iter().chain([end]).collect());
        (!is_explained && !is_runners && failure.has_threads(recording)).then_some(failure)
    }

    /// The kind that a hang has if it is not what another finding led to.
    pub fn kind(&self) -> Kind {
        match self.troubles.first().map(|trouble| trouble.kind) {
            Some(TroubleKind::Waiting) => Kind::LostWakeup,
            Some(TroubleKind::Blocked) => Kind::Deadlock,
            _ => Kind::Failure,
        }
    }

    /// The finding, with no witness yet.
    pub fn finding(&self, kind: Kind, recording: Option<&Recording>) -> Finding {
        let in_test = |trouble: &&Trouble| {
            let test = recording.and_then(|recording| recording.test_of(recording.last_step_before(trouble)?));
            Event { test: test.map(test_name), ..event(trouble) }
        };
        let location = UNPLACED.into();
        let unplaced = Event { thread: "main".into(), location, trouble: Some(self.how.clone()), ..Event::default() };
        let events = self.troubles.iter().map(in_test).chain(self.troubles.is_empty().then_some(unplaced));
        Finding::new(kind, None, events.collect())
    }

    /// The last steps of its threads.
    pub fn steps(&self, recording: &Recording) -> Vec<EventId> {
        self.troubles.iter().filter_map(|trouble| recording.last_step_before(trouble)).collect()
    }

    /// Forces all of the run up to where a thread went wrong, or to its end if it hangs.
    pub fn plan(&self, recording: &Recording) -> Plan {
        match self.steps(recording).as_slice() {
            [.., last] if self.kind() == Kind::Failure => recording.plan_up_to(*last),
            steps => recording.plan_to_the_end(steps),
        }
    }

    fn has_threads(&self, recording: &Recording) -> bool {
        self.steps(recording).into_iter().any(|step| recording.has_threads_by(step))
    }
}

pub(super) fn event(trouble: &Trouble) -> Event {
    let op = match trouble.kind {
        TroubleKind::Waiting => Action::Wait,
        TroubleKind::Blocked => Action::Acquire,
        _ => Action::Step,
    };
    Event { op, trouble: Some(what_it_does(trouble)), ..event_at(&trouble.thread, &trouble.stack) }
}

/// It is located in the program's own code, and not in the JDK or in the assertion that threw.
pub fn event_at(thread: &str, stack: &[recorded::Frame]) -> Event {
    let stack = &stack[stack.iter().position(is_own).unwrap_or(0)..];
    Event {
        thread: thread.into(),
        location: stack.first().map_or("an unknown place".into(), recorded::Frame::location),
        stack: stack.iter().cloned().map(Frame::from).collect(),
        ..Event::default()
    }
}

fn what_it_does(trouble: &Trouble) -> String {
    match trouble.kind {
        TroubleKind::Exit => format!("exits with status {}", trouble.detail),
        TroubleKind::Blocked | TroubleKind::Waiting => trouble.description.clone(),
        TroubleKind::Uncaught | TroubleKind::FailedTest => {
            format!("throws {}", trouble.description.split_whitespace().collect::<Vec<_>>().join(" "))
        }
    }
}

fn is_own(it: &recorded::Frame) -> bool {
    !Frame::from(it.clone()).is_jdk()
        && !is_framework(&it.class)
        && !ASSERTIONS.iter().any(|name| it.class.starts_with(name))
}
