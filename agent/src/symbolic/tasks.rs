//! The program's threads as the operating system sees them, for `Baton.java`.
//!
//! A thread waits for its turn here, where Java takes it for runnable, and where its permit and its interrupt flag
//! stay as they are.

use std::fs;
use std::sync::LazyLock;
use std::thread::{self, Thread};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

static THREADS: LazyLock<Mutex<FxHashMap<u32, Thread>>> = LazyLock::new(Mutex::default);

/// Lets others unblock the current thread, and gives its number.
pub fn register() -> Option<u32> {
    let task = fs::read_link("/proc/thread-self").ok()?.file_name()?.to_str()?.parse().ok()?;
    THREADS.lock().insert(task, thread::current());
    Some(task)
}

/// Ends the thread's wait in `thread::park_timeout`, or its next one.
pub fn unblock(task: u32) {
    THREADS.lock().get(&task).map(Thread::unpark);
}

/// Whether a thread is blocked or gone. One that waits for the disk is neither.
pub fn is_asleep(task: u32) -> bool {
    let status = fs::read(format!("/proc/self/task/{task}/stat")).unwrap_or_default();
    // The state follows the thread's name, which is in parentheses and may hold any.
    let state = status.iter().rposition(|&byte| byte == b')').and_then(|end| status.get(end + 2));
    !matches!(state, Some(b'R' | b'D'))
}
