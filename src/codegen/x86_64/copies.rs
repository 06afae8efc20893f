//! Removes a `mov` whose target already holds what it would put there.
//!
//! The allocator gives a spilled value a new register at each use, and an edge knows nothing of the
//! edge before it. So the last few moves are remembered, as far as control runs without a join.

use super::instruction::{Instruction, Mnemonic, Width};
use super::register::RSP;
use super::{Line, X86_64};
use crate::codegen::fragment::Code;
use crate::codegen::operand::Operand;
use crate::codegen::register::RegisterSet;
use crate::codegen::target::Instruction as _;

/// The moves that could be made again without changing anything, each as the index of its line and
/// the registers that it names. The newest is first, and a place that names none is free.
#[derive(Clone, Copy, Default)]
struct Available([(u32, RegisterSet); 3]);

impl Available {
    fn holds(&self, copy: &Instruction, named: RegisterSet, lines: &[Line]) -> bool {
        let [to, from] = copy.operands;
        let mut alike = self.0.iter().filter(|known| known.1 == named);
        alike.any(|&(index, _)| {
            let known = &lines[index as usize].instruction;
            let is_whole = known.width == Width::Qword && copy.width == Width::Qword;
            known == copy || (is_whole && known.operands == [from, to])
        })
    }

    fn forget(&mut self, instruction: &Instruction) {
        use Mnemonic::*;
        if matches!(instruction.mnemonic, Call | Syscall(_)) {
            return *self = Available::default();
        }
        let mut changed = instruction.written();
        if instruction.operands[0].is_memory() && !matches!(instruction.mnemonic, Cmp | Test) {
            changed.insert(RSP);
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
fn is_simple_move(instruction: &Instruction) -> bool {
    let is_simple = |operand: &Operand| match operand {
        Operand::Memory(memory) => memory.base == Some(RSP) && memory.index.is_none(),
        _ => operand.as_register() != Some(RSP),
    };
    instruction.mnemonic == Mnemonic::Mov && instruction.operands.iter().all(is_simple)
}

pub fn remove_needless(code: &mut Code<X86_64>) {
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
            let named = is_simple_move(instruction).then(|| instruction.named());
            if named.is_some_and(|named| available.holds(instruction, named, lines)) {
                continue;
            }
            available.forget(instruction);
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
