//! Which variables are shared, and who writes what to them.

use racewit_trace::{EventId, Mode, Op, ThreadId, Trace, Value, VariableId};

use super::{Table, ThreadEvent, lanes};

/// A read, a write or an update, seen alike.
#[derive(Clone, Copy)]
pub struct Access {
    pub variable: VariableId,
    pub reads: Option<Value>,
    pub writes: Option<Value>,
    pub mode: Mode,
}

impl Access {
    #[inline(always)]
    pub fn of(op: Op) -> Option<Self> {
        let (variable, reads, writes, mode) = match op {
            Op::Read { variable, value, mode } => (variable, Some(value), None, mode),
            Op::Write { variable, value, mode } => (variable, None, Some(value), mode),
            Op::Update { variable, from, to, mode } => (variable, Some(from), Some(to), mode),
            _ => return None,
        };
        Some(Self { variable, reads, writes, mode })
    }
}

/// The writes of the shared variables. The others constrain no schedule, so their rows are empty.
#[derive(Default)]
pub struct Variables {
    traits: Vec<Traits>,
    /// By variable: how long its row is to be.
    lengths: Vec<u32>,
    writes: Table<ThreadEvent>,
    /// Parallel to `writes`: each row again, sorted by value first.
    values: Vec<Value>,
    writes_by_value: Vec<ThreadEvent>,
}

#[derive(Clone, Copy, Default)]
struct Traits {
    shared: bool,
    updated: bool,
    repeats_values: bool,
}

impl Variables {
    /// It knows which variables are shared, but has no rows yet.
    pub fn new(trace: &Trace) -> Self {
        let (traits, lengths) = survey(trace);
        Self { traits, lengths, ..Self::default() }
    }

    /// Fills the rows.
    pub fn with_writes(self, trace: &Trace) -> Self {
        let Self { mut traits, lengths, .. } = self;
        let shared_writes = trace.events().filter_map(|(id, event)| {
            let access = Access::of(event.op).filter(|access| traits[access.variable.index()].shared)?;
            Some((access.variable.index(), (access.writes?, ThreadEvent { thread: event.thread, event: id })))
        });
        let by_value = Table::with_lengths(lengths, shared_writes).sorted();
        for (row, (traits, variable)) in traits.iter_mut().zip(&trace.variables).enumerate() {
            let writes = by_value.row(row);
            traits.repeats_values = writes.iter().any(|write| write.0 == variable.initial)
                || writes.windows(2).any(|pair| pair[0].0 == pair[1].0);
        }
        let values = by_value.items().iter().map(|write| write.0).collect();
        let by_value = by_value.map(|write| write.1);
        let writes_by_value = by_value.items().to_vec();
        Self { traits, lengths: Vec::new(), values, writes_by_value, writes: by_value.sorted() }
    }

    /// Every variable that several threads access and at least one writes.
    pub fn shared(&self) -> impl Iterator<Item = VariableId> {
        (0..self.traits.len() as u32).map(VariableId).filter(|&variable| self.is_shared(variable))
    }

    #[inline]
    pub fn is_shared(&self, variable: VariableId) -> bool {
        self.traits[variable.index()].shared
    }

    /// The operation as an access, if it is one of a shared variable.
    #[inline(always)]
    pub fn shared_access(&self, op: Op) -> Option<Access> {
        Access::of(op).filter(|access| self.is_shared(access.variable))
    }

    /// Whether the operation is an access of a variable that is not shared.
    #[inline(always)]
    pub fn is_private_access(&self, op: Op) -> bool {
        Access::of(op).is_some_and(|access| !self.is_shared(access.variable))
    }

    /// Whether some event updates the variable in one step.
    pub fn is_updated(&self, variable: VariableId) -> bool {
        self.traits[variable.index()].updated
    }

    /// Whether a read of the variable may have a choice of writes.
    #[inline]
    pub fn repeats_values(&self, variable: VariableId) -> bool {
        self.traits[variable.index()].repeats_values
    }

    /// The variable's writes, sorted.
    pub fn writes(&self, variable: VariableId) -> &[ThreadEvent] {
        self.writes.row(variable.index())
    }

    /// The variable's writes of one value, sorted.
    pub fn writes_of(&self, variable: VariableId, value: Value) -> &[ThreadEvent] {
        let span = self.writes.span(variable.index());
        let values = &self.values[span.clone()];
        let range = values.partition_point(|&other| other < value)..values.partition_point(|&other| other <= value);
        &self.writes_by_value[span][range]
    }

    /// The variable's last write below the bound, in the recorded order.
    pub fn last_write(&self, variable: VariableId, bound: EventId) -> Option<ThreadEvent> {
        lanes(self.writes(variable)).filter_map(|lane| lane.last_below(bound)).max_by_key(|write| write.event)
    }
}

/// Each variable's traits so far, and the number of its writes if it is shared.
fn survey(trace: &Trace) -> (Vec<Traits>, Vec<u32>) {
    #[derive(Clone, Copy, Default)]
    struct Usage {
        first_user: Option<ThreadId>,
        writes: u32,
        several_users: bool,
        updated: bool,
    }
    let mut usages = vec![Usage::default(); trace.variables.len()];
    for (_, event) in trace.events() {
        if let Some(access) = Access::of(event.op) {
            let usage = &mut usages[access.variable.index()];
            usage.several_users |= *usage.first_user.get_or_insert(event.thread) != event.thread;
            usage.writes += u32::from(access.writes.is_some());
            usage.updated |= access.reads.is_some() && access.writes.is_some();
        }
    }
    let summary = |usage: Usage| {
        let writes = if usage.several_users { usage.writes } else { 0 };
        (Traits { shared: writes > 0, updated: usage.updated, repeats_values: false }, writes)
    };
    usages.into_iter().map(summary).unzip()
}
