//! Which events make one candidate, and which candidates were asked for.

use racewit_trace::{EventId, LocationId, NameId, Trace, VariableId};
use rustc_hash::FxHashMap;

use crate::Only;

/// The locations of a trace as reports tell them apart, and the user's choice among them.
pub struct Selection<'a> {
    trace: &'a Trace,
    only: &'a Only,
    /// By location: the first one with the same text.
    firsts: Vec<LocationId>,
}

impl<'a> Selection<'a> {
    pub fn new(trace: &'a Trace, only: &'a Only) -> Self {
        let mut first = FxHashMap::default();
        let locations = (0..trace.locations.len() as u32).map(LocationId);
        let firsts = locations.map(|location| *first.entry(trace.location_name(location)).or_insert(location));
        Self { trace, only, firsts: firsts.collect() }
    }

    /// The event's location, the same for all that read the same.
    #[inline]
    pub fn location(&self, event: EventId) -> LocationId {
        self.canonical(self.trace.event(event).location)
    }

    #[inline]
    pub fn canonical(&self, location: LocationId) -> LocationId {
        self.firsts[location.index()]
    }

    pub fn name(&self, variable: VariableId) -> NameId {
        self.trace.variables[variable.index()].name
    }

    /// Whether candidates on this variable, or on none, were asked for.
    pub fn has_variable(&self, variable: Option<VariableId>) -> bool {
        let is_named = |wanted: &String| {
            let qualifier = variable.and_then(|variable| self.trace.variable_name(variable).strip_suffix(wanted));
            qualifier.is_some_and(|qualifier| qualifier.is_empty() || qualifier.ends_with(['.', '$']))
        };
        self.only.variables.is_empty() || self.only.variables.iter().any(is_named)
    }

    /// Whether a candidate at these locations was asked for.
    pub fn has_locations(&self, locations: &[LocationId]) -> bool {
        let is_listed =
            |&location| self.only.locations.iter().any(|wanted| wanted == self.trace.location_name(location));
        match self.only.locations.len() {
            0 => true,
            1 => locations.iter().any(is_listed),
            _ => locations.iter().all(is_listed),
        }
    }
}
