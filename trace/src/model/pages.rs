//! Fresh memory for a long trace. Getting it from the system can take as long as filling it.

use std::alloc::{Layout, handle_alloc_error};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{LazyLock, Mutex};
use std::thread;

use memmap2::{MmapMut, MmapOptions};

/// The size of a piece.
pub(super) const BYTES: usize = 1 << 20;
const KEPT_READY: usize = 4;

/// Pieces that another core has got ready. Without its thread, there are none.
static READY: LazyLock<Mutex<Receiver<MmapMut>>> = LazyLock::new(|| {
    let (sender, ready) = sync_channel(KEPT_READY);
    let supply = move || std::iter::from_fn(|| populated().ok()).all(|piece| sender.send(piece).is_ok());
    _ = thread::Builder::new().name("pages".into()).stack_size(1 << 16).spawn(supply);
    Mutex::new(ready)
});

/// A piece that costs only as much as is used of it.
pub(super) fn on_demand() -> MmapMut {
    MmapMut::map_anon(BYTES).unwrap_or_else(|_| handle_alloc_error(Layout::new::<[u8; BYTES]>()))
}

/// A piece that is likely to be filled.
pub(super) fn in_full() -> MmapMut {
    let ready = READY.lock().ok().and_then(|ready| ready.try_recv().ok());
    ready.or_else(|| populated().ok()).unwrap_or_else(on_demand)
}

/// All pages at once take half as long as a fault for each.
fn populated() -> std::io::Result<MmapMut> {
    MmapOptions::new().len(BYTES).populate().map_anon()
}
