//! Runs a program's threads in a random order, held back by nothing but their locks and a plan.

use racewit_trace::recorded::RecordKind;
use racewit_trace::witness::{Action, Checkpoint, Origin, Phase, Plan};

use crate::run::{Run, State};

/// Fails if a read sees another value than it did, or if the finding's threads do not come to their goals.
pub fn force(run: &Run, plan: &Plan, seed: u64) -> Result<(), String> {
    let (mut rng, mut state) = (fastrand::Rng::with_seed(seed), State::default());
    // By logical thread: how many records it has run, and how many checkpoints it has passed.
    let (mut done, mut passed) = (vec![0; plan.logical_threads.len()], vec![0; plan.logical_threads.len()]);
    for _ in 0..20_000 {
        let logical = rng.usize(..plan.logical_threads.len());
        let Origin::Thread(name) = &plan.logical_threads[logical].origin else {
            unreachable!("no thread starts another")
        };
        let log = &run.logs[name.parse::<usize>().unwrap()];
        let is_here = |Checkpoint(place, visit, phase, ..): &&Checkpoint| {
            let record = if *phase == Phase::Before { log.get(done[logical]) } else { log[..done[logical]].last() };
            record.is_some_and(|it| (i64::from(it.place), it.visit) == (plan.places[*place as usize].key, *visit))
        };
        if let Some(Checkpoint(.., action, waits)) =
            plan.logical_threads[logical].checkpoints.get(passed[logical]).filter(is_here)
        {
            let is_due = waits.iter().all(|&(other, count)| passed[other as usize] >= count as usize);
            passed[logical] += usize::from(is_due && *action == Action::Go);
        } else if let Some(record) = log.get(done[logical]).filter(|record| !state.blocks(record)) {
            if record.kind == RecordKind::Read && state.values.get(&record.object).unwrap_or(&0) != &record.value {
                return Err(format!("thread {name} sees another value at {record:?}"));
            }
            state.run(logical, record);
            done[logical] += 1;
        }
    }
    let has_arrived = |&logical: &u32| {
        let next = plan.logical_threads[logical as usize].checkpoints.get(passed[logical as usize]);
        next.is_some_and(|Checkpoint(.., action, _)| *action == Action::Goal)
    };
    plan.goal.iter().all(has_arrived).then_some(()).ok_or(format!("stuck after {done:?} records"))
}
