//! What `@Replay` makes of each thing that can happen to the code that it guards.

use std::fs;

use racewit_java_tests::{FOUND, Jdk, class_path};

use crate::support::{CART_RACE, CART_TEST, JUNIT_5, JUNIT_6, Printed, Suite, repeats};

const LOST_ITEM: &str = "expected: <2> but was: <1>";
const STORED: &str = "src/test/resources/racewit-witnesses/bug.json";
const LOCK: (&str, &str) = ("public void add", "public synchronized void add");
const VOLATILE: (&str, &str) = ("private int", "private volatile int");

/// A suite in which a test has been found flaky, and now replays what was found.
fn guarded(junit: &str, run: &str, class: &str, method: &str) -> Suite {
    let suite = Suite::new(junit);
    suite.racewit(run, &[class]).has_status(FOUND);
    suite.racewit("keep bug", &[]).has_status(0).says("Put @Replay(\"bug\") on shop.");
    suite.change(class, &[(method, &format!("@dev.racewit.junit.Replay(\"bug\") {method}"))]);
    suite
}

fn guarded_cart(junit: &str) -> Suite {
    guarded(junit, "run", "CartTest", "void adds")
}

fn undo<'a>((old, new): (&'a str, &'a str)) -> (&'a str, &'a str) {
    (new, old)
}

#[test]
fn buggy_code_fails_every_time_with_or_without_jacoco() {
    let mut suite = guarded_cart(JUNIT_5);
    let stored = fs::read_to_string(suite.scratch.path(STORED)).unwrap();
    assert!(stored.lines().count() < 25 && stored.contains("shop.Cart.add(Cart.java:8)"), "{stored}");
    assert!(!stored.contains('/') && !stored.contains("early"), "{stored}");

    let jacoco = format!("-javaagent:{}", class_path(&["org.jacoco:org.jacoco.agent:0.8.14:runtime"]));
    for options in [vec![], vec![jacoco]] {
        suite.options = options;
        for _ in 0..repeats() {
            suite.test("CartTest").has_status(1).prints(LOST_ITEM).prints(CART_RACE).prints("forced, reached the race");
        }
    }
}

#[test]
fn a_witness_that_the_first_release_stored_still_guards_its_test() {
    let suite = Suite::new(JUNIT_5);
    let stored = suite.scratch.path(STORED);
    fs::create_dir_all(stored.parent().unwrap()).unwrap();
    fs::write(stored, include_str!("../../released/1/stored-witness.json")).unwrap();
    suite.change("CartTest", &[("void adds", "@dev.racewit.junit.Replay(\"bug\") void adds")]);
    suite.test("CartTest").has_status(1).prints(LOST_ITEM).prints("forced, reached the race");
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn buggy_code_fails_when_it_is_reformatted_or_logs_or_sleeps() {
    let suite = guarded_cart(JUNIT_5);
    let moved = "\n\nSystem.out.println(\"adding\");\nint seen = count;\nCustomers.dawdle();\ncount = seen + 1;";
    suite.change("Cart", &[("count++;", moved)]);
    suite.test("CartTest").has_status(1).prints(LOST_ITEM);

    // Now no stored step fits, and the test's own assertion holds.
    suite.change("Cart", &[(moved, "grow(); }\nprivate void grow() { count++;")]);
    suite.test("CartTest").has_status(1).prints(CART_RACE).prints("left the schedule");
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn half_fixed_code_fails_even_if_the_test_asserts_nothing() {
    let suite = guarded_cart(JUNIT_6);
    suite.change("Cart", &[VOLATILE]);
    suite.test("CartTest").has_status(1).prints(LOST_ITEM);
    suite.change("CartTest", &[("assertEquals(2, cart.size());", "")]);
    suite.test("CartTest").has_status(1).prints("another thread's update can be lost");

    let class = "java.util.concurrent.atomic.AtomicInteger";
    let atomic = &format!("private final {class} count = new {class}()");
    suite.change(
        "Cart",
        &[
            ("private volatile int count", atomic),
            ("count++", "count.set(count.get() + 1)"),
            ("return count", "return count.get()"),
        ],
    );
    suite.test("CartTest").has_status(1).prints("another thread's update can be lost");
    suite.change("Cart", &[("count.set(count.get() + 1)", "count.incrementAndGet()")]);
    suite.test("CartTest").has_status(0);
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn a_test_that_no_longer_reaches_the_code_is_stale_until_it_is_refreshed() {
    let suite = guarded_cart(JUNIT_5);
    let (both, in_turn) = ("Customers.serve(cart::add, cart::add);", "cart.add(); cart.add();");
    suite.change("CartTest", &[(both, in_turn)]);
    let refresh = format!("racewit keep bug --test {CART_TEST}");
    suite.test("CartTest").has_status(1).prints("\"bug\" is stale").prints("shop.Cart.add").prints(&refresh);
    let refresh = refresh.strip_prefix("racewit ").unwrap();
    suite.racewit(refresh, &[]).has_status(2).says("has no finding now");

    let elsewhere = "int[] box = {0}; Customers.serve(() -> box[0] = 1, () -> box[0] = 2);";
    suite.change("CartTest", &[(in_turn, elsewhere), ("assertEquals(2,", "assertEquals(0,")]);
    suite.test("CartTest").has_status(1).prints("\"bug\" is stale");
    suite.racewit(refresh, &[]).has_status(0);
    suite.test("CartTest").has_status(1).prints("Data race on int[]").never_prints("stale");
}

#[test]
fn fixed_code_passes_on_every_jdk_and_fails_once_the_fix_is_reverted() {
    let mut suite = guarded_cart(JUNIT_6);
    suite.change("Cart", &[LOCK]);
    for version in [17, 21, 25] {
        suite.jdk = Jdk::new(version);
        for _ in 0..repeats() {
            suite.test("CartTest").has_status(0).prints(" 2 tests successful").never_prints("left the schedule");
        }
    }
    suite.change("Cart", &[undo(LOCK)]);
    suite.test("CartTest").has_status(1).prints(LOST_ITEM);

    // Where nothing is read and then written, volatile is a whole fix.
    suite.change("Cart", &[VOLATILE, ("count++", "count = 2")]);
    suite.test("CartTest").has_status(0);
}

#[test]
fn a_deadlock_fails_its_test_and_leaves_the_jvm_to_the_others() {
    let suite = guarded(JUNIT_5, "run", "AccountTest", "void transfers");
    let run = suite.racewit("record", &["AccountTest", "VoucherTest"]);
    run.has_status(1).prints("reached the deadlock").prints(" 1 tests successful").prints(" 1 tests failed");
    suite.change("Account", &[("first = this;", "first = number < other.number ? this : other;")]);
    suite.test("AccountTest").has_status(0);
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn a_failure_with_no_race_is_guarded_too() {
    let suite = Suite::new(JUNIT_5);
    let twice = "expected: <1> but was: <2>";
    suite.racewit("run", &["VoucherTest"]).has_status(0);
    let explore = "explore --test VoucherTest.isRedeemedOnce --fail-fast --out racewit-out/explored";
    let explored = suite.racewit(explore, &[]);
    let (_, rest) = explored.has_status(FOUND).says(twice).stderr.split_once("Failure  [").unwrap();
    suite.racewit(&format!("keep bug --finding {}", &rest[..12]), &[]).has_status(0);
    suite.change("VoucherTest", &[("@Test", "@Test @dev.racewit.junit.Replay(\"bug\")")]);
    suite.test("VoucherTest").has_status(1).prints(twice).never_prints("Explored");

    suite.change("Voucher", &[("redeem()", "cashIn()")]);
    suite.test("VoucherTest").has_status(1).prints(twice);
    suite.change("Voucher", &[("public void use", "public synchronized void use")]);
    suite.test("VoucherTest").has_status(0).never_prints("Explored");
}

#[test]
fn a_failure_that_a_hold_shows_is_explained_replayed_and_kept() {
    let suite = Suite::new(JUNIT_5);
    let run = suite.racewit("run --confirm", &["ReceiptTest"]);
    run.has_status(FOUND).says("is held up before this step").says("at shop.ReceiptTest.print(");
    let id = suite.scratch.findings()[0]["id"].as_str().unwrap().to_owned();
    suite.racewit(&format!("replay {id}"), &[]).has_status(1).says("expected: <false> but was: <true>");

    suite.racewit("keep bug", &[]).has_status(0);
    assert!(fs::read_to_string(suite.scratch.path(STORED)).unwrap().contains("\"aims\""));
    suite.change("ReceiptTest", &[("void leaves", "@dev.racewit.junit.Replay(\"bug\") void leaves")]);
    suite.test("ReceiptTest").has_status(1).prints("expected: <false> but was: <true>");
    let wait = "printer.awaitTermination(1, java.util.concurrent.TimeUnit.MINUTES)";
    suite.change("ReceiptTest", &[("Thread.sleep(150)", wait)]);
    suite.test("ReceiptTest").has_status(0);
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn a_varying_read_is_kept_and_is_not_stale_once_it_is_fixed() {
    let suite = Suite::new(JUNIT_5);
    suite.racewit("run --check nondeterminism", &["OvenTest"]).has_status(FOUND);
    suite.racewit("keep bug", &[]).has_status(0);
    suite.change("OvenTest", &[("@Test", "@Test @dev.racewit.junit.Replay(\"bug\")")]);
    suite.test("OvenTest").has_status(1).prints("expected: <true> but was: <false>").never_prints("stale");
    suite.change("OvenTest", &[("oven.heat();", "oven.heat().join();")]);
    suite.test("OvenTest").has_status(0).never_prints("Explored");
}
