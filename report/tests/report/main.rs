//! Reports, from findings that are made up here or were saved from a real run.

mod baseline;
mod browser;
mod dependencies;
mod escaping;
mod formats;
mod github;
mod holders;
mod identity;
mod lazy;
mod merging;
mod ranking;
mod recording;
mod sources;
mod stacks;
mod support;
mod suppressions;
