//! What the recorder leaves out changes no finding, and the trace does not grow with the computing.
//!
//! `RACEWIT_TEST_SEEDS` says how many programs are generated.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use racewit_java_tests::{FOUND, Jdk, Program, Scratch};

const CASES: usize = 60;
const LENGTH: usize = 700;

/// What a thread may do to an object `s` with its array `a` and its map `m`, between two indices. They come in
/// families that work on the same variables.
const KERNELS: [&[&str]; 4] = [
    &[
        "for (int i = from; i < to; i++) sum += s.field;",
        "for (int i = from; i < to; i++) s.field = ++sum;",
        "s.field = ++sum;",
        "for (int i = from; i < to; i++) s.other = ++sum;",
    ],
    &["for (int i = from; i < to; i++) sum += global;", "for (int i = from; i < to; i++) global = ++sum;"],
    &[
        "for (int i = from; i < to; i++) sum += a[i];",
        "for (int i = to - 1; i >= from; i--) a[i] = sum + i;",
        "for (int i = from; i < to; i += 2) a[i] = sum + i;",
        "for (int i = from; i < to; i++) if (i % 3 != 0) a[i] = ++sum;",
        "for (int i = from; i < to; i++) sum += a[from + i * 37 % (to - from)];",
        "a[(from + to) / 2] = ++sum;",
        "sum += a[(from + to) / 2];",
        "java.util.Arrays.fill(a, from, to, ++sum);",
        "System.arraycopy(a, from, new int[to], 0, to - from);",
    ],
    &["for (int i = from; i < to; i++) sum += m.getOrDefault(i % 9, 0);", "m.put(to, sum);", "m.put(from % 18, sum);"],
];

/// How the first thread's `WORK` and the second's are ordered, if at all. The second begins later.
const LINKS: [[&str; 2]; 9] = [
    ["WORK", "WORK"],
    ["WORK", "WORK"],
    ["WORK s.done.countDown();", "s.done.await(); WORK"],
    ["WORK s.isDone = true;", "while (!s.isDone) Thread.sleep(1); WORK"],
    ["synchronized (s) { WORK }", "synchronized (s) { WORK }"],
    ["s.done.countDown(); WORK", "s.done.await(); WORK"],
    ["WORK s.done.countDown(); WORK", "s.done.await(); WORK"],
    ["synchronized (s) { WORK } WORK synchronized (s) { WORK }", "synchronized (s) { WORK }"],
    ["WORK s.done.countDown(); synchronized (s) { WORK }", "s.done.await(); synchronized (s) { WORK }"],
];

#[test]
fn the_default_finds_what_full_detail_does_in_hot_code_and_in_cold() {
    for seed in 0..env::var("RACEWIT_TEST_SEEDS").map_or(1, |count| count.parse().unwrap()) {
        let scratch = Scratch::default();
        let source = program(&mut fastrand::Rng::with_seed(seed));
        fs::write(scratch.path("Cases.java"), &source).unwrap();
        let java =
            Program::new(&scratch.path("Cases.java")).compile(&Jdk::new([17, 21, 25][seed as usize % 3]), &scratch);
        let findings = |flags: &[&str]| {
            scratch.racewit(&[&["run"], flags].concat(), &java).has_status(FOUND);
            assert_eq!(scratch.report()["undecided"], serde_json::json!([]));
            scratch.findings().iter().map(locations).collect::<BTreeSet<_>>()
        };
        let (usual, full) = (findings(&[]), findings(&["--full-detail"]));
        assert!(full.len() > CASES / 10, "{full:?}");
        let differences: Vec<_> = usual.symmetric_difference(&full).map(|it| (it, usual.contains(it))).collect();
        let numbered: String = (1..).zip(source.lines()).map(|(number, line)| format!("{number} {line}\n")).collect();
        assert!(
            differences.is_empty(),
            "{numbered}\nseed {seed}, each with whether the default has it: {differences:?}"
        );
        if seed == 0 {
            scratch.racewit(&["run"], &java).has_status(FOUND);
            for finding in scratch.findings().iter().take(4) {
                scratch.racewit(&["replay", &scratch.witness(finding)], &java).says("reached the race");
            }
        }
    }
}

#[test]
fn ten_times_the_computing_between_the_same_hand_offs_gives_much_the_same_trace() {
    for (workload, scales) in [("Walkers", ["1", "10"]), ("Prices", ["10", "100"])] {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("workloads/{workload}.java"));
        let scratch = Scratch::default();
        let java = Program::new(&source).compile(&Jdk::new(17), &scratch);
        let [short, long] = scales.map(|scale| {
            scratch.racewit(&["record"], &[&java[..], &[scale.to_owned()]].concat()).has_status(0);
            fs::metadata(scratch.path(scratch.trace())).unwrap().len()
        });
        assert!(long <= 2 * short, "{workload}: {short} bytes became {long}");
    }
}

fn locations(finding: &serde_json::Value) -> BTreeSet<String> {
    finding["events"].as_array().unwrap().iter().map(|event| event["location"].as_str().unwrap().to_owned()).collect()
}

/// Cases that run one after another, each on state of its own that two threads have touched.
fn program(random: &mut fastrand::Rng) -> String {
    let mut source =
        String::from("public class Cases {\n    public static void main(String[] args) throws Exception {\n");
    (0..CASES).for_each(|case| writeln!(source, "        new Case{case}().run();").unwrap());
    source += "    }\n}\n";
    source += include_str!("../programs/generator/Case.java");
    for case in 0..CASES {
        let (family, link) = (random.choice(KERNELS).unwrap(), random.choice(LINKS).unwrap());
        writeln!(source, "class Case{case} extends Case {{\n    static int global;").unwrap();
        writeln!(source, "    int touch() {{ return global; }}").unwrap();
        for (method, link) in ["first", "second"].into_iter().zip(link) {
            let (kernel, from) = (random.choice(family).unwrap(), random.usize(..LENGTH / 2));
            let (to, sum) = (random.usize(from + 20..LENGTH), random.u16(..));
            // A kernel warms up on its own object, or is hot on this one, or is cold.
            let many = 6_000 / (to - from) + 2;
            let (warm_ups, passes) = random.choice([(6_000, 1), (6_000, 2), (6_000, many), (0, many), (0, 1)]).unwrap();
            let (before, between) =
                random.choice([("", ""), ("synchroniseOften(own);", "own.isDone = false;")]).unwrap();
            let call = format!("{method}(s, s.a, s.m, {from}, {to}, {sum} * (p + 1));");
            let work = format!("for (int p = 0; p < {passes}; p++) {{ {call} {between} }}");
            let warm_up = format!("for (int p = 0; p < {warm_ups}; p++) {method}(own, own.a, own.m, 0, 1, p);");
            let warm_up = if kernel.contains("global") { "" } else { &warm_up };
            writeln!(
                source,
                "    void {method}(State s, State own) throws Exception {{ {warm_up} {before} {} }}",
                link.replace("WORK", &work)
            )
            .unwrap();
            let parameters = "State s, int[] a, java.util.Map<Integer, Integer> m, int from, int to, int sum";
            writeln!(source, "    static void {method}({parameters}) {{ {kernel} }}").unwrap();
        }
        source += "}\n";
    }
    source
}
