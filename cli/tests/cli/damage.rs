//! Traces and witnesses that are saved, cut short, corrupt, from a later release or past a limit.

use std::fs::File;

use crate::support::{Ended, Project, finish};

/// Format 1 of each. A later format gets samples of its own beside these.
const TRACE: &[u8] = include_bytes!("../samples/shop.trace");
pub const WITNESS: &str = include_str!("../samples/witness.json");

fn analyzed(trace: &[u8]) -> (Project, Ended) {
    let project = Project::new();
    let ended = project.write("run-1.trace", trace).racewit("analyze run-1.trace");
    (project, ended)
}

#[test]
fn the_saved_trace_still_gives_its_findings() {
    let (project, ended) = analyzed(TRACE);
    ended.has_status(66).prints("Found 3 data races, 1 deadlock; 1 accepted.").prints("Cart.discount(Cart.java:21)");
    project.racewit("dump run-1.trace").has_status(0).prints("write shop.Cart.total of #");
}

#[test]
fn a_trace_that_stops_anywhere_is_never_called_clean() {
    analyzed(&[]).1.has_status(2).prints("the file is empty or stops in its first bytes");
    analyzed(&TRACE[..10]).1.has_status(2).prints("the file is empty or stops in its first bytes");
    for length in (12..TRACE.len()).step_by(499).chain([TRACE.len() - 1]) {
        assert_ne!(analyzed(&TRACE[..length]).1.prints("the trace stops before the end of the run").status, 0);
    }
}

#[test]
fn a_changed_byte_in_a_trace_is_noticed() {
    for at in (12..TRACE.len()).step_by(499) {
        let mut trace = TRACE.to_vec();
        trace[at] ^= 0x10;
        let (_, ended) = analyzed(&trace);
        // A length that has grown cannot be told from a file that has shrunk.
        let named = ["is damaged at byte", "stops before the end"].iter().any(|cause| ended.stdout.contains(cause));
        assert!(named && [2, 66].contains(&ended.status), "byte {at}: {ended:?}");
    }
}

#[test]
fn a_trace_of_a_later_format_asks_for_an_upgrade() {
    let trace = [&TRACE[..8], &[99, 0, 0, 0], &TRACE[12..]].concat();
    analyzed(&trace).1.has_status(2).says("it has format 99, and this racewit reads up to format 2; upgrade racewit");
}

#[test]
fn a_bad_witness_is_refused_before_the_program_starts() {
    let project = Project::new();
    let nested = format!(r#"{{"format": 1, "kind": "race", "schedule": {}"#, "[".repeat(1_000_000));
    for (witness, cause) in [
        ("", "it is not a whole witness: EOF"),
        (&WITNESS[..WITNESS.len() / 2], "it is not a whole witness: EOF"),
        (&nested, "it is not a whole witness"),
        (&WITNESS.replace(r#""race""#, r#""rice""#), "unknown variant `rice`"),
        (&WITNESS.replace(r#""goal":["#, r#""goal":[99,"#), "it is damaged: its finding is on a thread that it lacks"),
        (&WITNESS.replace(r#""format":1"#, r#""format":99"#), "it has format 99"),
    ] {
        project.write("witness.json", witness).racewit("replay witness.json -- touch ran").has_status(2).says(cause);
    }
    assert!(!project.path("ran").exists());
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let project = Project::new();
    File::create(project.path("huge")).unwrap().set_len(3 << 30).unwrap();
    project.write("deep.std", (0..5000).map(|lock| format!("T1|acq(L{lock})|1\n")).collect::<String>());
    for (arguments, cause) in [
        ("replay huge -- true", "larger than 2048 MB"),
        ("report huge", "larger than 1024 MB"),
        ("analyze huge", "line 1: longer than 65536 bytes"),
        ("analyze deep.std", "line 4097: the thread holds more than 4096 locks at once"),
        ("analyze deep.std --baseline huge", "larger than 64 MB"),
        ("analyze deep.std --suppressions /dev/zero", "larger than 64 MB"),
    ] {
        project.racewit(arguments).has_status(2).says(cause);
    }
}

#[test]
fn a_trace_that_would_not_fit_in_memory_is_cut_short() {
    let project = analyzed(TRACE).0;
    let within = |megabytes| finish(project.command("analyze run-1.trace").env("RACEWIT_MEMORY", megabytes));
    within("1").has_status(66).prints("nothing skipped");
    within("0").has_status(2).prints("% of the trace was analysed, as more would not fit in 0 MB of memory");
    within("lots").has_status(2).says("RACEWIT_MEMORY takes a number of megabytes");
}
