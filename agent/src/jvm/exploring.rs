//! An exploration's life in the JVM, and the methods of `ExploreNative.java`.

use std::ffi::{CStr, CString, c_void};
use std::time::Duration;

use jvmti_bindings::sys::jvmti::JVMTI_EVENT_THREAD_START;
use racewit_trace::exploration::{Input, Sort, Source, Trouble, TroubleKind};
use racewit_trace::recorded::Frame;

use super::env::{Argument, Env, Object};
use super::natives::{natives, register};
use super::{guard, session};
use crate::say;
use crate::session::Session;
use crate::symbolic::{Exploration, Operand, tasks};

const EXPLORATION: &str = "java/lang/Racewit$Exploration";
const BATON: &str = "java/lang/Racewit$Baton";

/// Sets the environment variables among the inputs. Java reads them later, and only once.
pub fn set_environment(exploration: &Exploration) {
    for (name, value) in exploration.environment() {
        if let (Ok(name), Ok(value)) = (CString::new(name), CString::new(value)) {
            // SAFETY: both are C strings, and while agents load, no other thread reads the environment.
            unsafe { libc::setenv(name.as_ptr(), value.as_ptr(), 1) };
        }
    }
}

pub fn start(env: Env, exploration: &Exploration) -> Option<()> {
    let inputs: Vec<&String> = exploration.setup.inputs.iter().flat_map(|(name, value)| [name, value]).collect();
    let arguments = [
        Argument::Object(env.strings(&inputs)),
        Argument::Int(exploration.sources()),
        Argument::Bool(exploration.is_searching),
        Argument::Bool(exploration.is_serial),
        Argument::Bool(exploration.ends_hangs),
    ];
    env.call_static(EXPLORATION, "start", "([Ljava/lang/String;IZZZ)V", &arguments)?;
    let events: &[_] = if exploration.is_serial { &[JVMTI_EVENT_THREAD_START] } else { &[] };
    env.jvmti().enable_events_global(events).ok()
}

/// A new thread waits for its turn before it runs any of the program's code.
pub fn thread_starts(env: Env) {
    env.call_static(BATON, "step", "()V", &[]);
}

pub fn stop(env: Env, exploration: &Exploration) {
    env.call_static(EXPLORATION, "stop", "()V", &[]);
    exploration.notes.lock().finish();
}

natives! {
    c"input" c"(Ljava/lang/String;ICJJJILjava/lang/String;Z)I" => |env, session, name: Object, source: u32, sort: u16,
        bits: i64, least: i64, most: i64, floor: i32, prefix: Object, is_default: u8| -> u32 {
        let input = Input {
            name: env.text(name),
            source: *Source::ALL.get(source as usize)?,
            sort: Sort::of(&String::from_utf16_lossy(&[sort]))?,
            bits,
            range: (least <= most).then_some((least, most)),
            floor: floor.try_into().ok(),
            prefix: env.text(prefix),
            is_default: is_default != 0,
        };
        Some(session.exploration.as_ref()?.notes.lock().input(input))
    }
    c"apply" c"(IIJIJ)I" => |_, session, spot: u32, a: i32, a_bits: i64, b: i32, b_bits: i64| -> u32 {
        session.exploration.as_ref()?.notes.lock().apply(spot, [Operand(a, a_bits), Operand(b, b_bits)])
    }
    c"decide" c"(IIJIJ)Z" => |_, session, spot: u32, a: i32, a_bits: i64, b: i32, b_bits: i64| -> bool {
        session.exploration.as_ref()?.notes.lock().decide(spot, Operand(a, a_bits), Operand(b, b_bits))
    }
    c"loseAt" c"(I)V" => |_, session, spot: u32| -> () {
        session.exploration.as_ref().map(|exploration| exploration.notes.lock().lose_at(spot))
    }
    c"lose" c"(Ljava/lang/String;)V" => |env, session, what: Object| -> () {
        let what = env.text(what);
        session.exploration.as_ref().map(|exploration| exploration.notes.lock().lose(what))
    }
    c"trouble" c"(ILjava/lang/String;Ljava/lang/String;Ljava/lang/String;)V" => |env, session, kind: u32,
        thread: Object, description: Object, stack: Object| -> () {
        let kind = *TroubleKind::ALL.get(kind as usize)?;
        let stack = env.text(stack).lines().filter_map(frame).collect();
        let trouble = Trouble { kind, thread: env.text(thread), description: env.text(description), stack };
        if kind == TroubleKind::Stuck {
            let frames = trouble.stack.iter().map(|frame| format!("\n      at {frame}")).collect::<String>();
            say(format_args!("no thread can go on, so the JVM is ended; {:?} is stuck{frames}", trouble.thread));
        }
        session.exploration.as_ref().map(|exploration| exploration.notes.lock().trouble(trouble))
    }
    c"register" c"()I" => |_, _| -> u32 { tasks::register() }
    c"block" c"(I)V" => |_, _, micros: u32| -> () {
        std::thread::park_timeout(Duration::from_micros(micros.into()));
        None
    }
    c"unblock" c"(I)V" => |_, _, task: u32| -> () {
        tasks::unblock(task);
        None
    }
    c"isAsleep" c"(I)Z" => |_, _, task: u32| -> bool { Some(tasks::is_asleep(task)) }
}

#[unsafe(export_name = "Java_java_lang_Racewit_00024ExploreNative_link")]
extern "system" fn link(env: Env, class: Object) {
    register(env, class, methods());
}

fn frame(line: &str) -> Option<Frame> {
    let mut parts = line.split('\t').map(str::to_owned);
    let (class, method, file) = (parts.next()?, parts.next()?, parts.next()?);
    let frame = Frame { class, method, file, line: parts.next()?.parse().unwrap_or(0) };
    (!frame.class.starts_with("java.lang.Racewit$")).then_some(frame)
}
