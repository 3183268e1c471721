//! The exit statuses of the command, and of a JVM that the agent ends.

/// Nothing was found.
pub const CLEAN: u8 = 0;
/// Bad usage or input, or not all was checked.
pub const BAD_INPUT: u8 = 2;
/// There are findings, or a replay has reached its own.
pub const FOUND: u8 = 66;
/// A replay has left its schedule.
pub const LEFT_SCHEDULE: u8 = 67;
/// Ctrl-C stopped the work before it found anything.
pub const INTERRUPTED: u8 = 130;
