//! The cures that a trace supports.

mod blocking;
mod lock_use;
mod locking;
mod sharing;

use racewit_trace::Kind;

pub(super) use lock_use::LockUse;
use sharing::unsafe_class;

use super::Narrator;
use crate::Finding;

impl Narrator<'_> {
    pub(super) fn hints(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Vec<String> {
        match proved.kind {
            Kind::Race => self.race_hints(proved, finding),
            Kind::Deadlock => self.deadlock_hint(proved, finding).into_iter().collect(),
            Kind::LostWakeup => self.lost_signal(proved).into_iter().collect(),
            _ => Vec::new(),
        }
    }

    fn race_hints(&self, proved: &racewit_analyzer::Finding, finding: &Finding) -> Vec<String> {
        let may_lock = !self.is_lock_ruled_out(proved, finding);
        let cure = self
            .double_checked_locking(proved, finding)
            .or_else(|| self.missing_lock(proved, finding).filter(|_| may_lock))
            .or_else(|| self.volatile_or_atomic(proved, finding, may_lock));
        unsafe_class(finding, cure.is_none(), may_lock).into_iter().chain(cure).collect()
    }
}
