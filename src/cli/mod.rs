//! The command line: the only part of the compiler that touches files, streams or processes.

mod allocator;
mod arguments;
mod build;
mod failure;
mod fix;
mod format;
mod initramfs;
mod launch;
mod loader;
mod lsp;
mod manual;
mod output;
mod repl;
mod report;
mod rewrite;
mod search;
mod test;

use std::process;

use clap::Parser;
use corosensei::stack::DefaultStack;
use vox::compile::STACK_BYTES;

use arguments::{Arguments, Command, MessageFormat};
use failure::{Context, Failure};
use launch::Launch;
use report::Reporter;

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

/// The work is done on the stack that the nesting limit needs, whatever `ulimit -s` says. To switch
/// stacks is quicker than to start a thread.
pub fn main() -> ! {
    allocator::open_arena();
    match DefaultStack::new(STACK_BYTES).context(|| "cannot reserve the compiler's stack".into()) {
        Ok(stack) => corosensei::on_stack(stack, || work()),
        Err(failure) => fail(&Reporter::new(MessageFormat::Human), failure),
    }
}

fn work() -> ! {
    let arguments = Arguments::try_parse().unwrap_or_else(|usage| {
        let misused = usage.print().is_err() || usage.use_stderr();
        process::exit(misused.into())
    });
    let reporter = Reporter::new(arguments.message_format);
    match carry_out(&arguments, &reporter) {
        Ok(Some(launch)) => fail(&reporter, launch.replace_this_process()),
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
        Some(Command::Repl(repl)) => process::exit(repl::repl(repl, reporter)?),
        Some(Command::Check(check)) => build::check(check, reporter)?,
        Some(Command::Test(test)) => test::test(test, reporter)?,
        Some(Command::Fix(fix)) => fix::fix(fix, reporter)?,
        Some(Command::Fmt(format)) => format::format(format, reporter)?,
        Some(Command::Lsp(lsp)) => lsp::serve(lsp)?,
        Some(Command::Completions { shell }) => manual::print_completions(*shell)?,
        Some(Command::Man) => manual::print_man_page()?,
    }
    Ok(None)
}
