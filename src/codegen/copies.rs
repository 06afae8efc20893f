//! Removes a copy whose target already holds what it would put there.
//!
//! The allocator gives a spilled value a new register at each use, and an edge knows nothing of the
//! edge before it. So the last few moves are remembered, as far as control runs without a join.

use super::fragment::Code;
use super::operand::Operand;
use super::register::RegisterSet;
use super::routine::Line;
use super::target::{Control, Instruction, Target};

/// The moves that could be made again without changing anything, each as the index of its line and
/// the registers that it names. The newest is first, and a place that names none is free.
#[derive(Clone, Copy, Default)]
struct Available([(u32, RegisterSet); 3]);

impl Available {
    fn holds<I: Instruction>(&self, copy: &I, named: RegisterSet, lines: &[Line<I>]) -> bool {
        let reversed = copy
            .as_copy()
            .filter(|it| it.2)
            .map(|(to, from, _)| (from, to, true));
        let mut alike = self.0.iter().filter(|known| known.1 == named);
        alike.any(|&(index, _)| {
            let known = &lines[index as usize].instruction;
            known == copy || (reversed.is_some() && known.as_copy() == reversed)
        })
    }

    fn forget<T: Target>(&mut self, instruction: &T::Instruction) {
        if matches!(
            instruction.control(),
            Control::Call(_) | Control::SystemCall(_)
        ) {
            return *self = Available::default();
        }
        let mut changed = instruction.written();
        if instruction.may_store() {
            changed.insert(T::REGISTERS.stack_pointer);
        }
        for (_, named) in &mut self.0 {
            if named.meets(changed) {
                *named = RegisterSet::NONE;
            }
        }
    }

    fn remember(&mut self, index: u32, named: RegisterSet) {
        let [first, second, _] = self.0;
        if !first.1.is_empty() {
            self.0[1] = first;
            if !second.1.is_empty() {
                self.0[2] = second;
            }
        }
        self.0[0] = (index, named);
    }
}

/// Whether it copies among constants, registers and the frame.
fn is_simple_move<T: Target>(instruction: &T::Instruction) -> bool {
    let stack = Some(T::REGISTERS.stack_pointer);
    let is_simple = |operand: Operand| match operand {
        Operand::Memory(memory) => memory.base == stack && memory.index.is_none(),
        _ => operand.as_register() != stack,
    };
    (instruction.as_copy()).is_some_and(|(to, from, _)| is_simple(to) && is_simple(from))
}

pub fn remove_needless<T: Target>(code: &mut Code<T>) {
    let mut ways_in = code.fragments.beside(0u32);
    for &id in &code.ranked {
        code.targets(id).iter().for_each(|&to| ways_in[to] += 1);
    }
    let roots = code.ranked.iter().filter(|&&id| ways_in[id] != 1);
    let mut pending: Vec<_> = roots.map(|&id| (id, Available::default())).collect();
    while let Some((id, mut available)) = pending.pop() {
        let (lines, run) = (&mut code.lines, &mut code.fragments[id].lines);
        let mut kept = run.start;
        for index in run.start..run.end {
            let instruction = &lines[index as usize].instruction;
            let named = is_simple_move::<T>(instruction).then(|| instruction.named());
            if named.is_some_and(|named| available.holds(instruction, named, lines)) {
                continue;
            }
            available.forget::<T>(instruction);
            if let Some(named) = named {
                available.remember(kept, named);
            }
            if kept < index {
                lines[kept as usize] = lines[index as usize];
            }
            kept += 1;
        }
        run.end = kept;
        let heirs = code.targets(id).iter().filter(|&&to| ways_in[to] == 1);
        pending.extend(heirs.map(|&to| (to, available)));
    }
}
