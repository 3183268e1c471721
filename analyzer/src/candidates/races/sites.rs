//! One pass over a variable's accesses, which finds the pairs of sites that have any unordered instance.

use itertools::Itertools;
use racewit_trace::{EventId, LocationId, LockId, ThreadId, VariableId};
use rustc_hash::FxHashMap;

use super::{Lead, Tally, usual_lock};
use crate::candidates::Scope;
use crate::index::{Grip, Index, LocksetId, Step};
use crate::order::Past;

/// With more accesses than this, those under the variable's usual lock are not told apart by their other locks.
const FEW_ACCESSES: usize = 64;

/// Beyond this many sites, new ones are not told apart by their locks at all. Instances still are.
const MAX_SITES: usize = 1024;

/// The accesses that are alike but for their thread and time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    place: LocationId,
    writes: bool,
    cover: Cover,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cover {
    Usual(LockId),
    Locks(LocksetId),
}

struct History {
    site: Site,
    /// `None` once there are several.
    only_thread: Option<ThreadId>,
    /// The sites that it could race with and has no lead with yet.
    rivals: Vec<usize>,
    /// Every access so far is one of these or must precede one.
    frontier: Vec<Step>,
    /// The length at which the frontier is thinned out.
    thin_at: usize,
    /// An access that so many of the frontier's first must precede, so that they need no second look.
    checked: Option<(Step, usize)>,
}

/// Adds the variable's pairs of sites to the tally.
pub fn survey(index: &Index, scope: &Scope, variable: VariableId, tally: &mut Tally) {
    let accesses = index.plain_accesses().row(variable.index());
    let usual = if accesses.len() > FEW_ACCESSES { usual_lock(index, variable) } else { None };
    let key = |one: Site, other: Site| (scope.name(variable), [one.place.min(other.place), one.place.max(other.place)]);
    let mut numbers = FxHashMap::default();
    let mut histories = Vec::<History>::new();
    // The accesses lie far apart in the trace. Fetching a batch at once lets their cache misses overlap.
    let fetch = |&(event, lockset): &(EventId, LocksetId)| {
        let step = index.step(event);
        (step, scope.place(event), index.written(step).is_some(), lockset)
    };
    for (step, place, writes, lockset) in accesses.chunks(256).flat_map(|batch| batch.iter().map(fetch).collect_vec()) {
        let holds =
            |&lock: &LockId| index.sections.locksets.grips(lockset).any(|grip| grip == Grip { lock, shared: false });
        let locks = Cover::Locks(if histories.len() < MAX_SITES { lockset } else { LocksetId::EMPTY });
        let cover = usual.filter(holds).map_or(locks, Cover::Usual);
        let site = Site { place, writes, cover };
        let own = *numbers.entry(site).or_insert_with(|| add(index, &mut histories, site, step.thread));

        let mut past = None;
        let mut rivals = std::mem::take(&mut histories[own].rivals);
        rivals.retain(|&rival| {
            let history = &mut histories[rival];
            if history.only_thread == Some(step.thread) {
                return true;
            }
            let Some(earlier) = history.unordered(step, past.get_or_insert_with(|| index.order.before(step))) else {
                return true;
            };
            let lead =
                Lead { variable, pair: [earlier.event, step.event], both_write: site.writes && history.site.writes };
            tally.entry(key(site, history.site)).or_default().leads.push(lead);
            false
        });
        histories[own].rivals = rivals;
        histories[own].push(index, step);
    }
    for (number, one) in histories.iter().enumerate() {
        for other in &histories[..=number] {
            if (one.site.writes || other.site.writes)
                && (one.only_thread.is_none() || one.only_thread != other.only_thread)
            {
                tally.entry(key(one.site, other.site)).or_default().survives_locks |=
                    one.site.can_meet(other.site, index);
            }
        }
    }
}

fn add(index: &Index, histories: &mut Vec<History>, site: Site, thread: ThreadId) -> usize {
    let own = histories.len();
    histories.push(History {
        site,
        only_thread: Some(thread),
        rivals: Vec::new(),
        frontier: Vec::new(),
        thin_at: 16,
        checked: None,
    });
    for other in 0..=own {
        if (site.writes || histories[other].site.writes) && site.can_meet(histories[other].site, index) {
            histories[own].rivals.push(other);
            histories[other].rivals.extend((other != own).then_some(own));
        }
    }
    own
}

impl Site {
    fn can_meet(self, other: Self, index: &Index) -> bool {
        let locksets = &index.sections.locksets;
        match (self.cover, other.cover) {
            (Cover::Usual(_), Cover::Usual(_)) => false,
            (Cover::Locks(one), Cover::Locks(other)) => !locksets.exclude(one, other),
            (Cover::Usual(lock), Cover::Locks(locks)) | (Cover::Locks(locks), Cover::Usual(lock)) => {
                locksets.grips(locks).all(|grip| grip.lock != lock)
            }
        }
    }
}

impl History {
    /// An access here that need not precede this one.
    fn unordered(&mut self, step: Step, past: &Past) -> Option<Step> {
        let start = self.checked.filter(|&(by, _)| past.contains(by)).map_or(0, |(_, count)| count);
        let unordered = self.frontier[start..].iter().rfind(|&&earlier| !past.contains(earlier)).copied();
        if unordered.is_none() && start < self.frontier.len() {
            self.checked = Some((step, self.frontier.len()));
        }
        unordered
    }

    fn push(&mut self, index: &Index, step: Step) {
        self.only_thread = self.only_thread.filter(|&thread| thread == step.thread);
        if self.frontier.last().is_some_and(|last| last.thread == step.thread) {
            self.frontier.pop();
            self.checked = self.checked.map(|(by, count)| (by, count.min(self.frontier.len())));
        } else if self.frontier.len() >= self.thin_at {
            let past = index.order.before(step);
            self.frontier.retain(|&earlier| !past.contains(earlier));
            self.frontier.sort_unstable_by(|one, other| other.cmp(one));
            self.frontier.dedup_by_key(|latest| latest.thread);
            (self.thin_at, self.checked) = (2 * self.frontier.len() + 16, None);
        }
        self.frontier.push(step);
    }
}
