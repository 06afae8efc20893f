//! Packs the loader and the libraries of each program in the archive.
//!
//! The search is glibc's loader's, done on the sysroot, so nothing is run and any machine's programs
//! will do. A library that the archive already has, where the loader will find it, is left as it is.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use vox::initramfs::archive::Archive;
use vox::initramfs::paths;
use vox::initramfs::programs::{Linkage, cached_paths};

use super::files::{Addition, Host};
use crate::cli::failure::{Context, Failure};

const CACHE: &[u8] = b"/etc/ld.so.cache";

/// Gives the machine that the archive is for, as an ELF header has it.
pub fn add(archive: &mut Archive, host: &mut Host, added: &[Addition]) -> Result<u16, Failure> {
    let init = Addition {
        source: "init".into(),
        target: b"init".into(),
    };
    let mut objects = Vec::<(&Addition, Linkage)>::new();
    for addition in [&init].into_iter().chain(added) {
        let Some(file) = archive.file(&addition.target) else {
            continue;
        };
        let Some(linkage) = Linkage::read(&file.bytes) else {
            continue;
        };
        if (objects.first()).is_none_or(|(_, init)| linkage.runs_on(init.machine)) {
            objects.push((addition, linkage));
        } else if file.permissions & 0o100 != 0 {
            // Without that permission it may be firmware.
            let why = "it was built for another machine than --target";
            return Err(io::Error::other(why)).context(|| addition.attempt());
        }
    }
    let machine = objects.first().map_or(0, |(_, init)| init.machine);
    let mut search = Search {
        cache: fs::read(host.follow(&host.in_sysroot(CACHE))).unwrap_or_default(),
        reached: HashSet::new(),
        archive,
        host,
    };
    // A library that some program loads is searched from there, with that program's help.
    objects.sort_by_key(|(_, linkage)| linkage.loader.is_none());
    for (addition, linkage) in objects {
        if !search.reached.contains(&addition.target) {
            (search.satisfy(addition, linkage)).context(|| addition.attempt())?;
        }
    }
    Ok(machine)
}

struct Search<'a> {
    archive: &'a mut Archive,
    host: &'a mut Host,
    cache: Vec<u8>,
    /// The libraries that have been found, by their paths in the archive.
    reached: HashSet<Vec<u8>>,
}

impl Search<'_> {
    /// Walks what it needs breadth first, since a name that is loaded is not looked for again.
    fn satisfy(&mut self, first: &Addition, linkage: Linkage) -> io::Result<()> {
        let mut loaded = HashSet::new();
        if let Some(path) = &linkage.loader {
            let found = self.find(&[self.absolute(path.as_bytes())], linkage.machine)?;
            let (_, loader) = found.ok_or_else(|| self.missing(path))?;
            loaded.extend(loader.soname);
        }
        let is_program = linkage.loader.is_some();
        let first = Addition {
            source: first.source.canonicalize().unwrap_or(first.source.clone()),
            target: first.target.clone(),
        };
        let mut queue = VecDeque::from([(first, linkage, Vec::new())]);
        while let Some((object, linkage, inherited)) = queue.pop_front() {
            let rpath = [self.folders(&object, &linkage.rpath), inherited].concat();
            let folders = match linkage.runpath.is_empty() {
                true => rpath.clone(),
                false => self.folders(&object, &linkage.runpath),
            };
            for name in &linkage.libraries {
                if !loaded.insert(name.clone()) {
                    continue;
                }
                match self.find_library(name, &folders, &linkage)? {
                    Some((library, needs)) => queue.push_back((library, needs, rpath.clone())),
                    // A plug-in may count on its program to have loaded it.
                    None if !is_program && self.archive.has_named(name.as_bytes()) => {}
                    None => return Err(self.missing(name)),
                }
            }
        }
        Ok(())
    }

    fn find_library(
        &mut self,
        name: &str,
        own_folders: &[Addition],
        user: &Linkage,
    ) -> io::Result<Option<(Addition, Linkage)>> {
        if name.contains('/') {
            return self.find(&[self.absolute(name.as_bytes())], user.machine);
        }
        for folder in own_folders {
            if let Some(found) = self.find(&[inside(folder, name)], user.machine)? {
                return Ok(Some(found));
            }
        }
        let defaults = user.default_folders();
        let cached = cached_paths(&self.cache, name).into_iter();
        let usual = (defaults.iter()).map(|it| inside(&self.absolute(it.as_bytes()), name));
        let places: Vec<_> = cached.map(|it| self.absolute(it)).chain(usual).collect();
        let found = self.find(&places, user.machine)?;
        if let Some((library, _)) = &found
            && !(defaults.iter()).any(|it| it.as_bytes() == paths::split(&library.target).0)
            && self.archive.file(CACHE).is_none()
        {
            self.host.copy(&self.absolute(CACHE), self.archive)?;
        }
        Ok(found)
    }

    /// The first of these that is in the archive, or else the first that can be put there.
    fn find(
        &mut self,
        places: &[Addition],
        machine: u16,
    ) -> io::Result<Option<(Addition, Linkage)>> {
        let suitable = |place: &Addition, bytes: &[u8]| {
            let linkage = Linkage::read(bytes).filter(|linkage| linkage.machine == machine);
            Some((place.clone(), linkage?))
        };
        let packed = |place| suitable(place, &self.archive.file(&place.target)?.bytes);
        let mut found = places.iter().find_map(packed);
        if found.is_none() {
            let read = |place| suitable(place, &fs::read(self.host.follow(&place.source)).ok()?);
            found = places.iter().find_map(read);
            if let Some((place, _)) = &found {
                self.host.copy(place, self.archive)?;
            }
        }
        let path = (found.as_ref()).and_then(|(place, _)| self.archive.resolve(&place.target).ok());
        self.reached.extend(path);
        Ok(found)
    }

    /// The same path in the sysroot and in the archive.
    fn absolute(&self, path: &[u8]) -> Addition {
        Addition {
            source: self.host.in_sysroot(path),
            target: path.into(),
        }
    }

    /// `$ORIGIN` is the folder of the object, which is not the same here as in the archive.
    fn folders(&self, object: &Addition, search_path: &[String]) -> Vec<Addition> {
        let origin = Addition {
            source: object
                .source
                .parent()
                .map_or(PathBuf::new(), Path::to_owned),
            target: paths::split(&object.target).0.into(),
        };
        let place = |folder: &String| match folder.strip_prefix("$ORIGIN") {
            Some(rest) => inside(&origin, rest.trim_start_matches('/')),
            None => self.absolute(folder.as_bytes()),
        };
        search_path.iter().map(place).collect()
    }

    fn missing(&self, name: &str) -> io::Error {
        io::Error::other(format!(
            "it needs {name}, which is not under {}; name its root with --sysroot, or pack that file with --add",
            self.host.sysroot.display()
        ))
    }
}

fn inside(folder: &Addition, name: &str) -> Addition {
    Addition {
        source: folder.source.join(name),
        target: paths::join(&folder.target, name.as_bytes()),
    }
}
