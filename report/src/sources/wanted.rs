//! What a report needs of each source file, and whether a file is the one that its classes were compiled from.

use std::collections::{BTreeMap, BTreeSet};

use racewit_trace::Kind;

use super::outline::Outline;
use crate::{Finding, Frame, Report};

/// A trace names the files to look for, so only source code may be copied into a report.
const EXTENSIONS: [&str; 6] = ["java", "kt", "kts", "groovy", "scala", "clj"];

/// How many lines are kept on each side of one that a finding refers to, and how many characters of each.
const CONTEXT: u32 = 3;
const MAX_LINE: usize = 240;

/// What is needed of one source file.
#[derive(Default)]
pub(super) struct Wanted<'a> {
    /// By class, method, line and the field that is accessed there. Never empty.
    frames: BTreeMap<(&'a str, &'a str, u32, Option<&'a str>), &'a Frame>,
    /// The lines that the report has already.
    quoted: Option<&'a BTreeMap<u32, String>>,
    /// The commands that ran its classes.
    pub commands: BTreeSet<&'a [String]>,
    /// The stacks that pass through it, each from its first caller on.
    pub callers: Vec<&'a [Frame]>,
}

/// How a file compares with the frames that name it.
pub(super) enum Fit {
    /// It has another package.
    Unrelated,
    /// It has the name and the package, but not the code.
    Differs,
    /// With the lines to quote.
    Fits(BTreeMap<u32, String>),
}

impl<'a> Wanted<'a> {
    /// The files of which the report lacks a line, by [`Frame::source_key`].
    pub fn all(report: &'a Report) -> BTreeMap<String, Self> {
        let mut all = BTreeMap::<String, Self>::new();
        for finding in report.findings.iter().chain(&report.accepted) {
            for (stack, field) in stacks(finding) {
                for (depth, frame) in stack.iter().enumerate().filter(|(_, frame)| may_be_quoted(frame)) {
                    let (Some(key), Some(line)) = (frame.source_key(), frame.line) else { continue };
                    let wanted = all.entry(key).or_default();
                    wanted.frames.insert((&frame.class, &frame.method, line, field.filter(|_| depth == 0)), frame);
                    wanted.commands.insert(&finding.command);
                    wanted.callers.push(&stack[depth + 1..]);
                }
            }
        }
        all.retain(|key, wanted| {
            wanted.quoted = report.sources.get(key).map(|source| &source.lines);
            wanted.frames.values().any(|frame| report.source_line(frame).is_none())
        });
        all
    }

    /// One of the frames in it.
    pub fn frame(&self) -> &'a Frame {
        self.frames.values().next().expect("a file is wanted for a frame")
    }

    /// The file's name.
    pub fn file(&self) -> &'a str {
        self.frame().file.as_deref().unwrap_or_default()
    }

    /// A file's folder proves nothing: Kotlin does not need it to match the package.
    pub fn fit(&self, bytes: &[u8]) -> Fit {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let declared = text.lines().find_map(|line| line.trim_start().strip_prefix("package "));
        let package = declared.and_then(|rest| rest.trim_start().split([';', ' ', '\t']).next());
        if package.unwrap_or_default() != self.frame().package() {
            return Fit::Unrelated;
        }
        let lines = self.excerpt(&text);
        let is_unchanged = self.quoted.into_iter().flatten().all(|(number, line)| lines.get(number) == Some(line));
        let has_code = if self.file().ends_with(".java") {
            let outline = Outline::new(&text);
            self.frames.iter().all(|(&(_, _, line, field), frame)| outline.fits(frame, line, field))
        } else {
            // Kotlin numbers inlined code beyond the end of the file, so not every line need exist.
            self.frames.keys().any(|(_, _, line, _)| lines.get(line).is_some_and(|line| !line.trim().is_empty()))
        };
        if is_unchanged && has_code { Fit::Fits(lines) } else { Fit::Differs }
    }

    fn excerpt(&self, text: &str) -> BTreeMap<u32, String> {
        let near = |&(_, _, line, _): &(_, _, u32, _)| line.saturating_sub(CONTEXT)..=line.saturating_add(CONTEXT);
        let quoted = self.quoted.into_iter().flat_map(BTreeMap::keys).copied();
        let numbers: BTreeSet<_> = self.frames.keys().flat_map(near).chain(quoted).collect();
        let lines = (1..).zip(text.lines()).filter(|(number, _)| numbers.contains(number));
        lines.map(|(number, line)| (number, line.chars().take(MAX_LINE).collect())).collect()
    }
}

/// Each stack of a finding, with the field that its innermost frame races on.
fn stacks(finding: &Finding) -> impl Iterator<Item = (&[Frame], Option<&str>)> {
    let field = finding.variable.as_deref().filter(|_| finding.kind == Kind::Race).and_then(declared_field);
    let writes = finding.variation.iter().flat_map(|variation| [&variation.recorded, &variation.witness]).flatten();
    let of_events = finding.events.iter().chain(writes).flat_map(move |event| {
        let locks = event.locks.iter().map(|lock| &lock.stack);
        let context = locks.chain([&event.submitted]).chain(event.started.iter().map(|start| &start.stack));
        context.map(|stack| (&stack[..], None)).chain([(&event.stack[..], field)])
    });
    let steps = finding.picture.iter().flat_map(|picture| &picture.steps);
    of_events.chain(steps.map(|step| (step.frame.as_slice(), None)))
}

/// The name by which source code refers to a variable, unless it is an element, an object or a compiler's field.
fn declared_field(variable: &str) -> Option<&str> {
    let mut parts = variable.rsplit('.');
    let (field, class) = (parts.next()?, parts.next()?);
    (class.starts_with(char::is_uppercase) && !field.contains(['$', '['])).then_some(field)
}

fn may_be_quoted(frame: &Frame) -> bool {
    let extension = frame.file.as_deref().and_then(|file| file.rsplit_once('.'));
    !frame.is_jdk() && extension.is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}
