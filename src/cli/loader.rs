//! Reads sources from the filesystem, and remembers which files they were.

use std::cell::RefCell;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use goblin::elf::header::ELFMAG;
use rustix::fs::{Mode, OFlags};
use vox::source::{Loaded, Loader};
use vox::syntax::limits::SOURCE_BYTES;

use super::failure::in_words;

pub struct FileLoader<'a> {
    /// The files named on the command line. Only these may be pipes.
    named: &'a [PathBuf],
    /// The device and inode of each file read.
    read: RefCell<Vec<(u64, u64)>>,
}

impl<'a> FileLoader<'a> {
    pub fn new(named: &'a [PathBuf]) -> Self {
        let read = RefCell::default();
        Self { named, read }
    }

    /// Whether `file` is a source, under any of its names.
    pub fn has_read(&self, file: &Metadata) -> bool {
        self.read.borrow().contains(&(file.dev(), file.ino()))
    }

    fn read(&self, path: &Path) -> io::Result<Loaded> {
        // Look before opening: opening a device can have effects, and opening a pipe can block.
        let metadata = fs::metadata(path)?;
        let kind = metadata.file_type();
        let (file, identity) = if kind.is_file() {
            // Some files under /proc are regular in name only, and would wait for ever.
            let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
            let file = File::from(rustix::fs::open(path, flags, Mode::empty())?);
            // Standard input may be a deleted file, which has no other name.
            let unnamed = metadata.nlink() == 0;
            let identity = if unnamed {
                path.into()
            } else {
                path.canonicalize()?
            };
            (file, identity)
        } else if kind.is_fifo() && self.named.iter().any(|named| named == path) {
            (File::open(path)?, path.into())
        } else if kind.is_dir() {
            return Err(io::Error::other("it is a folder"));
        } else {
            return Err(io::Error::other(
                "it is a device, pipe or socket, not a file",
            ));
        };
        self.read
            .borrow_mut()
            .push((metadata.dev(), metadata.ino()));
        let mut bytes = read_source(&file, metadata.len())?;
        // A shared object is no source, and may be of any size.
        if bytes.len() > SOURCE_BYTES && kind.is_file() && bytes.starts_with(ELFMAG) {
            (&file).read_to_end(&mut bytes)?;
        }
        Ok(Loaded { identity, bytes })
    }
}

impl Loader for FileLoader<'_> {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        self.read(path)
            .map_err(|error| io::Error::new(error.kind(), in_words(&error)))
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }
}

/// Reads at most one byte more than a source may hold, which is enough for the parser to refuse it.
pub fn read_source(source: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let most = SOURCE_BYTES as u64 + 1;
    let mut bytes = Vec::with_capacity(expected_size.min(most) as usize + 1);
    source.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}
