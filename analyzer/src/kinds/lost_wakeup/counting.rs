//! Rules out lost wake-ups by counting, in time linear in the visits.
//!
//! Take a variable that each visit moves by a known amount, such as a buffer's size. If every visit that moves it up
//! signals enough, then it is no higher while a thread sleeps than when the thread began to wait; likewise downwards.
//! Its value at rest is also the sum of what each user has done by the point where that user rests. A wait for which
//! the two cannot agree is never logical threaded.

use std::ops::RangeInclusive;

use itertools::Itertools;
use racewit_trace::{ConditionId, EventId, Patience, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::monitor::{Action, Monitor, Visit};
use crate::index::Index;

/// Each different bound costs a pass over the visits. Waits with further ones are left to the other methods.
const MAX_BOUNDS: usize = 16;

type Bounds = RangeInclusive<i64>;
const UNBOUNDED: Bounds = i64::MIN..=i64::MAX;

/// What a visit does to the variable.
#[derive(Clone, Copy)]
struct Move {
    by: i64,
    /// `None` if the visit does not look at it.
    to: Option<i64>,
}

/// A point at which a user may come to rest.
struct Rest {
    /// How far the user has moved the variable by then.
    moved: i64,
    /// What the variable can hold meanwhile.
    bounds: Bounds,
    /// The wake that is next, if it sleeps.
    wake: Option<EventId>,
}

/// The wakes before which no thread can be logical threaded, going by one of the monitor's variables.
pub fn safe_wakes(index: &Index, monitor: &Monitor, variable: usize) -> FxHashSet<EventId> {
    let Some(count) = Count::new(index, monitor, variable) else { return FxHashSet::default() };
    let rests = count.rests();
    let initial = number(index, monitor.initial[variable]);
    let mut safe = FxHashSet::default();
    let all_bounds = rests.iter().flatten().map(|rest| &rest.bounds).filter(|&bounds| *bounds != UNBOUNDED);
    for bounds in all_bounds.unique().take(MAX_BOUNDS) {
        let reach = |rests: &Vec<Rest>| {
            let compatible = rests.iter().filter(|rest| overlap(&rest.bounds, bounds));
            compatible.map(|rest| rest.moved).minmax().into_option().unwrap_or_default()
        };
        let reaches = rests.iter().map(reach).collect_vec();
        let (least, most) = reaches.iter().fold((initial, initial), |sum, reach| (sum.0 + reach.0, sum.1 + reach.1));
        for (rests, own) in rests.iter().zip(reaches) {
            let sums = |rest: &Rest| least - own.0 + rest.moved..=most - own.1 + rest.moved;
            let impossible = rests.iter().filter(|rest| rest.bounds == *bounds && !overlap(&sums(rest), bounds));
            safe.extend(impossible.filter_map(|rest| rest.wake));
        }
    }
    safe
}

struct Count<'a> {
    index: &'a Index<'a>,
    monitor: &'a Monitor,
    /// Parallel to the monitor's users and their visits.
    moves: Vec<Vec<Move>>,
}

/// What the signals of one condition guarantee to its sleepers.
struct Guarantee {
    cannot_fall: bool,
    cannot_rise: bool,
    /// A `notify` may pass a sleeper over, so its guarantee counts from the last wait of any thread. These are the
    /// values at all of them.
    from_any_wait: Option<Bounds>,
}

impl<'a> Count<'a> {
    /// `None` if a visit overwrites the variable unseen.
    fn new(index: &'a Index<'a>, monitor: &'a Monitor, variable: usize) -> Option<Self> {
        let move_of = |visit: &Visit| {
            let mut ends = None;
            for &action in &visit.actions {
                match action {
                    Action::Expect(read, value) if read == variable => _ = ends.get_or_insert([value; 2]),
                    Action::Store(written, value) if written == variable => ends.as_mut()?[1] = value,
                    _ => {}
                }
            }
            let ends = ends.map(|ends| ends.map(|value| number(index, value)));
            Some(Move { by: ends.map_or(0, |[from, to]| to - from), to: ends.map(|[_, to]| to) })
        };
        let moves = monitor.users.iter().map(|visits| visits.iter().map(move_of).collect()).collect::<Option<_>>()?;
        Some(Self { index, monitor, moves })
    }

    /// By user. Each has at least one, after its last visit.
    fn rests(&self) -> Vec<Vec<Rest>> {
        let mut guarantees = FxHashMap::default();
        let mut rests_of = |(user, visits): (usize, &Vec<Visit>)| {
            let (mut rests, mut moved) = (Vec::new(), 0);
            for done in 0..=visits.len() {
                let previous = done.checked_sub(1).map(|last| (&visits[last], self.moves[user][last]));
                moved += previous.map_or(0, |(_, change)| change.by);
                if let Some((&Visit { wait: Some((condition, Patience::Forever)), .. }, change)) = previous
                    && let Some(next) = visits.get(done)
                {
                    let guarantee = guarantees.entry(condition).or_insert_with(|| self.guarantee(condition));
                    rests.push(Rest { moved, bounds: guarantee.bounds(change), wake: Some(next.first.event) });
                } else if self.monitor.may_rest_outside(self.index, user, done, |_| EventId(0)) {
                    rests.push(Rest { moved, bounds: UNBOUNDED, wake: None });
                }
            }
            rests
        };
        self.monitor.users.iter().enumerate().map(&mut rests_of).collect()
    }

    /// Each `notify` that passes a sleeper over wakes another thread, whose next visit must make up for it.
    fn guarantee(&self, condition: ConditionId) -> Guarantee {
        let notifies = |visit: &Visit| visit.actions.iter().filter(|&&it| it == Action::Notify(condition)).count();
        let waits = |visit: &Visit| visit.wait.is_some_and(|(awaited, _)| awaited == condition);
        let wakes_one = self.monitor.users.iter().flatten().any(|visit| notifies(visit) > 0);
        let mut guarantee = Guarantee { cannot_fall: true, cannot_rise: true, from_any_wait: None };
        for (visits, moves) in self.monitor.users.iter().zip(&self.moves) {
            for (done, (visit, change)) in visits.iter().zip(moves).enumerate() {
                if wakes_one && waits(visit) {
                    // A thread that ends in its wait takes a notify and does nothing for it.
                    let ends = done + 1 == visits.len() && self.index.trace.threads[visit.last.thread.index()].ended;
                    let (low, high) = exactly(change.to.filter(|_| !ends)).into_inner();
                    let known = guarantee.from_any_wait.get_or_insert(low..=high);
                    *known = low.min(*known.start())..=high.max(*known.end());
                } else if !visit.actions.contains(&Action::NotifyAll(condition)) {
                    let was_woken = wakes_one && visits[..done].last().is_some_and(waits);
                    let allowance = notifies(visit) as i64 - i64::from(was_woken);
                    guarantee.cannot_fall &= -change.by <= allowance;
                    guarantee.cannot_rise &= change.by <= allowance;
                }
            }
        }
        guarantee
    }
}

impl Guarantee {
    /// What the variable can hold while a thread sleeps after this move.
    fn bounds(&self, before_wait: Move) -> Bounds {
        let (low, high) = self.from_any_wait.clone().unwrap_or(exactly(before_wait.to)).into_inner();
        (if self.cannot_fall { low } else { i64::MIN })..=(if self.cannot_rise { high } else { i64::MAX })
    }
}

/// Any numbering of the values is sound. The program's own is the one in which the sums say something.
fn number(index: &Index, value: Value) -> i64 {
    index.trace.value_text(value).and_then(|text| text.parse().ok()).unwrap_or(value.0.cast_signed()).into()
}

fn exactly(value: Option<i64>) -> Bounds {
    value.map_or(UNBOUNDED, |value| value..=value)
}

fn overlap(one: &Bounds, other: &Bounds) -> bool {
    one.start() <= other.end() && other.start() <= one.end()
}
