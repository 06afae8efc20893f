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
mod rewrite;

use std::thread::{self, JoinHandle};
use std::{panic, process};

use clap::Parser;
use vox::compile::STACK_BYTES;

use arguments::{Arguments, Command, MessageFormat};
use failure::Failure;
use launch::Launch;
use report::Reporter;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

/// The work is done on a thread with the stack that the nesting limit needs, whatever `ulimit -s`
/// says.
pub fn main() -> ! {
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    let failure = match worker.map(JoinHandle::join) {
        Ok(Ok((launch, reporter))) => fail(&reporter, launch.replace_this_process()),
        Ok(Err(panic)) => panic::resume_unwind(panic),
        Err(error) => format!("cannot reserve the compiler's stack: {error}"),
    };
    fail(
        &Reporter::new(MessageFormat::Human),
        Failure::Because(failure),
    )
}

/// Ends the process, unless a program is to take it over: that falls to its first thread.
fn work() -> (Launch, Reporter) {
    let arguments = Arguments::try_parse().unwrap_or_else(|usage| {
        let misused = usage.print().is_err() || usage.use_stderr();
        process::exit(misused.into())
    });
    let reporter = Reporter::new(arguments.message_format);
    match carry_out(&arguments, &reporter) {
        Ok(Some(launch)) => (launch, reporter),
        Ok(None) => process::exit(0),
        Err(failure) => fail(&reporter, failure),
    }
}

fn fail(reporter: &Reporter, failure: Failure) -> ! {
    reporter.failure(failure);
    process::exit(1)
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
