//! Syntax tree to typed tree: names, types, errors and warnings.
//!
//! | Stage | Owns | Gives |
//! |---|---|---|
//! | `resolve` | the scopes and the symbol table | what each name stands for |
//! | `infer` | the constraints on element types | the typed tree and type errors; it drives `resolve` |
//! | `lint` | nothing: it reads the two trees, once | warnings |
//! | `wasi` | nothing | an error at each sentence that WASI cannot do |
//! | `index` | nothing | definitions, references and types by span, errors or not |

pub mod earlier;
mod elements;
pub mod fallible;
pub mod index;
mod infer;
mod lint;
mod numerals;
mod overlaps;
pub mod paths;
mod resolve;
mod symbols;
mod threads;
pub mod tree;
mod typed;
mod usage;
pub mod walk;
mod wasi;
mod wording;

pub use infer::{Imported, ImportedLibrary, property_names, takes_subject};
pub use resolve::BUILT_IN_TYPES;

use crate::abi::{Machine, Type};
use crate::diagnostic::Diagnostic;
use crate::source::Sources;
use crate::syntax::ast;
use index::Index;
use infer::Inferred;

#[derive(Default)]
pub struct Options {
    /// The shared libraries that the program sees.
    pub imports: Vec<ImportedLibrary>,
    /// Whether it is itself being built as a shared library.
    pub is_library: bool,
    /// Whether it may use the raw system call.
    pub allows_system_calls: bool,
    /// Whether it may declare C functions.
    pub allows_c: bool,
    /// Whether nothing is being built, so that the file may be one for other programs to `see`.
    pub may_be_module: bool,
    /// Whether `To test` and `Expect` count. If there are tests, one of them runs in place of the program.
    pub builds_tests: bool,
    pub machine: Machine,
    /// Set for an entry of `vox repl`.
    pub prompt: Option<earlier::Prompt>,
}

/// The typed tree, if there is no error, and every diagnostic in the order of the source.
pub fn check(
    program: &ast::Program,
    options: &Options,
    sources: &Sources,
) -> (Option<tree::Program>, Vec<Diagnostic>) {
    let inferred = infer::program(program, options, sources, false);
    let diagnostics = diagnostics(program, &inferred, options, sources);
    (sound(inferred.tree, program, &diagnostics), diagnostics)
}

/// As [`check`], for an entry of `vox repl`. With the tree comes what the entry leaves for the next.
pub fn check_entry(
    program: &ast::Program,
    options: &Options,
    sources: &Sources,
) -> (Option<(tree::Program, earlier::Earlier)>, Vec<Diagnostic>) {
    let inferred = infer::program(program, options, sources, false);
    let diagnostics = diagnostics(program, &inferred, options, sources);
    let tree = inferred.errors.is_empty().then_some(inferred.tree);
    (tree.zip(inferred.left), diagnostics)
}

/// What an editor needs of a program, however broken, and all that [`check`] gives.
pub fn analyse(
    program: &ast::Program,
    options: &Options,
    sources: &Sources,
) -> (Index, Option<tree::Program>, Vec<Diagnostic>) {
    let inferred = infer::program(program, options, sources, true);
    let diagnostics = diagnostics(program, &inferred, options, sources);
    let tree = sound(inferred.tree, program, &diagnostics);
    (
        Index::new(inferred.names, inferred.types),
        tree,
        diagnostics,
    )
}

fn sound(
    tree: tree::Program,
    source: &ast::Program,
    diagnostics: &[Diagnostic],
) -> Option<tree::Program> {
    (!source.has_errors && !diagnostics.iter().any(Diagnostic::is_error)).then_some(tree)
}

/// The types of a support routine's parameters, and of its result.
pub fn support_signature(source: &ast::Function, sources: &Sources) -> (Vec<Type>, Type) {
    infer::support_signature(source, sources)
}

/// A support routine's typed tree, which is fit to lower only if it draws no diagnostic.
pub fn support_routine(
    source: &ast::Function,
    sources: &Sources,
) -> (tree::Function, Vec<Diagnostic>) {
    let inferred = infer::support_routine(source, sources);
    let warnings = lint::support_routine(source, &inferred, sources);
    (inferred.tree, [inferred.errors, warnings].concat())
}

fn diagnostics(
    program: &ast::Program,
    inferred: &Inferred<tree::Program>,
    options: &Options,
    sources: &Sources,
) -> Vec<Diagnostic> {
    let mut diagnostics = lint::program(program, inferred, options, sources);
    diagnostics.extend_from_slice(&inferred.errors);
    if !options.machine.is_linux() && inferred.errors.is_empty() && !program.has_errors {
        diagnostics.extend(wasi::refusals(&inferred.tree, sources));
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.primary.span.start);
    // The parser spells out some sugar by repeating a part of the tree.
    diagnostics.dedup();
    diagnostics
}
