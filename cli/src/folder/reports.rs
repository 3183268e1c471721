//! The reports and witnesses in a folder.
//!
//! In a saved report, a finding's `witness` is relative to the folder. While a command works, it is wherever that
//! file is for now: [`load_results`] and [`publish`] convert between the two.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use walkdir::WalkDir;

use anyhow::{Context, Result, ensure};
use racewit_report::{Finding, Format, Report};

use super::files::{copy_whole, head, remove, write_whole};

const INNER_DEPTH: usize = 5;

/// Reads the results saved in a folder, or in a `report.json`.
pub fn load_results(path: &Path) -> Result<Report> {
    let file = if path.is_dir() { path.join(Format::Json.file_name()) } else { path.to_owned() };
    let mut report = Report::load(&file)?;
    for finding in all_findings(&mut report) {
        // A report is data, so it does not get to say which file is copied or removed as its witness.
        finding.witness = file.with_file_name(finding.witness_name()).to_string_lossy().into_owned();
    }
    Ok(report)
}

/// The finding that a user means: by its id in some results, by the path of its witness, or else the most urgent.
pub fn load_finding(results: &Path, handle: Option<&Path>) -> Result<Finding> {
    let witness = handle.filter(|handle| handle.is_file());
    let beside = witness.map(fs::canonicalize).transpose()?;
    let results = beside.as_deref().and_then(|witness| witness.ancestors().nth(2)).unwrap_or(results);
    let own = load_results(results);
    let has_id =
        |report: &Report| report.findings.iter().chain(&report.accepted).any(|it| handle == Some(Path::new(&it.id)));
    // Exploring and the tests that are judged as they end have output folders of their own within it.
    let inner = WalkDir::new(results).min_depth(2).max_depth(INNER_DEPTH).sort_by_file_name().into_iter().flatten();
    let mut inner =
        inner.filter(|it| it.file_name() == Format::Json.file_name()).flat_map(|it| load_results(it.path()));
    let other = (handle.is_some() && !own.as_ref().is_ok_and(has_id)).then(|| inner.find(has_id)).flatten();
    let Report { findings, accepted, .. } = other.map_or(own, Ok)?;
    let Some(handle) = handle else {
        return findings.into_iter().next().with_context(|| format!("{} has no findings", results.display()));
    };
    let is_meant = |it: &Finding| handle == Path::new(&it.id) || beside.as_deref() == Some(Path::new(&it.witness));
    let ids: Vec<_> = findings.iter().take(10).map(|finding| format!("{} ({})", finding.id, finding.title())).collect();
    findings.into_iter().chain(accepted).find(is_meant).with_context(|| {
        let known = if ids.is_empty() { "it has none".to_owned() } else { format!("it has {}", ids.join(", ")) };
        format!(
            "{} is neither a witness file nor the id of a finding in {}; {known}",
            handle.display(),
            results.display()
        )
    })
}

/// Refuses a folder in which one of the user's files has the name of a report.
pub(super) fn check_replaceable(folder: &Path, formats: &[Format]) -> Result<()> {
    for &format in formats.iter().chain([&Format::Json]) {
        let path = folder.join(format.file_name());
        let is_free = !path.exists() || is_ours(&path, format);
        ensure!(is_free, "{} was not written by racewit; move it, or choose another --out", path.display());
    }
    Ok(())
}

/// Writes the witnesses first and `report.json` last, so that whoever sees it can open all that it names.
pub(super) fn publish(folder: &Path, report: &mut Report, formats: &[Format]) -> Result<()> {
    let mut obsolete = published_witnesses(folder);
    gather_witnesses(folder, report)?;
    for format in Format::ALL.into_iter().filter(|&format| format != Format::Json) {
        if formats.contains(&format) { write(folder, report, format) } else { remove_if_ours(folder, format) }?;
    }
    write(folder, report, Format::Json)?;
    for finding in all_findings(report) {
        obsolete.remove(&finding.witness);
    }
    obsolete.iter().try_for_each(|witness| remove(&folder.join(witness)))
}

/// Removes what [`publish`] wrote.
pub(super) fn withdraw(folder: &Path) -> Result<()> {
    let witnesses = published_witnesses(folder);
    Format::ALL.into_iter().try_for_each(|format| remove_if_ours(folder, format))?;
    witnesses.iter().try_for_each(|witness| remove(&folder.join(witness)))
}

/// Brings each finding's witness into the folder. Saved results may have come without theirs.
fn gather_witnesses(folder: &Path, report: &mut Report) -> Result<()> {
    for finding in all_findings(report) {
        let name = finding.witness_name();
        let (from, to) = (Path::new(&finding.witness), folder.join(&name));
        if fs::symlink_metadata(from).is_ok_and(|metadata| metadata.is_file()) {
            let witnesses = to.parent().unwrap_or(folder);
            fs::create_dir_all(witnesses).with_context(|| format!("cannot create {}", witnesses.display()))?;
            copy_whole(from, &to)?;
        }
        finding.witness = name;
    }
    Ok(())
}

fn write(folder: &Path, report: &Report, format: Format) -> Result<()> {
    write_whole(&folder.join(format.file_name()), |out| match format {
        Format::Text => {
            let mut text = Vec::new();
            format.render(report, folder, &mut text)?;
            out.write_all(&anstream::adapter::strip_bytes(&text).into_vec())
        }
        _ => format.render(report, folder, out),
    })
}

fn published_witnesses(folder: &Path) -> HashSet<String> {
    let report = Report::load(&folder.join(Format::Json.file_name())).unwrap_or_default();
    report.findings.iter().chain(&report.accepted).map(Finding::witness_name).collect()
}

fn remove_if_ours(folder: &Path, format: Format) -> Result<()> {
    let path = folder.join(format.file_name());
    if is_ours(&path, format) { remove(&path) } else { Ok(()) }
}

/// A `report.json` that a tool has reformatted is still known by its contents.
fn is_ours(path: &Path, format: Format) -> bool {
    String::from_utf8_lossy(&head(path)).contains(format.signature())
        || format == Format::Json && Report::load(path).is_ok()
}

fn all_findings(report: &mut Report) -> impl Iterator<Item = &mut Finding> {
    report.findings.iter_mut().chain(&mut report.accepted)
}
