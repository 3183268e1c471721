//! What one replay says about a finding.

use racewit_report::{Confirmation, Finding, Status};
use racewit_trace::Kind;
use racewit_trace::launch::Order;

use crate::execution::{Execution, Usual};

/// A status with its grounds.
pub struct Verdict {
    pub status: Status,
    pub confirmation: Confirmation,
}

impl Verdict {
    /// Judges the replay of a witness of this kind.
    pub fn of(run: &Execution, kind: Kind, order: Order, usual: &Usual) -> Self {
        if !run.has_reached() {
            return Self::new(Status::Predicted, format!("Not reproduced: {}", run.why_unreached()));
        }
        if kind.blocks() {
            return Self::new(Status::Fails, "Replayed, and the program hangs.".into());
        }
        let outlasted =
            || usual.is_outlasted_by(run).then(|| format!("hangs: it had not ended after {} s", run.time.as_secs()));
        let Some(failure) = usual.failure(run).map(|failure| failure.how).or_else(outlasted) else {
            let passed = run.status.is_some() && Usual::default().failure(run).is_none();
            let summary = if passed {
                Confirmation::PASSES
            } else {
                "Replayed, and the program fails only as it does without this finding."
            };
            return Self::new(Status::Reproduced, summary.into());
        };
        let order = (kind == Kind::Race).then_some(if order == Order::Swapped { "swapped" } else { "recorded" });
        let how = order.map_or(String::new(), |order| format!(" with the accesses in {order} order"));
        let summary = format!("Replayed{how}, and the program {failure}.");
        Self {
            status: Status::Fails,
            confirmation: Confirmation { order: order.map(str::to_owned), summary, output: run.excerpt() },
        }
    }

    /// Judges the replay of a run that failed, which must fail in the same place.
    pub fn of_failure(run: &Execution, finding: &Finding) -> Self {
        if !run.has_reached() {
            Self::new(Status::Predicted, format!("Not reproduced: {}", run.why_unreached()))
        } else if run.fails_at(&finding.events[0].location) {
            let summary = "Replayed, and it fails again.".into();
            Self { status: Status::Fails, confirmation: Confirmation { order: None, summary, output: run.excerpt() } }
        } else {
            Self::new(
                Status::Predicted,
                "Not reproduced: the replay kept to the schedule, but did not fail there.".into(),
            )
        }
    }

    pub(super) fn new(status: Status, summary: String) -> Self {
        Self { status, confirmation: Confirmation { summary, ..Confirmation::default() } }
    }
}
