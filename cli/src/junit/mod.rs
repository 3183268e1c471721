//! Tests: running one again without its build tool, and judging one by a stored witness.

mod concern;
mod storing;
mod suite;
mod target;

pub use concern::Concern;
pub use storing::Storing;
pub use suite::Suite;
pub use target::Target;
