//! Visits every order of a monitor's visits, one more visit at a time.

use racewit_trace::{ConditionId, EventId, Patience, Value};
use rustc_hash::FxHashSet;

use super::monitor::{Action, Monitor, Visit};
use crate::budget::Budget;
use crate::index::Index;
use crate::tables::ThreadEvent;

/// The search gives up beyond so many states, and so many more for each visit.
const MAX_STATES: usize = 200_000;
const MAX_STATES_PER_VISIT: usize = 50;

#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    /// By user: how many of its visits have been made.
    done: Vec<u32>,
    values: Vec<Value>,
    /// A bit for each user that is in a wait set.
    waiting: u32,
}

/// The wakes before which a thread may be left with every user at rest. `None` if there are too many users or
/// orders.
pub fn stranded_wakes(index: &Index, monitor: &Monitor, budget: Budget) -> Option<FxHashSet<EventId>> {
    if monitor.users.len() > u32::BITS as usize {
        return None;
    }
    let search = Search { index, monitor };
    let mut stranded = FxHashSet::default();
    let start = State { done: vec![0; monitor.users.len()], values: monitor.initial.clone(), waiting: 0 };
    let mut level = FxHashSet::from_iter([start]);
    let mut allowance = MAX_STATES;
    while !level.is_empty() {
        budget.check().ok()?;
        allowance = (allowance + MAX_STATES_PER_VISIT).checked_sub(level.len())?;
        stranded.extend(level.iter().flat_map(|state| search.stranded(state)));
        level =
            level.iter().flat_map(|state| search.users().flat_map(|user| search.after_visit(state, user))).collect();
    }
    Some(stranded)
}

struct Search<'a> {
    index: &'a Index<'a>,
    monitor: &'a Monitor,
}

impl Search<'_> {
    /// The states after the user's next visit: none if it cannot be made, and several after a notify.
    fn after_visit(&self, state: &State, user: usize) -> Vec<State> {
        let Some(visit) = self.next(state, user).filter(|visit| self.may_begin(state, user, visit)) else {
            return Vec::new();
        };
        let mut values = state.values.clone();
        let mut wait_sets = vec![state.waiting & !(1 << user)];
        for &action in &visit.actions {
            match action {
                Action::Expect(variable, value) if values[variable] != value => return Vec::new(),
                Action::Expect(..) => {}
                Action::Store(variable, value) => values[variable] = value,
                Action::NotifyAll(condition) => wait_sets.iter_mut().for_each(|set| *set &= !self.on(state, condition)),
                Action::Notify(condition) => {
                    let waiters = self.on(state, condition);
                    let after = |set: u32| {
                        let woken = self.users().map(|other| 1 << other).filter(move |bit| set & waiters & bit != 0);
                        woken.map(move |bit| set & !bit).chain((set & waiters == 0).then_some(set))
                    };
                    wait_sets = wait_sets.into_iter().flat_map(after).collect::<FxHashSet<_>>().into_iter().collect();
                }
            }
        }
        let mut done = state.done.clone();
        done[user] += 1;
        let joins = u32::from(visit.wait.is_some()) << user;
        wait_sets
            .into_iter()
            .map(|set| State { done: done.clone(), values: values.clone(), waiting: set | joins })
            .collect()
    }

    /// Whether the user has the signal that it needs, and no visit that must come first is still to be made.
    fn may_begin(&self, state: &State, user: usize, visit: &Visit) -> bool {
        if self.wait(state, user).is_some_and(|(_, patience)| patience != Patience::Timed) {
            return false;
        }
        if matches!(visit.actions.first(), Some(&Action::Expect(variable, value)) if state.values[variable] != value) {
            return false;
        }
        let past = self.index.order.through(visit.last);
        let mut ahead = self.users().filter(|&other| other != user).filter_map(|other| self.next(state, other));
        ahead.all(|other| !past.contains(other.first))
    }

    fn stranded(&self, state: &State) -> impl Iterator<Item = EventId> {
        let sleeps =
            move |&user: &usize| self.wait(state, user).is_some_and(|(_, patience)| patience == Patience::Forever);
        let wakes = self.users().filter(sleeps).filter_map(|user| Some(self.next(state, user)?.first));
        let all_rest = move |&wake: &ThreadEvent| {
            let past = self.index.order.before(wake);
            let is_outside = |user: usize| {
                self.monitor.may_rest_outside(self.index, user, state.done[user] as usize, |thread| past.bound(thread))
            };
            self.users().all(|user| sleeps(&user) || is_outside(user))
        };
        wakes.filter(all_rest).map(|wake| wake.event)
    }

    /// The users whose last visit ended in a wait on this condition, as bits.
    fn on(&self, state: &State, condition: ConditionId) -> u32 {
        let waits_on = |&user: &usize| self.wait(state, user).is_some_and(|(other, _)| other == condition);
        self.users().filter(waits_on).map(|user| 1 << user).sum()
    }

    /// The user's wait, if it is in a wait set.
    fn wait(&self, state: &State, user: usize) -> Option<(ConditionId, Patience)> {
        if state.waiting >> user & 1 == 0 { None } else { self.previous(state, user)?.wait }
    }

    fn next(&self, state: &State, user: usize) -> Option<&Visit> {
        self.monitor.users[user].get(state.done[user] as usize)
    }

    fn previous(&self, state: &State, user: usize) -> Option<&Visit> {
        self.monitor.users[user][..state.done[user] as usize].last()
    }

    fn users(&self) -> std::ops::Range<usize> {
        0..self.monitor.users.len()
    }
}
