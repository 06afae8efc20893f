//! `vox fmt`: rewrites or lists the sources that the formatter would change.

use std::io;
use std::path::Path;

use vox::source::{Loaded, Loader, Sources};

use super::arguments::Format;
use super::failure::{Context, Failure};
use super::loader::{FileLoader, read_source};
use super::output::{self, STANDARD_STREAM};
use super::report::Reporter;
use super::rewrite::rewrite;
use super::search;

pub fn format(format: &Format, reporter: &Reporter) -> Result<(), Failure> {
    let files = search::sources(&format.paths)?;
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
    let loader = Preloaded(path, &original);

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

/// Gives the formatter the very bytes that its result will be compared with.
struct Preloaded<'a>(&'a Path, &'a Loaded);

impl Loader for Preloaded<'_> {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        match path == self.0 {
            true => Ok(self.1.clone()),
            false => FileLoader::new(&[]).load(path),
        }
    }
}
