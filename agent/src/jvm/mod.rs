//! The agent's life in the JVM. No panic crosses from here into it.

mod binding;
mod env;
mod exploring;
mod extension;
mod launcher;
mod loading;
mod natives;
mod reflect;
mod watchdog;

use racewit_protocol::exit;
use racewit_trace::junit::is_framework;
use racewit_trace::launch::AgentOptions;
use racewit_trace::recorded::is_jdk;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use env::{Argument, Env, Object};
use jvmti_bindings::prelude::*;
use racewit_trace::recorded::Chunk;

use crate::session::Session;
use crate::symbolic::Exploration;
use crate::{junit, runtime, say};

static SESSION: OnceLock<Session> = OnceLock::new();
static JVMTI: AtomicPtr<jvmti::jvmtiEnv> = AtomicPtr::new(std::ptr::null_mut());

const OLDEST_JDK: i32 = 17;

fn session() -> Option<&'static Session> {
    SESSION.get()
}

fn exploration() -> Option<&'static Exploration> {
    session()?.exploration.as_ref()
}

/// Runs a part of the agent. If that panics, the program goes on without it, and the trace says so.
fn guard<T>(work: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        session()?.recorder.omit("the agent had an internal error, so some of the run may not have been observed");
        None
    })
}

#[derive(Default)]
struct Racewit;

export_agent!(Racewit);

impl Agent for Racewit {
    fn on_load(&self, context: AgentLoadContext<'_>) -> jni::jint {
        // SAFETY: while agents load, no other thread uses the environment.
        let was_restarted = unsafe { racewit_os::was_restarted() };
        if !racewit_os::is_first_agent() {
            say("the agent is given twice; the first one's options hold");
            return jni::JNI_OK;
        }
        match load(&context, was_restarted) {
            Ok(()) => jni::JNI_OK,
            Err(message) => {
                say(message);
                std::process::exit(exit::BAD_INPUT.into())
            }
        }
    }

    fn vm_start(&self, context: CallbackContext<'_>) {
        let Some(env) = env_of(&context) else { return };
        let defined = runtime::classes(exploration().is_some()).all(|(name, bytes)| env.define(name, bytes));
        if !defined {
            say("this JVM refused the agent's classes; racewit needs HotSpot 17 or later");
            std::process::exit(exit::BAD_INPUT.into());
        }
    }

    fn vm_init(&self, context: CallbackContext<'_>, _: ThreadEvent) {
        if let Some((env, session)) = env_of(&context).zip(session())
            && start(env, session).is_none()
        {
            session.recorder.abandon("the agent could not start in this JVM");
        }
    }

    fn thread_start(&self, context: CallbackContext<'_>, _: ThreadEvent) {
        env_of(&context).inspect(|&env| exploring::thread_starts(env));
    }

    fn vm_death(&self, context: CallbackContext<'_>) {
        exploration().into_iter().for_each(exploring::stop);
        env_of(&context).and_then(|env| env.call_hook(runtime::agent_hooks::STOP, &[]));
        guard(|| env_of(&context).zip(session()).map(|(env, session)| loading::report_unseen(env, session)));
        if let Some(status) = session().and_then(Session::end) {
            racewit_os::replace_success(status);
        }
    }

    fn class_file_load_hook<'a>(&self, context: CallbackContext<'a>, mut event: ClassFileLoadHookEvent<'a>) {
        let name = event.name_str().ok().flatten();
        // SAFETY: the event's loader is valid for this callback.
        let loader = unsafe { Object::from_raw(event.loader()) };
        if let Some(bytes) = guard(|| loading::transform(env_of(&context), loader, name.as_deref(), event.class_data()))
        {
            // If there is no memory for the new bytes, the class loads as it is.
            let _ = event.set_transformed_class(&context, &bytes);
        }
    }

    fn native_method_bind(&self, context: CallbackContext<'_>, mut event: NativeMethodBindEvent) {
        let Some((library, name)) = racewit_os::symbol_at(event.address().addr()) else { return };
        if name == c"Java_java_lang_ClassLoader_defineClass0" {
            // SAFETY: the symbol's name shows that it is that function, and its stand-in has the same signature.
            unsafe { event.set_new_address(loading::intercept_lambdas(event.address())) };
        } else if let Some((env, session)) = env_of(&context).zip(session())
            && !library.with_file_name("libjava.so").exists()
            && env.class_of_method(event.method()).is_some_and(|class| may_have_native_threads(&class))
        {
            session.may_be_woken.store(true, Ordering::Relaxed);
        }
    }
}

/// The program's native code may call back from a thread of its own. That of build tools and racewit does not.
fn may_have_native_threads(class: &str) -> bool {
    let is_a_tools =
        ["net.rubygrapefruit.", "org.fusesource.jansi.", "dev.racewit."].iter().any(|it| class.starts_with(it));
    !is_a_tools && !is_jdk(class) && !is_framework(class)
}

fn env_of(context: &CallbackContext<'_>) -> Option<Env> {
    context.jni().map(|jni| Env::new(jni))
}

fn load(context: &AgentLoadContext<'_>, was_restarted: bool) -> Result<(), String> {
    let unsupported = || format!("this JVM lacks what the agent needs; racewit needs HotSpot {OLDEST_JDK} or later");
    let jvmti = context.vm().jvmti().map_err(|_| unsupported())?;
    if jvmti.get_system_property("sun.java.command").is_ok_and(|command| junit::is_build_tool(&command)) {
        return Ok(());
    }
    let options = String::from_utf8_lossy(context.option_bytes().unwrap_or_default());
    let options = options.parse::<AgentOptions>().map_err(|error| error.to_string())?;
    let is_old = jvmti.get_version_number().is_ok_and(|version| version >> 16 & 0xfff < OLDEST_JDK);
    if !is_old && !was_restarted {
        launcher::restart_with_fitting_flags();
    }
    let library = racewit_os::symbol_at(load as *const () as usize).and_then(|(path, _)| path.canonicalize().ok());
    let is_child = launcher::take_inheritance();
    let Some(session) = Session::begin(options, library, is_child)? else { return Ok(()) };
    if is_old {
        session.recorder.abandon(&format!("this JVM is older than {OLDEST_JDK}, so it runs without the agent"));
        session.options.exitcode.inspect(|_| racewit_os::replace_success(exit::BAD_INPUT));
        return Ok(());
    }
    session.exploration.iter().for_each(exploring::set_environment);
    SESSION.get_or_init(|| session);
    JVMTI.store(jvmti.raw(), Ordering::Relaxed);

    let enable = || {
        jvmti.add_capabilities_with(|capabilities| {
            // Thread and Class get fields, which only the early hook can add.
            capabilities.set_can_generate_early_vmstart(true);
            capabilities.set_can_generate_early_class_hook_events(true);
            capabilities.set_can_generate_all_class_hook_events(true);
            // Agents that can retransform are called last, so JaCoCo sees the class files that it expects.
            capabilities.set_can_retransform_classes(true);
            capabilities.set_can_generate_native_method_bind_events(true);
            capabilities.set_can_get_current_contended_monitor(true);
            capabilities.set_can_get_line_numbers(true);
            capabilities.set_can_get_source_file_name(true);
            capabilities.set_can_get_thread_cpu_time(true);
        })?;
        jvmti.set_default_agent_callbacks()?;
        jvmti.enable_events_global(&[
            jvmti::JVMTI_EVENT_VM_START,
            jvmti::JVMTI_EVENT_VM_INIT,
            jvmti::JVMTI_EVENT_VM_DEATH,
            jvmti::JVMTI_EVENT_CLASS_FILE_LOAD_HOOK,
            jvmti::JVMTI_EVENT_NATIVE_METHOD_BIND,
        ])
    };
    enable().map_err(|_| unsupported())
}

fn start(env: Env, session: &'static Session) -> Option<()> {
    let property = |name| {
        let key = [Argument::Object(env.string(name))];
        let value = env.call_static("java/lang/System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", &key);
        value.map(|value| env.text(value)).unwrap_or_default()
    };
    let (java_version, command) = (property("java.version"), property("sun.java.command"));
    session.recorder.send(Chunk::Header {
        java_version,
        command,
        process: std::process::id(),
        is_child: session.is_child,
    });

    let settings = [
        Argument::Long(session.recorder.clock_address()),
        Argument::Bool(session.recorder.path().is_some()),
        Argument::Bool(session.options.full_detail),
        Argument::Bool(session.options.replay.is_some() || session.options.explore.is_some()),
    ];
    env.call_hook(runtime::start_hooks::START, &settings)?;
    loading::IS_BOOTING.store(false, Ordering::Relaxed);
    session.exploration.iter().try_for_each(|exploration| exploring::start(env, exploration))?;
    if let Some(plan) = session.plan.lock().take() {
        let (words, texts) = (Argument::Object(env.longs(&plan.words)), Argument::Object(env.strings(&plan.texts)));
        let arguments = [words, texts];
        env.call_hook(runtime::start_hooks::REPLAY, &arguments)?;
    }
    if session.options.replay.is_none() {
        watchdog::start(env, session);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_stops_at_the_guard() {
        assert_eq!(super::guard::<u8>(|| panic!("a fault of the agent's")), None);
        assert_eq!(super::guard(|| Some(1)), Some(1));
    }
}
