//! Finds every use of a name, in every program that can reach it.
//!
//! Each program has its own definitions, so uses are matched across programs by where they are written.
//! A file with no `Offer` may mean another definition in each program that sees it. Those then go together.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::names::Occurrence;
use super::{File, Location, Program, Workspace};
use crate::check::index::{DefinitionId, DefinitionKind};
use crate::source::STANDARD_FOLDER;

/// The uses of one name.
#[derive(Default)]
pub struct Uses {
    /// By their roots.
    pub programs: BTreeMap<PathBuf, Rc<Program>>,
    /// By their files and offsets.
    places: BTreeMap<(PathBuf, usize), Use>,
}

struct Use {
    root: PathBuf,
    name: Occurrence,
}

impl Uses {
    /// In order, each with whether it is a definition.
    pub fn all(&self) -> impl Iterator<Item = (File<'_>, Range<usize>, bool)> {
        self.places.iter().filter_map(|((file, _), it)| {
            let file = self.programs[&it.root].file(file)?;
            Some((file, it.name.range.clone(), it.name.is_definition))
        })
    }

    fn add(&mut self, root: &Path, file: File, name: &Occurrence) {
        let place = (file.identity().to_owned(), name.range.start);
        self.places.entry(place).or_insert_with(|| Use {
            root: root.to_owned(),
            name: name.clone(),
        });
    }

    /// Adds the other uses of whatever is used at a known place, until there are no more.
    fn spread(&mut self) {
        let mut known = 0;
        while known < self.places.len() {
            known = self.places.len();
            for (root, program) in self.programs.clone() {
                let meant = |(file, offset): &(PathBuf, _)| {
                    Some(program.file(file)?.name_at(*offset)?.definition)
                };
                let wanted: BTreeSet<DefinitionId> = self.places.keys().filter_map(meant).collect();
                for file in program.files().filter(|_| !wanted.is_empty()) {
                    let names = file
                        .names()
                        .iter()
                        .filter(|it| wanted.contains(&it.definition));
                    names.for_each(|name| self.add(&root, file, name));
                }
            }
        }
    }
}

impl Workspace<'_> {
    pub fn references(&self, file: &Path, offset: usize, with_definition: bool) -> Vec<Location> {
        let uses = self.uses(file, offset);
        let wanted = uses.all().filter(|it| with_definition || !it.2);
        wanted
            .map(|(file, range, _)| file.location(range))
            .collect()
    }

    /// It reads the disk afresh, as not every editor says when a file changes.
    pub(super) fn uses(&self, file: &Path, offset: usize) -> Uses {
        self.forget_disk();
        let mut uses = Uses::default();
        let is_local = self.ask(file, |file| {
            let (name, root) = (file.name_at(offset)?, file.program.root().identity());
            uses.programs.insert(root.to_owned(), self.program(root));
            uses.add(root, file, name);
            Some(file.program.is_local(name.definition))
        });
        uses.spread();
        let mut searched = BTreeSet::new();
        while is_local == Some(false)
            && let Some((file, _)) = uses
                .places
                .keys()
                .find(|it| !searched.contains(&it.0))
                .cloned()
        {
            let own = (!file.starts_with(STANDARD_FOLDER)).then(|| file.clone());
            for root in self.seers(&file).into_iter().chain(own) {
                uses.programs
                    .entry(root)
                    .or_insert_with_key(|it| self.analyse(it).into());
            }
            searched.insert(file);
            uses.spread();
        }
        uses
    }
}

impl Program {
    /// Whether it is a function's own variable or parameter.
    fn is_local(&self, id: DefinitionId) -> bool {
        let definition = self.definition(id);
        let file = self.file_at(definition.span);
        definition.kind != DefinitionKind::Function
            && file.is_some_and(|it| it.function_at(it.range(definition.span).start).is_some())
    }
}
