//! The archive that the kernel unpacks as its first root: cpio, in the "newc" format.
//!
//! The bytes depend only on the paths, permissions and contents. Entries are written in order of
//! path, which puts each directory before what it holds, and all belong to root and date from 1970.

use std::collections::BTreeMap;
use std::fmt;

/// The kernel skips an entry with a longer path or link target, and fails at a longer name.
const LONGEST_PATH: usize = 4095;
const LONGEST_NAME: usize = 255;

/// A header has 32 bits for the size.
pub const LARGEST_FILE: u64 = u32::MAX as u64;

const IMPLIED_DIRECTORY: Entry = Entry::Directory { permissions: 0o755 };

#[derive(Debug)]
pub enum Entry {
    Directory { permissions: u32 },
    File { permissions: u32, bytes: Vec<u8> },
    Link { target: Vec<u8> },
    Console,
}

/// Why an entry cannot go in.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    Taken(Vec<u8>),
    NotADirectory(Vec<u8>),
    GoesUp,
    TooLong,
    TooLarge,
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let shown = String::from_utf8_lossy;
        match self {
            Self::Taken(path) => write!(formatter, "the archive already has /{}", shown(path)),
            Self::NotADirectory(path) => {
                write!(formatter, "the archive's /{} is not a folder", shown(path))
            }
            Self::GoesUp => write!(formatter, "a path in the archive cannot hold `..`"),
            Self::TooLong => write!(formatter, "its path is too long for the kernel"),
            Self::TooLarge => write!(formatter, "a file in the archive must be under 4 GiB"),
        }
    }
}

#[derive(Debug)]
pub struct Archive {
    /// By path, without the leading slash. Every parent of a path is here, as a directory.
    entries: BTreeMap<Vec<u8>, Entry>,
}

impl Archive {
    /// Holds `/init`, and the `/dev/console` that the kernel opens for its standard streams.
    pub fn new(init: Vec<u8>) -> Self {
        let init = Entry::File {
            permissions: 0o755,
            bytes: init,
        };
        let entries = [
            (b"dev".into(), IMPLIED_DIRECTORY),
            (b"dev/console".into(), Entry::Console),
            (b"init".into(), init),
        ];
        Self {
            entries: entries.into(),
        }
    }

    /// Adds an entry and the directories above it. Only a directory may be added twice.
    pub fn add(&mut self, path: &[u8], entry: Entry) -> Result<(), Refusal> {
        let mut names: Vec<_> = path.split(|&byte| byte == b'/').collect();
        names.retain(|&name| !matches!(name, b"" | b"."));
        let path = names.join(&b'/');
        if names.contains(&&b".."[..]) {
            return Err(Refusal::GoesUp);
        }
        if path.len() > LONGEST_PATH || names.iter().any(|name| name.len() > LONGEST_NAME) {
            return Err(Refusal::TooLong);
        }
        if entry.contents().len() as u64 > LARGEST_FILE {
            return Err(Refusal::TooLarge);
        }
        for depth in 1..names.len() {
            let parent = names[..depth].join(&b'/');
            let found = self.entries.entry(parent.clone());
            if !found.or_insert(IMPLIED_DIRECTORY).is_directory() {
                return Err(Refusal::NotADirectory(parent));
            }
        }
        match self.entries.get(&path) {
            // The root is the kernel's own.
            None if path.is_empty() && entry.is_directory() => {}
            None if !path.is_empty() => drop(self.entries.insert(path, entry)),
            Some(old) if old.is_directory() && entry.is_directory() => {
                self.entries.insert(path, entry);
            }
            None | Some(_) => return Err(Refusal::Taken(path)),
        }
        Ok(())
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut archive = Vec::new();
        for (inode, (path, entry)) in (1..).zip(&self.entries) {
            let header = Header {
                inode,
                mode: entry.mode(),
                links: if entry.is_directory() { 2 } else { 1 },
                device: entry.device(),
            };
            header.write(path, entry.contents(), &mut archive);
        }
        let trailer = Header {
            links: 1,
            ..Header::default()
        };
        trailer.write(b"TRAILER!!!", &[], &mut archive);
        archive
    }
}

impl Entry {
    fn is_directory(&self) -> bool {
        matches!(self, Self::Directory { .. })
    }

    fn mode(&self) -> u32 {
        match self {
            Self::Directory { permissions } => 0o040_000 | permissions,
            Self::File { permissions, .. } => 0o100_000 | permissions,
            Self::Link { .. } => 0o120_777,
            Self::Console => 0o020_600,
        }
    }

    fn contents(&self) -> &[u8] {
        match self {
            Self::File { bytes, .. } | Self::Link { target: bytes } => bytes,
            Self::Directory { .. } | Self::Console => &[],
        }
    }

    fn device(&self) -> [u32; 2] {
        match self {
            Self::Console => [5, 1],
            Self::Directory { .. } | Self::File { .. } | Self::Link { .. } => [0, 0],
        }
    }
}

#[derive(Default)]
struct Header {
    inode: u32,
    mode: u32,
    links: u32,
    /// The major and minor numbers of a device node.
    device: [u32; 2],
}

impl Header {
    fn write(&self, path: &[u8], contents: &[u8], archive: &mut Vec<u8>) {
        let (owner, group, modified, holder, checksum) = (0, 0, 0, [0, 0], 0);
        let (size, path_size) = (contents.len() as u32, path.len() as u32 + 1);
        let fields: [&[u32]; 4] = [
            &[
                self.inode, self.mode, owner, group, self.links, modified, size,
            ],
            &holder,
            &self.device,
            &[path_size, checksum],
        ];
        archive.extend(b"070701");
        for field in fields.concat() {
            archive.extend(format!("{field:08X}").bytes());
        }
        for part in [&[path, &[0]].concat()[..], contents] {
            archive.extend(part);
            archive.resize(archive.len().next_multiple_of(4), 0);
        }
    }
}
