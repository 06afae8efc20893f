//! `vox fmt`: finds sources, and rewrites or lists those that the formatter would change.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use vox::source::{Loaded, Loader, Sources};

use super::arguments::Format;
use super::failure::{Context, Failure};
use super::loader::{FileLoader, read_source};
use super::output::{self, STANDARD_STREAM};
use super::report::Reporter;
use super::rewrite::rewrite;

pub fn format(format: &Format, reporter: &Reporter) -> Result<(), Failure> {
    let mut files = Vec::new();
    for path in &format.paths {
        if path.is_dir() {
            find_sources(path, &mut files).context(|| format!("cannot read {}", path.display()))?;
        } else {
            files.push(path.clone());
        }
    }
    reporter.try_each(&files, |path| format_file(path, format.check, reporter))
}

fn format_file(path: &Path, only_check: bool, reporter: &Reporter) -> Result<(), Failure> {
    let attempt = || format!("cannot read {}", path.display());
    let is_filter = path == Path::new(STANDARD_STREAM);
    let original = if is_filter {
        let identity = path.to_owned();
        read_source(io::stdin(), 0).map(|bytes| Loaded { identity, bytes })
    } else {
        FileLoader::new(&[]).load(path)
    };
    let original = original.context(attempt)?;
    let loader = Preloaded(&original);

    let mut sources = Sources::default();
    let formatted = vox::syntax::format(path, &loader, &mut sources).map_err(|diagnostics| {
        reporter.diagnostics(&sources, &diagnostics);
        Failure::Reported
    })?;
    let bytes = formatted.as_bytes();
    let unchanged = bytes == original.bytes;
    if is_filter && !only_check {
        output::print(bytes)
    } else if unchanged {
        Ok(())
    } else if only_check {
        output::print(format!("{}\n", path.display()).as_bytes())?;
        Err(Failure::Reported)
    } else {
        rewrite(path, bytes).context(|| format!("cannot write {}", path.display()))
    }
}

/// Adds the `.vox` files under `folder`, in order of name. Links and hidden entries are passed over.
fn find_sources(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (path, kind) = (entry.path(), entry.file_type()?);
        if kind.is_dir() {
            find_sources(&path, found)?;
        } else if kind.is_file() && path.extension().is_some_and(|extension| extension == "vox") {
            found.push(path);
        }
    }
    Ok(())
}

/// Gives the formatter the very bytes that its result will be compared with.
struct Preloaded<'a>(&'a Loaded);

impl Loader for Preloaded<'_> {
    fn load(&self, _: &Path) -> io::Result<Loaded> {
        Ok(self.0.clone())
    }
}
