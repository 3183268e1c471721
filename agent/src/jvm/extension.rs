//! The native methods of the JUnit extension's `Agent.java`. The JVM finds them here because this library is an agent.
//!
//! Each gives the reason why the test fails, or null.

use racewit_trace::junit::RERUN_CLASS;

use super::env::{Argument, Env, Object};
use super::{guard, session};
use crate::junit::verdict::{self, Failure, Guard};
use crate::runtime;
use crate::session::Session;

/// Its release, which the extension's must match.
#[unsafe(export_name = env!("JNI_AGENT_VERSION"))]
extern "system" fn version(env: Env, _: Object) -> Object {
    env.string(env!("CARGO_PKG_VERSION"))
}

/// The id of the test that this thread runs, or null.
#[unsafe(export_name = env!("JNI_AGENT_RUNNING_TEST"))]
extern "system" fn running_test(env: Env, _: Object) -> Object {
    guard(|| session().and_then(|_| env.call_hook(runtime::agent_hooks::RUNNING_TEST, &[]))).unwrap_or_default()
}

#[unsafe(export_name = env!("JNI_AGENT_REQUIRE_NO_FINDINGS"))]
extern "system" fn require_no_findings(env: Env, _: Object, test: Object, explored_runs: i32) -> Object {
    answer(env, |session| verdict::require_no_findings(session, &env.text(test), explored_runs))
}

#[unsafe(export_name = env!("JNI_AGENT_BEGIN_REPLAY"))]
extern "system" fn begin_replay(env: Env, _: Object, test: Object, name: Object, stored: Object) -> Object {
    answer(env, |session| {
        let guard = Guard { test: env.text(test), name: env.text(name), stored: env.text(stored) };
        let is_debugged = env.call_hook(runtime::agent_hooks::DEBUGGER, &[]);
        let Some(plan) = guard.prepare(session, is_debugged.is_some_and(|option| !option.is_null()))? else {
            return Ok(());
        };
        let arguments = [env.longs(&plan.words), env.strings(&plan.texts), test].map(Argument::Object);
        let started = env.call_hook(runtime::start_hooks::REPLAY_STORED, &arguments);
        started.map(drop).ok_or_else(|| "racewit could not start the replay".to_owned())
    })
}

#[unsafe(export_name = env!("JNI_AGENT_END_REPLAY"))]
extern "system" fn end_replay(
    env: Env,
    _: Object,
    test: Object,
    name: Object,
    stored: Object,
    has_failed: u8,
) -> Object {
    answer(env, |session| {
        let outcome = env.call_hook(runtime::start_hooks::END_STORED, &[]).map(|text| env.text(text));
        let guard = Guard { test: env.text(test), name: env.text(name), stored: env.text(stored) };
        let was_forced = outcome.as_ref().is_some_and(|outcome| outcome.starts_with("reached"));
        guard.conclude(session, has_failed != 0, was_forced).map_err(|failure| {
            match outcome.filter(|outcome| !outcome.is_empty()) {
                Some(outcome) => format!("{failure}\n\nWith the stored schedule forced, {outcome}"),
                None => failure,
            }
        })
    })
}

/// Where racewit itself runs a test, to record, replay or explore it, the verdict is that command's.
fn answer(env: Env, judge: impl FnOnce(&Session) -> Result<(), Failure>) -> Object {
    let verdict = guard(|| {
        let Some(session) = session() else {
            return Some(Err("racewit's agent is loaded, but is not recording: see its message at the start".into()));
        };
        let is_rerun = env.jvmti().get_system_property("sun.java.command").is_ok_and(|it| it.starts_with(RERUN_CLASS));
        Some(if is_rerun || session.options.replay.is_some() || session.options.explore.is_some() {
            Ok(())
        } else {
            env.call_hook(runtime::agent_hooks::LOG_EVERYTHING, &[]);
            judge(session)
        })
    });
    match verdict.unwrap_or_else(|| Err("racewit's agent had an internal error".into())) {
        Ok(()) => Object::default(),
        Err(failure) => env.string(&failure),
    }
}
