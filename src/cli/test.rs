//! `vox test`: builds each file's tests into one executable, and runs that once for each test.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{self, Command, ExitStatus, Stdio};
use std::time::Duration;

use vox::abi::Machine;
use vox::compile::{Options, Product, compile};
use vox::diagnostic::Diagnostic;
use wait_timeout::ChildExt;

use super::arguments::Test;
use super::failure::{Context, Failure};
use super::launch::in_memory;
use super::loader::FileLoader;
use super::report::{Reporter, printable};
use super::{output, search};

/// How much of the end of a failed test's output is shown.
const MOST_SHOWN: u64 = 16 << 10;

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    filtered: usize,
    /// Files that did not compile.
    broken: usize,
}

pub fn test(test: &Test, reporter: &Reporter) -> Result<(), Failure> {
    let machine = test.code.options().machine;
    if machine != Machine::HOST && test.launcher.is_none() {
        return Err(Failure::Because(format!(
            "this machine cannot run tests for {}; add `--launcher {}`, {}",
            machine.name(),
            machine.emulator(),
            if machine.is_linux() {
                "from the package qemu-user"
            } else {
                "which needs Node"
            }
        )));
    }
    let mut tally = Tally::default();
    for path in search::sources(&test.paths)? {
        test_file(
            path.strip_prefix(".").unwrap_or(&path),
            test,
            reporter,
            &mut tally,
        )?;
    }
    let Tally {
        passed,
        failed,
        filtered,
        broken,
    } = tally;
    if passed + failed + broken == 0 {
        return Err(Failure::Because(match filtered {
            0 => "no test ran: none was found; one starts like `To test 'adds up'.`".into(),
            _ => format!("no test ran: no name holds \"{}\"", test.filter),
        }));
    }
    let mut summary = format!("{passed} passed, {failed} failed");
    if filtered > 0 {
        summary += &format!(", {filtered} filtered out");
    }
    match broken {
        0 => {}
        1 => summary += ", 1 file did not compile",
        _ => summary += &format!(", {broken} files did not compile"),
    }
    say(&summary)?;
    (failed + broken == 0)
        .then_some(())
        .ok_or(Failure::Reported)
}

fn test_file(
    path: &Path,
    test: &Test,
    reporter: &Reporter,
    tally: &mut Tally,
) -> Result<(), Failure> {
    let options = Options {
        tests: true,
        checked_heap: true,
        ..test.code.options()
    };
    let built = compile(
        path,
        &FileLoader::new(&[]),
        &options,
        &[Product::Executable],
    );
    let is_broken = built.diagnostics.iter().any(Diagnostic::is_error);
    if is_broken || built.outputs.is_some() {
        reporter.dump(&built.dump);
        reporter.diagnostics(&built.sources, &built.diagnostics);
    }
    tally.broken += usize::from(is_broken);
    let Some(outputs) = built.outputs else {
        return Ok(());
    };
    let attempt = || format!("cannot run the tests of {}", path.display());
    let executable = in_memory(&outputs[0]).context(attempt)?;
    for (index, name) in built.tests.iter().enumerate() {
        if !name.contains(&test.filter) {
            tally.filtered += 1;
            continue;
        }
        let (status, printed) = run(&executable, path, index, test).context(attempt)?;
        if status.is_some_and(|status| status.success()) {
            tally.passed += 1;
            say(&format!("ok      {}: {name}", path.display()))?;
            continue;
        }
        tally.failed += 1;
        say(&format!("FAILED  {}: {name}", path.display()))?;
        let printed = String::from_utf8_lossy(&printed);
        let ending = ending(status, printed.is_empty(), test);
        for line in printed.lines().chain(ending.as_deref()) {
            say(&format!("        {line}"))?;
        }
    }
    Ok(())
}

/// Gives the test's status, unless it ran out of time, and the end of all that it wrote.
fn run(
    executable: &File,
    source: &Path,
    index: usize,
    test: &Test,
) -> io::Result<(Option<ExitStatus>, Vec<u8>)> {
    let path = format!("/proc/{}/fd/{}", process::id(), executable.as_raw_fd());
    let mut command = Command::new(test.launcher.as_deref().unwrap_or(path.as_ref()));
    match test.launcher {
        Some(_) => command.arg(&path),
        None => command.arg0(source),
    };
    let mut log = in_memory(&[])?;
    let mut child = (command.env("VOX_TEST", index.to_string()))
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log.try_clone()?)
        .spawn()?;
    let status = match child.wait_timeout(Duration::from_secs(test.timeout.into()))? {
        Some(status) => Some(status),
        None => child.kill().and_then(|()| child.wait()).map(|_| None)?,
    };
    let mut printed = Vec::new();
    log.seek(SeekFrom::Start(
        log.metadata()?.len().saturating_sub(MOST_SHOWN),
    ))?;
    log.take(MOST_SHOWN).read_to_end(&mut printed)?;
    Ok((status, printed))
}

/// How a failed test ended, unless it has said so itself.
fn ending(status: Option<ExitStatus>, is_silent: bool, test: &Test) -> Option<String> {
    let Some(status) = status else {
        return Some(format!(
            "it had not ended after {} s; --timeout allows more",
            test.timeout
        ));
    };
    match (status.code(), status.signal()) {
        (Some(1), _) if !is_silent => None,
        (Some(code), _) => Some(format!("it exited with status {code}")),
        (None, signal) => Some(format!("it was ended by signal {}", signal?)),
    }
}

fn say(line: &str) -> Result<(), Failure> {
    output::print(format!("{}\n", printable(line)).as_bytes())
}
