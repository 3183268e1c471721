//! Writes gates, and the strides that they wait for, as checkpoints.

use racewit_protocol::plan::ANY_STEP;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::gates::{Gate, Gates};
use super::{ForcedSteps, Stride, last_where};
use crate::model::Step;
use crate::recorded::Recording;
use crate::witness::{Action, Checkpoint, Input, Origin, Phase, Plan, PlannedPlace, Strand};

pub(super) struct Builder<'a> {
    recording: &'a Recording,
    plan: Plan,
    /// The plan's indices for the recording's strands and places.
    strands: FxHashMap<u32, u32>,
    places: FxHashMap<u32, u32>,
    /// Each awaited stride's time, in order, with its strand and the checkpoints that has passed once it has happened.
    done: Vec<(u32, (u32, u32))>,
}

impl<'a> Builder<'a> {
    pub fn new(recording: &'a Recording) -> Self {
        let plan =
            Plan { java: recording.summary.java_version.clone(), millis: recording.summary.millis, ..Plan::default() };
        Self { recording, plan, strands: FxHashMap::default(), places: FxHashMap::default(), done: Vec::new() }
    }

    pub fn build(mut self, gates: Gates, goal: &[u32], horizons: &[u32], forced: &ForcedSteps<'_>) -> Plan {
        let Gates { all: mut gates, ends: mut awaited, .. } = gates;
        for gate in &mut gates {
            gate.waits.sort_unstable_by_key(|other| Reverse((other.strand, other.time())));
            gate.waits.dedup_by_key(|other| other.strand);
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
        self.plan.goal = goal.iter().map(|&strand| self.strand(strand)).collect();
        self.stop_the_blocked();
        self.stop_the_stepless();
        self.add_inputs(horizons, forced);
        self.plan
    }

    /// A step that never ended is no event. Unless it is held back, it may take a lock before its recorded holder does.
    fn stop_the_blocked(&mut self) {
        for &(strand, place, visit) in &self.recording.sources.unfinished {
            let parent = match self.recording.sources.strands[strand as usize].origin {
                Origin::Child { parent, .. } => parent,
                _ => strand,
            };
            if self.strands.contains_key(&parent) {
                let (strand, place) = (self.strand(strand) as usize, self.place(place));
                let checkpoints = &mut self.plan.strands[strand].checkpoints;
                if !matches!(checkpoints.last(), Some(Checkpoint(.., Action::Stop | Action::Goal, _))) {
                    checkpoints.push(Checkpoint(place, visit, Phase::Before, Action::Stop, SmallVec::new()));
                }
            }
        }
    }

    /// A thread that took no step in the recording takes none in the prefix.
    fn stop_the_stepless(&mut self) {
        let sources = &self.recording.sources;
        for &strand in &sources.stepless {
            if let Origin::Child { parent, .. } = sources.strands[strand as usize].origin
                && self.strands.contains_key(&parent)
                && !self.plan.places.is_empty()
            {
                let strand = self.strand(strand) as usize;
                let stop = Checkpoint(0, ANY_STEP, Phase::Before, Action::Stop, SmallVec::new());
                self.plan.strands[strand].checkpoints.push(stop);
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
        let (strand, place) = (self.strand(step.strand()), self.place(step.place()));
        let checkpoints = &mut self.plan.strands[strand as usize].checkpoints;
        checkpoints.push(Checkpoint(place, step.visit, phase, action, waits));
        (strand, checkpoints.len() as u32)
    }

    fn add_inputs(&mut self, horizons: &[u32], forced: &ForcedSteps<'_>) {
        let Recording { sources, trace, .. } = self.recording;
        let planned: Vec<bool> = {
            let mut planned = vec![false; trace.threads.len()];
            self.strands.keys().for_each(|&strand| planned[sources.strands[strand as usize].thread.index()] = true);
            planned
        };
        for (index, strand) in sources.strands.iter().enumerate().filter(|(_, strand)| planned[strand.thread.index()]) {
            let taken = strand.inputs.iter().take_while(|(before, _)| *before <= horizons[strand.thread.index()]);
            for (_, record) in taken.filter(|(_, record)| forced.feeds(index as u32, record.place)) {
                let (strand, place) = (self.strand(index as u32), self.place(record.place));
                self.plan.strands[strand as usize].inputs.push(Input(place, record.visit, record.value));
            }
        }
    }

    /// Adds a strand, after those that started it.
    fn strand(&mut self, wanted: u32) -> u32 {
        if let Some(&known) = self.strands.get(&wanted) {
            return known;
        }
        let all = &self.recording.sources.strands;
        let parent = |&strand: &u32| match all[strand as usize].origin {
            Origin::Child { parent, .. } if !self.strands.contains_key(&parent) => Some(parent),
            _ => None,
        };
        let missing: Vec<u32> = std::iter::successors(Some(wanted), parent).collect();
        for strand in missing.into_iter().rev() {
            let source = &all[strand as usize];
            let origin = match source.origin {
                Origin::Child { parent, ordinal } => Origin::Child { parent: self.strands[&parent], ordinal },
                ref root => root.clone(),
            };
            let name = self.recording.trace.thread_name(source.thread).to_owned();
            self.strands.insert(strand, self.plan.strands.len() as u32);
            self.plan.strands.push(Strand { name, origin, checkpoints: Vec::new(), inputs: Vec::new() });
        }
        self.strands[&wanted]
    }

    fn place(&mut self, place: u32) -> u32 {
        *self.places.entry(place).or_insert_with(|| {
            let file = &self.recording.file;
            self.plan.places.push(PlannedPlace { key: file.key(place), at: file.frame(place).to_string() });
            self.plan.places.len() as u32 - 1
        })
    }
}
