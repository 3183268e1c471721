//! No run is called clean that failed, hung or was not looked at, and none comes to harm or leaks a secret.

mod exploring;
mod failures;
mod harm;
mod results;
mod searching;
mod unchecked;

use racewit_java_tests::{Jdk, Program, Scratch, programs};

/// A folder with a compiled program in it, and the command that runs it with these JVM flags and arguments.
fn prepare(jdk: u32, name: &str, flags: &[&str], arguments: &[&str]) -> (Scratch, Vec<String>) {
    let scratch = Scratch::default();
    let mut java = Program::new(&programs(&format!("{name}.java"))).compile(&Jdk::new(jdk), &scratch);
    java.splice(1..1, flags.iter().map(|flag| flag.to_string()));
    java.extend(arguments.iter().map(|argument| argument.to_string()));
    (scratch, java)
}

fn and(java: &[String], argument: &str) -> Vec<String> {
    [java, &[argument.to_owned()]].concat()
}
