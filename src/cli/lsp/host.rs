//! The files of this machine, as the server sees them.

use std::env;
use std::fs::{self, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use vox::ide::Disk;
use vox::lsp::Host;
use vox::source::{Loaded, Loader, STANDARD_FOLDER};
use vox::syntax::standard_files;

use crate::cli::loader::FileLoader;

pub struct Filesystem {
    /// In the user's cache, and named for its contents, so that it is never out of date.
    standard_folder: Option<PathBuf>,
}

impl Filesystem {
    pub fn new() -> Self {
        let mut hasher = DefaultHasher::new();
        standard_files().for_each(|file| file.hash(&mut hasher));
        let cache = env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|it| it.is_absolute());
        let cache = cache.or_else(|| Some(env::home_dir()?.join(".cache")));
        let name = format!("vox/standard-{:016x}", hasher.finish());
        Filesystem {
            standard_folder: cache.map(|cache| cache.join(name)),
        }
    }
}

impl Loader for Filesystem {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        FileLoader::new(&[]).load(path)
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        FileLoader::new(&[]).identify(path)
    }
}

impl Disk for Filesystem {
    /// Links, hidden entries and what cannot be read are passed over.
    fn sources(&self, folder: &Path, is_deep: bool) -> Vec<PathBuf> {
        let (mut found, mut pending) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = pending.pop() {
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            for entry in entries.filter(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
                match (entry.file_type(), entry.path()) {
                    (Ok(kind), path) if kind.is_dir() && is_deep => pending.push(path),
                    (Ok(kind), path)
                        if kind.is_file() && path.extension() == Some("vox".as_ref()) =>
                    {
                        found.push(path)
                    }
                    _ => {}
                }
            }
        }
        found
    }
}

impl Host for Filesystem {
    fn standard_folder(&self) -> Option<&Path> {
        self.standard_folder.as_deref()
    }

    fn write_standard_modules(&self) -> io::Result<()> {
        let root = self
            .standard_folder()
            .ok_or(io::Error::other("there is no home folder"))?;
        for (name, text) in standard_files() {
            let path = root.join(name.strip_prefix(STANDARD_FOLDER).unwrap_or(&name));
            if let Some(folder) = path.parent().filter(|_| !path.exists()) {
                fs::create_dir_all(folder)?;
                let mut file = NamedTempFile::new_in(folder)?;
                file.write_all(text.as_bytes())?;
                file.as_file()
                    .set_permissions(Permissions::from_mode(0o444))?;
                file.persist(&path)?;
            }
        }
        Ok(())
    }
}
