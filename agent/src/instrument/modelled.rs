//! Which calls may be modelled. What each means depends on its receiver's class, which `Models.java` looks up.

use std::sync::LazyLock;

use racewit_classfile::MemberRef;
use racewit_protocol::jdk::is_self_contained;
use rustc_hash::FxHashSet;

use super::scope::{is_jdk, may_be_jdk};
use crate::runtime::{Hook, wait_hooks};

/// What a call gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CallKind {
    /// Hooks before and after it, which are given its receiver.
    Receiver,
    /// Likewise, for a call whose receiver, if any, does not matter.
    Static,
    /// Likewise, for a call on ranges of arrays.
    Range,
    /// Its result is an input.
    Input,
    /// It is replaced by this hook, which takes the receiver as this type.
    Replace(Hook, &'static str),
    /// It runs a task.
    Task,
}

/// The types by which a call can reach a modelled class, and the methods that the program's classes can inherit from
/// one, each with its descriptor. The build has asked the JDK for both.
static INHERITANCE: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!(concat!(env!("OUT_DIR"), "/inheritance.txt")).lines().collect());

const OBJECT: &str = "java/lang/Object";
const CONDITION: &str = "java/util/concurrent/locks/Condition";

pub(super) fn of_static(call: &MemberRef, in_jdk: bool) -> Option<CallKind> {
    let owner = call.owner.as_str();
    Some(match (owner, call.name.as_str()) {
        ("java/lang/System", "nanoTime" | "currentTimeMillis")
        | ("java/lang/Math" | "java/lang/StrictMath", "random") => CallKind::Input,
        ("java/util/concurrent/ThreadLocalRandom", "getProbe" | "advanceProbe" | "nextSecondarySeed") if in_jdk => {
            CallKind::Input
        }
        ("java/util/UUID", "randomUUID") => CallKind::Input,
        ("java/lang/System", "arraycopy") => CallKind::Range,
        ("java/util/Arrays", name) if name != "asList" && call.descriptor.starts_with("([") => CallKind::Range,
        ("java/util/concurrent/locks/LockSupport", "park") => CallKind::Replace(wait_hooks::PARK, ""),
        ("java/util/concurrent/locks/LockSupport", "parkNanos") => CallKind::Replace(wait_hooks::PARK_NANOS, ""),
        ("java/util/concurrent/locks/LockSupport", "parkUntil") => CallKind::Replace(wait_hooks::PARK_UNTIL, ""),
        ("java/util/concurrent/locks/LockSupport", "unpark")
        | ("java/lang/System", "exit" | "identityHashCode")
        | ("java/lang/Thread", "sleep" | "interrupted")
        | ("java/nio/file/Files", _)
        | ("java/util/concurrent/CompletableFuture", "runAsync" | "supplyAsync") => CallKind::Static,
        // It may be inherited from `Thread`, which the hooks find out.
        (_, "sleep" | "interrupted") if !is_jdk(owner) => CallKind::Static,
        _ => return None,
    })
}

pub(super) fn of_instance(call: &MemberRef, in_jdk: bool) -> Option<CallKind> {
    let (owner, name) = (call.owner.as_str(), call.name.as_str());
    let is_condition = owner == CONDITION || is_jdk(owner) && owner.ends_with("$ConditionObject");
    let condition_method = [
        wait_hooks::AWAIT,
        wait_hooks::AWAIT_NANOS,
        wait_hooks::AWAIT_UNTIL,
        wait_hooks::AWAIT_UNINTERRUPTIBLY,
        wait_hooks::SIGNAL,
        wait_hooks::SIGNAL_ALL,
    ];
    Some(match (owner, name, call.descriptor.as_str()) {
        (_, "wait", "()V" | "(J)V" | "(JI)V") => CallKind::Replace(wait_hooks::WAIT_ON, OBJECT),
        (_, "notify", "()V") => CallKind::Replace(wait_hooks::NOTIFY_ON, OBJECT),
        (_, "notifyAll", "()V") => CallKind::Replace(wait_hooks::NOTIFY_ALL_ON, OBJECT),
        _ if is_condition => CallKind::Replace(condition_method.into_iter().find(|hook| hook.name == name)?, CONDITION),
        ("java/util/concurrent/TimeUnit", "timedWait", _) => {
            CallKind::Replace(wait_hooks::TIMED_WAIT, "java/util/concurrent/TimeUnit")
        }
        ("java/util/concurrent/TimeUnit", "sleep", _) => CallKind::Static,
        ("sun/misc/Unsafe" | "jdk/internal/misc/Unsafe", "park", _) => CallKind::Replace(wait_hooks::PARK, OBJECT),
        ("java/lang/Thread", "getId" | "threadId", _) if in_jdk => CallKind::Input,
        (_, "run" | "call" | "exec", "()V" | "()Ljava/lang/Object;" | "()Z") if in_jdk && is_task(owner) => {
            CallKind::Task
        }
        ("java/util/function/Supplier", "get", _) if in_jdk => CallKind::Task,
        (_, "<init>", _) | ("java/lang/String", ..) => return None,
        (_, "hashCode" | "clone", _) if !is_jdk(owner) => CallKind::Receiver,
        (OBJECT, "hashCode" | "clone" | "toString" | "equals", _) | ("java/util/Map$Entry", "setValue", _) => {
            CallKind::Receiver
        }
        _ if owner == OBJECT
            || owner.starts_with("java/util/stream/")
            || is_jdk(owner) && owner.ends_with("Exception") =>
        {
            return None;
        }
        _ if may_be_jdk(owner) && (INHERITANCE.contains(owner) || !is_self_contained(owner)) => CallKind::Receiver,
        _ if !is_jdk(owner) && INHERITANCE.contains([name, &call.descriptor].concat().as_str()) => CallKind::Receiver,
        _ => return None,
    })
}

/// Whether a call can be to something that synchronises, for code of which nothing else is traced.
pub(super) fn may_synchronise(call: &MemberRef, kind: CallKind) -> bool {
    const TYPES: [&str; 10] = [
        "java/lang/Iterable",
        "java/lang/Thread",
        "java/util/Collection",
        "java/util/Deque",
        "java/util/Iterator",
        "java/util/List",
        "java/util/Map",
        "java/util/NavigableMap",
        "java/util/Queue",
        "java/util/Set",
    ];
    match kind {
        CallKind::Replace(..) => true,
        _ if call.owner.ends_with("/Unsafe") || call.owner.ends_with("/VarHandle") => {
            ["And", "Volatile", "Acquire", "Release", "Opaque", "unpark"].iter().any(|mode| call.name.contains(mode))
        }
        CallKind::Receiver | CallKind::Static => {
            call.owner.starts_with("java/util/concurrent/") || TYPES.contains(&call.owner.as_str())
        }
        CallKind::Range | CallKind::Input | CallKind::Task => false,
    }
}

fn is_task(owner: &str) -> bool {
    ["java/lang/Runnable", "java/util/concurrent/Callable", "java/util/concurrent/ForkJoinTask", "java/util/TimerTask"]
        .contains(&owner)
}

/// The ranks, among a JDK method's references, of the first two that may be containers which it looks into. To a
/// collection or a synchroniser, an argument of any type is only an element.
pub(super) fn containers_among(owner: &str, name: &str, parameters: &[&str]) -> Vec<usize> {
    let wraps = ["unmodifiable", "synchronized", "checked", "new", "as"].iter().any(|start| name.starts_with(start));
    if wraps && owner == "java/util/Collections" {
        return Vec::new();
    }
    let shows_objects = name == "equals"
        || !owner.starts_with("java/util/") && !owner.starts_with("java/lang/") && !owner.ends_with("Unsafe")
        || ["java/lang/String", "java/util/Formatter", "java/util/logging/"].iter().any(|it| owner.starts_with(it))
        || owner == "java/util/Objects" && !name.starts_with("require") && !name.ends_with("Null");
    let may_be_container = |parameter: &str| match parameter {
        "Ljava/lang/Object;" | "[Ljava/lang/Object;" => shows_objects,
        _ => parameter.strip_prefix('L').and_then(|it| it.strip_suffix(';')).is_some_and(|class| {
            let is_data = class.matches('/').count() == 2 && class.starts_with("java/util/") || class.ends_with("ble");
            (is_data || class.ends_with("Sequence")) && INHERITANCE.contains(class)
        }),
    };
    let references = parameters.iter().filter(|parameter| parameter.starts_with(['L', '['])).enumerate();
    references.filter(|(_, parameter)| may_be_container(parameter)).map(|(rank, _)| rank).take(2).collect()
}
