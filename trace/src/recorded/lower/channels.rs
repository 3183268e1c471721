//! Hand-offs whose inside is not traced: whoever observes depends on all that was published before.

use racewit_protocol::channel::{CALLERS, LISTENERS};
use std::cmp::Reverse;

use smallvec::SmallVec;

use super::slots::BySlot;
use super::{At, Lowering};
use crate::recorded::flag;
use crate::{ChannelId, EventId, Op, ThreadId};

/// An object, and which of its channels.
pub(super) type Key = (u64, i64);

#[derive(Default)]
pub(super) struct Channels {
    by_key: BySlot<Channel>,
    /// By channel and thread, but for its first observer: how many of the publications it depends on already.
    observed: BySlot<u32>,
}

struct Channel {
    id: ChannelId,
    published: SmallVec<[EventId; 4]>,
    /// Most channels have only one observer. This is the first, with its count.
    first_observer: Option<(ThreadId, u32)>,
    /// The publications before this one are implied by a later one, whose thread had observed them.
    first_needed: u32,
}

fn observer(channel: ChannelId, thread: ThreadId) -> (u64, i64) {
    (channel.0.into(), i64::from(thread.0) << 8)
}

impl Lowering<'_> {
    /// Publications keep their order among themselves, and observations do not. [`flag::SHARED`] turns that round.
    pub(super) fn publish(&mut self, at: &At, key: Key) -> EventId {
        let Channel { id, first_observer, .. } = *self.channel(key);
        let event = self.emit(at, Op::InOrder { channel: id, exclusive: !at.record.has(flag::SHARED) });
        let observed = first_observer.map_or(0, |(first, count)| match first == at.thread {
            true => count,
            false => self.channels.observed.get(&observer(id, at.thread)).copied().unwrap_or(0),
        });
        let channel = self.channel(key);
        channel.first_needed = channel.first_needed.max(observed);
        channel.published.push(event);
        event
    }

    pub(super) fn write_outside(&mut self, at: &At) {
        let is_in_test = self.sources.logical_threads[at.logical as usize].test.is_some();
        self.sources.uses_network |= at.record.slot == LISTENERS || at.record.slot == CALLERS && is_in_test;
        self.sources.writers.insert(at.logical);
        if self.shared.contains(&at.record.object) {
            self.publish(at, (at.record.object, at.record.slot));
        }
    }

    pub(super) fn observe(&mut self, at: &At, key: Key) {
        self.follow_publications(at, key);
        if !at.record.has(flag::BLIND) {
            let channel = self.channel(key).id;
            self.emit(at, Op::InOrder { channel, exclusive: at.record.has(flag::SHARED) });
        }
    }

    /// Orders what follows after each thread's last publication, but lets later ones come sooner.
    pub(super) fn follow_publications(&mut self, at: &At, key: Key) {
        let Some(channel) = self.channels.by_key.get_mut(&key) else { return };
        let count = channel.published.len() as u32;
        if count == 0 {
            return;
        }
        let observed = match channel.first_observer.get_or_insert((at.thread, 0)) {
            (first, observed) if *first == at.thread => std::mem::replace(observed, count),
            _ => self.channels.observed.insert(observer(channel.id, at.thread), count).unwrap_or(0),
        };
        let news = channel.published[observed.max(channel.first_needed) as usize..].iter();
        let mut news: SmallVec<[_; 4]> = news.map(|&event| (self.trace.thread_of(event), Reverse(event))).collect();
        news.sort_unstable();
        news.dedup_by_key(|(publisher, _)| *publisher);
        news.sort_unstable_by_key(|&(_, latest)| latest);
        for (_, Reverse(event)) in news {
            self.emit_after(at, event);
        }
    }

    /// Takes a place among the channel's events, but needs none of them.
    pub(super) fn keep_order(&mut self, at: &At, key: Key, exclusive: bool) {
        let channel = self.channel(key).id;
        self.emit(at, Op::InOrder { channel, exclusive });
    }

    pub(super) fn last_publication(&mut self, key: Key) -> Option<EventId> {
        self.channels.by_key.get_mut(&key)?.published.last().copied()
    }

    pub(super) fn add_channel(&mut self) -> ChannelId {
        self.trace.channels += 1;
        ChannelId(self.trace.channels - 1)
    }

    fn channel(&mut self, key: Key) -> &mut Channel {
        self.channels.by_key.entry(key).or_insert_with(|| {
            self.trace.channels += 1;
            Channel {
                id: ChannelId(self.trace.channels - 1),
                published: SmallVec::new(),
                first_observer: None,
                first_needed: 0,
            }
        })
    }
}
