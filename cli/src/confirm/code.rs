//! Digests of the code that a test JVM runs, by which a later build can tell what has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use racewit_classfile::ClassFile;
use racewit_trace::junit::Launch;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

/// The options that build tools give another value in every build.
const PASSING: [&str; 4] = ["-Dsurefire.", "-Dorg.gradle.", "-Djava.io.tmpdir", "-Dsun."];

/// What a launch runs.
pub(super) struct Code {
    /// Tells it from other modules and tasks.
    pub name: String,
    /// Of all but the compiled classes: racewit and its settings, the JVM and its options, jars and resources.
    pub surroundings: String,
    /// Of all the compiled classes.
    pub whole: String,
    classes: BTreeMap<String, Compiled>,
}

struct Compiled {
    digest: String,
    mentions: BTreeSet<String>,
}

impl Code {
    pub fn of(launch: &Launch, settings: &str) -> Self {
        let class_path = launch.options.windows(2).rfind(|pair| pair[0] == "-cp").map_or("", |pair| &pair[1]);
        let entries = class_path.split(':').filter(|entry| !entry.contains("surefirebooter"));
        let (folders, jars): (Vec<_>, Vec<_>) = entries.map(|it| launch.folder.join(it)).partition(|it| it.is_dir());
        let is_lasting = |it: &&String| *it != class_path && !PASSING.iter().any(|start| it.starts_with(start));
        let options: BTreeSet<_> = launch.options.iter().filter(is_lasting).collect();
        let Launch { java, environment, include, exclude, .. } = launch;
        let mut facts = vec![format!("{:?}", (settings, options, environment, include, exclude))];
        facts.extend(jars.iter().chain([java]).chain(&std::env::current_exe()).map(|file| stamp(file)));
        let mut classes = BTreeMap::new();
        for file in folders.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten() {
            let is_class = file.path().extension().is_some_and(|it| it == "class");
            // A class path such as `.` has racewit's own output in it.
            if file.file_type().is_file() && (is_class || !is_output(file.path())) {
                let bytes = fs::read(file.path()).unwrap_or_default();
                match ClassFile::parse(&bytes) {
                    Ok(class) => _ = classes.entry(class.name().replace('/', ".")).or_insert(compiled(&class, &bytes)),
                    Err(_) => facts.push(format!("{} {}", file.path().display(), digest(&bytes))),
                }
            }
        }
        let whole = digest(classes.values().map(|class| class.digest.as_str()).collect::<String>());
        Self {
            name: digest(format!("{:?}", (&launch.folder, folders))),
            surroundings: digest(facts.join("\n")),
            whole,
            classes,
        }
    }

    /// The compiled classes among these and all that they lead to, each with its digest.
    pub fn reached_from(&self, classes: impl IntoIterator<Item = String>) -> BTreeMap<String, String> {
        let (mut reached, mut open) = (BTreeMap::new(), Vec::from_iter(classes));
        while let Some(name) = open.pop() {
            if let Some(class) = self.classes.get(&name)
                && reached.insert(name, class.digest.clone()).is_none()
            {
                open.extend(class.mentions.iter().cloned());
            }
        }
        reached
    }
}

fn compiled(class: &ClassFile, bytes: &[u8]) -> Compiled {
    let parts = class.texts().flat_map(|text| text.split(|byte| b";<:".contains(byte)));
    // In a descriptor, a name follows the first `L`.
    let names = parts.flat_map(|part| [Some(part), part.splitn(2, |&byte| byte == b'L').nth(1)]).flatten();
    Compiled {
        digest: digest(bytes),
        mentions: names.map(|it| String::from_utf8_lossy(it).replace('/', ".")).collect(),
    }
}

fn is_output(file: &Path) -> bool {
    file.ancestors().any(|folder| folder.join(crate::folder::STATE).is_dir())
}

fn stamp(file: &Path) -> String {
    format!("{:?}", (file, file.metadata().ok().map(|it| (it.len(), it.modified().ok()))))
}

fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
