//! The report for a terminal.

use std::io::{self, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use racewit_trace::Kind;

use super::printable;
use crate::identity::line_order;
use crate::rank::Rank;
use crate::wording::count;
use crate::{Event, Finding, Frame, LazyGroup, Report, StackLine, Status};

const PLAIN: Style = Style::new();
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const BAD: Style = AnsiColor::Red.on_default().bold();
const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();
const CODE: Style = AnsiColor::Cyan.on_default();

/// Past these, the rest is left to the other formats.
const FINDINGS_IN_FULL: usize = 50;
const FINDINGS_IN_FULL_PER_VARIABLE: usize = 2;
const LIST_ITEMS: usize = 20;
const FRAMES: usize = 12;
const FRAMES_OF_CONTEXT: usize = 3;

pub(super) fn render(report: &Report, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page { report, folder, out, coloured: true };
    page.findings()?;
    page.remainder()?;
    page.stats()?;
    page.closing()
}

/// One finding in full, with no styles, for formats that embed it.
pub(super) fn plain(report: &Report, folder: &Path, finding: &Finding) -> io::Result<String> {
    embedded(report, folder, |page| page.finding(finding))
}

/// Likewise, a group of lazy initialisations.
pub(super) fn plain_group(report: &Report, folder: &Path, group: &LazyGroup) -> io::Result<String> {
    embedded(report, folder, |page| page.lazy_group(group))
}

fn embedded(report: &Report, folder: &Path, write: impl FnOnce(&mut Page) -> io::Result<()>) -> io::Result<String> {
    let mut text = Vec::new();
    write(&mut Page { report, folder, out: &mut text, coloured: false })?;
    Ok(String::from_utf8_lossy(&text).trim_end().to_owned())
}

struct Page<'a> {
    report: &'a Report,
    folder: &'a Path,
    out: &'a mut dyn Write,
    coloured: bool,
}

impl Page<'_> {
    fn findings(&mut self) -> io::Result<()> {
        let (mut in_full, mut unshown) = (0, Vec::new());
        let (findings, lazy_groups) = self.report.entries();
        for group in findings.chunk_by(|a, b| a.subject().is_some() && a.subject() == b.subject()) {
            let mut brief = Vec::new();
            for (index, finding) in group.iter().filter(|finding| !finding.is_harmless_variation()).enumerate() {
                if in_full == FINDINGS_IN_FULL && index == 0 || !unshown.is_empty() {
                    unshown.push(format!("{} at {}", finding.title(), finding.locations().join(" and ")));
                } else if in_full < FINDINGS_IN_FULL && index < FINDINGS_IN_FULL_PER_VARIABLE {
                    in_full += 1;
                    self.finding(finding)?;
                } else {
                    brief.push(self.brief(finding));
                }
            }
            let variable = group[0].subject().unwrap_or_default();
            self.list(STRONG, &format!("{} on {variable}:", count(brief.len() as u64, "more finding")), &brief)?;
        }
        self.list(BAD, &format!("{}:", count(unshown.len() as u64, "more finding")), &unshown)?;
        lazy_groups.iter().try_for_each(|group| self.lazy_group(group))
    }

    fn lazy_group(&mut self, group: &LazyGroup) -> io::Result<()> {
        let findings = count(group.findings.len() as u64, "finding");
        self.line(0, DOUBTFUL, &format!("racewit: {}  [{findings}]", group.title()))?;
        self.blank()?;
        for on_field in group.findings.chunk_by(|a, b| a.variable == b.variable) {
            let mut locations: Vec<_> = on_field.iter().flat_map(|finding| finding.locations()).collect();
            locations.sort_by_key(|location| line_order(location));
            locations.dedup();
            let variable = on_field[0].variable.as_deref().unwrap_or_default();
            self.line(1, PLAIN, &format!("{variable} at {}", locations.join(", ")))?;
        }
        self.blank()?;
        self.harmlessness(group.findings[0])?;
        self.replay(group.findings[0])?;
        self.blank()
    }

    fn harmlessness(&mut self, finding: &Finding) -> io::Result<()> {
        finding.benign.iter().try_for_each(|reason| self.line(1, DOUBTFUL, &format!("Probably harmless: {reason}")))
    }

    fn brief(&self, finding: &Finding) -> String {
        let events =
            finding.events.iter().map(|it| format!("{} at {}", crate::wording::step(it.op, None), it.location));
        let status = finding.status.map_or(String::new(), |status| format!(", {}", status.word()));
        let witness = self.folder.join(&finding.witness);
        format!("{} ({}{status})", events.collect::<Vec<_>>().join(" and "), witness.display())
    }

    fn finding(&mut self, finding: &Finding) -> io::Result<()> {
        let rank = self.report.rank(finding);
        let mut tags = vec![finding.id.as_str()];
        tags.extend(finding.status.map(Status::word));
        tags.extend((rank == Rank::Dependency).then_some("in a dependency"));
        let style = if rank == Rank::Benign { DOUBTFUL } else { BAD };
        self.line(0, style, &format!("racewit: {}  [{}]", finding.title(), tags.join(", ")))?;
        for event in &finding.events {
            self.blank()?;
            self.event(finding, event)?;
        }
        for (sentence, write) in finding.variations() {
            self.blank()?;
            self.line(1, STRONG, &sentence)?;
            write.map_or(Ok(()), |write| self.stack(2, &write.stack, &write.location, FRAMES_OF_CONTEXT))?;
        }
        self.origins(finding)?;
        self.inputs(finding)?;
        self.switches(finding)?;
        self.advice(finding)?;
        self.blank()
    }

    fn event(&mut self, finding: &Finding, event: &Event) -> io::Result<()> {
        let test = event.test.as_ref().map_or(String::new(), |test| format!(" in test {test}"));
        let unguarded = if event.locks.is_empty() && finding.kind == Kind::Race { ", holding no lock" } else { "" };
        self.line(1, STRONG, &format!("{}{test}{unguarded}", finding.heading(event)))?;
        self.stack(2, &event.stack, &event.location, FRAMES)?;
        finding.note_on_callers(event).map_or(Ok(()), |note| self.line(2, FAINT, note))?;
        for lock in &event.locks {
            let held = format!("holding {}{}, taken", lock.name, if lock.shared { " for reading" } else { "" });
            if finding.kind == Kind::Deadlock && !lock.stack.is_empty() {
                self.line(2, PLAIN, &held)?;
                self.stack(3, &lock.stack, &lock.location, FRAMES_OF_CONTEXT)?;
            } else {
                self.line(2, PLAIN, &format!("{held} at {}", lock.location))?;
            }
        }
        Ok(())
    }

    fn origins(&mut self, finding: &Finding) -> io::Result<()> {
        for event in finding.events.iter().filter(|event| event.started.is_some() || !event.submitted.is_empty()) {
            self.blank()?;
            if !event.submitted.is_empty() {
                self.line(1, PLAIN, &format!("The task on thread \"{}\" was submitted", event.thread))?;
                self.stack(2, from_caller(&event.submitted), "", FRAMES_OF_CONTEXT)?;
            } else if let Some(start) = &event.started {
                self.line(1, PLAIN, &format!("Thread \"{}\" was started by \"{}\"", event.thread, start.by))?;
                self.stack(2, &start.stack, &start.location, FRAMES_OF_CONTEXT)?;
            }
        }
        Ok(())
    }

    fn inputs(&mut self, finding: &Finding) -> io::Result<()> {
        if finding.inputs.is_empty() {
            return Ok(());
        }
        self.blank()?;
        self.line(1, PLAIN, "The inputs that lead there:")?;
        finding.input_lines().iter().try_for_each(|input| self.line(2, PLAIN, input))
    }

    fn switches(&mut self, finding: &Finding) -> io::Result<()> {
        if finding.switches.is_empty() {
            return Ok(());
        }
        self.blank()?;
        self.line(1, PLAIN, "The schedule that leads there:")?;
        for switch in &finding.switches {
            if switch.unshown > 0 {
                self.line(2, FAINT, &format!("({})", count(switch.unshown, "other step")))?;
            }
            self.line(2, PLAIN, &switch.sentence())?;
        }
        Ok(())
    }

    fn advice(&mut self, finding: &Finding) -> io::Result<()> {
        self.blank()?;
        if let Some(confirmation) = &finding.confirmation {
            let style = if finding.status == Some(Status::Fails) { BAD } else { PLAIN };
            self.line(1, style, &confirmation.summary)?;
            confirmation.output.lines().try_for_each(|line| self.line(2, PLAIN, &format!("| {line}")))?;
        }
        self.harmlessness(finding)?;
        finding.hints.iter().try_for_each(|hint| self.line(1, PLAIN, &format!("Hint: {hint}")))?;
        self.replay(finding)
    }

    fn replay(&mut self, finding: &Finding) -> io::Result<()> {
        match finding.replay_command(self.folder) {
            Some(command) => self.line(1, CODE, &format!("Replay: {command}")),
            None => self.line(1, CODE, &format!("Witness: {}", self.folder.join(&finding.witness).display())),
        }
    }

    fn stack(&mut self, depth: usize, stack: &[Frame], location: &str, limit: usize) -> io::Result<()> {
        if stack.is_empty() {
            return self.line(depth, PLAIN, &format!("at {location}"));
        }
        let stack = StackLine::of(stack);
        // For the user's own code, and for its dependencies.
        let mut sources_left = [2; 2];
        for line in stack.iter().take(limit) {
            let own = if let StackLine::Frame(frame) = *line { Some(frame).filter(|it| !it.is_jdk()) } else { None };
            self.line(depth, if own.is_some() { PLAIN } else { FAINT }, &line.to_string())?;
            let Some(frame) = own else { continue };
            let left = &mut sources_left[usize::from(self.report.own_source(frame).is_none())];
            if let Some(source) = self.report.source_line(frame).filter(|_| *left > 0 && !frame.is_accessor()) {
                *left -= 1;
                self.line(depth + 2, CODE, source)?;
            }
        }
        match stack.len().saturating_sub(limit) {
            0 => Ok(()),
            more => self.line(depth, FAINT, &format!("and {}", count(more as u64, "more frame"))),
        }
    }

    fn remainder(&mut self) -> io::Result<()> {
        let report = self.report;
        let harmless: Vec<_> = report.findings.iter().filter(|finding| finding.is_harmless_variation()).collect();
        if !harmless.is_empty() {
            let mut variables: Vec<_> = harmless.iter().filter_map(|finding| finding.subject()).collect();
            variables.dedup();
            let more = if variables.len() > 5 { ", ..." } else { "" };
            variables.truncate(5);
            let values = count(harmless.len() as u64, "varying value");
            self.line(0, PLAIN, &format!("racewit: {values} did no harm in replay: {}{more}", variables.join(", ")))?;
        }
        let undecided: Vec<_> = report.undecided.iter().map(|candidate| candidate.synopsis()).collect();
        self.list(DOUBTFUL, "racewit: Undecided, so neither found nor ruled out:", &undecided)?;
        let unused: Vec<_> = report.unused_suppressions.iter().map(|it| format!("{}: {}", it.at, it.entry)).collect();
        self.list(DOUBTFUL, "racewit: Suppressions that matched nothing:", &unused)?;
        self.list(DOUBTFUL, "racewit: Skipped:", &report.skipped())?;
        self.list(DOUBTFUL, "racewit: Gaps in the search:", report.unexplored())?;
        self.list(DOUBTFUL, "racewit: Incomplete:", &report.gaps())
    }

    fn stats(&mut self) -> io::Result<()> {
        for trace in self.report.traces.iter().filter(|trace| !trace.stats.is_empty()) {
            self.line(0, STRONG, &format!("racewit: Analysis of {}", trace.name))?;
            for figure in &trace.stats {
                self.line(1, PLAIN, &format!("{:<40}{:>14}", figure.label, figure.value))?;
            }
            self.blank()?;
        }
        Ok(())
    }

    fn closing(&mut self) -> io::Result<()> {
        let report = self.report;
        let style = match report.findings.len() {
            0 if report.is_complete() && report.undecided.is_empty() => GOOD,
            0 => DOUBTFUL,
            _ => BAD,
        };
        self.line(0, style, &format!("racewit: {} {}", report.verdict(), report.coverage()))
    }

    fn list(&mut self, style: Style, heading: &str, items: &[impl AsRef<str>]) -> io::Result<()> {
        if items.is_empty() {
            return Ok(());
        }
        self.line(0, style, heading)?;
        items.iter().take(LIST_ITEMS).try_for_each(|item| self.line(1, PLAIN, item.as_ref()))?;
        if items.len() > LIST_ITEMS {
            let page = self.folder.join(super::Format::Html.file_name());
            self.line(1, FAINT, &format!("and {} more in {}", items.len() - LIST_ITEMS, page.display()))?;
        }
        self.blank()
    }

    /// All text goes through here, so that none of the program's can act on the terminal.
    fn line(&mut self, depth: usize, style: Style, text: &str) -> io::Result<()> {
        let style = if self.coloured { style } else { PLAIN };
        writeln!(self.out, "{:indent$}{style}{}{style:#}", "", printable(text), indent = 2 * depth)
    }

    fn blank(&mut self) -> io::Result<()> {
        writeln!(self.out)
    }
}

/// A stack from the program's call into the JDK, since how an executor starts a thread tells the reader nothing.
fn from_caller(stack: &[Frame]) -> &[Frame] {
    &stack[stack.iter().position(|frame| !frame.is_jdk()).unwrap_or(0)..]
}
