//! The methods of `Native.java`.

use super::binding::{natives, register};
use crate::sites::Target;
use crate::{channels, flags, say};
use racewit_protocol::jdk::is_self_contained;
use racewit_protocol::name::RUNTIME;
use racewit_protocol::{exit, layout};
use racewit_trace::junit::is_framework;
use racewit_trace::launch::Stand;
use racewit_trace::recorded::{Frame, Stretch, is_jdk};
use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::time::Duration;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::env::{Argument, Env, Object};
use super::loading::SITES;
use super::reflect::Position;
use super::{guard, session};
use crate::session::Session;

/// Frames that Java's own stack traces hide too.
const HIDDEN_FRAMES: [&str; 5] =
    [RUNTIME, "$$Lambda", "java.lang.invoke.LambdaForm", "$Holder", "jdk.internal.vm.Continuation"];
/// The cache of frames starts afresh at this size, since those of unloaded classes are never asked for again.
const MAX_CACHED_FRAMES: usize = 1 << 14;

natives! {
    in native;
    OPEN_LOG => |_, session, thread: u32| -> i64 { Some(session.recorder.open_log(thread)) }
    FLUSH_LOG => |_, session, thread: u32| -> i64 { Some(session.recorder.flush_log(thread)) }
    CLOSE_LOG => |_, session, thread: u32| -> () {
        session.recorder.close_log(thread);
        None
    }
    LOG_FOOTPRINT => |_, session, thread: u32, address: i64, bytes: i64, stamp: i64, locks: i64| -> () {
        // SAFETY: `Stretch.close` has so many bytes at this address, and holds the lock that moves and frees them.
        let words = unsafe { std::slice::from_raw_parts(address as *const AtomicU64, bytes as usize / size_of::<u64>()) };
        let stretch = Stretch::new(stamp as u64, session.recorder.now(), locks as u64);
        session.recorder.log_footprint(thread, stretch, words);
        None
    }
    SITE => |env, session, id: u32, texts: Object| -> Object {
        let site = SITES.lock().get(id)?.0.clone();
        let place = session.recorder.place(&site);
        let (mut names, mut numbers) = (<[String; layout::TEXTS]>::default(), [0; layout::NUMBERS]);
        let Target { owner, name, descriptor } = Target::clone(&site.target);
        (names[layout::OWNER], names[layout::NAME], names[layout::DESCRIPTOR]) = (owner.replace('/', "."), name, descriptor);
        (numbers[layout::PLACE], numbers[layout::KEY]) = (place.into(), site.key);
        (numbers[layout::TRAITS], numbers[layout::METHOD]) = (site.traits.into(), site.method.id.into());
        env.fill(texts, &names);
        Some(env.longs(&numbers))
    }
    LOADER => |env, _, id: u32| -> Object {
        Some(env.upgrade(SITES.lock().get(id)?.1))
    }
    NAME => |env, session, text: Object| -> u32 {
        Some(session.recorder.name(&env.text(text)))
    }
    TEXT => |env, session, text: Object| -> u32 {
        Some(session.recorder.text(env.text(text)))
    }
    STACK => |env, session, thread: Object| -> u32 { Some(stack(env, session, thread)) }
    CONTENDED_MONITOR => |env, _, thread: Object| -> Object {
        env.contended_monitor(thread)
    }
    ENTRY_SITE => |env, _, thread: Object| -> u32 {
        let frame = env.describe(*env.stack_of(thread).first()?)?;
        SITES.lock().entry(&frame)
    }
    FIELDS => |env, _, class: Object| -> Object {
        Some(env.strings(&env.fields(class)?))
    }
    METHODS => |env, _, class: Object| -> Object {
        Some(env.strings(&env.methods(class)))
    }
    ARRAY_BASE => |env, _, class: Object| -> i64 {
        let memory = env.call_static("jdk/internal/misc/Unsafe", "getUnsafe", "()Ljdk/internal/misc/Unsafe;", &[])?;
        let call = |descriptor| env.call(memory, "arrayBaseOffset", descriptor, &[Argument::Object(class)]);
        call("(Ljava/lang/Class;)I").or_else(|| call("(Ljava/lang/Class;)J"))
    }
    PREPARE => |env, _, class: Object| -> () {
        // Asking for only the public fields links the class, and loads the fewest others.
        env.call(class, "getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;", &[Argument::Bool(true)]).map(drop)
    }
    HAS_INITIALISER => |env, session, name: Object| -> bool {
        let name = env.text(name);
        Some(session.initialisers.read().contains(&name))
    }
    OMIT => |env, session, what: Object| -> () {
        session.recorder.omit(&env.text(what));
        None
    }
    GIVE_UP => |_, session| -> () {
        session.recorder.abandon("the JVM ran out of heap or stack, of which the agent may be the cause; try a larger -Xmx or -Xss");
        None
    }
    PAUSE => |_, _, micros: u32| -> () {
        match micros {
            0 => std::thread::yield_now(),
            _ => std::thread::sleep(Duration::from_micros(micros.into())),
        }
        None
    }
    CPU_TIME => |env, _, thread: Object| -> i64 { env.cpu_time(thread).or(Some(-1)) }
    STANDS_AT => |env, session, thread: Object, name: Object, role: u32, visit: u32| -> () {
        let frames: Vec<_> = env.stack_of(thread).into_iter().filter_map(|it| env.describe(it)).collect();
        // The hook that holds the thread has called the JDK in turn.
        let own = frames.iter().rposition(|frame| frame.class.starts_with(RUNTIME)).map_or(0, |hook| hook + 1);
        let stack = frames.into_iter().skip(own).filter(is_shown).collect();
        session.outcome.add_stand(Stand { role: role as usize, thread: env.text(name), visit, stack });
        None
    }
    SETTLE => |env, session, reached: u8, message: Object| -> () {
        session.outcome.settle(reached != 0, &env.text(message));
        None
    }
    DELAYED => |_, session, nanos: u64| -> () {
        session.outcome.add_delay(Duration::from_nanos(nanos));
        None
    }
    END_TRIAL => |_, session| -> () {
        session.outcome.end_trial();
        None
    }
    IS_IN_NATIVE => |env, _, thread: Object| -> bool { Some(env.is_in_native(thread)) }
    UNCAUGHT => |env, session, description: Object| -> () {
        session.outcome.add_uncaught(env.text(description));
        None
    }
    NOTE_LAUNCH => |env, session, home: Object, options: Object| -> () {
        session.notes.begin(session.recorder.path()?, env.text(home).as_ref(), env.texts(options), &session.options);
        None
    }
    NOTE_TEST => |env, session, id: Object, thread: u32| -> () {
        session.notes.add_test(&env.text(id), thread);
        None
    }
    FRAME => |env, session, class: Object, method: Object, file: Object, line: i32| -> i32 {
        let [class, method, file] = [class, method, file].map(|text| env.text(text));
        let frame = Frame { class, method, file, line: line.try_into().unwrap_or(0) };
        Some(if is_shown(&frame) { session.recorder.frame(frame) as i32 } else { -1 })
    }
    FRAMES => |env, session, frames: Object| -> u32 {
        Some(session.recorder.stack(env.ints(frames).into_iter().filter_map(|id| id.try_into().ok()).collect()))
    }
    IS_IN_RUNNER => |env, session| -> bool {
        let frames = session.has_framework().then(|| env.stack())?.into_iter().filter_map(|it| env.describe(it));
        let mut classes = frames.map(|frame| frame.class).filter(|class| !is_jdk(class)).peekable();
        Some(classes.peek().is_some() && classes.all(|class| is_framework(&class)))
    }
    IS_SELF_CONTAINED => |env, _, name: Object| -> bool { Some(is_self_contained(&env.text(name).replace('.', "/"))) }
    CHANNEL_OF => |_, _, descriptor: i32| -> i64 { channels::of_descriptor(descriptor) }
    CHANNEL_AT => |env, _, path: Object| -> i64 { channels::of_path(&env.text(path)) }
    IS_FRAMEWORK => |env, _, name: Object| -> bool { Some(is_framework(&env.text(name))) }
    HAS_SHADOW_FIELD => |env, session, name: Object| -> bool {
        let name = env.text(name);
        Some(session.shadowed.read().contains_key(&name))
    }
    HAS_MARK_FIELD => |env, session, name: Object| -> bool {
        let name = env.text(name);
        session.shadowed.read().get(&name).copied()
    }
    ROOMY_STACK => |_, _, size: u64| -> u64 { Some(flags::roomy_stack(size)) }
    RAN_OUT => |_, _, of_stack: u8| -> () {
        let (what, flag) = if of_stack != 0 { ("stack", "-Xss") } else { ("heap", "-Xmx") };
        say(format_args!("the JVM ran out of {what}. The agent needs some too, and may be the cause: try a larger {flag}"));
        None
    }
    CHILD_VARIABLES => |env, session, command: Object,
        environment: Object| -> Object {
        let changes = session.children.variables(&env.texts(command), &env.texts(environment))?;
        Some(env.strings(&changes.map(|entry| entry.join("="))))
    }
    MAY_BE_WOKEN_FROM_OUTSIDE => |_, session| -> bool { Some(session.may_be_woken()) }
    REPORT_STUCK => |env, session, is_cycle: u8, is_standstill: u8, stacks: Object| -> bool {
        Some(session.report_stuck(is_cycle != 0, is_standstill != 0, &env.text(stacks)))
    }
    STUCK_STATUS => |_, session| -> i32 { Some(session.options.exitcode.unwrap_or(exit::FOUND).into()) }
}

/// The one native method that the JVM looks up. It warns of natives that any but the class itself registers.
#[unsafe(export_name = env!("JNI_NATIVE_LINK"))]
extern "system" fn link(env: Env, class: Object) {
    register(env, class, methods());
}

fn stack(env: Env, session: &Session, thread: Object) -> u32 {
    static PLACES: LazyLock<Mutex<FxHashMap<Position, Option<u32>>>> = LazyLock::new(Mutex::default);
    let place = |position: Position| {
        if let Some(&known) = PLACES.lock().get(&position) {
            return known;
        }
        let shown = env.describe(position).filter(is_shown);
        let place = shown.map(|frame| session.recorder.frame(frame));
        let mut places = PLACES.lock();
        if places.len() == MAX_CACHED_FRAMES {
            places.clear();
        }
        places.insert(position, place);
        place
    };
    session.recorder.stack(env.stack_of(thread).into_iter().filter_map(place).collect())
}

fn is_shown(frame: &Frame) -> bool {
    !HIDDEN_FRAMES.iter().any(|hidden| frame.class.contains(hidden))
}
