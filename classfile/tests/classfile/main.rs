//! Tests of the public interface, most of them through real JVMs.
//!
//! They use `java` and `javac` on the `PATH` (17 or later), and JDK 25 from `JAVA_HOME_25` or
//! `/usr/lib/jvm`.

mod behaviour;
mod constructors;
mod corruption;
mod failures;
mod holders;
mod outline;
mod places;
mod support;
mod widening;
