//! Generated chains of the JDK's hand-offs give no false race, and the twins that lack a link give theirs.
//!
//! `RACEWIT_TEST_PAIRS` says how many pairs run, and `RACEWIT_TEST_SEED` where the seeds begin.

use std::{env, fs};

use racewit_java_tests::{FOUND, Jdk, Scratch, programs};

const PAIRS_IN_A_JVM: u64 = 100;

#[test]
fn only_the_chains_that_lack_a_link_race() {
    let number = |name, usual: u64| env::var(name).map_or(usual, |text| text.parse().unwrap());
    let (pairs, first_seed) = (number("RACEWIT_TEST_PAIRS", 100), number("RACEWIT_TEST_SEED", 0));
    let (mut missed, mut invented) = (Vec::new(), Vec::new());
    for seed in first_seed..first_seed + pairs / PAIRS_IN_A_JVM {
        let jdk = Jdk::new([17, 21, 25][seed as usize % 3]);
        let (source, mut races) = check(&jdk, seed);
        let case = |class: &str| {
            let text = source.split("\nclass ").find(|text| text.starts_with(&format!("{class} "))).unwrap_or(class);
            format!("seed {seed}, JDK {}: {text}", jdk.version)
        };
        for class in (0..PAIRS_IN_A_JVM).map(|pair| format!("Racy{pair}")) {
            let found = races.extract_if(.., |race| *race == format!("{class}.data")).count();
            missed.extend((found == 0).then(|| case(&class)));
        }
        invented.extend(races.iter().map(|race| case(race.trim_end_matches(".data"))));
    }
    println!("{pairs} pairs: {} false findings, {} races missed", invented.len(), missed.len());
    let (lists, is_right) = ([invented.join("\n"), missed.join("\n")], invented.is_empty());
    assert!(is_right && missed.len() as u64 * 100 <= pairs, "false:\n{}\nmissed:\n{}", lists[0], lists[1]);
}

/// Gives the program's source, and the variable of each finding.
fn check(jdk: &Jdk, seed: u64) -> (String, Vec<String>) {
    let (scratch, quick) = (Scratch::default(), "-J-XX:TieredStopAtLevel=1");
    let folder = programs("generator").display().to_string();
    let [javac, java] = ["javac", "java"].map(|name| jdk.tool(name));
    scratch.run(&[&javac, quick, "-d", ".", "-sourcepath", &folder, &format!("{folder}/Generator.java")]).has_status(0);
    scratch.run(&[&java, "Generator", &seed.to_string(), &PAIRS_IN_A_JVM.to_string()]).has_status(0);
    scratch.run(&[&javac, quick, "-nowarn", "Pairs.java"]).has_status(0);
    scratch.racewit(&["run"], &[java, "Pairs".to_owned()]).has_status(FOUND);
    let variable = |finding: &serde_json::Value| finding["variable"].as_str().unwrap_or("a deadlock").to_owned();
    (fs::read_to_string(scratch.path("Pairs.java")).unwrap(), scratch.findings().iter().map(variable).collect())
}
