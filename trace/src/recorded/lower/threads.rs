//! Threads, and the logical threads that run on them.

use racewit_protocol::note::EVERY_THREAD;
use rustc_hash::FxHashMap;

use super::{At, LogicalThread, Lowering};
use crate::recorded::attribution::Milestone;
use crate::recorded::merge::Merge;
use crate::recorded::{Record, RecordKind};
use crate::witness::Origin;
use crate::{ChannelId, Op, Thread, ThreadId};

pub(super) struct Threads {
    /// By log.
    states: Vec<State>,
    /// By the agent's number for a thread.
    logs: FxHashMap<u32, usize>,
}

#[derive(Default)]
struct State {
    /// The logical threads that have begun and not finished, innermost last.
    scopes: Vec<u32>,
    scopes_begun: u32,
    ended: bool,
    /// Whether one of its records is being lowered, so that the next must not be.
    pinned: bool,
    /// Keeps its end after the steps that saw it alive.
    seen_alive: Option<ChannelId>,
    /// It has been ordered after all of so many events.
    has_followed: usize,
}

impl Threads {
    pub fn new(merge: &Merge<'_>) -> Self {
        Self {
            states: merge.logs.iter().map(|_| State::default()).collect(),
            logs: merge.logs.iter().enumerate().map(|(index, log)| (log.thread, index)).collect(),
        }
    }

    pub fn is_pinned(&self, log: usize) -> bool {
        self.states[log].pinned
    }

    pub fn scopes(&self, log: usize) -> &[u32] {
        &self.states[log].scopes
    }
}

impl Lowering<'_> {
    /// Who logged a record; nobody, if the thread has ended.
    #[inline(always)]
    pub(super) fn locate(&mut self, log: usize, record: Record) -> Option<At> {
        if self.threads.states[log].scopes.is_empty() {
            self.adopt(log, record.name);
        }
        let state = &self.threads.states[log];
        let logical = *state.scopes.last().filter(|_| !state.ended)?;
        let thread = self.sources.logical_threads[logical as usize].thread;
        if record.kind == RecordKind::Start {
            let name = self.trace.names.add(self.file.name(record.name));
            let known = &mut self.trace.threads[thread.index()];
            (known.name, known.background) = (name, record.value == 1);
        }
        Some(At { log, thread, logical, record })
    }

    /// Begins a thread that no recorded thread started.
    #[cold]
    fn adopt(&mut self, log: usize, name: u32) {
        let thread = self.add_thread("", false);
        self.begin_scope(log, Origin::Thread(self.file.name(name).to_owned()), thread, None);
    }

    /// Runs `enable`, which may lower other logs' records out of turn, but none of this one's.
    pub(super) fn pinned<T>(&mut self, at: &At, enable: impl FnOnce(&mut Self) -> T) -> T {
        let was = std::mem::replace(&mut self.threads.states[at.log].pinned, true);
        let result = enable(self);
        self.threads.states[at.log].pinned = was;
        result
    }

    pub(super) fn add_thread(&mut self, name: &str, initialiser: bool) -> ThreadId {
        let name = self.trace.names.add(name);
        self.trace.threads.push(Thread { name, ended: false, background: false, initialiser });
        ThreadId(self.trace.threads.len() as u32 - 1)
    }

    pub(super) fn begin_scope(&mut self, log: usize, origin: Origin, thread: ThreadId, test: Option<u32>) -> u32 {
        let (logical, state) = (self.sources.logical_threads.len() as u32, &mut self.threads.states[log]);
        self.sources.logical_threads.push(LogicalThread {
            origin,
            thread,
            log,
            ordinal: state.scopes_begun,
            test,
            last_place: None,
            inputs: Vec::new(),
        });
        state.scopes.push(logical);
        state.scopes_begun += 1;
        logical
    }

    /// A thread that has no log may be why a test timed out, so a plan must know of it.
    fn add_stepless(&mut self, parents_log: usize, origin: Origin, thread: ThreadId, test: Option<u32>) -> u32 {
        let logical = self.sources.logical_threads.len() as u32;
        self.trace.threads[thread.index()].background = true;
        let (log, ordinal, last_place, inputs) = (parents_log, u32::MAX, None, Vec::new());
        self.sources.logical_threads.push(LogicalThread { origin, thread, log, ordinal, test, last_place, inputs });
        self.sources.stepless.push(logical);
        logical
    }

    pub(super) fn begin_test(&mut self, at: &At) {
        // A test's plan forces only some steps, and a tie at another may stand for them.
        self.give_up_sketch();
        let (id, logical) = (self.file.name(at.record.name).to_owned(), self.sources.logical_threads.len() as u32);
        let is_leaf = at.record.value == 1;
        self.summary.tests.extend(is_leaf.then(|| id.clone()));
        self.begin_scope(at.log, Origin::Test(id), at.thread, Some(logical));
        self.pass(&At { logical, ..*at }, Milestone::Begin { is_leaf, stamp: at.record.stamp });
    }

    pub(super) fn finish_scope(&mut self, at: &At) {
        if self.threads.states[at.log].scopes.len() > 1 {
            self.pass(at, Milestone::Finish);
            self.finish_initialiser(at);
            self.threads.states[at.log].scopes.pop();
        }
    }

    pub(super) fn fork(&mut self, at: &At) {
        let log = self.log_of_target(at);
        if log.is_some_and(|log| !self.threads.states[log].scopes.is_empty()) {
            self.emit(at, Op::Mark);
            return;
        }
        let child = self.add_thread(if log.is_some() { "" } else { "a thread that took no step" }, false);
        let origin = Origin::Child { parent: at.logical, ordinal: at.record.slot as u32 };
        let test = self.sources.logical_threads[at.logical as usize].test;
        let logical = match log {
            Some(log) => self.begin_scope(log, origin, child, test),
            None => self.add_stepless(at.log, origin, child, test),
        };
        self.pass(at, Milestone::Start(logical));
        self.emit(at, Op::Fork { child });
    }

    pub(super) fn join(&mut self, at: &At) {
        if at.record.value == EVERY_THREAD {
            let joined = |thread: &Thread| thread.ended && !thread.background && !thread.initialiser;
            for child in (0..self.trace.threads.len() as u32).map(ThreadId) {
                if joined(&self.trace.threads[child.index()]) {
                    self.emit(at, Op::Join { child });
                }
            }
        }
        let Some(log) = self.log_of_target(at).filter(|&log| log != at.log) else { return };
        let state = &self.threads.states[log];
        if let Some(&logical) = state.scopes.first().filter(|_| state.ended) {
            self.emit(at, Op::Join { child: self.sources.logical_threads[logical as usize].thread });
        }
    }

    pub(super) fn follow_every_thread(&mut self, at: &At) {
        self.give_up_sketch();
        let threads = (0..self.trace.threads.len() as u32).map(ThreadId);
        let lasts: Vec<_> = threads.filter_map(|thread| self.trace.timeline(thread).last().copied()).collect();
        let known = std::mem::replace(&mut self.threads.states[at.log].has_followed, self.trace.len());
        lasts.into_iter().filter(|last| last.index() >= known).for_each(|last| self.emit_after(at, last));
    }

    pub(super) fn alive(&mut self, at: &At) {
        let Some(log) = self.log_of_target(at).filter(|&log| !self.threads.states[log].ended) else { return };
        let started = self.threads.states[log]
            .scopes
            .first()
            .map(|&logical| self.sources.logical_threads[logical as usize].thread);
        if let Some(fork) = started.and_then(|thread| self.trace.fork_of(thread)) {
            self.emit_after(at, fork);
        }
        let channel = self.threads.states[log].seen_alive.unwrap_or_else(|| self.add_channel());
        self.threads.states[log].seen_alive = Some(channel);
        self.emit(at, Op::InOrder { channel, exclusive: false });
    }

    pub(super) fn end(&mut self, at: &At) {
        self.release_monitors(at);
        let state = &mut self.threads.states[at.log];
        state.ended = true;
        let op = state.seen_alive.map_or(Op::Mark, |channel| Op::InOrder { channel, exclusive: true });
        self.emit(at, op);
        self.trace.threads[at.thread.index()].ended = true;
    }

    pub(super) fn log_of_target(&self, at: &At) -> Option<usize> {
        self.threads.logs.get(&(at.record.value as u32)).copied()
    }
}
