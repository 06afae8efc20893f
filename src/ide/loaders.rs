//! Ways to stand between the compiler and the files.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Program;
use crate::source::{Loaded, Loader};

/// A file that an analysis has read.
pub struct Read {
    pub path: PathBuf,
    pub identity: PathBuf,
}

/// Notes what is read.
pub struct Recorder<'a>(&'a dyn Loader, RefCell<Vec<Read>>);

impl<'a> Recorder<'a> {
    pub fn new(loader: &'a dyn Loader) -> Self {
        Recorder(loader, RefCell::default())
    }

    pub fn finish(self) -> Vec<Read> {
        self.1.into_inner()
    }
}

impl Loader for Recorder<'_> {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let loaded = self.0.load(path)?;
        let (path, identity) = (path.to_owned(), loaded.identity.clone());
        self.1.borrow_mut().push(Read { path, identity });
        Ok(loaded)
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        self.0.identify(path)
    }
}

/// A program gives its own sources again, as they were.
impl Loader for Program {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let read = self.reads.iter().find(|it| it.path == path);
        let file = read.and_then(|it| self.file(&it.identity));
        let file = file.ok_or(io::ErrorKind::NotFound)?;
        Ok(Loaded {
            identity: file.identity().to_owned(),
            bytes: file.text().into(),
        })
    }
}

/// By the identities of their files.
pub type Texts = BTreeMap<PathBuf, Arc<str>>;

/// Gives some texts in place of their files, which need not exist.
pub struct Overlay<'a> {
    pub texts: &'a Texts,
    pub under: &'a dyn Loader,
}

impl Overlay<'_> {
    /// That of a file which does not exist goes by the nearest folder that does.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let found = path.ancestors().find_map(|folder| {
            let identity = self.under.identify(folder).ok()?;
            Some(
                identity
                    .iter()
                    .chain(path.strip_prefix(folder).ok()?)
                    .collect(),
            )
        });
        found.unwrap_or_else(|| path.to_owned())
    }
}

impl Loader for Overlay<'_> {
    fn load(&self, path: &Path) -> io::Result<Loaded> {
        let identity = self.identity(path);
        match self.texts.get(&identity).map(|text| text.as_bytes().into()) {
            Some(bytes) => Ok(Loaded { identity, bytes }),
            None => self.under.load(path),
        }
    }

    fn identify(&self, path: &Path) -> io::Result<PathBuf> {
        match self.identity(path) {
            identity if self.texts.contains_key(&identity) => Ok(identity),
            _ => self.under.identify(path),
        }
    }
}
