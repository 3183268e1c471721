//! What forks, joins and hand-overs say of the order among a few threads, as a trace is lowered.

use crate::{EventId, Op, ThreadId, Trace};

/// How many threads can be asked about. Any thread can pass on what it knows of them.
pub(super) const MAX_USERS: usize = 16;

/// By user: the bound below which its events are known to have run.
type Clock = [u32; MAX_USERS];

#[derive(Default)]
pub(super) struct Handovers {
    /// By thread.
    histories: Vec<History>,
    users: u8,
    clocks: usize,
}

#[derive(Clone, Default)]
struct History {
    user: Option<u8>,
    /// The clock from each of these events on.
    clocks: Vec<(EventId, Clock)>,
}

/// A point between a user's events. The default lies in every past.
#[derive(Clone, Copy, Default)]
pub(super) struct Moment {
    user: u8,
    /// It has passed once this bound has.
    bound: u32,
}

/// What lies before a moment in every schedule.
#[derive(Clone, Copy)]
pub(super) struct Past<'a> {
    pub now: Moment,
    clock: &'a Clock,
    users: u8,
}

impl Handovers {
    /// Notes an event that the trace has just got.
    #[inline(always)]
    pub fn add(&mut self, trace: &Trace, event: EventId, thread: ThreadId, op: Op) {
        match op {
            Op::Fork { child } => self.follow(trace, child, event, event),
            Op::After { event: source, .. } => self.follow(trace, thread, event, source),
            Op::Join { child } => {
                trace.timeline(child).last().into_iter().for_each(|&last| self.follow(trace, thread, event, last));
            }
            _ => {}
        }
    }

    /// Where a thread stands when the trace has so many events. `None` if there are too many users.
    #[inline(always)]
    pub fn past_of(&mut self, thread: ThreadId, events: usize) -> Option<Past<'_>> {
        let user = self.histories.get(thread.index()).and_then(|history| history.user);
        let now = Moment { user: user.or_else(|| self.add_user(thread))?, bound: events as u32 + 1 };
        let clock = self.histories[thread.index()].clocks.last().map_or(&[0; MAX_USERS], |(_, clock)| clock);
        Some(Past { now, clock, users: self.users })
    }

    pub fn bytes(&self) -> usize {
        self.clocks * size_of::<(EventId, Clock)>()
    }

    #[cold]
    fn add_user(&mut self, thread: ThreadId) -> Option<u8> {
        let user = Some(self.users).filter(|&user| usize::from(user) < MAX_USERS)?;
        self.users += 1;
        self.history(thread).user = Some(user);
        Some(user)
    }

    /// The thread is after `source` from `event` on.
    fn follow(&mut self, trace: &Trace, thread: ThreadId, event: EventId, source: EventId) {
        let other = self.history(trace.thread_of(source));
        let mut learned = other.clock_at(source);
        if let Some(user) = other.user {
            learned[usize::from(user)] = source.0 + 1;
        }
        let own = self.history(thread);
        let known = own.clocks.last().map_or(Clock::default(), |&(_, clock)| clock);
        let clock = std::array::from_fn(|user| known[user].max(learned[user]));
        if clock != known {
            own.clocks.push((event, clock));
            self.clocks += 1;
        }
    }

    fn history(&mut self, thread: ThreadId) -> &mut History {
        self.histories.resize(self.histories.len().max(thread.index() + 1), History::default());
        &mut self.histories[thread.index()]
    }
}

impl History {
    fn clock_at(&self, event: EventId) -> Clock {
        let earlier = &self.clocks[..self.clocks.partition_point(|&(from, _)| from <= event)];
        earlier.last().map_or(Clock::default(), |&(_, clock)| clock)
    }
}

impl Moment {
    #[inline]
    pub fn user(self) -> usize {
        usize::from(self.user) % MAX_USERS
    }
}

impl Past<'_> {
    #[inline(always)]
    pub fn has(self, moment: Moment) -> bool {
        moment.user == self.now.user || self.clock[moment.user()] >= moment.bound
    }

    /// Takes a moment for each user.
    #[inline]
    pub fn has_all(self, moments: &[Moment; MAX_USERS]) -> bool {
        moments.iter().take(self.users.into()).all(|&moment| self.has(moment))
    }
}
