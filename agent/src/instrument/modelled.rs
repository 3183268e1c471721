//! Which calls may be modelled. What each means depends on its receiver's class, which `Models.java` looks up.

use racewit_classfile::MemberRef;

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

/// JDK types whose instances do not change, or that the JDK only calls through. Calls on them get no hook.
const INERT: &[&str] = &[
    "java/lang/Boolean",
    "java/lang/Byte",
    "java/lang/Character",
    "java/lang/Class",
    "java/lang/Comparable",
    "java/lang/Double",
    "java/lang/Enum",
    "java/lang/Float",
    "java/lang/Integer",
    "java/lang/Long",
    "java/lang/Module",
    "java/lang/Package",
    "java/lang/Runnable",
    "java/lang/Short",
    "java/lang/Stack",
    "java/lang/ThreadGroup",
    "java/lang/ThreadLocal",
    "java/lang/Throwable",
    "java/lang/annotation/",
    "java/lang/invoke/M",
    "java/lang/reflect/Constructor",
    "java/lang/reflect/Method",
    "java/math/",
    "java/nio/charset/",
    "java/time/",
    "java/util/Comparator",
    "java/util/Locale",
    "java/util/Map$Entry",
    "java/util/Optional",
    "java/util/concurrent/Callable",
    "java/util/concurrent/TimeUnit",
    "java/util/function/",
    "java/util/regex/Pattern",
    "java/util/stream/",
];

/// The methods of modelled classes, or their first letters, that a class of the program's is likely to inherit.
const INHERITED: &[&str] = &[
    "acquire",
    "add",
    "append",
    "available",
    "await",
    "cancel",
    "clear",
    "clone",
    "close",
    "compare",
    "compute",
    "contains",
    "countDown",
    "decrement",
    "drain",
    "entrySet",
    "execute",
    "flush",
    "forEach",
    "fork",
    "get",
    "hashCode",
    "increment",
    "interrupt",
    "invoke",
    "isAlive",
    "isCancelled",
    "isDone",
    "isEmpty",
    "isInterrupted",
    "iterator",
    "join",
    "keySet",
    "lazySet",
    "lock",
    "merge",
    "offer",
    "peek",
    "poll",
    "pop",
    "print",
    "push",
    "put",
    "read",
    "release",
    "remove",
    "replace",
    "schedule",
    "set",
    "size",
    "stream",
    "submit",
    "take",
    "toArray",
    "tryAcquire",
    "tryLock",
    "unlock",
    "updateAndGet",
    "values",
    "write",
];
/// Of the names that start with `get` or `set`, only these; the rest are the program's own accessors.
const INHERITED_ACCESSORS: &[&str] = &[
    "get",
    "getAnd",
    "getCount",
    "getFirst",
    "getLast",
    "getOrDefault",
    "getProperty",
    "getState",
    "set",
    "setProperty",
    "setState",
];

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
        (OBJECT, ..) if name != "hashCode" && name != "clone" => return None,
        _ if may_be_jdk(owner)
            && !INERT.iter().any(|inert| owner.starts_with(inert))
            && !owner.ends_with("Exception") =>
        {
            CallKind::Receiver
        }
        _ if !is_jdk(owner) && may_be_inherited(name) => CallKind::Receiver,
        _ => return None,
    })
}

fn is_task(owner: &str) -> bool {
    ["java/lang/Runnable", "java/util/concurrent/Callable", "java/util/concurrent/ForkJoinTask", "java/util/TimerTask"]
        .contains(&owner)
}

fn may_be_inherited(name: &str) -> bool {
    if name.starts_with("get") || name.starts_with("set") {
        return name.starts_with("getAnd") || INHERITED_ACCESSORS.contains(&name);
    }
    INHERITED.iter().any(|start| name.starts_with(start))
}

/// The method that stands for what a JDK method does to a collection that it is given as its first argument.
pub(super) fn use_of_argument(call: &MemberRef) -> Option<&'static str> {
    const COLLECTIONS: [&str; 5] =
        ["(Ljava/util/Collection;", "(Ljava/util/List;", "(Ljava/util/Map;", "(Ljava/util/Set;", "(Ljava/util/Sorted"];
    if !call.owner.starts_with("java/util/") || !COLLECTIONS.iter().any(|start| call.descriptor.starts_with(start)) {
        return None;
    }
    match (call.owner.as_str(), call.name.as_str()) {
        ("java/util/Collections", "sort" | "reverse" | "shuffle" | "swap" | "fill" | "rotate" | "addAll" | "copy") => {
            Some("sort")
        }
        ("java/util/Collections", "max" | "min" | "binarySearch" | "frequency") => Some("size"),
        ("java/util/Collections", _) => None,
        (_, "drainTo") => Some("addAll"),
        _ => Some("size"),
    }
}
