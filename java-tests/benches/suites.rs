//! Runs real programs and test suites plain and recorded, replays every finding, and prints a table.
//!
//! An argument picks the suites whose names contain it.

use std::fs;
use std::process::ExitCode;

use racewit_java_tests::{Jdk, Program, Scratch, programs};

fn main() -> ExitCode {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut paths: Vec<_> = fs::read_dir(programs("suites")).unwrap().map(|file| file.unwrap().path()).collect();
    paths.sort();
    println!("| Suite | JDK | Results | Plain | Recorded | Analysed | Events | Findings | Replay | Undecided |");
    println!("|---|---|---|---|---|---|---|---|---|---|");
    let mut total = Tally::default();
    for program in paths.iter().map(|path| Program::new(path)).filter(|program| program.name().contains(&wanted)) {
        Jdk::all().iter().for_each(|jdk| measure(&program, jdk, &mut total));
    }
    println!("{} of {} findings replay; {} results differ", total.replayed, total.findings, total.differences);
    ExitCode::from(u8::from(total.differences > 0 || total.replayed * 100 < total.findings * 95))
}

#[derive(Default)]
struct Tally {
    findings: usize,
    replayed: usize,
    differences: usize,
}

fn measure(program: &Program, jdk: &Jdk, total: &mut Tally) {
    let scratch = Scratch::default();
    let java = program.compile(jdk, &scratch);
    let plain = scratch.run(&java);
    let recorded = scratch.racewit(&["record"], &java);
    let analysed = scratch.racewit(&["analyze", "racewit-out"], &[]);
    let expected: Vec<&str> = plain.has_status(0).stdout.lines().collect();
    let seen: Vec<&str> = recorded.has_status(0).stdout.lines().collect();
    let differing = seen.iter().filter(|line| !expected.contains(line)).inspect(|line| eprintln!("differs: {line}"));
    let differences = differing.count().max(expected.len().abs_diff(seen.len()));

    let (report, findings) = (scratch.report(), scratch.findings());
    let replays = findings.iter().map(|finding| scratch.racewit(&["replay", &scratch.witness(finding)], &java));
    let missed = replays.filter(|replay| !replay.stderr.contains("racewit: reached the"));
    let replayed = findings.len() - missed.inspect(|replay| eprintln!("{}", replay.stderr)).count();
    println!(
        "| {} | {} | {} of {} the same | {:.1} s | {:.1} s | {:.1} s | {} | {} | {replayed} | {} |",
        program.name(),
        jdk.version,
        expected.len().saturating_sub(differences),
        expected.len(),
        plain.seconds,
        recorded.seconds,
        analysed.seconds,
        report["traces"][0]["events"],
        findings.len(),
        report["undecided"].as_array().unwrap().len(),
    );
    total.findings += findings.len();
    total.replayed += replayed;
    total.differences += differences;
}
