//! Writes outputs without ever damaging what was there.
//!
//! A regular file is replaced by a rename, so a failure leaves the earlier one whole and a program
//! that is running keeps its old bytes. A link is followed and stays a link. A device, a pipe or one
//! of this process's descriptors is written through.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use tempfile::TempPath;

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

/// The permissions of a file that is created or replaced.
pub enum Mode {
    Executable,
    Text,
    /// Exactly these, whatever the umask: the file is a source.
    Kept(Permissions),
}

enum Destination {
    StandardOutput,
    Stream(PathBuf),
    File(PathBuf),
}

/// An output for which all that is likely to fail has been done.
enum Staged<'a> {
    Stream(Box<dyn Write>, &'a [u8]),
    File {
        draft: TempPath,
        target: PathBuf,
        precious: bool,
    },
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
    staged.sort_by_key(|(_, staged)| matches!(staged, Staged::File { .. }));
    for (output, staged) in staged {
        commit(staged).context(|| attempt(output))?;
    }
    Ok(())
}

pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    write_through(&mut io::stdout(), bytes).context(|| "cannot write to standard output".to_owned())
}

fn stage<'a>(output: &Output<'a>) -> io::Result<Staged<'a>> {
    Ok(match destination(output.path)? {
        Destination::StandardOutput => Staged::Stream(Box::new(io::stdout()), output.bytes),
        Destination::Stream(path) => {
            let stream = File::options().append(true).open(path)?;
            Staged::Stream(Box::new(stream), output.bytes)
        }
        Destination::File(target) => {
            let draft = write_draft(output, folder_of(&target))?;
            let precious = matches!(output.mode, Mode::Kept(_));
            Staged::File {
                draft,
                target,
                precious,
            }
        }
    })
}

fn commit(staged: Staged) -> io::Result<()> {
    match staged {
        Staged::Stream(mut stream, bytes) => write_through(&mut stream, bytes),
        Staged::File {
            draft,
            target,
            precious,
        } => {
            // A rename over a file makes ext4 start writing it to disk, which takes a fifth as long
            // as a whole compile. What can be built again is swapped with the old file instead, and
            // dropping the draft then deletes that.
            let swap = || renameat_with(CWD, &*draft, CWD, &target, RenameFlags::EXCHANGE);
            if precious || swap().is_err() {
                draft.persist(target)?;
            }
            Ok(())
        }
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn write_through(stream: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn write_draft(output: &Output, folder: &Path) -> io::Result<TempPath> {
    let bits = match output.mode {
        Mode::Executable => 0o777,
        Mode::Text => 0o666,
        Mode::Kept(_) => 0o600,
    };
    let mut draft = tempfile::Builder::new()
        .prefix(".vox-")
        .permissions(Permissions::from_mode(bits))
        .tempfile_in(folder)?;
    draft.write_all(output.bytes)?;
    if let Mode::Kept(permissions) = &output.mode {
        draft.as_file().set_permissions(permissions.clone())?;
    }
    Ok(draft.into_temp_path())
}

fn destination(path: &Path) -> io::Result<Destination> {
    if path == Path::new(STANDARD_STREAM) {
        return Ok(Destination::StandardOutput);
    }
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let kind = match fs::symlink_metadata(&path) {
            Ok(metadata) => metadata.file_type(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Destination::File(path));
            }
            Err(error) => return Err(error),
        };
        if kind.is_file() {
            return Ok(Destination::File(path));
        }
        if !kind.is_symlink() {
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
