//! Splits words into halves, for a machine whose registers and addresses have 32 bits.
//!
//! Afterwards a [`Type::Word`](crate::ir::Type::Word) has 32 bits, and what needs both halves at once is
//! an [`Op::Halves`](crate::ir::Op::Halves). Memory keeps its layout, and functions keep their blocks.
//!
//! Most high halves cost nothing, for one of two reasons:
//!
//! - **It is known.** [`widths`] finds the words that fit 32 bits, signed or not, across the whole
//!   program. Their high halves are never passed or kept, and are made where one is wanted.
//! - **It is dead.** An address, a system call's argument and a masked word use only the low half. The
//!   splitting makes every half regardless, and dead code removal over the whole program follows it.

pub mod addresses;
mod arithmetic;
mod comparisons;
mod exports;
mod function;
mod widths;

use self::function::Splitter;
use self::widths::{Width, Widths};
use super::{Change, Program};
use crate::ir::{Function, FunctionId, Global, GlobalId, Regions, Table, Type};

/// The memory of the accesses that the splitting adds.
const ALIGNED: Regions = Regions(Regions::ALL.0 & !Regions::UNALIGNED.0);

pub fn run(program: &mut Program) {
    let (widths, mut ranges) = Widths::find(program);
    let module = &mut *program.module;
    let mut high_halves = module.globals.beside(None);
    for id in module.globals.ids() {
        if module.globals[id].ty == Type::Word && widths.globals[id] == Width::Full {
            let name = [Global::HIGH_HALF, &module.globals[id].name].concat();
            let ty = Type::Word;
            high_halves[id] = Some(module.globals.push(Global { name, ty }));
        }
    }
    let emulation = module.emulation;
    for id in program.summaries.calls.order().to_vec() {
        let function = &mut program.module.functions[id];
        if let (Some(cfg), Some(ranges)) = (&program.cfgs[id], ranges[id].take()) {
            let splitter = Splitter::new(function, ranges, &widths, &high_halves, emulation);
            splitter.run(id, cfg);
        }
        split_signature(function, id, &widths);
        if let (Some(cfg), Some(_)) = (&program.cfgs[id], function.abi_check) {
            exports::return_as_c_expects(function, cfg);
        }
        program.note(id, Change::Instructions);
    }
}

/// For each global that needs one, the global that holds its high half.
type HighHalves = Table<GlobalId, Option<GlobalId>>;

fn split_signature(function: &mut Function, id: FunctionId, widths: &Widths) {
    fn split<T: Copy>(items: &[T], widths: &[Width]) -> Vec<T> {
        let both = items.iter().zip(widths);
        both.flat_map(|(&item, width)| std::iter::repeat_n(item, width.parts()))
            .collect()
    }
    function.parameters = split(&function.parameters, &widths.parameters[id]);
    function.short_parameters = split(&function.short_parameters, &widths.parameters[id]);
    function.results = split(&function.results, &widths.results[id]);
}
