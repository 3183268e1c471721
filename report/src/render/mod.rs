//! A report in each format.

mod html;
mod junit;
mod markdown;
mod sarif;
mod text;

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use crate::Report;

/// A way to write a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For a terminal. It has ANSI styles, for the caller's stream to keep or strip.
    Text,
    /// `report.json`, from which every other format can be made.
    Json,
    /// One page that works offline, with a picture of each witness.
    Html,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
    /// JUnit XML, for a CI server's test tab.
    Junit,
    /// A summary for a pull request or a CI job's page.
    Markdown,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] = [Self::Text, Self::Json, Self::Html, Self::Sarif, Self::Junit, Self::Markdown];

    /// Writes a report whose witnesses are in `folder`.
    pub fn render(self, report: &Report, folder: &Path, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Text => text::render(report, folder, out),
            Self::Json => serde_json::to_writer(&mut *out, report).map_err(Into::into).and_then(|()| writeln!(out)),
            Self::Html => html::render(report, folder, out),
            Self::Sarif => sarif::render(report, folder, out),
            Self::Junit => junit::render(report, folder, out),
            Self::Markdown => markdown::render(report, folder, out),
        }
    }

    /// Its file in an output folder.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Text => "report.txt",
            Self::Json => "report.json",
            Self::Html => "report.html",
            Self::Sarif => "report.sarif",
            Self::Junit => "report.xml",
            Self::Markdown => "report.md",
        }
    }

    /// Text that is in the first kilobyte of every report in this format, to tell racewit's files from others.
    pub fn signature(self) -> &'static str {
        match self {
            Self::Text => "racewit: ",
            Self::Json => r#""generator":"racewit""#,
            Self::Html => r#"<meta name="generator" content="racewit">"#,
            Self::Sarif => r#""name": "racewit""#,
            Self::Junit => r#"<testsuites name="racewit""#,
            Self::Markdown => "<!-- racewit -->",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let format = Self::ALL.into_iter().find(|format| format.to_string().eq_ignore_ascii_case(name.trim()));
        format.ok_or_else(|| format!("the formats are {}", Self::ALL.map(|format| format.to_string()).join(", ")))
    }
}

/// Spells out the characters with which a program's text could move a cursor, reverse a line or break XML.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().collect() } else { String::from(c) }).collect()
}
