//! The changes to particular methods of the JDK.

use racewit_classfile::{Error, Member, Snippet, Type, access, opcode};

use super::editor::{ClassEditor, MethodEditor};
use super::{calls, indirect};
use crate::runtime::{CLASS_FIELDS, Hook, THREAD_FIELDS, jdk_hooks};
use crate::sites::traits;
use racewit_protocol::Family;

#[derive(Clone, Copy)]
enum Patch {
    /// What the method does is not the program's behaviour.
    Hide,
    /// Nor is its call to this method.
    HideCall(&'static str),
    /// Its call to this method is, even where the method itself is hidden.
    ShowCall(&'static str),
    /// It is not the program's behaviour if its receiver is the JVM's standard output or error.
    HideIfConsole,
    /// Its call to this method comes once the collector has found an object dead.
    CollectedAt(&'static str),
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
const POOL: &str = "java/util/concurrent/ThreadPoolExecutor";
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
    (VIRTUAL_THREAD, "interrupt()V", Hide),
    (VIRTUAL_THREAD, "park*", Hide),
    (VIRTUAL_THREAD, "unpark*", Hide),
    (VIRTUAL_THREAD, "tryYield*", Hide),
    (VIRTUAL_THREAD, "submitRunContinuation*", Hide),
    ("jdk/internal/misc/Blocker", "begin*", Hide),
    ("jdk/internal/misc/Blocker", "end*", Hide),
    ("java/lang/ProcessHandleImpl", "completion*", Hide),
    ("java/io/PrintStream", "write*", HideIfConsole),
    ("java/io/PrintStream", "newLine*", HideIfConsole),
    ("java/io/PrintStream", "flush*", HideIfConsole),
    ("java/util/logging/ConsoleHandler", "publish*", Hide),
    ("jdk/internal/ref/CleanerImpl", "run()V", CollectedAt("clean")),
    // These look at workers, but wait for none. So what a worker has done by then is not ordered by it.
    (POOL, "shutdown()V", HideCall("interruptIdleWorkers")),
    (POOL, "shutdown*", HideCall("tryTerminate")),
    (POOL, "runWorker*", HideCall("get")),
    (POOL, "tryTerminate*", ShowCall("terminated")),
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
    (MAP, "*", Indirect),
    (LINKED_QUEUE, "*", Indirect),
    (ARRAY_QUEUE, "*", Indirect),
    ("java/util/concurrent/ConcurrentHashMap$KeySetView", "*", Indirect),
    ("java/util/concurrent/ConcurrentLinkedDeque", "*", Indirect),
    ("java/util/concurrent/ConcurrentLinkedQueue", "*", Indirect),
    ("java/util/concurrent/ConcurrentSkipListMap", "*", Indirect),
    ("java/util/concurrent/ConcurrentSkipListSet", "*", Indirect),
    ("java/util/concurrent/CopyOnWriteArrayList", "*", Indirect),
    ("java/util/concurrent/CopyOnWriteArraySet", "*", Indirect),
    ("java/util/concurrent/CountDownLatch", "*", Indirect),
    ("java/util/concurrent/Semaphore", "*", Indirect),
    ("java/util/concurrent/atomic/Atomic*", "*", Indirect),
    ("java/util/concurrent/atomic/Double*", "*", Indirect),
    ("java/util/concurrent/atomic/Long*", "*", Indirect),
    ("java/util/concurrent/locks/StampedLock", "*", Indirect),
    ("java/util/concurrent/locks/Reentrant*", "lock*", Indirect),
    ("java/util/concurrent/locks/Reentrant*", "tryLock*", Indirect),
    ("java/util/concurrent/locks/Reentrant*", "unlock*", Indirect),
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

/// Adds the fields that the class is to get.
pub(super) fn add_fields(editor: &mut ClassEditor<'_>, wants_shadow: bool) -> Result<(), Error> {
    let class = editor.class.name().to_owned();
    if let Some([_, field, state]) = WITH_STATE.iter().find(|[name, ..]| *name == class) {
        editor.class.add_field(access::TRANSIENT | access::SYNTHETIC, field, state)?;
    }
    if wants_shadow || WITH_SHADOW.contains(&class.as_str()) {
        super::fields::add_shadow(&mut editor.class)
    } else {
        Ok(())
    }
}

/// One class's patches, each with whether it has found its place.
pub(super) struct Patches(Vec<(&'static (&'static str, &'static str, Patch), bool)>);

impl Patches {
    pub fn of(editor: &ClassEditor<'_>) -> Self {
        let own = PATCHES.iter().filter(|row| editor.treatment.is_of_jdk() && matches(row.0, editor.class.name()));
        Self(own.map(|row| (row, row.0.ends_with('*'))).collect())
    }

    pub fn concern(&self, member: &Member) -> bool {
        self.0.iter().any(|(row, _)| matches(row.1, &[member.name.as_str(), &member.descriptor].concat()))
    }

    /// Patches a method, so that what `inner` adds to it lies inside.
    pub fn around(
        &mut self,
        method: &mut MethodEditor<'_, '_>,
        inner: impl FnOnce(&mut MethodEditor<'_, '_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for (row, is_placed) in &mut self.0 {
            if matches(row.1, &[method.member.name.as_str(), &method.member.descriptor].concat()) {
                *is_placed |= row.2.apply(method)?;
            }
        }
        inner(method)
    }

    pub fn report_unmatched(&self, editor: &mut ClassEditor<'_>) {
        let sentence = |(class, method, _): &(&str, &str, _)| {
            let (class, method) = (class.replace('/', "."), method.split(['(', '*']).next().unwrap_or_default());
            format!("this JDK's {class}.{method} is not as racewit expects, so findings near it may be missed or false")
        };
        editor.omissions.extend(self.0.iter().filter(|(_, is_placed)| !is_placed).map(|(row, _)| sentence(row)));
    }
}

fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
}

impl Patch {
    /// Gives whether the method has a place for it.
    fn apply(self, method: &mut MethodEditor<'_, '_>) -> Result<bool, Error> {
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
            HideIfConsole => {
                method.bracket(jdk_hooks::ENTER_STREAM.call(this), jdk_hooks::LEAVE_STREAM.call(Snippet::new()))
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
            _ => {
                let mut indices = 0..method.code.instructions().len();
                return indices.try_fold(false, |is_placed, index| Ok(self.apply_at(method, index)? || is_placed));
            }
        }
        Ok(true)
    }

    fn apply_at(self, method: &mut MethodEditor<'_, '_>, index: usize) -> Result<bool, Error> {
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
                    HideCall(name) | ShowCall(name) if call.name == name => {
                        let [before, after] = match self {
                            HideCall(_) => [jdk_hooks::HIDE, jdk_hooks::SHOW],
                            _ => [jdk_hooks::SUSPEND_HIDING, jdk_hooks::RESUME_HIDING],
                        };
                        method.splice.before(index, before.call(Snippet::new()));
                        method.splice.after(index, after.call(Snippet::new()));
                    }
                    CollectedAt(name) if call.name == name => {
                        let site = method.own_site(index, "collected", 0);
                        method.splice.before(index, jdk_hooks::COLLECTED.call(site));
                    }
                    _ => return Ok(false),
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn point(subject: Snippet, family: Family) -> Snippet {
    jdk_hooks::POINT.call(subject.int(family as i32))
}
