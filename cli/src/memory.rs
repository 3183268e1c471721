//! How much memory an analysis may take.

use std::env;

use anyhow::{Context, Result};
use rustix::process::{Resource, getrlimit};
use sysinfo::System;

const VARIABLE: &str = "RACEWIT_MEMORY";

/// In bytes: what `$RACEWIT_MEMORY` gives in megabytes, or else two thirds of what this process could get now.
pub fn allowance() -> Result<u64> {
    if let Some(text) = env::var_os(VARIABLE) {
        let megabytes = text.to_str().and_then(|text| text.trim().parse::<u64>().ok());
        let megabytes = megabytes.with_context(|| format!("{VARIABLE} takes a number of megabytes, not {text:?}"))?;
        return Ok(megabytes.saturating_mul(1 << 20));
    }
    let mut system = System::new();
    system.refresh_memory();
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    // A container's own count of free memory leaves out the cache, which holds the trace.
    let container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let limits = [machine, container, getrlimit(Resource::As).current, getrlimit(Resource::Data).current];
    Ok(limits.into_iter().flatten().min().map_or(u64::MAX, |bytes| bytes / 3 * 2))
}
