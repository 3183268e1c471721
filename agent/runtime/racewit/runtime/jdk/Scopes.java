package racewit.runtime.jdk;

import java.util.Arrays;
import jdk.internal.vm.annotation.DontInline;
import racewit.runtime.schedule.Scheduling;
import racewit.runtime.state.Agent;
import racewit.runtime.state.ClassInfo;
import racewit.runtime.state.Field;
import racewit.runtime.state.Shadow;
import racewit.runtime.state.Site;
import racewit.runtime.state.Sites;
import racewit.runtime.state.Strand;
import racewit.runtime.vm.Native;
import racewit.runtime.vm.NoteFields;
import racewit.runtime.vm.PlanCodes;
import racewit.runtime.vm.Records;

/** Class initialisers and tests, which are strands of their own, and a strand's first use of each class. */
public final class Scopes {
    private Scopes() {
    }

    /** The instruction at this site is about to initialise a class, unless that has happened. */
    @DontInline
    public static void use(int id) {
        try {
            ProgramThread actor = ProgramThread.at(id);
            if (actor != null) {
                use(actor, Sites.get(id));
            }
        } catch (OutOfMemoryError exhausted) {
            Agent.giveUp();
        }
    }

    private static void use(ProgramThread actor, Site site) {
        if (site.initialised == null && !resolve(actor, site)) {
            return;
        }
        if (site.ignored || actor.strand.hasUsed(site.useIndex)) {
            return;
        }
        int visit = actor.step(site);
        Scheduling.before(actor, site, visit, null, 0);
        actor.log.now().sampleStack(site, visit);
        long target = site.initialised[0].statics().id;
        for (int i = site.initialised.length - 1; i >= 0; i--) {
            ClassInfo info = site.initialised[i];
            // Initialisers that need each other can deadlock, also where one thread has run them all.
            if (info.initialiser == actor) {
                actor.log.note(Records.SHARED, 0, 0, info.statics().id, 0, 0, NoteFields.TOUCHED, 0);
            }
            if (!actor.strand.hasUsed(info.useIndex()) || info.initialiser == actor) {
                actor.strand.use(info.useIndex());
                info.statics().touch(actor, info.type());
                actor.log.add(Records.USE, site, visit, info.statics(), info.nameId(), 0, target);
            }
        }
        actor.lastUse = site;
        actor.lastUsePosition = actor.position();
        // Whatever comes next has waited for the initialiser, and must be stamped after it.
        actor.log.now();
        Scheduling.get().afterUse(actor, site, visit);
    }

    private static boolean resolve(ProgramThread actor, Site site) {
        boolean namesField = !site.descriptor.isEmpty() && site.descriptor.charAt(0) != '(';
        Field field = namesField ? site.resolveField(actor) : null;
        ClassInfo target = field != null ? field.declaring : site.loadOwner(actor);
        if (target == null) {
            return false;
        }
        ClassInfo[] initialised = {target};
        for (ClassInfo info = target.parent; info != null && !info.isJdk; info = info.parent) {
            if (Native.hasInitialiser(info.name)) {
                initialised = Arrays.copyOf(initialised, initialised.length + 1);
                initialised[initialised.length - 1] = info;
            }
        }
        site.ignored = initialised.length == 1 && (target.isJdk || !Native.hasInitialiser(target.name));
        site.useIndex = site.ignored ? 0 : target.useIndex();
        site.initialised = initialised;
        return true;
    }

    /** An initialiser is the program's behaviour even where class loading or linking sets it off. */
    public static void beginInitialiser(ProgramThread actor, Site site) {
        ClassInfo info = site.loadOwner(actor);
        Scope scope = new Scope(actor);
        if (info != null) {
            info.initialiser = actor;
            scope.initialised = info;
            info.statics().touch(actor, info.type());
            actor.log.now().add(Records.INITIALISE, site, 0, info.statics(), info.nameId(), 0, 0);
            actor.strand.use(info.useIndex());
        } else {
            actor.log.add(Records.INITIALISE, site, 0, Shadow.reserveIds(1), Native.name(site.owner), 0, 0, 0);
        }
        scope.method = site.method;
        Scheduling.get().began(actor, PlanCodes.INITIALISER, info != null ? info.name : site.owner);
    }

    public static void endInitialiser(ProgramThread actor, Site site) {
        if (actor.scope != null && actor.scope.method == site.method) {
            int visit = actor.step(site);
            Scheduling.before(actor, site, visit, null, 0);
            actor.log.now().add(Records.FINISH, site, visit, 0);
            Scheduling.after(actor, site, visit);
            actor.scope.end();
        }
    }

    /** What a thread puts aside while it runs another strand. */
    static final class Scope {
        /** The initialiser's method; 0 for a test. */
        int method;
        /** A test's descriptor, and how often more it has been said to begin than to end. */
        Object test;
        int repeats;
        /** Whether it is a test that has no others inside, or is run by such a test as its subject. */
        boolean isLeaf;
        boolean isSubject;
        ClassInfo initialised;

        private final ProgramThread actor;
        private final Scope outer;
        private final Strand strand;
        private final Call call;
        private final int hidden;

        Scope(ProgramThread actor) {
            this.actor = actor;
            outer = actor.scope;
            isSubject = outer != null && (outer.isLeaf || outer.isSubject);
            strand = actor.strand;
            call = actor.call;
            actor.scope = this;
            actor.run(new Strand());
            actor.call = null;
            hidden = actor.swapHidden(0);
        }

        void end() {
            Scheduling.get().ended(actor);
            if (initialised != null) {
                initialised.initialiser = null;
            }
            actor.scope = outer;
            actor.run(strand);
            actor.call = call;
            actor.swapHidden(hidden);
        }
    }
}
