//! The trace's location for each place. Places on one line share one.

use rustc_hash::FxHashMap;

use super::Lowering;
use crate::LocationId;

const RECENT_PLACES: usize = 1024;

pub(super) struct Locations {
    by_place: FxHashMap<u32, LocationId>,
    recent: [Option<(u32, LocationId)>; RECENT_PLACES],
    /// By package and line.
    by_line: FxHashMap<(String, String), LocationId>,
}

impl Default for Locations {
    fn default() -> Self {
        Self { by_place: FxHashMap::default(), recent: [None; RECENT_PLACES], by_line: FxHashMap::default() }
    }
}

impl Locations {
    /// `None` also for a place that has not been met of late.
    #[inline(always)]
    pub fn recent(&self, place: u32) -> Option<LocationId> {
        self.recent[place as usize % RECENT_PLACES].filter(|&(known, _)| known == place).map(|(_, location)| location)
    }
}

impl Lowering<'_> {
    #[inline(always)]
    pub(super) fn location(&mut self, place: u32) -> LocationId {
        self.locations.recent(place).unwrap_or_else(|| self.look_up_location(place))
    }

    #[cold]
    fn look_up_location(&mut self, place: u32) -> LocationId {
        let location = self.locations.by_place.get(&place).copied().unwrap_or_else(|| self.add_location(place));
        self.locations.recent[place as usize % RECENT_PLACES] = Some((place, location));
        location
    }

    fn add_location(&mut self, place: u32) -> LocationId {
        let frame = self.file.frame(place);
        let package = frame.class.rsplit_once('.').map_or("", |(package, _)| package).to_owned();
        let location = *self.locations.by_line.entry((package, frame.location())).or_insert_with_key(|(_, line)| {
            self.trace.locations.push(self.trace.names.add(line));
            LocationId(self.trace.locations.len() as u32 - 1)
        });
        self.locations.by_place.insert(place, location);
        location
    }
}
