//! Writes a cut down as runs of one thread's events.

use racewit_trace::{Event, EventId, Schedule, ThreadId};

use super::Cut;
use crate::index::Index;
use crate::machine::Machine;

/// The cut's events, in the order in which the machine ran them. In a long trace, a run that touches nothing shared
/// joins its thread's last one, which spares most switches.
pub fn schedule(machine: &Machine, cut: &Cut) -> Schedule {
    let index = machine.index;
    let settled = cut.bounds().map(|(_, bound)| bound).max().unwrap_or_default().min(machine.floor);
    let mut runs = Runs::new(index, cut, settled.index() + machine.sequence().len());
    for (id, event) in index.trace.events().take(settled.index()) {
        runs.add(id, event);
    }
    for step in machine.sequence() {
        runs.add(step.event, index.trace.event(step.event));
    }
    runs.finish()
}

/// A schedule as it grows.
struct Runs<'a> {
    index: &'a Index<'a>,
    schedule: Schedule,
    /// By thread: its bound in the cut, and its last run.
    bounds: Vec<EventId>,
    lasts: Vec<Option<usize>>,
    /// The run in hand.
    thread: ThreadId,
    count: u32,
    touches_shared: bool,
}

impl<'a> Runs<'a> {
    fn new(index: &'a Index, cut: &Cut, events: usize) -> Self {
        let threads = index.trace.threads.len();
        let (mut bounds, lasts) = (vec![EventId(0); threads], vec![None; threads]);
        cut.bounds().for_each(|(thread, bound)| bounds[thread.index()] = bound);
        // Room that is never touched costs nothing, while growing would leave copies behind.
        let schedule = Schedule::with_capacity(events);
        Self { index, schedule, bounds, lasts, thread: ThreadId::default(), count: 0, touches_shared: false }
    }

    /// Adds the event, if the cut has it.
    #[inline(always)]
    fn add(&mut self, id: EventId, event: Event) {
        if id >= self.bounds[event.thread.index()] {
            return;
        }
        if event.thread != self.thread {
            self.end_run();
        }
        self.touches_shared = self.touches_shared || !self.index.variables.is_private_access(event.op);
        (self.thread, self.count) = (event.thread, self.count + 1);
    }

    #[inline(always)]
    fn end_run(&mut self) {
        if self.count == 0 {
            return;
        }
        match &mut self.lasts[self.thread.index()] {
            Some(last) if self.index.is_long && !self.touches_shared || *last + 1 == self.schedule.len() => {
                self.schedule[*last].1 += self.count;
            }
            last => {
                *last = Some(self.schedule.len());
                self.schedule.push((self.thread, self.count));
            }
        }
        (self.count, self.touches_shared) = (0, false);
    }

    fn finish(mut self) -> Schedule {
        self.end_run();
        self.schedule.shrink_to_fit();
        self.schedule
    }
}
