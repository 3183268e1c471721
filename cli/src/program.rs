//! Starting the user's command with the agent in its JVMs.

use crate::execution::Input;
use crate::folder::Workspace;
use racewit_trace::launch::{TOOL_OPTIONS, tool_option};
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::OnceLock;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use racewit_trace::junit::Launch;
use racewit_trace::launch::AgentOptions;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use tempfile::TempPath;

use crate::{agent, exit, gradle, interrupt};

const POLL: Duration = Duration::from_millis(5);

/// A command that starts one JVM or several.
#[derive(Args)]
pub struct Program {
    /// The program, such as `java -cp classes Main` or `mvn test`
    #[arg(value_name = "COMMAND", last = true, required = true)]
    words: Vec<OsString>,
    /// For a test JVM that is started again: where and with which variables it ran.
    #[arg(skip)]
    launch: Option<Launch>,
    /// A file that the command needs for as long as it may be run.
    #[arg(skip)]
    script: OnceLock<TempPath>,
    #[arg(skip)]
    input: OnceLock<Input>,
}

impl Program {
    pub fn new(words: Vec<OsString>) -> Self {
        Self { words, launch: None, script: OnceLock::new(), input: OnceLock::new() }
    }

    /// A JVM like the one that `launch` is of, with all of its arguments in a file.
    pub fn relaunch(launch: &Launch, arguments: TempPath) -> Self {
        let words = vec![launch.java.clone().into(), ["@".as_ref(), arguments.as_os_str()].into_iter().collect()];
        Self { words, launch: Some(launch.clone()), script: arguments.into(), input: OnceLock::new() }
    }

    /// Whether it is Maven or Gradle, whose layouts tell a project's own classes from those of its dependencies.
    pub fn is_build(&self) -> bool {
        let is_named = |name: &&str| self.words.first().is_some_and(|word| Path::new(word).ends_with(name));
        ["mvn", "mvnw", "gradle", "gradlew"].iter().any(is_named)
    }

    /// Whether it is a JVM, and no script or tool that starts one.
    pub fn is_java(&self) -> bool {
        Path::new(&self.words[0]).file_name().is_some_and(|name| name == "java")
    }

    /// The command as it was given.
    pub fn words(&self) -> Vec<String> {
        self.words.iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }

    /// Has what it reads in its first run kept for the later ones.
    pub fn keep_input(&self, workspace: &Workspace) {
        self.input.get_or_init(|| Input(workspace.fresh_path(".input")));
    }

    /// Runs it with racewit's own input and output, and returns its status. Signals are passed on, so that racewit
    /// outlives it.
    pub fn run(&self, options: &AgentOptions) -> Result<u8> {
        let wait = |child: &mut Child| {
            let process = Pid::from_child(child);
            let pass_on = move |signal| _ = Signal::from_named_raw(signal).map(|signal| kill_process(process, signal));
            interrupt::passing_on(pass_on, || child.wait())
        };
        let status = match self.input.get() {
            Some(input) => input.supply(&mut self.command(options)?, wait),
            None => self.command(options)?.spawn().and_then(|mut child| wait(&mut child)),
        };
        Ok(exit::of_program(status.with_context(|| self.cannot_run())?))
    }

    /// Runs it with the input that was kept, and its output in a file. There is no status if it had to be ended,
    /// because it outlasted the limit or racewit was interrupted. The caller has asked to [`interrupt::keep_results`].
    pub fn run_unattended(&self, options: &AgentOptions, output: &Path, limit: Duration) -> Result<Option<u8>> {
        let output = File::create(output).with_context(|| format!("cannot write {}", output.display()))?;
        let mut command = self.command(options)?;
        command
            .stdin(self.input.get().map_or(Stdio::null(), Input::again))
            .stdout(output.try_clone()?)
            .stderr(output)
            .process_group(0);
        let (mut child, started) = (command.spawn().with_context(|| self.cannot_run())?, Instant::now());
        while started.elapsed() < limit && !interrupt::ends_runs() {
            if let Some(status) = child.try_wait()? {
                return Ok(Some(exit::of_program(status)));
            }
            sleep(POLL);
        }
        // The group is gone if the program has just ended by itself.
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        child.wait()?;
        Ok(None)
    }

    fn command(&self, options: &AgentOptions) -> Result<Command> {
        let library = agent::locate()?;
        let library = library.to_str().filter(|path| !path.contains('=')).with_context(|| {
            format!("a JVM cannot load an agent from {}; install racewit under a plainer path", library.display())
        })?;
        let mut paths = [&options.out, &options.replay, &options.outcome].into_iter().flatten();
        ensure!(paths.all(|path| path.to_str().is_some()), "the agent can only be given paths that are valid UTF-8");
        let flag = format!("-agentpath:{library}={options}");
        let mut command = Command::new(&self.words[0]);
        if self.is_java() {
            command.arg(flag);
        } else {
            // The first agent sees classes before the others change them, as it does on a `java` command.
            let mut flags = OsString::from(tool_option(&flag));
            flags.extend(env::var_os(TOOL_OPTIONS).into_iter().flat_map(|theirs| [" ".into(), theirs]));
            command.env(TOOL_OPTIONS, flags);
        }
        if gradle::is_its_command(&self.words[0]) {
            if self.script.get().is_none() {
                drop(self.script.set(gradle::init_script()?));
            }
            command.arg("--init-script").args(self.script.get());
        }
        if let Some(launch) = &self.launch {
            command.current_dir(&launch.folder).envs(launch.environment.iter().cloned());
            for variable in Launch::OPTION_VARIABLES {
                command.env_remove(variable);
            }
        }
        command.args(&self.words[1..]);
        Ok(command)
    }

    fn cannot_run(&self) -> String {
        format!("cannot run {}", self.words[0].display())
    }
}
