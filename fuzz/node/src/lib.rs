//! Runs many WASI modules in one Node process, since Node takes far longer to start than most take to run.
//!
//! As root, Node runs as `nobody`. A module is given one folder, and its standard streams are files.

use std::fs::{self, Permissions};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use rustix::process::{Signal, geteuid};

const SCRIPT: &str = include_str!("../../../web/scripts/run-modules.ts");
/// Node's options are those of `examples/run-wasm`. A module that prints for ever stops at 512 MiB.
const COMMAND: &str = "ulimit -f 1048576 && exec node --no-warnings --no-turbo-fast-api-calls \
                       --stack-size=7000 --input-type=module -e \"$0\"";
const NOBODY: u32 = 65534;
/// Node closes none of a module's descriptors.
const MODULES_A_PROCESS: u32 = 100;

#[derive(Default)]
pub struct Node(Option<Process>);

impl Node {
    /// Runs the file `main` of the folder. A trap is given as SIGABRT, and the end of the time as SIGKILL.
    /// If Node itself ends, the status is its own.
    pub fn run(
        &mut self,
        folder: &Path,
        arguments: &[&str],
        input: &[u8],
        limit: Duration,
    ) -> io::Result<Output> {
        let streams = tempfile::tempdir()?;
        fs::set_permissions(&streams, Permissions::from_mode(0o777))?;
        let stream = |name| streams.path().join(name);
        for (name, contents) in [("input", input), ("output", &[]), ("errors", &[])] {
            fs::write(stream(name), contents)?;
            fs::set_permissions(stream(name), Permissions::from_mode(0o666))?;
        }
        let paths =
            [streams.path(), folder, &folder.join("main")].map(|it| it.display().to_string());
        let fields: Vec<_> = paths
            .iter()
            .map(String::as_str)
            .chain(arguments.iter().copied())
            .collect();

        let mut process = self.0.take().map_or_else(Process::start, Ok)?;
        let status = process.ask(&fields.join("\0"), limit)?;
        self.0 = Some(process).filter(|it| it.asked < MODULES_A_PROCESS && status.code().is_some());
        Ok(Output {
            status,
            stdout: fs::read(stream("output"))?,
            stderr: fs::read(stream("errors"))?,
        })
    }
}

struct Process {
    child: Child,
    answers: Receiver<String>,
    asked: u32,
}

impl Process {
    fn start() -> io::Result<Process> {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", COMMAND, SCRIPT]).current_dir("/");
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        let mut child = command.spawn()?;
        let lines = BufReader::new(child.stdout.take().expect("it is piped")).lines();
        let (sender, answers) = mpsc::channel();
        thread::spawn(move || {
            lines
                .map_while(Result::ok)
                .try_for_each(|it| sender.send(it))
        });
        Ok(Process {
            child,
            answers,
            asked: 0,
        })
    }

    fn ask(&mut self, request: &str, limit: Duration) -> io::Result<ExitStatus> {
        self.asked += 1;
        writeln!(self.child.stdin.as_ref().expect("it is piped"), "{request}")?;
        Ok(ExitStatus::from_raw(
            match self.answers.recv_timeout(limit) {
                Ok(answer) => answer
                    .parse()
                    .map_or(Signal::ABORT.as_raw(), |code: i32| code << 8),
                Err(RecvTimeoutError::Timeout) => Signal::KILL.as_raw(),
                Err(RecvTimeoutError::Disconnected) => return self.child.wait(),
            },
        ))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
