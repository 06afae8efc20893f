//! The shared objects that the loader must bring in, and where it is to look.
//!
//! The loader must find the very file that the compiler did, from whatever folder the program is run.
//! So every folder is absolute, and a library whose name would lead to another file goes by its path.

use std::path::{Path, PathBuf};

use super::import::{Importer, search};
use super::script::{self, Input};
use crate::elf::{Library, Linking, ReadError, SharedObject, Version};
use crate::source::Loader;

/// The loader looks in these by itself, and in the machine's own folders between the two.
const LOCAL_FOLDER: &str = "/usr/local/lib";
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/lib", "/lib"];

/// The names that the loader replaces after a `$`. It offers no way to escape one.
const TOKENS: [&str; 3] = ["ORIGIN", "LIB", "PLATFORM"];

/// How many linker scripts may lead one to the next.
const DEEPEST_SCRIPT: usize = 8;

#[derive(Default)]
pub struct Links {
    needed: Vec<Needed>,
    search_path: Vec<String>,
    /// Each symbol that has a version, its library's identity, and that version.
    versions: Vec<(String, PathBuf, String)>,
}

pub struct Found {
    pub path: PathBuf,
    /// Its absolute path, with links followed.
    pub identity: PathBuf,
    pub object: SharedObject,
}

struct Needed {
    /// What the loader is asked for, and the absolute folder in which that name was found.
    name: String,
    folder: String,
    identity: PathBuf,
}

impl Links {
    /// Links the library found at `path`. `identity` is its absolute path, with links followed.
    pub fn need(&mut self, path: &Path, identity: &Path) -> Result<(), String> {
        self.add(identity, identity, true)
            .map_err(|why| format!("cannot link {}: {why}", path.display()))
    }

    /// Asks for the version of a symbol that is the library's default today, as a C linker does.
    pub fn bind(&mut self, symbol: &str, found: &Found) {
        if let Some(version) = found.object.versions.get(symbol) {
            self.versions
                .push((symbol.into(), found.identity.clone(), version.clone()));
        }
    }

    /// `place` is an absolute path that leads to `identity`.
    fn add(&mut self, place: &Path, identity: &Path, is_searched: bool) -> Result<(), String> {
        let name = literal(place.file_name().unwrap_or_default().as_ref())?;
        let folder = literal(place.parent().unwrap_or(place))?;
        if is_searched && folder.contains(':') {
            return Err(format!(
                "the loader cannot search {folder}, for the colon in its name"
            ));
        }
        match self.needed.iter().find(|known| known.name == name) {
            Some(known) if known.identity == identity => return Ok(()),
            Some(known) => {
                let known = known.identity.display();
                return Err(format!("the loader could not tell it from {known}"));
            }
            None => {}
        }
        if is_searched && !self.search_path.contains(&folder) {
            self.search_path.push(folder.clone());
        }
        let identity = identity.into();
        self.needed.push(Needed {
            name,
            folder,
            identity,
        });
        Ok(())
    }

    pub fn into_linking(self, library: Option<Library>, loader: &dyn Loader) -> Linking {
        let request = |needed: &Needed| {
            let mut places = self.search_path.iter().map(Path::new);
            match places.find_map(|folder| loader.identify(&folder.join(&needed.name)).ok()) {
                Some(first) if first != needed.identity => {
                    format!("{}/{}", needed.folder, needed.name)
                }
                _ => needed.name.clone(),
            }
        };
        let needed: Vec<_> = self.needed.iter().map(request).collect();
        let version = |(symbol, identity, name): (_, PathBuf, _)| {
            let index = self.needed.iter().position(|it| it.identity == identity)?;
            let library = needed[index].clone();
            Some((symbol, Version { library, name }))
        };
        Linking {
            library,
            versions: self.versions.into_iter().filter_map(version).collect(),
            needed,
            search_path: self.search_path,
        }
    }
}

/// The path as text that the loader will take as it stands.
fn literal(path: &Path) -> Result<String, String> {
    let Some(text) = path.to_str() else {
        return Err(format!("{} is not UTF-8", path.display()));
    };
    let is_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    for after in text.split('$').skip(1) {
        let word = match after.strip_prefix('{') {
            Some(inside) => inside.split_once('}').map(|(word, _)| word),
            None => after.split(|character| !is_word(character)).next(),
        };
        if let Some(token) = word.filter(|word| TOKENS.contains(word)) {
            return Err(format!(
                "the loader would replace the `${token}` in {text}; rename that"
            ));
        }
    }
    Ok(text.into())
}

impl Importer<'_> {
    /// Links `libSTEM.so`, for `--link`.
    pub fn link(&mut self, stem: &str) -> Result<(), String> {
        let found = self.find_objects(Path::new(&format!("lib{stem}.so")), None, 0)?;
        found.iter().try_for_each(|it| self.link_object(it))
    }

    fn system_folders(&self) -> impl Iterator<Item = &'static Path> + use<> {
        let own = self.machine.map_or(&[][..], |it| it.library_folders);
        let all = [LOCAL_FOLDER].into_iter().chain(own.iter().copied());
        all.chain(SYSTEM_FOLDERS).map(Path::new)
    }

    /// The file, or those that it names if it is a linker script. `beside` is searched first.
    pub(super) fn find_objects(
        &self,
        name: &Path,
        beside: Option<&Path>,
        depth: usize,
    ) -> Result<Vec<Found>, String> {
        let machine = self.elf()?;
        let given = beside
            .into_iter()
            .chain(self.folders.iter().map(PathBuf::as_path));
        let mut paths: Vec<_> = given.map(|folder| folder.join(name)).collect();
        paths.extend(self.system_folders().map(|folder| folder.join(name)));
        let (path, loaded) =
            search(self.loader, &paths).map_err(|(path, error)| match path.file_name() {
                Some(_) => format!("cannot read {}: {error}", path.display()),
                None => format!(
                    "cannot find {}; name its folder with --lib-path",
                    name.display()
                ),
            })?;
        let why = match SharedObject::read(&loaded.bytes, machine) {
            Ok(object) => {
                return Ok(vec![Found {
                    path,
                    identity: loaded.identity,
                    object,
                }]);
            }
            Err(why) => why,
        };
        let inputs = script::shared_inputs(&loaded.bytes);
        if why != ReadError::NotElf || inputs.is_empty() {
            return Err(format!("{} {why}", path.display()));
        }
        if depth == DEEPEST_SCRIPT {
            return Err(format!(
                "the linker script {} leads to no library",
                path.display()
            ));
        }
        let mut found = Vec::new();
        for input in inputs {
            found.extend(match input {
                Input::File(name) => self.find_objects(Path::new(name), path.parent(), depth + 1),
                Input::Stem(stem) => {
                    self.find_objects(format!("lib{stem}.so").as_ref(), None, depth + 1)
                }
            }?);
        }
        Ok(found)
    }

    /// A library goes by its soname, so long as that names it where it was found or where it lies.
    pub(super) fn link_object(&mut self, found: &Found) -> Result<(), String> {
        let Found {
            path,
            identity,
            object,
        } = found;
        let found_in = path.parent().unwrap_or(path);
        let folder = self.loader.identify(&found_in.join("."));
        let place = folder.map(|folder| folder.join(path.file_name().unwrap_or_default()));
        let place = place.unwrap_or_else(|_| identity.clone());
        let soname = object
            .soname
            .as_ref()
            .filter(|soname| !soname.contains('/'));
        let mut by_soname = soname
            .iter()
            .flat_map(|soname| [&place, identity].map(|beside| beside.with_file_name(soname)));
        let is_same = |other: &PathBuf| self.loader.identify(other).is_ok_and(|it| it == *identity);
        let place = by_soname.find(is_same).unwrap_or(place.clone());
        // The loader knows the local folder only through a cache, which may be stale.
        let is_known = self
            .system_folders()
            .skip(1)
            .any(|system| system == found_in);
        self.links
            .add(&place, identity, !is_known)
            .map_err(|why| format!("cannot link {}: {why}", path.display()))
    }
}
