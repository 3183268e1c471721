//! Which test each event belongs to.
//!
//! A thread works for the test that started it. One that outlives that test, or that no test started, works for
//! whichever running test last handed it something. So does a pool's worker that takes another test's task.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Recording;
use crate::witness::Origin;
use crate::{EventId, LockId, Op, VariableId};

/// A test's logical thread. A class of tests is one too, for what it does around them.
pub(super) type Test = u32;

/// A task's class and identity hash. A lambda that captures nothing is one task to all who submit it.
type Task = (i64, i64);

/// What the records say of tests, in the trace's order.
#[derive(Default)]
pub(super) struct Milestones(Vec<(u32, u32, Milestone)>);

#[derive(Clone, Copy)]
pub(super) enum Milestone {
    /// The logical thread is a test that has no others inside, if `is_leaf`.
    Begin {
        is_leaf: bool,
        stamp: u64,
    },
    Finish,
    /// It hands over a task.
    Submit(Task),
    /// It begins one.
    Task(Task),
    /// It starts this logical thread.
    Start(u32),
}

impl Milestones {
    /// Notes what a logical thread does after so many events. A program without tests needs none of it.
    pub fn add(&mut self, events: usize, logical: u32, milestone: Milestone) {
        if !self.0.is_empty() || matches!(milestone, Milestone::Begin { .. }) {
            self.0.push((events as u32, logical, milestone));
        }
    }

    /// Each test, with whether it is a leaf and the stamp at which it began.
    pub fn tests(&self) -> impl DoubleEndedIterator<Item = (Test, bool, u64)> {
        self.0.iter().filter_map(|&(_, logical, milestone)| match milestone {
            Milestone::Begin { is_leaf, stamp } => Some((logical, is_leaf, stamp)),
            _ => None,
        })
    }
}

impl Recording {
    /// The id of the test that an event belongs to.
    pub fn test_of(&self, event: EventId) -> Option<&str> {
        self.id_of(self.owner_of(event)?)
    }

    pub(super) fn owner_of(&self, event: EventId) -> Option<Test> {
        self.owners.get_or_init(|| attribute(self)).get(event.index()).copied().flatten()
    }

    pub(super) fn id_of(&self, test: Test) -> Option<&str> {
        match &self.sources.logical_threads[test as usize].origin {
            Origin::Test(id) => Some(id),
            _ => None,
        }
    }
}

/// What one thread can hand something over through.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Medium {
    Variable(VariableId),
    Lock(LockId),
}

/// By event. It is empty if no test ran.
fn attribute(recording: &Recording) -> Vec<Option<Test>> {
    let Recording { trace, sources, .. } = recording;
    let mut milestones = sources.milestones.0.iter().peekable();
    if milestones.peek().is_none() {
        return Vec::new();
    }
    let mut walk = Walk::new(recording);
    for (id, event) in trace.events() {
        while let Some(&(_, logical, milestone)) = milestones.next_if(|(before, ..)| *before <= id.0) {
            walk.pass(logical as usize, milestone);
        }
        walk.run(trace.step(id).logical() as usize, event.op);
    }
    walk.owners
}

struct Walk<'a> {
    recording: &'a Recording,
    owners: Vec<Option<Test>>,
    /// By logical thread: the test that it works for now.
    employers: Vec<Option<Test>>,
    running_leaves: FxHashSet<Test>,
    last_users: FxHashMap<Medium, Test>,
    /// By task: the tests that have submitted it, the latest last.
    submitters: FxHashMap<Task, Vec<Test>>,
}

impl<'a> Walk<'a> {
    fn new(recording: &'a Recording) -> Self {
        Self {
            recording,
            owners: Vec::with_capacity(recording.trace.len()),
            employers: recording.sources.logical_threads.iter().map(|logical| logical.test).collect(),
            running_leaves: FxHashSet::default(),
            last_users: FxHashMap::default(),
            submitters: FxHashMap::default(),
        }
    }

    fn pass(&mut self, logical: usize, milestone: Milestone) {
        let employer = self.employers[logical];
        match milestone {
            Milestone::Begin { is_leaf, .. } => self.running_leaves.extend(is_leaf.then_some(logical as Test)),
            Milestone::Finish => drop(self.running_leaves.remove(&(logical as Test))),
            Milestone::Start(child) => self.employers[child as usize] = employer,
            Milestone::Submit(task) => {
                let submitters = self.submitters.entry(task).or_default();
                submitters.retain(|test| Some(*test) != employer && self.running_leaves.contains(test));
                submitters.extend(employer);
            }
            Milestone::Task(task) => {
                let submitters = self.submitters.get(&task).map_or(&[][..], Vec::as_slice);
                let stays = self.is_busy(logical) && employer.is_some_and(|test| submitters.contains(&test));
                if !stays && !self.is_test(logical) {
                    self.employers[logical] = submitters.last().copied().or(employer);
                }
            }
        }
    }

    fn run(&mut self, logical: usize, op: Op) {
        let (takes, gives) = match op {
            Op::Read { variable, .. } => (Some(Medium::Variable(variable)), None),
            Op::Write { variable, .. } => (None, Some(Medium::Variable(variable))),
            Op::Update { variable, .. } => (Some(Medium::Variable(variable)), Some(Medium::Variable(variable))),
            Op::Acquire { lock, .. } | Op::Wake { lock, .. } => (Some(Medium::Lock(lock)), None),
            Op::Release { lock, .. } | Op::Wait { lock, .. } => (None, Some(Medium::Lock(lock))),
            _ => (None, None),
        };
        if !self.is_busy(logical) && !self.is_test(logical) {
            let giver = match op {
                Op::After { event, .. } => self.owners.get(event.index()).copied().flatten(),
                _ => takes.and_then(|medium| self.last_users.get(&medium).copied()),
            };
            self.employers[logical] =
                giver.filter(|test| self.running_leaves.contains(test)).or(self.employers[logical]);
        }
        let employer = self.employers[logical];
        self.last_users.extend(gives.zip(employer));
        self.owners.push(employer);
    }

    /// Whether the test that a logical thread works for is still running.
    fn is_busy(&self, logical: usize) -> bool {
        self.employers[logical].is_some_and(|test| self.running_leaves.contains(&test))
    }

    fn is_test(&self, logical: usize) -> bool {
        self.recording.id_of(logical as Test).is_some()
    }
}
