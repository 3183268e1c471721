//! What the agent needs of the operating system.

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

/// The file of the shared library that holds an address, and the name of the symbol there.
pub fn symbol_at(address: *const c_void) -> Option<(PathBuf, &'static CStr)> {
    // SAFETY: `dladdr` only fills the struct, whose strings last as long as their library, which stays loaded.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        (libc::dladdr(address, &mut info) != 0 && !info.dli_fname.is_null()).then(|| {
            let name = if info.dli_sname.is_null() { c"" } else { CStr::from_ptr(info.dli_sname) };
            (OsStr::from_bytes(CStr::from_ptr(info.dli_fname).to_bytes()).into(), name)
        })
    }
}

/// Whether no other copy of the agent, from whichever file, has asked this in the same process.
pub fn is_first_agent() -> bool {
    let descriptors = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let is_mark = |target: PathBuf| target.to_string_lossy().starts_with("/memfd:racewit-agent");
    let first = !descriptors.filter_map(|entry| std::fs::read_link(entry.path()).ok()).any(is_mark);
    if first {
        // SAFETY: the name is a C string. The empty file stays open as the mark, and no child inherits it.
        unsafe { libc::memfd_create(c"racewit-agent".as_ptr(), libc::MFD_CLOEXEC) };
    }
    first
}

/// Has the process end with this status, unless the program has failed with one of its own.
pub fn replace_success(status: u8) {
    unsafe extern "C" {
        fn on_exit(function: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    }
    extern "C" fn replace(own: c_int, status: *mut c_void) {
        if own == 0 {
            // SAFETY: the process is ending anyway; this flushes what `exit` would have.
            unsafe {
                libc::fflush(std::ptr::null_mut());
                libc::_exit(status.addr() as c_int);
            }
        }
    }
    // SAFETY: the handler is a plain function, and its argument is only a number.
    unsafe { on_exit(replace, std::ptr::without_provenance_mut(status.into())) };
}
