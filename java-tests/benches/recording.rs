//! What recording, analysing and replaying cost. Each figure is the median of rounds that do all in turn.

use std::fs;
use std::path::Path;

use racewit_java_tests::{FOUND, Jdk, Program, Scratch, agent};

const ROUNDS: usize = 3;
const WORKLOADS: [&[&str]; 2] = [
    &["Bank", "Cache", "MergeSort", "Pipeline", "Routes", "Service", "Stencil", "Trees"],
    &["Bodies", "Buffers", "Matrices", "Tours", "Walkers", "Words"],
];

fn main() {
    println!("| Workload | Plain | Recorded | With analysis | Replayed | Trace |\n|---|---|---|---|---|---|");
    for names in WORKLOADS {
        let costs: Vec<_> = names.iter().map(|name| measure(name, 17, &[])).collect();
        let mean =
            |column: usize| costs.iter().map(|cost| cost[column]).product::<f64>().powf(1.0 / costs.len() as f64);
        println!("| Geometric mean | | {:.1}× | {:.1}× | {:.1}× | |", mean(1), mean(2), mean(3));
    }
    measure("Tills", 17, &["methods"]);
    measure("Tills", 17, &["locks"]);
    measure("Digits", 17, &[]);
    measure("Prices", 17, &[]);
    for (kind, count) in [("platform", "100"), ("platform", "1000"), ("virtual", "10000"), ("virtual", "100000")] {
        measure("Crowd", 25, &[kind, count]);
    }
    for jdk in Jdk::all() {
        let (scratch, java) = compile("Hello", jdk.version);
        let watched = [&java[..1], &[agent("")], &java[1..]].concat();
        let [more] = medians(|| [scratch.run(&watched).has_status(0).seconds - scratch.run(&java).seconds]);
        println!("Hello World on JDK {}, recorded and analysed: {more:.2} s more", jdk.version);
    }
}

fn compile(name: &str, jdk: u32) -> (Scratch, Vec<String>) {
    let (scratch, source) = (Scratch::default(), format!("{}/workloads/{name}.java", env!("CARGO_MANIFEST_DIR")));
    let java = Program::new(Path::new(&source)).compile(&Jdk::new(jdk), &scratch);
    (scratch, java)
}

/// Prints a row, and gives its figures. Each workload hides one race, which must be found and replay.
fn measure(name: &str, jdk: u32, arguments: &[&str]) -> [f64; 5] {
    let (scratch, mut java) = compile(name, jdk);
    java.extend(arguments.iter().map(|argument| argument.to_string()));
    let cost @ [plain, recorded, analysed, replayed, megabytes] = medians(|| {
        let (plain, recorded) = (scratch.run(&java), scratch.racewit(&["record"], &java));
        assert_eq!(recorded.has_status(0).stdout, plain.stdout);
        let files = fs::read_dir(scratch.path("racewit-out")).unwrap();
        let bytes: u64 = files.map(|file| file.unwrap().metadata().unwrap().len()).sum();
        let analysed = scratch.racewit(&["analyze", "racewit-out"], &[]);
        assert_eq!(scratch.races(), [format!("{name}.planted")]);
        let replayed = scratch.racewit(&["replay", &scratch.witness(&scratch.findings()[0])], &java);
        let seconds = [recorded.seconds, recorded.seconds + analysed.seconds, replayed.has_status(FOUND).seconds];
        let [recorded, analysed, replayed] = seconds.map(|seconds| seconds / plain.seconds);
        [plain.seconds, recorded, analysed, replayed, bytes as f64 / 1e6]
    });
    let label = [&[name], arguments].concat().join(" ");
    println!("| {label} | {plain:.2} s | {recorded:.1}× | {analysed:.1}× | {replayed:.1}× | {megabytes:.1} MB |");
    cost
}

fn medians<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let mut rounds = [(); ROUNDS].map(|()| round());
    std::array::from_fn(|column| {
        rounds.sort_by(|a, b| a[column].total_cmp(&b[column]));
        rounds[ROUNDS / 2][column]
    })
}
