//! Compiles one program in one mode, runs it, and compares what it does with what it must.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, PipeReader, Read, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::panic;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tempfile::TempDir;
use vox::abi::Machine;
use vox::compile::{Options, Product, compile};
use vox::source::{Loaded, Loader};
use vox_generator::Case;
use vox_node::Node;

const NOBODY: u32 = 65534;
/// A generated program runs for about a millisecond, and prints less than this.
const PATIENCE: Timespec = Timespec {
    tv_sec: 3,
    tv_nsec: 0,
};
const MOST_OUTPUT: usize = 1 << 20;

pub struct Mode {
    pub name: &'static str,
    optimise: bool,
    checked_heap: bool,
}

pub const MODES: [Mode; 3] = [
    Mode {
        name: "-O0",
        optimise: false,
        checked_heap: false,
    },
    Mode {
        name: "optimised",
        optimise: true,
        checked_heap: false,
    },
    Mode {
        name: "--check-heap",
        optimise: true,
        checked_heap: true,
    },
];

pub struct Fault {
    /// What stays the same while the program is shrunk.
    pub kind: String,
    pub detail: String,
}

impl Fault {
    /// The kind is the message without its names and numbers, which shrinking changes.
    fn from_message(prefix: &str, message: &str) -> Self {
        let first_line = message.lines().next().unwrap_or_default();
        let words = first_line
            .split('`')
            .step_by(2)
            .flat_map(str::chars)
            .filter(|letter| !letter.is_ascii_digit());
        Self {
            kind: format!("{prefix}: {:.90}", String::from_iter(words)),
            detail: message.into(),
        }
    }
}

struct OneFile(String);

impl Loader for OneFile {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        Ok(Loaded {
            identity: path.into(),
            bytes: self.0.clone().into_bytes(),
        })
    }
}

/// A folder in which to run programs, and the machine that they are for.
pub struct Bench {
    folder: TempDir,
    machine: Machine,
    node: Node,
}

impl Bench {
    pub fn new(machine: Machine) -> Self {
        let folder = tempfile::tempdir().expect("a temporary folder");
        fs::set_permissions(&folder, Permissions::from_mode(0o755)).expect("an open folder");
        let node = Node::default();
        Self {
            folder,
            machine,
            node,
        }
    }

    pub fn try_case(&mut self, case: &Case, mode: &Mode) -> Result<(), Fault> {
        let executable = build(case.source.clone(), mode, self.machine)?;
        let (status, output, reports) = self.run(&executable).expect("the program should start");
        let kind = if status.code() != Some(case.expected.status) {
            format!("ended with {status}")
        } else if output != case.expected.output {
            "wrong output".into()
        } else if !case.expected.matches_reports(&reports) {
            "wrong reports".into()
        } else {
            return Ok(());
        };
        Err(Fault {
            kind,
            detail: reports + &String::from_utf8_lossy(&output),
        })
    }

    /// How it ended, and what it wrote to standard output and to standard error.
    fn run(&mut self, executable: &[u8]) -> io::Result<(ExitStatus, Vec<u8>, String)> {
        let path = self.folder.path().join("main");
        OpenOptions::new()
            .write(true)
            .create_new(true)
            .mode(0o755)
            .open(&path)?
            .write_all(executable)?;
        if self.machine == Machine::Wasm32 {
            let limit = Duration::from_secs(PATIENCE.tv_sec.unsigned_abs());
            let ran = self.node.run(self.folder.path(), &[], &[], limit)?;
            fs::remove_file(path)?;
            return Ok((
                ran.status,
                ran.stdout,
                String::from_utf8_lossy(&ran.stderr).into(),
            ));
        }
        let (reader, writer) = io::pipe()?;
        let reports = self.folder.path().join("reports");
        let mut command = Command::new(&path);
        if self.machine != Machine::HOST {
            command = Command::new(self.machine.emulator());
            command.arg(&path);
        }
        command
            .stdin(Stdio::null())
            .stdout(writer)
            .stderr(File::create(&reports)?);
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        let mut child = command.spawn()?;
        // The command holds the pipe open.
        drop(command);
        let mut output = Vec::new();
        if !read_to_end_in_time(reader, &mut output)? {
            child.kill()?;
        }
        fs::remove_file(path)?;
        let status = child.wait()?;
        Ok((
            status,
            output,
            String::from_utf8_lossy(&fs::read(reports)?).into(),
        ))
    }
}

fn read_to_end_in_time(mut reader: PipeReader, output: &mut Vec<u8>) -> io::Result<bool> {
    let mut chunk = [0; 8192];
    while output.len() < MOST_OUTPUT
        && poll(&mut [PollFd::new(&reader, PollFlags::IN)], Some(&PATIENCE))? > 0
    {
        match reader.read(&mut chunk)? {
            0 => return Ok(true),
            count => output.extend(&chunk[..count]),
        }
    }
    Ok(false)
}

fn build(source: String, mode: &Mode, machine: Machine) -> Result<Vec<u8>, Fault> {
    let options = Options {
        machine,
        optimise: mode.optimise,
        checked_heap: mode.checked_heap,
        verify: true,
        ..Options::default()
    };
    let work = || {
        compile(
            Path::new("main.vox"),
            &OneFile(source),
            &options,
            &[Product::Executable],
        )
    };
    let compilation = panic::catch_unwind(panic::AssertUnwindSafe(work)).map_err(|payload| {
        let owned = payload.downcast_ref::<String>().map(String::as_str);
        Fault::from_message(
            "panic",
            owned
                .or(payload.downcast_ref().copied())
                .unwrap_or_default(),
        )
    })?;
    match compilation
        .diagnostics
        .iter()
        .find(|diagnostic| diagnostic.is_error())
    {
        Some(error) => Err(Fault::from_message("refused", &error.message)),
        None => Ok(compilation
            .outputs
            .expect("outputs, without an error")
            .remove(0)),
    }
}
