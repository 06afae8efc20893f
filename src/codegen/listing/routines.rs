//! Routines, with each sentence of the source above its code.

use std::fmt::{self, Formatter};

use rustc_hash::FxHashMap;

use super::{Listing, Sentences, excerpt};
use crate::codegen::image::Constant;
use crate::codegen::label::Label;
use crate::codegen::routine::{Item, Routine};
use crate::codegen::target::{Control, Instruction, Target};
use crate::codegen::{is_program, system_calls};
use crate::ir::Linkage;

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
        let mut sentences = Sentences::start(out, self.sources, Self::COMMENT, function)?;
        let mut text = String::new();
        for item in &routine.items {
            match item {
                Item::Label(label) => writeln!(out, "{}:", self.names.of(*label))?,
                Item::Barrier => sentences.note(out, "not reached")?,
                Item::Line(line) => {
                    sentences.move_to(out, line.span)?;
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

    /// Names a system call, or shows the constant that an instruction uses.
    fn remark(
        &self,
        routine: &Routine<T>,
        instruction: &T::Instruction,
        constants: &Constants,
    ) -> Option<String> {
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
            Constant::Data { bytes, .. } => excerpt(bytes),
            Constant::Table(_) => None,
        }
    }
}
