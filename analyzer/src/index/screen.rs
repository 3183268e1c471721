//! One pass in recorded order that clears most variables of races, at a few words for each.
//!
//! A thread's accesses to a variable are summed up as its last write, its last access, and locks that it held at all
//! of them. That can only make a variable look worse than it is, and the candidates' own pruning is exact.

use racewit_trace::{EventId, LockId, Mode, ThreadId, VariableId};
use rayon::prelude::*;

use super::Index;
use crate::order;
use crate::tables::{Access, LocksetId, ThreadEvent};

/// A variable with more threads that are not ordered among themselves is left to the exact pruning.
const MAX_USERS: usize = 16;
/// Each share takes a pass of its own, and has so many variables in a row.
const MAX_SHARES: usize = 4;
const NEIGHBOURS: usize = 128;
const RECENT_USERS: usize = 1 << 14;

/// Ends a list. As a variable's first user, `SUSPECT` stands for all of them.
const END: u32 = 0;
const SUSPECT: u32 = u32::MAX;

/// One thread's accesses to one variable.
#[derive(Clone, Copy, Default)]
struct User {
    variable: Option<VariableId>,
    thread: ThreadId,
    /// The bounds below which its writes and its accesses lie.
    writes: EventId,
    accesses: EventId,
    guard: Guard,
    licence: Licence,
    next: u32,
}

/// What a thread may do with no look at the others. Another whose guard does not meet its own takes that away.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Licence {
    #[default]
    Nothing,
    Read,
    Write,
}

/// Up to two locks that are held exclusively.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Guard([LockId; 2]);

struct Screen<'a> {
    order: order::Cursor<'a>,
    /// By variable: the first of its users.
    firsts: Vec<u32>,
    users: Vec<User>,
    /// The first of the users that are in no variable's list.
    spare: u32,
    /// By a hash of a variable and a thread: a user that may be theirs. The end of a list is hard to predict.
    recent: Vec<u32>,
}

/// By variable: false if it cannot race. Each core takes its share of the variables.
pub fn suspects(index: &Index) -> Vec<bool> {
    let shares = 1 << rayon::current_num_threads().min(MAX_SHARES).ilog2();
    let share_of = |variable: usize| (variable / NEIGHBOURS) & (shares - 1);
    let screen = |share| screen(index, |variable| share_of(variable.index()) == share);
    let firsts: Vec<_> = (0..shares).into_par_iter().map(screen).collect();
    (0..index.trace.variables.len()).map(|variable| firsts[share_of(variable)][variable] == SUSPECT).collect()
}

/// By variable: the first of its users.
fn screen(index: &Index, is_screened: impl Fn(VariableId) -> bool) -> Vec<u32> {
    let mut screen = Screen {
        order: index.order.cursor(),
        firsts: vec![END; index.trace.variables.len()],
        users: vec![User::default()],
        spare: END,
        recent: vec![END; RECENT_USERS],
    };
    let mut cursor = index.sections.cursor();
    // A thread has this guard for its events below the bound.
    let (mut thread, mut guard, mut bound) = Default::default();
    for (id, event) in index.trace.events() {
        let Some(access) = Access::of(event.op).filter(|access| access.mode == Mode::Plain) else { continue };
        let variable = access.variable;
        if is_screened(variable) && index.variables.is_shared(variable) && screen.firsts[variable.index()] != SUSPECT {
            if event.thread != thread || id >= bound {
                (thread, guard) = (event.thread, Guard::of(index, cursor.lockset(event.thread, id)));
                bound = cursor.next_change(thread).map_or(index.end(), |change| EventId(change.0 + 1));
            }
            screen.visit(ThreadEvent { thread, event: id }, access, guard);
        }
    }
    screen.firsts
}

impl Screen<'_> {
    #[inline(always)]
    fn visit(&mut self, step: ThreadEvent, access: Access, guard: Guard) {
        let (variable, needed) = (access.variable.index(), access.writes.map_or(Licence::Read, |_| Licence::Write));
        let recent = (variable + step.thread.index() * 0x9e3) % RECENT_USERS;
        let user = &self.users[self.recent[recent] as usize];
        if user.variable != Some(access.variable) || user.thread != step.thread {
            self.recent[recent] = self.find_or_add(access.variable, step.thread, guard);
        }
        let user = &mut self.users[self.recent[recent] as usize];
        user.accesses = step.bound();
        if needed == Licence::Write {
            user.writes = step.bound();
        }
        if user.licence < needed || user.guard.common(guard) != user.guard {
            (user.licence, user.guard) = (needed, user.guard.common(guard));
            let user = *user;
            if !self.admits(variable, step, user) {
                self.firsts[variable] = SUSPECT;
            }
        }
    }

    fn find_or_add(&mut self, variable: VariableId, thread: ThreadId, guard: Guard) -> u32 {
        let mut at = self.firsts[variable.index()];
        while at != END && self.users[at as usize].thread != thread {
            at = self.users[at as usize].next;
        }
        let new = User { variable: Some(variable), thread, guard, ..User::default() };
        if at == END { self.add(variable.index(), new) } else { at }
    }

    /// Whether no other thread's access can race with what a user is now licensed for.
    fn admits(&mut self, variable: usize, step: ThreadEvent, user: User) -> bool {
        let (mut at, mut count, writes) = (self.firsts[variable], 0, user.licence == Licence::Write);
        let past = self.order.before(step);
        while at != END {
            let other = &mut self.users[at as usize];
            if other.thread != user.thread && !other.guard.meets(user.guard) {
                if past.bound(other.thread) < if writes { other.accesses } else { other.writes } {
                    return false;
                }
                other.licence = other.licence.min(if writes { Licence::Nothing } else { Licence::Read });
            }
            (at, count) = (other.next, count + 1);
        }
        // Whatever follows an unguarded write follows all that came before it.
        if writes && user.guard == Guard::default() && count > 1 {
            self.forget(variable);
            self.add(variable, user);
        }
        count <= MAX_USERS
    }

    fn add(&mut self, variable: usize, user: User) -> u32 {
        if self.spare == END {
            self.spare = self.users.len() as u32;
            self.users.push(User::default());
        }
        let at = self.spare;
        self.spare = self.users[at as usize].next;
        self.users[at as usize] = User { next: std::mem::replace(&mut self.firsts[variable], at), ..user };
        at
    }

    fn forget(&mut self, variable: usize) {
        while let at @ 1.. = self.firsts[variable] {
            self.firsts[variable] = std::mem::replace(&mut self.users[at as usize].next, self.spare);
            (self.users[at as usize].variable, self.spare) = (None, at);
        }
    }
}

impl Guard {
    const NO_LOCK: LockId = LockId(u32::MAX);

    /// The innermost two.
    fn of(index: &Index, lockset: LocksetId) -> Self {
        let mut locks = index.sections.locksets.holds(lockset).filter(|hold| !hold.shared).map(|hold| hold.lock);
        Self(std::array::from_fn(|_| locks.next().unwrap_or(Self::NO_LOCK)))
    }

    #[inline]
    fn common(self, other: Self) -> Self {
        Self(self.0.map(|lock| if (lock == other.0[0]) | (lock == other.0[1]) { lock } else { Self::NO_LOCK }))
    }

    #[inline]
    fn meets(self, other: Self) -> bool {
        self.common(other) != Self::default()
    }
}

impl Default for Guard {
    fn default() -> Self {
        Self([Self::NO_LOCK; 2])
    }
}
