//! How many runs it takes to make each program that is labelled `harm` fail its own check: with `racewit explore`,
//! with Lincheck's model checker, and by running it again. Then what following inputs costs a run.

use std::fs;
use std::path::Path;

use racewit_java_tests::{Jdk, Program, Scratch, programs};

const WORKLOADS: [&str; 4] = ["Bank", "Service", "Stencil", "Trees"];
const ROUNDS: usize = 3;

fn main() {
    let jdk = Jdk::new(17);
    let files = ["core", "juc", "order"].into_iter().flat_map(|group| fs::read_dir(programs(group)).unwrap());
    let mut harmful: Vec<_> =
        files.map(|file| Program::new(&file.unwrap().path())).filter(|it| it.has("harm")).collect();
    harmful.sort_by_key(Program::name);
    let peers = Peers::new(&jdk);
    println!("| Program | `racewit explore` | Lincheck | 1,000 reruns |\n|---|---|---|---|");
    for program in &harmful {
        let name = peers.add(program, &jdk);
        println!("| {name} | {} | {} | {} |", explore(program, &jdk), peers.lincheck(&name), peers.reruns(&name));
    }
    println!("\n| Workload | Recorded | Explored |\n|---|---|---|");
    WORKLOADS.iter().for_each(|name| cost(name, &jdk));
}

/// A failure counts only if its witness replays, which `explore` sees to.
fn explore(program: &Program, jdk: &Jdk) -> String {
    let scratch = Scratch::default();
    scratch.racewit(&["explore", "--fail-fast", "--max-runs", "1000"], &program.compile(jdk, &scratch));
    let failure = scratch.findings().into_iter().find(|finding| finding["kind"] == "failure");
    failure.map_or("never".into(), |failure| failure["run"].to_string())
}

/// Both peers run a program many times in one JVM, so they get a copy that throws where it would exit.
struct Peers {
    scratch: Scratch,
    lincheck: Vec<String>,
    reruns: Vec<String>,
}

impl Peers {
    fn new(jdk: &Jdk) -> Self {
        let scratch = Scratch::default();
        let compile = |name| Program::new(&programs(name)).compile(jdk, &scratch);
        Self { lincheck: compile("peers/UnderLincheck.java"), reruns: compile("peers/Reruns.java"), scratch }
    }

    fn add(&self, program: &Program, jdk: &Jdk) -> String {
        let (name, source) = (program.name(), fs::read_to_string(&program.path).unwrap());
        let (copy, caller) = (format!("{name}.java"), format!("Run{name}.java"));
        let calls = format!("public void main() throws Exception {{ {name}.main(new String[0]); }}");
        fs::write(self.scratch.path(&copy), source.replace("System.exit(1);", "throw new AssertionError();")).unwrap();
        fs::write(
            self.scratch.path(&caller),
            format!("public class Run{name} implements UnderLincheck.Subject {{ {calls} }}"),
        )
        .unwrap();
        self.scratch.run(&[&jdk.tool("javac"), "-cp", "classes", "-d", "classes", &copy, &caller]).has_status(0);
        name
    }

    fn lincheck(&self, name: &str) -> String {
        let command = [&["timeout".into(), "120".into()], &self.lincheck[..], &[format!("Run{name}")]].concat();
        let printed = self.scratch.run(&command).stdout;
        let runs = printed.lines().take_while(|line| !line.starts_with("BUG")).filter(|&line| line == "RUN").count();
        let says = |start: &str| printed.lines().any(|line| line.starts_with(start));
        match (says("BUG"), says("REPORTED"), says("PASSED")) {
            (true, ..) => runs.to_string(),
            (_, true, _) => "reports another error".into(),
            (.., true) => format!("never ({runs} runs)"),
            _ => format!("never ({runs} runs in 120 s)"),
        }
    }

    fn reruns(&self, name: &str) -> String {
        let run = self.scratch.run(&[&self.reruns[..], &["classes".into(), name.into()]].concat());
        run.has_status(0).stdout.trim().to_owned()
    }
}

/// Prints the least processor time of a JVM that records, and of one that also follows inputs and takes turns.
fn cost(name: &str, jdk: &Jdk) {
    let (scratch, source) = (Scratch::default(), format!("{}/workloads/{name}.java", env!("CARGO_MANIFEST_DIR")));
    let java = Program::new(Path::new(&source)).compile(jdk, &scratch);
    fs::write(scratch.path("setup.json"), r#"{"inputs": {}, "sources": ["arguments", "random", "clock"]}"#).unwrap();
    let [recorded, explored] = ["analyze=false", "analyze=false,explore=setup.json"].map(|options| {
        let timed = ["bash", "-c", r#"TIMEFORMAT="%U %S"; time "$@""#, "bash"].map(str::to_owned);
        let watched = [&timed[..], &java[..1], &[racewit_java_tests::agent(options)], &java[1..]].concat();
        let seconds = |_| {
            let run = scratch.run(&watched);
            run.has_status(0).stderr.lines().last().unwrap().split(' ').map(|it| it.parse::<f64>().unwrap()).sum()
        };
        (0..ROUNDS).map(seconds).fold(f64::INFINITY, f64::min)
    });
    println!("| {name} | {recorded:.2} s | {explored:.2} s |");
}
