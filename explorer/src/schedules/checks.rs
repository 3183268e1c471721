//! The check that a write rests on.
//!
//! The shortest way to have a read miss a write leaves the writer before everything. It then makes its check anew, and
//! sees that the reader has come first. The harm is in the order where it has checked already, and has yet to act.

use racewit_trace::{EventId, Mode, Op, Trace};
use rustc_hash::FxHashMap;

/// By read that saw another thread's write: that thread's last read before the write.
pub type Checks = FxHashMap<EventId, EventId>;

#[derive(Clone, Copy, Default)]
struct Reads {
    last: Option<EventId>,
    /// The last before the thread took the locks that it holds. A reader with a lock may not get in after a later one.
    unlocked: Option<EventId>,
    locks: u32,
}

pub fn checks(trace: &Trace) -> Checks {
    let mut threads = vec![Reads::default(); trace.threads.len()];
    let mut writers = vec![None; trace.variables.len()];
    let mut checks = Checks::default();
    for (id, event) in trace.events() {
        let own = &mut threads[event.thread.index()];
        let before = *own;
        if let Op::Read { variable, mode, .. } | Op::Update { variable, mode, .. } = event.op
            && mode != Mode::Silent
        {
            let writer: Option<(_, Reads)> = writers[variable.index()].filter(|&(thread, _)| thread != event.thread);
            let check = writer.and_then(|(_, reads)| if own.locks > 0 { reads.unlocked } else { reads.last });
            checks.extend(check.map(|check| (id, check)));
            own.last = Some(id);
            own.unlocked = if own.locks == 0 { own.last } else { own.unlocked };
        }
        match event.op {
            Op::Write { variable, .. } | Op::Update { variable, .. } => {
                writers[variable.index()] = Some((event.thread, before));
            }
            Op::Acquire { .. } => own.locks += 1,
            Op::Release { .. } => {
                own.locks = own.locks.saturating_sub(1);
                own.unlocked = if own.locks == 0 { own.last } else { own.unlocked };
            }
            _ => {}
        }
    }
    checks
}
