//! Follows each `see` of a library to its `.lib` and its `.so`, and checks one against the other.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::interface::{symbol, things_named};
use super::{Links, abi_hash};
use crate::check::{Imported, ImportedLibrary};
use crate::diagnostic::Diagnostic;
use crate::elf::{Machine, SharedObject};
use crate::source::{Loaded, Loader, Sources, Span};
use crate::syntax::ast::{EntryThing, Import, Interface, Item, Program, Quoted};
use crate::syntax::{self, spelling};

/// Where installed libraries keep their `.lib`. It is looked in last.
const SYSTEM_FOLDER: &str = "/usr/include/vox";

const REBUILD: &str = "rebuild the library with `vox --shared`, which writes both of its files";

pub struct Importer<'a> {
    pub loader: &'a dyn Loader,
    /// WebAssembly has none, and so no libraries.
    pub machine: Option<&'a Machine>,
    /// The folders of `--lib-path`.
    pub folders: &'a [PathBuf],
    pub checked_heap: bool,
    pub links: Links,
    pub c: super::CLibraries,
}

type Checked<T> = Result<T, Vec<Diagnostic>>;

impl<'a> Importer<'a> {
    pub(super) fn elf(&self) -> Result<&'a Machine, &'static str> {
        (self.machine).ok_or("a program for wasm32 cannot load a shared library")
    }

    /// Every library that the program sees.
    pub fn imports(
        &mut self,
        program: &Program,
        sources: &mut Sources,
    ) -> Checked<Vec<ImportedLibrary>> {
        let (mut imports, mut errors) = (Vec::new(), Vec::new());
        for item in &program.items {
            if let Item::Import(import) = item {
                match self.import(import, sources) {
                    Ok(library) => imports.push(library),
                    Err(found) => errors.extend(found),
                }
            }
        }
        if errors.is_empty() {
            Ok(imports)
        } else {
            Err(errors)
        }
    }

    fn import(&mut self, import: &Import, sources: &mut Sources) -> Checked<ImportedLibrary> {
        let machine = self.elf().map_err(|why| {
            let help = "`see` the library's source instead, as a module";
            vec![Diagnostic::error(import.library.span, why).help(help)]
        })?;
        let (path, loaded) = self
            .find(&import.path, sources, &[SYSTEM_FOLDER.into()])
            .map_err(|error| vec![error])?;
        let interfaces = syntax::parse_interfaces(&path, loaded.bytes, sources)?;
        let interface = choose(import, &path, interfaces).map_err(|error| vec![error])?;
        let seen_here = |error: Diagnostic| {
            vec![error.related(import.library.span, "the library is seen here")]
        };
        self.verify(machine, interface, import.library.span, sources)
            .map_err(seen_here)
    }

    /// Looks beside the file that names the path, then in `--lib-path`, then in `last`.
    fn find(
        &self,
        written: &Quoted,
        sources: &Sources,
        last: &[PathBuf],
    ) -> Result<(PathBuf, Loaded), Diagnostic> {
        let name = Path::new(&written.text);
        let name = name.strip_prefix(".").unwrap_or(name);
        let beside = sources
            .file(written.span)
            .and_then(|file| file.path.parent());
        let folders = beside
            .into_iter()
            .chain(self.folders.iter().chain(last).map(PathBuf::as_path));
        let mut tried: Vec<_> = folders.map(|folder| folder.join(name)).collect();
        tried.dedup();
        search(self.loader, &tried).map_err(|(path, error)| {
            if error.kind() != ErrorKind::NotFound {
                return Diagnostic::error(
                    written.span,
                    format!("cannot read {}: {error}", path.display()),
                );
            }
            let tried: Vec<_> = tried
                .iter()
                .map(|path| path.display().to_string())
                .collect();
            Diagnostic::error(written.span, format!("cannot find {}", name.display()))
                .label(format!("it is not at {}", tried.join(", nor at ")))
                .help("build the library with `vox --shared`, or name its folder with --lib-path")
        })
    }

    fn verify(
        &mut self,
        machine: &Machine,
        interface: Interface,
        seen: Span,
        sources: &Sources,
    ) -> Result<ImportedLibrary, Diagnostic> {
        let (path, loaded) = self.find(&interface.location, sources, &[])?;
        let file = path.display();
        let unusable = |why: &dyn std::fmt::Display| {
            Diagnostic::error(interface.location.span, format!("{file} {why}")).help(REBUILD)
        };
        let object = SharedObject::read(&loaded.bytes, machine).map_err(|why| unusable(&why))?;
        let layout_version = abi_hash::layout_version(self.checked_heap);
        match object.layout_version {
            None => {
                return Err(unusable(
                    &"was not built by this compiler, and lays out memory differently",
                ));
            }
            Some(version) if version != layout_version => {
                return Err(unusable(
                    &"was built by another release of vox, or differs from this program in --check-heap",
                ));
            }
            Some(_) => {}
        }
        self.links
            .need(&path, &loaded.identity)
            .map_err(|why| Diagnostic::error(seen, why))?;

        let checked = interface.entries.into_iter().map(|entry| {
            let symbol = symbol(&interface.library, &entry);
            let stale = |why: String| {
                Diagnostic::error(entry.name.span, format!("this .lib is stale: {file} {why}"))
                    .help(REBUILD)
            };
            let abi_hash = *object
                .exports
                .get(&symbol)
                .ok_or_else(|| stale(format!("does not export `{symbol}`")))?;
            if !abi_hash::suits(
                abi_hash::of(&entry, &interface.things, layout_version),
                abi_hash,
            ) {
                return Err(stale(format!("exports `{symbol}` with other types")));
            }
            Ok(Imported {
                entry,
                symbol,
                abi_hash,
            })
        });
        let definition = |thing: &EntryThing| {
            let named = things_named(thing.fields.iter().map(|it| &it.ty), &interface.things);
            named.chain([thing]).map(EntryThing::to_string).collect()
        };
        Ok(ImportedLibrary {
            seen,
            functions: checked.collect::<Result<_, _>>()?,
            header: interface.library.span,
            definitions: interface.things.iter().map(definition).collect(),
            things: interface.things,
        })
    }
}

/// Loads the first of these that exists.
pub fn search(
    loader: &dyn Loader,
    paths: &[PathBuf],
) -> Result<(PathBuf, Loaded), (PathBuf, io::Error)> {
    for path in paths {
        match loader.load(path) {
            Ok(loaded) => return Ok((path.clone(), loaded)),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => return Err((path.clone(), error)),
        }
    }
    Err((PathBuf::new(), ErrorKind::NotFound.into()))
}

fn choose(
    import: &Import,
    path: &Path,
    mut offered: Vec<Interface>,
) -> Result<Interface, Diagnostic> {
    let (wanted, path) = (&import.library, path.display());
    let name = spelling(&wanted.name.text);
    let mut names: Vec<_> = offered
        .iter()
        .map(|it| format!("`{}`", spelling(&it.library.name.text)))
        .collect();
    names.dedup();
    offered.retain(|interface| interface.library.name.text == wanted.name.text);
    if offered.is_empty() {
        let others = if names.is_empty() {
            "none".to_owned()
        } else {
            names.join(", ")
        };
        let message = format!("{path} has no library called `{name}`");
        return Err(Diagnostic::error(wanted.name.span, message).help(format!("it has {others}")));
    }
    let versions: Vec<_> = offered
        .iter()
        .map(|it| format!("\"{}\"", it.library.version.text))
        .collect();
    let is_wanted = |interface: &Interface| interface.library.version.text == wanted.version.text;
    offered.into_iter().find(is_wanted).ok_or_else(|| {
        let message = format!(
            "{path} has no version \"{}\" of `{name}`",
            wanted.version.text
        );
        Diagnostic::error(wanted.version.span, message)
            .help(format!("it has {}", versions.join(", ")))
    })
}
