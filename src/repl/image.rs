//! An entry's code in the form that the worker loads, and the words that the two exchange.
//! `runtime/program/prompt.vox` is the other side.

use goblin::elf::Elf;
use goblin::elf::program_header::PT_LOAD;

use crate::runtime::constant;

/// A shared object as it lies in memory, and after that its imports.
#[derive(Default)]
pub struct Image {
    bytes: Vec<u8>,
    code_size: usize,
    entry: usize,
    imports: usize,
    import_count: usize,
}

impl Image {
    /// `library_of` gives the path of the library that supplies a symbol.
    pub(super) fn new(object: &[u8], library_of: impl Fn(&str) -> Vec<u8>) -> Option<Image> {
        let elf = Elf::parse(object).ok()?;
        let mut image = Image::default();
        for segment in elf.program_headers.iter().filter(|it| it.p_type == PT_LOAD) {
            let place = segment.vm_range();
            image.bytes.resize(place.start, 0);
            image.bytes.extend(object.get(segment.file_range())?);
            image.bytes.resize(place.end.next_multiple_of(8), 0);
            if segment.is_executable() {
                image.code_size = place.end;
            }
        }
        image.entry = elf.dynsyms.iter().find(|it| it.st_value != 0)?.st_value as usize;

        let mut records = Vec::new();
        for relocation in elf.dynrelas.iter().chain(&elf.dynrels) {
            let name = elf.dynsyms.get(relocation.r_sym)?.st_name;
            let symbol = elf.dynstrtab.get_at(name)?;
            records.push(relocation.r_offset);
            for text in [&library_of(symbol), symbol.as_bytes()] {
                records.push(image.bytes.len() as u64);
                image.bytes.extend(text.iter().chain(&[0]));
            }
            image.import_count += 1;
        }
        image.imports = image.bytes.len().next_multiple_of(8);
        image.bytes.resize(image.imports, 0);
        (image.bytes).extend(records.into_iter().flat_map(u64::to_le_bytes));
        Some(image)
    }

    /// What has the worker run it. An empty image ends the session. A failure that the entry leaves
    /// unhandled is reported as it ends if `reports` is set, and otherwise when a program's would be.
    pub fn request(&self, reports: bool) -> Vec<u8> {
        let mut request = vec![0; constant!("request size") as usize];
        for (offset, word) in [
            (constant!("image size in request"), self.bytes.len()),
            (constant!("code size in request"), self.code_size),
            (constant!("entry in request"), self.entry),
            (constant!("imports in request"), self.imports),
            (constant!("import count in request"), self.import_count),
            (constant!("prompt reports in request"), reports.into()),
        ] {
            request[offset as usize..][..8].copy_from_slice(&(word as u64).to_le_bytes());
        }
        request.extend(&self.bytes);
        request
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    /// With the snapshot's process number. If that is negative, it is an `errno`, and nothing is run.
    Started(i32),
    Finished,
    /// The entry has said `Exit`.
    Exiting,
}

impl Reply {
    pub fn decode(bytes: [u8; 16]) -> Option<Reply> {
        let words = u128::from_le_bytes(bytes);
        let replies = [
            (
                constant!("entry has started"),
                Reply::Started((words >> 64) as i32),
            ),
            (constant!("entry has finished"), Reply::Finished),
            (constant!("entry is exiting"), Reply::Exiting),
        ];
        let found = replies.into_iter().find(|it| it.0 == words as i64);
        found.map(|it| it.1)
    }
}
