//! Constants, with their texts as strings, and the data that starts as zeros.

use std::fmt::{self, Formatter};

use rustc_hash::FxHashMap;

use crate::codegen::image::Constant;
use crate::codegen::listing::is_visible;
use crate::codegen::x86_64::Listing;

/// A row of data ends after about so many characters.
const ROW: usize = 80;

impl Listing<'_> {
    pub fn constants(&self, out: &mut Formatter) -> fmt::Result {
        let constants = &self.program.image.contents.constants;
        if constants.is_empty() {
            return Ok(());
        }
        let routines = self.program.routines.iter();
        let owners: FxHashMap<_, _> = routines
            .flat_map(|routine| {
                routine
                    .tables
                    .iter()
                    .map(|table| (table.label, routine.label))
            })
            .collect();
        self.heading(out, "Constants")?;
        writeln!(out, "section .rodata\n")?;
        for (label, constant) in constants {
            let name = self.names.of(*label);
            writeln!(out, "{name}:")?;
            match constant {
                Constant::Data { words, bytes } => {
                    for row in words.chunks(4) {
                        let row: Vec<_> = row.iter().map(i64::to_string).collect();
                        writeln!(out, "    dq {}", row.join(", "))?;
                    }
                    string(out, bytes)?;
                }
                Constant::Float(bits) => {
                    writeln!(out, "    dq {bits:#018x} ; {:?}", f64::from_bits(*bits))?
                }
                Constant::Table(table) => {
                    let owner = self.names.of(owners[label]);
                    let origin = self
                        .program
                        .linking
                        .library
                        .as_ref()
                        .map(|_| format!(" - {name}"));
                    let origin = origin.unwrap_or_default();
                    for &target in &table.targets {
                        writeln!(out, "    dd {owner}{}{origin}", self.names.of(target))?;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn zeroed(&self, out: &mut Formatter) -> fmt::Result {
        let zeroed = &self.program.image.contents.zeroed;
        if !zeroed.is_empty() {
            self.heading(out, "Variables, which start as zeros")?;
            writeln!(out, "section .bss\n")?;
        }
        let mut lines = zeroed.iter();
        lines.try_for_each(|&(label, size)| writeln!(out, "{}: resb {size}", self.names.of(label)))
    }
}

/// Rows of `db`, in which whatever can be read is in quotes.
pub fn string(out: &mut Formatter, bytes: &[u8]) -> fmt::Result {
    let mut rows = Rows::default();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match is_visible(character) && character != '"' {
                true => rows.character(character),
                false => character
                    .encode_utf8(&mut [0; 4])
                    .bytes()
                    .for_each(|byte| rows.byte(byte)),
            }
        }
        chunk.invalid().iter().for_each(|&byte| rows.byte(byte));
    }
    rows.end_row();
    out.write_str(&rows.text)
}

#[derive(Default)]
struct Rows {
    text: String,
    row: String,
    in_quotes: bool,
}

impl Rows {
    fn character(&mut self, character: char) {
        if self.row.len() > ROW || self.row.ends_with(" 10") && !self.in_quotes {
            self.end_row();
        }
        if !self.in_quotes {
            self.next_item();
            self.row.push('"');
            self.in_quotes = true;
        }
        self.row.push(character);
    }

    fn byte(&mut self, byte: u8) {
        if self.row.len() > ROW {
            self.end_row();
        }
        self.next_item();
        self.row += &byte.to_string();
    }

    fn close_quotes(&mut self) {
        if std::mem::take(&mut self.in_quotes) {
            self.row.push('"');
        }
    }

    fn next_item(&mut self) {
        self.close_quotes();
        self.row += if self.row.is_empty() { "    db " } else { ", " };
    }

    fn end_row(&mut self) {
        self.close_quotes();
        if !self.row.is_empty() {
            self.text.extend(self.row.drain(..).chain(['\n']));
        }
    }
}
