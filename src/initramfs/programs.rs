//! What a program or a library asks of the dynamic loader, read without running either.

use goblin::elf::Elf;
use goblin::elf::header::{EM_386, EM_AARCH64, EM_ARM, EM_RISCV, EM_X86_64, ET_DYN, ET_EXEC};

#[derive(Debug)]
pub struct Linkage {
    /// As an ELF header has it.
    pub machine: u16,
    pub loader: Option<String>,
    pub soname: Option<String>,
    pub libraries: Vec<String>,
    /// Where to look first, for its libraries and for theirs.
    pub rpath: Vec<String>,
    /// Where to look for its own libraries. If there is any, no `rpath` counts.
    pub runpath: Vec<String>,
}

impl Linkage {
    /// There is none for a file that is neither a program nor a shared library.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let elf = Elf::parse(bytes).ok()?;
        let folders = |paths: &[&str]| {
            let folders = paths.iter().flat_map(|path| path.split(':'));
            let named = folders.filter(|folder| !folder.is_empty());
            named.map(|it| it.replace("${ORIGIN}", "$ORIGIN")).collect()
        };
        matches!(elf.header.e_type, ET_EXEC | ET_DYN).then(|| Self {
            machine: elf.header.e_machine,
            loader: elf.interpreter.map(String::from),
            soname: elf.soname.map(String::from),
            libraries: elf.libraries.iter().map(|&name| name.into()).collect(),
            rpath: folders(if elf.runpaths.is_empty() {
                &elf.rpaths
            } else {
                &[]
            }),
            runpath: folders(&elf.runpaths),
        })
    }

    /// A 64-bit kernel may also run the programs of its 32-bit forerunner.
    pub fn runs_on(&self, machine: u16) -> bool {
        let pair = (self.machine, machine);
        self.machine == machine || matches!(pair, (EM_386, EM_X86_64) | (EM_ARM, EM_AARCH64))
    }

    /// Where a loader looks without being told: Debian's folders, Fedora's, and everyone's.
    pub fn default_folders(&self) -> Vec<String> {
        let multiarch = match self.machine {
            EM_X86_64 => Some("lib/x86_64-linux-gnu"),
            EM_386 => Some("lib/i386-linux-gnu"),
            EM_AARCH64 => Some("lib/aarch64-linux-gnu"),
            EM_ARM => Some("lib/arm-linux-gnueabihf"),
            EM_RISCV => Some("lib/riscv64-linux-gnu"),
            _ => None,
        };
        let folders = multiarch.into_iter().chain(["lib64", "lib"]);
        (folders.flat_map(|it| [format!("/{it}"), format!("/usr/{it}")])).collect()
    }
}

/// Where glibc's `/etc/ld.so.cache` says that a library is, for any machine. Builds that need more
/// than the plainest processor are left out.
pub fn cached_paths<'a>(cache: &'a [u8], library: &str) -> Vec<&'a [u8]> {
    const HEADER: usize = 48;
    const ENTRY: usize = 24;
    // Before glibc 2.32, a table in an older format came first.
    let start = memchr::memmem::find(cache, b"glibc-ld.so.cache1.1");
    let table = &cache[start.unwrap_or(cache.len())..];
    let number = |bytes: &[u8], offset: usize| {
        Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
    };
    let text = |entry: &[u8], offset| {
        let rest = table.get(number(entry, offset)?..)?;
        rest.split(|&byte| byte == 0).next()
    };
    let entries = table.get(HEADER..).unwrap_or_default().chunks_exact(ENTRY);
    (entries.take(number(table, 20).unwrap_or(0)))
        .filter(|entry| text(entry, 4) == Some(library.as_bytes()) && entry[16..] == [0; 8])
        .filter_map(|entry| text(entry, 8))
        .collect()
}
