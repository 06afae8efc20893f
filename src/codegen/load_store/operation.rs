//! Instructions on virtual registers, and how they come to be on real ones.

use super::LoadStore;
use crate::codegen::emit::Emitter;
use crate::codegen::machine::{Access, Tie, Timing};
use crate::codegen::operand::Operand;
use crate::codegen::register::Register;
use crate::codegen::target::{self, Mover};
use crate::ir::Type;

#[derive(Clone, Copy, Debug)]
pub enum Operation<I> {
    Copy { to: Operand, from: Operand },
    Run(I),
}

/// An instruction whose registers can be replaced.
pub trait Rewrite: Copy {
    /// Those that it reads, and then those that it writes. Real ones are left as they are.
    fn each_register_mut(&mut self, visit: impl FnMut(&mut Register, Timing));

    /// Its result and an operand, if it has a shorter encoding for when the two are one register.
    fn tied(&self) -> Option<(Register, Register)> {
        None
    }
}

impl<I: Rewrite> target::Operation for Operation<I> {
    fn copy(to: Operand, from: Operand, _: Type) -> Self {
        Self::Copy { to, from }
    }

    #[inline]
    fn each_access(&self, mut visit: impl FnMut(Access)) {
        match *self {
            Self::Copy { to, from } => {
                Access::each_in(&from, Timing::Read, false, &mut visit);
                let timing = match to.is_memory() {
                    true => Timing::Read,
                    false => Timing::Write,
                };
                Access::each_in(&to, timing, true, &mut visit);
            }
            Self::Run(mut instruction) => instruction.each_register_mut(|&mut register, timing| {
                Access::each_in(&register.into(), timing, true, &mut visit)
            }),
        }
    }

    #[inline]
    fn each_tie(&self, mut visit: impl FnMut(Register, Operand, Tie)) {
        match *self {
            Self::Copy {
                to: Operand::Register(to),
                from,
            } => visit(to, from, Tie::Copy),
            Self::Copy { .. } => {}
            Self::Run(instruction) => {
                if let Some((to, from)) = instruction.tied()
                    && from.virtual_index().is_some()
                {
                    visit(to, from.into(), Tie::Encoding);
                }
            }
        }
    }
}

impl<T: LoadStore<Instruction: Rewrite>> Emitter<'_, T> {
    /// Reloads the operands that are spilled, and stores the results that are.
    pub fn operate(&mut self, operation: &Operation<T::Instruction>) {
        match *operation {
            Operation::Copy { to, from } => {
                let from = self.real_operand(from);
                if let Operand::Register(result) = to {
                    let workplace = self.workplace(result);
                    self.fetch(workplace, from, false);
                    return self.send_home(result, workplace);
                }
                let to = self.real_operand(to);
                T::Mover::copy(self, to, from, false);
            }
            Operation::Run(mut instruction) => {
                let mut results = smallvec::SmallVec::<[_; 2]>::new();
                instruction.each_register_mut(|register, timing| {
                    let before = *register;
                    *register = match timing {
                        Timing::Read | Timing::ReadLate => self.loaded(before),
                        Timing::Write => self.workplace(before),
                    };
                    results.extend((timing == Timing::Write).then_some((before, *register)));
                });
                T::run(self, instruction);
                for (result, made_in) in results {
                    self.send_home(result, made_in);
                }
            }
        }
    }
}
