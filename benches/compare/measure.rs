//! Timing and weighing other processes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};

use crate::Outcome;

pub fn succeed(command: &mut Command) -> Outcome<()> {
    let status = command
        .status()
        .map_err(|error| format!("cannot start {command:?}: {error}"))?;
    if !status.success() {
        return Err(format!("{command:?} ended with {status}").into());
    }
    Ok(())
}

/// The least time by the clock, in seconds, and the size of the output.
pub fn build(compiler: &Path, source: &Path, output: &Path, runs: u32) -> Outcome<(f64, f64)> {
    let mut command = Command::new(compiler);
    command
        .arg(source)
        .arg("-o")
        .arg(output)
        .stdout(Stdio::null());
    command.current_dir(output.parent().ok_or("the output is in no folder")?);
    let mut least = f64::INFINITY;
    for _ in 0..runs {
        let start = Instant::now();
        succeed(&mut command)?;
        least = least.min(start.elapsed().as_secs_f64());
    }
    Ok((least, fs::metadata(output)?.len() as f64))
}

/// Asks GNU time, because a child started from here would count this process's own peak as its own.
pub fn peak_mebibytes(
    work: &Path,
    add_command: impl FnOnce(&mut Command) -> &mut Command,
) -> Outcome<f64> {
    let report = work.join("peak");
    let mut time = Command::new("time");
    succeed(add_command(time.args(["-f", "%M", "-o"]).arg(&report)))?;
    Ok(fs::read_to_string(report)?.trim().parse::<f64>()? / 1024.0)
}

/// An executable with what it is given. It runs in its own folder, and what it prints goes to a file
/// beside it.
pub struct Program<'a> {
    pub path: PathBuf,
    /// One a line.
    pub arguments: &'a str,
    pub input: &'a Path,
}

impl Program<'_> {
    fn folder(&self) -> Outcome<&Path> {
        Ok(self.path.parent().ok_or("the program is in no folder")?)
    }

    fn streams(&self) -> Outcome<(File, File)> {
        Ok((
            File::open(self.input)?,
            File::create(self.path.with_extension("out"))?,
        ))
    }

    pub fn printed(&self) -> Outcome<Vec<u8>> {
        Ok(fs::read(self.path.with_extension("out"))?)
    }

    /// In the program and in the kernel, read from the scheduler before the process is reaped.
    pub fn processor_seconds(&self) -> Outcome<f64> {
        let (input, output) = self.streams()?;
        let mut command = Command::new(&self.path);
        let mut child = command
            .args(self.arguments.lines())
            .current_dir(self.folder()?)
            .stdin(input)
            .stdout(output)
            .spawn()?;
        waitid(
            WaitId::Pid(Pid::from_child(&child)),
            WaitIdOptions::EXITED | WaitIdOptions::NOWAIT,
        )?;
        let figures = fs::read_to_string(format!("/proc/{}/schedstat", child.id()))?;
        let status = child.wait()?;
        if !status.success() {
            return Err(format!("{command:?} ended with {status}").into());
        }
        let nanoseconds = figures.split(' ').next().unwrap_or_default();
        Ok(nanoseconds.parse::<f64>()? / 1e9)
    }

    /// The processor time of all the threads of a launcher that runs it, to a hundredth of a second.
    pub fn seconds_under(&self, launcher: &Path) -> Outcome<f64> {
        let ((input, output), report) = (self.streams()?, self.folder()?.join("times"));
        let mut time = Command::new("time");
        time.args(["-f", "%U %S", "-o"])
            .arg(&report)
            .arg(launcher)
            .arg(&self.path);
        time.args(self.arguments.lines())
            .current_dir(self.folder()?);
        succeed(time.stdin(input).stdout(output))?;
        let figures = fs::read_to_string(report)?;
        Ok(figures
            .split_whitespace()
            .map(str::parse::<f64>)
            .sum::<Result<_, _>>()?)
    }

    pub fn least_seconds(&self, runs: u32) -> Outcome<f64> {
        (0..runs).try_fold(f64::INFINITY, |least, _| {
            Ok(least.min(self.processor_seconds()?))
        })
    }

    pub fn peak_mebibytes(&self) -> Outcome<f64> {
        let (input, output) = self.streams()?;
        let folder = self.folder()?;
        peak_mebibytes(folder, |time| {
            time.arg(&self.path)
                .args(self.arguments.lines())
                .current_dir(folder)
                .stdin(input)
                .stdout(output)
        })
    }
}
