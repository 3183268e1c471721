//! Recognising the racy lazy initialisation of an immutable value, as in `String.hashCode`.

use racewit_analyzer::Finding;
use racewit_trace::{EventId, Kind, LocationId, Op, Trace, VariableId};
use rustc_hash::FxHashMap;

use super::Narrator;
use super::survey::{Usage, around};

/// How many steps may lie between finding the variable unset and setting it.
const REACH: usize = 4096;

/// A write by a thread that had just found the variable unset.
pub(super) struct Filling {
    /// Where it found it unset.
    check: LocationId,
    /// The writes in between, to other variables that it had found unset.
    pub nested: Vec<EventId>,
}

impl Filling {
    /// `None` if the variable was set, or if the thread meanwhile changed anything else that was.
    pub fn of(trace: &Trace, variable: VariableId, write: EventId) -> Option<Self> {
        let is_unset = |variable: VariableId, value| value == trace.variables[variable.index()].initial;
        let (mut written, mut nested) = (FxHashMap::default(), Vec::new());
        for &id in around(trace, write).0.iter().rev().take(REACH) {
            let event = trace.event(id);
            match event.op {
                Op::Read { variable: read, value, .. } if read == variable => {
                    return is_unset(read, value).then_some(Self { check: event.location, nested });
                }
                Op::Read { variable, value, .. } => match written.remove(&variable) {
                    Some(write) if is_unset(variable, value) => nested.push(write),
                    Some(_) => return None,
                    None => {}
                },
                Op::Write { variable, .. } => _ = written.insert(variable, id),
                Op::Update { .. } => return None,
                _ => {}
            }
        }
        None
    }
}

impl Narrator<'_> {
    /// Why a race is probably harmless, if it is this idiom.
    pub(super) fn lazy_initialisation(&self, race: &Finding) -> Option<String> {
        let usage = self.survey.usage(race.variable.filter(|_| race.kind == Kind::Race)?)?;
        let mut nested = usage.fillings.as_ref()?.iter().flat_map(|filling| &filling.nested);
        let method =
            |event: &EventId| self.event(*event).identifying_frame().map(|it| (it.class.clone(), it.method.clone()));
        let getter = method(&race.events[0])?;
        let is_idiom = race.events.iter().chain(&usage.writes).all(|event| method(event).as_ref() == Some(&getter))
            && nested.all(|&write| self.stores_immutable_object(write))
            && (usage.writes.iter().all(|&write| self.stores_immutable_object(write)) || self.caches_number(usage));
        is_idiom.then(|| {
            "this looks like the lazy initialisation of an immutable value. It is only set where it was found unset, \
             so at worst two threads each compute it."
                .into()
        })
    }

    fn stores_immutable_object(&self, write: EventId) -> bool {
        let is_object = |value: &String| value.starts_with("object #");
        self.details.get(&write).is_some_and(|it| it.immutable_type && it.value.as_ref().is_some_and(is_object))
    }

    /// Two increments that both read 0 also find their variable unset, and set it. So a number counts only if the
    /// same check was seen to leave it alone once it was set. A `boolean` that is set once guards other work, which
    /// two threads would then both do.
    fn caches_number(&self, usage: &Usage) -> bool {
        let value = |write| self.details.get(write).filter(|it| it.immutable_type)?.value.as_deref();
        let first = usage.writes.first().and_then(value);
        first.is_some_and(|value| value != "true")
            && usage.writes.iter().all(|write| value(write) == first)
            && usage.fillings.iter().flatten().all(|filling| usage.found_set.contains(&filling.check))
    }
}
