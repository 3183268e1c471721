//! What the agent does to the `java` launcher, before there is a JVM.

use racewit_protocol::name::LIBRARY;
use std::env;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStringExt;

use racewit_os::PRELOAD;
use racewit_trace::launch::TOOL_OPTIONS;

use crate::children::INHERITANCE;
use crate::{flags, say};

/// The launcher makes the main thread's stack before any agent loads, so only a new start can enlarge that. Returns
/// only where that is not possible, as in a program that embeds a JVM.
pub fn restart_with_fitting_flags() {
    let is_java = env::current_exe().is_ok_and(|path| path.ends_with("bin/java"));
    let Some(words) = racewit_os::command_line(std::process::id()).filter(|_| is_java) else { return };
    let inherited = [TOOL_OPTIONS, "JDK_JAVA_OPTIONS"].map(|name| shlex::split(&env::var(name).ok()?));
    // The launcher has used up a list of arguments that came from a pipe.
    let is_piped = |word: &str| word.starts_with("@/dev/") || word.starts_with("@/proc/");
    if words.iter().any(|word| word.to_str().is_some_and(is_piped)) {
        return;
    }
    let fitted = flags::fit(words, inherited.into_iter().flatten().flatten().collect());
    if !fitted.set_aside.is_empty() {
        say(format_args!(
            "{} is set aside, since class archives do not work with the agent",
            fitted.set_aside.join(" ")
        ));
    }
    if let Err(error) = racewit_os::restart(&fitted.words) {
        say(format_args!("stacks have no more room than usual, as the JVM could not be started again: {error}"));
    }
}

/// Whether a recorded JVM has started this one. The program does not get to see the variables that say so.
pub fn take_inheritance() -> bool {
    if env::var_os(INHERITANCE).is_none() {
        return false;
    }
    let preloaded = env::var(PRELOAD).unwrap_or_default();
    let others: Vec<_> = preloaded.split(' ').filter(|library| !library.contains(LIBRARY)).collect();
    // SAFETY: while agents load, no other thread uses the environment.
    unsafe {
        env::remove_var(INHERITANCE);
        match others.join(" ") {
            others if others.is_empty() => env::remove_var(PRELOAD),
            others => env::set_var(PRELOAD, others),
        }
    }
    true
}

type Words = *const *const c_char;
type Text = *const c_char;
type Launch =
    unsafe extern "C" fn(c_int, Words, c_int, Words, c_int, Words, Text, Text, Text, Text, u8, u8, u8, c_int) -> c_int;

/// Where this library is preloaded, a JDK's launcher calls this in place of its own function, which has had the same
/// parameters since JDK 7. `is_tool` is set for `javac` and its kin.
#[unsafe(export_name = "JLI_Launch")]
unsafe extern "C" fn launch(
    count: c_int,
    words: Words,
    tool_count: c_int,
    tool_words: Words,
    path_count: c_int,
    path: Words,
    version: Text,
    short_version: Text,
    program: Text,
    launcher: Text,
    is_tool: u8,
    wildcards: u8,
    windowed: u8,
    ergonomics: c_int,
) -> c_int {
    // SAFETY: the launcher passes so many C strings.
    let mut words = unsafe { std::slice::from_raw_parts(words, count as usize) }.to_vec();
    let is_agent = |word: &Text| {
        // SAFETY: each word of the launcher's is a C string that outlives this call.
        unsafe { CStr::from_ptr(*word) }
            .to_string_lossy()
            .split('=')
            .next()
            .is_some_and(|it| it.starts_with("-agentpath:") && it.contains(LIBRARY))
    };
    let flag = env::var_os(INHERITANCE).and_then(|flag| CString::new(flag.into_vec()).ok());
    if let Some(flag) = flag.filter(|_| is_tool == 0 && !words.is_empty() && !words.iter().any(is_agent)) {
        words.insert(1, flag.into_raw());
    }
    let count = words.len() as c_int;
    words.push(std::ptr::null());
    // SAFETY: only a launcher that is linked with the real function calls this one, and `words` outlives the call.
    unsafe {
        let real = std::mem::transmute::<*mut c_void, Launch>(racewit_os::shadowed_function(c"JLI_Launch"));
        real(
            count,
            words.as_ptr(),
            tool_count,
            tool_words,
            path_count,
            path,
            version,
            short_version,
            program,
            launcher,
            is_tool,
            wildcards,
            windowed,
            ergonomics,
        )
    }
}
