//! Splices code into Java class files.
