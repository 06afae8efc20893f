//! Applies the edits of diagnostics that are certain, until none is left.
//!
//! One fix may uncover the next, so the program is checked again after each round. The rounds work on
//! copies in memory, and on the files' own bytes, which keep their line endings and byte order marks.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::compile::{Options, compile};
use crate::diagnostic::Diagnostic;
use crate::source::{Loaded, Loader, SourceFile, Sources};
use crate::syntax;

/// A round takes up to [`MISTAKES`](syntax::limits::MISTAKES) from each file.
pub const MOST_ROUNDS: usize = 100;

/// A file with its fixes made.
#[derive(Debug)]
pub struct Fixed {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// In the order of the source.
    pub fixes: Vec<Fix>,
}

#[derive(Debug)]
pub struct Fix {
    /// No fix adds or removes a line.
    pub line: usize,
    /// That of the diagnostic.
    pub message: String,
    /// Each piece of text, and what has replaced it.
    pub changes: Vec<(String, String)>,
}

/// The files to be changed, of the program at `path` and those that it sees. Gives `None` if fixes
/// are still left after [`MOST_ROUNDS`].
pub fn fix(path: &Path, loader: &dyn Loader, options: &Options) -> Option<Vec<Fixed>> {
    let copies = Copies {
        loader,
        identities: RefCell::default(),
        files: RefCell::default(),
    };
    for _ in 0..MOST_ROUNDS {
        let checked = compile(path, &copies, options, &[]);
        if !copies.apply(&checked.sources, &checked.diagnostics) {
            let mut files: Vec<_> = copies.files.into_inner().into_values().collect();
            files.retain(|file| !file.fixes.is_empty());
            for file in &mut files {
                file.fixes.sort_by_key(|fix| fix.line);
            }
            return Some(files);
        }
    }
    None
}

/// Reads each file once, and then gives its copy.
struct Copies<'a> {
    loader: &'a dyn Loader,
    /// By path. A standard module is not read, and so has none.
    identities: RefCell<BTreeMap<PathBuf, PathBuf>>,
    /// By identity.
    files: RefCell<BTreeMap<PathBuf, Fixed>>,
}

impl Loader for Copies<'_> {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let (mut identities, mut files) = (self.identities.borrow_mut(), self.files.borrow_mut());
        if !identities.contains_key(path) {
            let Loaded { identity, bytes } = self.loader.load(path)?;
            identities.insert(path.into(), identity.clone());
            let (path, fixes) = (path.into(), Vec::new());
            files
                .entry(identity)
                .or_insert(Fixed { path, bytes, fixes });
        }
        let identity = identities[path].clone();
        let bytes = files[&identity].bytes.clone();
        Ok(Loaded { identity, bytes })
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.loader.identify(path)
    }
}

/// The end and the text of each edit, by its start.
type Edits<'a> = BTreeMap<usize, (usize, &'a str)>;

impl Copies<'_> {
    /// Makes one round of fixes, and says whether there were any. One that touches an earlier one waits
    /// for the next round, as that may have changed what is wrong.
    fn apply(&self, sources: &Sources, diagnostics: &[Diagnostic]) -> bool {
        let (identities, mut files) = (self.identities.borrow(), self.files.borrow_mut());
        let mut chosen = BTreeMap::<&PathBuf, Edits>::new();
        for diagnostic in diagnostics.iter().filter(|it| !it.is_guess) {
            let Some(source) = edited_file(sources, diagnostic) else {
                continue;
            };
            let Some(identity) = identities.get(&source.path) else {
                continue;
            };
            let edits = chosen.entry(identity).or_default();
            let mut ranges = diagnostic.edits.iter().map(|it| source.range(it.span));
            if ranges.any(|range| touches(edits, range)) {
                continue;
            }
            let mut changes = Vec::new();
            for edit in &diagnostic.edits {
                let range = source.range(edit.span);
                edits.insert(range.start, (range.end, &edit.text));
                changes.push((source.slice(edit.span).into(), edit.text.clone()));
            }
            let fix = Fix {
                line: source.line(diagnostic.edits[0].span),
                message: diagnostic.message.clone(),
                changes,
            };
            files
                .entry(identity.clone())
                .and_modify(|it| it.fixes.push(fix));
        }
        for (&identity, edits) in &chosen {
            (files.entry(identity.clone())).and_modify(|it| it.bytes = edited(&it.bytes, edits));
        }
        !chosen.is_empty()
    }
}

/// A `.lib` is the compiler's own work, and is left alone.
fn edited_file<'a>(sources: &'a Sources, diagnostic: &Diagnostic) -> Option<&'a SourceFile> {
    let file = sources.file(diagnostic.edits.first()?.span)?;
    (file.path.extension().is_none_or(|it| it != "lib")).then_some(file)
}

fn touches(edits: &Edits, range: Range<usize>) -> bool {
    let before = edits.range(..=range.end).next_back();
    before.is_some_and(|(_, &(end, _))| end >= range.start)
}

fn edited(bytes: &[u8], edits: &Edits) -> Vec<u8> {
    let mut offsets = syntax::saved_offsets(bytes).enumerate().peekable();
    let mut saved = |offset: usize| {
        while offsets.next_if(|it| it.0 < offset).is_some() {}
        offsets.peek().map_or(bytes.len(), |it| it.1)
    };
    let (mut result, mut kept) = (Vec::with_capacity(bytes.len()), 0);
    for (&start, &(end, text)) in edits {
        result.extend(&bytes[kept..saved(start)]);
        result.extend(text.bytes());
        kept = saved(end);
    }
    result.extend(&bytes[kept..]);
    result
}
