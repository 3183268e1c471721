//! Records a program that keeps making things, for `RACEWIT_LOAD_SECONDS` or ten minutes. Memory must stay flat.

use racewit_java_tests::{Jdk, Program, Scratch, programs};

fn main() {
    let scratch = Scratch::default();
    let mut java = Program::new(&programs("faults/Churn.java")).compile(&Jdk::new(17), &scratch);
    java.splice(1..1, ["-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch"].map(str::to_owned));
    java.extend([std::env::var("RACEWIT_LOAD_SECONDS").unwrap_or_else(|_| "600".to_owned()), "seconds".to_owned()]);
    let run = scratch.racewit(&["record"], &java);
    let figures: Vec<u64> = run.has_status(0).stdout.lines().map(|line| line.parse().unwrap()).collect();
    let [early, late, uncollected] = figures[..] else { panic!("{run:?}") };
    println!(
        "{} MB after a quarter of the run, {} MB at its end; {uncollected} not collected",
        early >> 10,
        late >> 10
    );
    assert!(late < early + early / 10 && uncollected == 0 && !run.stderr.contains("stopped"), "{run:?}");
}
