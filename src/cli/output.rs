//! Writes outputs without ever damaging what was there.
//!
//! A regular file is replaced by a rename, so a failure leaves the earlier one whole and a program
//! that is running keeps its old bytes. It must be a plain rename over the old name: that is what
//! tells ext4 and btrfs to write the new contents before the new name. A link is followed and stays a
//! link. A device, a pipe or one of this process's descriptors is written through.

use std::fs::{self, File, Metadata, Permissions};
use std::io::ErrorKind::{InvalidInput, PermissionDenied};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::failure::{Context, Failure};

/// The name by which the command line means a standard stream.
pub const STANDARD_STREAM: &str = "-";

/// As many links as the kernel follows.
const MOST_LINKS: usize = 40;

pub struct Output<'a> {
    pub path: &'a Path,
    pub bytes: &'a [u8],
    pub mode: Mode,
}

/// What kind of file it is, which decides its permissions and how soon it must be on the disk.
#[derive(Clone, Copy)]
pub enum Mode {
    Executable,
    Text,
    /// A machine may have to boot from it. It is private if something in it is.
    Archive {
        is_private: bool,
    },
}

enum Destination {
    StandardOutput,
    Stream(PathBuf),
    /// With the file that is there now.
    File(PathBuf, Option<Metadata>),
}

/// An output for which all that is likely to fail has been done.
enum Staged {
    Stream(Box<dyn Write>),
    File(NamedTempFile, PathBuf),
}

/// Writes all of `outputs`. No file is replaced until every one has been written in full.
pub fn write_all(outputs: &[Output]) -> Result<(), Failure> {
    let attempt = |output: &Output| match output.path == Path::new(STANDARD_STREAM) {
        true => "cannot write to standard output".to_owned(),
        false => format!("cannot write {}", output.path.display()),
    };
    let mut staged = Vec::new();
    for output in outputs {
        staged.push((output, stage(output).context(|| attempt(output))?));
    }
    staged.sort_by_key(|(_, staged)| matches!(staged, Staged::File(..)));
    for (output, staged) in staged {
        commit(output, staged).context(|| attempt(output))?;
    }
    Ok(())
}

pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    write_through(&mut io::stdout(), bytes).context(|| "cannot write to standard output".to_owned())
}

fn stage(output: &Output) -> io::Result<Staged> {
    Ok(match destination(output.path)? {
        Destination::StandardOutput => Staged::Stream(Box::new(io::stdout())),
        Destination::Stream(path) => {
            Staged::Stream(Box::new(File::options().append(true).open(path)?))
        }
        Destination::File(target, earlier) => {
            let draft = write_draft(output, &target, earlier.as_ref())?;
            Staged::File(draft, target)
        }
    })
}

fn commit(output: &Output, staged: Staged) -> io::Result<()> {
    match (staged, output.mode) {
        (Staged::Stream(mut stream), _) => write_through(&mut stream, output.bytes),
        (Staged::File(draft, target), Mode::Archive { .. }) => replace_durably(draft, &target),
        (Staged::File(draft, target), Mode::Executable | Mode::Text) => {
            Ok(draft.into_temp_path().persist(target)?)
        }
    }
}

/// An empty file beside `target`, with these permissions less the umask.
pub fn new_draft(target: &Path, permissions: u32) -> io::Result<NamedTempFile> {
    tempfile::Builder::new()
        .prefix(".vox-")
        .permissions(Permissions::from_mode(permissions))
        .tempfile_in(folder_of(target))
}

/// When it returns, the new contents are on the disk under the target's name.
pub fn replace_durably(draft: NamedTempFile, target: &Path) -> io::Result<()> {
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    match File::open(folder_of(target)).and_then(|folder| folder.sync_all()) {
        // A folder may be writable but not readable, and some filesystems cannot sync one.
        Err(error) if matches!(error.kind(), PermissionDenied | InvalidInput) => Ok(()),
        result => result,
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn write_through(stream: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

/// Nobody can read the draft who could not read the `earlier` file.
fn write_draft(
    output: &Output,
    target: &Path,
    earlier: Option<&Metadata>,
) -> io::Result<NamedTempFile> {
    const GROUP: u32 = 0o070;
    const OTHERS: u32 = 0o007;
    const READ: u32 = 0o444;
    let mut permissions = match output.mode {
        Mode::Executable => 0o777,
        Mode::Text | Mode::Archive { is_private: false } => 0o666,
        Mode::Archive { is_private: true } => 0o600,
    };
    let restricted = earlier.filter(|earlier| earlier.mode() & READ & OTHERS == 0);
    if let Some(earlier) = restricted {
        let group_reads = earlier.mode() & READ & GROUP != 0;
        permissions &= !(OTHERS | if group_reads { 0 } else { GROUP });
    }
    let mut draft = new_draft(target, permissions)?;
    if let Some(earlier) = restricted.filter(|_| permissions & GROUP != 0)
        && fchown(draft.as_file(), None, Some(earlier.gid())).is_err()
    {
        draft = new_draft(target, permissions & !GROUP)?;
    }
    draft.write_all(output.bytes)?;
    Ok(draft)
}

fn destination(path: &Path) -> io::Result<Destination> {
    if path == Path::new(STANDARD_STREAM) {
        return Ok(Destination::StandardOutput);
    }
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let found = match fs::symlink_metadata(&path) {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Destination::File(path, None));
            }
            Err(error) => return Err(error),
        };
        if found.is_file() {
            return Ok(Destination::File(path, Some(found)));
        }
        if !found.is_symlink() {
            return Ok(Destination::Stream(path));
        }
        // A link under /proc, where /dev/stdout leads, stands for an open descriptor: its owner
        // must see the bytes, even if it is open on a regular file.
        let folder = folder_of(&path).canonicalize()?;
        if folder.starts_with("/proc") {
            let own_output = format!("/proc/{}/fd/1", std::process::id());
            let link = folder.join(path.file_name().unwrap_or_default());
            return Ok(if link == Path::new(&own_output) {
                Destination::StandardOutput
            } else {
                Destination::Stream(link)
            });
        }
        path = folder.join(fs::read_link(&path)?);
    }
    Err(rustix::io::Errno::LOOP.into())
}

fn folder_of(path: &Path) -> &Path {
    let parent = path
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}
