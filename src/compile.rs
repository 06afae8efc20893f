//! The pipeline, from a path to finished bytes.

use std::cell::LazyCell;
use std::mem::take;
use std::path::{Path, PathBuf};

use crate::abi::Machine;
use crate::abi::inspection::Inspection;
use crate::check::index::Index;
use crate::check::tree::Program;
use crate::codegen::Target;
use crate::codegen::aarch64::Aarch64;
use crate::codegen::arm::Arm;
use crate::codegen::riscv64::Riscv64;
use crate::codegen::wasm;
use crate::codegen::x86_64::X86_64;
use crate::diagnostic::{Diagnostic, Severity};
use crate::ir::{Cfgs, Module};
use crate::library::{self, Importer, Links, abi_hash};
use crate::source::{Loader, Sources, Span};
use crate::syntax::ast;
use crate::{check, codegen, elf, lower, opt, runtime, syntax};

/// The stack that [`compile`] needs for a source at the limit of nesting. Only the part that is
/// used ever takes memory.
pub const STACK_BYTES: usize = 128 << 20;

#[derive(Clone, Debug)]
pub struct Options {
    pub machine: Machine,
    pub optimise: bool,
    /// Run the IR verifier after every pass.
    pub verify: bool,
    /// Keep the text of the IR after this pass.
    pub dump_after: Option<opt::DumpAfter>,
    /// Add symbols and line tables, in which relative paths start from this folder. Unless
    /// the program is optimised, add its variables too.
    pub debug_folder: Option<PathBuf>,
    /// Use the allocator that reports leaks and misuse.
    pub checked_heap: bool,
    pub allow_system_calls: bool,
    pub allow_c: bool,
    pub deny_warnings: bool,
    /// Build the file's tests in place of its program. One that has none gives no products.
    pub tests: bool,
    /// Build a shared object, whose file will have this name.
    pub shared_object: Option<String>,
    /// Shared objects to load although nothing calls them, by the stems of their names.
    pub link: Vec<String>,
    /// More folders in which to look for libraries.
    pub library_folders: Vec<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            machine: Machine::default(),
            optimise: true,
            verify: false,
            dump_after: None,
            debug_folder: None,
            checked_heap: false,
            allow_system_calls: false,
            allow_c: false,
            deny_warnings: false,
            tests: false,
            shared_object: None,
            link: Vec::new(),
            library_folders: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// The ELF file, which may be a shared object, or the WebAssembly module.
    Executable,
    /// The `.lib` of a shared object.
    Interface,
    /// The C header of a shared object.
    Header,
    Assembly,
    Ir,
    SystemCalls,
}

#[derive(Debug)]
pub struct Compilation {
    pub sources: Sources,
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    /// The bytes of each product asked for, or `None` if a diagnostic is an error or no test was found.
    pub outputs: Option<Vec<Vec<u8>>>,
    /// What [`Options::dump_after`] asked for, even if a pass then failed.
    pub dump: String,
    /// The names of the file's tests. The variable `VOX_TEST` gives the index of the one to run.
    pub tests: Vec<String>,
}

/// Compiles the program at `path`. With no `products`, it is only checked.
pub fn compile(
    path: &Path,
    loader: &dyn Loader,
    options: &Options,
    products: &[Product],
) -> Compilation {
    compile_together(&[path.to_owned()], loader, options, products)
}

/// As [`compile`], for a shared object that holds several libraries, one from each path.
pub fn compile_together(
    paths: &[PathBuf],
    loader: &dyn Loader,
    options: &Options,
    products: &[Product],
) -> Compilation {
    let mut pipeline = Pipeline::new(options);
    let outputs = pipeline.run(paths, loader, products);
    let dump = pipeline
        .dump
        .take()
        .map(|dump| dump.text)
        .unwrap_or_default();
    let tests = take(&mut pipeline.tests);
    let (sources, diagnostics) = pipeline.finish();
    Compilation {
        sources,
        diagnostics,
        outputs,
        dump,
        tests,
    }
}

/// What an editor needs of a program, with or without errors.
pub struct Analysis {
    pub sources: Sources,
    pub ast: ast::Program,
    /// In the order of the source.
    pub diagnostics: Vec<Diagnostic>,
    pub index: Index,
}

/// Checks the program at `path`, and indexes its names and types.
pub fn analyse(path: &Path, loader: &dyn Loader, options: &Options) -> Analysis {
    let mut pipeline = Pipeline::new(options);
    let mut importer = importer(loader, options);
    let (ast, options) = pipeline.read(path, &mut importer, true);
    let (index, program, diagnostics) = check::analyse(&ast, &options, &pipeline.sources);
    pipeline.report(diagnostics);
    if let Some(program) = &program {
        pipeline.report(importer.find_c_functions(program, &pipeline.sources));
    }
    let (sources, diagnostics) = pipeline.finish();
    Analysis {
        sources,
        ast,
        diagnostics,
        index,
    }
}

/// The ELF file of a module that is already lowered.
pub(crate) fn finish(
    mut module: Module,
    linking: elf::Linking,
    options: &Options,
) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let mut pipeline = Pipeline::new(options);
    let Some(cfgs) = pipeline.optimise(&mut module) else {
        return Err(pipeline.diagnostics);
    };
    let unit = Unit {
        inspections: Vec::new(),
        module,
        linking,
        interface: String::new(),
        header: String::new(),
    };
    let emit = backend(options.machine).emit;
    let outputs = emit(&pipeline, unit, cfgs, Path::new(""), &[Product::Executable]);
    Ok(outputs.map_err(unplaced)?.swap_remove(0))
}

/// The bytes of each product.
type Emitted = Result<Vec<Vec<u8>>, codegen::Error>;

/// All that the pipeline needs of a [`Target`].
struct Backend {
    elf: Option<&'static elf::Machine>,
    vector_registers: usize,
    emit: fn(&Pipeline, Unit, Cfgs, &Path, &[Product]) -> Emitted,
}

fn backend(machine: Machine) -> Backend {
    fn of<T: Target>() -> Backend {
        Backend {
            elf: Some(&const { T::ELF }),
            vector_registers: T::VECTOR_REGISTERS,
            emit: |pipeline, unit, cfgs, source, products| {
                pipeline.emit::<T>(unit, cfgs, source, products)
            },
        }
    }
    match machine {
        Machine::X86_64 => of::<X86_64>(),
        Machine::Aarch64 => of::<Aarch64>(),
        Machine::Riscv64 => of::<Riscv64>(),
        Machine::Arm => of::<Arm>(),
        Machine::Wasm32 => Backend {
            elf: None,
            vector_registers: wasm::VECTOR_REGISTERS,
            emit: |pipeline, unit, cfgs, _, products| pipeline.emit_wasm(unit, cfgs, products),
        },
    }
}

pub(crate) fn importer<'a>(loader: &'a dyn Loader, options: &'a Options) -> Importer<'a> {
    Importer {
        loader,
        machine: backend(options.machine).elf,
        folders: &options.library_folders,
        checked_heap: options.checked_heap,
        links: Links::default(),
        c: library::CLibraries::default(),
    }
}

/// One executable or shared object, on its way through the optimiser and the target.
struct Unit {
    module: Module,
    inspections: Vec<Inspection>,
    linking: elf::Linking,
    /// The text of the `.lib`, if it is a shared object.
    interface: String,
    /// Likewise its C header.
    header: String,
}

struct Pipeline<'a> {
    options: &'a Options,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
    dump: Option<opt::Dump>,
    tests: Vec<String>,
}

impl<'a> Pipeline<'a> {
    fn new(options: &'a Options) -> Self {
        Self {
            options,
            sources: runtime::sources().clone(),
            diagnostics: Vec::new(),
            dump: options.dump_after.map(opt::Dump::new),
            tests: Vec::new(),
        }
    }

    fn finish(mut self) -> (Sources, Vec<Diagnostic>) {
        self.diagnostics
            .sort_by_key(|diagnostic| diagnostic.primary.span.start);
        (self.sources, self.diagnostics)
    }

    fn run(
        &mut self,
        paths: &[PathBuf],
        loader: &dyn Loader,
        products: &[Product],
    ) -> Option<Vec<Vec<u8>>> {
        let options = self.options;
        let mut importer = importer(loader, options);
        let checked = paths
            .iter()
            .map(|path| self.check(path, &mut importer, products.is_empty()));
        let programs: Vec<_> = checked.collect();
        let programs: Vec<_> = programs.into_iter().collect::<Option<_>>()?;
        if products.is_empty() {
            return Some(Vec::new());
        }

        for stem in &options.link {
            let linked = importer.link(stem);
            self.require(linked.map_err(unplaced))?;
        }
        let mut unit = self.lower(&programs, importer)?;

        let cfgs = self.optimise(&mut unit.module)?;

        let outputs = (backend(options.machine).emit)(self, unit, cfgs, &paths[0], products);
        self.require(outputs.map_err(unplaced))
    }

    /// The typed tree of one source and all that it sees.
    fn check(
        &mut self,
        path: &Path,
        importer: &mut Importer,
        may_be_module: bool,
    ) -> Option<Program> {
        let (ast, options) = self.read(path, importer, may_be_module);
        self.tests = ast
            .tests
            .iter()
            .map(|it| it.name.text.to_string())
            .collect();
        if self.options.tests && ast.tests.is_empty() {
            return None;
        }
        let (program, diagnostics) = check::check(&ast, &options, &self.sources);
        self.report(diagnostics);
        if let Some(program) = &program {
            self.report(importer.find_c_functions(program, &self.sources));
        }
        program.filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error))
    }

    /// Parses a source and finds its libraries.
    fn read(
        &mut self,
        path: &Path,
        importer: &mut Importer,
        may_be_module: bool,
    ) -> (ast::Program, check::Options) {
        let (mut ast, diagnostics) = syntax::parse(path, importer.loader, &mut self.sources);
        self.report(diagnostics);
        if self.options.shared_object.is_some() {
            library::add_getters(&mut ast);
        }
        let imports = importer.imports(&ast, &mut self.sources);
        let imports = self.require(imports);
        ast.has_errors |= imports.is_none();
        ast.is_incomplete |= imports.is_none();
        let options = check::Options {
            imports: imports.unwrap_or_default(),
            may_be_module: may_be_module || self.options.tests,
            builds_tests: may_be_module || self.options.tests,
            is_library: self.options.shared_object.is_some() && ast.file != Span::default(),
            allows_system_calls: self.options.allow_system_calls,
            allows_c: self.options.allow_c,
            prompt: None,
            machine: self.options.machine,
        };
        (ast, options)
    }

    fn lower(&mut self, programs: &[Program], mut importer: Importer) -> Option<Unit> {
        let loader = importer.loader;
        let checked_heap = self.options.checked_heap;
        let options = lower::Options {
            checked_heap,
            machine: self.options.machine,
            is_inspectable: self.options.debug_folder.is_some() && !self.options.optimise,
        };
        let Some(soname) = self.options.shared_object.clone() else {
            let (module, inspections) = lower::lower(programs.first()?, &self.sources, options);
            self.require(importer.link_c_functions(&module).map_err(unplaced))?;
            return Some(Unit {
                module,
                inspections,
                linking: importer.links.into_linking(None, loader),
                header: String::new(),
                interface: String::new(),
            });
        };
        if !self.options.machine.is_linux() {
            return self.require(Err(unplaced(
                "wasm32 has no shared libraries; `see` the source instead, as a module",
            )));
        }
        let layout_version = abi_hash::layout_version(checked_heap);
        let exports = self.require(library::exports(programs, &soname, layout_version))?;
        let header = library::header(programs, &exports.symbols, &soname);
        let library = elf::Library {
            soname,
            layout_version,
        };
        let (module, inspections) =
            lower::lower_libraries(programs, &exports.symbols, &self.sources, options);
        Some(Unit {
            module,
            inspections,
            linking: importer.links.into_linking(Some(library), loader),
            header,
            interface: exports.interface,
        })
    }

    fn optimise(&mut self, module: &mut Module) -> Option<Cfgs> {
        let options = opt::Options {
            optimise: self.options.optimise,
            verify: self.options.verify,
            vector_registers: backend(self.options.machine).vector_registers,
            has_high_product: self.options.machine != Machine::Wasm32,
        };
        let optimised = match &mut self.dump {
            Some(dump) => opt::optimise_watched(module, options, &mut |pass, module, only| {
                dump.watch(pass, module, only)
            }),
            None => opt::optimise(module, options),
        };
        let internal = |fault| unplaced(format!("internal compiler error: {fault}"));
        self.require(optimised.map_err(internal))
    }

    fn emit<T: Target>(
        &self,
        unit: Unit,
        cfgs: Cfgs,
        source: &Path,
        products: &[Product],
    ) -> Emitted {
        let module = &unit.module;
        let options = codegen::Options {
            verify: self.options.verify,
            linking: unit.linking,
            inspections: unit.inspections,
        };
        // Made only on demand, so that IR which the target rejects can still be read.
        let code = LazyCell::new(|| codegen::compile_with::<T>(module, cfgs, &options));
        let code = || code.as_ref().map_err(Clone::clone);
        let bytes = |product: &Product| {
            Ok(match (product, &self.options.debug_folder) {
                (Product::Executable, None) => code()?.elf(),
                (Product::Executable, Some(folder)) => {
                    code()?.elf_with_debugging(&self.sources, [folder, source])?
                }
                (Product::Interface, _) => unit.interface.clone().into_bytes(),
                (Product::Header, _) => unit.header.clone().into_bytes(),
                (Product::Assembly, _) => code()?.listing(&self.sources).into_bytes(),
                (Product::Ir, _) => module.to_string().into_bytes(),
                (Product::SystemCalls, _) => {
                    let (mut calls, functions) = (code()?.system_calls(), code()?.c_functions());
                    let unknown = |function| format!("any (through the C function {function})");
                    calls.extend(functions.into_iter().map(unknown));
                    let lines = calls.into_iter().map(|name| name + "\n");
                    lines.collect::<String>().into_bytes()
                }
            })
        };
        products.iter().map(bytes).collect()
    }

    fn emit_wasm(&self, mut unit: Unit, cfgs: Cfgs, products: &[Product]) -> Emitted {
        wasm::legalise(&mut unit.module);
        let code = LazyCell::new(|| wasm::compile(&unit.module, cfgs));
        let code = || code.as_ref().map_err(Clone::clone);
        let bytes = |product: &Product| {
            Ok(match product {
                Product::Executable => code()?.binary(self.options.debug_folder.is_some())?,
                Product::Interface | Product::Header => Vec::new(),
                Product::Assembly => code()?.listing(&self.sources).into_bytes(),
                Product::Ir => unit.module.to_string().into_bytes(),
                Product::SystemCalls => {
                    let lines = code()?.system_calls().map(|name| format!("{name}\n"));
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
pub(crate) fn unplaced(reason: impl ToString) -> Vec<Diagnostic> {
    vec![Diagnostic::error(Span::default(), reason.to_string())]
}
