//! Ctrl-C and `kill`: each phase of a command says what they mean while it lasts.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::time::Instant;
use std::{process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::{console, exit};

type Reaction = Box<dyn Fn(i32) + Send>;

static REACTION: Mutex<Option<Reaction>> = Mutex::new(None);
static STOPPED_WORK: AtomicBool = AtomicBool::new(false);
static PASSED_ON: AtomicBool = AtomicBool::new(false);
static LAST_MOMENT: OnceLock<Instant> = OnceLock::new();

/// Runs `work`, calling `reaction` with each signal that arrives meanwhile.
fn during<T>(reaction: impl Fn(i32) + Send + 'static, work: impl FnOnce() -> T) -> T {
    listen();
    let outer = self::reaction().replace(Box::new(reaction));
    let result = work();
    *self::reaction() = outer;
    result
}

/// Runs `work`, while each signal goes to `program`.
pub fn passing_on<T>(program: impl Fn(i32) + Send + 'static, work: impl FnOnce() -> T) -> T {
    let reaction = move |signal| {
        PASSED_ON.store(true, SeqCst);
        program(signal);
    };
    during(reaction, work)
}

/// Whether a program has been sent a signal that way.
pub fn has_passed_on() -> bool {
    PASSED_ON.load(SeqCst)
}

/// From now on, the first signal only asks for work to stop, so that its results are kept. The second ends racewit.
pub fn keep_results() {
    listen();
    *reaction() = Some(Box::new(stopping(|| {})));
}

/// As [`keep_results`], for `work` that `stop` can cut short.
pub fn stoppable<T>(stop: impl Fn() + Clone + Send + 'static, work: impl FnOnce() -> T) -> T {
    during(stopping(stop.clone()), || {
        if stopped_work() {
            stop();
        }
        work()
    })
}

/// Whether a signal has stopped some work, so that no more should start.
pub fn stopped_work() -> bool {
    STOPPED_WORK.load(SeqCst)
}

/// Has the runs that are still going at this moment ended, as if by a signal. The command goes on as usual.
pub fn end_runs_at(moment: Instant) {
    LAST_MOMENT.get_or_init(|| moment);
}

/// Whether runs are being ended, so that how one went says nothing of the program.
pub fn ends_runs() -> bool {
    stopped_work() || LAST_MOMENT.get().is_some_and(|&moment| Instant::now() > moment)
}

fn stopping(stop: impl Fn()) -> impl Fn(i32) {
    move |_| {
        let again = STOPPED_WORK.swap(true, SeqCst);
        stop();
        if again {
            process::exit(exit::INTERRUPTED.into());
        }
        console::note("Stopping with the findings so far. Ctrl-C again quits at once.");
    }
}

fn listen() {
    static LISTENER: Once = Once::new();
    LISTENER.call_once(|| {
        // Without the handlers, a signal ends racewit as it does any program.
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
        thread::spawn(move || {
            for signal in &mut signals {
                match &*reaction() {
                    Some(reaction) => reaction(signal),
                    None => process::exit(128 + signal),
                }
            }
        });
    });
}

fn reaction() -> MutexGuard<'static, Option<Reaction>> {
    REACTION.lock().unwrap_or_else(PoisonError::into_inner)
}
