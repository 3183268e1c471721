//! Writes gates, and the strides that they wait for, as checkpoints.

use racewit_protocol::plan::ANY_STEP;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::gates::{Gate, Gates};
use super::{ForcedSteps, Stride, last_where};
use crate::model::Step;
use crate::recorded::Recording;
use crate::witness::{Action, Checkpoint, Input, LogicalThread, Origin, Phase, Plan, PlannedPlace};

pub(super) struct Builder<'a> {
    recording: &'a Recording,
    plan: Plan,
    /// The plan's indices for the recording's logical threads and places.
    logical_threads: FxHashMap<u32, u32>,
    places: FxHashMap<u32, u32>,
    /// Each awaited stride's time, in order, with its logical thread and the checkpoints that has passed once it has
    /// happened.
    done: Vec<(u32, (u32, u32))>,
}

impl<'a> Builder<'a> {
    pub fn new(recording: &'a Recording) -> Self {
        let plan =
            Plan { java: recording.summary.java_version.clone(), millis: recording.summary.millis, ..Plan::default() };
        Self { recording, plan, logical_threads: FxHashMap::default(), places: FxHashMap::default(), done: Vec::new() }
    }

    pub fn build(mut self, gates: Gates, goal: &[u32], horizons: &[u32], forced: &ForcedSteps<'_>) -> Plan {
        let Gates { all: mut gates, ends: mut awaited, .. } = gates;
        for gate in &mut gates {
            gate.waits.sort_unstable_by_key(|other| Reverse((other.logical, other.time())));
            gate.waits.dedup_by_key(|other| other.logical);
            // Those who wait for a stride that is held after it have a checkpoint of their own, just before that one.
            awaited.extend(gate.waits.iter().copied().chain(gate.held_after()));
        }
        gates.sort_unstable_by_key(|gate| gate.stride.time());
        awaited.sort_unstable();
        awaited.dedup();
        let mut awaited = awaited.into_iter().peekable();
        for gate in &gates {
            while let Some(stride) = awaited.next_if(|stride| *stride < gate.stride) {
                self.add_end(stride);
            }
            self.add_gate(gate);
            awaited.next_if(|&stride| stride == gate.stride && gate.action == Action::Goal);
        }
        awaited.for_each(|stride| self.add_end(stride));
        self.plan.goal = goal.iter().map(|&logical| self.logical(logical)).collect();
        self.stop_the_blocked();
        self.stop_the_stepless();
        self.add_inputs(horizons, forced);
        self.plan
    }

    /// A step that never ended is no event. Unless it is held back, it may take a lock before its recorded holder does.
    fn stop_the_blocked(&mut self) {
        for &(logical, place, visit) in &self.recording.sources.unfinished {
            let parent = match self.recording.sources.logical_threads[logical as usize].origin {
                Origin::Child { parent, .. } => parent,
                _ => logical,
            };
            if self.logical_threads.contains_key(&parent) {
                let (logical, place) = (self.logical(logical) as usize, self.place(place));
                let checkpoints = &mut self.plan.logical_threads[logical].checkpoints;
                if !matches!(checkpoints.last(), Some(Checkpoint(.., Action::Stop | Action::Goal, _))) {
                    checkpoints.push(Checkpoint(place, visit, Phase::Before, Action::Stop, SmallVec::new()));
                }
            }
        }
    }

    /// A thread that took no step in the recording takes none in the prefix.
    fn stop_the_stepless(&mut self) {
        let sources = &self.recording.sources;
        for &logical in &sources.stepless {
            if let Origin::Child { parent, .. } = sources.logical_threads[logical as usize].origin
                && self.logical_threads.contains_key(&parent)
                && !self.plan.places.is_empty()
            {
                let logical = self.logical(logical) as usize;
                let stop = Checkpoint(0, ANY_STEP, Phase::Before, Action::Stop, SmallVec::new());
                self.plan.logical_threads[logical].checkpoints.push(stop);
            }
        }
    }

    fn add_gate(&mut self, gate: &Gate) {
        let position = |other: &Stride| last_where(&self.done, |&(time, _)| time <= other.time());
        let waits = gate.waits.iter().map(|other| self.done[position(other).expect("it is awaited")].1).collect();
        match gate.held_after() {
            Some(previous) => self.add(self.step(previous), Phase::After, gate.action, waits),
            None => self.add(gate.step, Phase::Before, gate.action, waits),
        };
    }

    fn add_end(&mut self, stride: Stride) {
        let done = self.add(self.step(stride), Phase::After, Action::Go, SmallVec::new());
        self.done.push((stride.time(), done));
    }

    fn step(&self, stride: Stride) -> Step {
        self.recording.trace.step(stride.event())
    }

    fn add(&mut self, step: Step, phase: Phase, action: Action, waits: SmallVec<[(u32, u32); 2]>) -> (u32, u32) {
        let (logical, place) = (self.logical(step.logical()), self.place(step.place()));
        let checkpoints = &mut self.plan.logical_threads[logical as usize].checkpoints;
        checkpoints.push(Checkpoint(place, step.visit, phase, action, waits));
        (logical, checkpoints.len() as u32)
    }

    fn add_inputs(&mut self, horizons: &[u32], forced: &ForcedSteps<'_>) {
        let Recording { sources, trace, .. } = self.recording;
        let planned: Vec<bool> = {
            let mut planned = vec![false; trace.threads.len()];
            self.logical_threads
                .keys()
                .for_each(|&logical| planned[sources.logical_threads[logical as usize].thread.index()] = true);
            planned
        };
        for (index, logical) in
            sources.logical_threads.iter().enumerate().filter(|(_, logical)| planned[logical.thread.index()])
        {
            let taken = logical.inputs.iter().take_while(|(before, _)| *before <= horizons[logical.thread.index()]);
            for (_, record) in taken.filter(|(_, record)| forced.feeds(index as u32, record.place)) {
                let (logical, place) = (self.logical(index as u32), self.place(record.place));
                self.plan.logical_threads[logical as usize].inputs.push(Input(place, record.visit, record.value));
            }
        }
    }

    /// Adds a logical thread, after those that started it.
    fn logical(&mut self, wanted: u32) -> u32 {
        if let Some(&known) = self.logical_threads.get(&wanted) {
            return known;
        }
        let all = &self.recording.sources.logical_threads;
        let parent = |&logical: &u32| match all[logical as usize].origin {
            Origin::Child { parent, .. } if !self.logical_threads.contains_key(&parent) => Some(parent),
            _ => None,
        };
        let missing: Vec<u32> = std::iter::successors(Some(wanted), parent).collect();
        for logical in missing.into_iter().rev() {
            let source = &all[logical as usize];
            let origin = match source.origin {
                Origin::Child { parent, ordinal } => Origin::Child { parent: self.logical_threads[&parent], ordinal },
                ref root => root.clone(),
            };
            let name = self.recording.trace.thread_name(source.thread).to_owned();
            self.logical_threads.insert(logical, self.plan.logical_threads.len() as u32);
            self.plan.logical_threads.push(LogicalThread { name, origin, checkpoints: Vec::new(), inputs: Vec::new() });
        }
        self.logical_threads[&wanted]
    }

    fn place(&mut self, place: u32) -> u32 {
        *self.places.entry(place).or_insert_with(|| {
            let file = &self.recording.file;
            self.plan.places.push(PlannedPlace { key: file.key(place), at: file.frame(place).to_string() });
            self.plan.places.len() as u32 - 1
        })
    }
}
