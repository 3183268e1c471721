//! Numbers for the files and connections through which threads can hand something over. Both ends get the same.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use parking_lot::Mutex;
use racewit_os::Endpoint;
use rustc_hash::FxBuildHasher;

/// The ports on which this JVM has listened.
static OWN_PORTS: Mutex<Vec<u16>> = Mutex::new(Vec::new());
/// The pipes of which it has had both ends.
static OWN_PIPES: Mutex<BTreeSet<(u64, u64)>> = Mutex::new(BTreeSet::new());

/// There is none for what leads out of this JVM, where anything may be connected with anything.
pub fn of_descriptor(descriptor: i32) -> Option<i64> {
    match racewit_os::endpoint(descriptor)? {
        Endpoint::File(identity) => Some(number(identity)),
        Endpoint::Pipe { identity, has_both_ends } => {
            let mut own = OWN_PIPES.lock();
            own.extend(has_both_ends.then_some(identity));
            own.contains(&identity).then(|| number(identity))
        }
        Endpoint::Unconnected { port } => {
            let mut own = OWN_PORTS.lock();
            if !own.contains(&port) {
                own.push(port);
            }
            None
        }
        Endpoint::Local { mut ports } => {
            ports.sort_unstable();
            OWN_PORTS.lock().iter().any(|port| ports.contains(port)).then(|| number(ports))
        }
    }
}

/// That of the file or folder at a path, if there is one.
pub fn of_path(path: &str) -> Option<i64> {
    racewit_os::identity_at(path.as_ref()).map(number)
}

fn number(identity: impl Hash) -> i64 {
    FxBuildHasher.hash_one(identity) as i64 | 1 << 62
}
