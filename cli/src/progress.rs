//! A line on the terminal that shows how far long work has come.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use racewit_report::printable;

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const REFRESH: Duration = Duration::from_millis(100);

/// Runs `work`, and shows what `status` says meanwhile if standard error is a terminal.
pub fn show<T>(status: impl Fn() -> String + Send, work: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (working, done) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}").expect("a valid template");
            let line = ProgressBar::new_spinner().with_style(style);
            let mut pause = PATIENCE;
            while done.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                line.set_message(printable(&status()).into_owned());
                line.tick();
                pause = REFRESH;
            }
            line.finish_and_clear();
        });
        let result = work();
        drop(working);
        result
    })
}
