//! How many runs and how long it takes to make each program that is labelled `harm` fail its own check, with racewit and
//! with Lincheck's model checker; how many schedules each runs in a second; how often plain reruns fail; and what
//! following inputs costs a run. An argument picks one of the parts `failures`, `speed`, `reruns` and `cost`.

use std::fs;
use std::path::Path;

use racewit_java_tests::{Ended, Jdk, Program, Scratch, programs};

const WORKLOADS: [&str; 4] = ["Bank", "Service", "Stencil", "Trees"];
const ROUNDS: usize = 3;

fn main() {
    let jdk = Jdk::new(17);
    let files = ["core", "juc", "order"].into_iter().flat_map(|group| fs::read_dir(programs(group)).unwrap());
    let mut harmful: Vec<_> =
        files.map(|file| Program::new(&file.unwrap().path())).filter(|it| it.has("harm")).collect();
    harmful.sort_by_key(Program::name);
    let peers = Peers::new(&jdk);
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let wants = |part: &str| wanted.as_ref().is_none_or(|wanted| wanted == part);
    if wants("failures") {
        println!("| Program | `racewit explore` | Lincheck |\n|---|---|---|");
        for program in &harmful {
            let name = peers.add(program, &jdk);
            println!("| {name} | {} | {} |", explore(program, &jdk), peers.lincheck(&name));
        }
    }
    if wants("speed") {
        speed(&peers, &jdk);
    }
    for program in harmful.iter().filter(|_| wants("reruns")) {
        println!("{} fails in plain reruns: {}", program.name(), peers.reruns(&peers.add(program, &jdk)));
    }
    if wants("cost") {
        println!("\n| Workload | Recorded | Explored |\n|---|---|---|");
        WORKLOADS.iter().for_each(|name| cost(name, &jdk));
    }
}

/// A failure counts only if its witness replays, which `explore` sees to.
fn explore(program: &Program, jdk: &Jdk) -> String {
    let scratch = Scratch::default();
    let run = scratch.racewit(&["explore", "--fail-fast", "--max-runs", "1000"], &program.compile(jdk, &scratch));
    let failure = scratch.findings().into_iter().find(|finding| finding["kind"] == "failure");
    failure.map_or("never".into(), |failure| format!("{}, {:.1} s", failure["run"], run.seconds))
}

/// Each gets a correct program, and the time includes its start.
fn speed(peers: &Peers, jdk: &Jdk) {
    let (scratch, program) = (Scratch::default(), Program::new(&programs("peers/Stock.java")));
    let rate = |words: &[&str], command: &[String]| {
        let seconds =
            scratch.racewit(&[&["explore", "--max-time", "20s"], words].concat(), command).has_status(0).seconds;
        scratch.report()["exploration"]["schedules"].as_f64().unwrap() / seconds
    };
    println!("\n| Search | Schedules a second |\n|---|---|");
    println!("| `racewit explore`, a JVM for each | {:.0} |", rate(&[], &program.compile(jdk, &scratch)));
    scratch.racewit(&["record"], &Program::new(&programs("peers/StockTest.java")).compile(jdk, &scratch)).has_status(0);
    println!("| `racewit explore --test` | {:.0} |", rate(&["--test", "StockTest.keepsCount"], &[]));
    let run = peers.run_lincheck(&peers.add(&program, jdk));
    println!("| Lincheck | {:.0} |", run.stdout.lines().filter(|&line| line == "RUN").count() as f64 / run.seconds);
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

    fn run_lincheck(&self, name: &str) -> Ended {
        self.scratch.run(&[&["timeout".into(), "120".into()], &self.lincheck[..], &[format!("Run{name}")]].concat())
    }

    fn lincheck(&self, name: &str) -> String {
        let Ended { stdout: printed, seconds, .. } = self.run_lincheck(name);
        let runs = printed.lines().take_while(|line| !line.starts_with("BUG")).filter(|&line| line == "RUN").count();
        let says = |start: &str| printed.lines().any(|line| line.starts_with(start));
        match (says("BUG"), says("REPORTED"), says("PASSED")) {
            (true, ..) => format!("{runs}, {seconds:.1} s"),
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
