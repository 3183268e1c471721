//! Steps inside the JDK that depend on another thread, such as an adder's sum or a pool's look at its own state.
//!
//! They are no varying reads, since the program never sees their values. But each can come before the step that it
//! depended on, and then the call may do something else.

use racewit_trace::recorded::{Recording, is_jdk};
use racewit_trace::{EventId, Mode, Op};
use rustc_hash::FxHashMap;

const MAX_HANDOVERS: usize = 64;
/// So many of a thread's at one location are taken.
const VISITS: u32 = 2;

/// A step that came after another thread's.
#[derive(Clone, Copy)]
pub struct Handover {
    /// The first event of that step.
    pub taker: EventId,
    pub giver: EventId,
    /// The giver's event before that, where it is to wait.
    pub ready: EventId,
}

/// Of the JDK's own reads, only the first in each call of the program's counts. The rest follow from it.
pub fn handovers(recording: &Recording, after: Option<EventId>) -> Vec<Handover> {
    let trace = &recording.trace;
    let mut in_jdk = FxHashMap::default();
    let mut has_called = vec![false; trace.threads.len()];
    let mut writes = vec![None; trace.variables.len()];
    let (mut visits, mut found) = (FxHashMap::<_, u32>::default(), Vec::new());
    let steps = recording.step_names();
    for (id, event) in trace.events() {
        let is_inside = *in_jdk.entry(event.location).or_insert_with(|| is_jdk(&recording.frame(id).class));
        let has_called = &mut has_called[event.thread.index()];
        *has_called |= !is_inside;
        let giver = match event.op {
            Op::After { event: giver, blocking: false } if !is_inside && is_publication(trace.event(giver).op) => {
                Some(giver)
            }
            Op::Read { variable, mode: Mode::Silent, .. } | Op::Update { variable, mode: Mode::Silent, .. }
                if is_inside =>
            {
                let is_others = |&write: &EventId| trace.thread_of(write) != event.thread;
                let is_late = |&write: &EventId| trace.fork_of(event.thread).is_none_or(|fork| fork < write);
                writes[variable.index()].filter(is_others).filter(is_late).filter(|_| std::mem::take(has_called))
            }
            _ => None,
        };
        if let Op::Write { variable, .. } | Op::Update { variable, .. } = event.op {
            writes[variable.index()] = Some(id);
        }
        let Some(giver) = giver.filter(|_| after < Some(id) && steps[id.index()].is_some()) else { continue };
        let visit = visits.entry((event.thread, event.location)).or_default();
        *visit += 1;
        // Each of the two steps is taken whole, and only earlier events of their threads stay.
        let earlier = |of: EventId| {
            let timeline = trace.timeline(trace.thread_of(of));
            let before = &timeline[..timeline.partition_point(|&other| other < of)];
            let own = before.iter().rev().take_while(|other| steps[other.index()] == steps[of.index()]).count();
            (before.get(before.len() - own).copied().unwrap_or(of), before[..before.len() - own].last().copied())
        };
        let ((taker, _), (giver, ready)) = (earlier(id), earlier(giver));
        let ready = ready.or(trace.fork_of(trace.thread_of(giver)));
        found.extend(ready.filter(|&ready| *visit <= VISITS && ready < taker && giver < taker).map(|ready| Handover {
            taker,
            giver,
            ready,
        }));
    }
    found.truncate(MAX_HANDOVERS);
    found
}

fn is_publication(op: Op) -> bool {
    matches!(op, Op::InOrder { .. })
}
