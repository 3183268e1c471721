//! Everything else that both sides must agree on.

use crate::java::{constants, numbered};

constants! {
    /// The traits of an instrumented instruction, and how it is described to the hooks.
    site as Traits {
        /// Its accesses are part of no finding.
        SILENT: u16 = 1;
        /// It is in the JDK.
        LIBRARY: u16 = 2;
        /// It is an access that writes.
        WRITES: u16 = 4;
        /// The call's result is thrown away.
        DISCARDED: u16 = 8;
        /// There is no receiver.
        STATIC: u16 = 16;
        /// The call runs the owner's own method, whatever overrides it.
        SUPER: u16 = 32;
        /// The hook is in the method itself, not where it is called.
        INSIDE: u16 = 64;
        /// It is in a class of the JDK of which only the synchronisation is traced.
        SYNCHRONISATION_ONLY: u16 = 128;
        /// It is a call from the JDK to the operating system, on a file or a socket.
        SYSTEM_CALL: u16 = 256;
        /// It is a constructor's write to a field of its own class.
        CONSTRUCTS: u16 = 512;
        /// The number of a site has at most so many bits.
        NUMBER_BITS: u32 = 26;
    }
}

constants! {
    /// The words of a plan, as replay gets it.
    plan as PlanCodes {
        /// A logical thread's origin: a thread that no recorded thread started.
        THREAD: i32 = 0;
        /// A thread that another logical thread started.
        CHILD: i32 = 1;
        /// A class initialiser.
        INITIALISER: i32 = 2;
        /// A test.
        TEST: i32 = 3;
        /// A checkpoint's action: go on. One that is not negative is the rank of a wake-up.
        GO: i64 = -1;
        /// Stay until the finding is reached.
        STOP: i64 = -2;
        /// The next step is one of the finding's.
        GOAL: i64 = -3;
        /// The visit of a checkpoint that is at its thread's first step, wherever that is.
        ANY_STEP: u32 = 0;
        /// A checkpoint's words: the index of its place.
        PLACE: usize = 0;
        /// The visit.
        VISIT: usize = 1;
        /// 1 if it comes after its step.
        IS_AFTER: usize = 2;
        /// The action.
        ACTION: usize = 3;
        /// How many pairs of a logical thread and a count follow, each a wait.
        WAITS: usize = 4;
        /// How many there are before those.
        WORDS: usize = 5;
        /// A wait's words: the logical thread.
        AWAITED: usize = 0;
        /// How many of its checkpoints it must have passed.
        PASSED: usize = 1;
        /// How many there are.
        WAIT_WORDS: usize = 2;
        /// An input has a place and a visit as a checkpoint does, and then its value.
        VALUE: usize = 2;
        /// How many words that makes.
        INPUT_WORDS: usize = 3;
    }
}

constants! {
    /// The first words of a plan. The word for a list says where its length stands, which its items follow. That for a
    /// text is its index among the plan's texts.
    header as PlanHeader {
        /// What the replay is to bring about.
        ENDING: usize = 0;
        /// 1 if the second of two accesses goes first.
        IS_SWAPPED: usize = 1;
        /// 1 if the finding is left standing.
        HOLDS: usize = 2;
        /// How long the recorded run took.
        MILLIS: usize = 3;
        /// The finding, as a text.
        FINDING: usize = 4;
        /// The version of Java that was recorded, as a text.
        JAVA_VERSION: usize = 5;
        /// The list of the places' keys.
        KEYS: usize = 6;
        /// That of their texts.
        LABELS: usize = 7;
        /// That of where each logical thread's words are.
        THREADS: usize = 8;
        /// That of the logical threads that meet in the finding.
        GOAL: usize = 9;
        /// That of the goals to steer to, once the run has left its checkpoints or if it has none.
        AIMS: usize = 10;
        /// 1 if the finding is reached only once threads are stuck.
        AWAITS_HANG: usize = 11;
        /// How many there are.
        WORDS: usize = 12;
    }
}

constants! {
    /// The words of a goal that a run is steered to.
    aim as PlanAim {
        /// The id of the test in which it holds, as a text; an empty one for all of the run.
        TEST: usize = 0;
        /// In which of that test's runs, from 0.
        RUN: usize = 1;
        /// The key of the place at which a thread is held.
        AT: usize = 2;
        /// That of the place which another is to pass or to reach.
        UNTIL: usize = 3;
        /// 1 if the two are to meet on one variable. The one at the first place then goes first.
        MEETS: usize = 4;
        /// The lineage of the thread to hold.
        THREAD: usize = 5;
        /// Its visit.
        VISIT: usize = 6;
        /// For how many milliseconds at most.
        LIMIT: usize = 7;
        /// And for how many more, as long as the others compute and have yet to pass.
        PATIENCE: usize = 8;
        /// 1 if sleeps are cut short while no thread could notice.
        HURRIES: usize = 9;
        /// The key of the place at which another thread waits until that one is held.
        GATE: usize = 10;
        /// That other thread's lineage.
        GATE_THREAD: usize = 11;
        /// Its visit, or 0 if there is no gate.
        GATE_VISIT: usize = 12;
        /// How many words there are.
        WORDS: usize = 13;
        /// The lineage of any thread that was started by another.
        ANY_CHILD: i64 = 0;
        /// That of `main` or of a test.
        ROOT: i64 = 1;
        /// A child's is its parent's times this, plus how many children that has with it.
        GENERATION: i64 = 1_000_003;
    }
}

constants! {
    /// The words of a logical thread in a plan.
    part as PlanPart {
        /// Its thread's name, as a text.
        NAME: usize = 0;
        /// The kind of its origin.
        ORIGIN: usize = 1;
        /// For a child, the logical thread that starts it. For others, the text by which it is known.
        SOURCE: usize = 2;
        /// For a child, how many that one has started before.
        ORDINAL: usize = 3;
        /// The list of its checkpoints.
        CHECKPOINTS: usize = 4;
        /// That of its inputs.
        INPUTS: usize = 5;
        /// How many there are.
        WORDS: usize = 6;
    }
}

constants! {
    /// Where things stand in the arrays that native methods give.
    layout as Layout {
        /// A site's numbers: its place.
        PLACE: usize = 0;
        /// Its key.
        KEY: usize = 1;
        /// Its traits.
        TRAITS: usize = 2;
        /// The id of its method.
        METHOD: usize = 3;
        /// How many there are.
        NUMBERS: usize = 4;
        /// A member's texts: its name.
        NAME: usize = 0;
        /// Its descriptor.
        DESCRIPTOR: usize = 1;
        /// For a site's member, its owner.
        OWNER: usize = 2;
        /// For a declared field, its modifiers.
        MODIFIERS: usize = 2;
        /// How many there are.
        TEXTS: usize = 3;
    }
}

numbered! {
    /// What a replay brings about once its prefix has run.
    Ending as Endings {
        /// Two accesses, in either order.
        Race = 0,
        /// Its threads block in a cycle.
        Cycle = 1,
        /// Its thread waits for good, whatever the others go on to do.
        LostWakeup = 2,
        /// Its thread, if it has one, takes its step.
        Step = 3,
        /// Its thread goes on alone until it fails.
        Failure = 4,
        /// All go on until none can.
        Hang = 5,
        /// There is no prefix: the run is steered.
        Steered = 6,
    }
}

numbered! {
    /// Whose modelled call takes effect at a point inside the JDK.
    Family as Families {
        /// A blocking queue's.
        Queue = 1,
        /// A concurrent map's.
        Map = 2,
    }
}

numbered! {
    /// How a loop's counter compares with its bound when the loop ends.
    Comparison as Comparisons {
        /// `<`
        Less = 0,
        /// `>=`
        AtLeast = 1,
        /// `>`
        More = 2,
        /// `<=`
        AtMost = 3,
    }
}

numbered! {
    /// What can happen to a thread.
    TroubleKind as TroubleKinds {
        /// An exception ended it.
        Uncaught = 0,
        /// A test that it ran has failed.
        FailedTest = 1,
        /// It ended the JVM.
        Exit = 2,
        /// No thread could go on, and this one wanted a lock or another's end.
        Blocked = 3,
        /// Likewise, but it waited for a signal.
        Waiting = 4,
    }
}

impl TroubleKind {
    /// Whether it is one thread's part in a hang.
    pub fn is_hang(self) -> bool {
        matches!(self, Self::Blocked | Self::Waiting)
    }
}

constants! {
    /// How the names of each source's inputs start. Witnesses hold these.
    input as InputSources {
        /// An argument of `main`.
        ARGUMENTS: str = "argument ";
        /// A system property.
        PROPERTIES: str = "property ";
        /// An environment variable.
        ENVIRONMENT: str = "environment ";
        /// A draw from a generator.
        RANDOM: str = "random ";
        /// A reading of a clock.
        CLOCK: str = "clock ";
        /// A value that the program has marked.
        MARKED: str = "marked ";
        /// Stands for the number of an operand that depends on no input.
        NO_TERM: i32 = -1;
    }
}

constants! {
    /// The exit statuses of the command, and of a JVM that the agent ends.
    exit as ExitStatus {
        /// Nothing was found.
        CLEAN: u8 = 0;
        /// Bad usage or input, or not all was checked.
        BAD_INPUT: u8 = 2;
        /// There are findings, or a replay has reached its own.
        FOUND: u8 = 66;
        /// A replay has left its schedule.
        LEFT_SCHEDULE: u8 = 67;
        /// Only between racewit's parts: one run cannot tell whether a stored witness's bug is gone.
        UNSETTLED: u8 = 68;
        /// Ctrl-C stopped the work before it found anything.
        INTERRUPTED: u8 = 130;
    }
}

constants! {
    /// Names in the JVM.
    name as Names {
        /// How the names of the agent's classes start. They are in `java.lang`, which every loader and module sees.
        RUNTIME: str = "java.lang.Racewit$";
        /// How those of the fields that it adds do.
        FIELDS: str = "racewit$";
        /// The field that holds an object's shadow.
        SHADOW_FIELD: str = "racewit$shadow";
        /// The one that holds a number for the fast paths.
        MARK_FIELD: str = "racewit$mark";
        /// The field of a thread or a class that holds the agent's state for it.
        STATE_FIELD: str = "racewit$state";
        /// The main class that runs the tests whose ids are its arguments.
        RERUN_CLASS: str = "java.lang.Racewit$Rerun";
        /// As its first argument, this has it run each by itself, and report on each.
        APART: str = "--apart";
        /// What a trace calls the object whose channels are files and connections.
        SYSTEM: str = "input and output";
        /// How the name of the agent's file starts.
        LIBRARY: str = "libracewit";
    }
}

constants! {
    /// The commands that the plugins run, and those of their flags that are no options of the agent's.
    command as Commands {
        /// A command.
        ANALYZE: str = "analyze";
        /// A command.
        REPLAY: str = "replay";
        /// A command.
        KEEP: str = "keep";
        /// A command.
        EXPLORE: str = "explore";
        /// A command.
        BASELINE: str = "baseline";
        /// A report to write.
        FORMAT: str = "format";
        /// The report adds to others.
        MERGE: str = "merge";
        /// The folder of an earlier run.
        RESULTS: str = "results";
        /// The finding meant.
        FINDING: str = "finding";
        /// The test meant.
        TEST: str = "test";
        /// The JVM waits for a debugger.
        DEBUG: str = "debug";
        /// How many runs a search may make.
        MAX_RUNS: str = "max-runs";
        /// What it varies.
        VARY: str = "vary";
    }
}
