//! Correct programs in the shapes that long recordings have. Each must be cleared with work linear in its length.
//!
//! `RACEWIT_ROUNDS=400000 cargo test --release -p racewit-analyzer --test patterns -- --nocapture` runs them at full
//! size and prints what each took.

mod run;

use std::time::Duration;

use fastrand::Rng;
use racewit_analyzer::{Control, Options, Stats, analyze};
use racewit_trace::Mode::{Plain, Silent, Volatile};
use racewit_trace::{Kind, Op};
use run::Run;

#[test]
fn objects_handed_to_a_pool_and_back() {
    let mut run = Run::new();
    let workers = [(); 12].map(|()| run.fork());
    let objects: Vec<_> = (0..rounds()).map(|_| run.variable("field")).collect();
    for batch in objects.chunks(100) {
        let offer = |run: &mut Run, object| {
            run.touch(run.main, object);
            run.add(run.main, Op::Mark)
        };
        let offers: Vec<_> = batch.iter().map(|&object| offer(&mut run, object)).collect();
        let mut results = Vec::new();
        for ((&object, event), &worker) in batch.iter().zip(offers).zip(workers.iter().cycle()) {
            run.add(worker, Op::After { event, blocking: false });
            run.touch(worker, object);
            results.push((object, run.add(worker, Op::Mark)));
        }
        for (object, event) in results {
            run.add(run.main, Op::After { event, blocking: true });
            run.touch(run.main, object);
        }
    }
    assert_pruned(&run);
}

#[test]
fn rows_looped_between_barriers() {
    let mut run = Run::new();
    let (threads, arrivals) = ([run.fork(), run.fork()], run.variable("arrivals"));
    let rows = [(); 2].map(|()| [(); 16].map(|()| run.variable("int[]")));
    for round in 0..rounds() / 8 {
        for (number, &thread) in threads.iter().enumerate() {
            rows[(number + round) % 2].iter().for_each(|&cell| run.touch(thread, cell));
            run.update(thread, arrivals, |count| count + 1);
        }
        run.read(threads[0], arrivals, Silent);
    }
    assert_pruned(&run);
}

#[test]
fn transfers_that_lock_in_a_fixed_order() {
    let (mut run, mut rng) = (Run::new(), Rng::with_seed(1));
    let threads = [(); 8].map(|()| run.fork());
    let accounts = [(); 256].map(|()| (run.lock(), run.variable("balance")));
    for _ in 0..rounds() {
        let (thread, low) = (threads[rng.usize(..8)], rng.usize(..255));
        let pair = [accounts[low], accounts[rng.usize(low + 1..256)]];
        pair.iter().for_each(|&(lock, _)| run.acquire(thread, lock));
        pair.iter().for_each(|&(_, balance)| run.touch(thread, balance));
        pair.iter().rev().for_each(|&(lock, _)| run.release(thread, lock));
    }
    threads.iter().for_each(|&thread| run.join(thread));
    accounts.iter().for_each(|&(_, balance)| run.touch(run.main, balance));
    assert_pruned(&run);
}

#[test]
fn data_handed_back_and_forth_by_a_volatile_flag() {
    let mut run = Run::new();
    let (threads, flag, data) = ([run.fork(), run.fork()], run.variable("flag"), run.variable("data"));
    for turn in (0..2).cycle().take(rounds()) {
        run.read(threads[1 - turn], flag, Volatile);
        run.read(threads[turn], flag, Volatile);
        run.touch(threads[turn], data);
        run.write(threads[turn], flag, 1 - turn as u32, Volatile);
    }
    assert_pruned(&run);
}

#[test]
fn turns_taken_under_a_monitor() {
    let mut run = Run::new();
    let (threads, lock) = ([run.fork(), run.fork(), run.fork()], run.lock());
    let (turn, data) = (run.variable("turn"), run.variable("data"));
    for round in 0..rounds() / 10 {
        let (thread, next) = (threads[round % 3], threads[(round + 1) % 3]);
        if round == 0 {
            run.acquire(thread, lock);
        } else {
            run.wake(thread, lock);
        }
        run.read(thread, turn, Plain);
        run.release(thread, lock);
        run.touch(thread, data);
        if round + 1 < rounds() / 10 {
            run.acquire(next, lock);
            run.read(next, turn, Plain);
            run.wait(next, lock);
        }
        run.acquire(thread, lock);
        run.write(thread, turn, (round as u32 + 1) % 3, Plain);
        run.notify_all(thread, lock);
        run.release(thread, lock);
    }
    threads.iter().for_each(|&thread| run.join(thread));
    assert_refuted_on_few_graphs(&run);
}

#[test]
fn a_bounded_buffer() {
    assert_refuted_on_few_graphs(&bounded_buffer(1, rounds() / 10));
}

#[test]
fn a_bounded_buffer_with_several_producers_and_consumers() {
    assert_refuted_on_few_graphs(&bounded_buffer(3, rounds() / 10));
    assert_refuted_on_few_graphs(&bounded_buffer(40, rounds()));
}

#[test]
fn a_scratch_variable_read_back_under_its_lock() {
    let mut run = Run::new();
    let (lock, scratch) = (run.lock(), run.variable("scratch"));
    run.write(run.main, scratch, 1, Plain);
    let threads = [(); 50].map(|()| run.fork());
    for (value, &thread) in (2..).zip(threads.iter().cycle().take(rounds())) {
        run.acquire(thread, lock);
        run.write(thread, scratch, value, Plain);
        run.read(thread, scratch, Plain);
        run.release(thread, lock);
    }
    let options = Options { kinds: vec![Kind::Nondeterminism], ..Options::default() };
    let funnel = &analyze(&run.trace, &options, &Control::default()).stats.funnels[0];
    assert_eq!((funnel.candidates, funnel.after_ordering), (1, 0));
}

#[test]
fn a_semaphore_as_a_mutex() {
    let (mut run, mut rng) = (Run::new(), Rng::with_seed(1));
    let (threads, counter, data) = ([(); 4].map(|()| run.fork()), run.counter(1), run.variable("data"));
    for thread in (0..rounds()).map(|_| threads[rng.usize(..4)]) {
        run.add(thread, Op::Count { counter, at_least: 1, delta: -1 });
        run.touch(thread, data);
        run.add(thread, Op::Count { counter, at_least: i32::MIN, delta: 1 });
    }
    assert_pruned(&run);
}

#[test]
fn a_spin_lock() {
    let (mut run, mut rng) = (Run::new(), Rng::with_seed(1));
    let (flag, data) = (run.variable("flag"), run.variable("data"));
    run.write(run.main, flag, 0, Volatile);
    let threads = [(); 4].map(|()| run.fork());
    for number in (0..rounds()).map(|_| rng.usize(..4)) {
        run.update(threads[number], flag, |_| 1);
        run.read(threads[(number + 1) % 4], flag, Volatile);
        run.touch(threads[number], data);
        run.write(threads[number], flag, 0, Volatile);
    }
    assert_pruned(&run);
}

#[test]
fn many_threads_that_share_a_class_a_lock_and_a_latch() {
    let mut run = Run::new();
    let (initialiser, lock, counter) = (run.thread(true), run.lock(), run.counter(0));
    let [wanted, setting, constant, total] = ["wanted", "setting", "constant", "total"].map(|name| run.variable(name));
    run.touch(run.main, setting);
    let threads: Vec<_> = (0..rounds() / 4).map(|_| run.fork()).collect();
    for &thread in &threads {
        run.write(thread, wanted, 1, Silent);
        if thread == threads[0] {
            run.read(initialiser, wanted, Silent);
            run.read(initialiser, setting, Plain);
            run.touch(initialiser, constant);
        }
        run.add(thread, Op::Join { child: initialiser });
        run.read(thread, constant, Plain);
        run.acquire(thread, lock);
        let sum = run.read(thread, total, Plain);
        run.write(thread, total, sum + 1, Plain);
        run.release(thread, lock);
        run.add(thread, Op::Count { counter, at_least: i32::MIN, delta: 1 });
    }
    run.add(run.main, Op::Count { counter, at_least: threads.len() as i32, delta: 0 });
    run.touch(run.main, total);
    assert_refuted_on_few_graphs(&run);
}

/// So many producers and as many consumers, which wait on the buffer's monitor when it is full or empty.
fn bounded_buffer(pairs: usize, items: usize) -> Run {
    const CAPACITY: u32 = 4;
    let (mut run, mut rng) = (Run::new(), Rng::with_seed(1));
    let (lock, count) = (run.lock(), run.variable("count"));
    let slots = [(); CAPACITY as usize].map(|()| run.variable("Object[]"));
    let threads: Vec<_> = (0..2 * pairs).map(|_| run.fork()).collect();
    let payloads: Vec<_> = (0..items).map(|_| run.variable("payload")).collect();
    let mut left = vec![items / pairs; threads.len()];
    // By thread: whether it is in a wait, and if so whether that has been signalled.
    let mut waits = vec![None; threads.len()];
    let (mut put, mut taken) = (0, 0);
    while left.iter().any(|&left| left > 0) {
        let number = rng.usize(..threads.len());
        let (thread, produces) = (threads[number], number < pairs);
        match waits[number] {
            Some(true) => run.wake(thread, lock),
            None if left[number] > 0 => run.acquire(thread, lock),
            _ => continue,
        }
        let size = run.read(thread, count, Plain);
        if size == if produces { CAPACITY } else { 0 } {
            run.wait(thread, lock);
            waits[number] = Some(false);
            continue;
        }
        if produces {
            run.touch(thread, payloads[put]);
            run.write(thread, slots[put % slots.len()], put as u32 + 1, Plain);
            put += 1;
        } else {
            run.read(thread, slots[taken % slots.len()], Plain);
            taken += 1;
        }
        run.write(thread, count, (put - taken) as u32, Plain);
        run.notify_all(thread, lock);
        run.release(thread, lock);
        if !produces {
            run.touch(thread, payloads[taken - 1]);
        }
        waits.iter_mut().flatten().for_each(|signalled| *signalled = true);
        (waits[number], left[number]) = (None, left[number] - 1);
    }
    threads.iter().for_each(|&thread| run.join(thread));
    run
}

fn assert_pruned(run: &Run) {
    let stats = assert_clean(run);
    assert!(stats.funnels.iter().all(|funnel| funnel.after_ordering == 0), "{stats:#?}");
}

fn assert_refuted_on_few_graphs(run: &Run) {
    let stats = assert_clean(run);
    assert!(stats.funnels.iter().all(|funnel| funnel.by_solver == 0 && funnel.graphs < 4 * stats.events), "{stats:#?}");
}

fn assert_clean(run: &Run) -> Stats {
    let options = Options { budget: Duration::from_secs(20), ..Options::default() };
    let analysis = analyze(&run.trace, &options, &Control::default());
    let stats = analysis.stats;
    let graphs: u64 = stats.funnels.iter().map(|funnel| funnel.graphs).sum();
    println!("{} events, {} threads, {graphs} graphs, {:.2?}", stats.events, stats.threads, stats.time);
    let found: Vec<(Kind, _)> = analysis.findings.into_iter().map(|finding| (finding.kind, finding.events)).collect();
    assert_eq!((found, analysis.undecided), (Vec::new(), Vec::new()));
    assert!(stats.funnels[0].candidates > 0, "the pattern has nothing that looks like a race");
    stats
}

fn rounds() -> usize {
    std::env::var("RACEWIT_ROUNDS").map_or(2000, |rounds| rounds.parse().expect("RACEWIT_ROUNDS is a number"))
}
