//! A summary for a pull request or a CI job's page.

use std::io::{self, Write};
use std::path::Path;

use super::{Format, printable, text};
use crate::wording::count;
use crate::{Finding, LazyGroup, Report, Status};

/// These keep a large report within what a comment on a pull request may hold.
const ROWS: usize = 100;
const IN_FULL: usize = 5;

const HARMLESS: &str = "probably harmless";

pub(super) fn render(report: &Report, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}\n## racewit: {}\n\n{}", Format::Markdown.signature(), report.verdict(), report.coverage())?;
    list(out, "Incomplete", report.gaps())?;
    let (findings, lazy_groups) = report.entries();
    table(out, findings.iter().copied().map(row).chain(lazy_groups.iter().map(row_of_group)).collect())?;
    let findings = findings.iter().map(|finding| (finding.title(), text::plain(report, folder, finding)));
    let lazy_groups = lazy_groups.iter().map(|group| (group.title(), text::plain_group(report, folder, group)));
    for (title, body) in findings.chain(lazy_groups).take(IN_FULL) {
        let body = body?;
        let fence = "`".repeat(longest_backticks(&body).max(2) + 1);
        writeln!(out, "\n### {}\n\n{fence}text\n{body}\n{fence}", code(&title))?;
    }
    list(out, "Undecided", report.undecided.iter().map(|candidate| candidate.synopsis()).collect())?;
    let accepted = report.accepted.iter().filter_map(|finding| {
        let acceptance = finding.acceptance.as_ref()?;
        Some(format!("{} ({}): {}", finding.title(), acceptance.by.word(), acceptance.reason))
    });
    list(out, "Accepted", accepted.collect())?;
    let unused = report.unused_suppressions.iter().map(|unused| format!("{}: {}", unused.at, unused.entry));
    list(out, "Suppressions that matched nothing", unused.collect())?;
    list(out, "Gaps in the search", report.unexplored().to_vec())?;
    list(out, "Skipped", report.skipped().into_iter().map(str::to_owned).collect())
}

fn table(out: &mut dyn Write, rows: Vec<[String; 5]>) -> io::Result<()> {
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n| Id | Kind | Variable | Where | Status |\n|---|---|---|---|---|")?;
    rows.iter().take(ROWS).try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))?;
    more(out, rows.len())
}

fn row(finding: &Finding) -> [String; 5] {
    let variable = finding.subject().map(cell).unwrap_or_default();
    let locations = finding.locations().into_iter().map(cell).collect::<Vec<_>>().join(", ");
    let status = finding.status.map(Status::word).or(finding.benign.as_ref().map(|_| HARMLESS));
    [cell(&finding.id), finding.kind.to_string(), variable, locations, status.unwrap_or_default().into()]
}

fn row_of_group(group: &LazyGroup) -> [String; 5] {
    let (findings, kind) = (count(group.findings.len() as u64, "finding"), group.findings[0].kind);
    let fields = group.fields().into_iter().map(cell).collect::<Vec<_>>().join(", ");
    [findings, kind.to_string(), fields, cell(group.class), HARMLESS.into()]
}

/// A table is split into cells before its code spans are read.
fn cell(text: &str) -> String {
    code(text).replace('|', r"\|")
}

fn list(out: &mut dyn Write, heading: &str, items: Vec<String>) -> io::Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n### {heading}\n")?;
    items.iter().take(ROWS).try_for_each(|item| writeln!(out, "- {}", code(item)))?;
    more(out, items.len())
}

fn more(out: &mut dyn Write, total: usize) -> io::Result<()> {
    if total > ROWS { writeln!(out, "\nAnd {} more.", total - ROWS) } else { Ok(()) }
}

/// A code span, in which no markup, HTML, link or @mention of the program's comes alive.
fn code(text: &str) -> String {
    let ticks = longest_backticks(text);
    let (fence, padding) = ("`".repeat(ticks + 1), if ticks > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
