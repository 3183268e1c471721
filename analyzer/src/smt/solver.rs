//! Talks to Z3 in a process of its own, so that a query that hangs or dies costs nothing but its answer.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use racewit_trace::EventId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::formula::Formula;
use super::session::Session;
use crate::Why;
use crate::budget::Budget;

/// How often a waiting caller looks whether it should stop.
const POLL: Duration = Duration::from_millis(20);

/// Z3 takes a query's time-out as 32 bits of milliseconds.
const LONGEST_QUERY: Duration = Duration::from_millis(u32::MAX as u64 - 1);

/// Z3 recurses deeply.
const STACK_BYTES: usize = 64 << 20;

/// An incremental solver for one set of constraints. What it learns on one goal carries over to the next.
pub struct Solver {
    queries: Sender<Query>,
    answers: Receiver<Answer>,
    process: Option<Child>,
}

/// The first line that a solver reads. Each further one is a [`Query`], and gets a line with an [`Answer`].
#[derive(Serialize, Deserialize)]
pub struct Problem {
    /// Models satisfy these.
    pub constraints: Vec<Formula>,
    /// They satisfy as many of these as can be had cheaply.
    pub preferences: Vec<Formula>,
}

#[derive(Serialize, Deserialize)]
struct Query {
    goal: Formula,
    time: Duration,
}

pub type Answer = Result<Option<Model>, GaveUp>;

/// Z3 has run out of time or memory.
#[derive(Serialize, Deserialize)]
pub struct GaveUp;

/// An order of the events in a formula.
#[derive(Serialize, Deserialize)]
pub struct Model {
    /// Those before the end, in their order.
    pub run: Vec<EventId>,
    /// Notifies, each with the wait that it ends.
    pub wakes: Vec<(EventId, EventId)>,
}

/// Is the solver that [`Options::solver`](crate::Options::solver) starts, until its input ends.
pub fn serve_solver(input: impl Read + Send + 'static, output: impl Write + Send + 'static) -> io::Result<()> {
    spawn_server(input, output)?.join().unwrap_or_else(|_| Err(io::Error::other("Z3 failed")))
}

impl Solver {
    /// Starts the command, or with none a thread.
    pub fn new(command: &[OsString], problem: Problem) -> io::Result<Self> {
        let ((its_input, output), (input, its_output)) = (io::pipe()?, io::pipe()?);
        let ((queries, inbox), (outbox, answers)) = (mpsc::channel::<Query>(), mpsc::channel());
        let mut solver = Self { queries, answers, process: None };
        if let [program, arguments @ ..] = command {
            let mut command = Command::new(program);
            command.args(arguments).stdin(its_input).stdout(its_output).stderr(Stdio::null());
            // Printing a backtrace with no memory left would hang.
            command.env("RUST_BACKTRACE", "0");
            solver.process = Some(command.spawn()?);
        } else {
            spawn_server(its_input, its_output)?;
        }
        // A solver that hangs blocks whoever writes to it or reads from it, which must not be the caller.
        thread::Builder::new().spawn(move || -> io::Result<()> {
            let (mut input, mut output) = (BufReader::new(input), BufWriter::new(output));
            send(&mut output, problem)?;
            for query in inbox {
                send(&mut output, query)?;
                _ = outbox.send(receive(&mut input)?.unwrap_or(Err(GaveUp)));
            }
            Ok(())
        })?;
        Ok(solver)
    }

    /// A model that satisfies the goal too, if there is one. After an error the solver is of no more use.
    pub fn solve(&self, goal: Formula, budget: Budget) -> Result<Option<Model>, Why> {
        _ = self.queries.send(Query { goal, time: budget.remaining().min(LONGEST_QUERY) });
        loop {
            match self.answers.recv_timeout(POLL) {
                Ok(Ok(model)) => return Ok(model),
                Err(RecvTimeoutError::Timeout) => budget.check()?,
                Ok(Err(GaveUp)) | Err(RecvTimeoutError::Disconnected) => return budget.check().and(Err(Why::Solver)),
            }
        }
    }
}

impl Drop for Solver {
    fn drop(&mut self) {
        if let Some(process) = &mut self.process {
            _ = process.kill().and_then(|()| process.wait());
        }
    }
}

fn spawn_server(
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> io::Result<thread::JoinHandle<io::Result<()>>> {
    thread::Builder::new().name("z3".into()).stack_size(STACK_BYTES).spawn(move || {
        let (mut input, mut output) = (BufReader::new(input), BufWriter::new(output));
        let Some(mut session) = receive(&mut input)?.map(Session::new) else { return Ok(()) };
        while let Some(Query { goal, time }) = receive(&mut input)? {
            send(&mut output, session.answer(&goal, time))?;
        }
        Ok(())
    })
}

fn send(output: &mut impl Write, message: impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *output, &message)?;
    writeln!(output)?;
    output.flush()
}

fn receive<T: DeserializeOwned>(input: &mut impl BufRead) -> io::Result<Option<T>> {
    input.lines().next().map(|line| Ok(serde_json::from_str(&line?)?)).transpose()
}
