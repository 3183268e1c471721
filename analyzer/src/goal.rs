//! What a witness has to reach.

use racewit_trace::{EventId, Kind, ThreadId, Trace, Value, VariableId};
use smallvec::SmallVec;

use crate::tables::Access;

/// One instance of a candidate. The search for a witness goes by its events and its demand, and never by its kind.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub kind: Kind,
    /// The events that identify it in a report.
    pub events: SmallVec<[EventId; 2]>,
    pub demand: Demand,
}

/// What must hold after a witness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Demand {
    /// The events are next.
    Next,
    /// Also, the threads that the standoff with this index in [`Trace::standoffs`] names have not started.
    Standoff(usize),
    /// The one event is a wake that is next and has no signal, and no live thread can go on.
    NoSignal,
    /// The one event is a read that is next, and its variable holds another value.
    OtherValue,
    /// Every event has run, and the variable of the one event, a write, holds another value.
    OtherFinalValue,
}

impl Goal {
    pub fn new(kind: Kind, events: impl IntoIterator<Item = EventId>, demand: Demand) -> Self {
        Self { kind, events: events.into_iter().collect(), demand }
    }

    /// The events that must be next.
    pub fn stops(&self) -> &[EventId] {
        if self.runs_everything() { &[] } else { &self.events }
    }

    /// The threads of which no event may have run.
    pub fn unstarted<'a>(&self, trace: &'a Trace) -> &'a [ThreadId] {
        match self.demand {
            Demand::Standoff(number) => &trace.standoffs[number].unstarted,
            _ => &[],
        }
    }

    pub fn runs_everything(&self) -> bool {
        self.demand == Demand::OtherFinalValue
    }

    /// Whether any feasible prefix that stops and leaves out the right events reaches it.
    pub fn is_positional(&self) -> bool {
        matches!(self.demand, Demand::Next | Demand::Standoff(_))
    }

    /// The wake that must get no signal.
    pub fn unsignalled(&self) -> Option<EventId> {
        (self.demand == Demand::NoSignal).then(|| self.events[0])
    }

    /// A variable, and the value that it must not hold at the end.
    pub fn forbidden_value(&self, trace: &Trace) -> Option<(VariableId, Value)> {
        let access = || Access::of(trace.event(self.events[0]).op);
        match self.demand {
            Demand::OtherValue => access().and_then(|access| Some((access.variable, access.reads?))),
            Demand::OtherFinalValue => access().and_then(|access| Some((access.variable, access.writes?))),
            _ => None,
        }
    }
}
