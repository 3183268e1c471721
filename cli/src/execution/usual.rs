//! Whether a run failed in a way that is new.

use racewit_trace::recorded::{Trouble, TroubleKind};

use super::Execution;
use super::failure::{self, Failure};
use crate::exit;

/// The ways of ending that are no finding's doing: the recorded run's and, for a finding that a replay led to, that
/// replay's too, since its witness runs through whatever went wrong there. By default, only success is usual.
#[derive(Clone, Default)]
pub struct Usual {
    /// `None` is a run that had to be ended.
    statuses: Vec<Option<u8>>,
    troubles: Vec<Identity>,
}

/// An exception's message often has values in it, which vary.
type Identity = (TroubleKind, String, String);

impl Usual {
    pub fn of(run: &Execution) -> Self {
        Self::default().and(run)
    }

    /// These ways, and that of another run.
    pub fn and(mut self, run: &Execution) -> Self {
        self.statuses.push(run.status);
        self.troubles.extend(run.troubles().iter().map(|(_, trouble)| identity(trouble)));
        self
    }

    /// These ways and those.
    pub fn with(mut self, other: &Self) -> Self {
        self.statuses.extend(&other.statuses);
        self.troubles.extend_from_slice(&other.troubles);
        self
    }

    /// Whether a run had to be ended, and that is new.
    pub fn is_outlasted_by(&self, run: &Execution) -> bool {
        run.status.is_none() && !self.statuses.contains(&None)
    }

    pub fn failure<'a>(&self, run: &'a Execution) -> Option<Failure<'a>> {
        let mut new = run.troubles().iter().filter(|(_, trouble)| !self.troubles.contains(&identity(trouble)));
        let first = |kind| new.clone().find(|(_, trouble)| trouble.kind == kind);
        let threw = |(jvm, trouble): &'a (usize, Trouble)| Failure::of(*jvm, vec![trouble]);
        let failed_test = first(TroubleKind::FailedTest).map(threw);
        if let Some(found) = first(TroubleKind::Uncaught) {
            return Some(threw(found));
        }
        if let Some(&(jvm, _)) = new.find(|(_, trouble)| trouble.kind.is_hang()) {
            let stuck = run.troubles().iter().filter(|(other, trouble)| *other == jvm && trouble.kind.is_hang());
            return Some(Failure::of(jvm, stuck.map(|(_, trouble)| trouble).collect()));
        }
        let status = run.status.filter(|&status| status != exit::CLEAN)?;
        failed_test.or_else(|| {
            let is_exit = |(_, it): &&(usize, Trouble)| it.kind == TroubleKind::Exit && it.detail as u8 == status;
            let exit = run.troubles().iter().rfind(is_exit).map(threw);
            (!self.statuses.contains(&run.status)).then(|| exit.unwrap_or_else(|| Failure::unplaced(status)))
        })
    }
}

fn identity(trouble: &Trouble) -> Identity {
    let class = trouble.description.split(':').next().filter(|_| !trouble.kind.is_hang());
    (trouble.kind, class.unwrap_or_default().to_owned(), failure::event(trouble).location)
}
