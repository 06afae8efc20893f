//! Lets a long loop move into the engine's optimised code.
//!
//! An engine first compiles a function quickly, and well only once it has run for a while. V8 then uses the
//! better code from the next call on, and never replaces a running activation. But the top level, with all
//! that is inlined into it, is called once.
//!
//! So such a function is called through a trampoline. Each time that the trips of an outermost loop have
//! doubled, the loop puts its live locals in globals and returns. The trampoline calls again, and the
//! function's first act is to take them back and branch to that loop's header. The graph stays reducible.

use wasm_encoder::ValType;

use super::Emitter;
use crate::codegen::is_program;
use crate::codegen::wasm::instruction::Callee;
use crate::codegen::wasm::instruction::Instruction::*;
use crate::codegen::wasm::symbols::Variable;
use crate::codegen::wasm::{Context, MOST_PASSED, Routine, Signature};
use crate::ir::{self, FunctionId, Type};

/// These bound the code that is added to one function.
const MOST_LOOPS: usize = 64;
const MOST_LIVE: usize = 100;

#[derive(Clone)]
pub struct Restart {
    pub header: ir::Block,
    /// The local that counts them.
    trips: u32,
    /// Each local that is live at the header, and where it waits.
    saved: Vec<(u32, Variable)>,
}

impl Emitter<'_, '_> {
    /// A hot function is called often, and a support routine seldom runs for long.
    pub(super) fn choose_restarts(&mut self, context: &Context, id: FunctionId) {
        let (function, cfg, loops) = (self.function, self.cfg, self.cfg.loops());
        let has_excess = function.parameters.len().max(function.results.len()) > MOST_PASSED;
        if context.hotness.is_hot(id) || !is_program(self.module, id) || has_excess {
            return;
        }
        let weight = |&block: &ir::Block| context.hotness.weight(id, function, cfg, block);
        let outermost = loops
            .all()
            .rev()
            .filter(|&this| loops.parent(this).is_none());
        let weighed =
            outermost.filter_map(|this| Some((loops.blocks(this).iter().map(weight).max()?, this)));
        let mut hot: Vec<_> = weighed.filter(|&(weight, _)| weight > 0).collect();
        hot.sort_by_key(|&(weight, _)| std::cmp::Reverse(weight));
        for (_, this) in hot.into_iter().take(MOST_LOOPS) {
            let header = loops.header(this);
            let mut live = self.locals.live_at(header);
            if live.len() > MOST_LIVE {
                continue;
            }
            let trips = self.locals.add(ValType::I64);
            live.push(trips);
            let types: Vec<_> = live
                .iter()
                .map(|&local| self.locals.types[local as usize])
                .collect();
            let transfer = |(place, &ty): (usize, &ValType)| {
                Variable::Transfer(ty, types[..place].iter().filter(|&&it| it == ty).count())
            };
            // A vector that a loop only reads may have been made before it.
            if !types.contains(&ValType::V128) {
                let saved = live
                    .into_iter()
                    .zip(types.iter().enumerate().map(transfer))
                    .collect();
                self.restarts.push(Restart {
                    header,
                    trips,
                    saved,
                });
            }
        }
    }

    /// A branch to a loop drops the results of a call that wants to go on.
    pub(super) fn trampoline(&mut self, id: FunctionId, signature: &Signature) -> Routine {
        self.push(Loop);
        self.extend((0..signature.parameters.len() as u32).map(LocalGet));
        self.push(Call(Callee::Restartable(id)));
        self.read(Variable::Restart);
        self.extend([BrIf(0), Return, End, Unreachable]);
        Routine {
            callee: Callee::Function(id),
            function: id,
            signature: signature.clone(),
            locals: Vec::new(),
            lines: std::mem::take(&mut self.lines),
        }
    }

    /// What must come first in the block.
    pub(super) fn restart_or_suspend(&mut self, block: ir::Block) {
        for place in 0..self.restarts.len() {
            let number = place as i32 + 1;
            if block == ir::Block::ENTRY {
                self.restart(number, self.restarts[place].clone());
            } else if block == self.restarts[place].header {
                self.suspend(number, self.restarts[place].clone());
            }
        }
    }

    fn restart(&mut self, number: i32, restart: Restart) {
        self.read(Variable::Restart);
        self.extend([I32Const(number), I32Eq, If, I32Const(0)]);
        self.write(Variable::Restart);
        for (local, variable) in restart.saved {
            self.read(variable);
            self.push(LocalSet(local));
        }
        self.extend([Br(self.label(restart.header)), End]);
    }

    fn suspend(&mut self, number: i32, Restart { trips, saved, .. }: Restart) {
        self.extend([
            LocalGet(trips),
            LocalGet(trips),
            I64Const(1),
            I64Add,
            LocalTee(trips),
        ]);
        self.extend([I64And, I64Eqz, If]);
        for (local, variable) in saved {
            self.push(LocalGet(local));
            self.write(variable);
        }
        self.push(I32Const(number));
        self.write(Variable::Restart);
        let zero = |&ty: &Type| {
            if ty == Type::Float {
                F64Const(0)
            } else {
                I64Const(0)
            }
        };
        self.extend(self.function.results.iter().map(zero));
        self.extend([Return, End]);
    }
}
