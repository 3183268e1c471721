package racewit.runtime.jdk;

import java.lang.ref.WeakReference;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Shadows;
import racewit.runtime.state.Site;
import racewit.runtime.vm.Channels;
import racewit.runtime.vm.Flags;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.Parts;
import racewit.runtime.vm.Records;

/**
 * The functions that a concurrent collection runs in the middle of a call. Each may get an element that was added
 * since the call began, and what it makes may be seen before the call ends. These records are no steps.
 */
public final class Functions {
    private Functions() {
    }

    /** A spliterator has been made of a collection, of a view, or of another spliterator. */
    public static void derive(ProgramThread thread, Object spliterator, Object source) {
        Object collection = collectionOf(source);
        if (collection != null) {
            Shadows.of(spliterator).extras().source = new WeakReference<>(collection);
            WholeLooks.announce(thread, Shadows.of(collection));
        }
    }

    public static void before(ProgramThread thread, Object runner, Site site) {
        boolean isOnKey = Models.startsWithAny(site.name, "compute", "merge") && Models.modelOf(runner) == Model.MAP;
        Object collection = isOnKey ? null : collectionOf(runner);
        Shadow shadow = collection == null ? null : Shadows.of(collection);
        if (shadow == null || shadow.owner == thread.number) {
            return;
        }
        int name = shadow.containerName(ClassInfo.of(collection.getClass()));
        if (Models.modelOf(collection) == Model.CONCURRENT_CONTAINER) {
            access(thread, Records.QUERY, site, shadow, name);
        } else {
            WholeLooks.announce(thread, shadow);
            thread.log.now().add(Records.OBSERVE | Flags.BLIND, site, 0, shadow, name, Channels.ADDITIONS, 0);
        }
    }

    public static void after(ProgramThread thread, Site site) {
        Call call = thread.call;
        Operation operation = call == null ? null : call.binding.operation;
        if (operation instanceof ContainerOperation container && container.changesConcurrently(call)) {
            access(thread, Records.MUTATE, site, call.shadow, call.name);
        } else if (operation == ChannelOperation.CHANGE_WHOLE) {
            publish(call, site, Channels.BULK);
            publish(call, site, Channels.ADDITIONS);
        } else if (operation instanceof MapOperation && call.isAsked(NoteFields.AS_A_WHOLE)) {
            publish(call, site, Channels.ADDITIONS);
        }
    }

    private static void publish(Call call, Site site, long channel) {
        call.thread.log.now().add(Records.PUBLISH | Flags.SHARED, site, 0, call.shadow, call.name, channel, 0);
    }

    /** Logs a silent access to a container, as no step. */
    static void access(ProgramThread thread, int kind, Site site, Shadow shadow, int name) {
        boolean isHeld = shadow.isHeldBy(thread);
        shadow.touch(thread, null);
        shadow.lock(thread);
        thread.log.access(kind | Flags.SILENT, site, 0, shadow, name, Parts.WHOLE, 0, 0);
        if (!isHeld) {
            shadow.unlock(thread);
        }
    }

    private static Object collectionOf(Object object) {
        if (object instanceof java.util.Spliterator) {
            WeakReference<Object> source = Shadows.of(object).extras().source;
            return source == null ? null : source.get();
        }
        Object target = Models.behind(object);
        Model model = Models.modelOf(target);
        return model != null && model.isConcurrentCollection() ? target : null;
    }
}
