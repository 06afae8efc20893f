//! A session of `vox repl`, without its I/O: entries go in, and code for the worker comes out.
//!
//! **Problem.** The compiler is whole-program: it proves element types, moves last uses and numbers
//! function values from all the code that there is. At a prompt, more code is always to come.
//!
//! **Method.** Code never outlasts its entry. Each entry is compiled as a whole program, with a fresh
//! copy of every function that it reaches, so a redefinition needs no patching and no later entry can
//! make earlier code wrong. Only data lasts. `check/earlier.rs` carries forward what it may hold, and
//! the lowering takes it to have other names and later readers (`lower/module/prompt.rs`).
//!
//! **Invariant.** A session changes only by [`Session::commit`], once the entry has run to its end.

mod definitions;
mod image;
mod trial;

use std::path::PathBuf;
use std::rc::Rc;

pub use image::{Image, Reply};

use crate::check::earlier::Earlier;
use crate::check::tree::Program;
use crate::compile::{self, Options};
use crate::diagnostic::Diagnostic;
use crate::source::{Loader, Sources, Span};
use crate::syntax::{Entries, Entry, spelling};
use crate::{elf, lower, runtime};
use definitions::Definition;
use trial::Trial;

pub struct Session {
    options: Options,
    sources: Sources,
    /// How many entries there have been, mistakes included.
    count: usize,
    state: State,
}

#[derive(Clone)]
struct State {
    entries: Entries,
    definitions: Vec<Definition>,
    earlier: Rc<Earlier>,
}

pub struct Compiled {
    pub diagnostics: Vec<Diagnostic>,
    /// `None` if one of them is an error.
    pub step: Option<Step>,
}

/// An entry that is ready to run.
pub struct Step {
    /// `None` if it only defines.
    pub image: Option<Image>,
    next: State,
}

impl Session {
    pub fn new(options: Options) -> Self {
        let mut sources = runtime::sources().clone();
        let state = State {
            entries: Entries::new(&mut sources),
            definitions: Vec::new(),
            earlier: Rc::default(),
        };
        Session {
            options,
            sources,
            count: 0,
            state,
        }
    }

    /// What the spans of diagnostics lie in.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The executable that runs the entries. It listens on the descriptor `socket`.
    pub fn worker(&self, socket: i32, loader: &dyn Loader) -> Result<Vec<u8>, Vec<Diagnostic>> {
        let options = &self.options;
        let module = lower::lower_worker(socket, &self.sources, self.lowering(), options.allow_c);
        let mut importer = compile::importer(loader, options);
        if options.allow_c {
            importer.open_libc().map_err(|error| vec![error])?;
        }
        importer
            .link_c_functions(&module)
            .map_err(compile::unplaced)?;
        compile::finish(module, importer.links.into_linking(None, loader), options)
    }

    /// Whether these whole lines are an entry, or need more.
    pub fn is_complete(&self, lines: &[u8]) -> bool {
        self.state.entries.is_complete(lines)
    }

    /// A source that declares all that the next entry can name, though it need not be a valid program.
    pub fn outline(&self) -> String {
        let State {
            entries,
            definitions,
            earlier,
        } = &self.state;
        let in_use = definitions.iter().filter(|it| it.waiting.is_none());
        let spans = (entries.sees.iter().copied()).chain(in_use.filter_map(|it| it.text));
        let texts = spans.filter_map(|span| Some(self.sources.file(span)?.slice(span).to_owned()));
        let paragraphs = texts.chain(earlier.declarations());
        paragraphs.map(|it| it + "\n\n").collect()
    }

    pub fn compile(&mut self, text: Vec<u8>, loader: &dyn Loader) -> Compiled {
        let name = PathBuf::from(format!("entry {}", self.count + 1));
        let mut next = self.state.clone();
        let mut entry = next.entries.read(&name, text, loader, &mut self.sources);
        let mut diagnostics = std::mem::take(&mut entry.diagnostics);
        let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
        let is_empty = entry.items.is_empty() && next.entries.sees == self.state.entries.sees;
        self.count += usize::from(!is_empty || !diagnostics.is_empty());
        if is_sound && is_empty {
            let (image, next) = (None, self.state.clone());
            let step = Some(Step { image, next });
            return Compiled { diagnostics, step };
        }
        let step = is_sound.then(|| self.step(next, &entry, false, loader, &mut diagnostics));
        diagnostics.sort_by_key(|it| it.primary.span.start);
        let step = step.flatten();
        Compiled { diagnostics, step }
    }

    /// Drops the variables, functions and things of these names.
    pub fn forget(&self, names: &[Rc<str>], loader: &dyn Loader) -> Compiled {
        let mut next = self.state.clone();
        let is_known = |name: &str| {
            next.earlier.has(name) || next.definitions.iter().any(|it| it.goes_with(name))
        };
        let unknown = names.iter().filter(|name| !is_known(name));
        let mut diagnostics: Vec<_> = (unknown.map(|name| spelling(name)))
            .map(|name| format!("nothing called `{name}` has been entered"))
            .map(|message| Diagnostic::error(Span::default(), message))
            .collect();
        (next.definitions).retain(|it| !names.iter().any(|name| it.goes_with(name)));
        next.earlier = next.earlier.without(names).into();
        let step = (diagnostics.is_empty())
            .then(|| self.step(next, &Entry::default(), true, loader, &mut diagnostics));
        let step = step.flatten();
        Compiled { diagnostics, step }
    }

    /// The last step, which releases every variable. With it come the errors of the definitions that
    /// have only ever waited.
    pub fn end(&self, loader: &dyn Loader) -> (Compiled, Vec<Diagnostic>) {
        let mut next = self.state.clone();
        let unused = next.definitions.iter().filter(|it| !it.has_served);
        let waiting = unused.filter_map(|it| it.waiting.clone()).collect();
        next.definitions.retain(|it| it.text.is_none());
        next.earlier = next.earlier.without_any().into();
        let mut diagnostics = Vec::new();
        let step = self.step(next, &Entry::default(), false, loader, &mut diagnostics);
        (Compiled { diagnostics, step }, waiting)
    }

    /// Keeps what an entry defines and declares, now that its code has run.
    pub fn commit(&mut self, step: Step) {
        self.state = step.next;
    }

    /// `has_forgotten` says that `next` lacks something which definitions may need.
    fn step(
        &self,
        next: State,
        entry: &Entry,
        has_forgotten: bool,
        loader: &dyn Loader,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Step> {
        let trial = Trial::new(self, entry, loader, has_forgotten);
        let accepted = trial.run(next);
        let (next, program, warnings) = accepted.map_err(|it| diagnostics.extend(it)).ok()?;
        diagnostics.extend(warnings);
        let image = program.map(|it| self.image(&it, loader)).transpose();
        let image = image.map_err(|it| diagnostics.extend(it)).ok()?;
        Some(Step { image, next })
    }

    fn image(&self, program: &Program, loader: &dyn Loader) -> Result<Image, Vec<Diagnostic>> {
        let options = &self.options;
        let mut importer = compile::importer(loader, options);
        let errors = importer.find_c_functions(program, &self.sources);
        if !errors.is_empty() {
            return Err(errors);
        }
        let module = lower::lower_entry(program, &self.sources, self.lowering(), options.allow_c);
        let library = elf::Library {
            soname: String::new(),
            layout_version: 0,
        };
        let linking = elf::Linking {
            library: Some(library),
            ..elf::Linking::default()
        };
        let object = compile::finish(module, linking, options)?;
        let library_of = |symbol: &str| importer.c.library_of(symbol).as_encoded_bytes().to_vec();
        let unreadable = "internal compiler error: an entry's code cannot be loaded";
        Image::new(&object, library_of).ok_or_else(|| compile::unplaced(unreadable))
    }

    fn lowering(&self) -> lower::Options {
        lower::Options {
            is_inspectable: false,
            checked_heap: self.options.checked_heap,
            machine: self.options.machine,
        }
    }
}
