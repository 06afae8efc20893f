//! Gives a source new contents, and changes nothing else about it.
//!
//! A rename is the safer way, so it is used whenever a new file can be made just like the old one.
//! Otherwise the file itself is written over, while a copy of the new contents lies beside it.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, fchown};
use std::path::Path;

use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};
use rustix::io::Errno;

use super::output::{new_draft, replace_durably};

/// The most that Linux allows for a list of extended attributes, and for the value of one.
const ATTRIBUTE_BYTES: usize = 64 << 10;

pub fn rewrite(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    // Root could open it all the same.
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let file = File::options().write(true).open(&path)?;
    let metadata = file.metadata()?;
    let mut draft = new_draft(&path, 0o600)?;
    draft.write_all(bytes)?;
    if metadata.nlink() == 1 && imitate(&file, &metadata, draft.as_file()).is_ok() {
        return replace_durably(draft, &path);
    }
    draft.as_file().sync_all()?;
    overwrite(&file, metadata.len(), bytes).or_else(|error| {
        let (why, (_, kept)) = (super::failure::in_words(&error), draft.keep()?);
        let kept = kept.display();
        Err(io::Error::other(format!(
            "{why}; its text is kept in {kept}"
        )))
    })
}

/// Copies the owner, the extended attributes, which include any access list, and the permissions.
fn imitate(original: &File, metadata: &Metadata, draft: &File) -> io::Result<()> {
    fchown(draft, Some(metadata.uid()), Some(metadata.gid()))?;
    let wanted = attribute_names(original)?;
    for inherited in attribute_names(draft)? {
        if !wanted.contains(&inherited) {
            fremovexattr(draft, &*inherited)?;
        }
    }
    let mut value = vec![0; ATTRIBUTE_BYTES];
    for name in wanted {
        let length = fgetxattr(original, &*name, &mut value[..])?;
        fsetxattr(draft, &*name, &value[..length], XattrFlags::empty())?;
    }
    draft.set_permissions(metadata.permissions())
}

fn attribute_names(file: &File) -> io::Result<Vec<Vec<u8>>> {
    let mut list = vec![0; ATTRIBUTE_BYTES];
    let length = match flistxattr(file, &mut list[..]) {
        Err(Errno::NOTSUP) => 0,
        length => length?,
    };
    let names = list[..length].split(|&byte| byte == 0);
    Ok(names
        .filter(|name| !name.is_empty())
        .map(Vec::from)
        .collect())
}

/// What lengthens the file goes first, so that a full disk is found before any old byte is lost.
fn overwrite(file: &File, old_length: u64, bytes: &[u8]) -> io::Result<()> {
    let (within, beyond) = bytes.split_at(bytes.len().min(old_length as usize));
    if let Err(error) = file.write_all_at(beyond, old_length) {
        return file.set_len(old_length).and(Err(error));
    }
    file.write_all_at(within, 0)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}
