//! The process that runs the entries, and the snapshots that take its place.
//!
//! Both are children of this one. The worker forks a snapshot before each entry. If the entry finishes,
//! the snapshot is ended; if not, the worker is, and the snapshot carries on as if it had never begun.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, FdFlags, fcntl_dupfd_cloexec, fcntl_setfd, retry_on_intr};
use rustix::net::{RecvFlags, recv};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use signal_hook::consts::{SIGCHLD, SIGINT};
use vox::repl::{Image, Reply};

use crate::cli::launch::in_memory;

/// The worker's socket lies above the descriptors that a program is likely to name.
const LOWEST_SOCKET: i32 = 200;

pub struct Worker {
    process: Pid,
    socket: UnixStream,
    /// Readable once a child has ended, or Ctrl-C has been pressed.
    signals: UnixStream,
    is_interrupted: Arc<AtomicBool>,
}

pub enum Outcome {
    Finished,
    /// The entry is undone, as in the next case.
    Interrupted,
    Died(ExitStatus),
    /// It said `Exit`, and there is no worker any more.
    Exited(ExitStatus),
}

/// The command's end of a connection, and the worker's.
pub fn connection() -> io::Result<(UnixStream, OwnedFd)> {
    let (ours, theirs) = UnixStream::pair()?;
    let theirs = fcntl_dupfd_cloexec(theirs, LOWEST_SOCKET)?;
    fcntl_setfd(&theirs, FdFlags::empty())?;
    Ok((ours, theirs))
}

impl Worker {
    pub fn start(executable: &[u8], socket: UnixStream) -> io::Result<Worker> {
        let is_interrupted = Arc::default();
        signal_hook::flag::register(SIGINT, Arc::clone(&is_interrupted))?;
        let (signals, bell) = UnixStream::pair()?;
        signals.set_nonblocking(true)?;
        signal_hook::low_level::pipe::register(SIGINT, bell.try_clone()?)?;
        signal_hook::low_level::pipe::register(SIGCHLD, bell)?;

        let file = in_memory(executable)?;
        let path = format!("/proc/self/fd/{}", file.as_raw_fd());
        let process = Pid::from_child(&Command::new(path).arg0("vox repl").spawn()?);
        Ok(Worker {
            process,
            socket,
            signals,
            is_interrupted,
        })
    }

    /// Whether Ctrl-C has been pressed since this was last asked. If it is pressed again, the next entry stops.
    pub fn take_interrupt(&self) -> bool {
        self.is_interrupted.swap(false, SeqCst)
    }

    /// `reports` is as for [`Image::request`].
    pub fn run(&mut self, image: &Image, reports: bool) -> io::Result<Outcome> {
        self.socket.write_all(&image.request(reports))?;
        let mut started = [0; 16];
        self.socket.read_exact(&mut started)?;
        let snapshot = match Reply::decode(started) {
            Some(Reply::Started(number @ ..0)) => {
                return Err(io::Error::from_raw_os_error(-number));
            }
            Some(Reply::Started(number)) => Pid::from_raw(number),
            Some(Reply::Finished | Reply::Exiting) | None => None,
        };
        let snapshot = snapshot.ok_or(ErrorKind::InvalidData)?;
        let outcome = self.watch()?;
        match outcome {
            Outcome::Finished | Outcome::Exited(_) => drop(end(snapshot)?),
            Outcome::Interrupted | Outcome::Died(_) => self.process = snapshot,
        }
        Ok(outcome)
    }

    /// Unless the entry has finished, the worker is gone afterwards, and so is all that it said.
    fn watch(&mut self) -> io::Result<Outcome> {
        let mut is_exiting = false;
        loop {
            while (&self.signals).read(&mut [0; 64]).is_ok() {}
            let is_interrupted = self.is_interrupted.load(SeqCst);
            let ended = match is_interrupted {
                true => Some(end(self.process)?),
                false => reap(self.process, WaitOptions::NOHANG)?,
            };
            let mut reply = [0; 16];
            while let Ok((_, 16)) = recv(&self.socket, &mut reply, RecvFlags::DONTWAIT) {
                match Reply::decode(reply) {
                    Some(Reply::Finished) if ended.is_none() => return Ok(Outcome::Finished),
                    other => is_exiting |= other == Some(Reply::Exiting),
                }
            }
            match ended {
                Some(status) if is_exiting => return Ok(Outcome::Exited(status)),
                Some(status) if is_interrupted || status.signal() == Some(SIGINT) => {
                    return Ok(Outcome::Interrupted);
                }
                Some(status) => return Ok(Outcome::Died(status)),
                None => {}
            }
            let mut sources =
                [&self.socket, &self.signals].map(|it| PollFd::new(it, PollFlags::IN));
            match poll(&mut sources, None) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    /// Has the worker end as a program does.
    pub fn finish(&mut self) -> io::Result<ExitStatus> {
        self.socket.write_all(&Image::default().request(false))?;
        Ok(reap(self.process, WaitOptions::empty())?.unwrap_or_default())
    }
}

fn end(process: Pid) -> io::Result<ExitStatus> {
    kill_process(process, Signal::KILL)?;
    Ok(reap(process, WaitOptions::empty())?.unwrap_or_default())
}

fn reap(process: Pid, options: WaitOptions) -> io::Result<Option<ExitStatus>> {
    let ended = retry_on_intr(|| waitpid(Some(process), options))?;
    Ok(ended.map(|(_, status)| ExitStatus::from_raw(status.as_raw())))
}
