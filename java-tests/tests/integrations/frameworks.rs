//! JUnit 4 and TestNG, with no JUnit Platform.

use racewit_java_tests::FOUND;

use crate::support::{CART_RACE, Printed, Suite, summary};

#[test]
#[ignore = "scripts/test-long runs it"]
fn junit_4_goes_from_a_finding_to_a_regression_test() {
    story("junit:junit:4.13.2", "");
}

#[test]
fn so_does_testng_with_a_data_provider() {
    story("org.testng:testng:7.10.2", "[2]");
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn an_old_testng_has_its_tests_named_and_confirmed() {
    find("org.testng:testng:6.14.3", "[2]");
}

fn find(framework: &str, invocation: &str) -> Suite {
    let suite = Suite::without_platform(framework);
    suite.racewit("run --confirm", &["PlainTest"]).has_status(FOUND);
    let expected = format!("shop.Cart.count shop.PlainTest.addsFromTwoThreads{invocation} fails");
    assert_eq!(summary(&suite.scratch.report()), [expected]);
    suite
}

fn story(framework: &str, invocation: &str) {
    let suite = find(framework, invocation);
    suite.racewit("keep bug", &[]).has_status(0);
    let rows = ("{{false}, {true}}", "{{true}}");
    suite.change(
        "PlainTest",
        &[("public void adds", "@dev.racewit.junit.Replay(\"bug\") public void adds"), rows]
            [..1 + usize::from(!invocation.is_empty())],
    );
    suite.racewit("run", &["PlainTest"]).has_status(1).prints("1 failure").prints(CART_RACE);
    suite.change("Cart", &[("public void add", "public synchronized void add")]);
    suite.test("PlainTest").has_status(0);
    assert_eq!(suite.scratch.run(&suite.java(&["PlainTest"])).status, 1, "it passes with no agent");
}
