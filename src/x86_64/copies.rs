//! Removes a `mov` whose target already holds what it would put there.
//!
//! The allocator gives a spilled value a new register at each use, and an edge knows nothing of the
//! edge before it. So the last few moves are remembered, as far as control runs without a join.

use super::fragment::{FragmentId, Fragments};
use super::instruction::{Instruction, Mnemonic, Operand, Width};
use super::register::{RSP, RegisterSet};

/// A move that could be made again without changing anything, with the registers that it names.
type Fact = Option<(Instruction, RegisterSet)>;

/// The newest is first.
#[derive(Clone, Copy, Default)]
struct Facts([Fact; 3]);

impl Facts {
    fn holds(&self, copy: &Instruction) -> bool {
        let [to, from] = copy.operands;
        let is_reverse = |known: &Instruction| {
            (known.width, copy.width, known.operands) == (Width::Qword, Width::Qword, [from, to])
        };
        let mut known = self.0.iter().flatten().map(|(known, _)| known);
        copy.mnemonic == Mnemonic::Mov && known.any(|known| known == copy || is_reverse(known))
    }

    fn pass(&mut self, instruction: &Instruction) {
        use Mnemonic::*;
        let [to, from] = instruction.operands;
        if matches!(instruction.mnemonic, Call | Syscall(_)) {
            return *self = Facts::default();
        }
        let written = instruction.written();
        let stores = to.is_memory() && !matches!(instruction.mnemonic, Cmp | Test);
        for fact in &mut self.0 {
            fact.take_if(|(_, named)| named.meets(written) || (stores && named.contains(RSP)));
        }
        let is_simple = |operand: Operand| match operand {
            Operand::Memory(memory) => memory.base == Some(RSP) && memory.index.is_none(),
            _ => operand != RSP.into(),
        };
        if instruction.mnemonic == Mov && is_simple(to) && is_simple(from) {
            let free = self
                .0
                .iter()
                .position(Option::is_none)
                .unwrap_or(self.0.len() - 1);
            self.0[..=free].rotate_right(1);
            self.0[0] = Some((*instruction, instruction.named()));
        }
    }
}

pub fn remove_needless(fragments: &mut Fragments, ranked: &[FragmentId]) {
    let mut ways_in = fragments.beside(0u32);
    for &id in ranked {
        fragments[id]
            .end
            .targets()
            .iter()
            .for_each(|&target| ways_in[target] += 1);
    }
    let roots = ranked.iter().filter(|&&id| ways_in[id] != 1);
    let mut pending = Vec::new();
    for &root in roots {
        pending.push((root, Facts::default()));
        while let Some((id, mut facts)) = pending.pop() {
            fragments[id].lines.retain(|line| {
                let is_needed = !facts.holds(&line.instruction);
                if is_needed {
                    facts.pass(&line.instruction);
                }
                is_needed
            });
            let targets = fragments[id].end.targets().iter();
            pending.extend(
                targets
                    .filter(|&&target| ways_in[target] == 1)
                    .map(|&target| (target, facts)),
            );
        }
    }
}
