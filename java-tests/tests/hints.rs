//! Each kind of hint is applied to a program, which must then end and have no finding.

use std::fs;

use racewit_java_tests::{FOUND, Jdk, Program, Scratch, programs};

/// A change to a program: this text, wherever it is, becomes that.
type Edit<'a> = (&'a str, &'a str);

/// Runs a program with some edits, checks racewit's exit status, and gives all the hints.
#[track_caller]
fn hints_after(name: &str, edits: &[Edit], status: i32) -> String {
    let (scratch, file) = (Scratch::default(), format!("{name}.java"));
    let mut source = fs::read_to_string(programs("hints").join(&file)).unwrap();
    for (old, new) in edits {
        assert!(source.contains(old), "{name} has no {old}");
        source = source.replace(old, new);
    }
    fs::write(scratch.path(&file), source).unwrap();
    let java = Program::new(&scratch.path(&file)).compile(&Jdk::new(17), &scratch);
    let run = scratch.racewit(&["run"], &java);
    assert!(!run.has_status(status).stderr.contains("Exception in thread"), "{}", run.stderr);
    assert_eq!(scratch.report()["undecided"].as_array().map(Vec::len), Some(0), "{}", run.stderr);
    run.stderr.lines().filter_map(|line| line.strip_prefix("  Hint: ")).collect::<Vec<_>>().join("\n")
}

/// The program gets this hint, and each way of following it cures the program.
#[track_caller]
fn is_cured(name: &str, hint: &str, cures: &[&[Edit]]) -> String {
    let hints = hints_after(name, &[], FOUND);
    assert!(hints.contains(hint), "{hints}");
    cures.iter().for_each(|edits| assert_eq!(hints_after(name, edits, 0), ""));
    hints
}

#[track_caller]
fn offers_no_lock(name: &str, hints: &str) {
    assert!(!hints.contains("Hold it") && !hints.contains("a lock"), "{name}: {hints}");
}

const LOCK_THE_UPDATE: Edit = ("total -= 5;", "synchronized (LOCK) { total -= 5; }");

#[test]
fn the_lock_that_other_accesses_hold() {
    is_cured("MissingLock", "Hold it at MissingLock.java:14 too.", &[&[LOCK_THE_UPDATE]]);
}

#[test]
fn a_wait_on_the_lock_itself_does_not_rule_it_out() {
    is_cured("WaitFreesLock", "Hold it at WaitFreesLock.java:15 too.", &[&[LOCK_THE_UPDATE]]);
}

#[test]
fn the_write_lock_in_place_of_the_read_lock() {
    let hint = "Take its write lock at WriteUnderReadLock.java:13, in place of the read lock.";
    is_cured("WriteUnderReadLock", hint, &[&[("writing = LOCK.readLock()", "writing = LOCK.writeLock()")]]);
}

#[test]
fn the_write_lock_for_a_write_that_has_none() {
    let edit = ("total = 30;", "LOCK.writeLock().lock(); total = 30; LOCK.writeLock().unlock();");
    is_cured("WriteBesideReadLock", "Hold its write lock at WriteBesideReadLock.java:11.", &[&[edit]]);
}

#[test]
fn a_copy_for_a_lambda_that_outlives_its_lock() {
    let edit = ("later = () -> total;", "int copy = total; later = () -> copy;");
    is_cured("EscapingLambda", "or copy the data, before letting go.", &[&[edit]]);
}

#[test]
fn volatile_for_double_checked_locking() {
    let edit = ("static StringBuilder instance;", "static volatile StringBuilder instance;");
    is_cured("DoubleChecked", "double-checked locking, which needs the field to be `volatile`", &[&[edit]]);
}

#[test]
fn volatile_for_a_flag() {
    is_cured("Flag", "Declare it `volatile`.", &[&[("static boolean", "static volatile boolean")]]);
}

#[test]
fn a_lock_or_an_atomic_class_for_a_counter() {
    let atomic = [
        ("static int hits;", "static final AtomicInteger hits = new AtomicInteger();"),
        ("public class", "import java.util.concurrent.atomic.AtomicInteger; public class"),
        ("hits++;", "hits.incrementAndGet();"),
    ];
    let lock = [("hits++;", "synchronized (Counter.class) { hits++; }")];
    is_cured("Counter", "Use a lock or an atomic class.", &[&atomic, &lock]);
}

#[test]
fn a_lock_or_the_thread_safe_kin_for_a_collection() {
    let kin = [("java.util.HashMap", "java.util.concurrent.ConcurrentHashMap")];
    let lock = [("static void first", "static synchronized void first"), ("void second", "synchronized void second")];
    is_cured("SharedMap", "Guard it with one lock, or use ConcurrentHashMap.", &[&kin, &lock]);
}

const A_BEFORE_B: Edit = ("(B) {\n            synchronized (A)", "(A) {\n            synchronized (B)");

#[test]
fn the_order_of_locks_that_the_rest_of_the_program_uses() {
    is_cured("OddLockOrder", "(2 places). Use that order at OddLockOrder.java:23 too.", &[&[A_BEFORE_B]]);
}

#[test]
fn one_order_for_two_locks() {
    is_cured("TwoLockOrders", "Take Object #2 and Object #1 in one order everywhere.", &[&[A_BEFORE_B]]);
}

#[test]
fn one_order_for_a_ring_of_locks() {
    let edit = ("(C) {\n            synchronized (A)", "(A) {\n            synchronized (C)");
    is_cured("ThreeLocks", "Take these locks in one order everywhere.", &[&[edit]]);
}

#[test]
fn a_cycle_of_initialisers_names_both_classes() {
    let cures: [&[Edit]; 2] = [&[("Staggered.run", "new Zone(); Staggered.run")], &[("= new Fixed()", "= new Zone()")]];
    let hints = is_cured("InitialiserCycle", "or use one of the classes before the threads start.", &cures);
    assert!(hints.contains("InitialiserCycle$Fixed") && hints.contains("InitialiserCycle$Zone"), "{hints}");
}

#[test]
fn a_loop_for_a_signal_that_comes_early() {
    is_cured("EarlySignal", "Wait in a loop", &[&[("LOCK.wait();", "while (!ready) { LOCK.wait(); }")]]);
}

#[test]
fn notify_all_for_a_signal_that_wakes_the_wrong_waiter() {
    let hints = is_cured("OneSignalTwoWaiters", "Use `notifyAll`", &[&[("notify()", "notifyAll()")]]);
    assert!(!hints.contains("Wait in a loop"), "{hints}");
}

#[test]
fn no_lock_that_is_held_during_a_spin() {
    let edit = ("static boolean", "static volatile boolean");
    offers_no_lock("HolderSpins", &is_cured("HolderSpins", "Declare it `volatile`.", &[&[edit]]));
}

#[test]
fn no_lock_whose_holder_waits_for_another_thread() {
    for name in ["HolderJoins", "HolderAwaits", "HolderWaits", "HolderGetsResult"] {
        offers_no_lock(name, &hints_after(name, &[], FOUND));
    }
}

#[test]
fn no_lock_that_would_close_a_cycle() {
    offers_no_lock("CureWouldInvertOrder", &hints_after("CureWouldInvertOrder", &[], FOUND));
    let unnested = hints_after("CureWouldInvertOrder", &[("(B) {\n                Thread", "(A) {\n Thread")], FOUND);
    assert!(unnested.contains("Hold it"), "{unnested}");
}
