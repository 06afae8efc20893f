//! Reads a program's files: the first, and each that a `see` names, once and where it stands.

pub mod entries;

use std::io::ErrorKind;
use std::mem::take;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::ast::{Access, Ending, Item, Module, Program, Quoted, Seen, is_module};
use super::decode::decode;
use super::limits::{SEE_DEPTH, SOURCE_BYTES};
use super::outline::Outline;
use super::parser::{OwnNames, Parser, See, Source, TopLevel};
use super::{indentation, spelling, standard};
use crate::diagnostic::Diagnostic;
use crate::source::{Loaded, Loader, STANDARD_FOLDER, SourceFile, Sources, Span};

/// Where a bare file name is looked for first.
const SYSTEM_FOLDER: &str = "/usr/share/vox/lib";

pub struct Reader<'a> {
    loader: &'a dyn Loader,
    sources: &'a mut Sources,
    /// Each file's module, by its identity.
    seen: FxHashMap<PathBuf, usize>,
    bytes_read: usize,
    modules: Vec<Module>,
    /// The names that each file which has been read gives to the parser of one that sees it.
    given: FxHashMap<usize, OwnNames>,
    program: Program,
    diagnostics: Vec<Diagnostic>,
}

/// What a `see` leads to.
enum Found {
    New(Arc<SourceFile>),
    Known(usize),
}

impl<'a> Reader<'a> {
    pub fn new(loader: &'a dyn Loader, sources: &'a mut Sources) -> Self {
        Self {
            loader,
            sources,
            seen: FxHashMap::default(),
            bytes_read: 0,
            modules: Vec::new(),
            given: FxHashMap::default(),
            program: Program::default(),
            diagnostics: Vec::new(),
        }
    }

    pub fn program(mut self, path: &Path) -> (Program, Vec<Diagnostic>) {
        let first = match self.first_file(path) {
            Ok(first) => first,
            Err(error) => return (Program::default(), vec![error]),
        };
        if self.splice(&first, 0, &mut OwnNames::default(), 0) {
            self.diagnostics
                .extend(unended_function(&first, &self.program.items));
        }
        let program = Program {
            file: self.modules[0].span,
            modules: self.modules.into_iter().map(Rc::new).collect(),
            has_errors: self.diagnostics.iter().any(Diagnostic::is_error),
            ..self.program
        };
        (program, self.diagnostics)
    }

    /// A file and its clauses, or else its own syntax errors.
    pub fn outline(mut self, path: &Path) -> Result<(Arc<SourceFile>, Outline), Vec<Diagnostic>> {
        let file = self.first_file(path).map_err(|error| vec![error])?;
        let mut parser = Parser::new(&file, 0..file.text.len()).with_contracts();
        while let Some(next) = parser.top_level() {
            if let TopLevel::See(see) = next {
                self.follow(see, &file, 0, parser.own_names(), 0);
            }
        }
        let (outline, mut errors) = parser.finish();
        errors.retain(Diagnostic::is_error);
        match errors.is_empty() {
            true => Ok((file, outline)),
            false => Err(errors),
        }
    }

    fn first_file(&mut self, path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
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
        self.bytes_read += loaded.bytes.len();
        if self.bytes_read > SOURCE_BYTES {
            let (path, limit) = (path.display(), SOURCE_BYTES >> 20);
            let message =
                format!("{path} takes the program past the limit of {limit} MiB of source");
            return Err(Diagnostic::error(wanted_at, message));
        }
        let file = decode(path, loaded.bytes, self.sources)?;
        self.add_file(loaded.identity, path.display().to_string(), &file);
        Ok(file)
    }

    fn add_file(&mut self, identity: PathBuf, name: String, file: &SourceFile) {
        self.seen.insert(identity, self.modules.len());
        let span = Span::within(file.base, 0..file.text.len());
        self.modules.push(Module::new(span, name, Access::Open));
    }

    /// `names` are those of the file that sees this one, and come back with what this one gives. An
    /// open file is parsed in their light. The answer is whether the file drew no diagnostic.
    fn splice(
        &mut self,
        file: &SourceFile,
        module: usize,
        names: &mut OwnNames,
        depth: usize,
    ) -> bool {
        let mut parser = Parser::new(file, 0..file.text.len());
        let mut offers = parser.has_offer().then(Vec::new);
        let own = parser.own_names().clone();
        if offers.is_none() {
            names.extend(&own);
            *parser.own_names() = take(names);
        }
        while let Some(next) = parser.top_level() {
            match next {
                TopLevel::Item(item) => self.add_item(item, module),
                TopLevel::See(see) => self.follow(see, file, module, parser.own_names(), depth),
                TopLevel::Offer(more) => offers.get_or_insert_default().extend(more),
                TopLevel::Test(test) => self.program.tests.extend((depth == 0).then_some(*test)),
            }
        }
        let given = match offers {
            Some(offers) => {
                let given = parser.own_names().only(&offers);
                names.extend(&given);
                self.modules[module].access = Access::Sealed(offers);
                given
            }
            None => {
                *names = take(parser.own_names());
                own
            }
        };
        self.given.insert(module, given);

        self.program.is_incomplete |= parser.was_cut_short();
        let (outline, mut diagnostics) = parser.finish();
        if !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.extend(indentation::warnings(file, &outline));
        }
        let module = &mut self.modules[module];
        (module.clauses, module.closings) = (outline.clauses, outline.closings);
        let is_clean = diagnostics.is_empty();
        self.diagnostics.extend(diagnostics);
        is_clean
    }

    fn add_item(&mut self, item: Item, seer: usize) {
        if let Item::Import(import) = &item {
            let (module, name) = (self.modules.len(), import.name.clone());
            self.modules[seer].sees.push(Seen { module, name });
            let (span, name) = (import.library.span, import.library.name.text.to_string());
            self.modules.push(Module::new(span, name, Access::Library));
        }
        self.program.items.push(item);
    }

    fn follow(
        &mut self,
        See { source, name }: See,
        from: &SourceFile,
        seer: usize,
        names: &mut OwnNames,
        depth: usize,
    ) {
        let found = match &source {
            Source::File(path) if from.path.starts_with(STANDARD_FOLDER) => {
                standard::part(&from.path, path).map(|it| self.standard_module(it))
            }
            Source::File(path) => self.seen_file(from, path, depth),
            Source::Standard(name) => standard::find(name).map(|it| self.standard_module(it)),
        };
        let module = match found {
            Ok(Found::New(file)) => {
                let module = self.modules.len() - 1;
                self.splice(&file, module, names, depth + 1);
                module
            }
            Ok(Found::Known(module)) => {
                (self.given.get(&module).iter()).for_each(|given| names.extend(given));
                module
            }
            Err(error) => {
                self.program.is_incomplete = true;
                return self.diagnostics.push(error);
            }
        };
        self.modules[seer].sees.push(Seen { module, name });
    }

    fn standard_module(&mut self, &(name, text): &(&str, &'static str)) -> Found {
        let path = standard::path_of(name);
        if let Some(&module) = self.seen.get(&path) {
            return Found::Known(module);
        }
        let file = self.sources.add(path.clone(), text.into());
        self.add_file(path, name.to_owned(), &file);
        Found::New(file)
    }

    fn seen_file(
        &mut self,
        from: &SourceFile,
        written: &Quoted,
        depth: usize,
    ) -> Result<Found, Diagnostic> {
        let (installed, beside) = seen_paths(&from.path, Path::new(&written.text));
        let load = |path: PathBuf| (self.loader.load(&path), path);
        let is_missing = |error: &std::io::Error| error.kind() == ErrorKind::NotFound;
        let (loaded, path) = (installed.map(load))
            .filter(|(loaded, _)| !loaded.as_ref().is_err_and(is_missing))
            .unwrap_or_else(|| load(beside));

        let loaded = loaded.map_err(|error| {
            standard::hint(unreadable(written.span, &path, &error), &written.text)
        })?;
        if let Some(&module) = self.seen.get(&loaded.identity) {
            return Ok(Found::Known(module));
        }
        if depth >= SEE_DEPTH {
            let message = format!("files see one another more than {SEE_DEPTH} deep");
            return Err(Diagnostic::error(written.span, message)
                .help("see some of them from the first file instead"));
        }
        self.admit(written.span, &path, loaded).map(Found::New)
    }
}

/// Where a `see` in the file at `from` looks first, if the name is bare, and where it looks then.
pub fn seen_paths(from: &Path, name: &Path) -> (Option<PathBuf>, PathBuf) {
    let folder = from.parent().unwrap_or(Path::new(""));
    let beside = folder.join(name.strip_prefix(".").unwrap_or(name));
    let is_bare = name.is_relative() && !name.starts_with(".") && !name.starts_with("..");
    (is_bare.then(|| Path::new(SYSTEM_FOLDER).join(name)), beside)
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
