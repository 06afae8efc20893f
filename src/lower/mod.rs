//! Typed tree to IR: who owns what, when it is released, and when a sentence has failed.
//!
//! The program is surveyed first (`survey`, `sharing`). Then each function is lowered, and each
//! support routine as it is first called (`unit`). One [`body::Body`] lowers one function; the
//! files named for parts of the language are its methods.

mod arithmetic;
mod assignment;
mod body;
mod buffers;
mod builder;
mod calls;
mod collections;
mod conditions;
mod conversions;
mod early_reads;
mod entry;
mod expressions;
mod failures;
mod flags;
mod formats;
mod intrinsics;
mod loops;
mod ownership;
mod pacing;
mod regions;
mod shape;
mod sharing;
mod statements;
mod survey;
mod targets;
mod things;
mod unit;
mod variables;
mod walk;

use crate::check::Routines;
use crate::check::tree::Program;
use crate::ir::Module;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Build with the checking allocator.
    pub checked_heap: bool,
}

pub fn lower(program: &Program, routines: &mut Routines, options: Options) -> Module {
    let survey = survey::Survey::new(program);
    let mut unit = unit::Unit::new(program, &survey, routines, options);
    entry::lower_program(&mut unit);
    unit.module
}
