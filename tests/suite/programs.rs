//! Runs the programs in `tests/programs/`, one test a topic, each program in every mode.
//!
//! Beside `NAME.vox` lie the files that say what it must do:
//!
//! | File | Holds |
//! |---|---|
//! | `NAME.expected` | its exact standard output |
//! | `NAME.refused` | nothing: the compiler must refuse it, naming a line and column |
//! | `NAME.exit` | its exit status, if not 0 |
//! | `NAME.args` | its arguments, one a line |
//! | `NAME.stdin` | its standard input |
//! | `NAME.maxrss` | the KiB of memory that it is given |
//!
//! `PROGRAM=word cargo test programs` runs only those whose names hold the word.

use std::path::Path;
use std::{env, fs};

use crate::harness::{Folder, MODES, project, sources_in};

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
    time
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

fn run_topic(topic: &str) {
    let wanted = env::var("PROGRAM").unwrap_or_default();
    let sources = sources_in(&project("tests/programs").join(topic));
    assert!(!sources.is_empty());
    let mut failures = String::new();
    for source in sources {
        let name = source.file_name().unwrap().to_string_lossy();
        if name.contains(&wanted)
            && let Err(why) = check(&source)
        {
            failures += &format!("\n=== {topic}/{name} {why}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

fn check(source: &Path) -> Result<(), String> {
    if source.with_extension("refused").exists() {
        return check_refusal(source);
    }
    MODES.iter().try_for_each(|flags| {
        check_run(source, flags).map_err(|why| format!("with {}: {why}", flags.join(" ")))
    })
}

fn check_refusal(source: &Path) -> Result<(), String> {
    let folder = Folder::new();
    let built = folder.vox(&["--message-format=short"]).arg(source).run();
    let is_located = |line: &str| line.contains(".vox:") && line.contains(": error: ");
    let refused = built.status.code() == Some(1) && built.stderr.lines().any(is_located);
    if refused && folder.names().is_empty() {
        return Ok(());
    }
    Err(format!("must be refused, but: {built:?}"))
}

fn check_run(source: &Path, flags: &[&str]) -> Result<(), String> {
    let sidecar = |extension| fs::read(source.with_extension(extension)).ok();
    let text = |extension| sidecar(extension).map(|bytes| String::from_utf8(bytes).unwrap());
    let expected = sidecar("expected").ok_or("has no .expected or .refused")?;
    let status = text("exit").map_or(0, |status| status.trim().parse().unwrap());

    let folder = Folder::new();
    let built = folder.vox(flags).arg(source).args(["-o", "main"]).run();
    if !built.status.success() {
        return Err(format!("did not compile: {built:?}"));
    }
    // The checking allocator holds on to released memory, so no limit can apply to it.
    let job = match text("maxrss").filter(|_| !flags.contains(&"--check-heap")) {
        Some(limit) => {
            let script = format!("ulimit -d {} && exec ./main \"$@\"", limit.trim());
            folder.shell(&script).arg("main")
        }
        None => folder.program("main"),
    };
    let ran = job
        .args(text("args").unwrap_or_default().lines())
        .stdin(sidecar("stdin").unwrap_or_default())
        .time_limit(30)
        .run();
    if ran.status.code() == Some(status) && ran.stdout == expected {
        return Ok(());
    }
    let expected = String::from_utf8_lossy(&expected);
    Err(format!(
        "{ran:?}--- expected status {status} and\n{expected:.2000}"
    ))
}
