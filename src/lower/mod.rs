//! Typed tree to IR: who owns what, when it is released, and when a sentence has failed.
//!
//! The program is analysed first. Then each function is lowered, and each support routine is
//! linked as it is first called. One [`function::body::Body`] lowers one function; the files named for parts of the
//! language are its methods. Read `memory/ownership` and `memory/targets` first: the rest keep to
//! their rules.

mod analysis;
mod data;
mod errors;
mod expressions;
mod function;
mod inspection;
mod memory;
mod module;
mod statements;

use crate::abi::Machine;
use crate::abi::inspection::Inspection;
use crate::check::tree::{self, Foreign, Program};
use crate::ir::Module;
use crate::source::Sources;
use analysis::summary::Summary;
use module::unit::{Role, Unit};
use module::{entry, precompile, prompt};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Build with the checking allocator.
    pub checked_heap: bool,
    pub machine: Machine,
    /// Keep each variable where a debugger can find it. The module must not be optimised.
    pub is_inspectable: bool,
}

/// A module, and where its variables lie if it is to be inspected.
pub type Lowered = (Module, Vec<Inspection>);

/// An executable.
pub fn lower(program: &Program, sources: &Sources, options: Options) -> Lowered {
    let role = if program.imports.is_empty() {
        Role::Alone
    } else {
        Role::Host
    };
    let summary = Summary::new(program);
    let mut unit = Unit::new(program, &summary, sources, options, role);
    unit.begin_inspection();
    entry::lower_program(&mut unit);
    unit.into_lowered()
}

/// One shared object that holds all these libraries. `symbols` has a list for each, in the order of
/// its exports.
pub fn lower_libraries(
    programs: &[Program],
    symbols: &[Vec<Foreign>],
    sources: &Sources,
    options: Options,
) -> Lowered {
    let summaries: Vec<_> = programs.iter().map(Summary::new).collect();
    let Some((first, summary)) = programs.iter().zip(&summaries).next() else {
        return Lowered::default();
    };
    let mut unit = Unit::new(first, summary, sources, options, Role::Library);
    entry::lower_libraries(&mut unit, programs, &summaries, symbols);
    unit.into_lowered()
}

/// The executable that runs the entries of `vox repl`, which it is sent on the descriptor `socket`.
pub fn lower_worker(socket: i32, sources: &Sources, options: Options, links_c: bool) -> Module {
    let program = prompt::worker(socket);
    for_prompt(&program, sources, options, links_c, prompt::lower_worker)
}

/// An entry of `vox repl`, as a shared object. `links_c` is as it was for the worker.
pub fn lower_entry(
    program: &Program,
    sources: &Sources,
    options: Options,
    links_c: bool,
) -> Module {
    for_prompt(program, sources, options, links_c, prompt::lower_entry)
}

/// The worker and every entry share the runtime's state, so all have the same features.
fn for_prompt(
    program: &Program,
    sources: &Sources,
    options: Options,
    links_c: bool,
    lower: fn(&mut Unit),
) -> Module {
    let mut summary = Summary::new(program);
    (summary.calls_c, summary.joins_output) = (links_c, true);
    let mut unit = Unit::new(program, &summary, sources, options, Role::Prompt);
    lower(&mut unit);
    unit.module
}

/// The runtime, from the trees of its routines, which are in the order of its interface.
pub fn lower_runtime(trees: &[tree::Function], sources: &Sources) -> Module {
    let program = Program::default();
    let summary = Summary::new(&program);
    let mut unit = Unit::new(
        &program,
        &summary,
        sources,
        Options::default(),
        Role::Runtime,
    );
    unit.routine_trees = trees;
    precompile::lower_routines(&mut unit);
    unit.module
}
