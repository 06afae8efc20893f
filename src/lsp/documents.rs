//! The editor's copy of each open file, and its way of naming places.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{self as lsp, TextDocumentContentChangeEvent, Uri};

use super::{Server, uri};
use crate::ide::{File, LineIndex, Location, Position, TextEdit};
use crate::source::STANDARD_FOLDER;

#[derive(Clone)]
pub struct Document {
    pub uri: Arc<str>,
    pub identity: PathBuf,
    pub version: i32,
    /// As the editor has it, with its own line endings.
    pub text: Arc<str>,
}

impl Document {
    pub fn apply(&mut self, changes: Vec<TextDocumentContentChangeEvent>) {
        let mut text = self.text.to_string();
        for change in changes {
            let Some(range) = change.range else {
                text = change.text;
                continue;
            };
            let lines = LineIndex::new(&text);
            let [start, end] =
                [range.start, range.end].map(|it| lines.offset(Style::default().read(it)));
            text.replace_range(start.min(end)..start.max(end), &change.text);
        }
        self.text = text.into();
    }

    fn style(&self) -> Style {
        Style {
            has_byte_order_mark: self.text.starts_with('\u{FEFF}'),
            has_crlf: (self.text.find('\n')).is_some_and(|at| self.text[..at].ends_with('\r')),
        }
    }
}

/// How the editor's text differs from the compiler's. Most editors keep a byte-order mark to themselves.
#[derive(Clone, Copy, Default)]
pub struct Style {
    has_byte_order_mark: bool,
    has_crlf: bool,
}

impl Style {
    fn shift(self, line: u32) -> u32 {
        u32::from(self.has_byte_order_mark && line == 0)
    }

    fn read(self, lsp::Position { line, character }: lsp::Position) -> Position {
        let column = character.saturating_sub(self.shift(line));
        Position { line, column }
    }

    fn write(self, Position { line, column }: Position) -> lsp::Position {
        lsp::Position::new(line, column + self.shift(line))
    }
}

/// A file in the editor's terms.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub file: File<'a>,
    style: Style,
}

impl View<'_> {
    pub fn offset(self, position: lsp::Position) -> usize {
        self.file.lines().offset(self.style.read(position))
    }

    pub fn offsets(self, range: lsp::Range) -> Range<usize> {
        self.offset(range.start)..self.offset(range.end)
    }

    pub fn position(self, offset: usize) -> lsp::Position {
        self.style.write(self.file.lines().position(offset))
    }

    pub fn range(self, range: Range<usize>) -> lsp::Range {
        lsp::Range::new(self.position(range.start), self.position(range.end))
    }

    pub fn edit(self, TextEdit { range, text }: TextEdit) -> lsp::TextEdit {
        let text = if self.style.has_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        };
        lsp::TextEdit::new(self.range(range), text)
    }
}

impl Server<'_> {
    /// The file that a request is about. One that is not open is read afresh.
    pub(super) fn identity(&self, uri: &Uri) -> PathBuf {
        let path = uri::path_of(uri.as_str());
        match self.session.documents.get(&path) {
            Some(document) => document.identity.clone(),
            None => {
                self.workspace.forget_disk();
                self.workspace.identity(&path)
            }
        }
    }

    pub(super) fn ask<T>(&self, uri: &Uri, question: impl FnOnce(View) -> T) -> T {
        (self.workspace).ask(&self.identity(uri), |file| question(self.view(file)))
    }

    pub(super) fn view<'f>(&self, file: File<'f>) -> View<'f> {
        let style = self.style(file.identity());
        View { file, style }
    }

    fn style(&self, identity: &Path) -> Style {
        self.document(identity)
            .map(Document::style)
            .unwrap_or_default()
    }

    pub(super) fn document(&self, identity: &Path) -> Option<&Document> {
        self.session
            .documents
            .values()
            .find(|it| it.identity == identity)
    }

    /// Whether it is a copy of a standard module, which is only to be read.
    pub(super) fn is_standard_copy(&self, identity: &Path) -> bool {
        let folder = self.host.standard_folder();
        folder.is_some_and(|it| identity.starts_with(self.workspace.identity(it)))
    }

    /// What the editor calls a file, which may be by way of a link to one of its folders.
    pub(super) fn uri(&self, identity: &Path) -> Option<Uri> {
        if let Some(document) = self.document(identity) {
            return document.uri.parse().ok();
        }
        if let Ok(name) = identity.strip_prefix(STANDARD_FOLDER) {
            self.host.write_standard_modules().ok()?;
            return uri::uri_of(&self.host.standard_folder()?.join(name));
        }
        let within =
            |it: &PathBuf| Some(it.join(identity.strip_prefix(self.workspace.identity(it)).ok()?));
        let path = self.session.folders.iter().find_map(within);
        uri::uri_of(path.as_deref().unwrap_or(identity))
    }

    pub(super) fn location(
        &self,
        Location { path, start, end }: Location,
    ) -> Option<lsp::Location> {
        let style = self.style(&path);
        let range = lsp::Range::new(style.write(start), style.write(end));
        Some(lsp::Location::new(self.uri(&path)?, range))
    }
}
