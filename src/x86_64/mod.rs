//! The x86-64 target: from IR to an ELF file or NASM text. It knows nothing of Vox.
//!
//! Each function, callees first, goes through `select`, `allocate` and `emit`, is tidied by `copies`,
//! `peephole` and `tails`, and leaves `layout` as a routine of the instruction stream. `image` encodes
//! the stream and places the data; `nasm` prints it, and `debug` describes it.

mod abi_check;
mod allocate;
mod assembler;
mod call_graph;
mod convention;
mod copies;
mod debug;
mod emit;
mod encode;
mod flow;
mod forms;
mod fragment;
mod image;
mod import;
mod instruction;
mod label;
mod layout;
mod machine;
mod nasm;
mod peephole;
mod register;
mod select;
mod spelling;
mod system_calls;
mod tails;

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

pub use self::assembler::assemble;
use self::call_graph::CallGraph;
use self::convention::Summary;
use self::flow::Flow;
use self::image::Image;
use self::instruction::Routine;
use self::label::{Labels, Target};

use crate::elf::{self, Linking};
use crate::ir::{FunctionId, Linkage, Module, Table};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Check the register allocation.
    pub verify: bool,
    pub linking: Linking,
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
pub struct Program<'a> {
    module: &'a Module,
    linking: &'a Linking,
    labels: Labels,
    /// The entry, the rest of the program, and then the support routines.
    routines: Vec<Routine>,
    image: Image<'a>,
}

/// What the functions of one module share while they are compiled.
struct Context<'a> {
    module: &'a Module,
    position_independent: bool,
    verify: bool,
    labels: Labels,
    /// Only a function that has been compiled has one.
    summaries: Table<FunctionId, Option<Summary>>,
}

pub fn compile<'a>(module: &'a Module, options: &'a Options) -> Result<Program<'a>, Error> {
    let mut graph = CallGraph::new(module);
    let mut context = Context {
        module,
        position_independent: options.linking.library.is_some(),
        verify: options.verify,
        labels: Labels::default(),
        summaries: module.functions.beside(None),
    };
    let mut routines = Vec::with_capacity(graph.order.len());
    for &id in &graph.order {
        let routine = context.routine(id, graph.flows[id].take());
        let name = &module.functions[id].name;
        routines.push(routine.map_err(|problem| Error(format!("in '{name}': {problem}")))?);
    }
    routines.reverse();
    routines.sort_by_key(|routine| {
        let id = routine.function;
        let place = if is_program(module, id) {
            module.functions[id].span.start
        } else {
            u32::MAX
        };
        (module.entry != Some(id), place)
    });
    Ok(Program {
        module,
        linking: &options.linking,
        image: Image::new(module, &options.linking, &routines, &context.labels)?,
        labels: context.labels,
        routines,
    })
}

/// Empties a buffer into a vector with no room to spare. A small buffer keeps its room for the next
/// use; a vast one is handed over, since a copy would double the peak of memory.
fn take_exactly<T>(buffer: &mut Vec<T>) -> Vec<T> {
    const VAST: usize = 4096;
    if buffer.len() < VAST {
        let mut exact = Vec::with_capacity(buffer.len());
        exact.append(buffer);
        return exact;
    }
    buffer.shrink_to_fit();
    std::mem::take(buffer)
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
    fn routine(&mut self, id: FunctionId, flow: Option<Flow>) -> Result<Routine, String> {
        let function = &self.module.functions[id];
        let mut routine = Routine {
            function: id,
            label: self.labels.of(Target::Function(id)),
            items: Vec::new(),
            tables: Vec::new(),
        };
        match flow {
            Some(flow) => {
                self.generate(&mut routine, flow)?;
                routine
                    .items
                    .splice(..0, abi_check::opening(function, &mut self.labels));
            }
            None if function.linkage == Linkage::Import => {
                let slot = self.labels.of(Target::Import(id));
                routine.items = import::bridge(function, slot, &mut self.labels);
            }
            None => {
                let text = assembler::source_of(&function.name).ok_or("it has no body")?;
                routine.items = assembler::parse(text, routine.label, &mut self.labels)?;
                let written = routine
                    .instructions()
                    .flat_map(|instruction| instruction.written());
                let mut summary = Summary::unknown();
                summary.clobbers = summary.clobbers & written.collect();
                self.summaries[id] = Some(summary);
            }
        }
        Ok(routine)
    }

    fn generate(&mut self, routine: &mut Routine, flow: Flow) -> Result<(), String> {
        let id = routine.function;
        let (function, narrow_results) = select::select(self, id, flow);
        let allocation = allocate::allocate(&function);
        if self.verify {
            allocate::check(&function, &allocation)?;
        }
        let (mut fragments, clobbers) =
            emit::emit(&function, &allocation, self.position_independent);
        drop((function, allocation));
        let ranked = layout::thread_jumps(&mut fragments);
        copies::remove_needless(&mut fragments, &ranked);
        let mut spare = Vec::new();
        for &fragment in &ranked {
            peephole::shorten(&mut fragments[fragment], &mut spare);
        }
        if !is_program(self.module, id) {
            // A jump to a callee that is not yet compiled could turn endless recursion into a loop.
            let is_compiled = |label| matches!(self.labels.target(label), Target::Function(callee) if self.summaries[callee].is_some());
            tails::jump_to_last_callees(&mut fragments, &ranked, is_compiled);
        }
        tails::share(&mut fragments, &ranked);
        (routine.items, routine.tables) = layout::lay_out(fragments, &mut self.labels);
        self.summaries[id] = Some(Summary {
            clobbers,
            narrow_results,
        });
        Ok(())
    }
}

impl Program<'_> {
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
            None => self.image.layout.code_address() + self.image.code.size,
        };
        self.image.address(self.routines[index].label)..end
    }
}
