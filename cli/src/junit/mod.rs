//! JUnit's tests: running one again without its build tool, and judging one by a stored witness.

mod concern;
mod suite;
mod target;

pub use concern::Concern;
pub use suite::Suite;
pub use target::Target;
