//! The files that an editor has open, over those on a disk, and the programs that they make.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::lexemes::Lexemes;
use super::loaders::{Overlay, Texts};
use super::{File, Location, Program, Symbol};
use crate::compile::Options;
use crate::source::{Loader, STANDARD_FOLDER, Sources};
use crate::syntax::lexer::Kind;
use crate::syntax::seen_paths;

pub trait Disk: Loader {
    /// The `.vox` files in a folder, and if it `is_deep`, in those within it.
    fn sources(&self, folder: &Path, is_deep: bool) -> Vec<PathBuf>;
}

/// A file is known here by its [identity](Workspace::identity).
pub struct Workspace<'a> {
    disk: &'a dyn Disk,
    pub(super) options: Options,
    /// Where to look for the files that see another.
    folders: Vec<PathBuf>,
    buffers: Texts,
    /// By their roots. Each is dropped when a file that it has read changes.
    programs: RefCell<BTreeMap<PathBuf, Rc<Program>>>,
    /// The folders whose files are in `sees`.
    searched: RefCell<BTreeSet<PathBuf>>,
    /// What each file sees itself, once that has been asked.
    sees: RefCell<BTreeMap<PathBuf, Option<Vec<PathBuf>>>>,
}

impl<'a> Workspace<'a> {
    pub fn new(disk: &'a dyn Disk, options: Options) -> Self {
        Workspace {
            disk,
            options,
            folders: Vec::new(),
            buffers: Texts::new(),
            programs: RefCell::default(),
            searched: RefCell::default(),
            sees: RefCell::default(),
        }
    }

    /// The same for every path to a file, whether or not it exists yet.
    pub fn identity(&self, path: &Path) -> PathBuf {
        self.loader().identity(path)
    }

    pub fn set_folders(&mut self, folders: &[PathBuf]) {
        self.folders = folders.iter().map(|it| self.identity(it)).collect();
        self.forget_disk();
    }

    /// Gives a file an unsaved text, or with `None`, leaves it to the disk again.
    pub fn set_text(&mut self, file: &Path, text: Option<Arc<str>>) {
        let is_edit = match text {
            Some(text) => self.buffers.insert(file.to_owned(), text).is_some(),
            None => self.buffers.remove(file).is_none(),
        };
        // A file that opens or closes may come into being, or vanish.
        let is_current = |it: &Program| is_edit && it.reads.iter().all(|it| it.identity != file);
        self.programs.get_mut().retain(|_, it| is_current(it));
        self.sees.get_mut().insert(file.to_owned(), None);
    }

    /// For when any file may have changed.
    pub fn forget_disk(&self) {
        self.programs.take();
        self.searched.take();
        self.sees.take();
    }

    /// The program of which a file is the root.
    pub fn program(&self, root: &Path) -> Rc<Program> {
        let mut programs = self.programs.borrow_mut();
        let program = programs.entry(root.to_owned());
        program.or_insert_with(|| self.analyse(root).into()).clone()
    }

    pub(super) fn analyse(&self, root: &Path) -> Program {
        Program::new(root, &self.loader(), &self.options)
    }

    pub(super) fn loader(&self) -> Overlay<'_> {
        Overlay {
            texts: &self.buffers,
            under: self.disk,
        }
    }

    /// Answers a question about a file, in the program that makes most sense of it. That is its own,
    /// unless it has no `Offer` and leans on the names of a file that sees it.
    pub fn ask<T>(&self, file: &Path, question: impl FnOnce(File) -> T) -> T {
        let own = self.program(file);
        let faults = |file: File| {
            let all = file.diagnostics();
            (all.iter().filter(|it| it.is_error()).count(), all.len())
        };
        let mut best = (faults(own.root()), own.clone());
        // A file's tests are read only when it is the root.
        let stands_alone = own.root().module().is_none_or(|it| it.offers().is_some())
            || !own.analysis.ast.tests.is_empty();
        if best.0 != (0, 0) && !stands_alone {
            for seer in self.outermost_seers(file) {
                let program = self.program(&seer);
                if let Some(faults) = program.file(file).map(faults).filter(|&it| it < best.0) {
                    best = (faults, program);
                }
            }
        }
        question(best.1.file(file).unwrap_or(own.root()))
    }

    /// A few, and first those that no file sees. One edit cannot wait for hundreds of programs.
    fn outermost_seers(&self, file: &Path) -> Vec<PathBuf> {
        const MOST: usize = 4;
        let mut seers = Vec::from_iter(self.seers(file));
        let sees = self.sees.borrow();
        let seen: BTreeSet<_> = seers
            .iter()
            .flat_map(|it| sees[it].iter().flatten())
            .collect();
        seers.sort_by_key(|it| seen.contains(it));
        seers.truncate(MOST);
        seers
    }

    /// The other files that see this one, directly or not. All standard modules count as one.
    pub(super) fn seers(&self, file: &Path) -> BTreeSet<PathBuf> {
        let is_standard = file.starts_with(STANDARD_FOLDER);
        let file = if is_standard {
            Path::new(STANDARD_FOLDER)
        } else {
            file
        };
        self.search();
        let mut sees = self.sees.borrow_mut();
        let mut direct_seers = BTreeMap::<&Path, Vec<&Path>>::new();
        for (seer, seen) in sees.iter_mut().filter(|it| it.0 != file) {
            for seen in seen.get_or_insert_with(|| self.seen_by(seer)) {
                direct_seers.entry(seen).or_default().push(seer);
            }
        }
        let (mut seers, mut pending) = (BTreeSet::new(), vec![file]);
        while let Some(next) = pending.pop() {
            let found = direct_seers.remove(next).unwrap_or_default().into_iter();
            pending.extend(found.filter(|it| seers.insert(it.to_path_buf())));
        }
        seers
    }

    /// Notes the files of the workspace's folders, those that are open, and those beside them.
    fn search(&self) {
        let (mut searched, mut sees) = (self.searched.borrow_mut(), self.sees.borrow_mut());
        let beside = self
            .buffers
            .keys()
            .filter_map(|it| Some((it.parent()?, false)));
        let folders = self.folders.iter().map(|it| (&**it, true)).chain(beside);
        let new = folders.filter(|it| searched.insert(it.0.to_owned()));
        let found = new.flat_map(|(folder, is_deep)| self.disk.sources(folder, is_deep));
        for file in found
            .map(|it| self.identity(&it))
            .chain(self.buffers.keys().cloned())
        {
            sees.entry(file).or_default();
        }
    }

    fn text(&self, file: &Path) -> String {
        let bytes = self.loader().load(file).map(|it| it.bytes);
        String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
    }

    /// Every file that it could mean by a `see`. It goes by the tokens, which is far quicker than to parse.
    fn seen_by(&self, file: &Path) -> Vec<PathBuf> {
        let source = Sources::default().add(file.to_owned(), self.text(file).into());
        let (lexemes, mut seen) = (Lexemes::new(source), Vec::new());
        for at in (0..lexemes.len()).filter(|&at| lexemes.word_before(at, 1) == "see") {
            if lexemes.kind(at) == Kind::Text {
                let (installed, beside) =
                    seen_paths(file, lexemes.text(at).trim_matches('"').as_ref());
                seen.extend(
                    installed
                        .iter()
                        .chain([&beside])
                        .map(|it| self.identity(it)),
                );
            } else {
                seen.push(STANDARD_FOLDER.into());
            }
        }
        seen
    }

    /// The symbols of any file whose names hold this text, in either case, up to a screenful or two.
    pub fn symbols(&self, query: &str) -> Vec<(Symbol, Location)> {
        const MOST: usize = 200;
        let query = query.to_lowercase();
        self.search();
        let files: Vec<_> = self.sees.borrow().keys().cloned().collect();
        let files = files
            .iter()
            .filter(|it| self.text(it).to_lowercase().contains(&query));
        let matches = files.flat_map(|file| {
            let (program, mut found) = (self.analyse(file), Vec::new());
            for mut symbol in program.root().symbols() {
                let children = std::mem::take(&mut symbol.children);
                found.extend([symbol].into_iter().chain(children));
            }
            found.retain(|it| it.name.to_lowercase().contains(&query));
            let place = |it: Symbol| (it.clone(), program.root().location(it.name_range));
            found.into_iter().map(place).collect::<Vec<_>>()
        });
        matches.take(MOST).collect()
    }
}
