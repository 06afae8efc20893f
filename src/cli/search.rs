//! Finds the sources that the paths of a command line stand for.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::failure::{Context, Failure};

/// Each path that is no folder, and the `.vox` files under each that is one.
pub fn sources(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            find_sources(path, &mut files).context(|| format!("cannot read {}", path.display()))?;
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

/// Adds the `.vox` files under `folder`, in order of name. Links and hidden entries are passed over.
fn find_sources(folder: &Path, found: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        let (path, kind) = (entry.path(), entry.file_type()?);
        if kind.is_dir() {
            find_sources(&path, found)?;
        } else if kind.is_file() && path.extension().is_some_and(|extension| extension == "vox") {
            found.push(path);
        }
    }
    Ok(())
}
