//! Linux with glibc.

use std::ffi::{CStr, OsStr, OsString, c_int, c_void};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::SocketAddr;
use std::os::fd::{AsFd, BorrowedFd, FromRawFd, IntoRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::{CommandExt, parent_id};
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command};
use std::time::Duration;
use std::{env, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::FileType;
use rustix::net;
use rustix::pipe::{SpliceFlags, tee};
use rustix::stdio::{dup2_stderr, dup2_stdout};

/// The variable that names the libraries which a process loads before its own.
pub const PRELOAD: &str = "LD_PRELOAD";
/// Has the descriptors of standard output and error, while a process starts again.
const RESTARTED: &str = "RACEWIT_RESTARTED";

/// Creates or empties a file that only its owner can read. Each write goes to its end.
pub fn create_private(path: &Path) -> io::Result<File> {
    let file = File::options().append(true).create(true).mode(0o600).open(path)?;
    file.set_len(0).map(|()| file)
}

/// The words that a process was started with.
pub fn command_line(process: u32) -> Option<Vec<OsString>> {
    words_in(&format!("/proc/{process}/cmdline"))
}

/// The entries `NAME=value` that this process's starter began with. A shell between the two is passed over.
pub fn environment_of_starter() -> Option<Vec<OsString>> {
    let status = fs::read_to_string(format!("/proc/{}/status", parent_id())).ok()?;
    let field = |name: &str| status.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    let process = if field("Name:") == Some("sh") { field("PPid:")?.parse().ok()? } else { parent_id() };
    words_in(&format!("/proc/{process}/environ"))
}

fn words_in(path: &str) -> Option<Vec<OsString>> {
    let bytes = fs::read(path).ok()?;
    Some(bytes.strip_suffix(&[0])?.split(|&byte| byte == 0).map(|word| OsStr::from_bytes(word).into()).collect())
}

/// The current thread's number.
pub fn current_task() -> Option<u32> {
    fs::read_link("/proc/thread-self").ok()?.file_name()?.to_str()?.parse().ok()
}

/// Whether a thread of this process is blocked or gone. One that waits for the disk is neither.
pub fn is_asleep(task: u32) -> bool {
    let status = fs::read(format!("/proc/self/task/{task}/stat")).unwrap_or_default();
    // The state follows the thread's name, which is in parentheses and may hold any.
    let state = status.iter().rposition(|&byte| byte == b')').and_then(|end| status.get(end + 2));
    !matches!(state, Some(b'R' | b'D'))
}

/// The file of the shared library that holds an address, and the name of the symbol there.
pub fn symbol_at(address: usize) -> Option<(PathBuf, &'static CStr)> {
    // SAFETY: `dladdr` only fills the struct, whose strings last as long as their library, which stays loaded.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        (libc::dladdr(address as *const c_void, &mut info) != 0 && !info.dli_fname.is_null()).then(|| {
            let name = if info.dli_sname.is_null() { c"" } else { CStr::from_ptr(info.dli_sname) };
            (OsStr::from_bytes(CStr::from_ptr(info.dli_fname).to_bytes()).into(), name)
        })
    }
}

/// The function that a preloaded one of the same name stands in for, or null.
pub fn shadowed_function(name: &CStr) -> *mut c_void {
    // SAFETY: the name is a C string.
    unsafe { libc::dlsym(libc::RTLD_NEXT, name.as_ptr()) }
}

/// Whether no other copy of the agent, from whichever file, has asked this in the same process.
pub fn is_first_agent() -> bool {
    let descriptors = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let is_mark = |target: PathBuf| target.to_string_lossy().starts_with("/memfd:racewit-agent");
    let first = !descriptors.filter_map(|entry| fs::read_link(entry.path()).ok()).any(is_mark);
    if first {
        // The empty file stays open as the mark, and no child inherits it.
        let _ = rustix::fs::memfd_create("racewit-agent", rustix::fs::MemfdFlags::CLOEXEC).map(OwnedFd::into_raw_fd);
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

/// Starts this process's executable again in its place. What that prints before it calls [`was_restarted`] is dropped,
/// since it has been printed once. Returns only if it fails.
pub fn restart(words: &[OsString]) -> io::Result<()> {
    // SAFETY: null stands for all streams.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    let [output, error] = [rustix::io::dup(io::stdout())?, rustix::io::dup(io::stderr())?].map(OwnedFd::into_raw_fd);
    let (kept, nowhere) = (format!("{output} {error}"), File::options().write(true).open("/dev/null")?);
    let mut command = Command::new(env::current_exe()?);
    dup2_stdout(&nowhere).and_then(|()| dup2_stderr(&nowhere))?;
    let failure = command.arg0(&words[0]).args(&words[1..]).env(RESTARTED, &kept).exec();
    take_back(&kept);
    Err(failure)
}

/// Whether [`restart`] has started this process. If so, it gets its output back.
///
/// # Safety
/// No other thread uses the environment.
pub unsafe fn was_restarted() -> bool {
    let Ok(kept) = env::var(RESTARTED) else { return false };
    // SAFETY: the caller vouches for the environment, and null stands for all streams.
    unsafe {
        env::remove_var(RESTARTED);
        libc::fflush(std::ptr::null_mut());
    }
    take_back(&kept);
    true
}

fn take_back(kept: &str) -> Option<()> {
    let (output, error) = kept.split_once(' ')?;
    let numbers = [output.parse().ok()?, error.parse().ok()?];
    // SAFETY: `restart` made these descriptors for this one use.
    let [output, error] = numbers.map(|number| unsafe { OwnedFd::from_raw_fd(number) });
    dup2_stdout(output).and_then(|()| dup2_stderr(error)).ok()
}

/// Passes a pipe's contents on to a child until either closes, and copies what the child reads. The rest stays in
/// the pipe, for whoever reads it next.
pub fn lend_pipe(
    mut from: &File,
    child: ChildStdin,
    mut copy: impl Write,
    has_ended: impl Fn() -> bool,
) -> io::Result<()> {
    const MOMENT: Duration = Duration::from_millis(1);
    let a_while = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
    while !has_ended() {
        if rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&from, PollFlags::IN)], Some(&a_while)))? == 0 {
            continue;
        }
        let lent = match tee(from, child.as_fd(), 1 << 16, SpliceFlags::empty()) {
            Ok(0) | Err(rustix::io::Errno::PIPE) => break,
            lent => lent? as u64,
        };
        while rustix::io::ioctl_fionread(&child)? > 0 && !has_ended() {
            thread::sleep(MOMENT);
        }
        io::copy(&mut (&mut from).take(lent - rustix::io::ioctl_fionread(&child)?), &mut copy)?;
    }
    Ok(())
}

/// What a file descriptor leads to.
pub enum Endpoint {
    /// A file or a device, by what [`identity_at`] gives for it.
    File((u64, u64)),
    /// One end of a pipe.
    Pipe {
        /// It is the same for both ends.
        identity: (u64, u64),
        /// Whether this process has the other end too.
        has_both_ends: bool,
    },
    /// A TCP socket with no peer, which may be about to listen.
    Unconnected {
        /// Its own port.
        port: u16,
    },
    /// A TCP connection within this machine.
    Local {
        /// Its own port and its peer's.
        ports: [u16; 2],
    },
}

/// There is none for any other socket.
pub fn endpoint(descriptor: i32) -> Option<Endpoint> {
    // SAFETY: it is only asked about. If another thread has closed it, the answer is an error or of another file.
    let descriptor = (descriptor >= 0).then(|| unsafe { BorrowedFd::borrow_raw(descriptor) })?;
    let status = rustix::fs::fstat(descriptor).ok()?;
    match FileType::from_raw_mode(status.st_mode) {
        FileType::Fifo => {
            let identity = (status.st_dev, status.st_ino);
            Some(Endpoint::Pipe { identity, has_both_ends: has_both_ends(identity) })
        }
        FileType::Socket => {
            net::sockopt::socket_type(descriptor).ok().filter(|&kind| kind == net::SocketType::STREAM)?;
            let own = SocketAddr::try_from(net::getsockname(descriptor).ok()?).ok()?;
            let Some(peer) = net::getpeername(descriptor).ok().flatten() else {
                return Some(Endpoint::Unconnected { port: own.port() });
            };
            let peer = SocketAddr::try_from(peer).ok()?;
            let is_local = peer.ip() == own.ip() || peer.ip().to_canonical().is_loopback();
            is_local.then_some(Endpoint::Local { ports: [own.port(), peer.port()] })
        }
        _ => Some(Endpoint::File((status.st_dev, status.st_ino))),
    }
}

/// The mode of a descriptor's link says whether it reads or writes.
fn has_both_ends(pipe: (u64, u64)) -> bool {
    let links = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let ends = links.filter(|link| identity_at(&link.path()) == Some(pipe)).filter_map(|link| link.metadata().ok());
    let writes: Vec<_> = ends.map(|link| !link.permissions().readonly()).collect();
    writes.contains(&true) && writes.contains(&false)
}

/// What tells a file or a folder from all others, whichever name it has.
pub fn identity_at(path: &Path) -> Option<(u64, u64)> {
    rustix::fs::stat(path).ok().map(|status| (status.st_dev, status.st_ino))
}
