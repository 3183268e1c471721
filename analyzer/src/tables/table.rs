//! Lists of events by key, and by thread within a key.

use std::ops::Range;

use racewit_trace::{EventId, ThreadId};

/// One list for each of a dense range of keys, stored end to end.
#[derive(Default)]
pub struct Table<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Table<T> {
    /// Distributes the entries over the rows, keeping their order. It goes through them twice.
    pub fn new<I: Iterator<Item = (usize, T)>>(rows: usize, entries: impl Fn() -> I) -> Self {
        let mut lengths = vec![0; rows];
        entries().for_each(|(row, _)| lengths[row] += 1);
        Self::with_lengths(lengths, entries())
    }

    /// Distributes the entries over rows whose lengths are known.
    pub fn with_lengths(lengths: Vec<u32>, entries: impl Iterator<Item = (usize, T)>) -> Self {
        // Filling a row moves its start to its end, which is the next row's start.
        let mut starts = lengths;
        let total = starts.iter_mut().fold(0, |sum, length| sum + std::mem::replace(length, sum));
        let mut items = vec![T::default(); total as usize];
        entries.for_each(|(row, item)| {
            items[starts[row] as usize] = item;
            starts[row] += 1;
        });
        starts.insert(0, 0);
        Self { starts, items }
    }

    /// Sorts each row.
    pub fn sorted(mut self) -> Self
    where
        T: Ord + Send,
    {
        sort_rows(&self.starts, &mut self.items);
        self
    }

    /// Converts each item, in place if it gets no larger.
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Table<U> {
        let mut items: Vec<_> = self.items.into_iter().map(convert).collect();
        items.shrink_to_fit();
        Table { starts: self.starts, items }
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.items[self.span(row)]
    }

    /// Where a row lies among all items, for a list that runs parallel to them.
    #[inline]
    pub fn span(&self, row: usize) -> Range<usize> {
        self.starts[row] as usize..self.starts[row + 1] as usize
    }

    pub fn items(&self) -> &[T] {
        &self.items
    }
}

/// `items` are those from the first of `starts` to the last.
fn sort_rows<T: Ord + Send>(starts: &[u32], items: &mut [T]) {
    const WORTH_SHARING: usize = 1 << 16;
    let offset = |start: u32| (start - starts[0]) as usize;
    if starts.len() > 2 && items.len() > WORTH_SHARING {
        let middle = starts.len() / 2;
        let (left, right) = items.split_at_mut(offset(starts[middle]));
        rayon::join(|| sort_rows(&starts[..=middle], left), || sort_rows(&starts[middle..], right));
    } else {
        starts.windows(2).for_each(|row| items[offset(row[0])..offset(row[1])].sort_unstable());
    }
}

/// An event with its thread. They sort by thread, then in program order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ThreadEvent {
    pub thread: ThreadId,
    pub event: EventId,
}

impl ThreadEvent {
    /// The least bound that has this event below it.
    #[inline]
    pub fn bound(self) -> EventId {
        EventId(self.event.0 + 1)
    }
}

/// One thread's part of a sorted list of steps.
#[derive(Clone, Copy)]
pub struct Lane<'a> {
    pub thread: ThreadId,
    pub steps: &'a [ThreadEvent],
}

/// Splits a sorted list of steps by thread.
pub fn lanes(mut steps: &[ThreadEvent]) -> impl Iterator<Item = Lane<'_>> + Clone {
    std::iter::from_fn(move || {
        let thread = steps.first()?.thread;
        let lane;
        (lane, steps) = steps.split_at(steps.partition_point(|step| step.thread == thread));
        Some(Lane { thread, steps: lane })
    })
}

impl<'a> Lane<'a> {
    /// The thread's part of a sorted list of steps, which may be empty.
    pub fn of(steps: &'a [ThreadEvent], thread: ThreadId) -> Self {
        let steps = &steps[steps.partition_point(|step| step.thread < thread)..];
        Self { thread, steps: &steps[..steps.partition_point(|step| step.thread == thread)] }
    }

    /// The steps below the bound, and the others.
    pub fn split(self, bound: EventId) -> (&'a [ThreadEvent], &'a [ThreadEvent]) {
        self.steps.split_at(self.steps.partition_point(|step| step.event < bound))
    }

    pub fn last_below(self, bound: EventId) -> Option<ThreadEvent> {
        self.split(bound).0.last().copied()
    }

    pub fn first_from(self, bound: EventId) -> Option<ThreadEvent> {
        self.split(bound).1.first().copied()
    }

    pub fn within(self, range: Range<EventId>) -> &'a [ThreadEvent] {
        Self { steps: self.split(range.end).0, ..self }.split(range.start).1
    }
}
