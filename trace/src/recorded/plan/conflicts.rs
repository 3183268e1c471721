//! Which earlier steps a step must follow for it to have the effect that it has in the witness.

use rustc_hash::FxHashMap;

use crate::{ChannelId, CounterId, LockId, Op, VariableId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Resource {
    Variable(VariableId),
    Lock(LockId),
    Counter(CounterId),
    Channel(ChannelId),
}

/// The last step that changed a resource, and those that have looked at it since.
#[derive(Default)]
struct Users {
    writer: Option<u32>,
    readers: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Conflicts(FxHashMap<Resource, Users>);

impl Conflicts {
    /// Notes that `stride` does `op`, and appends the strides that it conflicts with.
    pub fn add(&mut self, op: Op, stride: u32, earlier: &mut Vec<u32>) {
        let Some((resource, writes)) = usage(op) else { return };
        let users = self.0.entry(resource).or_default();
        earlier.extend(users.writer);
        if writes {
            earlier.append(&mut users.readers);
            users.writer = Some(stride);
        } else {
            users.readers.push(stride);
        }
    }
}

/// What an operation uses, and whether it changes it. Signals are ordered by their lock, and the JVM orders forks
/// and joins.
fn usage(op: Op) -> Option<(Resource, bool)> {
    Some(match op {
        Op::Read { variable, .. } => (Resource::Variable(variable), false),
        Op::Write { variable, .. } | Op::Update { variable, .. } => (Resource::Variable(variable), true),
        Op::Acquire { lock, shared, .. } | Op::Release { lock, shared } => (Resource::Lock(lock), !shared),
        Op::Busy { lock, .. } | Op::Wait { lock, .. } | Op::Wake { lock, .. } => (Resource::Lock(lock), true),
        Op::Count { counter, delta, .. } => (Resource::Counter(counter), delta != 0),
        Op::Below { counter, .. } => (Resource::Counter(counter), false),
        Op::InOrder { channel, exclusive } => (Resource::Channel(channel), exclusive),
        Op::Notify { .. } | Op::NotifyAll { .. } | Op::Fork { .. } | Op::Join { .. } | Op::After { .. } | Op::Mark => {
            return None;
        }
    })
}
