//! What a witness has to reach.

use racewit_trace::{EventId, Kind, ThreadId, Trace, Value, VariableId};

use crate::tables::Access;

/// One instance of a candidate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Both accesses are next. They are in recorded order.
    Race([EventId; 2]),
    /// These events are next, each blocked by the thread of the following one.
    Deadlock(Vec<EventId>),
    /// The standoff with this index in [`Trace::standoffs`] is reached.
    Standoff(usize),
    /// This wake is next and has no signal, and no live thread can go on.
    LostWakeup(EventId),
    /// This read is next, and its variable holds another value.
    Nondeterminism(EventId),
    /// Every event has run, and the variable of this write holds another value.
    FinalState(EventId),
}

impl Goal {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Race(_) => Kind::Race,
            Self::Deadlock(_) | Self::Standoff(_) => Kind::Deadlock,
            Self::LostWakeup(_) => Kind::LostWakeup,
            Self::Nondeterminism(_) => Kind::Nondeterminism,
            Self::FinalState(_) => Kind::FinalState,
        }
    }

    /// The events that identify it in a report.
    pub fn events<'a>(&'a self, trace: &'a Trace) -> &'a [EventId] {
        match self {
            Self::Race(accesses) => accesses,
            Self::Deadlock(cycle) => cycle,
            Self::Standoff(number) => &trace.standoffs[*number].events,
            Self::LostWakeup(event) | Self::Nondeterminism(event) | Self::FinalState(event) => {
                std::slice::from_ref(event)
            }
        }
    }

    /// The events that must be next.
    pub fn stops<'a>(&'a self, trace: &'a Trace) -> &'a [EventId] {
        if self.runs_everything() { &[] } else { self.events(trace) }
    }

    /// The threads of which no event may have run.
    pub fn unstarted<'a>(&self, trace: &'a Trace) -> &'a [ThreadId] {
        match self {
            Self::Standoff(number) => &trace.standoffs[*number].unstarted,
            _ => &[],
        }
    }

    pub fn runs_everything(&self) -> bool {
        matches!(self, Self::FinalState(_))
    }

    /// Whether any feasible prefix that stops and leaves out the right events reaches it.
    pub fn is_positional(&self) -> bool {
        matches!(self, Self::Race(_) | Self::Deadlock(_) | Self::Standoff(_))
    }

    pub fn variable(&self, trace: &Trace) -> Option<VariableId> {
        match *self {
            Self::Race([event, _]) | Self::Nondeterminism(event) | Self::FinalState(event) => {
                Access::of(trace.event(event).op).map(|access| access.variable)
            }
            _ => None,
        }
    }

    /// A variable, and the value that it must not hold at the end.
    pub fn forbidden_value(&self, trace: &Trace) -> Option<(VariableId, Value)> {
        let access = |event| Access::of(trace.event(event).op);
        match *self {
            Self::Nondeterminism(read) => access(read).and_then(|access| Some((access.variable, access.reads?))),
            Self::FinalState(write) => access(write).and_then(|access| Some((access.variable, access.writes?))),
            _ => None,
        }
    }
}
