//! Dense indices into the tables of a [`Trace`](super::Trace).

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub u32);

        impl $name {
            /// The id as an index into its table.
            #[inline(always)]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// An event's position in the recorded order.
    EventId,
    /// A thread, or a class initialiser that any of several threads may run.
    ThreadId,
    /// One field of one object, one array element, or the state of one JDK object.
    VariableId,
    /// A monitor or a `java.util.concurrent` lock.
    LockId,
    /// A wait set: a monitor's own, or a `Condition`.
    ConditionId,
    /// The count of a latch or a semaphore.
    CounterId,
    /// A group of events that keep their recorded order.
    ChannelId,
    /// A source location.
    LocationId,
    /// A string in the trace's table of names.
    NameId,
}
