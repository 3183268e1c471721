//! The suppression file: a kind, patterns and a reason on each line.
//!
//! ```text
//! race field=shop.Stats.* method=toString reason=Only ever shown to people.
//! ```

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use racewit_trace::Kind;
use wildmatch::WildMatch;

use crate::{Acceptance, Acceptor, Finding, Frame, UnusedSuppression};

/// The entries of any number of suppression files.
#[derive(Debug, Default)]
pub struct Suppressions {
    entries: Vec<Entry>,
}

#[derive(Debug, Default)]
struct Entry {
    at: String,
    /// `None` is any kind.
    kind: Option<Kind>,
    field: Option<WildMatch>,
    class: Option<WildMatch>,
    method: Option<WildMatch>,
    reason: String,
}

impl Suppressions {
    /// Reads suppression files.
    pub fn load(paths: &[PathBuf]) -> Result<Self> {
        let mut entries = Vec::new();
        for path in paths {
            entries.extend(Self::parse(path, &super::read_text(path)?)?.entries);
        }
        Ok(Self { entries })
    }

    /// Reads the text of a suppression file. An error names `path` and the line.
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        let mut lines = lines.peekable();
        if let Some((line, number)) = lines.next_if(|(line, _)| first_word(line).0.eq_ignore_ascii_case("format")) {
            let (at, version) = (path.display(), first_word(line).1);
            ensure!(version == "1", "{at}:{number}: it has format `{version}`, and this racewit reads format 1");
        }
        let entries = lines.map(|(line, number)| {
            let at = format!("{}:{number}", path.display());
            Entry::parse(at.clone(), line).context(at)
        });
        Ok(Self { entries: entries.collect::<Result<_>>()? })
    }

    /// Accepts the findings that match, and returns the entries that match none.
    pub(super) fn apply(&self, findings: &mut [Finding]) -> Vec<UnusedSuppression> {
        let mut unused = Vec::new();
        for entry in &self.entries {
            let mut used = false;
            for finding in findings.iter_mut().filter(|finding| entry.matches(finding)) {
                used = true;
                let acceptance = || Acceptance { by: Acceptor::Suppression, reason: entry.reason.clone() };
                finding.acceptance.get_or_insert_with(acceptance);
            }
            if !used {
                unused.push(UnusedSuppression { at: entry.at.clone(), entry: entry.to_string() });
            }
        }
        unused
    }
}

impl Entry {
    fn parse(at: String, line: &str) -> Result<Self> {
        let (kind, mut rest) = first_word(line);
        let mut entry = Self { at, kind: parse_kind(kind)?, ..Self::default() };
        while !rest.is_empty() {
            let (key, value) = rest.split_once('=').ok_or_else(|| unknown_key(first_word(rest).0))?;
            let key = key.trim().to_lowercase();
            let slot = match key.as_str() {
                "field" => &mut entry.field,
                "class" => &mut entry.class,
                "method" => &mut entry.method,
                "reason" => {
                    entry.reason = unquoted(value.trim()).into();
                    break;
                }
                _ => return Err(unknown_key(first_word(&key).0)),
            };
            let pattern;
            (pattern, rest) = first_word(value.trim_start());
            let pattern = unquoted(pattern);
            ensure!(!pattern.is_empty() && !pattern.contains('='), "`{key}` has no pattern");
            ensure!(!pattern.contains([',', ';', '(', '"', '\'']), "`{pattern}` is not one name or pattern");
            ensure!(slot.replace(WildMatch::new(pattern)).is_none(), "`{key}` is given twice; use a line for each");
        }
        ensure!(!entry.reason.is_empty(), "the entry has no reason; end it with `reason=` and why it is accepted");
        ensure!(
            entry.field.is_some() || entry.class.is_some() || entry.method.is_some(),
            "the entry has no `field`, `class` or `method` before its reason"
        );
        Ok(entry)
    }

    /// Only the frames of the events themselves count. A finding stands for instances with any callers, so a pattern
    /// on a caller would hide races that it does not describe.
    fn matches(&self, finding: &Finding) -> bool {
        let mut frames = finding.defining_events().iter().filter_map(|event| event.identifying_frame());
        let mut names = finding.variable.iter().chain(&finding.holder);
        self.kind.is_none_or(|wanted| wanted.includes(finding.kind))
            && self.field.as_ref().is_none_or(|field| names.any(|name| field.matches(name)))
            && (self.class.is_none() && self.method.is_none() || frames.any(|frame| self.matches_frame(frame)))
    }

    fn matches_frame(&self, frame: &Frame) -> bool {
        let outer_classes = frame.class.match_indices('$').map(|(end, _)| &frame.class[..end]);
        let mut classes = outer_classes.chain([frame.class.as_str()]);
        self.class.as_ref().is_none_or(|pattern| classes.any(|class| pattern.matches(class)))
            && self.method.as_ref().is_none_or(|it| it.matches(&frame.method) || it.matches(frame.written_in()))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.kind.map_or("*".into(), |kind| kind.to_string()))?;
        let patterns = [("field", &self.field), ("class", &self.class), ("method", &self.method)];
        patterns.iter().try_for_each(|(key, pattern)| pattern.as_ref().map_or(Ok(()), |it| write!(f, " {key}={it}")))
    }
}

fn parse_kind(word: &str) -> Result<Option<Kind>> {
    match Kind::ALL.into_iter().find(|kind| kind.to_string().eq_ignore_ascii_case(word)) {
        None if word != "*" => {
            bail!(
                "`{word}` is not a kind; start with one of {}, or *",
                Kind::ALL.map(|kind| kind.to_string()).join(", ")
            )
        }
        kind => Ok(kind),
    }
}

fn unknown_key(word: &str) -> anyhow::Error {
    anyhow!("expected `field=`, `class=`, `method=` or `reason=`, but found `{word}`")
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn unquoted(text: &str) -> &str {
    let quotes = [('"', '"'), ('\'', '\''), ('“', '”')];
    quotes.into_iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close)).unwrap_or(text)
}
