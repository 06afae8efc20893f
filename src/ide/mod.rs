//! What an editor asks about a program, answered with no I/O and no protocol.
//!
//! A [`Program`] is one analysis of a file and all that it sees, however broken. Each question is a
//! method of one of its [`File`]s, and takes and gives byte offsets in [`File::text`], which has no
//! byte-order mark and only `\n` between lines. A [`LineIndex`] turns those into an editor's positions.
//! A [`Workspace`] holds unsaved texts, and answers what needs more than one program.
//!
//! Two views of a file serve every answer: its `lexemes`, which any text has, and its `names`, which are
//! what the checker resolved and, in sentences that it could not read, what they most likely mean.

mod completion;
mod fixes;
mod forms;
mod highlights;
mod hints;
mod hover;
mod lexemes;
mod lines;
mod loaders;
mod names;
mod owners;
mod references;
mod rename;
mod signature;
mod symbols;
mod workspace;

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::check::index::{Definition, DefinitionId, Index};
use crate::compile::{Analysis, Options, analyse};
use crate::diagnostic::Diagnostic;
use crate::source::{Loader, SourceFile, Sources, Span};
use crate::syntax::{self, ast, visit};
pub use completion::{Completion, CompletionKind, Completions};
pub use fixes::Fix;
pub use highlights::{Highlight, HighlightKind};
pub use hints::{Hint, HintKind};
pub use hover::Hover;
use lexemes::Lexemes;
pub use lines::{LineIndex, Position};
use loaders::{Read, Recorder};
use names::Occurrence;
pub use signature::Signature;
pub use symbols::Symbol;
pub use workspace::{Disk, Workspace};

pub struct Program {
    analysis: Analysis,
    options: Options,
    /// In the order of their spans. The first is the root.
    files: Vec<FileData>,
    reads: Vec<Read>,
}

struct FileData {
    source: Arc<SourceFile>,
    identity: PathBuf,
    lines: OnceCell<LineIndex>,
    lexemes: OnceCell<Lexemes>,
    functions: OnceCell<Vec<Range<usize>>>,
    names: OnceCell<Vec<Occurrence>>,
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    program: &'a Program,
    data: &'a FileData,
}

/// A place that outlives the program in which it was found.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// The file's [identity](File::identity).
    pub path: PathBuf,
    pub start: Position,
    pub end: Position,
}

/// Replaces a range of a file's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextEdit {
    pub range: Range<usize>,
    pub text: String,
}

impl Program {
    /// It needs the stack that [`STACK_BYTES`](crate::compile::STACK_BYTES) gives, as do its answers.
    pub fn new(path: &Path, loader: &dyn Loader, options: &Options) -> Self {
        let recorder = Recorder::new(loader);
        let mut analysis = analyse(path, &recorder, options);
        let reads = recorder.finish();
        let first = crate::runtime::sources().files().len();
        if analysis.sources.files().len() == first {
            // It could not be read, which its one diagnostic says.
            analysis.sources.add(path.to_owned(), "".into());
        }
        let data = |source: &Arc<SourceFile>| {
            let read = reads.iter().find(|it| it.path == source.path);
            FileData {
                source: source.clone(),
                identity: read.map_or(&source.path, |it| &it.identity).clone(),
                lines: OnceCell::new(),
                lexemes: OnceCell::new(),
                functions: OnceCell::new(),
                names: OnceCell::new(),
            }
        };
        Program {
            files: analysis.sources.files()[first..].iter().map(data).collect(),
            options: options.clone(),
            analysis,
            reads,
        }
    }

    /// The file that was asked for.
    pub fn root(&self) -> File<'_> {
        let (program, data) = (self, &self.files[0]);
        File { program, data }
    }

    pub fn files(&self) -> impl Iterator<Item = File<'_>> {
        let program = self;
        self.files.iter().map(move |data| File { program, data })
    }

    pub fn file(&self, identity: &Path) -> Option<File<'_>> {
        self.files().find(|file| file.identity() == identity)
    }

    pub fn file_at(&self, span: Span) -> Option<File<'_>> {
        let after = (self.files).partition_point(|it| it.source.base <= span.start);
        let (program, data) = (self, &self.files[after.checked_sub(1)?]);
        Some(File { program, data })
    }

    /// Those of all its files, in the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.analysis.diagnostics
    }

    fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics().iter().filter(|it| it.is_error())
    }

    fn index(&self) -> &Index {
        &self.analysis.index
    }

    fn definition(&self, id: DefinitionId) -> &Definition {
        &self.index().definitions()[id]
    }

    /// A type with its article.
    fn a(&self, ty: crate::abi::Type) -> String {
        self.index().a(ty, &self.analysis.sources)
    }
}

impl<'a> File<'a> {
    pub fn program(self) -> &'a Program {
        self.program
    }

    pub fn text(self) -> &'a str {
        &self.data.source.text
    }

    /// The same for every path that leads to it. A standard module's starts with
    /// [`STANDARD_FOLDER`](crate::source::STANDARD_FOLDER).
    pub fn identity(self) -> &'a Path {
        &self.data.identity
    }

    pub fn is_standard(self) -> bool {
        self.program.analysis.sources.is_standard(self.span(0..0))
    }

    pub fn lines(self) -> &'a LineIndex {
        self.data.lines.get_or_init(|| LineIndex::new(self.text()))
    }

    /// Where a span lies in this file. One that lies elsewhere is put at its start.
    pub fn range(self, span: Span) -> Range<usize> {
        match self.holds(span) {
            true => self.data.source.range(span),
            false => 0..0,
        }
    }

    pub fn location(self, range: Range<usize>) -> Location {
        Location {
            path: self.identity().to_owned(),
            start: self.lines().position(range.start),
            end: self.lines().position(range.end),
        }
    }

    /// The root also has those that lie in none of the user's files.
    pub fn diagnostics(self) -> Vec<&'a Diagnostic> {
        let is_own = |it: &&Diagnostic| {
            let home = self.program.file_at(it.primary.span);
            let home = home.filter(|file| !file.is_standard());
            std::ptr::eq(home.unwrap_or(self.program.root()).data, self.data)
        };
        self.program.diagnostics().iter().filter(is_own).collect()
    }

    /// What `vox fmt` makes of it, unless it has a syntax error.
    pub fn formatted(self) -> Option<String> {
        self.module()?;
        syntax::format(
            &self.data.source.path,
            self.program,
            &mut Sources::default(),
        )
        .ok()
    }

    /// The same, as the least change to each line, so that cursors and line endings stay.
    pub fn formatting_edits(self) -> Option<Vec<TextEdit>> {
        let formatted = self.formatted()?;
        let mut new_lines = formatted.split_inclusive('\n');
        let (mut edits, mut start) = (Vec::new(), 0);
        for old in self.text().split_inclusive('\n') {
            let new = new_lines.next().unwrap_or_default();
            let mut replace = |range: Range<usize>, text: &str| {
                if old[range.clone()] != *text {
                    let (range, text) = (start + range.start..start + range.end, text.into());
                    edits.push(TextEdit { range, text });
                }
            };
            let [old_words, new_words] = [old, new].map(|line| {
                let end = line.trim_end().len();
                end - line[..end].trim_start().len()..end
            });
            let kept_break = usize::from(old.ends_with('\n') && new.ends_with('\n'));
            let (old_end, new_end) = (old.len() - kept_break, new.len() - kept_break);
            replace(0..old_words.start, &new[..new_words.start]);
            replace(old_words.clone(), &new[new_words.clone()]);
            replace(old_words.end..old_end, &new[new_words.end..new_end]);
            start += old.len();
        }
        Some(edits)
    }

    fn span(self, range: Range<usize>) -> Span {
        Span::within(self.data.source.base, range)
    }

    fn holds(self, span: Span) -> bool {
        self.span(0..self.text().len()).covers(span.before())
    }

    /// The nearest offset at or before this one that is in the text and starts a character.
    fn clamp(self, offset: usize) -> usize {
        let mut offsets = (0..=offset.min(self.text().len())).rev();
        (offsets.find(|&it| self.text().is_char_boundary(it))).unwrap_or(0)
    }

    fn lexemes(self) -> &'a Lexemes {
        (self.data.lexemes).get_or_init(|| Lexemes::new(self.data.source.clone()))
    }

    /// A `.lib`, and a file that is not UTF-8, has none.
    fn module(self) -> Option<&'a ast::Module> {
        let mut modules = self.program.analysis.ast.modules.iter().map(|it| &**it);
        modules.find(|it| self.holds(it.span) && !matches!(it.access, ast::Access::Library))
    }

    /// Visits every statement of this file, however deep.
    fn statements(self, visit: &mut impl FnMut(&'a ast::Statement)) {
        let program = &self.program.analysis.ast;
        let tests = program.tests.iter().map(|test| &test.body[..]);
        let blocks = program.items.iter().filter_map(ast::Item::sentences);
        for block in blocks.chain(tests) {
            if block.first().is_some_and(|first| self.holds(first.span)) {
                visit::statements(block, visit);
            }
        }
    }
}

/// Whether a cursor at this offset is in a range or at either end of it.
fn touches(range: &Range<usize>, offset: usize) -> bool {
    (range.start..=range.end).contains(&offset)
}
