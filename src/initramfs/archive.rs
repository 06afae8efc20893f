//! The archive that the kernel unpacks as its first root: cpio, in the "newc" format.
//!
//! The bytes depend only on the paths, permissions, contents and hard links. Entries are written in
//! order of path, which puts each directory before what it holds, and all belong to root and date
//! from 1970.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use super::paths;

/// The kernel skips an entry with a longer path or link target, and fails at a longer name.
const LONGEST_PATH: usize = 4095;
const LONGEST_NAME: usize = 255;

/// A header has 32 bits for the size.
pub const LARGEST_FILE: u64 = u32::MAX as u64;

const IMPLIED_DIRECTORY: Entry = Entry::Directory { permissions: 0o755 };

#[derive(Debug)]
pub struct File {
    pub permissions: u32,
    pub bytes: Vec<u8>,
}

/// Entries that share a [`File`] are hard links.
#[derive(Debug)]
pub enum Entry {
    Directory { permissions: u32 },
    File(Rc<File>),
    Link { target: Vec<u8> },
    Console,
}

/// Why an entry cannot go in.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    Taken(Vec<u8>),
    NotADirectory(Vec<u8>),
    GoesUp,
    GoesRound,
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
            Self::GoesRound => write!(formatter, "its path has links that lead in a circle"),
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
        let entries = [
            (b"dev".into(), IMPLIED_DIRECTORY),
            (b"dev/console".into(), Entry::Console),
            (b"init".into(), Entry::file(0o755, init)),
        ];
        Self {
            entries: entries.into(),
        }
    }

    /// Where a path leads, through the links that have been added.
    pub fn resolve(&self, path: &[u8]) -> Result<Vec<u8>, Refusal> {
        let link_at = |path: &[u8]| match self.entries.get(path)? {
            Entry::Link { target } => Some(target.clone()),
            Entry::Directory { .. } | Entry::File(_) | Entry::Console => None,
        };
        paths::resolve(path, link_at).ok_or(Refusal::GoesRound)
    }

    /// The file that a path leads to.
    pub fn file(&self, path: &[u8]) -> Option<&File> {
        Some(self.entries.get(&self.resolve(path).ok()?)?.as_file()?)
    }

    /// Whether anything, in any directory, has this name.
    pub fn has_named(&self, name: &[u8]) -> bool {
        (self.entries.keys()).any(|path| paths::split(path).1 == name)
    }

    /// Adds an entry and the directories above it, following the links that are already there. Only
    /// a directory may be added twice. Gives the path at which it lies.
    pub fn add(&mut self, path: &[u8], entry: Entry) -> Result<Vec<u8>, Refusal> {
        let mut given: Vec<_> = paths::names(path).collect();
        if given.contains(&&b".."[..]) {
            return Err(Refusal::GoesUp);
        }
        let last = given.pop_if(|_| !entry.is_directory());
        let mut path = self.resolve(&given.join(&b'/'))?;
        if let Some(name) = last {
            path = paths::join(&path, name);
        }
        let names: Vec<_> = paths::names(&path).collect();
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
        // The root is the kernel's own.
        let root = path.is_empty().then_some(&IMPLIED_DIRECTORY);
        let old = self.entries.get(&path).or(root);
        if old.is_some_and(|old| !old.is_directory() || !entry.is_directory()) {
            return Err(Refusal::Taken(path));
        }
        if root.is_none() {
            self.entries.insert(path.clone(), entry);
        }
        Ok(path)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let numbered = || (1..).zip(&self.entries);
        let mut links = BTreeMap::<_, Vec<u32>>::new();
        for (number, (_, entry)) in numbered() {
            if let Some(file) = entry.as_file() {
                links.entry(Rc::as_ptr(file)).or_default().push(number);
            }
        }
        let mut archive = Vec::new();
        for (number, (path, entry)) in numbered() {
            // All the links to a file bear the number of the last, which alone has the contents.
            let (inode, links) = match entry.as_file().map(|file| &links[&Rc::as_ptr(file)]) {
                Some(numbers) => (numbers[numbers.len() - 1], numbers.len() as u32),
                None => (number, if entry.is_directory() { 2 } else { 1 }),
            };
            let header = Header {
                inode,
                mode: entry.mode(),
                links,
                device: entry.device(),
            };
            let contents = if inode == number {
                entry.contents()
            } else {
                &[]
            };
            header.write(path, contents, &mut archive);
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
    pub fn file(permissions: u32, bytes: Vec<u8>) -> Self {
        Self::File(Rc::new(File { permissions, bytes }))
    }

    pub fn as_file(&self) -> Option<&Rc<File>> {
        match self {
            Self::File(file) => Some(file),
            Self::Directory { .. } | Self::Link { .. } | Self::Console => None,
        }
    }

    fn is_directory(&self) -> bool {
        matches!(self, Self::Directory { .. })
    }

    fn mode(&self) -> u32 {
        match self {
            Self::Directory { permissions } => 0o040_000 | permissions,
            Self::File(file) => 0o100_000 | file.permissions,
            Self::Link { .. } => 0o120_777,
            Self::Console => 0o020_600,
        }
    }

    fn contents(&self) -> &[u8] {
        match self {
            Self::File(file) => &file.bytes,
            Self::Link { target } => target,
            Self::Directory { .. } | Self::Console => &[],
        }
    }

    fn device(&self) -> [u32; 2] {
        match self {
            Self::Console => [5, 1],
            Self::Directory { .. } | Self::File(_) | Self::Link { .. } => [0, 0],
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
