//! Reads the routines of `runtime-asm/x86_64/`, a subset of NASM, into the instruction stream.
//!
//! A file holds one routine: its own label, local labels, and instructions whose operands are
//! registers, numbers, labels or `[base+index*scale+offset]`.

use super::instruction::{Instruction, Mnemonic, Width};
use super::register::{RAX, RSP};
use super::spelling::{mnemonic_named, register_named, width_named};
use super::{Item, X86_64};
use crate::codegen::Error;
use crate::codegen::assemble::Assembly;
use crate::codegen::label::{Label, Labels, Referent};
use crate::codegen::operand::{Memory, Operand};
use crate::codegen::routine::Routine;
use crate::ir::{FunctionId, Id};
use crate::source::Span;

macro_rules! routines {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../runtime-asm/x86_64/", $name, ".asm")))),*]
    };
}

const ROUTINES: &[(&str, &str)] = &routines!(
    "compare_bytes",
    "copy_bytes",
    "fill_bytes",
    "find_byte",
    "find_pair",
    "mark_bytes",
    "signal_return"
);

pub fn source_of(name: &str) -> Option<&'static str> {
    ROUTINES
        .iter()
        .find(|routine| routine.0 == name)
        .map(|routine| routine.1)
}

struct Assembler<'a> {
    labels: Vec<(&'a str, Label)>,
    /// The number that the last instruction put in `eax`, which names a system call that follows.
    number: Option<u32>,
}

/// The first label in the text is the routine's own, `entry`.
pub fn parse(text: &str, entry: Label, labels: &mut Labels) -> Result<Vec<Item>, String> {
    let statements = text.lines().map(|line| {
        let comment = line.bytes().position(|byte| byte == b';');
        line[..comment.unwrap_or(line.len())].trim_ascii()
    });
    let statements: Vec<_> = statements.filter(|it| !it.is_empty()).collect();
    let mut assembler = Assembler {
        labels: Vec::new(),
        number: None,
    };
    for name in statements
        .iter()
        .filter_map(|statement| statement.strip_suffix(':'))
    {
        if assembler.label(name).is_some() {
            return Err(format!("`{name}` is defined twice"));
        }
        let is_first = assembler.labels.is_empty();
        let label = if is_first {
            entry
        } else {
            labels.fresh(Referent::Local)
        };
        assembler.labels.push((name, label));
    }
    let mut items = Vec::with_capacity(statements.len());
    for statement in statements {
        if let Some(name) = statement.strip_suffix(':') {
            items.extend(
                assembler
                    .label(name)
                    .filter(|&label| label != entry)
                    .map(Item::Label),
            );
            continue;
        }
        let instruction = assembler.instruction(statement);
        let instruction = instruction.ok_or_else(|| format!("cannot read `{statement}`"))?;
        items.push(Item::line(instruction, Span::default()));
    }
    Ok(items)
}

impl Assembler<'_> {
    fn label(&self, name: &str) -> Option<Label> {
        self.labels
            .iter()
            .find(|known| known.0 == name)
            .map(|known| known.1)
    }

    fn instruction(&mut self, statement: &str) -> Option<Instruction> {
        let split = statement
            .split_once(' ')
            .filter(|&(prefix, _)| prefix != "rep");
        let (name, operands) = split.unwrap_or((statement, ""));
        let (first, second) = operands.split_once(',').unwrap_or((operands, ""));
        let (first, first_width) = self.operand(first.trim_ascii())?;
        let (second, second_width) = self.operand(second.trim_ascii())?;
        let mnemonic = match mnemonic_named(name, second_width)? {
            Mnemonic::Syscall(_) => Mnemonic::Syscall(self.number),
            mnemonic => mnemonic,
        };
        self.number = match (mnemonic, first, second) {
            (Mnemonic::Mov, Operand::Register(RAX), Operand::Immediate(number)) => {
                number.try_into().ok()
            }
            _ => None,
        };
        let width = first_width.or(second_width).unwrap_or(Width::Qword);
        Some(Instruction::new(mnemonic, width, first, second))
    }

    fn operand(&self, text: &str) -> Option<(Operand, Option<Width>)> {
        if text.is_empty() {
            return Some((Operand::None, None));
        }
        if let Some((size, address)) = text.split_once('[') {
            let width = match size.trim_ascii() {
                "" => None,
                size => Some(width_named(size)?),
            };
            return Some((memory(address.strip_suffix(']')?)?.into(), width));
        }
        let number = text
            .parse::<i32>()
            .ok()
            .map(|number| i64::from(number).into());
        match number.or_else(|| self.label(text).map(Operand::label)) {
            Some(constant) => Some((constant, None)),
            None => register_named(text).map(|(register, width)| (register.into(), width)),
        }
    }
}

fn memory(text: &str) -> Option<Memory> {
    let mut memory = Memory::default();
    let mut terms = text;
    if let Some(sign) = text.rfind(['+', '-'])
        && let Ok(offset) = text[sign..].parse()
    {
        (terms, memory.offset) = (&text[..sign], offset);
    }
    let address_register = |name| match register_named(name)? {
        (register, Some(Width::Qword)) => Some(register),
        _ => None,
    };
    let (base, index) = terms
        .split_once('+')
        .map_or((terms, None), |(base, index)| (base, Some(index)));
    memory.base = Some(address_register(base)?);
    if let Some(index) = index {
        let (index, scale) = index.split_once('*').unwrap_or((index, "1"));
        memory.index = Some(address_register(index).filter(|&index| index != RSP)?);
        memory.shift = ["1", "2", "4", "8"]
            .iter()
            .position(|known| *known == scale)? as u8;
    }
    Some(memory)
}

/// The machine code of one routine on its own, as if it lay at address 0.
pub fn assemble(text: &str) -> Result<Vec<u8>, Error> {
    let mut labels = Labels::default();
    let label = labels.fresh(Referent::Local);
    let routines = [Routine::<X86_64> {
        area: 0,
        function: FunctionId::new(0),
        label,
        items: parse(text, label, &mut labels).map_err(Error)?,
        tables: Vec::new(),
    }];
    let (code, addresses) = Assembly::new(&routines, &labels, true)?;
    Ok(code.finish(0, &addresses)?.0)
}
