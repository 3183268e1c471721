//! One pass in recorded order that clears most variables of races, at a few words for each.
//!
//! A thread's accesses to a variable are summed up as its last write, its last access, and locks that it held at all
//! of them. That can only make a variable look worse than it is, and the candidates' own pruning is exact.

use racewit_trace::{EventId, LockId, Mode, ThreadId};

use super::{Access, Index, LocksetId, Step};

/// A variable with more threads that are not ordered among themselves is left to the exact pruning.
const MAX_USERS: usize = 16;

/// Ends a list. As a variable's first user, `SUSPECT` stands for all of them.
const END: u32 = 0;
const SUSPECT: u32 = u32::MAX;

/// One thread's accesses to one variable.
#[derive(Clone, Copy, Default)]
struct User {
    thread: ThreadId,
    /// The bounds below which its writes and its accesses lie.
    writes: EventId,
    accesses: EventId,
    guard: Guard,
    next: u32,
}

/// Up to two locks that are held exclusively.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Guard([LockId; 2]);

struct Screen<'a> {
    index: &'a Index<'a>,
    /// By variable: the first of its users.
    firsts: Vec<u32>,
    users: Vec<User>,
    /// The first of the users that are in no variable's list.
    spare: u32,
}

/// By variable: false if it cannot race.
pub fn suspects(index: &Index) -> Vec<bool> {
    let firsts = vec![END; index.trace.variables.len()];
    let mut screen = Screen { index, firsts, users: vec![User::default()], spare: END };
    let mut cursor = index.sections.cursor();
    let mut last = (LocksetId::EMPTY, Guard::default());
    for (id, event) in index.trace.events() {
        let Some(access) = index.variables.shared_access(event.op) else { continue };
        if access.mode == Mode::Plain && screen.firsts[access.variable.index()] != SUSPECT {
            let lockset = cursor.lockset(event.thread, id);
            if lockset != last.0 {
                last = (lockset, Guard::of(index, lockset));
            }
            if !screen.admits(Step { thread: event.thread, event: id }, access, last.1) {
                screen.firsts[access.variable.index()] = SUSPECT;
            }
        }
    }
    screen.firsts.into_iter().map(|first| first == SUSPECT).collect()
}

impl Screen<'_> {
    /// Adds an access, unless it may race with an earlier one.
    #[inline]
    fn admits(&mut self, step: Step, access: Access, guard: Guard) -> bool {
        let (variable, writes) = (access.variable.index(), access.writes.is_some());
        let (mut at, mut own, mut others, mut past) = (self.firsts[variable], END, 0, None);
        while at != END {
            let user = &self.users[at as usize];
            if user.thread == step.thread {
                own = at;
            } else if !user.guard.meets(guard) {
                let known = past.get_or_insert_with(|| self.index.order.before(step)).bound(user.thread);
                if known < if writes { user.accesses } else { user.writes } {
                    return false;
                }
            }
            (at, others) = (user.next, others + 1);
        }
        // Whatever follows an unguarded write follows all that came before it.
        if writes && guard == Guard::default() && others > usize::from(own != END) {
            self.forget(variable);
            (own, others) = (END, 0);
        }
        if own == END {
            own = self.add(variable, User { thread: step.thread, guard, ..User::default() });
        }
        let user = &mut self.users[own as usize];
        (user.accesses, user.guard) = (step.bound(), user.guard.common(guard));
        user.writes = if writes { step.bound() } else { user.writes };
        others <= MAX_USERS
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
            self.spare = at;
        }
    }
}

impl Guard {
    const NO_LOCK: LockId = LockId(u32::MAX);

    /// The innermost two.
    fn of(index: &Index, lockset: LocksetId) -> Self {
        let mut locks = index.sections.locksets.grips(lockset).filter(|grip| !grip.shared).map(|grip| grip.lock);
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
