//! Hand-offs whose inside is not traced: whoever observes depends on all that was published before.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{At, Lowering};
use crate::recorded::flag;
use crate::{ChannelId, EventId, Op, ThreadId};

/// An object, and which of its channels.
pub(super) type Key = (u64, i64);

#[derive(Default)]
pub(super) struct Channels {
    by_key: FxHashMap<Key, Channel>,
    /// How many of a channel's publications a thread depends on already.
    observed: FxHashMap<(ChannelId, ThreadId), usize>,
}

struct Channel {
    id: ChannelId,
    published: Vec<EventId>,
    /// The publications before this one are implied by a later one, whose thread had observed them.
    first_needed: usize,
}

impl Lowering<'_> {
    /// Publications keep their order among themselves, and observations do not. [`flag::SHARED`] turns that round.
    pub(super) fn publish(&mut self, at: &At, key: Key) -> EventId {
        let id = self.channel(key).id;
        let event = self.emit(at, Op::InOrder { channel: id, exclusive: !at.record.has(flag::SHARED) });
        let observed = self.channels.observed.get(&(id, at.thread)).copied().unwrap_or(0);
        let channel = self.channel(key);
        channel.first_needed = channel.first_needed.max(observed);
        channel.published.push(event);
        event
    }

    pub(super) fn observe(&mut self, at: &At, key: Key) {
        self.follow_publications(at, key);
        let channel = self.channel(key).id;
        self.emit(at, Op::InOrder { channel, exclusive: at.record.has(flag::SHARED) });
    }

    /// Orders what follows after each thread's last publication, but lets later ones come sooner.
    pub(super) fn follow_publications(&mut self, at: &At, key: Key) {
        let Some(channel) = self.channels.by_key.get(&key) else { return };
        let observed = self.channels.observed.insert((channel.id, at.thread), channel.published.len()).unwrap_or(0);
        let mut publishers = FxHashSet::default();
        let news = channel.published[observed.max(channel.first_needed)..].iter().rev().copied();
        let last_of_each: Vec<EventId> =
            news.filter(|&event| publishers.insert(self.trace.event(event).thread)).collect();
        for event in last_of_each {
            self.emit_after(at, event);
        }
    }

    pub(super) fn add_channel(&mut self) -> ChannelId {
        self.trace.channels += 1;
        ChannelId(self.trace.channels - 1)
    }

    fn channel(&mut self, key: Key) -> &mut Channel {
        self.channels.by_key.entry(key).or_insert_with(|| {
            self.trace.channels += 1;
            Channel { id: ChannelId(self.trace.channels - 1), published: Vec::new(), first_needed: 0 }
        })
    }
}
