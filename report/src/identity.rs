//! When two findings are the same: exactly, within one version of a program, and loosely, across versions.

use racewit_trace::Kind;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::kinds::Profile;
use crate::{Event, Finding, Frame, Undecided};

/// A kind, a variable and source locations. All instances that share them are one finding.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    kind: Kind,
    variable: Option<String>,
    locations: Vec<String>,
}

impl Key {
    fn new(kind: Kind, variable: Option<&str>, events: &[Event], location: impl Fn(&Event) -> String) -> Self {
        let mut locations: Vec<_> = defining(kind, events).iter().map(location).collect();
        locations.sort();
        Self { kind, variable: variable.map(str::to_owned), locations }
    }

    /// Twelve hexadecimal digits, the same on every machine and in every release.
    fn digest(&self) -> String {
        let mut hash = Sha256::new();
        for part in [&self.kind.to_string()].into_iter().chain(&self.variable).chain(&self.locations) {
            hash.update(part);
            hash.update([0]);
        }
        hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

impl Finding {
    /// What tells this finding from the others in the same program.
    pub fn key(&self) -> Key {
        Key::new(self.kind, self.variable.as_deref(), &self.events, exact_location)
    }

    /// Where its witness belongs, relative to the report's folder.
    pub fn witness_name(&self) -> String {
        format!("witnesses/{}.json", self.key().digest())
    }

    /// A digest of the kind, the variable and the methods: no lines, threads or numbers that a compiler gives out.
    pub fn fingerprint(&self) -> String {
        let variable = self.variable.as_deref().map(without_class_numbers);
        Key::new(self.kind, variable.as_deref(), &self.events, lasting_location).digest()
    }

    /// The events whose locations make this finding what it is.
    pub fn defining_events(&self) -> &[Event] {
        defining(self.kind, &self.events)
    }

    /// The locations of the defining events, in the order of their lines.
    pub fn locations(&self) -> Vec<&str> {
        let mut locations: Vec<_> = self.defining_events().iter().map(|event| event.location.as_str()).collect();
        locations.sort_by_key(|location| line_order(location));
        locations
    }
}

impl Undecided {
    /// The key that it would have as a finding.
    pub fn key(&self) -> Key {
        Key::new(self.kind, self.variable.as_deref(), &self.events, exact_location)
    }
}

/// Gives each finding its fingerprint as its id. Those that share one are numbered in the order of their lines.
pub(crate) fn assign_ids<'a>(findings: impl Iterator<Item = &'a mut Finding>) {
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_cached_key(|finding| finding.line_order());
    let mut seen = FxHashMap::<String, usize>::default();
    for finding in findings {
        let fingerprint = finding.fingerprint();
        let count = seen.entry(fingerprint.clone()).or_default();
        *count += 1;
        finding.id = if *count == 1 { fingerprint } else { format!("{fingerprint}-{count}") };
    }
}

impl Finding {
    /// Sorts findings by file and line, with line 9 before line 10.
    pub(crate) fn line_order(&self) -> Vec<(String, u64)> {
        self.locations().into_iter().map(line_order).map(|(file, line)| (file.to_owned(), line)).collect()
    }
}

impl Frame {
    /// The class and the method that the code is written in, without the numbers that a compiler gives out.
    pub fn lasting_name(&self) -> String {
        format!("{}.{}", without_class_numbers(&self.class), self.written_in())
    }
}

fn defining(kind: Kind, events: &[Event]) -> &[Event] {
    if Profile::of(kind).is_defined_by_all_events { events } else { &events[..events.len().min(1)] }
}

/// Two packages can each have a `Cache.java`.
fn exact_location(event: &Event) -> String {
    format!("{} {}", event.stack.first().map_or("", |frame| frame.package()), event.location)
}

fn lasting_location(event: &Event) -> String {
    match event.identifying_frame() {
        Some(frame) => frame.lasting_name(),
        None => line_order(&event.location).0.to_owned(),
    }
}

pub(crate) fn line_order(location: &str) -> (&str, u64) {
    let file = location.trim_end_matches(|c: char| c.is_ascii_digit());
    (file, location[file.len()..].parse().unwrap_or(0))
}

/// Anonymous and local classes are numbered in the order of the source, so a new one renumbers the rest.
fn without_class_numbers(name: &str) -> String {
    let mut parts = name.split('$');
    let outermost = parts.next().unwrap_or_default().to_owned();
    parts.fold(outermost, |name, part| name + "$" + part.trim_start_matches(|c: char| c.is_ascii_digit()))
}
