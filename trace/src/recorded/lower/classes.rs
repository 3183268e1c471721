//! Class initialisation.
//!
//! The initialiser of a class that several threads use is a thread of its own in the trace. Each first use says
//! that the class is wanted and then joins that thread, so that in another order another use may set it off.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{At, Lowering};
use crate::witness::Origin;
use crate::{Awaited, EventId, Mode, Op, Standoff, ThreadId, VariableId};

/// How many first uses of each class are paired in the search for a deadlock.
const USES_PAIRED: usize = 4;

#[derive(Default)]
pub(super) struct Classes {
    by_object: FxHashMap<u64, Class>,
    /// By logical thread: the class that it initialises.
    initialising: FxHashMap<u32, u64>,
    /// By logical thread: the uses that it has announced and not yet got past.
    pending: FxHashMap<u32, Vec<At>>,
    /// Pairs of classes: the first one's initialiser uses the second, which needs the first.
    cycles: FxHashSet<(u64, u64)>,
}

#[derive(Default)]
struct Class {
    /// Its entry in the file's table of names, once it has been used.
    name: u32,
    wanted: Option<VariableId>,
    /// The initialiser's own thread, if it has one.
    thread: Option<ThreadId>,
    /// The log that ran the initialiser, and the initialiser's last event once it has finished.
    host: Option<usize>,
    finished: Option<EventId>,
    /// The use by the host that set it off.
    trigger: Option<EventId>,
    /// First uses by threads that were in no initialiser.
    uses: Vec<EventId>,
    used_before: bool,
}

impl Lowering<'_> {
    pub(super) fn use_class(&mut self, at: &At) {
        let (object, target) = (at.record.object, at.record.value as u64);
        self.classes.by_object.entry(object).or_default().name = at.record.name;
        let pending = self.classes.pending.get(&at.logical).and_then(|uses| uses.last());
        if pending.is_some_and(|earlier| earlier.record.value != at.record.value) {
            self.await_pending(at);
        }
        let enclosing = |logical: &u32| self.classes.initialising.get(logical).copied();
        let running: Vec<u64> = self.threads.scopes(at.log).iter().filter_map(enclosing).collect();
        if let Some(depth) = running.iter().position(|&outer| outer == object) {
            let first_use = !self.classes.by_object.get(&target).is_some_and(|class| class.used_before);
            let inside = running[depth + 1..].iter().copied().chain((target != object && first_use).then_some(target));
            self.classes.cycles.extend(inside.map(|inner| (object, inner)));
            return;
        }
        if self.classes.by_object.get(&object).is_some_and(|class| class.host.is_some())
            || self.shared.contains(&object)
        {
            self.classes.pending.entry(at.logical).or_default().push(at.stepless());
        }
        if self.shared.contains(&object) {
            let wanted = self.wanted(at);
            let first_of_step =
                self.classes.pending[&at.logical].iter().filter(|used| used.record.value as u64 == target).count() == 1;
            self.write(at, wanted, 1, Mode::Silent);
            let event = EventId(self.trace.len() as u32 - 1);
            let class = self.classes.by_object.entry(object).or_default();
            class.trigger = Some(event);
            let target = self.classes.by_object.entry(target).or_default();
            if running.is_empty() && first_of_step && target.uses.len() < USES_PAIRED {
                target.uses.push(event);
            }
        }
        self.classes.by_object.entry(target).or_default().used_before |= running.is_empty();
    }

    /// Orders a logical thread after the initialisers of the classes that it has just used for the first time.
    #[inline]
    pub(super) fn await_initialisers(&mut self, at: &At) {
        if !self.classes.pending.is_empty() && self.classes.pending.contains_key(&at.logical) {
            self.await_pending(at);
        }
    }

    #[cold]
    fn await_pending(&mut self, at: &At) {
        for used in self.classes.pending.remove(&at.logical).unwrap_or_default() {
            match self.classes.by_object.get(&used.record.object) {
                Some(&Class { thread: Some(child), finished: Some(_), .. }) => {
                    self.emit(&used, Op::Join { child });
                }
                Some(&Class { finished: Some(last), .. }) => self.emit_after(&used, last),
                _ => {}
            }
        }
    }

    pub(super) fn begin_initialiser(&mut self, at: &At) {
        let (object, name) = (at.record.object, self.file.name(at.record.name));
        let own_thread = self.shared.contains(&object).then(|| {
            // Reflection and method handles set off initialisers with no use that the agent sees.
            let announced = self
                .classes
                .pending
                .get(&at.logical)
                .is_some_and(|uses| uses.iter().any(|used| used.record.object == object));
            let wanted = self.wanted(at);
            if !announced {
                self.await_initialisers(at);
                self.write(&at.stepless(), wanted, 1, Mode::Silent);
                self.classes.by_object.entry(object).or_default().trigger = Some(EventId(self.trace.len() as u32 - 1));
                self.classes.pending.entry(at.logical).or_default().push(at.stepless());
            }
            (self.add_initialiser(at.record.name), wanted)
        });
        let thread = own_thread.map_or(at.thread, |(thread, _)| thread);
        let test = self.sources.logical_threads[at.logical as usize].test;
        let logical = self.begin_scope(at.log, Origin::Initialiser(name.to_owned()), thread, test);
        self.classes.initialising.insert(logical, object);
        let class = self.classes.by_object.entry(object).or_default();
        (class.host, class.thread) = (Some(at.log), own_thread.map(|(thread, _)| thread));
        if let Some((thread, wanted)) = own_thread {
            let inside = At { thread, logical, ..at.stepless() };
            self.read(&inside, wanted, 1, Mode::Silent);
            // The superclasses of this use were initialised first.
            for used in self.classes.pending.get(&at.logical).cloned().unwrap_or_default() {
                if let Some(last) = self.classes.by_object.get(&used.record.object).and_then(|class| class.finished) {
                    self.emit_after(&inside, last);
                }
            }
        }
    }

    pub(super) fn finish_initialiser(&mut self, at: &At) {
        let Some(object) = self.classes.initialising.remove(&at.logical) else { return };
        let last = self.emit(at, Op::Mark);
        let class = self.classes.by_object.entry(object).or_default();
        class.finished = Some(last);
        if let Some(thread) = class.thread {
            self.trace.threads[thread.index()].ended = true;
        }
    }

    /// The initialiser relies on a lock that its host holds, so it can run only where it did.
    pub(super) fn tie_initialiser_to_host(&mut self, at: &At) {
        let classes = self.threads.scopes(at.log).iter().filter_map(|logical| self.classes.initialising.get(logical));
        let triggers: Vec<EventId> = classes.filter_map(|object| self.classes.by_object[object].trigger).collect();
        for trigger in triggers {
            self.emit_after(at, trigger);
        }
    }

    pub(super) fn add_standoffs(&mut self) {
        // Initialisers that were still waiting for each other when the trace stopped.
        let waiting = self.classes.pending.iter().filter_map(|(logical, uses)| {
            let outer = *self.classes.initialising.get(logical)?;
            Some(uses.iter().map(move |used| (outer, used.record.object)))
        });
        let waiting: FxHashSet<(u64, u64)> = waiting.flatten().collect();
        let mutual = waiting.iter().filter(|&&(outer, inner)| outer < inner && waiting.contains(&(inner, outer)));
        self.summary.has_deadlocked |= mutual.clone().next().is_some();
        let mut cycles: Vec<_> = self.classes.cycles.iter().chain(mutual).copied().collect();
        cycles.sort_unstable();
        for (outer, inner) in cycles {
            let (Some(first), Some(second)) = (self.classes.by_object.get(&outer), self.classes.by_object.get(&inner))
            else {
                continue;
            };
            let unstarted: Vec<ThreadId> = first.thread.into_iter().chain(second.thread).collect();
            let pairs = first.uses.iter().flat_map(|&one| second.uses.iter().map(move |&other| vec![one, other]));
            let pairs: Vec<_> = pairs.filter(|it| self.trace.thread_of(it[0]) != self.trace.thread_of(it[1])).collect();
            if pairs.is_empty() || unstarted.is_empty() {
                continue;
            }
            // Each thread starts its own class's initialiser, and then waits for the other's.
            let wants = [inner, outer].map(|class| Awaited::End(self.initialiser_or_stand_in(class)));
            for events in pairs {
                self.trace.standoffs.push(Standoff { events, wants: wants.to_vec(), unstarted: unstarted.clone() });
            }
        }
    }

    /// A class with no initialiser is still being initialised while it waits for its superclass, and others can wait
    /// for it. A thread with no events stands for that.
    fn initialiser_or_stand_in(&mut self, object: u64) -> ThreadId {
        let Class { thread, name, .. } = self.classes.by_object[&object];
        thread.unwrap_or_else(|| self.add_initialiser(name))
    }

    fn add_initialiser(&mut self, name: u32) -> ThreadId {
        self.add_thread(&format!("initialiser of {}", self.file.name(name)), true)
    }

    fn wanted(&mut self, at: &At) -> VariableId {
        let known = self.classes.by_object.get(&at.record.object).and_then(|class| class.wanted);
        let wanted = known.unwrap_or_else(|| self.add_variable(at, super::UNORDERED, 0));
        self.classes.by_object.entry(at.record.object).or_default().wanted = Some(wanted);
        wanted
    }
}
