//! A command that runs in its own process group, with a time limit.

use std::ffi::OsStr;
use std::fmt;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use tempfile::TempDir;

const NOBODY: u32 = 65534;

#[must_use]
pub struct Job {
    command: Command,
    input: Vec<u8>,
    /// Keeps the working folder until the job has run.
    _folder: Arc<TempDir>,
    /// Only there to end a hang: no test measures time.
    limit: Duration,
}

impl Job {
    pub(super) fn new(program: &Path, folder: &Arc<TempDir>) -> Self {
        let mut command = Command::new(program);
        command.current_dir(folder.path()).process_group(0);
        command.stdin(Stdio::piped());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        Self {
            command,
            input: Vec::new(),
            _folder: Arc::clone(folder),
            limit: Duration::from_secs(120),
        }
    }

    pub(super) fn without_root(mut self) -> Self {
        if geteuid().is_root() {
            self.command.uid(NOBODY).gid(NOBODY);
        }
        self
    }

    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    /// Bytes for standard input, which is a pipe.
    pub fn stdin(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.input = input.into();
        self
    }

    pub fn time_limit(mut self, seconds: u64) -> Self {
        self.limit = Duration::from_secs(seconds);
        self
    }

    #[track_caller]
    pub fn run(self) -> Outcome {
        self.run_while(|_| {})
    }

    /// Starts the job, lets `interact` talk to it or signal it, and then waits for its end.
    #[track_caller]
    pub fn run_while(mut self, interact: impl FnOnce(&mut Child)) -> Outcome {
        let mut child = match self.command.spawn() {
            Ok(child) => child,
            Err(error) => panic!("cannot start {:?}: {error}", self.command),
        };
        let group = Pid::from_child(&child);
        let (input, limit) = (&self.input, self.limit);
        let output = thread::scope(|scope| {
            // A panic in `interact` drops the sender, which ends the job as the time limit does.
            let (finished, watch) = mpsc::channel();
            scope.spawn(move || {
                if let Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) =
                    watch.recv_timeout(limit)
                {
                    let _ = kill_process_group(group, Signal::KILL);
                }
            });
            if !input.is_empty() {
                let mut pipe = child.stdin.take().unwrap();
                // A program need not read all of its input.
                scope.spawn(move || drop(pipe.write_all(input)));
            }
            interact(&mut child);
            let output = child.wait_with_output().unwrap();
            let _ = finished.send(());
            output
        });
        output.into()
    }
}

#[must_use]
pub struct Outcome {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        Outcome {
            status: output.status,
            stdout: output.stdout,
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Outcome {
    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }

    /// Standard output, after an exit status of 0.
    #[track_caller]
    pub fn success(self) -> String {
        assert!(self.status.success(), "{self:?}");
        self.printed()
    }

    /// Standard error, after an exit status of 1.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.status.code(), Some(1), "{self:?}");
        self.stderr
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (status, stdout, stderr) = (self.status, self.printed(), &self.stderr);
        write!(
            formatter,
            "{status}\n--- stdout\n{stdout:.2000}\n--- stderr\n{stderr:.4000}"
        )
    }
}
