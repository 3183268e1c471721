//! Candidates for a lost wake-up: every wait that only a signal can end.

use itertools::Itertools;
use racewit_trace::Patience;

use super::{Candidate, Scope, Survivors};
use crate::goal::Goal;
use crate::index::Index;

pub fn find<'a>(index: &Index, scope: &Scope) -> Survivors<'a> {
    let endless = index.conditions.wakeups().filter(|(_, wakeup)| {
        wakeup.patience == Patience::Forever && !index.trace.threads[wakeup.wait.thread.index()].background
    });
    let mut by_place = endless.map(|(wake, _)| wake).sorted_unstable().into_group_map_by(|&wake| scope.place(wake));
    by_place.retain(|&place, _| scope.has_variable(None) && scope.has_places(&[place]));
    let count = by_place.len();
    Survivors::new(
        count,
        by_place.into_values().filter_map(|wakes| Candidate::of(wakes.into_iter().map(Goal::LostWakeup))),
    )
}
