//! Source files and positions in them.
//!
//! Every file of a compilation takes its own range of one offset space, so a [`Span`] is two
//! numbers and needs no file name beside it.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// What stands for a folder in the path of a standard module.
pub const STANDARD_FOLDER: &str = "<standard>";

/// The compiler's only way to the outside world.
pub trait Loader {
    /// Reads a whole regular file.
    fn load(&self, path: &Path) -> io::Result<Loaded>;

    /// The [identity](Loaded::identity) of a file or a folder, without reading it.
    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(self.load(path)?.identity)
    }
}

#[derive(Clone)]
pub struct Loaded {
    /// The same for every path that leads to this file.
    pub identity: PathBuf,
    pub bytes: Vec<u8>,
}

/// A range of bytes in [`Sources`]. The default span lies in no file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of a range of bytes in the file that starts at `base`.
    pub fn within(base: u32, range: Range<usize>) -> Span {
        Span {
            start: base + range.start as u32,
            end: base + range.end as u32,
        }
    }

    /// The empty span at its start.
    pub fn before(self) -> Span {
        Span {
            end: self.start,
            ..self
        }
    }

    /// The empty span at its end.
    pub fn after(self) -> Span {
        Span {
            start: self.end,
            ..self
        }
    }

    pub fn covers(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span {
            start: self.start.min(other.start),
            end: self.end.max(other.end),
        }
    }
}

#[derive(Debug)]
pub struct SourceFile {
    pub path: PathBuf,
    pub text: Cow<'static, str>,
    /// The offset of the file's first byte.
    pub base: u32,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters start before each multiple of [`STRIDE`] bytes, so that finding a column
    /// takes no longer on a long line.
    character_counts: OnceLock<Vec<usize>>,
}

const STRIDE: usize = 1024;

/// A place as people count it: from 1, with columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl SourceFile {
    /// Where `span` lies in `text`.
    pub fn range(&self, span: Span) -> Range<usize> {
        let local = |offset: u32| (offset.saturating_sub(self.base) as usize).min(self.text.len());
        local(span.start)..local(span.end)
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(self.range(span)).unwrap_or_default()
    }

    /// The line on which `span` starts, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        let offset = self.range(span).start;
        self.line_starts().partition_point(|&start| start <= offset)
    }

    pub fn position(&self, span: Span) -> Position {
        let line = self.line(span);
        let [first, this] = [self.line_starts()[line - 1], self.range(span).start];
        let column = self.characters_before(this) - self.characters_before(first) + 1;
        Position { line, column }
    }

    fn characters_before(&self, offset: usize) -> usize {
        let is_continuation = |byte: u8| byte & 0xC0 == 0x80;
        let count = |bytes: &[u8]| bytes.iter().filter(|&&it| !is_continuation(it)).count();
        let bytes = self.text.as_bytes();
        let counts = self.character_counts.get_or_init(|| {
            let totals = bytes.chunks(STRIDE).scan(0, |total, chunk| {
                *total += count(chunk);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        counts[offset / STRIDE] + count(&bytes[offset - offset % STRIDE..offset])
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(ends.map(|end| end + 1)).collect()
        })
    }
}

/// Every file that a compilation has read.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<Arc<SourceFile>>,
}

impl Sources {
    /// Callers keep the total under 4 GiB; the limit on source size sees to that.
    pub fn add(&mut self, path: PathBuf, text: Cow<'static, str>) -> Arc<SourceFile> {
        let last = self.files.last();
        let base = last.map_or(0, |file| file.base + file.text.len() as u32) + 1;
        let file = Arc::new(SourceFile {
            path,
            text,
            base,
            line_starts: OnceLock::new(),
            character_counts: OnceLock::new(),
        });
        self.files.push(Arc::clone(&file));
        file
    }

    pub fn file(&self, span: Span) -> Option<&Arc<SourceFile>> {
        let after = self.files.partition_point(|file| file.base <= span.start);
        self.files.get(after.checked_sub(1)?)
    }

    /// Whether a span lies in one of the modules that the compiler carries.
    pub fn is_standard(&self, span: Span) -> bool {
        self.file(span)
            .is_some_and(|file| file.path.starts_with(STANDARD_FOLDER))
    }

    pub fn files(&self) -> &[Arc<SourceFile>] {
        &self.files
    }
}
