//! The program's threads as the operating system sees them, for `Baton.java`.
//!
//! A thread waits for its turn here, where Java takes it for runnable, and where its permit and its interrupt flag
//! stay as they are.

use std::sync::LazyLock;
use std::thread::{self, Thread};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

static THREADS: LazyLock<Mutex<FxHashMap<u32, Thread>>> = LazyLock::new(Mutex::default);

/// Lets others unblock the current thread, and gives its number.
pub fn register() -> Option<u32> {
    let task = racewit_os::current_task()?;
    THREADS.lock().insert(task, thread::current());
    Some(task)
}

/// Ends the thread's wait in `thread::park_timeout`, or its next one.
pub fn unblock(task: u32) {
    THREADS.lock().get(&task).map(Thread::unpark);
}
