//! Call-frame information, found by following what each instruction does to the stack.

use gimli::Encoding;
use gimli::write::{
    Address, CallFrameInstruction as Rule, CommonInformationEntry, FrameDescriptionEntry,
    FrameTable,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Placed, encoding};
use crate::codegen::label::Label;
use crate::codegen::register::Register;
use crate::codegen::routine::{Item, Routine};
use crate::codegen::target::{Control, Instruction, StackEffect, Target};
use crate::ir::Module;

#[derive(Clone)]
struct Stack {
    /// The register from which the caller's stack pointer is found, and how far below that it is.
    base: Register,
    depth: i32,
    /// Each register that is saved for the caller, and the depth at which.
    saved: SmallVec<[(Register, i32); 8]>,
}

impl Stack {
    fn on_entry<T: Target>() -> Self {
        Self {
            base: T::REGISTERS.stack_pointer,
            depth: T::RETURN_ADDRESS_BYTES,
            saved: SmallVec::new(),
        }
    }

    fn follow<T: Target>(&mut self, instruction: &T::Instruction) {
        let is_kept = |it| T::REGISTERS.callee_saved.contains(it) || T::REGISTERS.link == Some(it);
        instruction.each_stack_effect(|effect| match effect {
            StackEffect::Unwind => *self = Self::on_entry::<T>(),
            _ if self.base != T::REGISTERS.stack_pointer => {}
            StackEffect::Realign(base) => self.base = base,
            StackEffect::Grow(bytes) => {
                self.depth += bytes;
                self.saved.retain(|&mut (_, depth)| depth <= self.depth);
            }
            StackEffect::Store(register, offset) => {
                if is_kept(register) && !self.holds(register) {
                    self.saved.push((register, self.depth - offset));
                }
            }
        });
    }

    fn holds(&self, register: Register) -> bool {
        self.saved.iter().any(|saved| saved.0 == register)
    }

    fn rules_from<T: Target>(&self, before: &Stack) -> impl Iterator<Item = Rule> {
        let moved = (self.base, self.depth) != (before.base, before.depth);
        let frame = moved.then(|| Rule::Cfa(column::<T>(self.base), self.depth));
        let restored = before.saved.iter().filter(|saved| !self.holds(saved.0));
        let restored = restored.map(|&(register, _)| Rule::Restore(column::<T>(register)));
        let saved = self.saved.iter().filter(|it| !before.saved.contains(it));
        let saved = saved.map(|&(register, depth)| Rule::Offset(column::<T>(register), -depth));
        frame.into_iter().chain(restored).chain(saved)
    }
}

fn column<T: Target>(register: Register) -> gimli::Register {
    gimli::Register(T::dwarf_number(register))
}

pub(super) fn table<T: Target>(module: &Module, placed: &[Placed<T>]) -> FrameTable {
    let (on_entry, return_address) = (
        Stack::on_entry::<T>(),
        gimli::Register(T::RETURN_ADDRESS_COLUMN),
    );
    let encoding = Encoding {
        version: 1,
        ..encoding::<T>()
    };
    let word = encoding.address_size as i8;
    let mut common = CommonInformationEntry::new(encoding, 1, -word, return_address);
    common.add_instruction(Rule::Cfa(column::<T>(on_entry.base), on_entry.depth));
    if T::REGISTERS.link.is_none() {
        common.add_instruction(Rule::Offset(return_address, -on_entry.depth));
    }
    let mut table = FrameTable::default();
    let common = table.add_cie(common);
    for placed in placed {
        let mut entry = FrameDescriptionEntry::new(Address::Constant(placed.start), placed.size);
        if module.entry == Some(placed.routine.function) {
            entry.add_instruction(0, Rule::Undefined(return_address));
        }
        let at_labels = stacks_at_labels(placed.routine);
        let mut stack = on_entry.clone();
        for (item, &end) in placed.routine.items.iter().zip(&placed.offsets[1..]) {
            let before = stack.clone();
            match item {
                Item::Label(label) => stack = at_labels.get(label).cloned().unwrap_or(stack),
                Item::Line(line) => stack.follow::<T>(&line.instruction),
                Item::Barrier => {}
            }
            stack
                .rules_from::<T>(&before)
                .for_each(|rule| entry.add_instruction(end, rule));
        }
        table.add_fde(common, entry);
    }
    table
}

/// Every way to a label leaves the stack the same, so the first that is found will do.
fn stacks_at_labels<T: Target>(routine: &Routine<T>) -> FxHashMap<Label, Stack> {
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
    let mut pending = vec![(0, Stack::on_entry::<T>())];
    while let Some((start, mut stack)) = pending.pop() {
        let mut cases = None;
        for item in &routine.items[start..] {
            let instruction = match item {
                Item::Label(label) if stacks.contains_key(label) => break,
                Item::Label(label) => {
                    stacks.insert(*label, stack.clone());
                    continue;
                }
                Item::Barrier => break,
                Item::Line(line) => &line.instruction,
            };
            stack.follow::<T>(instruction);
            instruction.each_label(|label| cases = tables.remove(&label).or(cases));
            let control = instruction.control();
            let targets: &[Label] = match &control {
                Control::Jump(Some(target)) | Control::Branch(target) => {
                    std::slice::from_ref(target)
                }
                Control::Jump(None) => cases.map_or(&[], |cases: &Vec<_>| cases),
                Control::Next | Control::Call(_) | Control::SystemCall(_) | Control::Return => &[],
            };
            let places = targets.iter().filter_map(|target| places.get(target));
            pending.extend(places.map(|&place| (place, stack.clone())));
            if matches!(control, Control::Jump(_) | Control::Return) {
                break;
            }
        }
    }
    stacks
}
