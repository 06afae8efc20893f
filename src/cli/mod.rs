//! The command line: the only part of the compiler that touches files, streams or processes.

mod allocator;
mod arguments;
mod build;
mod failure;
mod format;
mod initramfs;
mod launch;
mod loader;
mod manual;
mod output;
mod report;

use std::process::ExitCode;
use std::thread;

use clap::Parser;
use vox::compile::STACK_BYTES;

use arguments::{Arguments, Command};
use failure::{Context, Failure};
use launch::Launch;
use report::Reporter;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

pub fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(usage) => {
            let misused = usage.print().is_err() || usage.use_stderr();
            return ExitCode::from(u8::from(misused));
        }
    };
    let reporter = Reporter::new(arguments.message_format);
    let outcome = on_large_stack(|| carry_out(&arguments, &reporter))
        .and_then(|launch| launch.map_or(Ok(()), Launch::replace_this_process));
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            reporter.failure(failure);
            ExitCode::FAILURE
        }
    }
}

/// Does what the command line asks, up to the point of starting a program.
fn carry_out(arguments: &Arguments, reporter: &Reporter) -> Result<Option<Launch>, Failure> {
    match &arguments.command {
        None => return build::build(&arguments.build, reporter),
        Some(Command::Run(run)) => return build::run(run, reporter).map(Some),
        Some(Command::Check(check)) => build::check(check, reporter)?,
        Some(Command::Fmt(format)) => format::format(format, reporter)?,
        Some(Command::Completions { shell }) => manual::print_completions(*shell)?,
        Some(Command::Man) => manual::print_man_page()?,
    }
    Ok(None)
}

/// Gives `work` the stack that the nesting limit needs, whatever `ulimit -s` says.
fn on_large_stack<T: Send>(work: impl FnOnce() -> Result<T, Failure> + Send) -> Result<T, Failure> {
    thread::scope(|scope| {
        let worker = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, work)
            .context(|| "cannot reserve the compiler's stack".to_owned())?;
        worker
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
