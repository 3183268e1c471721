//! Must-happen-before: what precedes an event in every feasible prefix that has it.
//!
//! It always agrees with the recorded order, so one pass finds it. A thread's clock is stored only where the thread
//! learns something new.

mod builder;
mod clock;
mod sources;

use std::ops::Range;

use clock::{Clock, Clocks};
use racewit_trace::{EventId, ThreadId};

use crate::tables::{Link, Tables, ThreadEvent, seek};

/// The must-happen-before order of a trace.
#[derive(Default)]
pub struct Order {
    clocks: Clocks,
    /// By thread.
    histories: Vec<History>,
}

/// What an order is drawn from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Everything but accesses, which is far quicker and orders less.
    Synchronisation,
    /// Also the writes that reads need.
    Values,
}

#[derive(Default)]
struct History {
    /// A fork is the link of its child that has the fork itself as its event.
    links: Vec<Link>,
    /// The clock after each link.
    clocks: Vec<Clock>,
}

/// A set of events that must all have run.
#[derive(Clone, Copy)]
pub struct Past<'a> {
    clocks: &'a Clocks,
    clock: Option<&'a Clock>,
    thread: ThreadId,
    bound: EventId,
}

/// Looks up pasts in about the recorded order.
pub struct Cursor<'a> {
    order: &'a Order,
    /// By thread: how many of its links lay before the last event that was asked for.
    positions: Vec<usize>,
}

impl Order {
    pub fn new(tables: &Tables, depth: Depth) -> Self {
        builder::build(tables, depth)
    }

    /// What must have run for this event to be next.
    #[inline]
    pub fn before(&self, step: ThreadEvent) -> Past<'_> {
        self.below(step.thread, step.event)
    }

    /// What must have run once this event has, itself included.
    #[inline]
    pub fn through(&self, step: ThreadEvent) -> Past<'_> {
        self.below(step.thread, step.bound())
    }

    /// The events of other threads that the thread's events in the range directly follow.
    pub fn sources(&self, thread: ThreadId, range: Range<EventId>) -> impl Iterator<Item = EventId> {
        Link::within(&self.histories[thread.index()].links, range)
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor { order: self, positions: vec![0; self.histories.len()] }
    }

    #[inline]
    fn below(&self, thread: ThreadId, bound: EventId) -> Past<'_> {
        let History { links, clocks } = &self.histories[thread.index()];
        let count = match links.last() {
            Some(last) if last.event >= bound => links.partition_point(|link| link.event < bound),
            _ => links.len(),
        };
        Past { clocks: &self.clocks, clock: clocks[..count].last(), thread, bound }
    }
}

impl<'a> Cursor<'a> {
    /// Like [`Order::before`].
    #[inline]
    pub fn before(&mut self, ThreadEvent { thread, event: bound }: ThreadEvent) -> Past<'a> {
        let History { links, clocks } = &self.order.histories[thread.index()];
        let count = seek(links, &mut self.positions[thread.index()], |link| link.event < bound).len();
        Past { clocks: &self.order.clocks, clock: clocks[..count].last(), thread, bound }
    }
}

impl Past<'_> {
    /// The thread's events in this set are those below the bound.
    #[inline]
    pub fn bound(&self, thread: ThreadId) -> EventId {
        match self.clock {
            _ if thread == self.thread => self.bound,
            Some(clock) => self.clocks.get(clock, thread),
            None => EventId(0),
        }
    }

    #[inline]
    pub fn contains(&self, step: ThreadEvent) -> bool {
        step.event < self.bound(step.thread)
    }
}
