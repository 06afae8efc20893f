//! Reads what a shared object offers, the way the loader would: through its segments.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use goblin::elf::header::{EI_CLASS, EI_DATA, ELFCLASS32, ELFCLASS64, ELFDATA2LSB, ELFMAG, ET_DYN};
use goblin::elf::program_header::PT_LOAD;
use goblin::elf::sym::{STB_LOCAL, STT_FUNC, STT_GNU_IFUNC, STT_NOTYPE};
use goblin::elf::{Elf, Sym};

use super::{Machine, notes};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SharedObject {
    pub soname: Option<String>,
    /// The functions that it defines, each with the word where ours keep their ABI hash.
    pub exports: BTreeMap<String, i64>,
    /// The default version of each of those that has one.
    pub versions: BTreeMap<String, String>,
    /// Only a library of ours has one.
    pub layout_version: Option<u32>,
}

/// It reads as the end of a sentence that starts with the file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    NotElf,
    /// With the name of the machine that was wanted.
    OtherMachine(&'static str),
    NotShared,
    Damaged,
}

impl Display for ReadError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            ReadError::NotElf => "is not an ELF file",
            ReadError::OtherMachine(name) => {
                return write!(out, "was built for another machine than {name}");
            }
            ReadError::NotShared => "is not a shared library",
            ReadError::Damaged => "is cut short or damaged",
        })
    }
}

impl std::error::Error for ReadError {}

impl SharedObject {
    pub fn read(bytes: &[u8], machine: &Machine) -> Result<Self, ReadError> {
        if !bytes.starts_with(ELFMAG) {
            return Err(ReadError::NotElf);
        }
        let header = Elf::parse_header(bytes).map_err(|_| ReadError::Damaged)?;
        let kind = (
            header.e_ident[EI_CLASS],
            header.e_ident[EI_DATA],
            header.e_machine,
        );
        let class = if machine.is_64 {
            ELFCLASS64
        } else {
            ELFCLASS32
        };
        if kind != (class, ELFDATA2LSB, machine.number.0) {
            return Err(ReadError::OtherMachine(machine.name));
        }
        if header.e_type != ET_DYN {
            return Err(ReadError::NotShared);
        }
        let elf = Elf::parse(bytes).map_err(|_| ReadError::Damaged)?;
        let is_whole = elf.program_headers.iter().all(|segment| {
            let end = segment.p_offset.checked_add(segment.p_filesz);
            end.is_some_and(|end| end <= bytes.len() as u64)
        });
        if !is_whole || elf.dynamic.is_none() {
            return Err(ReadError::Damaged);
        }
        if !elf.is_lib {
            return Err(ReadError::NotShared);
        }
        let (version_names, mut versions) = (version_names(&elf), BTreeMap::new());
        let symbols = elf.dynsyms.iter().enumerate().filter(|it| is_export(&it.1));
        let exports = symbols.filter_map(|(index, symbol)| {
            let name = elf.dynstrtab.get_at(symbol.st_name)?.to_owned();
            match elf.versym.as_ref().and_then(|table| table.get_at(index)) {
                // It is kept only for programs that were linked before it was replaced.
                Some(version) if version.is_hidden() => return None,
                Some(version) => versions.extend(
                    version_names
                        .get(&version.version())
                        .map(|&it| (name.clone(), it.to_owned())),
                ),
                None => {}
            }
            Some((name, abi_hash(&elf, bytes, &symbol, machine).unwrap_or(0)))
        });
        let notes = elf.iter_note_headers(bytes).into_iter().flatten();
        let mut notes = notes.map_while(Result::ok);
        let note =
            notes.find(|note| note.name == notes::OWNER && note.n_type == notes::LAYOUT_TYPE);
        Ok(SharedObject {
            soname: elf.soname.map(String::from),
            exports: exports.collect(),
            versions,
            layout_version: note.and_then(|note| note.desc.try_into().ok().map(u32::from_le_bytes)),
        })
    }
}

/// By their indices. The first, which only names the library, is left out.
fn version_names<'a>(elf: &Elf<'a>) -> BTreeMap<u16, &'a str> {
    let definitions = elf.verdef.iter().flat_map(|table| table.iter());
    let named = definitions
        .filter(|it| it.vd_ndx > 1)
        .filter_map(|it| Some((it.vd_ndx, elf.dynstrtab.get_at(it.iter().next()?.vda_name)?)));
    named.collect()
}

fn abi_hash(elf: &Elf, bytes: &[u8], symbol: &Sym, machine: &Machine) -> Option<i64> {
    let address =
        (symbol.st_value & !machine.mode_bit).checked_add(machine.abi_hash_offset.into())?;
    let mut loaded = elf
        .program_headers
        .iter()
        .filter(|segment| segment.p_type == PT_LOAD);
    let offset = loaded.find_map(|segment| {
        let within = address.checked_sub(segment.p_vaddr)?;
        (within < segment.p_filesz).then(|| segment.p_offset + within)
    })?;
    Some(i64::from_le_bytes(
        *bytes.get(offset as usize..)?.first_chunk()?,
    ))
}

/// Hand-written assembly often gives its functions no type.
fn is_export(symbol: &Sym) -> bool {
    let is_code = matches!(symbol.st_type(), STT_FUNC | STT_GNU_IFUNC | STT_NOTYPE);
    is_code && symbol.st_shndx != 0 && symbol.st_bind() != STB_LOCAL
}
