//! Whether a run failed in a way that the first run did not, and where.

use racewit_report::{Event, Finding, Frame};
use racewit_trace::exploration::{Note, Trouble, TroubleKind};
use racewit_trace::{Kind, recorded};

use super::runner::Execution;
use crate::exit;

/// The ways of ending that are no finding: those of the first run.
pub struct Baseline {
    status: Option<u8>,
    troubles: Vec<Trouble>,
}

/// How a run went wrong.
pub struct Failure<'a> {
    /// Which of the run's JVMs.
    pub jvm: usize,
    /// The thread that failed, or all that are stuck.
    pub troubles: Vec<&'a Trouble>,
    /// What the program does, such as `exits with status 1`.
    pub how: String,
}

impl Baseline {
    /// That the first run hangs is a finding too, since its threads have not run as they usually do.
    pub fn of(first: &Execution) -> Self {
        let troubles = troubles(first).map(|(_, trouble)| trouble.clone()).filter(|it| it.kind != TroubleKind::Stuck);
        Self { status: first.status, troubles: troubles.collect() }
    }

    pub fn failure<'a>(&self, run: &'a Execution) -> Option<Failure<'a>> {
        let is_usual = |it: &Trouble| self.troubles.iter().any(|usual| identity(usual) == identity(it));
        let first_new = |kind| troubles(run).find(|(_, trouble)| trouble.kind == kind && !is_usual(trouble));
        let in_thread = |(jvm, trouble), how| Failure { jvm, troubles: vec![trouble], how };
        let threw = |found: (usize, &'a Trouble)| in_thread(found, format!("throws {}", found.1.description));
        if let Some(found) = first_new(TroubleKind::Uncaught) {
            return Some(threw(found));
        }
        if let Some((jvm, _)) = first_new(TroubleKind::Stuck) {
            let stuck = troubles(run).filter(|(other, it)| *other == jvm && it.kind == TroubleKind::Stuck);
            let troubles = stuck.map(|(_, trouble)| trouble).collect();
            return Some(Failure { jvm, troubles, how: "hangs, with every thread blocked".into() });
        }
        let status = run.status.filter(|&status| status != exit::CLEAN)?;
        first_new(TroubleKind::FailedTest).map(threw).or_else(|| {
            let how = (Some(status) != self.status).then(|| format!("exits with status {status}"))?;
            let exit = troubles(run).filter(|(_, trouble)| trouble.kind == TroubleKind::Exit).last();
            Some(exit.map_or(Failure { jvm: 0, troubles: Vec::new(), how: how.clone() }, |exit| in_thread(exit, how)))
        })
    }
}

impl Failure<'_> {
    /// The finding, with no witness yet.
    pub fn finding(&self) -> Finding {
        let unplaced = || Event { thread: "main".into(), location: "the end of the run".into(), ..Event::default() };
        let events = self.troubles.iter().map(|trouble| event(trouble)).chain(self.troubles.is_empty().then(unplaced));
        Finding::new(Kind::Failure, None, events.collect())
    }
}

fn troubles(run: &Execution) -> impl Iterator<Item = (usize, &Trouble)> {
    let of_jvm = |(jvm, notes)| <&Vec<Note>>::into_iter(notes).map(move |note| (jvm, note));
    run.notes.iter().enumerate().flat_map(of_jvm).filter_map(|(jvm, note)| match note {
        Note::Trouble(trouble) => Some((jvm, trouble)),
        _ => None,
    })
}

/// An exception's message often has values in it, which vary.
fn identity(trouble: &Trouble) -> (TroubleKind, Option<&str>, String) {
    (trouble.kind, trouble.description.split(':').next(), event(trouble).location)
}

/// It is located in the program's own code, and not in the JDK or in the assertion that threw.
fn event(trouble: &Trouble) -> Event {
    const ASSERTIONS: [&str; 5] = ["org.junit.", "junit.", "org.assertj.", "org.hamcrest.", "org.testng."];
    let is_own =
        |it: &recorded::Frame| !frame(it).is_jdk() && !ASSERTIONS.iter().any(|name| it.class.starts_with(name));
    let stack = &trouble.stack[trouble.stack.iter().position(is_own).unwrap_or(0)..];
    Event {
        thread: trouble.thread.clone(),
        location: stack.first().map_or("an unknown place".into(), recorded::Frame::location),
        stack: stack.iter().map(frame).collect(),
        ..Event::default()
    }
}

fn frame(frame: &recorded::Frame) -> Frame {
    Frame {
        class: frame.class.clone(),
        method: frame.method.clone(),
        file: (!frame.file.is_empty()).then(|| frame.file.clone()),
        line: (frame.line != 0).then_some(frame.line),
    }
}
