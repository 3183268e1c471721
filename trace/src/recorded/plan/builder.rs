//! Writes strides as checkpoints.

use rustc_hash::FxHashMap;

use super::{Scope, Stride};
use crate::recorded::Recording;
use crate::witness::{Action, Checkpoint, Input, Origin, Phase, Plan, PlannedPlace, Strand};

pub(super) struct Builder<'a> {
    recording: &'a Recording,
    plan: Plan,
    /// The plan's indices for the recording's strands and places.
    strands: FxHashMap<u32, u32>,
    places: FxHashMap<u32, u32>,
    /// By pair of strands: how many of the second's checkpoints the first has waited for already.
    known: FxHashMap<(u32, u32), u32>,
}

impl<'a> Builder<'a> {
    pub fn new(recording: &'a Recording) -> Self {
        let plan =
            Plan { java: recording.summary.java_version.clone(), millis: recording.summary.millis, ..Plan::default() };
        Self {
            recording,
            plan,
            strands: FxHashMap::default(),
            places: FxHashMap::default(),
            known: FxHashMap::default(),
        }
    }

    pub fn build(mut self, strides: &[Stride], goal: &[u32], horizons: &[u32], scope: &Scope<'_>) -> Plan {
        // By stride: the strand, and how many of its checkpoints have been passed once the stride has happened.
        let mut done: Vec<(u32, u32)> = Vec::with_capacity(strides.len());
        for stride in strides {
            let waits = stride.waits.iter().map(|&other| done[other as usize]);
            let held_early = stride.previous.filter(|_| stride.step.is_late());
            let waits = self.new_waits(held_early.map_or(stride, |previous| &strides[previous as usize]), waits);
            if !waits.is_empty() || stride.action != Action::Go {
                // Those who wait for the previous step have a checkpoint of their own, just before this one.
                match held_early {
                    Some(previous) => self.add(&strides[previous as usize], Phase::After, stride.action, waits),
                    None => self.add(stride, Phase::Before, stride.action, waits),
                };
            }
            let happens = matches!(stride.action, Action::Go | Action::Wake(_));
            done.push(match stride.awaited && happens {
                true => self.add(stride, Phase::After, Action::Go, Vec::new()),
                false => (0, 0),
            });
        }
        self.plan.goal = goal.iter().map(|&strand| self.strand(strand)).collect();
        self.add_inputs(horizons, scope);
        self.plan
    }

    /// Drops the waits that the strand's earlier ones imply.
    fn new_waits(&mut self, stride: &Stride, waits: impl Iterator<Item = (u32, u32)>) -> Vec<(u32, u32)> {
        let mut latest: Vec<(u32, u32)> = waits.collect();
        latest.sort_unstable_by(|a, b| b.cmp(a));
        latest.retain(|&(other, passed)| {
            let known = self.known.entry((stride.step.strand, other)).or_default();
            std::mem::replace(known, passed.max(*known)) < passed
        });
        latest
    }

    fn add(&mut self, stride: &Stride, phase: Phase, action: Action, waits: Vec<(u32, u32)>) -> (u32, u32) {
        let (strand, place) = (self.strand(stride.step.strand), self.place(stride.step.place()));
        let checkpoints = &mut self.plan.strands[strand as usize].checkpoints;
        checkpoints.push(Checkpoint(place, stride.step.visit, phase, action, waits));
        (strand, checkpoints.len() as u32)
    }

    fn add_inputs(&mut self, horizons: &[u32], scope: &Scope<'_>) {
        let Recording { sources, trace, .. } = self.recording;
        let planned: Vec<bool> = {
            let mut planned = vec![false; trace.threads.len()];
            self.strands.keys().for_each(|&strand| planned[sources.strands[strand as usize].thread.index()] = true);
            planned
        };
        for (index, strand) in sources.strands.iter().enumerate().filter(|(_, strand)| planned[strand.thread.index()]) {
            let taken = strand.inputs.iter().take_while(|(before, _)| *before <= horizons[strand.thread.index()]);
            for (_, record) in taken.filter(|(_, record)| scope.feeds(index as u32, record.place)) {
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
