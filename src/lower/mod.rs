//! Typed tree to IR: who owns what, when it is released, and when a sentence has failed.
//!
//! The program is surveyed first (`survey`, `sharing`). Then each function is lowered, and each
//! support routine as it is first called (`unit`). One [`body::Body`] lowers one function; the
//! files named for parts of the language are its methods. Read `ownership` and `targets` first:
//! the rest keep to their rules.

mod arithmetic;
mod assignment;
mod body;
mod buffers;
mod builder;
mod calls;
mod collections;
mod conditions;
mod conversions;
mod doors;
mod early_reads;
mod entry;
mod expressions;
mod failures;
mod flags;
mod formats;
mod formulas;
mod intrinsics;
mod loops;
mod ownership;
mod pacing;
mod regions;
mod shape;
mod sharing;
mod state;
mod statements;
mod survey;
mod targets;
mod things;
mod unit;
mod variables;

use crate::check::tree::{Foreign, Program};
use crate::ir::Module;
use survey::Survey;
use unit::{Role, Unit};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Build with the checking allocator.
    pub checked_heap: bool,
}

/// An executable.
pub fn lower(program: &Program, options: Options) -> Module {
    let role = if program.imports.is_empty() {
        Role::Alone
    } else {
        Role::Host
    };
    let survey = Survey::new(program);
    let mut unit = Unit::new(program, &survey, options, role);
    entry::lower_program(&mut unit);
    unit.module
}

/// One shared object that holds all these libraries. `symbols` has a list for each, in the order of
/// its exports.
pub fn lower_libraries(programs: &[Program], symbols: &[Vec<Foreign>], options: Options) -> Module {
    let surveys: Vec<_> = programs.iter().map(Survey::new).collect();
    let Some((first, survey)) = programs.iter().zip(&surveys).next() else {
        return Module::default();
    };
    let mut unit = Unit::new(first, survey, options, Role::Library);
    entry::lower_libraries(&mut unit, programs, &surveys, symbols);
    unit.module
}
