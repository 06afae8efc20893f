//! A temporary folder, and the commands that can be started in it.

use std::cell::RefCell;
use std::fs::{self, File, Permissions};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use tempfile::TempDir;
use vox::abi::Machine;
use vox_node::Node;

use super::{Job, Outcome};

const VOX: &str = env!("CARGO_BIN_EXE_vox");
pub const WASM_LAUNCHER: &str = include_str!("../../../examples/run-wasm");

/// Open to every user, so that a program can work in it after root is dropped.
pub struct Folder(Arc<TempDir>);

impl Folder {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::set_permissions(&folder, Permissions::from_mode(0o777)).unwrap();
        Self(Arc::new(folder))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        fs::set_permissions(path, Permissions::from_mode(0o666)).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// What the folder holds, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// The compiler, as the user who runs the tests.
    pub fn vox(&self, arguments: &[&str]) -> Job {
        self.tool(VOX).args(arguments)
    }

    /// The compiler, for a command that runs what it compiles. Only root may be able to reach the
    /// build folder, so this goes by a descriptor.
    pub fn vox_without_root(&self, arguments: &[&str]) -> Job {
        static OPENED: LazyLock<File> = LazyLock::new(|| File::open(VOX).unwrap());
        let path = format!("/proc/self/fd/{}", OPENED.as_raw_fd());
        self.tool(&path).args(arguments).without_root()
    }

    /// The path of a copy of the compiler, for a program that is not root to execute.
    pub fn vox_for_anyone(&self) -> PathBuf {
        let path = self.path("vox");
        // A copy made by this process could still be open for writing in a child that another test has forked.
        self.tool("cp").arg(VOX).arg(&path).run().success();
        path
    }

    /// Another program, as the user who runs the tests. `$VOX` names the compiler.
    pub fn tool(&self, name: &str) -> Job {
        Job::new(Path::new(name), &self.0).env("VOX", VOX)
    }

    /// An executable in this folder, never as root.
    pub fn program(&self, name: &str) -> Job {
        Job::new(&self.path(name), &self.0).without_root()
    }

    /// As [`program`](Self::program), under qemu-user or Node unless the machine is this one.
    pub fn program_for(&self, machine: Machine, name: &str) -> Job {
        if machine == Machine::HOST {
            return self.program(name);
        }
        if !machine.is_linux() {
            return self.shell(WASM_LAUNCHER).args(["run-wasm", name]);
        }
        let emulator = self.tool(machine.emulator()).without_root();
        let libraries = format!("/usr/{}", machine.triple());
        emulator
            .env("QEMU_LD_PREFIX", libraries)
            .arg(self.path(name))
    }

    /// Runs `main` to its end, on any machine. Modules for WASI share a Node process.
    pub fn run_on(&self, machine: Machine, arguments: &[&str], input: &[u8]) -> Outcome {
        const SECONDS: u64 = 30;
        thread_local!(static NODE: RefCell<Node> = RefCell::default());
        if machine.is_linux() {
            let job = self.program_for(machine, "main").args(arguments);
            return job.stdin(input).time_limit(SECONDS).run();
        }
        let run = |node: &mut Node| {
            node.run(
                self.0.path(),
                arguments,
                input,
                Duration::from_secs(SECONDS),
            )
        };
        NODE.with_borrow_mut(run).unwrap().into()
    }

    /// As [`build`](Self::build), for any machine.
    #[track_caller]
    pub fn build_for(&self, machine: Machine, source: &str, flags: &[&str]) -> Job {
        drop(self.build(source, &[flags, &["--target", machine.name()]].concat()));
        self.program_for(machine, "main")
    }

    /// A shell script, never as root: the way to give a program limits and redirections.
    pub fn shell(&self, script: &str) -> Job {
        self.tool("/bin/sh").args(["-c", script]).without_root()
    }

    /// Compiles `source` from `main.vox` to `main`, and gives the job that would run it.
    #[track_caller]
    pub fn build(&self, source: &str, flags: &[&str]) -> Job {
        self.write("main.vox", source);
        self.build_file(Path::new("main.vox"), flags)
    }

    /// Compiles the file `source` to `main`, and gives the job that would run it.
    #[track_caller]
    pub fn build_file(&self, source: &Path, flags: &[&str]) -> Job {
        self.vox(flags)
            .arg(source)
            .args(["-o", "main"])
            .run()
            .success();
        fs::set_permissions(self.path("main"), Permissions::from_mode(0o755)).unwrap();
        self.program("main")
    }
}
