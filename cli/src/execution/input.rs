//! Keeps a copy of a program's standard input, so that its later runs get the same.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

/// The file for that copy.
pub struct Input(pub PathBuf);

impl Input {
    /// Starts a command with racewit's own input, and waits for it. A terminal stays the program's, and is not copied.
    pub fn supply(
        &self,
        command: &mut Command,
        wait: impl FnOnce(&mut Child) -> io::Result<ExitStatus>,
    ) -> io::Result<ExitStatus> {
        let mut copy = racewit_os::create_private(&self.0)?;
        let mut own = File::from(io::stdin().as_fd().try_clone_to_owned()?);
        let kind = own.metadata()?.file_type();
        if kind.is_file() {
            let start = own.stream_position()?;
            io::copy(&mut own, &mut copy)?;
            own.seek(io::SeekFrom::Start(start))?;
        } else if kind.is_fifo() || kind.is_socket() {
            command.stdin(Stdio::piped());
        }
        let (mut child, has_ended) = (command.spawn()?, AtomicBool::new(false));
        match child.stdin.take() {
            None => wait(&mut child),
            Some(stdin) if kind.is_socket() => {
                // A read cannot be called off, so nobody waits for this thread.
                thread::spawn(move || forward(own, stdin, copy));
                wait(&mut child)
            }
            Some(stdin) => thread::scope(|scope| {
                scope.spawn(|| racewit_os::lend_pipe(&own, stdin, copy, || has_ended.load(Ordering::SeqCst)));
                let status = wait(&mut child);
                has_ended.store(true, Ordering::SeqCst);
                status
            }),
        }
    }

    /// The same input again.
    pub fn again(&self) -> Stdio {
        File::open(&self.0).map_or(Stdio::null(), Stdio::from)
    }
}

fn forward(mut from: File, mut to: impl Write, mut copy: File) -> io::Result<()> {
    let mut buffer = [0; 8192];
    while let length @ 1.. = from.read(&mut buffer)? {
        copy.write_all(&buffer[..length])?;
        to.write_all(&buffer[..length])?;
    }
    Ok(())
}
