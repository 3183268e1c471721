//! Critical sections.

use std::ops::Range;
use std::sync::OnceLock;

use racewit_trace::{EventId, LockId, Op, ThreadId, Trace};

use super::locksets::Locksets;
use super::{Cursor, Lane, LockHold, LocksetId, Table, ThreadEvent, lanes};

/// An event that takes or gives back the token of a lock that the program builds itself. That lock
/// is numbered after the trace's own.
pub struct Transition {
    pub event: EventId,
    pub lock: LockId,
    pub takes: bool,
}

/// An outermost critical section. A wait ends one, and its wake starts another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Section {
    pub hold: LockHold,
    pub acquire: ThreadEvent,
    /// `None` if the lock is still held when the trace ends.
    pub release: Option<ThreadEvent>,
}

impl Section {
    /// Whether the two cannot overlap because of their lock.
    pub fn excludes(&self, other: &Self) -> bool {
        self.acquire.thread != other.acquire.thread && self.hold.excludes(other.hold)
    }

    /// Whether the lock is held once its thread has run its events below the bound.
    pub fn is_open_at(&self, bound: EventId) -> bool {
        self.acquire.event < bound && self.release.is_none_or(|release| release.event >= bound)
    }
}

/// Every critical section, by thread and by lock.
pub struct Sections {
    pub locksets: Locksets,
    /// Whether a thread ever waits for another's progress while it holds a lock.
    pub awaits_under_lock: bool,
    by_thread: Vec<Timeline>,
    locks: usize,
    acquires: OnceLock<Table<ThreadEvent>>,
}

#[derive(Default)]
struct Timeline {
    spans: Vec<Span>,
    /// Each event that changes what the thread holds, and what it holds then.
    changes: Vec<(EventId, LocksetId)>,
    /// While building: the locks held, outermost first.
    stack: Vec<Frame>,
    /// While building: the depth at which the last wait gave up its lock.
    suspended: u32,
}

/// A section in half the space.
pub(super) struct Span {
    pub hold: LockHold,
    pub acquire: EventId,
    release: EventId,
}

impl Span {
    #[inline]
    pub fn section(&self, thread: ThreadId) -> Section {
        let release = (self.release != NEVER).then_some(ThreadEvent { thread, event: self.release });
        Section { hold: self.hold, acquire: ThreadEvent { thread, event: self.acquire }, release }
    }
}

const NEVER: EventId = EventId(u32::MAX);

struct Frame {
    hold: LockHold,
    depth: u32,
    span: usize,
    lockset: LocksetId,
}

impl Sections {
    /// `mutexes`, in recorded order, adds the sections of locks that the program built from other things.
    pub fn new(trace: &Trace, mutexes: &[Transition]) -> Self {
        let (mut locksets, mut awaits_under_lock) = (Locksets::default(), false);
        let mut by_thread: Vec<_> = trace.threads.iter().map(|_| Timeline::default()).collect();
        let locks = mutexes.iter().map(|transition| transition.lock.index() + 1).fold(trace.locks.len(), usize::max);
        let mut mutexes = mutexes.iter().peekable();
        let exclusive = |lock| LockHold { lock, shared: false };
        for (id, event) in trace.events() {
            let timeline = &mut by_thread[event.thread.index()];
            match event.op {
                Op::Acquire { lock, shared, .. } => timeline.enter(id, LockHold { lock, shared }, 1, &mut locksets),
                Op::Release { lock, shared } => timeline.leave(id, LockHold { lock, shared }, 1, &mut locksets),
                Op::Wait { lock, .. } => timeline.leave(id, exclusive(lock), u32::MAX, &mut locksets),
                Op::Wake { lock, .. } => timeline.enter(id, exclusive(lock), timeline.suspended, &mut locksets),
                Op::Join { .. } | Op::After { blocking: true, .. } => awaits_under_lock |= !timeline.stack.is_empty(),
                _ => match mutexes.next_if(|transition| transition.event == id) {
                    Some(change) if change.takes => timeline.enter(id, exclusive(change.lock), 1, &mut locksets),
                    Some(change) => timeline.leave(id, exclusive(change.lock), 1, &mut locksets),
                    None => {}
                },
            }
        }
        Self { locksets, awaits_under_lock, by_thread, locks, acquires: OnceLock::new() }
    }

    /// The events that start the lock's sections, sorted.
    pub fn acquires(&self, lock: LockId) -> &[ThreadEvent] {
        let all = || {
            (0..).map(ThreadId).zip(&self.by_thread).flat_map(|(thread, timeline)| {
                timeline
                    .spans
                    .iter()
                    .map(move |span| (span.hold.lock.index(), ThreadEvent { thread, event: span.acquire }))
            })
        };
        self.acquires.get_or_init(|| Table::new(self.locks, all)).row(lock.index())
    }

    /// The section that this event starts. A re-entrant acquire starts none.
    pub fn started_by(&self, step: ThreadEvent) -> Option<Section> {
        self.within(step.thread, step.event..step.bound()).next()
    }

    /// The sections that these events start.
    pub fn of(&self, acquires: &[ThreadEvent]) -> impl DoubleEndedIterator<Item = Section> {
        acquires.iter().filter_map(|&acquire| self.started_by(acquire))
    }

    /// The thread's sections that start in the range.
    pub fn within(&self, thread: ThreadId, range: Range<EventId>) -> impl Iterator<Item = Section> {
        let spans = self.spans(thread);
        let spans = spans[spans.partition_point(|span| span.acquire < range.start)..].iter();
        spans.take_while(move |span| span.acquire < range.end).map(move |span| span.section(thread))
    }

    pub(super) fn spans(&self, thread: ThreadId) -> &[Span] {
        &self.by_thread[thread.index()].spans
    }

    /// Each event that changes what the thread holds, and what it holds then.
    pub fn changes(&self, thread: ThreadId) -> &[(EventId, LocksetId)] {
        &self.by_thread[thread.index()].changes
    }

    /// What the thread holds once it has run its events below the bound.
    pub fn lockset(&self, thread: ThreadId, bound: EventId) -> LocksetId {
        let changes = self.changes(thread);
        changes[..changes.partition_point(|change| change.0 < bound)].last().map_or(LocksetId::EMPTY, |change| change.1)
    }

    /// The sections that the thread is in once it has run its events below the bound, innermost first.
    pub fn open(&self, thread: ThreadId, bound: EventId) -> impl Iterator<Item = Section> {
        self.locksets.holds(self.lockset(thread, bound)).filter_map(move |hold| self.last_with(thread, bound, hold))
    }

    /// The thread's last section with this hold that starts below the bound.
    pub(super) fn last_with(&self, thread: ThreadId, bound: EventId, hold: LockHold) -> Option<Section> {
        let (earlier, _) = Lane::of(self.acquires(hold.lock), thread).split(bound);
        self.of(earlier).rfind(|section| section.hold == hold)
    }

    /// The lock's sections that are open at this point of the recorded order.
    pub fn holders(&self, lock: LockId, bound: EventId) -> impl Iterator<Item = Section> {
        let users = lanes(self.acquires(lock)).filter(move |lane| lane.steps[0].event < bound);
        users.flat_map(move |lane| self.open(lane.thread, bound)).filter(move |section| section.hold.lock == lock)
    }

    /// For many questions in about the recorded order.
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(self, self.by_thread.len())
    }
}

impl Timeline {
    fn enter(&mut self, event: EventId, hold: LockHold, depth: u32, locksets: &mut Locksets) {
        if let Some(frame) = self.stack.iter_mut().rfind(|frame| frame.hold == hold) {
            frame.depth += depth;
            return;
        }
        let lockset = locksets.with(self.stack.last().map_or(LocksetId::EMPTY, |frame| frame.lockset), hold);
        self.stack.push(Frame { hold, depth, span: self.spans.len(), lockset });
        self.spans.push(Span { hold, acquire: event, release: NEVER });
        self.changes.push((event, lockset));
    }

    fn leave(&mut self, event: EventId, hold: LockHold, depth: u32, locksets: &mut Locksets) {
        let Some(at) = self.stack.iter().rposition(|frame| frame.hold == hold) else { return };
        if self.stack[at].depth > depth {
            self.stack[at].depth -= depth;
            return;
        }
        let frame = self.stack.remove(at);
        self.suspended = frame.depth;
        self.spans[frame.span].release = event;
        let mut lockset = self.stack[..at].last().map_or(LocksetId::EMPTY, |frame| frame.lockset);
        for inner in &mut self.stack[at..] {
            lockset = locksets.with(lockset, inner.hold);
            inner.lockset = lockset;
        }
        self.changes.push((event, lockset));
    }
}
