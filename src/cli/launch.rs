//! Runs a compiled program from memory, in place of the compiler.
//!
//! The program takes over this very process, so its streams, its signals and its exit status need
//! no passing on, and there is no file to clean up.

use std::convert::Infallible;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::fs::{MemfdFlags, memfd_create};
use vox::abi::Machine;

use super::failure::{Context, Failure};

/// Refuses, and says what to do instead, unless this machine runs the programs of that one.
pub fn require_host(machine: Machine, source: &Path) -> Result<(), Failure> {
    if machine == Machine::HOST {
        return Ok(());
    }
    let name = source.file_stem().unwrap_or_default().display();
    let emulator = machine.emulator();
    let way = match machine.is_linux() {
        true => format!(
            "copy it to one that can, or run `{emulator} ./{name}`, from the package qemu-user"
        ),
        false => {
            format!("run `{emulator} {name}.wasm`, which needs Node, or use any other WASI host")
        }
    };
    let machine = machine.name();
    Err(Failure::Because(format!(
        "this machine cannot run a program for {machine}; build it with `vox {} --target {machine}`, \
         then {way}",
        source.display(),
    )))
}

/// A file with these bytes and no name, which can be executed as `/proc/self/fd/N`.
pub fn in_memory(bytes: &[u8]) -> io::Result<File> {
    let mut file = File::from(memfd_create("vox", MemfdFlags::CLOEXEC)?);
    file.write_all(bytes)?;
    Ok(file)
}

pub struct Launch {
    pub executable: Vec<u8>,
    /// What the program reads as `arguments's name`.
    pub name: PathBuf,
    pub arguments: Vec<OsString>,
}

impl Launch {
    /// Returns only on failure.
    pub fn replace_this_process(self) -> Failure {
        let Err(failure) = self
            .execute()
            .context(|| format!("cannot run {}", self.name.display()));
        failure
    }

    fn execute(&self) -> io::Result<Infallible> {
        let file = in_memory(&self.executable)?;
        Err(Command::new(format!("/proc/self/fd/{}", file.as_raw_fd()))
            .arg0(&self.name)
            .args(&self.arguments)
            .exec())
    }
}
