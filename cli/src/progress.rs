//! Shows how far long work has come: in one line on a terminal, and else in a new line now and then.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use racewit_report::printable;

use crate::console;

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const REFRESH: Duration = Duration::from_millis(100);
const HEARTBEAT: Duration = Duration::from_secs(15);

/// When the work began, or the last line was printed.
static SPOKEN: LazyLock<Mutex<Instant>> = LazyLock::new(|| Mutex::new(Instant::now()));

/// Runs `work`, and shows what `status` says meanwhile.
pub fn show<T>(status: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        let (working, done) = mpsc::channel::<()>();
        scope.spawn(move || if stderr().is_terminal() { spin(&status, &done) } else { beat(&status, &done) });
        let result = work();
        drop(working);
        result
    })
}

fn spin(status: &impl Fn() -> String, done: &Receiver<()>) {
    let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}").expect("a valid template");
    let line = ProgressBar::new_spinner().with_style(style);
    let mut pause = PATIENCE;
    while done.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
        line.set_message(printable(&status()).into_owned());
        line.tick();
        pause = REFRESH;
    }
    line.finish_and_clear();
}

fn beat(status: &impl Fn() -> String, done: &Receiver<()>) {
    while done.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
        if let Ok(mut spoken) = SPOKEN.lock()
            && spoken.elapsed() > HEARTBEAT
        {
            console::note(&status());
            *spoken = Instant::now();
        }
    }
}
