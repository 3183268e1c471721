//! The pass that finds must-happen-before.

use std::iter::Peekable;
use std::slice;

use racewit_trace::{CounterId, EventId, Op, ThreadId, Value, VariableId};
use rustc_hash::FxHashMap;

use super::clock::Clocks;
use super::{Depth, History, Order, sources};
use crate::tables::{Access, Cursor, Link, LockHold, LocksetId, Tables, ThreadEvent};

pub fn build(tables: &Tables, depth: Depth) -> Order {
    let trace = tables.trace;
    let mut builder = Builder {
        tables,
        order: Order {
            clocks: Clocks::new(&tables.threads, trace.threads.len()),
            histories: trace.threads.iter().map(|_| History::default()).collect(),
        },
        cursor: tables.sections.cursor(),
        last_writes: vec![None; trace.variables.len()],
        last_accesses: FxHashMap::default(),
        doubts: vec![Doubt::default(); trace.variables.len()],
        last_sections: vec![LastSection::default(); trace.locks.len()],
        givers: FxHashMap::default(),
        ties: trace.ties.iter().peekable(),
    };
    for (id, event) in trace.events() {
        if depth == Depth::Values || Access::of(event.op).is_none() {
            builder.visit(ThreadEvent { thread: event.thread, event: id }, event.op);
        }
    }
    builder.order
}

struct Builder<'a> {
    tables: &'a Tables<'a>,
    order: Order,
    cursor: Cursor<'a>,
    /// By variable.
    last_writes: Vec<Option<ThreadEvent>>,
    /// For variables that repeat values: each thread's last access, and the value that it left or saw.
    last_accesses: FxHashMap<(VariableId, ThreadId), (ThreadEvent, Value)>,
    /// By variable.
    doubts: Vec<Doubt>,
    /// By lock.
    last_sections: Vec<LastSection>,
    givers: FxHashMap<CounterId, sources::Givers>,
    /// Those that are yet to come.
    ties: Peekable<slice::Iter<'a, EventId>>,
}

/// The outermost acquire of a lock's latest exclusive section, and that thread's last release.
#[derive(Clone, Copy, Default)]
struct LastSection {
    acquire: Option<ThreadEvent>,
    depth: u32,
    release: EventId,
}

/// How often it was in vain to look for the one write that a read of a variable needs. A variable that many threads
/// fill with the same values orders nothing, so after a while it is only sampled.
#[derive(Clone, Copy, Default)]
struct Doubt(u16);

impl Doubt {
    const LIMIT: u16 = 4096;
    /// A failure at the limit costs so many accesses, and a success makes up for a few failures.
    const FAILURE: u16 = 64;
    const SUCCESS: u16 = 4 * Self::FAILURE;

    fn allows_another_try(&mut self) -> bool {
        self.0 -= u16::from(self.0 > Self::LIMIT);
        self.0 <= Self::LIMIT
    }

    fn note(&mut self, success: bool) {
        self.0 = if success { self.0.saturating_sub(Self::SUCCESS) } else { self.0 + Self::FAILURE };
    }
}

impl Builder<'_> {
    #[inline]
    fn visit(&mut self, step: ThreadEvent, op: Op) {
        let tables = self.tables;
        if let Some(access) = Access::of(op) {
            if tables.variables.is_shared(access.variable) {
                self.access(step, access);
            }
            return;
        }
        match op {
            Op::Fork { child } => self.link(ThreadEvent { thread: child, event: step.event }, step),
            Op::Join { child } => self.follow_all(step, tables.threads.last(child)),
            Op::After { .. } if self.ties.next_if_eq(&&step.event).is_some() => {}
            Op::After { event, .. } => self.follow(step, tables.step(event)),
            Op::Acquire { lock, shared, .. } => self.acquire(step, LockHold { lock, shared }),
            Op::Wake { lock, condition } => {
                self.acquire(step, LockHold { lock, shared: false });
                self.follow_all(step, sources::of_wake(tables, &self.order, step, condition));
            }
            Op::Release { lock, shared: false } | Op::Wait { lock, .. } => {
                let last = &mut self.last_sections[lock.index()];
                last.depth = if matches!(op, Op::Wait { .. }) { 0 } else { last.depth.saturating_sub(1) };
                last.release = step.event;
            }
            Op::Count { counter, at_least, .. } if tables.counters.can_lack(counter, at_least) => {
                let givers = self.givers.entry(counter).or_insert_with(|| sources::Givers::new(tables, counter));
                let needed = givers.needed_by(tables, step, at_least);
                self.follow_all(step, needed);
            }
            _ => {}
        }
    }

    #[inline]
    fn access(&mut self, step: ThreadEvent, Access { variable, reads, writes, .. }: Access) {
        let recorded = self.last_writes[variable.index()];
        if writes.is_some() {
            self.last_writes[variable.index()] = Some(step);
        }
        let repeats = self.tables.variables.repeats_values(variable);
        if repeats && !self.doubts[variable.index()].allows_another_try() {
            return;
        }
        let left = writes.or(reads).filter(|_| repeats);
        let own = left.and_then(|value| self.last_accesses.insert((variable, step.thread), (step, value)));
        let (Some(value), Some(recorded)) = (reads, recorded) else { return };
        if self.order.before(step).contains(recorded) {
            return;
        }
        if repeats {
            let source = sources::of_read(self.tables, &self.order, step, variable, value, own);
            self.doubts[variable.index()].note(source.is_some());
            self.follow_all(step, source);
        } else {
            self.follow(step, recorded);
        }
    }

    /// A thread that knows another to have entered a section gets the lock only after that section.
    #[inline]
    fn acquire(&mut self, step: ThreadEvent, hold: LockHold) {
        let last = &mut self.last_sections[hold.lock.index()];
        let LastSection { acquire, depth, release } = *last;
        if !hold.shared {
            last.acquire = if depth == 0 { Some(step) } else { acquire };
            last.depth += 1;
        }
        if let Some(acquire) = acquire.filter(|acquire| acquire.thread != step.thread)
            && self.order.before(step).contains(acquire)
        {
            self.follow(step, ThreadEvent { event: release, ..acquire }.max(acquire));
        }
    }

    fn follow_all(&mut self, step: ThreadEvent, sources: impl IntoIterator<Item = ThreadEvent>) {
        sources.into_iter().for_each(|source| self.follow(step, source));
    }

    /// Orders `source` before `step`, and with it the rest of each section around it whose lock `step` holds.
    fn follow(&mut self, step: ThreadEvent, mut source: ThreadEvent) {
        if self.order.through(step).contains(source) {
            return;
        }
        let sections = &self.tables.sections;
        let held = self.cursor.lockset(step.thread, step.bound());
        if held != LocksetId::EMPTY {
            let common = (sections.locksets.holds(self.cursor.lockset(source.thread, source.bound())))
                .filter(|&theirs| sections.locksets.holds(held).any(|hold| hold.excludes(theirs)));
            let releases = (common.filter_map(|hold| self.cursor.section(source.thread, source.bound(), hold)))
                .filter_map(|section| section.release.filter(|release| release.event < step.event));
            source = releases.fold(source, ThreadEvent::max);
        }
        self.link(step, source);
    }

    fn link(&mut self, step: ThreadEvent, source: ThreadEvent) {
        let clock_of = |step| self.order.through(step).clock.copied().unwrap_or_default();
        let (own, other) = (clock_of(step), clock_of(source));
        let history = &mut self.order.histories[step.thread.index()];
        history.links.push(Link { event: step.event, source: source.event });
        history.clocks.push(self.order.clocks.join(&own, &other, source.thread, source.bound()));
    }
}
