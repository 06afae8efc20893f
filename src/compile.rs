//! The pipeline, from a path to finished bytes.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::Module;
use crate::source::{Loader, Sources, Span};
use crate::{check, elf, lower, opt, syntax, x86_64};

/// The stack that [`compile`] needs for a source at the limit of nesting. Only the part that is
/// used ever takes memory.
pub const STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Debug)]
pub struct Options {
    pub optimise: bool,
    /// Run the IR verifier after every pass.
    pub verify: bool,
    /// Add symbols and line tables, in which relative paths start from this folder.
    pub debug_folder: Option<PathBuf>,
    /// Use the allocator that reports leaks and misuse.
    pub checked_heap: bool,
    pub allow_system_calls: bool,
    pub deny_warnings: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimise: true,
            verify: false,
            debug_folder: None,
            checked_heap: false,
            allow_system_calls: false,
            deny_warnings: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Executable,
    Assembly,
    Ir,
    SystemCalls,
}

#[derive(Debug)]
pub struct Compilation {
    pub sources: Sources,
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// The bytes of each product asked for, or `None` if a diagnostic is an error.
    pub outputs: Option<Vec<Vec<u8>>>,
}

/// Compiles the program at `path`. With no `products`, it is only checked.
pub fn compile(
    path: &Path,
    loader: &dyn Loader,
    options: &Options,
    products: &[Product],
) -> Compilation {
    let mut pipeline = Pipeline {
        options,
        sources: Sources::default(),
        diagnostics: Vec::new(),
    };
    let outputs = pipeline.run(path, loader, products);
    let mut diagnostics = pipeline.diagnostics;
    diagnostics.sort_by_key(|diagnostic| diagnostic.primary.span.start);
    Compilation {
        sources: pipeline.sources,
        diagnostics,
        outputs,
    }
}

struct Pipeline<'a> {
    options: &'a Options,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

impl Pipeline<'_> {
    fn run(
        &mut self,
        path: &Path,
        loader: &dyn Loader,
        products: &[Product],
    ) -> Option<Vec<Vec<u8>>> {
        let options = self.options;
        let (ast, diagnostics) = syntax::parse(path, loader, &mut self.sources);
        self.report(diagnostics);

        let mut routines = check::Routines::new(&mut self.sources);
        routines.allows_system_calls = options.allow_system_calls;
        let (program, diagnostics) = check::check(&ast, &self.sources, &mut routines);
        self.report(diagnostics);
        let program = program.filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error))?;
        if products.is_empty() {
            return Some(Vec::new());
        }

        let checked_heap = options.checked_heap;
        let mut module = lower::lower(&program, &mut routines, lower::Options { checked_heap });

        let (optimise, verify) = (options.optimise, options.verify);
        let optimised = opt::optimise(&mut module, opt::Options { optimise, verify });
        self.require(
            optimised.map_err(|fault| unplaced(format!("internal compiler error: {fault}"))),
        )?;

        let outputs = self.emit(&module, products);
        self.require(outputs.map_err(unplaced))
    }

    fn emit(&self, module: &Module, products: &[Product]) -> Result<Vec<Vec<u8>>, x86_64::Error> {
        let options = x86_64::Options {
            verify: self.options.verify,
            linking: elf::Linking::default(),
        };
        // Made only on demand, so that IR which the target rejects can still be read.
        let code = LazyCell::new(|| x86_64::compile(module, &options));
        let code = || code.as_ref().map_err(Clone::clone);
        let bytes = |product: &Product| {
            Ok(match (product, &self.options.debug_folder) {
                (Product::Executable, None) => code()?.elf(),
                (Product::Executable, Some(folder)) => {
                    code()?.elf_with_debugging(&self.sources, folder)?
                }
                (Product::Assembly, _) => code()?.nasm(&self.sources).into_bytes(),
                (Product::Ir, _) => module.to_string().into_bytes(),
                (Product::SystemCalls, _) => {
                    let lines = code()?.system_calls().into_iter().map(|name| name + "\n");
                    lines.collect::<String>().into_bytes()
                }
            })
        };
        products.iter().map(bytes).collect()
    }

    fn report(&mut self, diagnostics: Vec<Diagnostic>) {
        for mut diagnostic in diagnostics {
            if self.options.deny_warnings {
                diagnostic.severity = Severity::Error;
            }
            self.diagnostics.push(diagnostic);
        }
    }

    fn require<T>(&mut self, result: Result<T, Vec<Diagnostic>>) -> Option<T> {
        result.map_err(|errors| self.report(errors)).ok()
    }
}

/// An error that lies at no place in the source.
fn unplaced(reason: impl ToString) -> Vec<Diagnostic> {
    vec![Diagnostic::error(Span::default(), reason.to_string())]
}
