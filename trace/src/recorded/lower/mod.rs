//! Lowers records onto the analyzer's primitives.
//!
//! The result must itself be a feasible schedule, whatever the agent missed. Where a record cannot run as it stands,
//! the record that enables it is taken out of turn; failing that, the gap is filled in the way that orders most.

mod awaits;
mod channels;
mod classes;
mod containers;
mod counters;
mod locations;
mod locks;
mod maps;
mod memory;
mod queues;
mod repeats;
mod sketch;
mod slots;
mod stuck;
mod threads;
mod ties;

use racewit_protocol::name::SYSTEM;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

use super::attribution::{Milestone, Milestones};
use super::details::split_name;
use super::file::TraceFile;
use super::merge::Merge;
use super::objects::Objects;
use super::stacks::Stacks;
use super::{Record, RecordKind, RecordingError, Summary, flag};
use crate::model::Step;
use crate::witness::Origin;
use crate::{Event, EventId, NameId, Op, ThreadId, Trace};

/// The slot of variables that only the analyzer needs. The JVM keeps their order by itself.
pub(super) const UNORDERED: (u64, i64) = (0, 0);
const MAX_EVENTS: usize = 1 << 31;
/// How many routine records are lowered in a row, with no look at the limits.
const RUN: usize = 64;
/// One record can add a few threads, so this stays clear of the model's own limit.
const MAX_RECORDED_THREADS: usize = 16_000_000;
/// How deep records taken out of turn may call for others.
const MAX_HOISTS: u32 = 16;

/// The way back from a trace's events to the steps of the run.
#[derive(Default)]
pub(super) struct Sources {
    /// The logical threads of the threads that were started, and took no step before the trace ended.
    pub stepless: Vec<u32>,
    /// The logical thread, the place and the visit of each step that a thread was still blocked in at the end.
    pub unfinished: Vec<(u32, u32, u32)>,
    pub logical_threads: Vec<LogicalThread>,
    /// By variable: its object and slot.
    pub slots: Vec<(u64, i64)>,
    pub stacks: Stacks,
    pub milestones: Milestones,
    /// By logical thread that has run two tasks: the place at which it began them.
    pub workers: BTreeMap<u32, u32>,
    /// The logical threads that have written to a file or a connection, or closed one.
    pub writers: FxHashSet<u32>,
    /// Whether the run has listened on a socket, or a test has connected one. A test's runner may have its own.
    pub uses_network: bool,
    /// By the note of a trouble: how many events come before it, and its logical thread.
    pub troubles: FxHashMap<u64, (usize, u32)>,
}

/// A thread, or a class initialiser or test on one.
pub(super) struct LogicalThread {
    /// A parent is an index into [`Sources::logical_threads`].
    pub origin: Origin,
    /// The thread of the trace that has its events.
    pub thread: ThreadId,
    /// The log that has its records, and how many logical threads began there before it.
    pub log: usize,
    pub ordinal: u32,
    /// The test's logical thread, if it is part of one.
    pub test: Option<u32>,
    /// That of its last step so far, if that is an event.
    last_place: Option<u32>,
    /// Each with the number of the trace's events before it.
    pub inputs: Vec<(u32, repeats::Reading)>,
}

/// The record being lowered, and who logged it.
#[derive(Clone, Copy)]
struct At {
    log: usize,
    thread: ThreadId,
    logical: u32,
    record: Record,
}

impl At {
    /// For events that are made up to stand beside the record.
    fn stepless(&self) -> Self {
        Self { record: Record { visit: 0, ..self.record }, ..*self }
    }
}

struct Lowering<'a> {
    file: &'a TraceFile,
    merge: Merge<'a>,
    hoists: u32,
    trace: Trace,
    sources: Sources,
    summary: Summary,
    /// The objects that several threads touched. Records on all others are dropped.
    shared: &'a Objects,
    names: FxHashMap<u32, NameId>,
    names_by_text: FxHashMap<String, NameId>,
    locations: locations::Locations,
    threads: threads::Threads,
    memory: memory::Memory,
    locks: locks::Locks,
    counters: counters::Counters,
    channels: channels::Channels,
    queues: queues::Queues,
    maps: maps::Maps,
    classes: classes::Classes,
    containers: containers::Containers,
    awaits: awaits::Awaits,
    /// How many inputs the logical threads have in all.
    inputs: usize,
    has_dropped_inputs: bool,
    stuck: stuck::Stuck,
    sketch: sketch::Sketch,
    ties: ties::Ties,
}

/// Stops early, and says so in the summary, if analysing more would take more than `memory` bytes.
pub(super) fn lower(
    file: &TraceFile,
    memory: u64,
    sketch_after: Option<u32>,
) -> Result<(Trace, Sources, Summary), RecordingError> {
    let mut lowering = Lowering::new(file, sketch_after);
    lowering.lower_all(memory)?;
    // A sketch rests on a guess about the rest of the run.
    if lowering.sketch.is_refuted {
        lowering = Lowering::new(file, None);
        lowering.lower_all(memory)?;
    }
    lowering.add_standoffs();
    lowering.disclose_summarised_objects();
    Ok((lowering.trace, lowering.sources, lowering.summary))
}

impl<'a> Lowering<'a> {
    fn new(file: &'a TraceFile, sketch_after: Option<u32>) -> Self {
        let merge = Merge::new(file);
        Self {
            file,
            hoists: 0,
            trace: Trace::default(),
            sources: Sources::default(),
            summary: Summary::default(),
            shared: &file.shared,
            names: FxHashMap::default(),
            names_by_text: FxHashMap::default(),
            locations: locations::Locations::default(),
            threads: threads::Threads::new(&merge),
            memory: memory::Memory::new(&file.notes),
            locks: locks::Locks::new(merge.logs.len()),
            counters: counters::Counters::default(),
            channels: channels::Channels::default(),
            queues: queues::Queues::default(),
            maps: maps::Maps::new(&file.notes),
            classes: classes::Classes::default(),
            containers: containers::Containers::new(&file.notes),
            awaits: awaits::Awaits::default(),
            inputs: 0,
            has_dropped_inputs: false,
            stuck: stuck::Stuck::default(),
            sketch: sketch::Sketch::new(sketch_after, merge.logs.len()),
            ties: ties::Ties::default(),
            merge,
        }
    }

    fn lower_all(&mut self, memory: u64) -> Result<(), RecordingError> {
        while !self.sketch.is_refuted
            && let Some((log, record)) = self.merge.next()?
        {
            self.lower(log, record, RUN)?;
            let trace = &self.trace;
            if self.footprint() > memory || trace.len() > MAX_EVENTS || trace.threads.len() > MAX_RECORDED_THREADS {
                self.summary.cut_short = Some(self.why_cut_short(memory));
                break;
            }
        }
        Ok(())
    }

    /// About the most bytes that analysing the trace so far takes at once, with a witness as long as all of it.
    fn footprint(&self) -> u64 {
        let Trace { variables, locks, threads, .. } = &self.trace;
        let tables = 256 * (variables.len() + locks.len()) + 2048 * threads.len() + 80 * self.inputs;
        (128 * self.trace.len() + tables) as u64
    }

    fn why_cut_short(&self, memory: u64) -> String {
        let percent = 100 * self.merge.taken() / self.file.records.max(1);
        let cause = match self.footprint() > memory {
            true => format!("more would not fit in {} MB of memory (RACEWIT_MEMORY sets that)", memory >> 20),
            false => format!("the limits are {MAX_EVENTS} events on shared data and {MAX_RECORDED_THREADS} threads"),
        };
        format!("only the first {percent}% of the trace was analysed, as {cause}")
    }

    /// Lowers a record, and at most so many `more` routine ones that come next in its log and in the merged order.
    fn lower(&mut self, log: usize, record: Record, more: usize) -> Result<(), RecordingError> {
        use RecordKind::*;
        let Some(mut at) = self.locate(log, record) else { return Ok(()) };
        if record.kind == Trouble {
            // It is no step, so a thread that waits goes on waiting.
            self.sources.troubles.insert(record.object, (self.trace.len(), at.logical));
            self.sources.unfinished.extend((record.visit != 0).then_some((at.logical, record.place, record.visit)));
            return Ok(());
        }
        if record.kind != Wake && record.kind != Stack && self.is_waiting(log) {
            self.wake(&at.stepless())?;
        }
        if record.kind != Wake && record.kind != Stack && self.has_evicted() {
            self.resume_sections(&at)?;
        }
        if record.kind != Initialise && record.kind != Use && record.kind != Stack {
            self.await_initialisers(&at);
        }
        self.await_future(&at);
        for left in (0..=if record.kind.is_routine() { more } else { 0 }).rev() {
            self.dispatch(&at)?;
            let goes_on = left > 0 && !self.has_evicted();
            let Some(next) = self.merge.next_if(|next| goes_on && next.kind.is_routine()) else { break };
            at.record = *next;
        }
        Ok(())
    }

    #[inline(always)]
    fn dispatch(&mut self, at: &At) -> Result<(), RecordingError> {
        use RecordKind::*;
        let record = &at.record;
        self.sketch.meet(at.log, record.kind);
        match record.kind {
            Start | Unchanged | Replaced | Shared | Asked | ArrayLoop | Uncaught | Trouble | Stamp => {}
            Task => self.begin_task(at),
            Mark => _ = self.emit(at, Op::Mark),
            Acquire => self.acquire(at)?,
            Release => self.release(at),
            Busy => self.busy(at)?,
            Wait => self.wait(at),
            Wake => self.wake(at)?,
            Notify | NotifyAll => self.notify(at),
            Stuck => self.stick(at),
            Unseen => self.pass_unseen(at),
            Collected => self.follow_every_thread(at),
            Fork => self.fork(at),
            Join => self.join(at),
            Alive => self.alive(at),
            End => self.end(at),
            Test => self.begin_test(at),
            Use => self.use_class(at),
            Initialise => self.begin_initialiser(at),
            Finish => self.finish_scope(at),
            Input => self.input(at),
            Stack => self.sources.stacks.add(at.logical, record),
            Submit => {
                self.pass(at, Milestone::Submit((record.value, record.slot)));
                self.sources.stacks.add_submission(at.logical, record);
            }
            Read | Write | Update => self.access(at),
            Publish if self.file.name(record.name) == SYSTEM => self.write_outside(at),
            _ if !self.shared.contains(&record.object) => {}
            Query | FoldedQuery | Mutate => self.access_object(at),
            SkippedRead | SkippedWrite => self.skipped_access(at),
            Counter | Count | Below => self.count(at),
            Publish => _ = self.publish(at, (record.object, record.slot)),
            Observe => self.observe(at, (record.object, record.slot)),
            Awaits => self.begin_await(at),
            Clear => self.clear(at)?,
            FoldedRead | FoldedWrite => self.folded_access(at),
            Put => self.put(at),
            Take => self.take(at),
            KeyRead | KeyPresent | KeyWrite | KeyUpdate => self.access_key(at)?,
        }
        Ok(())
    }

    /// Lowers another log's next record out of turn, if one is as wanted. Gives whether it did.
    fn hoist(&mut self, at: &At, wanted: impl Fn(&Record) -> bool) -> Result<bool, RecordingError> {
        self.merge.find(at.log, wanted).map_or(Ok(false), |log| self.advance(log))
    }

    /// Lowers this log's next record out of turn. Gives whether it did.
    fn advance(&mut self, log: usize) -> Result<bool, RecordingError> {
        if self.hoists == MAX_HOISTS || self.threads.is_pinned(log) {
            return Ok(false);
        }
        let Some(record) = self.merge.logs[log].take()? else { return Ok(false) };
        self.hoists += 1;
        let lowered = self.lower(log, record, 0);
        self.hoists -= 1;
        lowered.map(|()| true)
    }

    #[inline(always)]
    fn emit(&mut self, at: &At, op: Op) -> EventId {
        if self.sketch.has_begun() {
            self.tie(at, op);
        }
        self.push(at, op)
    }

    #[inline(always)]
    fn push(&mut self, at: &At, op: Op) -> EventId {
        let Record { place, visit, .. } = at.record;
        let location = self.location(place);
        let step = Step::new(at.logical, place, at.record.has(flag::LATE), visit);
        self.sources.logical_threads[at.logical as usize].last_place = Some(place);
        self.trace.push_step(Event { thread: at.thread, op, location }, step)
    }

    fn begin_task(&mut self, at: &At) {
        if at.record.visit == 2 {
            self.sources.workers.insert(at.logical, at.record.place);
        }
        self.pass(at, Milestone::Task((at.record.value, at.record.slot)));
    }

    fn pass(&mut self, at: &At, milestone: Milestone) {
        self.sources.milestones.add(self.trace.len(), at.logical, milestone);
    }

    /// Whether a note says that the record's object is used in this way.
    fn is_asked(&self, at: &At, question: i64) -> bool {
        self.maps.asked.contains(&(at.record.object, question))
    }

    /// Orders what follows after an event, unless program order does.
    fn emit_after(&mut self, at: &At, event: EventId) {
        if self.trace.event(event).thread != at.thread {
            self.emit(at, Op::After { event, blocking: at.record.has(flag::BLOCKING) });
        }
    }

    /// The trace's id for an entry of the file's table of names.
    fn name(&mut self, name: u32) -> NameId {
        *self.names.entry(name).or_insert_with(|| {
            let (text, _) = split_name(self.file.name(name));
            *self.names_by_text.entry(text.to_owned()).or_insert_with(|| self.trace.names.add(text))
        })
    }
}
