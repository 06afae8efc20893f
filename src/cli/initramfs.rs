//! Gathers the files of `--add`, and packs them with the program as an initramfs.

use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use vox::initramfs::{Archive, Entry, LARGEST_FILE, Refusal};

use super::failure::{Context, Failure};
use super::output::Mode;

/// A file or folder on this machine, and its path in the archive.
#[derive(Clone, Debug)]
pub struct Addition {
    source: PathBuf,
    target: PathBuf,
}

impl Addition {
    /// Reads `SOURCE:TARGET`, which divides at the last colon.
    pub fn parse(argument: OsString) -> Result<Self, &'static str> {
        let mut halves = argument.as_bytes().rsplitn(2, |&byte| byte == b':');
        let mut half = || {
            let half = halves.next().filter(|half| !half.is_empty());
            half.map(|half| PathBuf::from(OsStr::from_bytes(half)))
                .ok_or("it is written like `modules:/modules`")
        };
        let (target, source) = (half()?, half()?);
        Ok(Self { source, target })
    }
}

/// An archive that is to be written to `output`.
pub fn pack(
    init: Vec<u8>,
    additions: &[Addition],
    output: &Path,
) -> Result<(Vec<u8>, Mode), Failure> {
    let mut packer = Packer {
        archive: Archive::new(init),
        output: fs::metadata(output).ok().map(|file| identity(&file)),
        is_private: false,
    };
    for Addition { source, target } in additions {
        // A link that is named is followed. One found in a folder goes in as a link.
        let metadata = fs::metadata(source).context(|| attempt(source))?;
        let goes_inside = !metadata.is_dir() && target.as_os_str().as_bytes().ends_with(b"/");
        let target = match source.file_name().filter(|_| goes_inside) {
            Some(name) => target.join(name),
            None => target.clone(),
        };
        packer.add(source, &target, &metadata)?;
    }
    let is_private = packer.is_private;
    Ok((packer.archive.bytes(), Mode::Archive { is_private }))
}

fn attempt(source: &Path) -> String {
    format!("cannot add {}", source.display())
}

fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}

struct Packer {
    archive: Archive,
    /// The file that the archive will replace.
    output: Option<(u64, u64)>,
    /// Something has been added that not everyone may read.
    is_private: bool,
}

impl Packer {
    fn add(&mut self, source: &Path, target: &Path, metadata: &Metadata) -> Result<(), Failure> {
        let children = self.add_one(source, target, metadata);
        for name in children.context(|| attempt(source))? {
            let source = source.join(&name);
            let metadata = fs::symlink_metadata(&source).context(|| attempt(&source))?;
            self.add(&source, &target.join(name), &metadata)?;
        }
        Ok(())
    }

    /// Gives the names in a folder, in order.
    fn add_one(
        &mut self,
        source: &Path,
        target: &Path,
        metadata: &Metadata,
    ) -> io::Result<Vec<OsString>> {
        let refused = |refusal: Refusal| io::Error::other(refusal.to_string());
        // Group and others' write permission depends on the umask, and set-user-ID would mean root.
        let permissions = metadata.mode() & 0o755;
        let public = if metadata.is_dir() { 0o005 } else { 0o004 };
        self.is_private |= permissions & public != public;
        let mut names = Vec::new();
        let entry = if metadata.is_dir() {
            for found in fs::read_dir(source)? {
                names.push(found?.file_name());
            }
            Entry::Directory { permissions }
        } else if metadata.is_symlink() {
            let target = fs::read_link(source)?.into_os_string().into_vec();
            Entry::Link { target }
        } else if !metadata.is_file() {
            return Err(io::Error::other("it is a device, pipe or socket"));
        } else if self.output == Some(identity(metadata)) {
            return Err(io::Error::other("it is the output"));
        } else if metadata.len() > LARGEST_FILE {
            return Err(refused(Refusal::TooLarge));
        } else {
            let bytes = fs::read(source)?;
            Entry::File { permissions, bytes }
        };
        let target = target.as_os_str().as_bytes();
        self.archive.add(target, entry).map_err(refused)?;
        names.sort();
        Ok(names)
    }
}
