//! Reads a program's files: the first, and each that a `see` names, once and where it stands.

use std::io::ErrorKind;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::ast::{Ending, Item, Program, Quoted, is_module};
use super::decode::decode;
use super::limits::{SEE_DEPTH, SOURCE_BYTES};
use super::parser::{OwnNames, Parser, TopLevel};
use super::{indentation, spelling};
use crate::diagnostic::Diagnostic;
use crate::source::{Loaded, Loader, SourceFile, Sources, Span};

/// Where a bare file name is looked for first.
const SYSTEM_FOLDER: &str = "/usr/share/vox/lib";

pub struct Reader<'a> {
    loader: &'a dyn Loader,
    sources: &'a mut Sources,
    seen: FxHashSet<PathBuf>,
    bytes_read: usize,
    items: Vec<Item>,

    is_incomplete: bool,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Reader<'a> {
    pub fn new(loader: &'a dyn Loader, sources: &'a mut Sources) -> Self {
        Self {
            loader,
            sources,
            seen: FxHashSet::default(),
            bytes_read: 0,
            items: Vec::new(),
            is_incomplete: false,
            diagnostics: Vec::new(),
        }
    }

    pub fn program(mut self, path: &Path) -> (Program, Vec<Diagnostic>) {
        let first = match self.first_file(path) {
            Ok(first) => first,
            Err(error) => return (Program::default(), vec![error]),
        };
        self.splice(&first, &mut OwnNames::default(), 0);

        let (file, items) = (Span::within(first.base, 0..first.text.len()), self.items);
        let has_errors = self.diagnostics.iter().any(Diagnostic::is_error);
        (
            Program {
                file,
                items,
                has_errors,
                is_incomplete: self.is_incomplete,
            },
            self.diagnostics,
        )
    }

    pub fn first_file(&mut self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
        let nowhere = Span::default();
        let loaded = self.loader.load(path);
        let loaded = loaded.map_err(|error| unreadable(nowhere, path, &error))?;
        self.admit(nowhere, path, loaded)
    }

    fn admit(
        &mut self,
        wanted_at: Span,
        path: &Path,
        loaded: Loaded,
    ) -> Result<Arc<SourceFile>, Diagnostic> {
        self.seen.insert(loaded.identity);
        self.bytes_read += loaded.bytes.len();
        if self.bytes_read > SOURCE_BYTES {
            let (path, limit) = (path.display(), SOURCE_BYTES >> 20);
            let message =
                format!("{path} takes the program past the limit of {limit} MiB of source");
            return Err(Diagnostic::error(wanted_at, message));
        }
        decode(path, loaded.bytes, self.sources)
    }

    /// `names` comes back with those of this file, and of every file that it sees, added.
    fn splice(&mut self, file: &SourceFile, names: &mut OwnNames, depth: usize) {
        let mut parser = Parser::new(file, 0..file.text.len(), take(names));
        while let Some(next) = parser.top_level() {
            match next {
                TopLevel::Item(item) => self.items.push(item),
                TopLevel::See(path) => match self.seen_file(file, &path, depth) {
                    Ok(Some(seen)) => self.splice(&seen, parser.own_names(), depth + 1),
                    Ok(None) => {}
                    Err(error) => {
                        self.is_incomplete = true;
                        self.diagnostics.push(error);
                    }
                },
            }
        }
        *names = take(parser.own_names());
        self.is_incomplete |= parser.was_cut_short();
        let (outline, mut diagnostics) = parser.finish();
        if !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.extend(indentation::warnings(file, &outline));
        }
        let is_clean = diagnostics.is_empty();
        self.diagnostics.extend(diagnostics);
        if depth == 0 && is_clean {
            self.diagnostics.extend(unended_function(file, &self.items));
        }
    }

    /// Gives nothing for a file that is already part of the program.
    fn seen_file(
        &mut self,
        from: &SourceFile,
        written: &Quoted,
        depth: usize,
    ) -> Result<Option<Arc<SourceFile>>, Diagnostic> {
        let name = Path::new(&written.text);
        let folder = from.path.parent().unwrap_or(Path::new(""));
        let beside = folder.join(name.strip_prefix(".").unwrap_or(name));
        let is_bare = name.is_relative() && !name.starts_with(".") && !name.starts_with("..");
        let installed = is_bare.then(|| Path::new(SYSTEM_FOLDER).join(name));
        let load = |path: PathBuf| (self.loader.load(&path), path);
        let is_missing = |error: &std::io::Error| error.kind() == ErrorKind::NotFound;
        let (loaded, path) = (installed.map(load))
            .filter(|(loaded, _)| !loaded.as_ref().is_err_and(is_missing))
            .unwrap_or_else(|| load(beside));

        let loaded = loaded.map_err(|error| unreadable(written.span, &path, &error))?;
        if self.seen.contains(&loaded.identity) {
            return Ok(None);
        }
        if depth >= SEE_DEPTH {
            let message = format!("files see one another more than {SEE_DEPTH} deep");
            return Err(Diagnostic::error(written.span, message)
                .help("see some of them from the first file instead"));
        }
        self.admit(written.span, &path, loaded).map(Some)
    }
}

fn unreadable(wanted_at: Span, path: &Path, error: &std::io::Error) -> Diagnostic {
    Diagnostic::error(
        wanted_at,
        format!("cannot read {}: {error}", path.display()),
    )
}

/// A program whose last function runs to the end of the file has most likely lost its own last
/// sentences to it. A library, a module or a file that is seen ends that way by design.
fn unended_function(file: &SourceFile, items: &[Item]) -> Option<Diagnostic> {
    let Some(Item::Function(function)) = items.last() else {
        return None;
    };
    let is_here = !file.range(function.header).is_empty();
    let is_library = || items.iter().any(|item| matches!(item, Item::Library(_)));
    // After an indented first sentence, one that is not indented has a warning of its own.
    let is_indented = || {
        function
            .body
            .first()
            .is_some_and(|first| file.position(first.span).column > 1)
    };
    let is_by_design = || is_library() || is_module(items) && is_indented();
    (function.ending == Ending::EndOfFile && is_here && !is_by_design()).then(|| {
        let name = spelling(&function.name.text);
        Diagnostic::warning(
            function.header,
            format!("the function `{name}` runs to the end of the file"),
        )
        .label("every sentence below runs only when this is called")
        .help("end the function with a blank line")
    })
}
