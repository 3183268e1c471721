//! Both ways of installing give a `racewit` that needs nothing of the place where it was built.

use std::path::Path;
use std::{env, fs};

use racewit_java_tests::{FOUND, Jdk, Scratch, programs};

use crate::support::{Printed, provided};

#[test]
fn the_archive_works_wherever_it_is_moved() {
    let scratch = Scratch::default();
    let home = scratch.path("moved here");
    scratch.run(&[Path::new("cp"), Path::new("-r"), &provided("RACEWIT_TEST_ARCHIVE"), &home]).has_status(0);
    let racewit = home.join("bin/racewit").display().to_string();
    scratch.run(&["ldd", &racewit]).prints("moved here/bin/../lib/libz3");
    finds_and_replays(&scratch, &racewit);

    let notices = fs::read_to_string(home.join("THIRD-PARTY-NOTICES.txt")).unwrap();
    assert!(["Microsoft Corporation", "flatbuffers", "Apache License"].iter().all(|text| notices.contains(text)));
}

#[test]
fn cargo_install_from_git_brings_the_agent() {
    let scratch = Scratch::default();
    // Cargo names its own copies after the repository.
    let name = format!("racewit-{}", std::process::id());
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    scratch.run(&["git", "clone", "--quiet", &checkout.display().to_string(), &name]).has_status(0);
    let url = format!("file://{}", scratch.path(&name).display());
    // The way is the same without optimisation, and takes a third of the time.
    let quick = ["env", "CARGO_PROFILE_DEV_DEBUG=false", "CARGO_INCREMENTAL=0", env!("CARGO"), "install", "--debug"];
    let installed = scratch.run(&[&quick[..], &["--locked", "--git", &url, "racewit", "--root", "installed"]].concat());

    fs::remove_dir_all(scratch.path(&name)).unwrap();
    let cargo_home = env::var_os("CARGO_HOME").map_or_else(|| env::home_dir().unwrap().join(".cargo"), Into::into);
    let copies = ["git/checkouts", "git/db"].into_iter().flat_map(|folder| fs::read_dir(cargo_home.join(folder)));
    for copy in
        copies.flatten().flatten().filter(|it| it.file_name().to_string_lossy().starts_with(&format!("{name}-")))
    {
        fs::remove_dir_all(copy.path()).unwrap();
    }
    installed.has_status(0);
    finds_and_replays(&scratch, &scratch.path("installed/bin/racewit").display().to_string());
}

fn finds_and_replays(scratch: &Scratch, racewit: &str) {
    let (jdk, source) = (Jdk::new(17), programs("core/RacyFlag.java").display().to_string());
    scratch.run(&[&jdk.tool("javac"), "-d", ".", &source]).has_status(0);
    let (java, home) = (jdk.tool("java"), format!("HOME={}", scratch.path("home").display()));
    let run = |words: &[&str]| scratch.run(&[&["env", "-i", &home], words].concat());

    run(&[racewit, "run", "--engine", "smt", "--", &java, "RacyFlag"]).has_status(FOUND).says("Data race on RacyFlag");
    run(&[racewit, "replay", &scratch.witness(&scratch.findings()[0]), "--", &java, "RacyFlag"])
        .says("reached the race");
    let agent = run(&[racewit, "agent"]).has_status(0).stdout.trim().to_owned();
    assert!(Path::new(&agent).starts_with(fs::canonicalize(scratch.path("")).unwrap()), "{agent}");
    run(&[&java, &format!("-agentpath:{agent}"), "RacyFlag"]).says("Data race on RacyFlag");
}
