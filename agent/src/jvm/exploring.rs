//! An exploration's life in the JVM, and the methods of `ExploreNative.java`.

use crate::runtime;
use std::time::Duration;

use jvmti_bindings::sys::jvmti::JVMTI_EVENT_THREAD_START;
use racewit_trace::exploration::{Input, Sort, Source};

use super::binding::{natives, register};
use super::env::{Argument, Env, Object};
use super::{guard, session};
use crate::session::Session;
use crate::symbolic::{Exploration, Operand, tasks};

/// Sets the environment variables among the inputs. Java reads them later, and only once.
pub fn set_environment(exploration: &Exploration) {
    for (name, value) in exploration.environment() {
        if !name.is_empty() && !name.contains(['=', '\0']) && !value.contains('\0') {
            // SAFETY: while agents load, no other thread reads the environment.
            unsafe { std::env::set_var(name, value) };
        }
    }
}

pub fn start(env: Env, exploration: &Exploration) -> Option<()> {
    let (names, values): (Vec<_>, Vec<_>) = exploration.setup.inputs.iter().unzip();
    let arguments = [
        Argument::Object(env.strings(&names)),
        Argument::Object(env.strings(&values)),
        Argument::Object(env.strings(&exploration.varied())),
        Argument::Bool(exploration.is_searching),
        Argument::Bool(exploration.is_serial),
    ];
    env.call_hook(runtime::exploration_start_hooks::START, &arguments)?;
    let events: &[_] = if exploration.is_serial { &[JVMTI_EVENT_THREAD_START] } else { &[] };
    env.jvmti().enable_events_global(events).ok()
}

/// A new thread waits for its turn before it runs any of the program's code.
pub fn thread_starts(env: Env) {
    env.call_hook(runtime::agent_hooks::THREAD_STARTS, &[]);
}

pub fn stop(exploration: &Exploration) {
    exploration.notes.lock().finish();
}

natives! {
    in explore_native;
    INPUT => |env, session, name: Object, sort: u16,
        bits: i64, least: i64, most: i64, floor: i32, prefix: Object, is_default: u8| -> u32 {
        let input = Input {
            name: env.text(name),
            source: Source::of(&env.text(name))?,
            sort: Sort::of(&String::from_utf16_lossy(&[sort]))?,
            bits,
            range: (least <= most).then_some((least, most)),
            floor: floor.try_into().ok(),
            prefix: env.text(prefix),
            is_default: is_default != 0,
        };
        Some(session.exploration.as_ref()?.notes.lock().input(input))
    }
    APPLY => |_, session, spot: u32, a: i32, a_bits: i64, b: i32, b_bits: i64| -> u32 {
        session.exploration.as_ref()?.notes.lock().apply(spot, [Operand(a, a_bits), Operand(b, b_bits)])
    }
    DECIDE => |_, session, spot: u32, a: i32, a_bits: i64, b: i32, b_bits: i64| -> bool {
        session.exploration.as_ref()?.notes.lock().decide(spot, Operand(a, a_bits), Operand(b, b_bits))
    }
    LOSE_AT => |_, session, spot: u32| -> () {
        session.exploration.as_ref().map(|exploration| exploration.notes.lock().lose_at(spot))
    }
    LOSE => |env, session, what: Object| -> () {
        let what = env.text(what);
        session.exploration.as_ref().map(|exploration| exploration.notes.lock().lose(what))
    }
    LEAVE_ALONE => |env, session, name: Object| -> () {
        let what = Source::of(&env.text(name))?.left_alone(&env.text(name));
        session.exploration.as_ref().map(|exploration| exploration.notes.lock().lose(what))
    }
    REGISTER => |_, _| -> u32 { tasks::register() }
    BLOCK => |_, _, micros: u32| -> () {
        std::thread::park_timeout(Duration::from_micros(micros.into()));
        None
    }
    UNBLOCK => |_, _, task: u32| -> () {
        tasks::unblock(task);
        None
    }
    IS_ASLEEP => |_, _, task: u32| -> bool { Some(racewit_os::is_asleep(task)) }
}

#[unsafe(export_name = env!("JNI_EXPLORE_NATIVE_LINK"))]
extern "system" fn link(env: Env, class: Object) {
    register(env, class, methods());
}
