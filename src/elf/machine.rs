//! What differs in the ELF files of one machine from those of the next.

use object::write::elf::Encoder;
use object::{LittleEndian, elf};

pub struct Machine {
    /// For messages.
    pub name: &'static str,
    pub number: elf::Machine,
    pub flags: u32,
    pub is_64: bool,
    /// The largest page that one of its kernels may use.
    pub page: u64,
    /// Where an executable is loaded.
    pub executable_base: u64,
    pub code_alignment: u64,
    /// What is added to the address of a function to call it: 1 for Thumb code, and otherwise 0.
    pub mode_bit: u64,
    /// That of each constant, so that its words can be loaded.
    pub constant_alignment: u64,
    /// The relocation that fills a word with a symbol's address, and whether it is of type RELA.
    pub import_relocation: elf::RelocationType,
    pub has_addends: bool,
    pub interpreter: &'static str,
    /// Where distributions keep its libraries, apart from `/usr/lib` and the like.
    pub library_folders: &'static [&'static str],
    /// Where the ABI hash of an export of ours lies, counted from its symbol.
    pub abi_hash_offset: u8,
}

impl Machine {
    pub fn word_size(&self) -> u64 {
        if self.is_64 { 8 } else { 4 }
    }

    pub(super) fn encoder(&self) -> Encoder<LittleEndian> {
        Encoder::new(LittleEndian, self.is_64, self.number)
    }
}

#[cfg(test)]
mod tests {
    use goblin::elf::Elf;
    use goblin::elf::program_header::PT_LOAD;

    use super::*;
    use crate::elf::{Extents, Layout, Library, Linking, SharedObject};

    /// It differs from x86-64 in every way that it can.
    const ARM: Machine = Machine {
        name: "ARM",
        number: elf::EM_ARM,
        flags: 0x500_0400,
        is_64: false,
        page: 0x1_0000,
        executable_base: 0x1_0000,
        code_alignment: 4,
        mode_bit: 0,
        constant_alignment: 8,
        import_relocation: elf::R_ARM_GLOB_DAT,
        has_addends: false,
        interpreter: "/lib/ld-linux-armhf.so.3",
        library_folders: &[],
        abi_hash_offset: 8,
    };

    fn file(library: Option<Library>) -> Vec<u8> {
        let linking = Linking {
            library,
            needed: vec!["libother.so".into()],
            ..Linking::default()
        };
        let extents = Extents {
            code_size: 20,
            constants_size: 3,
            zeroed_size: 16,
            imports: vec!["first", "second"],
            exports: vec!["own"],
        };
        let layout = Layout::new(&ARM, &linking, extents);
        assert_eq!(
            (layout.code_address() % 4, layout.constants_address() % 8),
            (0, 0)
        );
        let export = layout.code_address()..layout.code_address() + 20;
        layout.write(&Vec::from_iter(0..23), &[export], None)
    }

    #[test]
    fn an_executable_takes_everything_from_its_machine() {
        let bytes = file(None);
        let read = Elf::parse(&bytes).unwrap();
        assert_eq!((read.is_64, read.header.e_machine), (false, 40));
        assert_eq!(
            (read.header.e_flags, read.interpreter),
            (ARM.flags, Some(ARM.interpreter))
        );
        let relocations: Vec<_> = read.dynrels.iter().collect();
        assert_eq!(relocations[1].r_offset - relocations[0].r_offset, 4);
        assert!(relocations.iter().all(|one| one.r_type == 21));
        let loads = read
            .program_headers
            .iter()
            .filter(|it| it.p_type == PT_LOAD);
        let pages = loads.map(|it| (it.p_align, it.p_vaddr - it.p_offset));
        assert!(pages.eq([(ARM.page, ARM.page), (ARM.page, 2 * ARM.page)]));
    }

    #[test]
    fn a_library_is_read_back_for_its_machine() {
        let bytes = file(Some(Library {
            soname: "libown.so".into(),
            layout_version: 5,
        }));
        let read = SharedObject::read(&bytes, &ARM).unwrap();
        assert_eq!(read.layout_version, Some(5));
        assert_eq!(
            read.exports["own"].to_le_bytes(),
            [8, 9, 10, 11, 12, 13, 14, 15]
        );
    }
}
