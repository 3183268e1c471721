//! Hands each class to the rewriter as the JVM loads it.

use crate::session::Session;
use rustc_hash::FxHashSet;
use std::ffi::c_void;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock};

use parking_lot::Mutex;
use racewit_classfile::Error;

use super::env::{Argument, Env, Object, Weak};
use super::{guard, session};
use crate::instrument::{self, Host, Instrumented, Treatment};
use crate::runtime;
use crate::sites::{LAST_FIRST_SITE, Sites};

pub static SITES: LazyLock<Mutex<Sites<Weak>>> = LazyLock::new(Mutex::default);

pub static IS_BOOTING: AtomicBool = AtomicBool::new(true);

static SEEN_IN_JDK: LazyLock<Mutex<FxHashSet<String>>> = LazyLock::new(Mutex::default);

/// `ClassLoader.defineClass0`, through which the JDK defines the classes of lambdas.
type DefineClass =
    unsafe extern "system" fn(Env, Object, Object, Object, Object, Object, i32, i32, Object, u8, i32, Object) -> Object;
static DEFINE_CLASS: OnceLock<DefineClass> = OnceLock::new();

/// Gives the class's new bytes, if it has any. There is no `env` in the JVM's first moments.
pub fn transform(env: Option<Env>, loader: Object, name: Option<&str>, bytes: &[u8]) -> Option<Vec<u8>> {
    let parsed;
    let name = match name {
        Some(name) => name,
        None => {
            parsed = racewit_classfile::ClassFile::parse(bytes).ok()?;
            parsed.name()
        }
    };
    if instrument::is_proxy(name, bytes) {
        return None;
    }
    let in_jdk = is_jdk_loader(env, loader);
    let treatment = session()?.scope.treatment(name, in_jdk);
    if in_jdk {
        SEEN_IN_JDK.lock().insert(name.to_owned());
    }
    session()?.note_scope(name, treatment);
    if !instrument::concerns(name, treatment, IS_BOOTING.load(Ordering::Relaxed)) {
        return None;
    }
    let marked = session()?.is_marked(name);
    let rewritten = rewrite(env, loader, name, bytes, |first| instrument::instrument(bytes, treatment, first, marked))?;
    follow(&rewritten, treatment, None).or(Some(rewritten))
}

/// Says which of the JDK's classes needed rewriting, but were loaded at a moment when the JVM tells no agent.
pub fn report_unseen(env: Env, session: &Session) {
    for class in env.boot_classes() {
        let is_concerned = || instrument::concerns(&class, session.scope.treatment(&class, true), true);
        if !SEEN_IN_JDK.lock().contains(&class) && is_concerned() {
            let class = class.replace('/', ".");
            session
                .recorder
                .omit(&format!("class {class} was loaded before it could be rewritten, and was not observed"));
        }
    }
}

/// While exploring, the program's own classes also follow inputs.
fn follow(bytes: &[u8], treatment: Treatment, host: Option<&str>) -> Option<Vec<u8>> {
    super::exploration().filter(|_| treatment == Treatment::Checked)?.follow(bytes, host)
}

fn is_jdk_loader(env: Option<Env>, loader: Object) -> bool {
    const PLATFORM: &str = "jdk/internal/loader/ClassLoaders$PlatformClassLoader";
    loader.is_null() || env.is_none_or(|env| env.class_name_of(loader) == PLATFORM)
}

/// Copies of a class have the same `name` and `content`.
fn rewrite(
    env: Option<Env>,
    loader: Object,
    name: &str,
    content: &[u8],
    instrument: impl FnOnce(u32) -> Result<Instrumented, Error>,
) -> Option<Vec<u8>> {
    let (session, env) = (session()?, env.filter(|_| !loader.is_null()));
    let content = rustc_hash::FxBuildHasher.hash_one((name, content));
    let mut sites = SITES.lock();
    let reservation = sites.reserve(content, |loader| env.is_some_and(|env| env.is_gone(loader)));
    if reservation.first > LAST_FIRST_SITE {
        session.recorder.omit("the JVM loaded more code than the agent can number: the rest was not observed");
        return None;
    }
    let mut class = match instrument(reservation.first) {
        Ok(class) => class,
        Err(error) => {
            session.recorder.omit(&format!("class {} was not observed: {error}", name.replace('/', ".")));
            return None;
        }
    };
    let handle = env.map_or(Weak::NULL, |env| env.downgrade(loader));
    let replaced = sites.add(content, reservation.first, std::mem::take(&mut class.sites), handle);
    drop(sites);
    if let Some(env) = env {
        replaced.into_iter().for_each(|handle| env.forget(handle));
        if let Some(count) = reservation.reused {
            let range = [Argument::Int(reservation.first as i32), Argument::Int(count as i32)];
            env.call_hook(runtime::agent_hooks::FORGET_SITES, &range);
        }
    }
    session.add_class(&class);
    Some(class.bytes)
}

/// Gives the function to bind in place of the JDK's.
///
/// # Safety
/// `original` is the JDK's `Java_java_lang_ClassLoader_defineClass0`.
pub unsafe fn intercept_lambdas(original: *mut c_void) -> *mut c_void {
    // SAFETY: the caller vouches for the function, whose signature is the same from JDK 17 to 25.
    DEFINE_CLASS.get_or_init(|| unsafe { std::mem::transmute::<*mut c_void, DefineClass>(original) });
    define_class as DefineClass as *mut c_void
}

unsafe extern "system" fn define_class(
    env: Env,
    class: Object,
    loader: Object,
    host: Object,
    name: Object,
    bytes: Object,
    start: i32,
    length: i32,
    domain: Object,
    initialise: u8,
    flags: i32,
    data: Object,
) -> Object {
    let rewritten = guard(|| {
        let is_lambda = !is_jdk_loader(Some(env), loader) && env.text(name).contains("$$Lambda");
        let rewritten = transform_lambda(env, loader, host, &is_lambda.then(|| env.bytes(bytes, start, length))??)?;
        Some((env.byte_array(&rewritten), 0, rewritten.len() as i32))
    });
    let (bytes, start, length) = rewritten.unwrap_or((bytes, start, length));
    let Some(original) = DEFINE_CLASS.get() else { return Object::default() };
    // SAFETY: these are the JVM's own arguments, but for a class file that is as valid as the one it replaces.
    unsafe { original(env, class, loader, host, name, bytes, start, length, domain, initialise, flags, data) }
}

fn transform_lambda(env: Env, loader: Object, host: Object, bytes: &[u8]) -> Option<Vec<u8>> {
    let class = env.name_of(host);
    let treatment = session()?.scope.treatment(&class, false);
    let hooked = hook_lambda(env, loader, class.clone(), treatment, bytes);
    follow(hooked.as_deref().unwrap_or(bytes), treatment, Some(&class)).or(hooked)
}

fn hook_lambda(env: Env, loader: Object, class: String, treatment: Treatment, bytes: &[u8]) -> Option<Vec<u8>> {
    if treatment == Treatment::Ignored || !instrument::is_worth_a_host(bytes) {
        return None;
    }
    let binary_name = class.replace('/', ".");
    let frame = env
        .stack()
        .into_iter()
        .filter_map(|position| env.describe(position))
        .find(|frame| frame.class == binary_name)?;
    let name = format!("{class}.{}:{}", frame.method, frame.line);
    let host = Host { class, method: frame.method, file: frame.file, line: frame.line as u16 };
    let content = instrument::without_name(bytes).ok()?;
    rewrite(Some(env), loader, &name, &content, |first| instrument::instrument_lambda(bytes, treatment, first, host))
}
