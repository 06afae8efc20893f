//! The compilation unit: the program's functions, and the line that each instruction came from.

use std::path::Path;

use gimli::write::{Address, AttributeValue, DwarfUnit, LineProgram, LineString};
use gimli::{LineEncoding, constants as dwarf};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ENCODING, Placed, without_nul};
use crate::ir::{Linkage, Module};
use crate::source::Sources;
use crate::x86_64::instruction::Item;
use crate::x86_64::is_program;

fn bytes(path: &Path) -> Vec<u8> {
    let path = if path.as_os_str().is_empty() {
        Path::new(".")
    } else {
        path
    };
    path.as_os_str()
        .as_encoded_bytes()
        .iter()
        .copied()
        .filter(|&byte| byte != 0)
        .collect()
}

pub(super) fn unit(
    module: &Module,
    placed: &[Placed],
    sources: &Sources,
    directory: &Path,
) -> DwarfUnit {
    let is_own = |placed: &Placed| is_program(module, placed.routine.function);
    let placed = &placed[..placed.partition_point(is_own)];
    let start = placed.first().map_or(0, |first| first.start);
    let size = placed.iter().map(|placed| u64::from(placed.size)).sum();
    let source = bytes(sources.files().first().map_or(directory, |file| &file.path));

    let mut dwarf = DwarfUnit::new(ENCODING);
    let [folder, file] = [bytes(directory), source.clone()].map(LineString::String);
    let mut lines = LineProgram::new(ENCODING, LineEncoding::default(), folder, None, file, None);
    lines.begin_sequence(Some(Address::Constant(start)));
    add_rows(&mut lines, module, placed, sources);
    lines.end_sequence(size);
    dwarf.unit.line_program = lines;

    let root = dwarf.unit.root();
    let entry = dwarf.unit.get_mut(root);
    let producer = concat!("vox ", env!("CARGO_PKG_VERSION"));
    entry.set(
        dwarf::DW_AT_producer,
        AttributeValue::String(producer.into()),
    );
    entry.set(dwarf::DW_AT_name, AttributeValue::String(source));
    entry.set(
        dwarf::DW_AT_comp_dir,
        AttributeValue::String(bytes(directory)),
    );
    entry.set(
        dwarf::DW_AT_low_pc,
        AttributeValue::Address(Address::Constant(start)),
    );
    entry.set(dwarf::DW_AT_high_pc, AttributeValue::Udata(size));
    for placed in placed {
        let name = without_nul(&module.functions[placed.routine.function].name);
        let entry = dwarf.unit.add(root, dwarf::DW_TAG_subprogram);
        let entry = dwarf.unit.get_mut(entry);
        entry.set(dwarf::DW_AT_name, AttributeValue::String(name.into()));
        entry.set(dwarf::DW_AT_external, AttributeValue::FlagPresent);
        entry.set(
            dwarf::DW_AT_low_pc,
            AttributeValue::Address(Address::Constant(placed.start)),
        );
        entry.set(
            dwarf::DW_AT_high_pc,
            AttributeValue::Udata(placed.size.into()),
        );
    }
    dwarf
}

fn add_rows(lines: &mut LineProgram, module: &Module, placed: &[Placed], sources: &Sources) {
    let start = placed.first().map_or(0, |first| first.start);
    let support = module
        .functions
        .values()
        .filter(|function| function.linkage == Linkage::Support);
    let support_files: FxHashSet<u32> = support
        .filter_map(|function| Some(sources.file(function.span)?.base))
        .collect();
    let mut files = FxHashMap::default();
    for placed in placed {
        let mut last = None;
        for (item, &offset) in placed.routine.items.iter().zip(&placed.offsets) {
            let Item::Line(line) = item else { continue };
            let file = sources.file(line.span);
            let Some(file) = file.filter(|file| !support_files.contains(&file.base)) else {
                continue;
            };
            let place = (file.base, file.line(line.span));
            if last.replace(place) == Some(place) {
                continue;
            }
            let id = *files.entry(file.base).or_insert_with(|| {
                let name = LineString::String(bytes(&file.path));
                lines.add_file(name, lines.default_directory(), None)
            });
            let row = lines.row();
            row.address_offset = placed.start + u64::from(offset) - start;
            (row.file, row.line) = (id, place.1 as u64);
            lines.generate_row();
        }
    }
}
