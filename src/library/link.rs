//! The shared objects that the loader must bring in, and where it is to look.

use std::path::{Path, PathBuf};

use super::import::search;
use crate::elf::{Library, Linking, SharedObject};
use crate::source::Loader;

/// Where the loader looks by itself.
const SYSTEM_FOLDERS: [&str; 6] = [
    "/usr/local/lib",
    "/usr/lib/x86_64-linux-gnu",
    "/lib/x86_64-linux-gnu",
    "/usr/lib64",
    "/usr/lib",
    "/lib",
];

#[derive(Default)]
pub struct Links {
    /// Each name that the loader is asked for, and the file that it is meant to find.
    needed: Vec<(String, PathBuf)>,
    search_path: Vec<String>,
}

impl Links {
    /// Links the library found at `path`. `identity` is its absolute path, with links followed.
    pub fn need(&mut self, path: &Path, identity: &Path) -> Result<(), String> {
        let name = identity.file_name().unwrap_or_default().to_string_lossy();
        self.add(&name, identity)
            .map_err(|why| format!("cannot link {}: {why}", path.display()))?;
        self.search(identity.parent().unwrap_or(identity))
    }

    /// Links `libSTEM.so`, for `--link`.
    pub fn link(
        &mut self,
        stem: &str,
        folders: &[PathBuf],
        loader: &dyn Loader,
    ) -> Result<(), String> {
        let name = format!("lib{stem}.so");
        let all = folders
            .iter()
            .map(PathBuf::as_path)
            .chain(SYSTEM_FOLDERS.map(Path::new));
        let paths: Vec<_> = all.map(|folder| folder.join(&name)).collect();
        let (path, loaded) =
            search(loader, &paths).map_err(|(path, error)| match path.file_name() {
                Some(_) => format!("cannot read {}: {error}", path.display()),
                None => format!("cannot find {name}; name its folder with --lib-path"),
            })?;
        let object =
            SharedObject::read(&loaded.bytes).map_err(|why| format!("{} {why}", path.display()))?;
        let name = object
            .soname
            .filter(|soname| soname.starts_with(&name))
            .unwrap_or(name);
        self.add(&name, &loaded.identity)
            .map_err(|why| format!("cannot link {}: {why}", path.display()))?;
        folders.iter().try_for_each(|folder| self.search(folder))
    }

    fn add(&mut self, name: &str, identity: &Path) -> Result<(), String> {
        match self.needed.iter().find(|(known, _)| known == name) {
            None => self.needed.push((name.into(), identity.into())),
            Some((_, known)) if known == identity => {}
            Some((_, known)) => {
                return Err(format!(
                    "the loader could not tell it from {}",
                    known.display()
                ));
            }
        }
        Ok(())
    }

    fn search(&mut self, folder: &Path) -> Result<(), String> {
        let Some(folder) = folder.to_str().filter(|folder| !folder.contains(':')) else {
            let folder = folder.display();
            return Err(format!(
                "the loader cannot search {folder}: its name must be UTF-8 with no colon"
            ));
        };
        if !self.search_path.iter().any(|known| known == folder) {
            self.search_path.push(folder.into());
        }
        Ok(())
    }

    pub fn into_linking(self, library: Option<Library>) -> Linking {
        let needed = self.needed.into_iter().map(|(name, _)| name).collect();
        Linking {
            library,
            needed,
            search_path: self.search_path,
        }
    }
}
