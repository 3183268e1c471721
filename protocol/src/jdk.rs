//! Which of the JDK's classes have a model, and which hand nothing over. All others have their synchronisation traced.

use crate::java::constants;

constants! {
    /// The classes of each model, between spaces. A name that starts with a dot is in the package of the one before.
    model as ModelledClasses {
        /// Exclusive locks.
        LOCK: str = "java.util.concurrent.locks.ReentrantLock .ReentrantReadWriteLock$WriteLock \
            .StampedLock$WriteLockView";
        /// Shared locks.
        READ_LOCK: str = "java.util.concurrent.locks.ReentrantReadWriteLock$ReadLock .StampedLock$ReadLockView";
        /// Both, by stamps.
        STAMPED_LOCK: str = "java.util.concurrent.locks.StampedLock";
        /// What the program builds its own locks on.
        SYNCHRONIZER: str = "java.util.concurrent.locks.AbstractQueuedSynchronizer .AbstractQueuedLongSynchronizer";
        /// A counter that only falls.
        LATCH: str = "java.util.concurrent.CountDownLatch";
        /// A counter.
        SEMAPHORE: str = "java.util.concurrent.Semaphore";
        /// One volatile variable.
        ATOMIC: str = "java.util.concurrent.atomic.AtomicBoolean .AtomicInteger .AtomicLong .AtomicReference \
            .AtomicStampedReference .AtomicMarkableReference";
        /// An array of those.
        ATOMIC_ARRAY: str = "java.util.concurrent.atomic.AtomicIntegerArray .AtomicLongArray .AtomicReferenceArray";
        /// A way to a volatile field.
        FIELD_UPDATER: str = "java.util.concurrent.atomic.AtomicIntegerFieldUpdater .AtomicLongFieldUpdater \
            .AtomicReferenceFieldUpdater";
        /// A way to any variable.
        VAR_HANDLE: str = "java.lang.invoke.VarHandle";
        /// Likewise.
        UNSAFE: str = "sun.misc.Unsafe jdk.internal.misc.Unsafe";
        /// A way to a field.
        REFLECTED_FIELD: str = "java.lang.reflect.Field";
        /// Additions commute.
        ADDER: str = "java.util.concurrent.atomic.Striped64";
        /// Arrivals commute.
        PHASER: str = "java.util.concurrent.Phaser";
        /// Whoever looks follows its completion.
        FUTURE: str = "java.util.concurrent.FutureTask";
        /// Its inside is traced, but only the model knows that a thread waits for it.
        PROMISE: str = "java.util.concurrent.CompletableFuture";
        /// A variable for each key.
        MAP: str = "java.util.concurrent.ConcurrentHashMap";
        /// Likewise.
        KEY_SET: str = "java.util.concurrent.ConcurrentHashMap$KeySetView";
        /// A take follows its own element's put.
        QUEUE: str = "java.util.concurrent.LinkedBlockingQueue .ArrayBlockingQueue";
        /// Likewise, with no lock inside.
        LOCK_FREE_QUEUE: str = "java.util.concurrent.ConcurrentLinkedQueue";
        /// The views and iterators of those.
        CONCURRENT_VIEW: str = "java.util.concurrent.ConcurrentHashMap$CollectionView \
            .ConcurrentHashMap$BaseIterator .LinkedBlockingQueue$Itr .ArrayBlockingQueue$Itr .ConcurrentLinkedQueue$Itr";
        /// One volatile variable.
        CONCURRENT_CONTAINER: str = "java.util.concurrent.CopyOnWriteArrayList .CopyOnWriteArraySet \
            .ConcurrentSkipListMap .ConcurrentSkipListSet .ConcurrentLinkedDeque";
        /// Objects with no synchronisation of their own.
        CONTAINER: str = "java.util.ArrayList .LinkedList .ArrayDeque .PriorityQueue .HashMap .LinkedHashMap .TreeMap \
            .IdentityHashMap .WeakHashMap .EnumMap .HashSet .TreeSet .EnumSet .BitSet .Arrays$ArrayList .Calendar .Date \
            .Formatter .StringJoiner .Scanner .SplittableRandom .Collections$UnmodifiableCollection \
            .Collections$UnmodifiableMap .Collections$SetFromMap java.util.regex.Matcher java.lang.StringBuilder \
            java.nio.Buffer java.text.Format java.security.MessageDigest";
        /// Such objects under a monitor.
        SYNCHRONIZED_CONTAINER: str = "java.util.Vector .Hashtable .Collections$SynchronizedCollection \
            .Collections$SynchronizedMap java.lang.StringBuffer";
        /// Joins and interrupts.
        THREAD: str = "java.lang.Thread";
        /// Shutdown hooks and the exit.
        RUNTIME: str = "java.lang.Runtime";
        /// Where a task was submitted.
        EXECUTOR: str = "java.util.concurrent.AbstractExecutorService .Executors$DelegatedExecutorService \
            .ThreadPerTaskExecutor .ForkJoinTask .ExecutorCompletionService java.util.Timer";
        /// Their calls are steps that a plan can name, whatever happens inside.
        STREAM: str = "java.io.InputStream .OutputStream .Reader .Writer .File .RandomAccessFile java.net.Socket \
            .ServerSocket .DatagramSocket java.nio.channels.Selector java.nio.channels.spi.AbstractInterruptibleChannel \
            java.util.logging.Logger";
        /// What it gives comes after all that any thread has done.
        REFERENCE_QUEUE: str = "java.lang.ref.ReferenceQueue";
        /// Its numbers are inputs.
        SECURE_RANDOM: str = "java.security.SecureRandom";
        /// Exceptions to the above, and to [`SELF_CONTAINED`](super::SELF_CONTAINED).
        UNKNOWN: str = "java.text.ChoiceFormat .ListFormat java.time.format.DateTimeFormatter$ClassicFormat \
            java.io.ByteArrayOutputStream .ByteArrayInputStream .StringWriter .StringReader .CharArrayWriter \
            .CharArrayReader java.util.Random";
    }
}

/// How the names of the classes start whose own synchronisation hands nothing of the program's over: values, the JDK's
/// caches of values, class loading and linking, and the insides of locks. Tracing it would only hide races.
pub const SELF_CONTAINED: &[&str] = &[
    "com/sun/crypto/",
    "java/io/File$",
    "java/io/ObjectStreamClass",
    "java/io/ClassCache",
    "java/lang/",
    "java/math/",
    "java/net/UR",
    "java/nio/Bits",
    "java/nio/charset/",
    "java/security/",
    "java/text/",
    "java/time/",
    "java/util/Abstract",
    "java/util/Arrays",
    "java/util/Collections",
    "java/util/Comparator",
    "java/util/Currency",
    "java/util/ImmutableCollections",
    "java/util/KeyValueHolder",
    "java/util/Locale",
    "java/util/Map$",
    "java/util/Objects",
    "java/util/Optional",
    "java/util/Random",
    "java/util/ResourceBundle",
    "java/util/ServiceLoader",
    "java/util/TimeZone",
    "java/util/UUID",
    "java/util/concurrent/Callable",
    "java/util/concurrent/ThreadLocalRandom",
    "java/util/concurrent/TimeUnit",
    "java/util/concurrent/atomic/",
    "java/util/concurrent/locks/",
    "java/util/function/",
    "java/util/jar/",
    "java/util/logging/Level",
    "java/util/logging/LogRecord",
    "java/util/regex/",
    "java/util/zip/ZipFile",
    "jdk/internal/",
    "sun/instrument/",
    "sun/invoke/",
    "sun/launcher/",
    "sun/misc/",
    "sun/net/www/protocol/jar/",
    "sun/nio/ch/NativeThread",
    "sun/nio/ch/Poller",
    "sun/nio/ch/Util",
    "sun/nio/cs/",
    "sun/nio/fs/UnixPath",
    "sun/reflect/",
    "sun/security/",
    "sun/text/",
    "sun/util/",
];

/// Those among them that do hand something over.
const EXCEPTIONS: &[&str] = &[
    "java/lang/ProcessImpl",
    "java/lang/StringBuffer",
    "java/util/Collections$SetFromMap",
    "java/util/Collections$Synchronized",
    "jdk/internal/misc/InternalLock",
    "jdk/internal/net/http/",
    "sun/security/ssl/",
];

/// Whether the JDK's class of this internal name is [`SELF_CONTAINED`].
pub fn is_self_contained(class: &str) -> bool {
    let is_buffer = class.starts_with("java/nio/") && class.contains("Buffer");
    SELF_CONTAINED.iter().any(|start| class.starts_with(start)) && !hands_over(class) || is_buffer
}

/// Whether a class is traced, whatever its package and its model say.
pub fn hands_over(class: &str) -> bool {
    EXCEPTIONS.iter().any(|start| class.starts_with(start))
}

/// The internal names of a model's classes.
pub fn classes_of(model: &str) -> impl Iterator<Item = String> {
    model.split(' ').scan("", |package, name| {
        let (own, simple) = name.rsplit_once('.')?;
        *package = if own.is_empty() { package } else { own };
        Some(format!("{package}.{simple}").replace('.', "/"))
    })
}

/// Those of every model.
pub fn modelled_classes() -> impl Iterator<Item = String> {
    model::JAVA.texts().flat_map(classes_of)
}
