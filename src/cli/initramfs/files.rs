//! Reads this machine's files as entries of the archive, and packs those of `--add`.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{self, Path, PathBuf};
use std::rc::Rc;

use vox::initramfs::archive::{Archive, Entry, File, LARGEST_FILE, Refusal};
use vox::initramfs::paths;

use crate::cli::failure::{Context, Failure};

const STICKY: u32 = 0o1000;

/// A file or folder on this machine, and its path in the archive.
#[derive(Clone, Debug)]
pub struct Addition {
    pub source: PathBuf,
    pub target: Vec<u8>,
}

impl Addition {
    /// Reads `SOURCE:TARGET`, which divides at the last colon.
    pub fn parse(argument: OsString) -> Result<Self, &'static str> {
        let mut halves = argument.as_bytes().rsplitn(2, |&byte| byte == b':');
        let mut half = || {
            let half = halves.next().filter(|half| !half.is_empty());
            half.ok_or("it is written like `modules:/modules`")
        };
        let (target, source) = (half()?.into(), path_of(half()?).into());
        Ok(Self { source, target })
    }

    pub fn attempt(&self) -> String {
        format!("cannot add {}", self.source.display())
    }
}

fn path_of(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

pub fn refused(refusal: Refusal) -> io::Error {
    io::Error::other(refusal.to_string())
}

/// Gives the regular files that went in, each with the path at which it lies.
pub fn add(
    archive: &mut Archive,
    host: &mut Host,
    additions: &[Addition],
) -> Result<Vec<Addition>, Failure> {
    let mut found = Vec::new();
    for addition in additions {
        // A link that is named is followed. One found in a folder goes in as a link.
        let source = host.follow(&addition.source);
        let mut target = addition.target.clone();
        if let Some(name) = addition.source.file_name()
            && target.ends_with(b"/")
            && !source.is_dir()
        {
            target.extend(name.as_bytes());
        }
        host.gather(Addition { source, target }, fs::metadata, &mut found)?;
    }
    // Links go first, the outermost before the rest, so that the order of the options does not matter.
    found.sort_by_key(|(addition, entry)| match entry {
        Entry::Link { .. } => paths::names(&addition.target).count(),
        Entry::Directory { .. } | Entry::File(_) | Entry::Console => usize::MAX,
    });
    let mut files = Vec::new();
    for (addition, entry) in found {
        let is_file = entry.as_file().is_some();
        let target = archive.add(&addition.target, entry).map_err(refused);
        let target = target.context(|| addition.attempt())?;
        files.extend(is_file.then_some(Addition { target, ..addition }));
    }
    Ok(files)
}

/// The machine on which the compiler runs.
pub struct Host {
    /// An absolute path.
    pub sysroot: PathBuf,
    /// The file that the archive will replace.
    output: Option<(u64, u64)>,
    /// Each is read once, so that its names become hard links.
    files: HashMap<(u64, u64), Rc<File>>,
    /// Something has been read that not everyone may read.
    pub has_given_a_secret: bool,
}

impl Host {
    pub fn new(sysroot: &Path, output: &Path) -> Result<Self, Failure> {
        let absolute = fs::read_dir(sysroot).and_then(|_| path::absolute(sysroot));
        Ok(Self {
            sysroot: absolute.context(|| format!("cannot read {}", sysroot.display()))?,
            output: fs::metadata(output).ok().map(|file| identity(&file)),
            files: HashMap::new(),
            has_given_a_secret: false,
        })
    }

    /// The path on this machine of one in the sysroot.
    pub fn in_sysroot(&self, path: &[u8]) -> PathBuf {
        let mut whole = self.sysroot.clone();
        whole.extend(paths::names(path).map(path_of));
        whole
    }

    /// A path that opens what `path` means: a link in the sysroot never leads out of it.
    pub fn follow(&self, path: &Path) -> PathBuf {
        let absolute = path::absolute(path).unwrap_or_default();
        let link_at = |inner: &[u8]| link_target(&self.in_sysroot(inner)).ok();
        (absolute.strip_prefix(&self.sysroot).ok())
            .filter(|_| self.sysroot != Path::new("/"))
            .and_then(|inner| paths::resolve(inner.as_os_str().as_bytes(), link_at))
            .map_or_else(|| path.to_owned(), |inner| self.in_sysroot(&inner))
    }

    /// Packs the file that the source leads to, where the target leads.
    pub fn copy(&mut self, file: &Addition, archive: &mut Archive) -> io::Result<()> {
        let source = self.follow(&file.source);
        let entry = self.entry(&source, &fs::metadata(&source)?)?;
        let target = archive.resolve(&file.target).map_err(refused)?;
        archive.add(&target, entry).map(drop).map_err(refused)
    }

    /// Lists the addition and all that it holds, in order of name.
    fn gather(
        &mut self,
        addition: Addition,
        examine: fn(PathBuf) -> io::Result<Metadata>,
        found: &mut Vec<(Addition, Entry)>,
    ) -> Result<(), Failure> {
        let (source, attempt) = (&addition.source, || addition.attempt());
        let metadata = examine(source.clone()).context(attempt)?;
        let entry = self.entry(source, &metadata).context(attempt)?;
        found.push((addition.clone(), entry));
        if metadata.is_dir() {
            for name in sorted_names(source).context(attempt)? {
                let inner = Addition {
                    source: source.join(&name),
                    target: paths::join(&addition.target, name.as_bytes()),
                };
                self.gather(inner, fs::symlink_metadata, found)?;
            }
        }
        Ok(())
    }

    fn entry(&mut self, source: &Path, metadata: &Metadata) -> io::Result<Entry> {
        // Set-user-ID would mean root. Group and others' write permission depends on the umask,
        // except in a folder such as /tmp.
        let is_shared = metadata.is_dir() && metadata.mode() & STICKY != 0;
        let permissions = metadata.mode() & if is_shared { STICKY | 0o777 } else { 0o755 };
        let public = if metadata.is_dir() { 0o005 } else { 0o004 };
        self.has_given_a_secret |= permissions & public != public;
        if metadata.is_dir() {
            Ok(Entry::Directory { permissions })
        } else if metadata.is_symlink() {
            link_target(source).map(|target| Entry::Link { target })
        } else if !metadata.is_file() {
            Err(io::Error::other("it is a device, pipe or socket"))
        } else if self.output == Some(identity(metadata)) {
            Err(io::Error::other("it is the output"))
        } else if metadata.len() > LARGEST_FILE {
            Err(refused(Refusal::TooLarge))
        } else if let Some(file) = self.files.get(&identity(metadata)) {
            Ok(Entry::File(Rc::clone(file)))
        } else {
            let bytes = fs::read(source)?;
            let file = Rc::new(File { permissions, bytes });
            self.files.insert(identity(metadata), Rc::clone(&file));
            Ok(Entry::File(file))
        }
    }
}

pub fn sorted_names(folder: &Path) -> io::Result<Vec<OsString>> {
    let names = fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name()));
    let mut names = names.collect::<io::Result<Vec<_>>>()?;
    names.sort();
    Ok(names)
}

fn link_target(link: &Path) -> io::Result<Vec<u8>> {
    Ok(fs::read_link(link)?.into_os_string().into_vec())
}

fn identity(file: &Metadata) -> (u64, u64) {
    (file.dev(), file.ino())
}
