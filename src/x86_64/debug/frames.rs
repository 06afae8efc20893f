//! Call-frame information, found by following what each instruction does to the stack.

use gimli::write::{
    Address, CallFrameInstruction as Rule, CommonInformationEntry, FrameDescriptionEntry,
    FrameTable,
};
use gimli::{Encoding, X86_64};
use rustc_hash::FxHashMap;

use super::{ENCODING, Placed};
use crate::ir::Module;
use crate::x86_64::convention::CALLEE_SAVED;
use crate::x86_64::instruction::{Instruction, Item, Mnemonic, Operand, Routine};
use crate::x86_64::label::Label;
use crate::x86_64::register::{RBP, RSP, Register};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Stack {
    /// How far the stack pointer is below the caller's.
    depth: i32,
    /// Once the stack has been aligned, `depth` is `rbp`'s instead.
    aligned: bool,
    /// The depth at which each register is saved, or 0.
    saved: [i32; 16],
}

const ON_ENTRY: Stack = Stack {
    depth: 8,
    aligned: false,
    saved: [0; 16],
};

impl Stack {
    fn after(mut self, instruction: &Instruction) -> Stack {
        match (instruction.mnemonic, instruction.operands) {
            (Mnemonic::Leave, _) => return ON_ENTRY,
            _ if self.aligned => {}
            (Mnemonic::Push, [source, _]) => {
                self.depth += 8;
                let kept = source
                    .as_register()
                    .filter(|&source| CALLEE_SAVED.contains(source));
                if let Some(kept) = kept.filter(|kept| self.saved[kept.number()] == 0) {
                    self.saved[kept.number()] = self.depth;
                }
            }
            (Mnemonic::Pop, _) => self.depth -= 8,
            (Mnemonic::Sub, [Operand::Register(RSP), Operand::Immediate(bytes)]) => {
                self.depth += bytes as i32
            }
            (Mnemonic::Add, [Operand::Register(RSP), Operand::Immediate(bytes)]) => {
                self.depth -= bytes as i32
            }
            (Mnemonic::And, [Operand::Register(RSP), _]) => self.aligned = true,
            _ => {}
        }
        self.saved = self
            .saved
            .map(|depth| if depth > self.depth { 0 } else { depth });
        self
    }

    fn rules_from(&self, before: &Stack) -> impl Iterator<Item = Rule> {
        let base = dwarf_register(if self.aligned { RBP } else { RSP });
        let moved = (self.depth, self.aligned) != (before.depth, before.aligned);
        let changed = CALLEE_SAVED.into_iter();
        let changed = changed.filter(|one| self.saved[one.number()] != before.saved[one.number()]);
        let saves = changed.map(|register| match self.saved[register.number()] {
            0 => Rule::Restore(dwarf_register(register)),
            depth => Rule::Offset(dwarf_register(register), -depth),
        });
        moved
            .then_some(Rule::Cfa(base, self.depth))
            .into_iter()
            .chain(saves)
    }
}

fn dwarf_register(register: Register) -> gimli::Register {
    const FIRST_EIGHT: [u16; 8] = [0, 2, 1, 3, 7, 6, 4, 5];
    let number = register.number();
    gimli::Register(FIRST_EIGHT.get(number).copied().unwrap_or(number as u16))
}

pub(super) fn table(module: &Module, placed: &[Placed]) -> FrameTable {
    let mut common = CommonInformationEntry::new(
        Encoding {
            version: 1,
            ..ENCODING
        },
        1,
        -8,
        X86_64::RA,
    );
    common.add_instruction(Rule::Cfa(X86_64::RSP, ON_ENTRY.depth));
    common.add_instruction(Rule::Offset(X86_64::RA, -ON_ENTRY.depth));
    let mut table = FrameTable::default();
    let common = table.add_cie(common);
    for placed in placed {
        let mut entry = FrameDescriptionEntry::new(Address::Constant(placed.start), placed.size);
        if module.entry == Some(placed.routine.function) {
            entry.add_instruction(0, Rule::Undefined(X86_64::RA));
        }
        let at_labels = stacks_at_labels(placed.routine);
        let mut stack = ON_ENTRY;
        for (item, &end) in placed.routine.items.iter().zip(&placed.offsets[1..]) {
            let before = stack;
            match item {
                Item::Label(label) => stack = at_labels.get(label).copied().unwrap_or(stack),
                Item::Line(line) => stack = stack.after(&line.instruction),
                Item::Barrier => {}
            }
            stack
                .rules_from(&before)
                .for_each(|rule| entry.add_instruction(end, rule));
        }
        table.add_fde(common, entry);
    }
    table
}

/// Every way to a label leaves the stack the same, so the first that is found will do.
fn stacks_at_labels(routine: &Routine) -> FxHashMap<Label, Stack> {
    let mut places = FxHashMap::default();
    for (place, item) in routine.items.iter().enumerate() {
        if let Item::Label(label) = item {
            places.insert(*label, place);
        }
    }
    let mut tables: FxHashMap<_, _> = routine
        .tables
        .iter()
        .map(|table| (table.label, &table.targets))
        .collect();
    let mut stacks = FxHashMap::default();
    let mut pending = vec![(0, ON_ENTRY)];
    while let Some((start, mut stack)) = pending.pop() {
        let mut cases = None;
        for item in &routine.items[start..] {
            let instruction = match item {
                Item::Label(label) if stacks.contains_key(label) => break,
                Item::Label(label) => {
                    stacks.insert(*label, stack);
                    continue;
                }
                Item::Barrier => break,
                Item::Line(line) => &line.instruction,
            };
            stack = stack.after(instruction);
            cases = instruction
                .labels()
                .find_map(|label| tables.remove(&label))
                .or(cases);
            let indirect = cases.filter(|_| instruction.mnemonic == Mnemonic::Jmp);
            let targets = indirect
                .into_iter()
                .flatten()
                .copied()
                .chain(instruction.jump_target());
            pending.extend(targets.filter_map(|target| Some((*places.get(&target)?, stack))));
            if matches!(instruction.mnemonic, Mnemonic::Jmp | Mnemonic::Ret) {
                break;
            }
        }
    }
    stacks
}
