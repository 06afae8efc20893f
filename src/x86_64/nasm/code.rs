//! Routines, with each sentence of the source above its code.

use std::fmt::{self, Formatter, Write};
use std::ptr;

use rustc_hash::FxHashMap;

use super::{Listing, comment, heading};
use crate::ir::{Function, Linkage, Trace};
use crate::source::Span;
use crate::x86_64::image::Constant;
use crate::x86_64::instruction::{Instruction, Item, Memory, Mnemonic, Operand, Routine, Width};
use crate::x86_64::label::Label;
use crate::x86_64::spelling::{mnemonic_name, register_name, width_name};
use crate::x86_64::{assembler, encode, is_program, system_calls};

type Constants<'a> = FxHashMap<Label, &'a Constant<'a>>;

const EXPORT: &str = "\
; C enters here. Vox compares the ABI hash in the `mov`, which never runs, and enters after it.";

impl Listing<'_> {
    pub(super) fn code(&self, out: &mut Formatter) -> fmt::Result {
        let program = self.program;
        let constants = program.image.contents.constants.iter();
        let constants: Constants = constants
            .map(|(label, constant)| (*label, constant))
            .collect();
        let mut lengths = program.image.code.lengths.iter().copied();
        let mut title = "";
        for routine in &program.routines {
            let part = match is_program(program.module, routine.function) {
                true => "The program",
                false => "Support routines",
            };
            match std::mem::replace(&mut title, part) {
                "" => heading(out, part).and_then(|()| writeln!(out, "section .text"))?,
                before if before != part => heading(out, part)?,
                _ => {}
            }
            self.opening(out, routine)?;
            self.body(out, routine, &mut lengths, &constants)?;
        }
        Ok(())
    }

    fn opening(&self, out: &mut Formatter, routine: &Routine) -> fmt::Result {
        let function = &self.program.module.functions[routine.function];
        writeln!(out)?;
        match function.linkage {
            _ if self.program.module.entry == Some(routine.function) => writeln!(out, "_start:")?,
            Linkage::Export => writeln!(out, "{EXPORT}\n${}:", function.name)?,
            Linkage::Assembly => {
                let lines = assembler::source_of(&function.name)
                    .unwrap_or_default()
                    .lines();
                for line in lines.take_while(|line| line.starts_with(';')) {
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
        routine: &Routine,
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
                Item::Barrier => writeln!(out, "    ; not reached")?,
                Item::Line(line) => {
                    if std::mem::replace(&mut span, line.span) != span {
                        let before = std::mem::replace(&mut shown, function.inlinings.trace(span));
                        self.change_of_place(out, function, &before, &shown)?;
                    }
                    text.clear();
                    self.instruction(&mut text, &line.instruction, lengths.next().unwrap_or(0))?;
                    match remark(&line.instruction, constants) {
                        Some(remark) => writeln!(out, "    {text:43} ; {remark}")?,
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
            Some((call, _)) => writeln!(out, "    ; in '{}', inlined", comment(&call.name))?,
            None => writeln!(out, "    ; back in '{}'", comment(&function.name))?,
        }
        let definition = now
            .calls
            .last()
            .map_or(function.span, |(call, _)| call.definition);
        match now.sentence {
            sentence if is_same_call && sentence == before.sentence => Ok(()),
            sentence if sentence == definition => writeln!(out, "    ; entering or leaving"),
            sentence => self.sentence(out, sentence),
        }
    }

    fn sentence(&self, out: &mut Formatter, span: Span) -> fmt::Result {
        let Some(file) = self.sources.file(span) else {
            return Ok(());
        };
        let first_line = file.slice(span).lines().next().unwrap_or_default().trim();
        let path = comment(&file.path.to_string_lossy());
        writeln!(
            out,
            "    ; {path}:{}: {}",
            file.line(span),
            comment(first_line)
        )
    }

    fn instruction(&self, out: &mut String, instruction: &Instruction, length: u8) -> fmt::Result {
        out.extend(mnemonic_name(instruction.mnemonic, instruction.width));
        if instruction.jump_target().is_some() {
            out.push_str(if encode::is_short(length) {
                " short"
            } else {
                " near"
            });
        }
        let has_register = |operand: &Operand| operand.as_register().is_some();
        let is_sized = match instruction.mnemonic {
            Mnemonic::Movzx(_) | Mnemonic::Movsxd | Mnemonic::Cvtsi2sd => true,
            _ => !instruction.operands.iter().any(has_register),
        };
        let operands = instruction.operands.iter().zip(instruction.widths());
        for ((&operand, width), separator) in operands.zip([" ", ", "]) {
            if operand != Operand::None {
                out.push_str(separator);
                self.operand(out, operand, width, is_sized)?;
            }
        }
        match instruction.mnemonic {
            Mnemonic::ImulBy(factor) => write!(out, ", {factor}"),
            _ => Ok(()),
        }
    }

    fn operand(
        &self,
        out: &mut String,
        operand: Operand,
        width: Width,
        is_sized: bool,
    ) -> fmt::Result {
        match operand {
            Operand::None => Ok(()),
            Operand::Register(register) => out.write_str(register_name(register, width)),
            Operand::Immediate(large @ 0x1000_0000..) => write!(out, "{large:#x}"),
            Operand::Immediate(small) => write!(out, "{small}"),
            Operand::Address(address) => self.address(out, address),
            Operand::Memory(memory) => {
                if is_sized {
                    write!(out, "{} ", width_name(width))?;
                }
                out.push('[');
                self.address(out, memory)?;
                out.write_char(']')
            }
        }
    }

    fn address(&self, out: &mut String, memory: Memory) -> fmt::Result {
        let mut plus = "";
        let mut plus = || std::mem::replace(&mut plus, "+");
        if let Some(label) = memory.label {
            write!(out, "{}{}", plus(), self.names.of(label))?;
        }
        if let Some(base) = memory.base {
            write!(out, "{}{}", plus(), register_name(base, Width::Qword))?;
        }
        if let Some(index) = memory.index {
            write!(out, "{}{}", plus(), register_name(index, Width::Qword))?;
        }
        if memory.shift > 0 {
            write!(out, "*{}", 1 << memory.shift)?;
        }
        match memory.offset {
            0 => Ok(()),
            offset => write!(out, "{offset:+}"),
        }
    }
}

/// Names a system call, or shows the constant that an instruction uses.
fn remark(instruction: &Instruction, constants: &Constants) -> Option<String> {
    const LONGEST: usize = 48;
    if let Mnemonic::Syscall(number) = instruction.mnemonic {
        return Some(system_calls::name(number));
    }
    match constants.get(&instruction.labels().next()?)? {
        Constant::Float(bits) => Some(format!("{:?}", f64::from_bits(*bits))),
        Constant::Data { bytes, .. } if !bytes.is_empty() => {
            let text = str::from_utf8(bytes.strip_suffix(&[0]).unwrap_or(bytes)).ok()?;
            let start: String = text.chars().take(LONGEST).collect();
            Some(format!(
                "{start:?}{}",
                if start.len() < text.len() { "..." } else { "" }
            ))
        }
        Constant::Data { .. } | Constant::Table(_) => None,
    }
}
