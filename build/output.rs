//! Writes the compiled runtime: its interface and sources as Rust, and its IR as bytes.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use crate::abi::{self, Layout, Routine};
use crate::ir::encoding::{Body, Encode};
use crate::ir::{Function, Module};
use crate::runtime;
use crate::source::{Sources, Span};

pub fn write(folder: &Path, sources: &Sources, module: &Module) -> Result<(), Box<dyn Error>> {
    let interface = runtime::interface();
    let mut image = Vec::new();
    let routines = module.functions.values().take(interface.routines.len());
    let bodies: Vec<_> = routines
        .map(|function| append(&mut image, &body(function)))
        .collect();
    let data: Vec<_> = module
        .data
        .values()
        .map(|data| append(&mut image, data))
        .collect();
    fs::write(folder.join("runtime.ir"), image)?;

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

/// Gives the offset of the item's bytes.
fn append(image: &mut Vec<u8>, item: &impl Encode) -> usize {
    let offset = image.len();
    item.encode(image);
    offset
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
