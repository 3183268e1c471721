//! Which classes are instrumented, and how.

use std::sync::LazyLock;

use racewit_protocol::jdk::{classes_of, hands_over, is_self_contained, model};
use racewit_protocol::name::RUNTIME;
use racewit_trace::junit::{framework_of, is_framework};

/// JDK classes of which even the plain accesses are traced, since replay must keep each task on its thread.
const TRACED: &[&str] = &[
    "java/util/concurrent/AbstractExecutorService",
    "java/util/concurrent/CompletableFuture",
    "java/util/concurrent/CountedCompleter",
    "java/util/concurrent/CyclicBarrier",
    "java/util/concurrent/DelayQueue",
    "java/util/concurrent/DelayScheduler",
    "java/util/concurrent/Exchanger",
    "java/util/concurrent/ExecutorCompletionService",
    "java/util/concurrent/Executors$",
    "java/util/concurrent/ForkJoin",
    "java/util/concurrent/LinkedBlockingDeque",
    "java/util/concurrent/LinkedTransferQueue",
    "java/util/concurrent/Phaser",
    "java/util/concurrent/PriorityBlockingQueue",
    "java/util/concurrent/ScheduledThreadPoolExecutor",
    "java/util/concurrent/StructuredTaskScope",
    "java/util/concurrent/SubmissionPublisher",
    "java/util/concurrent/SynchronousQueue",
    "java/util/concurrent/ThreadPerTaskExecutor",
    "java/util/concurrent/ThreadPoolExecutor",
    "java/util/stream/AbstractShortCircuitTask",
    "java/util/stream/AbstractTask",
    "java/util/stream/ForEachOps$ForEachOrderedTask",
    "java/util/TaskQueue",
    "java/util/Timer",
    "jdk/internal/misc/ThreadFlock",
    "java/awt/EventQueue",
    "java/awt/event/InvocationEvent",
];

/// The classes whose models stand for all that they do.
static WHOLLY_MODELLED: LazyLock<Vec<String>> = LazyLock::new(|| {
    let others = [model::CONTAINER, model::LATCH, model::SEMAPHORE, model::FUTURE];
    others
        .into_iter()
        .flat_map(classes_of)
        .filter(|class| !hands_over(class))
        .chain(CONCURRENT_COLLECTIONS.iter().cloned())
        .collect()
});

pub(super) static CONCURRENT_COLLECTIONS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let models = [model::MAP, model::QUEUE, model::LOCK_FREE_QUEUE, model::CONCURRENT_CONTAINER];
    models.into_iter().flat_map(classes_of).collect()
});

/// Code that is no part of the program: reflection's accessors, coverage, and mocks, whose names vary by run.
const IGNORED: &[&str] = &["jdk/internal/reflect/", "org/jacoco/", "dev/racewit/"];
const IGNORED_INFIXES: &[&str] = &["$MockitoMock$", "$ByteBuddy$", "$auxiliary$"];

/// How much of a class is instrumented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// All, and its accesses can be findings.
    Checked,
    /// All, for the order that its synchronisation and values make.
    Excluded,
    /// Likewise, for a class of the JDK.
    Traced,
    /// Only its synchronisation, for any other class of the JDK.
    Synchronisation,
    /// A JDK class that has a model or is self-contained, and gets at most a few patches.
    Patched,
    Ignored,
}

impl Treatment {
    pub(super) fn is_of_jdk(self) -> bool {
        matches!(self, Self::Traced | Self::Synchronisation | Self::Patched)
    }
}

/// The user's `include` and `exclude`, in internal form.
#[derive(Debug, Default)]
pub struct Scope {
    include: Vec<String>,
    exclude: Vec<String>,
}

impl Scope {
    pub fn new(include: &[String], exclude: &[String]) -> Self {
        let internal = |patterns: &[String]| patterns.iter().map(|pattern| pattern.replace('.', "/")).collect();
        Self { include: internal(include), exclude: internal(exclude) }
    }

    pub fn treatment(&self, class: &str, in_jdk: bool) -> Treatment {
        let any = |prefixes: &[&str]| prefixes.iter().any(|prefix| class.starts_with(prefix));
        if in_jdk {
            return match class {
                _ if class.starts_with("java/lang/") && class.replace('/', ".").starts_with(RUNTIME) => {
                    Treatment::Ignored
                }
                _ if any(TRACED) => Treatment::Traced,
                _ if is_self_contained(class) || is_within(class, &WHOLLY_MODELLED) => Treatment::Patched,
                _ => Treatment::Synchronisation,
            };
        }
        if any(IGNORED) || IGNORED_INFIXES.iter().any(|infix| class.contains(infix)) {
            return Treatment::Ignored;
        }
        // The longest pattern that matches decides.
        let longest = |patterns: &[String]| patterns.iter().filter(|p| matches(p, class)).map(String::len).max();
        let checked = match (longest(&self.include), longest(&self.exclude)) {
            // Races wholly inside test frameworks are not the user's, unless `include` names them.
            (None, None) => self.include.is_empty() && !is_framework(class),
            (included, excluded) => included > excluded,
        };
        if checked { Treatment::Checked } else { Treatment::Excluded }
    }

    /// Whether a pattern, as the user wrote it, names a class.
    pub fn covers(pattern: &str, class: &str) -> bool {
        matches(&pattern.replace('.', "/"), class)
    }

    /// Says which classes are not checked, of which this is one.
    pub fn why_excluded(&self, class: &str) -> String {
        let pattern = self.exclude.iter().filter(|pattern| matches(pattern, class)).max_by_key(|pattern| pattern.len());
        match (pattern, framework_of(class)) {
            (Some(pattern), _) => {
                format!("the accesses in {} were not checked (option exclude)", pattern.replace('/', "."))
            }
            (None, Some(package)) => {
                format!("the accesses in {} are not checked unless `include` names it", package.trim_end_matches('.'))
            }
            (None, None) => "the accesses in classes that `include` does not name were not checked".to_owned(),
        }
    }
}

/// Whether a class is one of these, or is nested in one.
pub(super) fn is_within(class: &str, outer: &[String]) -> bool {
    outer.iter().any(|outer| matches(outer, class))
}

/// Whether only the JDK can define a class of this name.
pub(super) fn is_jdk(class: &str) -> bool {
    ["java/", "jdk/", "sun/", "["].iter().any(|prefix| class.starts_with(prefix))
}

/// Libraries define classes in `javax` too. The hooks tell the two apart by their loaders.
pub(super) fn may_be_jdk(class: &str) -> bool {
    is_jdk(class) || class.starts_with("javax/")
}

/// A pattern names a package or a class, with all that is inside it; or, ending in `*`, the start of a name.
fn matches(pattern: &str, class: &str) -> bool {
    match pattern.ends_with(['*', '/']) {
        true => class.starts_with(pattern.trim_end_matches('*')),
        false => class.strip_prefix(pattern).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '$'])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_pattern_decides() {
        let scope = Scope::new(&["shop".into(), "shop.gen.Kept".into()], &["shop.gen.*".into()]);
        let checked = |class| scope.treatment(class, false) == Treatment::Checked;
        assert!(checked("shop/Cart$Line") && checked("shop/gen/Kept$1"));
        assert!(!checked("shopping/Cart") && !checked("shop/gen/Made") && !checked("other/Thing"));
    }

    #[test]
    fn test_frameworks_are_checked_only_on_request() {
        assert_eq!(Scope::default().treatment("org/junit/Rule", false), Treatment::Excluded);
        assert_eq!(Scope::new(&["org.junit".into()], &[]).treatment("org/junit/Rule", false), Treatment::Checked);
    }
}
