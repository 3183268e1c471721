//! What the agent logs.

pub use racewit_protocol::{RecordKind, flag};

/// One entry of a thread's log. What `slot`, `value` and `old` mean depends on the kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Record {
    /// What happened.
    pub kind: RecordKind,
    /// See [`flag`].
    pub flags: u8,
    /// The instruction.
    pub place: u32,
    /// How often the logical thread has been at that place, counting from 1.
    pub visit: u32,
    /// Orders records of different threads. A record that depends on no other thread reuses its thread's last.
    pub stamp: u64,
    /// The object concerned.
    pub object: u64,
    /// Its name in the table of names: a field, or the object's class.
    pub name: u32,
    /// The part of the object: a field's offset, an index, or a key's hash.
    pub slot: i64,
    /// The value read or written.
    pub value: i64,
    /// The value overwritten.
    pub old: i64,
}

impl Record {
    /// Whether this bit of [`flag`] is set.
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }
}
