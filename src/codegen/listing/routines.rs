//! Routines, with each sentence of the source above its code.

use std::fmt::{self, Formatter};
use std::ptr;

use rustc_hash::FxHashMap;

use super::{Listing, comment};
use crate::codegen::image::Constant;
use crate::codegen::label::Label;
use crate::codegen::routine::{Item, Routine};
use crate::codegen::target::{Control, Instruction, Target};
use crate::codegen::{is_program, system_calls};
use crate::ir::{Function, Linkage, Trace};
use crate::source::Span;

type Constants<'a> = FxHashMap<Label, &'a Constant<'a>>;

impl<T: Target> Listing<'_, T> {
    pub(super) fn code(&self, out: &mut Formatter) -> fmt::Result {
        let program = self.program;
        let constants = program.image.contents.constants.iter();
        let constants: Constants = constants
            .map(|(label, constant)| (*label, constant))
            .collect();
        let mut lengths = program.image.lengths.iter().copied();
        let mut title = "";
        for routine in &program.routines {
            let part = match is_program(program.module, routine.function) {
                true => "The program",
                false => "Support routines",
            };
            match std::mem::replace(&mut title, part) {
                "" => {
                    self.heading(out, part)?;
                    writeln!(out, "{}", T::SYNTAX.code_section)?;
                }
                before if before != part => self.heading(out, part)?,
                _ => {}
            }
            self.opening(out, routine)?;
            self.body(out, routine, &mut lengths, &constants)?;
        }
        Ok(())
    }

    fn opening(&self, out: &mut Formatter, routine: &Routine<T>) -> fmt::Result {
        let function = &self.program.module.functions[routine.function];
        writeln!(out)?;
        match function.linkage {
            _ if self.program.module.entry == Some(routine.function) => writeln!(out, "_start:")?,
            Linkage::Export => {
                writeln!(out, "{} {}", Self::COMMENT, T::SYNTAX.export_note)?;
                writeln!(out, "{}{}:", T::SYNTAX.symbol_prefix, function.name)?;
            }
            Linkage::Assembly => {
                let lines = T::assembly_source(&function.name)
                    .unwrap_or_default()
                    .lines();
                for line in lines.take_while(|line| line.starts_with(Self::COMMENT)) {
                    writeln!(out, "{line}")?;
                }
            }
            Linkage::Program | Linkage::Support | Linkage::Import | Linkage::Foreign => {}
        }
        writeln!(out, "{}:", self.names.of(routine.label))
    }

    fn body(
        &self,
        out: &mut Formatter,
        routine: &Routine<T>,
        lengths: &mut impl Iterator<Item = u8>,
        constants: &Constants,
    ) -> fmt::Result {
        let function = &self.program.module.functions[routine.function];
        self.sentence(out, function.span)?;
        let (mut span, mut text) = (function.span, String::new());
        let mut shown = function.inlinings.trace(span);
        for item in &routine.items {
            match item {
                Item::Label(label) => writeln!(out, "{}:", self.names.of(*label))?,
                Item::Barrier => self.note(out, "not reached")?,
                Item::Line(line) => {
                    if std::mem::replace(&mut span, line.span) != span {
                        let before = std::mem::replace(&mut shown, function.inlinings.trace(span));
                        self.change_of_place(out, function, &before, &shown)?;
                    }
                    text.clear();
                    let length = lengths.next().unwrap_or(0);
                    T::write_instruction(self, &mut text, &line.instruction, length)?;
                    match self.remark(routine, &line.instruction, constants) {
                        Some(remark) => writeln!(out, "    {text:43} {} {remark}", Self::COMMENT)?,
                        None => writeln!(out, "    {text}")?,
                    }
                }
            }
        }
        Ok(())
    }

    fn change_of_place(
        &self,
        out: &mut Formatter,
        function: &Function,
        before: &Trace,
        now: &Trace,
    ) -> fmt::Result {
        let innermost = |trace: &Trace| trace.calls.last().map(|&(call, _)| ptr::from_ref(call));
        let is_same_call = innermost(before) == innermost(now);
        match now.calls.last() {
            _ if is_same_call => {}
            Some((call, _)) => self.note(out, format!("in '{}', inlined", comment(&call.name)))?,
            None => self.note(out, format!("back in '{}'", comment(&function.name)))?,
        }
        let definition = now
            .calls
            .last()
            .map_or(function.span, |(call, _)| call.definition);
        match now.sentence {
            sentence if is_same_call && sentence == before.sentence => Ok(()),
            sentence if sentence == definition => self.note(out, "entering or leaving"),
            sentence => self.sentence(out, sentence),
        }
    }

    fn sentence(&self, out: &mut Formatter, span: Span) -> fmt::Result {
        let Some(file) = self.sources.file(span) else {
            return Ok(());
        };
        let first_line = file.slice(span).lines().next().unwrap_or_default().trim();
        let path = comment(&file.path.to_string_lossy());
        let (line, words) = (file.line(span), comment(first_line));
        self.note(out, format_args!("{path}:{line}: {words}"))
    }

    /// Names a system call, or shows the constant that an instruction uses.
    fn remark(
        &self,
        routine: &Routine<T>,
        instruction: &T::Instruction,
        constants: &Constants,
    ) -> Option<String> {
        const LONGEST: usize = 48;
        match instruction.control() {
            Control::SystemCall(None) => {
                return Some(self.program.computed_system_calls(routine).join(" or "));
            }
            Control::SystemCall(number) => return Some(system_calls::name::<T>(number)),
            _ => {}
        }
        let mut first = None;
        instruction.each_label(|label| first = first.or(Some(label)));
        match constants.get(&first?)? {
            Constant::Float(bits) => Some(format!("{:?}", f64::from_bits(*bits))),
            Constant::Data { bytes, .. } if !bytes.is_empty() => {
                let text = str::from_utf8(bytes.strip_suffix(&[0]).unwrap_or(bytes)).ok()?;
                let start: String = text.chars().take(LONGEST).collect();
                let more = if start.len() < text.len() { "..." } else { "" };
                Some(format!("{start:?}{more}"))
            }
            Constant::Data { .. } | Constant::Table(_) => None,
        }
    }
}
