//! Runs the programs in `tests/programs/`, one test a topic, each program in every mode.
//!
//! Beside `NAME.vox` lie the files that say what it must do:
//!
//! | File | Holds |
//! |---|---|
//! | `NAME.expected` | its exact standard output |
//! | `NAME.refused` | text in the error with which the compiler must refuse it |
//! | `NAME.stderr` | text in its standard error, a piece a line; if empty, it writes nothing there |
//! | `NAME.warns` | the numbers of exactly the lines that draw a warning |
//! | `NAME.exit` | its exit status, if not 0 |
//! | `NAME.args` | its arguments, one a line |
//! | `NAME.stdin` | its standard input |
//! | `NAME.maxrss` | the KiB of memory that it is given |
//!
//! With no `.stderr`, a program that exits 0 must write nothing to standard error.
//!
//! `PROGRAM=word cargo test programs` runs only those whose names hold the word.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use vox::abi::Machine;

use crate::harness::{Folder, modes_for, needs_linux, project, sources_in};

macro_rules! topics {
    ($($topic:ident)*) => {
        const TOPICS: &[&str] = &[$(stringify!($topic)),*];
        $(#[test] fn $topic() { run_topic(stringify!($topic)) })*
    };
}

topics! {
    arguments
    buffers
    casts
    changeable
    choices
    control
    errors
    files
    floats
    formats
    functions
    lists
    maps
    memory
    numbers
    processes
    source
    texts
    things
    threads
    time
    tuples
    values
    variables
}

#[test]
fn every_folder_is_a_topic() {
    for entry in fs::read_dir(project("tests/programs")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(TOPICS.contains(&&*name), "add {name} to `topics!`");
    }
}

/// The programs of a topic that `PROGRAM` selects.
fn selected(topic: &str) -> Vec<PathBuf> {
    let wanted = env::var("PROGRAM").unwrap_or_default();
    let mut sources = sources_in(&project("tests/programs").join(topic));
    assert!(!sources.is_empty());
    sources.retain(|source| name(source).contains(&wanted));
    sources
}

fn name(source: &Path) -> &str {
    source.file_name().unwrap().to_str().unwrap()
}

fn sidecar(source: &Path, extension: &str) -> Option<Vec<u8>> {
    fs::read(source.with_extension(extension)).ok()
}

fn sidecar_text(source: &Path, extension: &str) -> Option<String> {
    sidecar(source, extension).map(|bytes| String::from_utf8(bytes).unwrap())
}

fn run_topic(topic: &str) {
    let sources = selected(topic);
    assert!(
        !sources.is_empty() || TOPICS.iter().any(|other| !selected(other).is_empty()),
        "no program's name holds the word in PROGRAM"
    );
    check_each(sources, check);
}

/// Runs every program that is not refused. What the checker says of one depends on no machine.
pub fn run_all_on(machine: Machine) {
    let mut sources: Vec<_> = TOPICS.iter().flat_map(|topic| selected(topic)).collect();
    sources.retain(|source| sidecar(source, "refused").is_none());
    let count = sources.len();
    sources.retain(|source| machine.is_linux() || suits_wasi(source));
    assert!(
        sources.len() > count * 3 / 4,
        "{} of {count} are left",
        sources.len()
    );
    check_each(sources, |source| check_runs(source, machine));
}

/// A module is given no folder but its own.
fn suits_wasi(source: &Path) -> bool {
    if fs::read(source)
        .unwrap()
        .windows(9)
        .any(|it| it == b"/dev/full")
    {
        return false;
    }
    let check = Folder::new().vox(&["check", "--target", "wasm32", "--message-format=short"]);
    !needs_linux(&check.arg(source).run())
}

/// For a debugger, variables lie in memory and fewer are moved. What is held to its memory needs the moves.
#[test]
fn all_run_alike_when_built_for_a_debugger() {
    let mut sources: Vec<_> = TOPICS.iter().flat_map(|topic| selected(topic)).collect();
    sources.retain(|it| sidecar(it, "refused").or(sidecar(it, "maxrss")).is_none());
    let flags = ["--verify", "-g", "-O0", "--check-heap"];
    check_each(sources, |source| check_run(source, Machine::HOST, &flags));
}

fn check_each(sources: Vec<PathBuf>, check: impl Fn(&Path) -> Result<(), String>) {
    let mut failures = String::new();
    for source in sources {
        if let Err(why) = check(&source) {
            failures += &format!("\n=== {} {why}\n", source.display());
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

fn check(source: &Path) -> Result<(), String> {
    if let Some(message) = sidecar_text(source, "refused") {
        return check_refusal(source, message.trim());
    }
    if let Some(lines) = sidecar_text(source, "warns") {
        check_warnings(source, &lines)?;
    }
    check_runs(source, Machine::HOST)
}

fn check_runs(source: &Path, machine: Machine) -> Result<(), String> {
    // One that is held to its memory makes blocks by the million, too many to check under an emulator.
    let is_slow = machine != Machine::HOST && sidecar(source, "maxrss").is_some();
    modes_for(machine).iter().try_for_each(|flags| {
        let mut flags = flags.to_vec();
        flags.retain(|&flag| !is_slow || flag != "--check-heap");
        check_run(source, machine, &flags).map_err(|why| format!("with {}: {why}", flags.join(" ")))
    })
}

/// The line number and the message of each diagnostic of one severity, in the short format.
fn reported<'a>(stderr: &'a str, severity: &str) -> Vec<(&'a str, &'a str)> {
    let located = |line: &'a str| {
        let (place, message) = line.split_once(&format!(": {severity}: "))?;
        let (line, _column) = place.split_once(".vox:")?.1.split_once(':')?;
        Some((line, message))
    };
    stderr.lines().filter_map(located).collect()
}

fn check_refusal(source: &Path, expected: &str) -> Result<(), String> {
    if expected.is_empty() {
        return Err("has no message in its .refused".into());
    }
    let folder = Folder::new();
    let built = folder.vox(&["--message-format=short"]).arg(source).run();
    let errors = reported(&built.stderr, "error");
    let is_said = errors.iter().any(|(_, said)| said.contains(expected));
    if built.status.code() == Some(1) && is_said && folder.names().is_empty() {
        return Ok(());
    }
    Err(format!("must be refused with {expected:?}, but: {built:?}"))
}

fn check_warnings(source: &Path, lines: &str) -> Result<(), String> {
    let job = Folder::new().vox(&["check", "--message-format=short"]);
    let checked = job.arg(source).run();
    let warnings = reported(&checked.stderr, "warning");
    let warned: BTreeSet<_> = warnings.into_iter().map(|(line, _)| line).collect();
    if warned == lines.split_whitespace().collect() {
        return Ok(());
    }
    Err(format!("must warn on lines {lines:?}, but: {checked:?}"))
}

fn check_run(source: &Path, machine: Machine, flags: &[&str]) -> Result<(), String> {
    let text = |extension| sidecar_text(source, extension);
    let expected = sidecar(source, "expected").ok_or("has no .expected or .refused")?;
    let status = text("exit").map_or(0, |status| status.trim().parse().unwrap());

    let folder = Folder::new();
    let built = folder.vox(flags).arg(source);
    let built = built.args(["--target", machine.name(), "-o", "main"]).run();
    if !built.status.success() {
        return Err(format!("did not compile: {built:?}"));
    }
    // The checking allocator holds on to released memory, and an emulator needs its own.
    let is_limited = machine == Machine::HOST && !flags.contains(&"--check-heap");
    let (arguments, input) = (
        text("args").unwrap_or_default(),
        sidecar(source, "stdin").unwrap_or_default(),
    );
    let arguments: Vec<_> = arguments.lines().collect();
    let ran = match text("maxrss").filter(|_| is_limited) {
        Some(limit) => {
            let script = format!("ulimit -d {} && exec ./main \"$@\"", limit.trim());
            let job = folder.shell(&script).arg("main").args(arguments);
            job.stdin(input).time_limit(30).run()
        }
        None => folder.run_on(machine, &arguments, &input),
    };
    if ran.status.code() != Some(status) || ran.stdout != expected {
        let expected = String::from_utf8_lossy(&expected);
        return Err(format!(
            "{ran:?}--- expected status {status} and\n{expected:.2000}"
        ));
    }
    let Some(pieces) = text("stderr").or((status == 0).then(String::new)) else {
        return Ok(());
    };
    let is_as_expected = match pieces.trim() {
        "" => ran.stderr.is_empty(),
        pieces => pieces.lines().all(|piece| ran.stderr.contains(piece)),
    };
    match is_as_expected {
        true => Ok(()),
        false => Err(format!("{ran:?}--- expected standard error {pieces:?}")),
    }
}
