//! Findings name their tests, and replay with those alone. `@RaceFree` fails the tests that have some.

use racewit_java_tests::{FOUND, Jdk};

use crate::support::{CART_RACE, JUNIT_5, JUNIT_6, Printed, Suite, summary};

#[test]
fn tests_that_share_a_pool_in_parallel_each_get_their_own_findings() {
    let mut suite = Suite::new(JUNIT_6);
    suite.jdk = Jdk::new(25);
    let parallel = ["enabled=true", "mode.default=concurrent", "config.strategy=fixed", "config.fixed.parallelism=4"];
    suite.options = parallel.map(|setting| format!("-Djunit.jupiter.execution.parallel.{setting}")).into();
    suite.racewit("run", &["SharedPoolTest"]).has_status(FOUND);
    let findings = [
        "shop.SharedPoolTest.inner shop.SharedPoolTest.Inside.inner",
        "shop.SharedPoolTest.plain shop.SharedPoolTest.plain",
        "shop.SharedPoolTest.second shop.SharedPoolTest.second[2]",
    ];
    assert_eq!(summary(&suite.scratch.report()), findings);
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn a_finding_that_needs_an_earlier_test_says_which() {
    let suite = Suite::new(JUNIT_5);
    let run = suite.racewit("run --confirm", &["SaleTest"]);
    run.has_status(FOUND).says("needs an earlier test, which replay runs too: shop.SaleTest.begins.");
    assert_eq!(summary(&suite.scratch.report()), ["shop.SaleTest.sold shop.SaleTest.sellsToTwo reproduced"]);
    let id = suite.scratch.findings()[0]["id"].as_str().unwrap().to_owned();
    suite.racewit(&format!("replay {id}"), &[]).has_status(FOUND).says("reached the race");
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn a_witness_from_a_suite_replays_with_its_test_alone_and_in_another_suite() {
    let suite = Suite::new(JUNIT_5);
    suite.racewit("run", &["VoucherTest", "CartTest"]).has_status(FOUND);
    let replay = format!("replay {}", suite.scratch.witness(&suite.scratch.findings()[0]));
    for classes in [&[][..], &["AccountTest", "CartTest"]] {
        suite.racewit(&replay, classes).has_status(1).says("reached the race").prints("expected: <2> but was: <1>");
    }
    suite.racewit(&replay, &["VoucherTest"]).has_status(67).says("never began");
    let scratch = &suite.scratch;
    std::fs::copy(scratch.path(scratch.witness(&scratch.findings()[0])), scratch.path("lone.json")).unwrap();
    suite.racewit("replay lone.json", &[]).has_status(2).says("is not in its output folder");
    suite.racewit("replay 0123", &[]).has_status(2).says("neither a witness file nor the id").says(CART_RACE);
    suite.racewit("keep it --test Missing.test", &[]).has_status(2).says("no test named Missing.test was recorded");
    suite.racewit("keep ../it", &[]).has_status(2).says("a name has only letters");

    let confirm = |fail_on| suite.racewit(&format!("analyze racewit-out --confirm --fail-on {fail_on}"), &[]);
    confirm("harmful").has_status(FOUND).prints("1 data race, 1 failure; 2 shown to fail");
    suite.racewit("analyze racewit-out --fail-on none", &[]).has_status(0).prints(CART_RACE);
}

#[test]
fn race_free_fails_just_the_tests_that_have_findings() {
    let suite = Suite::new(JUNIT_6);
    let run = suite.test("WatchedTest");
    run.has_status(1).prints(CART_RACE).prints(" 1 tests successful").prints(" 2 tests failed");
    run.prints("in test shop.WatchedTest.addsAtOnce").prints("in test shop.WatchedTest.addsTogetherAgain");

    std::fs::write(suite.scratch.path("accepted.txt"), "race field=shop.Cart.count reason=Known.").unwrap();
    suite.racewit("run --suppressions accepted.txt", &["WatchedTest"]).has_status(0);
    suite.racewit("record --limit 0", &["WatchedTest"]).has_status(1).prints(" 3 tests failed");
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn race_free_can_explore() {
    let suite = Suite::new(JUNIT_5);
    suite.change("VoucherTest", &[("@Test", "@Test @dev.racewit.junit.RaceFree(explore = 10)")]);
    let run = suite.test("VoucherTest");
    run.has_status(1).prints("expected: <1> but was: <2>");
    let text = run.text();
    let replay = text.split_once("Replay: racewit ").unwrap().1.lines().next().unwrap();
    suite.racewit(replay, &[]).has_status(1).says("expected: <1> but was: <2>");
}

#[test]
fn without_the_agent_or_a_witness_the_annotations_fail_with_instructions() {
    let suite = Suite::new(JUNIT_5);
    suite.change("VoucherTest", &[("@Test", "@Test @dev.racewit.junit.Replay(\"twice\")")]);
    let run = suite.scratch.run(&suite.java(&["WatchedTest", "VoucherTest"]));
    run.has_status(1).prints(" 4 tests failed").prints("@RaceFree needs racewit's agent");
    run.prints("@Replay needs racewit's agent").prints("gradle racewitAgent");

    suite.test("VoucherTest").has_status(1).prints("needs the test resource racewit-witnesses/twice.json");
    std::fs::create_dir_all(suite.scratch.path("src/test/resources/racewit-witnesses")).unwrap();
    std::fs::write(suite.scratch.path("src/test/resources/racewit-witnesses/twice.json"), "{\"format\": 1,").unwrap();
    suite.test("VoucherTest").has_status(1).prints("cannot use the stored witness \"twice\"");
}

#[test]
fn race_free_covers_the_tests_that_a_factory_makes() {
    let run = Suite::new(JUNIT_5).test("FactoryTest");
    run.has_status(1).prints("Data race on shop.FactoryTest.made").prints(" 1 containers failed");
}

#[test]
fn a_test_that_fails_once_can_be_made_to_fail_again() {
    let suite = Suite::new(JUNIT_6);
    std::fs::write(suite.scratch.path("slow"), "").unwrap();
    suite
        .racewit("run", &["FlakyTest"])
        .has_status(1)
        .says("Found 1 failure")
        .says("in org.junit are not checked unless");
    std::fs::remove_file(suite.scratch.path("slow")).unwrap();
    let id = suite.scratch.findings()[0]["id"].as_str().unwrap().to_owned();
    suite.racewit(&format!("replay {id}"), &[]).has_status(1).says("nothing was sent");
    suite.racewit("analyze racewit-out --confirm", &[]).has_status(FOUND).prints("it fails again");
}

#[test]
fn confirming_searches_the_tests_that_have_threads() {
    let suite = Suite::new(JUNIT_5);
    let run = suite.racewit("run --confirm", &["GiftTest"]);
    run.has_status(FOUND)
        .says("A check-then-act: \"early\" read shop.GiftTest.redeemed")
        .says("expected: <1> but was: <2>");
    assert!(!run.stderr.contains("schedules of shop.GiftTest.paysWithNoThreads"), "{}", run.stderr);
    let id = suite.scratch.findings()[0]["id"].as_str().unwrap().to_owned();
    suite.racewit(&format!("replay {id}"), &[]).has_status(1).says("expected: <1> but was: <2>");
}

#[test]
fn results_are_remembered_until_a_class_concerned_changes() {
    let suite = Suite::new(JUNIT_5);
    let confirm = || suite.racewit("run --confirm", &["CartTest", "VoucherTest"]);
    confirm().has_status(FOUND).never_prints("emembered");
    let found = summary(&suite.scratch.report());
    confirm().has_status(FOUND).says("The search of 2 tests is remembered").never_prints("Explored");
    assert_eq!(summary(&suite.scratch.report()), found);
    let failure = suite.scratch.findings().into_iter().find(|it| it["kind"] == "failure").unwrap();
    suite.racewit(&format!("replay {}", failure["id"].as_str().unwrap()), &[]).has_status(1);

    suite.change("Voucher", &[("public void use", "public synchronized void use")]);
    confirm().has_status(FOUND).says("The search of 1 test is remembered").says("Found 1 data race;");
}
