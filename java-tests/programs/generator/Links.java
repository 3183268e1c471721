import java.util.ArrayList;
import java.util.Collections;
import java.util.Hashtable;
import java.util.List;
import java.util.Properties;
import java.util.Stack;
import java.util.Vector;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** The hand-offs, in families that are equally likely. */
final class Links {
    private static final List<Link> OTHERS = List.of(
            new Link("new Support.Pipe()", "$.out.write(1); $.out.flush()", "$.in.read()"),
            new Link("java.nio.channels.Pipe.open()", "$.sink().write(java.nio.ByteBuffer.allocate(1))",
                    "$.source().read(java.nio.ByteBuffer.allocate(1))"),
            new Link("new Support.Connection()", "$.near.getOutputStream().write(1)", "$.far.getInputStream().read()"),
            new Link("Support.file()", "java.nio.file.Files.writeString($, \"t\")",
                    "Support.until(() -> $.toFile().length() > 0)"),
            new Link("Support.file()", "java.nio.file.Files.delete($)",
                    "Support.until(() -> java.nio.file.Files.notExists($))"),
            new Link("new java.io.ByteArrayOutputStream()", "$.write(1)", "Support.until(() -> $.size() > 0)"),
            new Link("new java.io.StringWriter()", "new java.io.PrintWriter($).print(1)",
                    "Support.until(() -> !$.toString().isEmpty())"),
            new Link("\"key\" + System.nanoTime()", "System.setProperty($, \"t\")",
                    "Support.until(() -> System.getProperty($) != null)"),
            new Link("new java.beans.PropertyChangeSupport(\"t\")", "$.addPropertyChangeListener(event -> { })",
                    "Support.until(() -> $.hasListeners(null))"),
            new Link("java.util.logging.Logger.getAnonymousLogger()", "$.setFilter(record -> true)",
                    "Support.until(() -> $.getFilter() != null)"),
            new Link("new FutureTask<>(() -> 1)", "$.run()", "$.get()"),
            new Link("new FutureTask<>(() -> 1)", "new Thread($).start()", "Support.until($::isDone)"),
            new Link("new FutureTask<>(() -> 1)", "{ var pool = Executors.newCachedThreadPool(); pool.execute($); "
                    + "pool.shutdown(); }", "$.get()"),
            new Link("Executors.newSingleThreadExecutor()", "$.shutdown()", "$.awaitTermination(1, TimeUnit.DAYS)"),
            new Link("new Phaser(1)", "$.arrive()", "$.awaitAdvance(0)"),
            new Link("new CompletableFuture<Object>()", "$.completeAsync(() -> 1)", "$.thenApply(x -> x).join()"));

    private Links() {
    }

    static List<List<Link>> all() {
        List<List<Link>> families = new ArrayList<>(Collections.nCopies(4, OTHERS));
        families.addAll(List.of(
                of("ArrayBlockingQueue<Object>(4)", () -> new ArrayBlockingQueue<>(4)),
                of("LinkedBlockingQueue<Object>()", LinkedBlockingQueue::new),
                of("LinkedBlockingDeque<Object>()", LinkedBlockingDeque::new),
                of("LinkedTransferQueue<Object>()", LinkedTransferQueue::new),
                of("PriorityBlockingQueue<Object>()", PriorityBlockingQueue::new),
                of("ConcurrentLinkedQueue<Object>()", ConcurrentLinkedQueue::new),
                of("ConcurrentLinkedDeque<Object>()", ConcurrentLinkedDeque::new),
                of("ConcurrentHashMap<Object, Object>()", ConcurrentHashMap::new),
                of("ConcurrentSkipListMap<Object, Object>()", ConcurrentSkipListMap::new),
                of("ConcurrentSkipListSet<Object>()", ConcurrentSkipListSet::new),
                of("CopyOnWriteArrayList<Object>()", CopyOnWriteArrayList::new),
                of("CopyOnWriteArraySet<Object>()", CopyOnWriteArraySet::new),
                of("Vector<Object>()", Vector::new),
                of("Stack<Object>()", Stack::new),
                of("Hashtable<Object, Object>()", Hashtable::new),
                of("Properties()", Properties::new),
                of("StringBuffer()", StringBuffer::new),
                of("AtomicBoolean()", AtomicBoolean::new),
                of("AtomicInteger()", AtomicInteger::new),
                of("AtomicLong()", AtomicLong::new),
                of("AtomicIntegerArray(2)", () -> new AtomicIntegerArray(2)),
                of("AtomicReference<Object>()", AtomicReference::new),
                of("LongAdder()", LongAdder::new),
                of("CountDownLatch(1)", () -> new CountDownLatch(1)),
                of("Semaphore(0)", () -> new Semaphore(0)),
                of("CompletableFuture<Object>()", CompletableFuture::new),
                Probe.links("ConcurrentHashMap.newKeySet()", java.util.Set.class, ConcurrentHashMap::newKeySet),
                Probe.links("Collections.newSetFromMap(new ConcurrentHashMap<>())", java.util.Set.class,
                        () -> Collections.newSetFromMap(new ConcurrentHashMap<>())),
                Probe.links("Collections.checkedMap(new ConcurrentHashMap<>(), Object.class, Object.class)",
                        java.util.Map.class,
                        () -> Collections.checkedMap(new ConcurrentHashMap<>(), Object.class, Object.class)),
                Probe.links("Collections.synchronizedList(new ArrayList<>())", List.class,
                        () -> Collections.synchronizedList(new ArrayList<>())),
                Probe.links("Collections.synchronizedMap(new TreeMap<>())", java.util.Map.class,
                        () -> Collections.synchronizedMap(new java.util.TreeMap<>()))));
        return families;
    }

    /** The links through a class, and through a subclass of it. */
    private static List<Link> of(String constructor, Supplier<Object> fresh) {
        Class<?> type = fresh.get().getClass();
        List<Link> links = Probe.links("new " + constructor, type, fresh);
        if (type != StringBuffer.class) {
            links.addAll(links.stream().map(it -> new Link(it.make() + " { }", it.give(), it.take())).toList());
        }
        return links;
    }
}
