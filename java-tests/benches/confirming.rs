//! Times published test suites plain and under `racewit run --confirm`, which may take three times as long and two
//! minutes more. An argument picks the suites whose names contain it.

use std::process::ExitCode;

use racewit_java_tests::{Jdk, Program, Scratch, programs};

const SUITES: [&str; 2] = ["AirliftConcurrent", "CommonsPool"];

fn main() -> ExitCode {
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let mut is_late = false;
    println!("| Suite | Plain | Confirmed | Allowed | Findings | Replayed |\n|---|--:|--:|--:|--:|--:|");
    for name in SUITES.into_iter().filter(|name| name.contains(&wanted)) {
        let scratch = Scratch::default();
        let java = Program::new(&programs(&format!("suites/{name}.java"))).compile(&Jdk::new(17), &scratch);
        let (plain, run) = (scratch.run(&java).has_status(0).seconds, scratch.racewit(&["run", "--confirm"], &java));
        let (findings, confirmed, allowed) = (scratch.findings(), run.seconds, 3.0 * plain + 120.0);
        let replayed = findings.iter().filter(|it| it["status"] == "fails" || it["status"] == "reproduced").count();
        eprintln!("{}", run.stderr);
        println!("| {name} | {plain:.0} s | {confirmed:.0} s | {allowed:.0} s | {} | {replayed} |", findings.len());
        is_late |= confirmed > allowed;
    }
    ExitCode::from(u8::from(is_late))
}
