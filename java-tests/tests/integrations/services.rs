//! Each bug of a service is found with the plugin's defaults, replayed, kept, fixed, and caught when the fix is undone.

use serde_json::Value;

use crate::support::{Build, Printed, Tool, edit};

struct Bug {
    /// The class that the report must name.
    class: &'static str,
    file: &'static str,
    fix: (&'static str, &'static str),
}

const CONCURRENT: (&str, &str) = ("new HashMap<>()", "new java.util.concurrent.ConcurrentHashMap<>()");

#[test]
#[ignore = "scripts/test-long runs it"]
fn spring_with_maven() {
    let bugs = [
        Bug { class: "PriceService", file: "src/main/java/com/acme/shop/PriceService.java", fix: CONCURRENT },
        Bug {
            class: "CouponService",
            file: "src/main/java/com/acme/shop/CouponService.java",
            fix: (
                "redeemedBy.put(code, customer);\n        return true;",
                "return redeemedBy.putIfAbsent(code, customer) == null;",
            ),
        },
        Bug {
            class: "Mailer",
            file: "src/test/java/com/acme/shop/ShopHttpTest.java",
            fix: ("Thread.sleep(200);", "await().until(() -> mailer.sent() > before);"),
        },
    ];
    story(&Build::of("spring-service", Tool::Maven), &bugs);
}

#[test]
#[ignore = "scripts/test-long runs it"]
fn jetty_with_gradle_and_virtual_threads() {
    let bugs = [
        Bug { class: "Programme", file: "src/main/java/theatre/Programme.java", fix: CONCURRENT },
        Bug {
            class: "Seats",
            file: "src/main/java/theatre/Seats.java",
            fix: ("guests.get(seat) == null && assign(seat, guest)", "guests.putIfAbsent(seat, guest) == null"),
        },
        Bug {
            class: "TicketPrinter",
            file: "src/test/java/theatre/BoxOfficeTest.java",
            fix: ("Thread.sleep(200);", "while (office.printer.printed() == before) { Thread.sleep(10); }"),
        },
    ];
    story(&Build::of("jetty-service", Tool::Gradle), &bugs);
}

fn story(build: &Build, bugs: &[Bug]) {
    let plain = [(); 2].map(|()| build.run("test --rerun -Pracewit.skip", "test -Dracewit.skip").seconds)[1];
    let first = build.run("test --rerun", "test");
    let second = build.run("test --rerun", "test");
    println!("{}", first.has_status(1).text().lines().rfind(|line| line.contains("racewit: Found")).unwrap());
    second.has_status(1).prints("is remembered");
    let report = build.report();
    let tests: Vec<_> = bugs.iter().map(|bug| replay_and_keep(build, bug, &report)).collect();

    for (bug, test) in bugs.iter().zip(&tests) {
        let (class, method) = test.rsplit_once('.').unwrap();
        let guarded = format!("@dev.racewit.junit.Replay(\"{}\") void {method}(", bug.class);
        edit(
            &build.scratch,
            &format!("src/test/java/{}.java", class.replace('.', "/")),
            &format!("void {method}("),
            &guarded,
        );
        edit(&build.scratch, bug.file, bug.fix.0, bug.fix.1);
    }
    let fixed = build.run("test", "test");
    fixed.has_status(0);
    let [first, second, fixed] = [first, second, fixed].map(|run| run.seconds / plain);
    println!("Plain: {plain:.1} s. First build: {first:.1}x. Second: {second:.1}x. Fixed, with @Replay: {fixed:.1}x.");

    for (bug, test) in bugs.iter().zip(&tests) {
        edit(&build.scratch, bug.file, bug.fix.1, bug.fix.0);
        let (class, method) = test.rsplit_once('.').unwrap();
        let quiet = "racewit.confirm=false -Dracewit.failOn=none";
        let gradle = format!("test --tests {test} -P{}", quiet.replace("-D", "-P"));
        let red = build.run(&gradle, &format!("test -Dtest={class}#{method} -D{quiet}"));
        red.has_status(1).prints(build.pick("1 failed", "Tests run: 1, Failures: 1"));
        edit(&build.scratch, bug.file, bug.fix.0, bug.fix.1);
    }
}

/// Gives the finding's test.
fn replay_and_keep(build: &Build, bug: &Bug, report: &Value) -> String {
    let is_shown = |finding: &&Value| {
        finding["events"].to_string().contains(&format!("{}.java", bug.class))
            && (finding["status"] == "fails" || bug.fix == CONCURRENT && finding["status"] == "reproduced")
            && finding["rerun"]["needs"].is_null()
    };
    let finding = report["findings"].as_array().unwrap().iter().find(is_shown);
    let finding = finding.unwrap_or_else(|| panic!("{} is not shown in {:#}", bug.class, report["findings"]));
    let (id, name) = (finding["id"].as_str().unwrap(), bug.class);
    let replay = build.run(&format!("racewitReplay --finding={id}"), &format!("racewit:replay -Dracewit.finding={id}"));
    replay.has_status(0).prints("reached the");
    if finding["status"] == "fails" {
        replay.prints("Exception in test");
    }
    let gradle = format!("racewitKeep --name={name} --finding={id}");
    build.run(&gradle, &format!("racewit:keep -Dracewit.name={name} -Dracewit.finding={id}")).has_status(0);
    finding["rerun"]["test"].as_str().unwrap().to_owned()
}
