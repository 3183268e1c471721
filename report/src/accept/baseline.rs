//! The baseline: the findings that a code base had when a team started to hold it to having no more.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use racewit_trace::Kind;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Acceptance, Acceptor, Finding, Report};

const FORMAT: u32 = 1;

/// A list of known findings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Baseline {
    format: u32,
    baseline: Vec<Known>,
}

/// Only `id` decides what is accepted. The rest is for whoever reviews the file, and to break ties.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Known {
    id: String,
    kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    variable: Option<String>,
    #[serde(default)]
    locations: Vec<String>,
}

impl Baseline {
    /// The baseline that accepts whatever in this report no suppression or annotation does.
    pub fn of(report: &Report) -> Self {
        let findings = report.findings.iter().chain(&report.accepted);
        let findings =
            findings.filter(|finding| finding.acceptance.as_ref().is_none_or(|it| it.by == Acceptor::Baseline));
        let known = findings.map(|finding| Known {
            id: finding.id.clone(),
            kind: finding.kind,
            variable: finding.variable.clone(),
            locations: finding.locations().into_iter().map(str::to_owned).collect(),
        });
        let mut baseline: Vec<_> = known.collect();
        baseline.sort_by(|a, b| (&a.variable, &a.id).cmp(&(&b.variable, &b.id)));
        Self { format: FORMAT, baseline }
    }

    /// Reads a baseline file.
    pub fn load(path: &Path) -> Result<Self> {
        let text = super::read_text(path)?;
        let this: Self =
            serde_json::from_str(&text).with_context(|| format!("{} is not a baseline", path.display()))?;
        ensure!(
            this.format == FORMAT,
            "{} has format {}, and this racewit reads {FORMAT}",
            path.display(),
            this.format
        );
        Ok(this)
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a baseline has only strings and numbers") + "\n"
    }

    /// How many findings it accepts.
    pub fn len(&self) -> usize {
        self.baseline.len()
    }

    /// Whether it accepts none.
    pub fn is_empty(&self) -> bool {
        self.baseline.is_empty()
    }

    /// Each entry accepts one finding with its fingerprint, so one more race in the same methods is still new. Those
    /// that have not moved are matched first, which leaves the right one over.
    pub(super) fn apply(&self, findings: &mut [Finding]) {
        let mut unmatched = FxHashMap::<&str, Vec<&Known>>::default();
        for known in &self.baseline {
            unmatched.entry(known.id.split('-').next().unwrap_or_default()).or_default().push(known);
        }
        findings.sort_by_cached_key(Finding::line_order);
        for may_have_moved in [false, true] {
            for finding in findings.iter_mut().filter(|finding| finding.acceptance.is_none()) {
                let Some(entries) = unmatched.get_mut(finding.fingerprint().as_str()) else { continue };
                let locations = finding.locations();
                if let Some(index) = entries.iter().position(|known| may_have_moved || known.locations == locations) {
                    entries.remove(index);
                    finding.acceptance = Some(Acceptance { by: Acceptor::Baseline, reason: "in the baseline".into() });
                }
            }
        }
    }
}
