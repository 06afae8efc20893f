//! Compiles the runtime, with the compiler's own front end, lowering and optimiser.
//!
//! | Step | Module |
//! |---|---|
//! | Parse every file, and gather what they define | `definitions`, `clauses`, `machines` |
//! | Check each routine, and hold it to its contract and to the layouts | `contracts`, `blocks` |
//! | For each kernel, find the routines that it can run, and lower and optimise those | `entry_points`, `kernels`, `reach` |
//! | Write them out for `src/runtime/mod.rs` to include | `output` |
//!
//! Any mistake fails the build, with its file and line.

// The compiler's modules are included whole, but only a part of each is called here.
#![allow(dead_code, unused_imports)]

#[path = "../src/abi/mod.rs"]
mod abi;
#[path = "../src/check/mod.rs"]
mod check;
#[path = "../src/diagnostic.rs"]
mod diagnostic;
#[path = "../src/ir/mod.rs"]
mod ir;
#[path = "../src/lower/mod.rs"]
mod lower;
#[path = "../src/opt/mod.rs"]
mod opt;
#[path = "../src/source.rs"]
mod source;
#[path = "../src/syntax/mod.rs"]
mod syntax;

mod blocks;
mod clauses;
mod contracts;
mod definitions;
mod entry_points;
mod kernels;
mod linux_calls;
mod machines;
mod modules;
mod output;
mod reach;
mod runtime;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use check::tree;
use definitions::{Definitions, RoutineSource};
use diagnostic::Diagnostic;
use kernels::{Compiled, Kernel};
use source::{Sources, Span};

const FOLDER: &str = "src/runtime";

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let mut paths = Vec::new();
    find_sources(Path::new(FOLDER), "vox", &mut paths)?;
    paths.sort();
    let mut sources = Sources::default();
    for path in paths {
        let text = fs::read_to_string(&path)?;
        sources.add(path.strip_prefix("src")?.to_owned(), text.into());
    }
    println!("cargo::rerun-if-changed={FOLDER}");
    if wants_fixed_address() {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    // The tests of this build run it on runtimes that have mistakes.
    println!(
        "cargo::rustc-env=RUNTIME_COMPILER={}",
        env::current_exe()?.display()
    );

    match compile(&sources) {
        Ok(compiled) => output::write(&PathBuf::from(env::var("OUT_DIR")?), &sources, &compiled)?,
        Err(errors) => {
            errors.iter().for_each(|error| report(error, &sources));
            return Ok(ExitCode::FAILURE);
        }
    }
    modules::write(&PathBuf::from(env::var("OUT_DIR")?))?;
    linux_calls::write(&PathBuf::from(env::var("OUT_DIR")?))?;
    Ok(ExitCode::SUCCESS)
}

/// To relocate the command's tables would take a twentieth of a short compile. A static build is left
/// as Rust links it.
fn wants_fixed_address() -> bool {
    let has = |name, part| env::var(name).is_ok_and(|value| value.contains(part));
    has("TARGET", "-linux-gnu") && !has("CARGO_CFG_TARGET_FEATURE", "crt-static")
}

/// The runtime for Linux, and for WASI.
fn compile(sources: &Sources) -> Result<[Compiled; 2], Vec<Diagnostic>> {
    let Definitions {
        interface,
        mut routines,
        stand_ins,
    } = definitions::gather(sources)?;
    runtime::define(interface);

    let mut errors = definitions::check_phrases();
    let mut check = |routine: &RoutineSource| {
        let (tree, diagnostics) = check::support_routine(&routine.source, sources);
        errors.extend(diagnostics);
        tree
    };
    let mut trees: Vec<_> = routines.iter().map(&mut check).collect();
    let stand_in_trees: Vec<_> = stand_ins.iter().map(|(_, it)| check(it)).collect();
    require_none(errors)?;

    let entry_points = entry_points::find().map_err(unplaced)?;
    hold_to_rules(&routines, &trees, sources)?;
    let linux = Kernel::Linux.compile(&trees, &entry_points, sources)?;
    for ((id, source), tree) in stand_ins.into_iter().zip(stand_in_trees) {
        (routines[id], trees[id]) = (source, tree);
    }
    hold_to_rules(&routines, &trees, sources)?;
    Ok([linux, Kernel::Wasi.compile(&trees, &entry_points, sources)?])
}

fn hold_to_rules(
    routines: &[RoutineSource],
    trees: &[tree::Function],
    sources: &Sources,
) -> Result<(), Vec<Diagnostic>> {
    let mut errors = blocks::check(routines, trees);
    errors.extend(contracts::check(routines, trees));
    errors.extend(
        trees
            .iter()
            .filter_map(|tree| stray_system_call(tree, sources)),
    );
    require_none(errors)
}

fn unplaced(reason: impl ToString) -> Vec<Diagnostic> {
    vec![Diagnostic::error(Span::default(), reason.to_string())]
}

fn stray_system_call(routine: &tree::Function, sources: &Sources) -> Option<Diagnostic> {
    let mut calls_kernel = false;
    check::walk::expressions(&routine.body, &mut |expression| {
        calls_kernel |= matches!(expression.kind,
            tree::ExpressionKind::Intrinsic { intrinsic, .. } if intrinsic.is_system_call());
    });
    let may = sources.file(routine.span)?.path.starts_with("runtime/sys");
    let message = "only the routines in sys/ make system calls";
    (calls_kernel && !may).then(|| Diagnostic::error(routine.span, message))
}

fn require_none(errors: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    if errors.is_empty() {
        Ok(())
    } else {
        Err(errors)
    }
}

fn find_sources(folder: &Path, wanted: &str, paths: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_sources(&path, wanted, paths)?;
        } else if path
            .extension()
            .is_some_and(|extension| extension == wanted)
        {
            paths.push(path);
        }
    }
    Ok(())
}

fn report(error: &Diagnostic, sources: &Sources) {
    let span = error.primary.span;
    let file = sources.file(span);
    let place = file.map(|file| format!("src/{}:{}: ", file.path.display(), file.line(span)));
    let help = error.help.as_ref().map(|help| format!("; {help}"));
    eprintln!(
        "{}{}{}",
        place.unwrap_or_default(),
        error.message,
        help.unwrap_or_default()
    );
}
