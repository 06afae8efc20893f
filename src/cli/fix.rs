//! `vox fix`: rewrites the sources that have certain fixes, and reports what is left.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use vox::compile::{Options, compile};
use vox::fix::{Fixed, MOST_ROUNDS};
use vox::source::Sources;

use super::arguments::Fix;
use super::failure::{Context, Failure};
use super::loader::FileLoader;
use super::report::{Reporter, printable};
use super::rewrite::rewrite;
use super::{output, search};

pub fn fix(fix: &Fix, reporter: &Reporter) -> Result<(), Failure> {
    let (files, options) = (search::sources(&fix.paths)?, fix.rules.options());
    reporter.try_each(&programs(&files), |path| {
        fix_program(path, &options, reporter)
    })
}

/// A file that another sees may use that one's names, so it is checked only as a part of it.
fn programs(files: &[PathBuf]) -> Vec<&Path> {
    let read = |path: &PathBuf| {
        let loader = FileLoader::new(&[]);
        vox::syntax::parse(path, &loader, &mut Sources::default());
        (loader, path.metadata().ok())
    };
    let all: Vec<_> = files.iter().map(read).collect();
    let sees = |one: usize, other: usize| {
        (all[other].1.as_ref()).is_some_and(|file| all[one].0.has_read(file))
    };
    // Of files that see one another, the first stands for all.
    let is_part = |this| {
        (0..all.len()).any(|other| sees(other, this) && (other < this || !sees(this, other)))
    };
    let whole = (0..all.len()).filter(|&index| !is_part(index));
    whole.map(|index| &*files[index]).collect()
}

fn fix_program(path: &Path, options: &Options, reporter: &Reporter) -> Result<(), Failure> {
    let loader = FileLoader::new(&[]);
    let files = vox::fix::fix(path, &loader, options).ok_or_else(|| {
        let path = path.display();
        Failure::Because(format!(
            "{path} needs more than {MOST_ROUNDS} rounds of fixes, so it is left as it is"
        ))
    })?;
    let written = reporter.try_each(&files, |file| {
        let attempt = || format!("cannot write {}", file.path.display());
        rewrite(&file.path, &file.bytes).context(attempt)?;
        output::print(account(file).as_bytes())
    });
    let checked = compile(path, &loader, options, &[]);
    reporter.diagnostics(&checked.sources, &checked.diagnostics);
    written.and(checked.outputs.map(drop).ok_or(Failure::Reported))
}

/// A line for each fix.
fn account(file: &Fixed) -> String {
    let described = |(old, new): &(String, String)| match (old.trim(), new.trim()) {
        ("", new) => format!("added `{new}`"),
        (old, "") => format!("removed `{old}`"),
        (old, new) => format!("changed `{old}` to `{new}`"),
    };
    let mut lines = String::new();
    for fix in &file.fixes {
        let changes: Vec<_> = fix.changes.iter().map(described).collect();
        let (path, changes) = (file.path.display(), changes.join(" and "));
        let line = format!("{path}:{}: {changes} ({})", fix.line, fix.message);
        let _ = writeln!(lines, "{}", printable(&line));
    }
    lines
}
