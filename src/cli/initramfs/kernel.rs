//! Packs kernel modules with all that they need, and their index.
//!
//! The modules are those that `--module` names in a kernel's folder, and any that `--add` has put in
//! the archive's own folder of modules.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{fs, panic, thread};

use vox::initramfs::archive::{Archive, Entry};
use vox::initramfs::compression::Compression;
use vox::initramfs::modules::{self, FOLDER, INDEX, Module, canonical, name_of, records};
use vox::initramfs::paths;

use super::Packing;
use super::files::{Addition, Host, refused, sorted_names};
use crate::cli::failure::{Context, Failure};

pub fn add(
    archive: &mut Archive,
    host: &mut Host,
    added: &[Addition],
    packing: &Packing,
    machine: u16,
) -> Result<(), Failure> {
    let mut kernel = match &packing.modules_from {
        Some(folder) => Kernel::open(folder).context(|| cannot_read(folder))?,
        None => Kernel::default(),
    };
    let mut wanted = BTreeSet::new();
    for name in packing.modules.iter().filter(|name| !name.is_empty()) {
        wanted.extend(kernel.select(name)?);
    }
    let mut packed = BTreeMap::new();
    let mut fresh = already_packed(archive, added)?;
    while !fresh.is_empty() || !wanted.is_empty() {
        for (name, module) in fresh.drain(..) {
            if module.machine != machine {
                return Err(cannot_pack(
                    &name,
                    "it was built for another machine than --target",
                ));
            }
            wanted.extend(module.dependencies.iter().cloned());
            for wish in module.soft_dependencies() {
                wanted.extend(kernel.providers(wish)?);
            }
            kernel.add_firmware(&module, archive, host)?;
            packed.insert(name, module);
        }
        wanted.retain(|name| !packed.contains_key(name));
        if let Some(name) = wanted.iter().find(|&name| !kernel.files.contains_key(name)) {
            return Err(kernel.lacks_dependency(name, &packed));
        }
        for (name, module, bytes) in kernel.read_all(&wanted, |bytes| bytes)? {
            put(archive, &format!("{FOLDER}/{}", module.file), bytes)?;
            fresh.push((name, module));
        }
        wanted.clear();
    }
    if !packed.is_empty() {
        put(archive, INDEX, modules::index(&packed).into())?;
    }
    Ok(())
}

fn put(archive: &mut Archive, path: &str, bytes: Vec<u8>) -> Result<(), Failure> {
    let added = archive.add(path.as_bytes(), Entry::file(0o644, bytes));
    (added.map(drop).map_err(refused)).context(|| format!("cannot add /{path}"))
}

/// They stay as they are, compressed or not, as a program may load them by path.
fn already_packed(archive: &Archive, added: &[Addition]) -> Result<Vec<(String, Module)>, Failure> {
    let mut found = Vec::new();
    for addition in added {
        let (folder, file) = paths::split(&addition.target);
        let file = String::from_utf8_lossy(file);
        if folder == FOLDER.as_bytes()
            && let Some(name) = name_of(&file)
            && let Some(contents) = archive.file(&addition.target)
        {
            let (mut module, _) = unpack(&file, &contents.bytes).context(|| addition.attempt())?;
            module.file = file.into();
            found.push((name, module));
        }
    }
    Ok(found)
}

fn unpack(file: &str, bytes: &[u8]) -> io::Result<(Module, Vec<u8>)> {
    let compression = Compression::of(file).unwrap_or(Compression::None);
    let bytes = compression.decompress(bytes)?;
    let stem = file.split(".ko").next().unwrap_or(file);
    let module = Module::read(format!("{stem}.ko"), &bytes);
    Ok((
        module.ok_or_else(|| io::Error::other("it is not a kernel module"))?,
        bytes,
    ))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

fn cannot_pack(name: &str, why: &str) -> Failure {
    Failure::Because(format!("cannot pack the module {name}: {why}"))
}

/// A folder such as `/lib/modules/6.1.0-50-amd64`. Paths are from there.
#[derive(Default)]
struct Kernel {
    folder: PathBuf,
    /// By the module's name.
    files: BTreeMap<String, PathBuf>,
    /// The paths that the built-in modules would have had.
    built_in: Vec<PathBuf>,
    /// Their names and aliases.
    built_in_names: BTreeSet<String>,
    /// Each alias with its module's name, once one has been asked for.
    aliases: Option<Vec<(String, String)>>,
}

impl Kernel {
    fn open(folder: &Path) -> io::Result<Self> {
        let mut kernel = Self {
            folder: folder.to_owned(),
            ..Self::default()
        };
        if !sorted_names(folder)?
            .iter()
            .any(|name| name == "modules.order")
        {
            let why = "it is not a kernel's folder of modules, as it has no modules.order";
            return Err(io::Error::other(why));
        }
        kernel.list(Path::new(""))?;
        let paths = kernel.table("modules.builtin")?.unwrap_or_default();
        let details = kernel.table("modules.builtin.modinfo")?.unwrap_or_default();
        kernel.built_in = paths.lines().map(PathBuf::from).collect();
        let names = kernel.built_in.iter().filter_map(|path| name_at(path));
        let aliases = records(&details).filter(|(key, _)| key.ends_with(".alias"));
        kernel.built_in_names = names.chain(aliases.map(|(_, it)| canonical(it))).collect();
        Ok(kernel)
    }

    /// Follows no link to a folder, such as `build`. As with depmod, a module in `updates` wins.
    fn list(&mut self, folder: &Path) -> io::Result<()> {
        for entry in sorted_names(&self.folder.join(folder))? {
            let path = folder.join(entry);
            if let Some(name) = name_at(&path) {
                if !self.files.contains_key(&name) || path.starts_with("updates") {
                    self.files.insert(name, path);
                }
            } else if fs::symlink_metadata(self.folder.join(&path))?.is_dir() {
                self.list(&path)?;
            }
        }
        Ok(())
    }

    fn table(&self, name: &str) -> io::Result<Option<String>> {
        match fs::read(self.folder.join(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            bytes => Ok(Some(String::from_utf8_lossy(&bytes?).into())),
        }
    }

    /// The modules that a word of `--module` stands for. There are none if all are built in.
    fn select(&mut self, word: &str) -> Result<Vec<String>, Failure> {
        let (names, is_built_in) = if word.contains('/') {
            let folders = [Path::new(word), &Path::new("kernel").join(word)];
            let is_inside = |path: &PathBuf| folders.iter().any(|it| path.starts_with(it));
            let inside = self.files.iter().filter(|(_, path)| is_inside(path));
            let names = inside.map(|(name, _)| name.clone()).collect();
            (names, self.built_in.iter().any(is_inside))
        } else {
            let name = name_of(word).unwrap_or_else(|| canonical(word));
            (self.providers(&name)?, self.built_in_names.contains(&name))
        };
        if names.is_empty() && !is_built_in {
            let why = format!("{} has no such module or folder", self.folder.display());
            return Err(cannot_pack(word, &why));
        }
        Ok(names)
    }

    /// The module of that name, or else all with that alias.
    fn providers(&mut self, wish: &str) -> Result<Vec<String>, Failure> {
        if self.files.contains_key(wish) {
            return Ok(vec![wish.to_owned()]);
        }
        if self.files.is_empty()
            || self
                .built_in
                .iter()
                .any(|it| name_at(it).as_deref() == Some(wish))
        {
            return Ok(Vec::new());
        }
        if self.aliases.is_none() {
            self.aliases = Some(self.read_aliases()?);
        }
        let providers = self.aliases.iter().flatten();
        let providers =
            providers.filter(|(alias, name)| alias == wish && self.files.contains_key(name));
        Ok(providers.map(|(_, name)| name.clone()).collect())
    }

    /// depmod's table is made when a kernel is installed. One that is only unpacked has none.
    fn read_aliases(&self) -> Result<Vec<(String, String)>, Failure> {
        let mut aliases = Vec::new();
        if let Some(table) = (self.table("modules.alias")).context(|| cannot_read(&self.folder))? {
            let pairs = table
                .lines()
                .filter_map(|line| line.strip_prefix("alias ")?.rsplit_once(' '));
            aliases.extend(pairs.map(|(alias, name)| (canonical(alias), canonical(name))));
        } else {
            for (name, module, ()) in self.read_all(self.files.keys(), drop)? {
                aliases.extend(
                    module
                        .aliases
                        .into_iter()
                        .map(|alias| (alias, name.clone())),
                );
            }
        }
        Ok(aliases)
    }

    /// Unpacks on every processor. Gives each module's name, its details, and what `keep` makes of it.
    fn read_all<'a, Kept: Send>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
        keep: fn(Vec<u8>) -> Kept,
    ) -> Result<Vec<(String, Module, Kept)>, Failure> {
        let read = |&name: &&String| {
            let path = self.folder.join(&self.files[name]);
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            let unpacked = fs::read(&path).and_then(|bytes| unpack(&file, &bytes));
            let (module, bytes) = unpacked.context(|| cannot_read(&path))?;
            Ok((name.clone(), module, keep(bytes)))
        };
        let names: Vec<_> = names.into_iter().collect();
        let processors = thread::available_parallelism().map_or(1, NonZero::get);
        let shares = names.chunks(names.len().div_ceil(processors).max(1));
        thread::scope(|scope| {
            let start =
                |share| scope.spawn(move || <[_]>::iter(share).map(read).collect::<Vec<_>>());
            let workers: Vec<_> = shares.map(start).collect();
            let results = workers.into_iter().map(|worker| worker.join());
            results
                .flat_map(|it| it.unwrap_or_else(|cause| panic::resume_unwind(cause)))
                .collect()
        })
    }

    /// Packs those of its files that `/lib/firmware` has. A driver names the files of all its devices,
    /// and few machines have them all.
    fn add_firmware(
        &self,
        module: &Module,
        archive: &mut Archive,
        host: &mut Host,
    ) -> Result<(), Failure> {
        if self.folder.as_os_str().is_empty() {
            return Ok(());
        }
        for name in &module.firmware {
            for extension in ["", ".xz", ".zst"] {
                let file = Addition {
                    source: self
                        .folder
                        .join(format!("../../firmware/{name}{extension}")),
                    target: format!("lib/firmware/{name}{extension}").into(),
                };
                if host.follow(&file.source).is_file() && archive.file(&file.target).is_none() {
                    host.copy(&file, archive).context(|| file.attempt())?;
                }
            }
        }
        Ok(())
    }

    fn lacks_dependency(&self, name: &String, packed: &BTreeMap<String, Module>) -> Failure {
        let user = packed.iter().find(|(_, it)| it.dependencies.contains(name));
        let why = match self.files.is_empty() {
            true => format!(
                "it needs {name}; add that too, or name the kernel's folder with --modules-from"
            ),
            false => format!("it needs {name}, which is not in {}", self.folder.display()),
        };
        cannot_pack(user.map_or(name, |(user, _)| user), &why)
    }
}

fn name_at(path: &Path) -> Option<String> {
    name_of(path.file_name()?.to_str()?)
}
