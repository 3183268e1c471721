//! The few changes to JDK classes that are not traced.

use racewit_classfile::{Error, Snippet, Type, access, opcode};

use super::editor::{ClassEditor, MethodEditor};
use super::{calls, indirect};
use crate::runtime::{CLASS_FIELDS, Hook, THREAD_FIELDS, jdk_hooks};
use crate::sites::traits;
use racewit_protocol::Family;

#[derive(Clone, Copy)]
enum Patch {
    /// What the method does is not the program's behaviour.
    Hide,
    /// The method is a modelled call, whoever calls it.
    Model,
    /// The method is a modelled call when the program calls it indirectly.
    Indirect,
    /// Its start is a modelled call that ends at once.
    ModelStart,
    /// It starts by calling this hook with its site.
    Step(Hook),
    /// It starts its receiver, a thread.
    Fork,
    /// Its call to this method starts the thread, or ends the current one.
    ForkAt(&'static str),
    EndAt(&'static str),
    /// It starts by handing its first parameter to this hook.
    Tell(Hook, Type),
    /// It ends by handing its receiver to this hook.
    TellAtReturn(Hook),
    /// A modelled call takes effect as it begins, as it returns its result, or where it calls this method.
    PointAtEntry(Family),
    PointAtReturn(Family),
    PointAt(&'static str, Family),
    /// A modelled call takes effect where it has taken a monitor.
    PointInMonitors,
    /// The results of its calls to these methods are inputs.
    Inputs(&'static [&'static str]),
    /// Its call to this method, which gives a `long`, always gives the same.
    Pinned(&'static str),
    /// Its own result is an input.
    InputResult,
    /// Its call to this method runs a task.
    TaskAt(&'static str),
    /// It returns a class that it may have initialised, or what its receiver's initialiser has made.
    Initialises,
    /// It filters fields for reflection.
    FilterFields,
    /// It starts a process, with the environment that is its second parameter.
    StartsProcess,
}

use Patch::*;

const THREAD: &str = "java/lang/Thread";
const VIRTUAL_THREAD: &str = "java/lang/VirtualThread";
const FUTURE: &str = "java/util/concurrent/FutureTask";
const MAP: &str = "java/util/concurrent/ConcurrentHashMap";
const LINKED_QUEUE: &str = "java/util/concurrent/LinkedBlockingQueue";
const ARRAY_QUEUE: &str = "java/util/concurrent/ArrayBlockingQueue";
const PINNED: i64 = 1_234_567_890_123;
const CLOCKS: &[&str] = &["currentTimeMillis", "nanoTime"];

/// A class, a method's name with its descriptor, and the patch. A final `*` matches any rest.
const PATCHES: &[(&str, &str, Patch)] = &[
    ("java/lang/ClassLoader", "loadClass(Ljava/lang/String;)*", Hide),
    ("java/lang/invoke/MethodHandleNatives", "link*", Hide),
    ("java/lang/invoke/MethodHandleNatives", "findMethodHandleType*", Hide),
    ("sun/instrument/InstrumentationImpl", "transform*", Hide),
    ("jdk/internal/reflect/Reflection", "filterFields*", FilterFields),
    ("java/lang/Class", "forName(*", Initialises),
    ("java/lang/Class", "getEnumConstantsShared*", Initialises),
    ("java/lang/Class", "enumConstantDirectory*", Initialises),
    ("java/lang/ApplicationShutdownHooks", "runHooks*", Step(jdk_hooks::BEFORE_SHUTDOWN_HOOKS)),
    ("java/lang/NullPointerException", "<init>()V", TellAtReturn(jdk_hooks::NULL_POINTER)),
    ("java/lang/Runtime", "exit(I)V", Tell(jdk_hooks::EXITS, Type::Int)),
    ("java/lang/Runtime", "halt(I)V", Tell(jdk_hooks::EXITS, Type::Int)),
    ("java/lang/ProcessImpl", "start([Ljava/lang/String;Ljava/util/Map;*", StartsProcess),
    (THREAD, "start*", ForkAt("start0")),
    (THREAD, "exit()V", Step(jdk_hooks::END_THREAD)),
    (THREAD, "interrupt()V", Model),
    (THREAD, "dispatchUncaughtException*", Tell(jdk_hooks::UNCAUGHT, Type::Reference)),
    (VIRTUAL_THREAD, "start(Ljdk*", Fork),
    (VIRTUAL_THREAD, "run(Ljava/lang/Runnable;)V", EndAt("popAll")),
    (VIRTUAL_THREAD, "interrupt()V", Model),
    // Its scheduler is a ForkJoinPool, whose work for it orders nothing in the program.
    (VIRTUAL_THREAD, "start(Ljdk*", Hide),
    (VIRTUAL_THREAD, "<clinit>*", Hide),
    (VIRTUAL_THREAD, "interrupt()V", Hide),
    (VIRTUAL_THREAD, "park*", Hide),
    (VIRTUAL_THREAD, "unpark*", Hide),
    (VIRTUAL_THREAD, "tryYield*", Hide),
    (VIRTUAL_THREAD, "cancelTimeoutTask*", Hide),
    (VIRTUAL_THREAD, "submitRunContinuation*", Hide),
    ("sun/nio/ch/Poller", "<clinit>*", Hide),
    ("java/lang/ProcessHandleImpl", "completion*", Hide),
    (FUTURE, "set(*", Model),
    (FUTURE, "setException*", Model),
    (FUTURE, "run*", ModelStart),
    (FUTURE, "run*", TaskAt("call")),
    (MAP, "spread*", Tell(jdk_hooks::HASHED, Type::Int)),
    (MAP, "compute*", PointAt("apply", Family::Map)),
    (MAP, "merge*", PointAt("apply", Family::Map)),
    (LINKED_QUEUE, "enqueue*", PointAtEntry(Family::Queue)),
    (LINKED_QUEUE, "dequeue*", PointAtReturn(Family::Queue)),
    (ARRAY_QUEUE, "enqueue*", PointAtEntry(Family::Queue)),
    (ARRAY_QUEUE, "dequeue*", PointAtReturn(Family::Queue)),
    (THREAD, "join*", Indirect),
    (THREAD, "isAlive*", Indirect),
    (FUTURE, "get*", Indirect),
    (FUTURE, "isDone*", Indirect),
    (MAP, "get*", Indirect),
    (MAP, "put*", Indirect),
    (MAP, "co*", Indirect),
    (MAP, "re*", Indirect),
    (MAP, "merge*", Indirect),
    (LINKED_QUEUE, "*", Indirect),
    (ARRAY_QUEUE, "*", Indirect),
    ("java/util/concurrent/ConcurrentLinkedQueue", "*", Indirect),
    ("java/util/concurrent/CountDownLatch", "*", Indirect),
    ("java/util/concurrent/Semaphore", "*", Indirect),
    ("java/util/concurrent/atomic/AtomicBoolean", "*", Indirect),
    ("java/util/concurrent/atomic/AtomicInteger", "*", Indirect),
    ("java/util/concurrent/atomic/AtomicLong", "*", Indirect),
    ("java/util/concurrent/atomic/AtomicReference", "*", Indirect),
    ("java/util/concurrent/locks/Reentrant*", "lock*", Indirect),
    ("java/util/concurrent/locks/Reentrant*", "tryLock*", Indirect),
    ("java/util/concurrent/locks/Reentrant*", "unlock*", Indirect),
    ("java/lang/StringBuffer", "*", PointInMonitors),
    ("java/util/Collections$Synchronized*", "*", PointInMonitors),
    ("java/util/Hashtable*", "*", PointInMonitors),
    ("java/util/Properties", "*", PointInMonitors),
    ("java/util/Stack", "*", PointInMonitors),
    ("java/util/Vector*", "*", PointInMonitors),
    // The order of `Set.of` and `Map.of` is drawn before any hook can run.
    ("java/util/ImmutableCollections", "<clinit>*", Pinned("nanoTime")),
    ("java/util/Random", "<init>()V", Inputs(&["seedUniquifier", "nanoTime"])),
    ("java/util/SplittableRandom", "<init>()V", Inputs(&["getAndAdd"])),
    ("java/util/concurrent/ThreadLocalRandom", "nextSeed()J", InputResult),
    ("java/util/Date", "<init>()V", Inputs(CLOCKS)),
    ("java/util/GregorianCalendar", "<init>*", Inputs(CLOCKS)),
    ("java/time/Clock$SystemClock", "millis*", Inputs(CLOCKS)),
    ("java/time/Clock", "currentInstant*", InputResult),
];

/// The classes that get a field for the agent's state of a thread and of a class, with its name and type.
const WITH_STATE: [[&str; 3]; 2] = [THREAD_FIELDS, CLASS_FIELDS];
/// The modelled classes that get a field for their shadows, which is faster than the table.
const WITH_SHADOW: &[&str] = &[
    THREAD,
    FUTURE,
    "java/lang/AbstractStringBuilder",
    "java/nio/Buffer",
    "java/util/AbstractCollection",
    "java/util/AbstractMap",
    "java/util/SplittableRandom",
    "java/util/concurrent/Phaser",
    "java/util/concurrent/atomic/AtomicBoolean",
    "java/util/concurrent/atomic/AtomicInteger",
    "java/util/concurrent/atomic/AtomicLong",
    "java/util/concurrent/atomic/AtomicReference",
    "java/util/concurrent/locks/AbstractOwnableSynchronizer",
];

pub(super) fn concern(class: &str) -> bool {
    WITH_STATE.iter().any(|&[name, ..]| name == class)
        || WITH_SHADOW.contains(&class)
        || PATCHES.iter().any(|(pattern, ..)| matches(pattern, class))
}

pub(super) fn apply(editor: &mut ClassEditor<'_>) -> Result<(), Error> {
    let class = editor.class.name().to_owned();
    if let Some([_, field, state]) = WITH_STATE.iter().find(|[name, ..]| *name == class) {
        editor.class.add_field(access::TRANSIENT | access::SYNTHETIC, field, state)?;
    }
    if WITH_SHADOW.contains(&class.as_str()) {
        editor.add_shadow_field()?;
    }
    let own: Vec<_> = PATCHES.iter().filter(|(pattern, ..)| matches(pattern, &class)).collect();
    for index in 0..editor.class.methods().len() {
        let member = &editor.class.methods()[index];
        let signature = format!("{}{}", member.name, member.descriptor);
        let patches: Vec<Patch> =
            own.iter().filter(|(_, pattern, _)| matches(pattern, &signature)).map(|row| row.2).collect();
        if !patches.is_empty()
            && let Some(code) = editor.class.code(index)?
        {
            editor.edit(index, &code, |method| patches.into_iter().try_for_each(|patch| patch.apply(method)))?;
        }
    }
    Ok(())
}

fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
}

impl Patch {
    fn apply(self, method: &mut MethodEditor<'_, '_>) -> Result<(), Error> {
        let (null, this) = (Snippet::new().op(opcode::ACONST_NULL), method.this_or_null());
        let first_parameter = u16::from(!method.is(access::STATIC));
        match self {
            Hide => method.hide(),
            Indirect => indirect::model(method)?,
            Model | ModelStart => {
                let site = method.own_site(0, "inside", traits::INSIDE | traits::SUPER);
                let (enter, exit) = (jdk_hooks::ENTER.call(this.append(site.clone())), jdk_hooks::EXIT.call(site));
                match self {
                    Model => method.bracket(enter, exit),
                    _ => method.splice.at_entry(enter.append(exit)),
                }
            }
            Step(hook) => {
                let site = method.own_site(0, hook.name, 0);
                method.splice.at_entry(hook.call(site));
            }
            Fork => {
                let site = method.own_site(0, "fork", 0);
                method.splice.at_entry(jdk_hooks::FORK.call(this.append(site)));
            }
            Tell(hook, kind) => {
                method.splice.at_entry(hook.call(Snippet::new().load(kind, first_parameter)));
            }
            PointAtEntry(family) => method.splice.at_entry(point(null, family)),
            PointInMonitors if method.is(access::SYNCHRONIZED) => {
                method.splice.at_entry(point(this, Family::Container))
            }
            StartsProcess => {
                let arguments = Snippet::new().load(Type::Reference, 0).load(Type::Reference, 1);
                let changed = jdk_hooks::CHILD_ENVIRONMENT.call(arguments);
                method.splice.at_entry(changed.store(Type::Reference, 1));
            }
            FilterFields => {
                let fields = jdk_hooks::WITHOUT_OURS.call(Snippet::new().load(Type::Reference, 1));
                method.splice.at_entry(fields.store(Type::Reference, 1));
            }
            _ => (0..method.code.instructions().len()).try_for_each(|index| self.apply_at(method, index))?,
        }
        Ok(())
    }

    fn apply_at(self, method: &mut MethodEditor<'_, '_>, index: usize) -> Result<(), Error> {
        let instruction = method.code.instructions()[index];
        let copy = Snippet::new().op(opcode::DUP);
        match (self, instruction.opcode) {
            (PointAtReturn(family), opcode::ARETURN) => method.splice.before(index, point(copy, family)),
            (Initialises, opcode::ARETURN) => {
                let class = if method.is(access::STATIC) { copy } else { method.this_or_null() };
                let site = method.own_site(index, "use", 0);
                method.splice.before(index, jdk_hooks::INITIALISED.call(class.append(site)));
            }
            (TellAtReturn(hook), opcode::RETURN) => {
                method.splice.before(index, hook.call(method.this_or_null()));
            }
            (PointInMonitors, opcode::MONITORENTER) => {
                method.splice.before(index, copy);
                method.splice.after_in_next_range(index, point(Snippet::new(), Family::Container));
            }
            (InputResult, opcode::LRETURN | opcode::ARETURN) => {
                let site = method.own_site(index, "input", 0);
                method.splice.before(index, calls::pass_input(site, &method.member.descriptor));
            }
            (_, opcode::INVOKEVIRTUAL..=opcode::INVOKEINTERFACE) => {
                let call = method.class.class.member_ref(instruction.operand as u16)?;
                match self {
                    ForkAt(name) if call.name == name => {
                        let site = method.own_site(index, "fork", 0);
                        method.splice.before(index, jdk_hooks::FORK.call(copy.append(site)));
                    }
                    EndAt(name) if call.name == name => {
                        let site = method.own_site(index, "end", 0);
                        method.splice.before(index, jdk_hooks::END_THREAD.call(site));
                    }
                    PointAt(name, family) if call.name == name => {
                        method.splice.before(index, point(Snippet::new().op(opcode::ACONST_NULL), family));
                    }
                    Inputs(names) if names.contains(&call.name.as_str()) => calls::feed_back(method, index, &call),
                    Pinned(name) if call.name == name => {
                        method.splice.after(index, Snippet::new().op(opcode::POP2).long(PINNED));
                    }
                    TaskAt(name) if call.name == name => calls::announce_task(method, index),
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn point(subject: Snippet, family: Family) -> Snippet {
    jdk_hooks::POINT.call(subject.int(family as i32))
}
