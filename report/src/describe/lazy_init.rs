//! Recognising the racy lazy initialisation of an immutable value, as in `String.hashCode`.

use racewit_analyzer::Finding;
use racewit_trace::{EventId, Kind, Op, VariableId};

use super::Narrator;
use super::survey::around;

/// How many steps may lie between finding the variable unset and setting it.
const REACH: usize = 4096;

impl Narrator<'_> {
    /// Why a race is probably harmless, if it is this idiom.
    pub(super) fn lazy_initialisation(&self, race: &Finding) -> Option<String> {
        let variable = race.variable.filter(|_| race.kind == Kind::Race)?;
        let usage = self.survey.usage(variable).filter(|usage| usage.has_all_writes())?;
        let method = |event: &EventId| self.event(*event).site().map(|it| (it.class.clone(), it.method.clone()));
        let getter = method(&race.events[0])?;
        let is_idiom = race.events.iter().chain(&usage.writes).all(|event| method(event).as_ref() == Some(&getter))
            && usage.writes.iter().all(|&write| self.fills_blank(variable, write) && self.stores_immutable(write));
        is_idiom.then(|| {
            "this looks like the lazy initialisation of an immutable value. It is only set where it was found unset, \
             so at worst two threads each compute it."
                .into()
        })
    }

    /// Whether the thread had just found the variable unset, and changed nothing that it read before setting it.
    pub(super) fn fills_blank(&self, variable: VariableId, write: EventId) -> bool {
        let initial = self.trace.variables[variable.index()].initial;
        let mut written = Vec::new();
        for &event in around(self.trace, write).0.iter().rev().take(REACH) {
            match self.trace.event(event).op {
                Op::Read { variable: read, value, .. } if read == variable => return value == initial,
                Op::Read { variable, .. } if written.contains(&variable) => return false,
                Op::Write { variable, .. } => written.push(variable),
                Op::Update { .. } => return false,
                _ => {}
            }
        }
        false
    }

    /// A `boolean` that is set once guards other work, which two threads would then both do.
    fn stores_immutable(&self, write: EventId) -> bool {
        self.details
            .get(&write)
            .is_some_and(|details| details.immutable_type && details.value.as_deref() != Some("true"))
    }
}
