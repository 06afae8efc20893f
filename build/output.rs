//! Writes the compiled runtime: its interface and sources as Rust, and its IR as bytes.

use std::collections::HashMap;
use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::abi::{self, Layout, Routine};
use crate::ir::encoding::{Body, Encode};
use crate::ir::{Data, DataId, Function, Id, Op, Symbol};
use crate::kernels::Compiled;
use crate::runtime;
use crate::source::{Sources, Span};

pub fn write(
    folder: &Path,
    sources: &Sources,
    [linux, wasi]: &[Compiled; 2],
) -> Result<(), Box<dyn Error>> {
    let interface = runtime::interface();
    let mut image = Image::default();
    let bodies = image.add(linux);
    let wasi_bodies = image.add(wasi);
    let Image { bytes, data, .. } = image;
    fs::write(folder.join("runtime.ir"), bytes)?;

    let mut rust = String::new();
    let routines: Vec<_> = interface.routines.iter().map(routine).collect();
    for (name, ty, count, rows) in [
        (
            "ROUTINES",
            "Routine",
            routines.len(),
            format!("[{}]", routines.join(",\n")),
        ),
        (
            "STATES",
            "State",
            interface.states.len(),
            format!("{:?}", interface.states),
        ),
        (
            "AREAS",
            "Area",
            interface.areas.len(),
            format!("{:?}", interface.areas),
        ),
        (
            "CONSTANTS",
            "Constant",
            interface.constants.len(),
            format!("{:?}", interface.constants),
        ),
        (
            "MACHINE_CONSTANTS",
            "MachineConstant",
            interface.machine_constants.len(),
            format!("{:?}", interface.machine_constants),
        ),
        ("BODIES", "u32", bodies.len(), format!("{bodies:?}")),
        (
            "WASI_BODIES",
            "u32",
            wasi_bodies.len(),
            format!("{wasi_bodies:?}"),
        ),
        (
            "WASI_LACKS",
            "bool",
            wasi.lacks.len(),
            format!("{:?}", wasi.lacks),
        ),
        ("DATA", "u32", data.len(), format!("{data:?}")),
    ] {
        writeln!(rust, "pub static {name}: [{ty}; {count}] = {rows};")?;
    }
    let files = sources.files().iter();
    let files: Vec<_> = files.map(|file| (&file.path, &file.text)).collect();
    writeln!(rust, "pub static FILES: &[(&str, &str)] = &{files:?};")?;
    writeln!(
        rust,
        "pub const CONTEXT_SIZE: u32 = {};",
        interface.context_size
    )?;
    writeln!(rust, "pub const ABI_HASH: u64 = {};", abi_hash(sources))?;
    Ok(fs::write(folder.join("runtime.rs"), rust)?)
}

/// The stored IR. Most routines come out the same for both kernels, and are stored once.
#[derive(Default)]
struct Image {
    bytes: Vec<u8>,
    offsets: HashMap<Vec<u8>, usize>,
    /// The offset of each piece of data.
    data: Vec<usize>,
    /// By those offsets.
    data_ids: HashMap<usize, DataId>,
}

impl Image {
    /// Gives the offset of each routine's body.
    fn add(&mut self, Compiled { module, .. }: &Compiled) -> Vec<usize> {
        let ids: Vec<_> = module.data.values().map(|it| self.add_data(it)).collect();
        let routines = module.functions.values();
        let add_body = |function| {
            let mut body = body(function);
            for value in &mut body.values {
                if let Op::Address {
                    symbol: Symbol::Data(id),
                    ..
                } = &mut value.op
                {
                    *id = ids[id.index()];
                }
            }
            self.append(&body)
        };
        let count = runtime::interface().routines.len();
        routines.take(count).map(add_body).collect()
    }

    /// The areas come first in both modules, and have names of their own, so they keep their numbers.
    fn add_data(&mut self, data: &Data) -> DataId {
        let offset = self.append(data);
        *self.data_ids.entry(offset).or_insert_with(|| {
            self.data.push(offset);
            DataId::new(self.data.len() - 1)
        })
    }

    /// Gives the offset of the item's bytes.
    fn append(&mut self, item: &impl Encode) -> usize {
        let mut encoded = Vec::new();
        item.encode(&mut encoded);
        *self.offsets.entry(encoded).or_insert_with_key(|encoded| {
            self.bytes.extend(encoded);
            self.bytes.len() - encoded.len()
        })
    }
}

/// What has been inlined is put down to the sentence that called it, as a formula is.
fn body(function: &Function) -> Body {
    let own_sentence = |span: &mut Span| {
        let trace = function.inlinings.trace(*span);
        *span = trace
            .calls
            .first()
            .map_or(trace.sentence, |&(_, site)| site);
    };
    let mut body = Body {
        span: function.span,
        values: function.values.values().cloned().collect(),
        blocks: function.blocks.values().cloned().collect(),
    };
    body.values
        .iter_mut()
        .for_each(|value| own_sentence(&mut value.span));
    body.blocks
        .iter_mut()
        .for_each(|block| own_sentence(&mut block.span));
    body
}

fn routine(routine: &Routine) -> String {
    let Routine {
        name,
        id,
        parameters,
        result,
        contract,
    } = routine;
    format!(
        "Routine {{ name: {name:?}, id: {id}, parameters: &{parameters:?}, result: {result:?}, \
         contract: {contract:?} }}"
    )
}

/// Modules that share a heap must agree on the layouts of blocks, and on all that the runtime decides
/// for itself, such as the allocator's sizes and the layout of the context.
fn abi_hash(sources: &Sources) -> u64 {
    let layouts = Layout::ALL
        .iter()
        .map(|layout| format!("{:?}", layout.fields()));
    let texts = sources.files().iter().map(|file| file.text.to_string());
    let version = env!("CARGO_PKG_VERSION").to_owned();
    abi::hash(&layouts.chain(texts).chain([version]).collect::<String>())
}
