//! The Java hooks, as they are defined in the JVM.

use racewit_classfile::{ClassFile, Error, rename_classes};

/// The hooks are moved into `java.lang`, which every loader and module can see.
pub const PREFIX: &str = "java/lang/Racewit$";
pub const AGENT: &str = "java/lang/Racewit$Agent";
pub const STUCK_RUN_DETECTOR: &str = "java/lang/Racewit$StuckRunDetector";
pub const HOOKS: &str = "java/lang/Racewit$Hooks";
pub const JDK_HOOKS: &str = "java/lang/Racewit$JdkHooks";
pub const REPLAY: &str = "java/lang/Racewit$Replay";
pub const SITES: &str = "java/lang/Racewit$Sites";
pub const SMALL_HOOKS: &str = "java/lang/Racewit$SmallHooks";
pub const TESTS: &str = "java/lang/Racewit$Tests";
pub const TEST_REPLAY: &str = "java/lang/Racewit$TestReplay";
pub const WAIT_HOOKS: &str = "java/lang/Racewit$WaitHooks";

const COMPILED: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/classes.rs"));
/// Only a JVM that `racewit explore` starts, or that replays its inputs, gets these.
const FOR_EXPLORING: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/exploring.rs"));
const RENAMES: [(&str, &str); 3] = [
    ("racewit/runtime/", PREFIX),
    ("racewit/stubs/ThreadFields", "java/lang/Thread"),
    ("racewit/stubs/ClassFields", "java/lang/Class"),
];

/// Each class's name and bytes, those that others build on first.
pub fn classes(explores: bool) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let mut classes = Vec::new();
    for compiled in COMPILED.iter().chain(if explores { FOR_EXPLORING } else { &[] }) {
        let bytes = RENAMES.iter().try_fold(compiled.to_vec(), |bytes, (from, to)| rename_classes(&bytes, from, to))?;
        let class = ClassFile::parse(&bytes)?;
        let builds_on_ours =
            class.interfaces().into_iter().chain(class.super_name()).any(|name| name.starts_with(PREFIX));
        classes.push((builds_on_ours, class.name().to_owned(), bytes));
    }
    classes.sort_by_key(|(builds_on_ours, ..)| *builds_on_ours);
    Ok(classes.into_iter().map(|(_, name, bytes)| (name, bytes)).collect())
}

#[cfg(test)]
mod tests {
    use racewit_trace::recorded::{RecordKind, flag};

    #[test]
    fn the_hooks_number_records_as_the_trace_does() {
        let source = include_str!("../runtime/src/racewit/runtime/Records.java");
        let constants = source.lines().filter_map(|line| line.trim().strip_prefix("static final int "));
        let constants: Vec<String> = constants.map(|constant| constant.replace("_NOTE", "").replace('_', "")).collect();
        let kinds = RecordKind::ALL.iter().map(|&kind| format!("{kind:?} = {};", kind as u8).to_uppercase());
        let flags = [
            ("VOLATILE", flag::VOLATILE),
            ("SILENT", flag::SILENT),
            ("LATE", flag::LATE),
            ("LOOSE", flag::LOOSE),
            ("SHARED", flag::SHARED),
            ("TRY", flag::TRY),
            ("BLIND", flag::BLIND),
            ("BLOCKING", flag::BLOCKING),
        ];
        let flags = flags.map(|(name, bit)| format!("{name} = {bit} << 8;"));
        assert_eq!(constants, kinds.chain(flags).collect::<Vec<_>>());
    }
}
