//! Has the run checked for being stuck when threads fall quiet. It is a Java thread only for the moment that this
//! takes, so that the program does not find a stranger among its threads.

use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::time::Duration;

use jvmti_bindings::env::JniEnv;
use jvmti_bindings::sys::jni::{self, JavaVM, JavaVMAttachArgs};

use super::env::Env;
use super::guard;
use crate::runtime;
use crate::session::Session;

const INTERVAL: Duration = Duration::from_millis(500);

/// What a thread needs to join the JVM.
struct Entrance {
    vm: AtomicPtr<JavaVM>,
    /// A global reference to the JVM's own thread group.
    group: AtomicPtr<std::ffi::c_void>,
}

pub fn start(env: Env, session: &'static Session) -> Option<()> {
    let group = *env.jvmti().get_top_thread_groups().ok()?.first()?;
    // SAFETY: JVMTI has just given this reference.
    let group = unsafe { env.jni().new_global_ref(group) };
    let mut entrance = Entrance { vm: AtomicPtr::new(env.jni().get_java_vm().ok()?), group: AtomicPtr::new(group) };
    let watch = move || {
        while let Some(suspicious) = session.recorder.has_fallen_quiet(session.notes.latest_thread()) {
            if suspicious {
                guard(|| entrance.enter(|env| env.call_hook(runtime::agent_hooks::CHECK_FOR_STUCK_RUN, &[]).map(drop)));
            }
            std::thread::sleep(INTERVAL);
        }
    };
    std::thread::Builder::new().name("racewit-watchdog".to_owned()).spawn(watch).ok().map(drop)
}

impl Entrance {
    fn enter<T>(&mut self, work: impl FnOnce(Env) -> Option<T>) -> Option<T> {
        let (vm, mut env) = (*self.vm.get_mut(), null_mut());
        // A thread with no name would take a number from the program's next `Thread-N`.
        let name = c"racewit-watchdog".as_ptr().cast_mut();
        let mut arguments = JavaVMAttachArgs { version: jni::JNI_VERSION_1_8, name, group: *self.group.get_mut() };
        // SAFETY: the JVM's table lasts as long as the process, and refuses a thread once the JVM has ended. The
        // environment is used only while this thread is attached.
        unsafe {
            if ((**vm).AttachCurrentThreadAsDaemon)(vm, &mut env, (&raw mut arguments).cast()) != jni::JNI_OK {
                return None;
            }
            let result = work(Env::new(&JniEnv::from_raw(env.cast())));
            ((**vm).DetachCurrentThread)(vm);
            result
        }
    }
}
