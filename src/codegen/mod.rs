//! Code generation: from IR to an ELF file or an assembly listing. It knows nothing of Vox, and
//! outside the folder of each [`Target`], no instruction set.
//!
//! Each function, callees first, goes through `select`, `allocate` and `emit`, is tidied by the target
//! and by `tails`, and leaves `layout` as a routine of the instruction stream. `assemble` encodes the
//! stream and `image` places it beside the data; `listing` prints it, and `debug` describes it.
//! WebAssembly has no registers and no jumps, so [`wasm`] goes its own way.

pub mod aarch64;
mod allocate;
pub mod arm;
mod assemble;
mod convention;
mod copies;
mod debug;
mod emit;
mod fragment;
mod image;
mod label;
mod layout;
mod listing;
mod load_store;
mod machine;
mod operand;
mod primitives;
mod register;
pub mod riscv64;
mod routine;
mod select;
mod system_calls;
mod tails;
mod target;
pub mod wasm;
pub mod x86_64;

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use self::convention::{Signature, Summary};
use self::image::Image;
use self::label::{Labels, Referent};
use self::register::RegisterSet;
use self::routine::{Item, Routine};
use self::target::Instruction;
pub use self::target::Target;
use crate::abi::inspection::{Inspection, frame_of};
use crate::elf::{self, Linking};
use crate::ir::{CallGraph, Cfg, Cfgs, FunctionId, Hotness, Linkage, Module, Op, Primitive, Table};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Check the register allocation.
    pub verify: bool,
    pub linking: Linking,
    /// The variables to describe to a debugger.
    pub inspections: Vec<Inspection>,
}

/// A fault of the compiler, or a program too large to address.
#[derive(Clone, Debug)]
pub struct Error(String);

impl Display for Error {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// A module as machine code, ready to be written out in any form.
pub struct Program<'a, T: Target> {
    module: &'a Module,
    linking: &'a Linking,
    inspections: &'a [Inspection],
    labels: Labels,
    /// The entry, the rest of the program, and then the support routines.
    routines: Vec<Routine<T>>,
    image: Image<'a>,
}

/// What the functions of one module share while they are compiled.
struct Context<'a> {
    module: &'a Module,
    inspections: &'a [Inspection],
    position_independent: bool,
    verify: bool,
    /// Those of the functions that are reached.
    signatures: Table<FunctionId, Signature>,
    /// Only a function that has been compiled has one.
    summaries: Table<FunctionId, Option<Summary>>,
}

pub fn compile<'a, T: Target>(
    module: &'a Module,
    options: &'a Options,
) -> Result<Program<'a, T>, Error> {
    compile_with(module, module.functions.beside(None), options)
}

/// As [`compile`], with those analyses of control flow that are already at hand.
pub fn compile_with<'a, T: Target>(
    module: &'a Module,
    mut cfgs: Cfgs,
    options: &'a Options,
) -> Result<Program<'a, T>, Error> {
    let calls = call_graph(module, None, &mut cfgs);
    let hotness = Hotness::new(module, &calls, &cfgs);
    let mut context = Context {
        module,
        inspections: &options.inspections,
        position_independent: options.linking.library.is_some(),
        verify: options.verify,
        signatures: module.functions.beside(Signature::default()),
        summaries: module.functions.beside(None),
    };
    for &id in calls.order() {
        context.signatures[id] = T::signature(&module.functions[id]);
    }
    let mut labels = Labels::new(module);
    let stand_ins = options.inspections.iter().map(|it| it.stand_in);
    let kept: Vec<_> = stand_ins.map(|it| labels.of(Referent::Data(it))).collect();
    let mut routines = Vec::with_capacity(calls.order().len());
    for &id in calls.order() {
        let routine = match cfgs[id].take() {
            Some(cfg) => context.generate(id, &cfg, &hotness, &mut labels),
            None => context.supply(id, &mut labels),
        };
        let name = &module.functions[id].name;
        routines.push(routine.map_err(|problem| Error(format!("in '{name}': {problem}")))?);
    }
    routines.reverse();
    routines.sort_by_key(|routine: &Routine<T>| listing_order(module, routine.function));
    Ok(Program {
        module,
        linking: &options.linking,
        inspections: &options.inspections,
        image: Image::new(module, &options.linking, &routines, &labels, &kept)?,
        labels,
        routines,
    })
}

/// Sorts the entry first, then the rest of the program as in the source, and then the support routines.
fn listing_order(module: &Module, id: FunctionId) -> (bool, u32) {
    let place = match is_program(module, id) {
        true => module.functions[id].span.start,
        false => u32::MAX,
    };
    (module.entry != Some(id), place)
}

/// What the entry, the exports and any `other_root` reach, by calls or by addresses. Gives each its [`Cfg`].
fn call_graph(
    module: &Module,
    other_root: Option<FunctionId>,
    cfgs: &mut Cfgs,
) -> CallGraph<FunctionId> {
    let functions = &module.functions;
    let exposed = functions.ids().rev();
    let exposed = exposed.filter(|&id| functions[id].linkage.is_entered_from_outside());
    let roots = module.entry.into_iter().chain(exposed).chain(other_root);
    CallGraph::new(functions.len(), roots, |id, callees| {
        let function = &functions[id];
        if function.has_body() {
            let start = callees.len();
            let cfg = cfgs[id].get_or_insert_with(|| Cfg::new(function));
            for op in function.operations(cfg.loops().order()) {
                if let Op::Call { function, .. } = *op {
                    callees.push(function);
                }
            }
            function.add_addressed_functions(cfg.order(), callees);
            // Routines lie in reverse postorder, so this puts the first callee nearest its caller.
            callees[start..].reverse();
        }
    })
}

/// Whether a function is the program's own, as against its support.
fn is_program(module: &Module, id: FunctionId) -> bool {
    module.entry == Some(id)
        || matches!(
            module.functions[id].linkage,
            Linkage::Program | Linkage::Export | Linkage::Foreign
        )
}

impl Context<'_> {
    /// The routine of a function with a body.
    fn generate<T: Target>(
        &mut self,
        id: FunctionId,
        cfg: &Cfg,
        hotness: &Hotness,
        labels: &mut Labels,
    ) -> Result<Routine<T>, String> {
        let source = &self.module.functions[id];
        let weights = hotness.weights(id, source, cfg);
        let (function, narrow_results) = select::select::<T>(self, labels, id, cfg, &weights);
        let allocation = allocate::allocate(&function);
        if self.verify {
            allocate::check(&function, &allocation)?;
        }
        let (mut code, clobbers) = emit::emit(&function, &allocation, self.position_independent);
        drop((function, allocation));
        layout::thread_jumps(&mut code);
        T::tidy(&mut code);
        if !is_program(self.module, id) {
            // A jump to a callee that is not yet compiled could turn endless recursion into a loop.
            let is_compiled = |label| match labels.referent(label) {
                Referent::Function(callee) => self.summaries[callee].is_some(),
                _ => false,
            };
            tails::make_tail_calls(&mut code, is_compiled);
        }
        let is_inspected = frame_of(self.inspections, id).is_some();
        if !is_inspected {
            tails::share(&mut code);
        }
        layout::thread_jumps(&mut code);
        self.summaries[id] = Some(Summary {
            clobbers,
            narrow_results,
        });
        let mut routine = Routine::new(id, labels);
        if let Some(check) = source.abi_check {
            routine.items = T::export_thunk(check, source.span, labels);
        }
        if is_inspected {
            let line = |instruction| Item::line(instruction, source.span);
            routine
                .items
                .extend(T::prologue_mark().into_iter().map(line));
        }
        layout::lay_out(code, &mut routine, labels);
        Ok(routine)
    }

    /// The routine of a function with no body: an import's thunk, or one that is written in assembly.
    fn supply<T: Target>(
        &mut self,
        id: FunctionId,
        labels: &mut Labels,
    ) -> Result<Routine<T>, String> {
        let function = &self.module.functions[id];
        let mut routine = Routine::new(id, labels);
        if function.linkage == Linkage::Import {
            let slot = labels.of(Referent::Import(id));
            routine.items = T::import_thunk(function, &self.signatures[id], slot, labels);
            return Ok(routine);
        }
        let mut clobbers = RegisterSet::NONE;
        if let Some(primitive) = Primitive::labelled(&function.name) {
            (routine.items, clobbers) = primitives::routine(primitive);
        } else {
            let text = T::assembly_source(&function.name).ok_or("it has no body")?;
            routine.items = T::parse_assembly(text, routine.label, labels)?;
        }
        let written = routine.instructions().map(Instruction::written);
        self.summaries[id] = Some(Summary {
            clobbers: written.fold(clobbers, |all, more| all | more) & T::REGISTERS.caller_saved(),
            narrow_results: 0,
        });
        Ok(routine)
    }
}

impl<T: Target> Program<'_, T> {
    pub fn elf(&self) -> Vec<u8> {
        self.write(None)
    }

    fn write(&self, debugging: Option<&elf::Debugging>) -> Vec<u8> {
        let image = &self.image;
        let exports = self.routines.iter().enumerate();
        let exports = exports.filter(|(_, routine)| {
            self.module.functions[routine.function].linkage == Linkage::Export
        });
        let exports: Vec<_> = exports.map(|(index, _)| self.extent(index)).collect();
        image.layout.write(&image.bytes, &exports, debugging)
    }

    /// The addresses of a routine, by its place.
    fn extent(&self, index: usize) -> Range<u64> {
        let end = match self.routines.get(index + 1) {
            Some(next) => self.image.address(next.label),
            None => self.image.layout.code_address() + self.image.code_size,
        };
        self.image.address(self.routines[index].label)..end
    }
}
