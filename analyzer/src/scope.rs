//! Which events make one candidate, and which candidates were asked for.

use racewit_trace::{EventId, LocationId, NameId, Trace, VariableId};
use rustc_hash::FxHashMap;

use crate::Only;

/// The locations of a trace as reports tell them apart, and the user's choice among them.
pub struct Scope<'a> {
    trace: &'a Trace,
    only: &'a Only,
    /// By location: the first one with the same text.
    places: Vec<LocationId>,
}

impl<'a> Scope<'a> {
    pub fn new(trace: &'a Trace, only: &'a Only) -> Self {
        let mut first = FxHashMap::default();
        let locations = (0..trace.locations.len() as u32).map(LocationId);
        let places = locations.map(|location| *first.entry(trace.location_name(location)).or_insert(location));
        Self { trace, only, places: places.collect() }
    }

    /// The event's location, the same for all that read the same.
    #[inline]
    pub fn place(&self, event: EventId) -> LocationId {
        self.place_of(self.trace.event(event).location)
    }

    #[inline]
    pub fn place_of(&self, location: LocationId) -> LocationId {
        self.places[location.index()]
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

    /// Whether a candidate at these places was asked for.
    pub fn has_places(&self, places: &[LocationId]) -> bool {
        let is_listed = |&place| self.only.locations.iter().any(|wanted| wanted == self.trace.location_name(place));
        match self.only.locations.len() {
            0 => true,
            1 => places.iter().any(is_listed),
            _ => places.iter().all(is_listed),
        }
    }
}
