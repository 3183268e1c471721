//! Watching and stopping an analysis from another thread.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Shared between an analysis and whoever watches it.
#[derive(Debug, Default)]
pub struct Control {
    cancelled: AtomicBool,
    candidates: AtomicU64,
    finished: AtomicU64,
    findings: AtomicU64,
}

/// How far an analysis has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The candidates known so far. It is zero while the trace is being indexed, and grows with each kind.
    pub candidates: u64,
    /// Those that are proved, refuted or given up.
    pub finished: u64,
    /// Those that are proved.
    pub findings: u64,
}

impl Control {
    /// Asks the analysis to return soon, with its findings so far and the rest undecided.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// How far the analysis has come.
    pub fn progress(&self) -> Progress {
        Progress {
            candidates: self.candidates.load(Relaxed),
            finished: self.finished.load(Relaxed),
            findings: self.findings.load(Relaxed),
        }
    }

    pub(crate) fn expect(&self, candidates: usize) {
        self.candidates.fetch_add(candidates as u64, Relaxed);
    }

    pub(crate) fn finish(&self, proved: bool) {
        self.finished.fetch_add(1, Relaxed);
        self.findings.fetch_add(proved.into(), Relaxed);
    }
}
