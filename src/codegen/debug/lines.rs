//! The line table: the line that each instruction came from, and the inlined calls that led there.

use std::ops::Range;
use std::path::Path;

use gimli::write::{Address, FileId, LineProgram, LineString};
use gimli::{Encoding, LineEncoding};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Placed, path_bytes};
use crate::codegen::routine::Item;
use crate::codegen::target::Target;
use crate::ir::{InlinedCall, Linkage, Module};
use crate::source::{Sources, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub file: FileId,
    pub line: u64,
}

/// A run of instructions from one line, reached by the same calls.
pub(super) struct Row<'a> {
    pub addresses: Range<u64>,
    place: Place,
    /// From the outermost in, each with the line that makes it.
    pub calls: Vec<(&'a InlinedCall, Option<Place>)>,
}

impl Row<'_> {
    fn continues(&self, before: &Row) -> bool {
        let mut calls = self.calls.iter().zip(&before.calls);
        (self.place, self.calls.len()) == (before.place, before.calls.len())
            && calls.all(|(mine, theirs)| std::ptr::eq(mine.0, theirs.0))
    }
}

pub(super) struct Lines<'a> {
    module: &'a Module,
    sources: &'a Sources,
    program: LineProgram,
    start: u64,
    /// Files go by their bases.
    support_files: FxHashSet<u32>,
    files: FxHashMap<u32, FileId>,
}

impl<'a> Lines<'a> {
    pub fn new(
        encoding: Encoding,
        module: &'a Module,
        sources: &'a Sources,
        paths: [&Path; 2],
        start: u64,
    ) -> Self {
        let [folder, file] = paths.map(|path| LineString::String(path_bytes(path)));
        let mut program =
            LineProgram::new(encoding, LineEncoding::default(), folder, None, file, None);
        program.begin_sequence(Some(Address::Constant(start)));
        let functions = module.functions.values();
        let support = functions.filter(|function| function.linkage == Linkage::Support);
        Self {
            module,
            sources,
            program,
            start,
            support_files: support
                .filter_map(|function| Some(sources.file(function.span)?.base))
                .collect(),
            files: FxHashMap::default(),
        }
    }

    /// Routines must come in the order of their addresses.
    pub fn add<T: Target>(&mut self, placed: &Placed<T>) -> Vec<Row<'a>> {
        let rows = self.rows(placed);
        for row in &rows {
            let entry = self.program.row();
            entry.address_offset = row.addresses.start - self.start;
            (entry.file, entry.line) = (row.place.file, row.place.line);
            entry.prologue_end = placed.is_prologue_end(row.addresses.start);
            self.program.generate_row();
        }
        rows
    }

    pub fn finish(mut self, size: u64) -> LineProgram {
        self.program.end_sequence(size);
        self.program
    }

    /// An instruction with no line of the program's belongs to the row before it.
    fn rows<T: Target>(&mut self, placed: &Placed<T>) -> Vec<Row<'a>> {
        let inlinings = &self.module.functions[placed.routine.function].inlinings;
        let (mut rows, mut span) = (Vec::<Row>::new(), Span::default());
        for (item, &offset) in placed.routine.items.iter().zip(&placed.offsets) {
            let Item::Line(line) = item else { continue };
            if std::mem::replace(&mut span, line.span) == span {
                continue;
            }
            let trace = inlinings.trace(span);
            let Some(place) = self.place(trace.sentence) else {
                continue;
            };
            let calls = trace.calls.into_iter();
            let row = Row {
                addresses: placed.start + u64::from(offset)..placed.start + u64::from(placed.size),
                place,
                calls: calls.map(|(call, site)| (call, self.place(site))).collect(),
            };
            match rows.last_mut() {
                Some(before)
                    if row.continues(before) && !placed.is_prologue_end(row.addresses.start) =>
                {
                    continue;
                }
                Some(before) => before.addresses.end = row.addresses.start,
                None => {}
            }
            rows.push(row);
        }
        rows
    }

    fn place(&mut self, span: Span) -> Option<Place> {
        let source = self.sources.file(span);
        let source = source.filter(|source| !self.support_files.contains(&source.base))?;
        let file = *self.files.entry(source.base).or_insert_with(|| {
            let name = LineString::String(path_bytes(&source.path));
            self.program
                .add_file(name, self.program.default_directory(), None)
        });
        let line = source.line(span) as u64;
        Some(Place { file, line })
    }
}
