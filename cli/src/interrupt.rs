//! Ctrl-C and `kill`: each phase of a command says what they mean while it lasts.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::exit;

type Reaction = Box<dyn Fn(i32) + Send>;

static REACTION: Mutex<Option<Reaction>> = Mutex::new(None);
static STOPPED_WORK: AtomicBool = AtomicBool::new(false);

/// Runs `work`, calling `reaction` with each signal that arrives meanwhile.
pub fn during<T>(reaction: impl Fn(i32) + Send + 'static, work: impl FnOnce() -> T) -> T {
    listen();
    let outer = self::reaction().replace(Box::new(reaction));
    let result = work();
    *self::reaction() = outer;
    result
}

/// Runs `work`, which the first signal stops through `stop`, keeping its results. The second ends racewit.
pub fn stoppable<T>(stop: impl Fn() + Send + 'static, work: impl FnOnce() -> T) -> T {
    let reaction = move |_| {
        if STOPPED_WORK.swap(true, SeqCst) {
            process::exit(exit::INTERRUPTED.into());
        }
        stop();
    };
    during(reaction, work)
}

/// Whether a signal has stopped some work, so that no more should start.
pub fn stopped_work() -> bool {
    STOPPED_WORK.load(SeqCst)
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
