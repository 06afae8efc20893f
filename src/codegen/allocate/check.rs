//! An independent check of an allocation. It shares no analysis with the allocator.
//!
//! It runs the function on names instead of values, tracking which virtual register each real one
//! holds, until nothing changes. Then every read must find its own name, in a register that the
//! allocation also says is taken, since only those are saved around calls and spared as scratch.
//!
//! Slots are too many to track like that. Each virtual register has only one, so it is enough that
//! a walk back from every read of it meets its definition before any other write to the slot.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Allocation, Home, Position};
use crate::codegen::machine::{Access, Edge, Function, Timing};
use crate::codegen::register::{REAL_COUNT, Register, RegisterSet};
use crate::codegen::target::Target;
use crate::ir::{Block, Table};

type Holdings = [Option<Register>; REAL_COUNT];
const NOTHING_HELD: Holdings = [None; REAL_COUNT];

/// The walks for slots may visit so many blocks in all. Only a vast function has more.
const WALK_BUDGET: usize = 20_000_000;

struct Checker<'a, T: Target> {
    function: &'a Function<'a, T>,
    allocation: &'a Allocation,
}

pub fn check<T: Target>(function: &Function<T>, allocation: &Allocation) -> Result<(), String> {
    let mut kinds = function.virtuals.iter().enumerate();
    let is_spilled = |index| {
        let home = allocation.home(Register::new_virtual(index));
        matches!(home, Some(Home::Slot(_)))
    };
    if kinds.any(|(index, kind)| kind.is_vector && is_spilled(index)) {
        return Err("a vector is spilled".into());
    }
    let checker = Checker {
        function,
        allocation,
    };
    let lost = checker
        .check_registers()
        .and_then(|()| checker.check_slots());
    lost.map_err(|(register, block)| format!("{register:?} is lost before it is read in {block:?}"))
}

type Verdict = Result<(), (Register, Block)>;

impl<T: Target> Checker<'_, T> {
    /// Visits a block's accesses in the order in which they happen.
    fn each_access(&self, block: Block, mut visit: impl FnMut(Position, Access)) {
        let function = self.function;
        let mut position = self.allocation.start(block);
        for &register in function.parameters_of(block) {
            let parameter = Access {
                register,
                timing: Timing::Write,
                needs_register: false,
            };
            visit(position, parameter);
        }
        for (step, _) in function.steps_of(block) {
            position = position.next();
            for timing in [Timing::Read, Timing::Write, Timing::ReadLate] {
                function.each_access(step, |access| {
                    if access.timing == timing {
                        visit(position, access);
                    }
                });
            }
        }
        function.each_exit_access(block, |access| visit(position.next(), access));
    }

    fn home_register(&self, register: Register) -> Option<Register> {
        match self.allocation.home(register)? {
            Home::Register(real) => Some(real),
            Home::Slot(_) => None,
        }
    }

    fn check_registers(&self) -> Verdict {
        let order = self.function.order();
        let mut entries: Table<Block, Option<Holdings>> = self.function.blocks.beside(None);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in order {
                let holdings = self.run(block, entries[block].unwrap_or(NOTHING_HELD))?;
                for &Edge { block: next, .. } in self.function.edges_of(block) {
                    let known = entries[next].get_or_insert(holdings);
                    for (known, held) in known.iter_mut().zip(holdings) {
                        changed |= *known != held && known.take().is_some();
                    }
                }
            }
        }
        Ok(())
    }

    /// Holdings only shrink from one round to the next, so a name that is lost stays lost.
    fn run(&self, block: Block, mut holdings: Holdings) -> Result<Holdings, (Register, Block)> {
        let within = self.function.loops.innermost(block);
        let caches = within
            .into_iter()
            .flat_map(|this| self.allocation.caches(this));
        let caches: RegisterSet = caches.map(|(cache, _)| cache).collect();
        let mut point = self.allocation.start(block).read();
        let mut pass_to = |end: u32, holdings: &mut Holdings| {
            for point in std::mem::replace(&mut point, end).min(end)..end {
                let untaken = self.allocation.used - self.allocation.occupancy.at(point);
                for register in untaken | caches {
                    holdings[register.number()] = None;
                }
            }
        };
        let mut verdict = Ok(());
        self.each_access(block, |position, access| {
            let Some(real) = self.home_register(access.register) else {
                if self.allocation.home(access.register).is_none() {
                    verdict = Err((access.register, block));
                }
                return;
            };
            pass_to(
                position.write() + u32::from(access.timing == Timing::ReadLate),
                &mut holdings,
            );
            if !self.allocation.used.contains(real) {
                verdict = Err((access.register, block));
            } else if access.timing == Timing::Write {
                holdings[real.number()] = Some(access.register);
            } else if holdings[real.number()] != Some(access.register) {
                verdict = Err((access.register, block));
            }
        });
        let steps = self.function.blocks[block].steps.len() as u32;
        pass_to(
            self.allocation.start(block).read() + 2 * (steps + 2),
            &mut holdings,
        );
        verdict.map(|()| holdings)
    }

    fn check_slots(&self) -> Verdict {
        let mut last_writes = FxHashMap::default();
        let mut open_reads = Vec::new();
        let mut verdict = Ok(());
        for &block in self.function.order() {
            self.each_access(
                block,
                |_,
                 Access {
                     register, timing, ..
                 }| {
                    let Some(Home::Slot(slot)) = self.allocation.home(register) else {
                        return;
                    };
                    match (timing, last_writes.get(&(block, slot))) {
                        (Timing::Write, _) => drop(last_writes.insert((block, slot), register)),
                        (_, None) => open_reads.push((register, slot, block)),
                        (_, Some(&held)) if held != register => verdict = Err((register, block)),
                        (_, Some(_)) => {}
                    }
                },
            );
        }
        open_reads.sort_unstable();
        let mut budget = WALK_BUDGET;
        for reads in open_reads.chunk_by(|first, second| first.0 == second.0) {
            let (register, slot, _) = reads[0];
            let mut pending: Vec<Block> = reads.iter().map(|read| read.2).collect();
            let mut seen = FxHashSet::default();
            while let Some(block) = pending.pop().filter(|_| budget > 0) {
                budget -= 1;
                for from in self.function.cfg.graph.predecessors(block) {
                    match last_writes.get(&(from.block, slot)) {
                        Some(&held) if held != register => return Err((register, block)),
                        None if seen.insert(from.block) => pending.push(from.block),
                        Some(_) | None => {}
                    }
                }
            }
        }
        verdict
    }
}
