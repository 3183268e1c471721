//! The agent's part in a run of tests.

mod journal;
pub mod verdict;

pub use journal::Notes;

/// The main classes and jars of the JVMs that only drive a build, and of the compilers' workers.
const BUILD_TOOLS: [&str; 8] = [
    "'Gradle Worker Daemon ",
    "org.apache.maven.wrapper.",
    "org.codehaus.plexus.classworlds.launcher.",
    "org.gradle.launcher.",
    "org.gradle.wrapper.",
    "org.jetbrains.kotlin.daemon.",
    "/gradle-gradle-cli-main-",
    "/gradle-wrapper.jar",
];
/// With these, Maven runs the program in its own JVM.
const IN_MAVEN: [&str; 2] = ["exec:java", "-DforkCount=0"];

/// Whether a JVM with this main class and arguments is a build tool's own. Such a JVM gets the agent by inheriting
/// `JAVA_TOOL_OPTIONS`, runs none of the program, and as a daemon would go on recording for hours.
pub fn is_build_tool(command: &str) -> bool {
    BUILD_TOOLS.iter().any(|tool| command.contains(tool)) && !command.split(' ').any(|word| IN_MAVEN.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_build_tools_own_jvms_are_left_alone() {
        let worker = "worker.org.gradle.process.internal.worker.GradleWorkerMain";
        assert!(is_build_tool("org.gradle.launcher.daemon.bootstrap.GradleDaemon 9.3.1"));
        assert!(is_build_tool(&format!("{worker} 'Gradle Worker Daemon 1'")));
        assert!(!is_build_tool(&format!("{worker} 'Gradle Test Executor 1'")));
        assert!(is_build_tool("org.codehaus.plexus.classworlds.launcher.Launcher test"));
        assert!(!is_build_tool("org.codehaus.plexus.classworlds.launcher.Launcher compile exec:java"));
    }
}
