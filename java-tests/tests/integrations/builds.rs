//! From a flaky test to a regression test, in a build with several modules, forks, JaCoCo and Mockito.

use std::fs;

use racewit_java_tests::FOUND;

use crate::support::{Build, CART_RACE, CART_TEST, Printed, Tool, edit, summary};

const CART: &str = "model/src/main/java/shop/Cart.java";
const TEST: &str = "orders/src/test/java/shop/CartTest.java";
const GRADLE_CART: &str = ":orders:test --tests CartTest";
const MAVEN_CART: &str = "test -Dtest=CartTest -Dsurefire.failIfNoSpecifiedTests=false";
const LOST_ITEM: &str = "expected: <2> but was: <1>";

#[test]
fn a_gradle_build_goes_from_a_flaky_test_to_a_regression_test() {
    let build = Build::new(Tool::Gradle);
    story(&build);
    // Tests that are up to date have the same findings again.
    build
        .run(GRADLE_CART, "")
        .has_status(0)
        .prints("Configuration cache entry reused")
        .prints(":orders:test UP-TO-DATE");
    build.run("racewitAgent", "").has_status(0).prints("/lib/libracewit.so=out=");

    build
        .run(":orders:test -Pracewit.leaveOut=:orders:test --tests OldStatsTest", "")
        .has_status(0)
        .prints("are not checked (setting leaveOut)");

    let unwatched = "subprojects { test.jvmArgumentProviders.clear() }\n";
    edit(
        &build.scratch,
        "build.gradle",
        "racewit {",
        &format!("gradle.projectsEvaluated {{ {unwatched} }}\nracewit {{"),
    );
    build.run(":orders:test --tests OldStatsTest", "").has_status(1).prints("ran, but racewit's agent saw none");
    without_the_plugin(&build, "-Pracewit.skip");
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn a_maven_build_goes_from_a_flaky_test_to_a_regression_test() {
    let build = Build::new(Tool::Maven);
    story(&build);
    build.run("", "test -DskipTests").has_status(0).prints("No test ran, so nothing was checked");
    let unforked =
        build.run("", "test -DforkCount=0 -Dtest=CartTest#startsEmpty -Dsurefire.failIfNoSpecifiedTests=false");
    unforked.has_status(1).prints("ran, but racewit's agent saw none").prints("forkCount must not be 0");
    let elsewhere = build.run("", "racewit:agent -Dos.arch=riscv64");
    elsewhere.has_status(1).prints("have no agent for linux-riscv64").prints("-Dracewit.skip");
    without_the_plugin(&build, "-Dracewit.skip");
}

fn story(build: &Build) {
    let found = build.run("test", "test");
    found.has_status(1).prints(CART_RACE).prints(LOST_ITEM).never_prints("Corrupted");
    let findings = [
        format!("shop.Cart.count {CART_TEST} fails"),
        "shop.Stats.used shop.OldStatsTest.marksUse reproduced".to_owned(),
    ];
    assert_eq!(summary(&build.report()), findings);
    assert_eq!(acceptors(build), ["annotation", "suppression"]);
    let coverage = build.scratch.path(build.pick("orders/build/jacoco/test.exec", "orders/target/jacoco.exec"));
    assert!(String::from_utf8_lossy(&fs::read(coverage).unwrap()).contains("shop/Cart"), "JaCoCo lost its agent");

    build.run_printed(&found.text(), "Replay: ").has_status(0).prints("reached the race").prints(LOST_ITEM);
    build.run("racewitKeep --name=lost-item", "racewit:keep -Dracewit.name=lost-item").has_status(0);
    assert!(build.scratch.path("orders/src/test/resources/racewit-witnesses/lost-item.json").exists());

    // A baseline that has the bug does not excuse the test that guards against it.
    build.run("racewitBaseline", "racewit:baseline").has_status(0).prints("Wrote racewit-baseline.json");
    edit(&build.scratch, TEST, "void adds", "@dev.racewit.junit.Replay(\"lost-item\") void adds");
    build.run(GRADLE_CART, MAVEN_CART).has_status(1).prints(LOST_ITEM).prints("1 failure; 1 shown to fail");

    edit(&build.scratch, CART, "public void add", "public synchronized void add");
    let brief = build.run("test -Pracewit.maxTime=1ms", "test -Dracewit.maxTime=1ms");
    brief.has_status(0).prints("No new findings").prints("its time ran out");
    assert_eq!(acceptors(build), ["annotation", "baseline", "suppression"]);
    build.run(GRADLE_CART, MAVEN_CART).has_status(0).prints("No data races or deadlocks");
    let explored = build.run(
        "racewitExplore --test=CartTest.addsFromTwoThreads --runs=2",
        "racewit:explore -Dracewit.test=CartTest.addsFromTwoThreads -Dracewit.runs=2",
    );
    explored.has_status(0).prints("Explored 2 runs");
}

/// The plugin stands aside here, so this is what a build that lacks it gets.
fn without_the_plugin(build: &Build, skip: &str) {
    let arguments = build
        .pick(":orders:test --tests OldStatsTest", "test -Dtest=OldStatsTest -Dsurefire.failIfNoSpecifiedTests=false");
    build.wrapped(&["run"], &format!("{arguments} {skip}")).has_status(FOUND);
    let report = build.scratch.report();
    assert_eq!(summary(&report), ["shop.Stats.used shop.OldStatsTest.marksUse"]);
    let is_whole = |trace: &serde_json::Value| trace.get("incomplete").is_none();
    assert!(report["traces"].as_array().unwrap().iter().all(is_whole), "a daemon was recorded: {report:#}");
}

fn acceptors(build: &Build) -> Vec<String> {
    let report = build.report();
    let accepted = report["accepted"].as_array().into_iter().flatten();
    let mut acceptors: Vec<_> = accepted.map(|it| it["acceptance"]["by"].as_str().unwrap().to_owned()).collect();
    acceptors.sort();
    acceptors.dedup();
    acceptors
}

#[test]
fn maven_checks_a_later_execution_unless_it_is_left_out_and_ends_one_that_hangs() {
    let build = Build::new(Tool::Maven);
    let late = "<executions><execution><id>late</id><phase>package</phase><goals><goal>test</goal></goals>\
                <configuration><test>${late}</test><failIfNoSpecifiedTests>false</failIfNoSpecifiedTests></configuration>\
                </execution></executions>";
    edit(&build.scratch, "pom.xml", "<version>3.5.4</version>", &format!("<version>3.5.4</version>{late}"));
    let package = |more: &str| {
        let early = "-Dtest=CartTest#startsEmpty -Dsurefire.failIfNoSpecifiedTests=false -Dracewit.confirm=false";
        build.run("", &format!("package -pl orders -am {early} {more}"))
    };
    package("-Dlate=OldStatsTest").has_status(1).prints("Data race on shop.Stats.used").prints("racewit has findings");
    package("-Dlate=OldStatsTest -Dracewit.leaveOut=late").has_status(0).prints("The tests of late are not checked");

    let hangs = "@Test void hangs() throws Exception { new java.util.concurrent.CountDownLatch(1).await(); }";
    edit(&build.scratch, TEST, "class CartTest {", &format!("class CartTest {{ {hangs}"));
    package("-Dlate=CartTest#hangs").has_status(1).prints("waits in CountDownLatch.await");
}
