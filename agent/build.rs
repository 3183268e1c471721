//! Compiles the Java runtime with the protocol's tables. Lists its class files for the library to embed, and makes a
//! Rust constant of each method that the two sides call in each other.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use racewit_classfile::{ClassFile, access, rename_classes};
use racewit_protocol::java::{CLASSES, constant_name};
use racewit_protocol::{jdk, name};

const INTERNAL_PACKAGES: [&str; 3] = ["jdk.internal.misc", "jdk.internal.loader", "jdk.internal.vm.annotation"];
const ROOT: &str = "racewit/runtime";

/// The JUnit extension's native methods, which are in this library too.
const EXTENSION: &str = "../integrations/junit/src/main/java/dev/racewit/junit/Agent.java";
/// Only a JVM that `racewit explore` starts, or that replays its inputs, gets these.
const FOR_EXPLORING: [&str; 3] = ["hooks/symbolic", "schedule/serial", "vm/exploring"];
/// Each stands for a class of the JDK with the field that the agent adds to it.
const STUBS: [(&str, &str); 2] = [("ThreadFields", "java/lang/Thread"), ("ClassFields", "java/lang/Class")];

fn main() {
    println!("cargo::rerun-if-changed=runtime");
    println!("cargo::rerun-if-changed=tools");
    println!("cargo::rerun-if-changed={EXTENSION}");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let [generated, compiled, moved] = ["generated", "classes", "moved"].map(|name| fresh_folder(out.join(name)));
    for class in CLASSES {
        write(&generated.join(format!("{}.java", class.name)), class.source("racewit.runtime.vm"));
    }
    compile(
        &[
            files_under(Path::new("runtime")),
            files_under(&generated),
            vec![EXTENSION.into(), "tools/Inheritance.java".into()],
        ]
        .concat(),
        &compiled,
    );
    for file in files_under(&compiled.join("dev")) {
        name_exports(&ClassFile::parse(&fs::read(file).expect("javac wrote it")).expect("it is a class"));
    }

    let files = files_under(&compiled.join(ROOT));
    let renames = renames(&files, &compiled);
    let load = |file: &Path| {
        let bytes = fs::read(file).expect("javac wrote it");
        renames.iter().try_fold(bytes, |bytes, (from, to)| rename_classes(&bytes, from, to)).expect("it is a class")
    };
    let (mut lists, mut constants) = ([Vec::new(), Vec::new()], String::new());
    let mut supertypes_of = BTreeMap::new();
    // javac copies the tables' constants to where they are used.
    for file in
        files.iter().filter(|file| !CLASSES.iter().any(|table| file.ends_with(format!("vm/{}.class", table.name))))
    {
        let (bytes, target) = (load(file), moved.join(file.file_name().unwrap_or_default()));
        let class = ClassFile::parse(&bytes).expect("it is a class");
        assert!(!target.exists(), "two classes of the runtime are named {}", class.name());
        write(&target, &bytes);
        constants += &module_for(&class);
        name_exports(&class);
        let is_for_exploring = FOR_EXPLORING.iter().any(|folder| file.starts_with(compiled.join(ROOT).join(folder)));
        let supertypes = class.interfaces().into_iter().chain(class.super_name()).map(str::to_owned).collect();
        let entry = format!("    ({:?}, include_bytes!({target:?})),\n", class.name());
        supertypes_of.insert(class.name().to_owned(), supertypes);
        lists[usize::from(is_for_exploring)].push((class.name().to_owned(), entry));
    }
    for (stub, _) in STUBS {
        let bytes = load(&compiled.join(format!("racewit/stubs/{stub}.class")));
        let class = ClassFile::parse(&bytes).expect("it is a class");
        let (constant, field) = (constant_name(stub), &class.fields()[0]);
        assert_eq!(field.name, name::STATE_FIELD);
        let _ = writeln!(
            constants,
            "pub const {constant}: [&str; 3] = {:?};",
            [class.name(), &field.name, &field.descriptor]
        );
    }
    for (name, mut list) in ["ALWAYS", "FOR_EXPLORING"].into_iter().zip(lists) {
        list.sort_by_key(|(name, _)| depth(name, &supertypes_of));
        let entries: String = list.into_iter().map(|(_, entry)| entry).collect();
        let _ = writeln!(constants, "const {name}: &[(&str, &[u8])] = &[\n{entries}];");
    }
    assert!(constants.contains(&name::RERUN_CLASS.replace('.', "/")), "{} is missing", name::RERUN_CLASS);
    write(&out.join("runtime.rs"), constants);
    write(&out.join("inheritance.txt"), inheritance(&compiled));
}

fn jdk_tool(name: &str) -> PathBuf {
    env::var_os("JAVA_HOME").map_or(name.into(), |home| Path::new(&home).join("bin").join(name))
}

/// What `tools/Inheritance.java` prints.
fn inheritance(classes: &Path) -> Vec<u8> {
    let mut java = Command::new(jdk_tool("java"));
    java.args(["-XX:TieredStopAtLevel=1", "-cp"]).arg(classes).arg("Inheritance").args(jdk::modelled_classes());
    let output = java.output().expect("the JDK has a launcher");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn compile(sources: &[PathBuf], classes: &Path) {
    let javac = jdk_tool("javac");
    let status = Command::new(&javac)
        .arg("-J-XX:TieredStopAtLevel=1")
        .args(["-source", "17", "-target", "17", "-g", "-Xlint:all,-options", "-Werror"])
        // The hooks run while the JVM links invokedynamic, so they must not need it themselves.
        .arg("-XDstringConcat=inline")
        .args(INTERNAL_PACKAGES.map(|package| format!("--add-exports=java.base/{package}=ALL-UNNAMED")))
        .arg("-d")
        .arg(classes)
        .args(sources)
        .status()
        .unwrap_or_else(|error| panic!("the agent needs JDK 17 or later to build: {}: {error}", javac.display()));
    assert!(status.success(), "javac failed");
}

/// How many of the runtime's classes must be defined one after another, to end with this one.
fn depth(class: &str, supertypes_of: &BTreeMap<String, Vec<String>>) -> usize {
    supertypes_of.get(class).into_iter().flatten().map(|above| 1 + depth(above, supertypes_of)).max().unwrap_or(0)
}

/// Moves every layer into one package. The longest names come first, so that no part of a package's name stays.
fn renames(files: &[PathBuf], compiled: &Path) -> Vec<(String, String)> {
    let package = |file: &PathBuf| Some(format!("{}/", file.parent()?.strip_prefix(compiled).ok()?.display()));
    let mut packages: Vec<_> = files.iter().filter_map(package).collect();
    packages.sort_by(|one, other| other.cmp(one));
    packages.dedup();
    let stubs = STUBS.map(|(stub, class)| (format!("racewit/stubs/{stub}"), class.to_owned()));
    packages.into_iter().map(|package| (package, name::RUNTIME.replace('.', "/"))).chain(stubs).collect()
}

/// A module with a class's hooks or native methods, if it has any. Overloads share a constant.
fn module_for(class: &ClassFile) -> String {
    let simple_name = &class.name()[name::RUNTIME.len()..];
    let wanted = if simple_name.ends_with("Hooks") { access::PUBLIC } else { access::NATIVE };
    let mut methods = BTreeMap::<_, Vec<_>>::new();
    for method in class.methods().iter().filter(|it| it.access & wanted != 0 && it.access & access::STATIC != 0) {
        methods.entry(&method.name).or_default().push(&method.descriptor);
    }
    let constant = |(name, descriptors): (&&String, &Vec<_>)| {
        let hook =
            format!("super::Hook {{ class: {:?}, name: {name:?}, descriptors: &{descriptors:?} }}", class.name());
        format!("    pub const {}: super::Hook = {hook};\n", constant_name(name))
    };
    match methods.iter().filter(|(name, _)| **name != "link").map(constant).collect::<String>() {
        constants if constants.is_empty() => constants,
        constants => format!("pub mod {} {{\n{constants}}}\n", constant_name(simple_name).to_lowercase()),
    }
}

/// Sets a variable `JNI_CLASS_METHOD` to the symbol under which the JVM looks for each native method.
fn name_exports(class: &ClassFile) {
    let simple_name = constant_name(class.name().rsplit(['/', '$']).next().unwrap_or_default());
    let escaped = class.name().replace('/', "_").replace('$', "_00024");
    for method in class.methods().iter().filter(|method| method.access & access::NATIVE != 0) {
        let name = &method.name;
        println!("cargo::rustc-env=JNI_{simple_name}_{}=Java_{escaped}_{name}", constant_name(name));
    }
}

fn fresh_folder(path: PathBuf) -> PathBuf {
    let _ = fs::remove_dir_all(&path);
    fs::create_dir(&path).expect("OUT_DIR can be written");
    path
}

fn write(file: &Path, contents: impl AsRef<[u8]>) {
    fs::write(file, contents).expect("OUT_DIR can be written");
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("the folder exists").map(|entry| entry.expect("it can be read").path());
    let mut files: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect();
    files.sort();
    files
}
