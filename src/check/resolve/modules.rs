//! The top-level names of all of a program's modules, and which of them each module can see.
//!
//! A file with no `Offer` is *open*. The open files are one program: they have their variables and
//! things in common, and see each other's definitions and all that any of them sees. A file with an `Offer`
//! is *sealed*: it gives only the names that it offers, and sees only what it asks to see.
//!
//! Where several modules have a name, the [nearest](Distance) wins, and a tie is a clash. A name
//! that clashes is not found, like one that is private; [`Modules::explain`] then says why.

use std::mem::take;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::check::symbols::{BindingId, Symbol};
use crate::source::Span;
use crate::syntax::ast::{self, Access, Name};
use crate::syntax::unqualified;

/// An index into [`ast::Program::modules`].
pub type ModuleId = usize;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    Own,
    /// In a file that the user sees itself.
    Seen,
    /// In an open file, or in a file that an open file sees.
    Common,
    Library,
}

#[derive(Clone, Copy)]
pub struct Definition {
    pub module: ModuleId,
    pub symbol: Symbol,
    /// The module does not define it, but offers what it sees.
    is_passed_on: bool,
}

struct Nearest {
    found: Definition,
    distance: Distance,
    /// Another that is as near.
    rival: Option<Definition>,
}

impl Nearest {
    fn sole(&self) -> Option<Symbol> {
        self.rival.is_none().then_some(self.found.symbol)
    }
}

/// Why a name that some module has is not found.
pub enum Obstacle {
    Clash([Definition; 2]),
    Private(Definition),
    Unseen(Definition),
    /// It is qualified with a module that has no such name.
    Absent(ModuleId),
}

#[derive(Default)]
pub struct Modules {
    modules: Vec<Module>,
    /// Where each file starts, in order. What lies between them, as the entries of `vox repl` do, is the first's.
    starts: Vec<(u32, ModuleId)>,
    definitions: FxHashMap<Rc<str>, SmallVec<[Definition; 1]>>,
}

struct Module {
    source: Rc<ast::Module>,
    /// `None` if it offers everything.
    offered: Option<FxHashSet<Rc<str>>>,
    sees: FxHashSet<ModuleId>,
    /// The sealed modules that see it.
    sealed_seers: Vec<ModuleId>,
    /// It is open, or an open file sees it.
    is_common: bool,
    /// It is open, or sees an open file.
    sees_common: bool,
}

impl Modules {
    pub fn new(sources: &[Rc<ast::Module>]) -> Self {
        let is_open = |id: ModuleId| matches!(sources[id].access, Access::Open);
        let open = (0..sources.len()).filter(|&id| is_open(id));
        let seen_by_open = open.flat_map(|id| &sources[id].sees);
        let seen_by_open: FxHashSet<_> = seen_by_open.map(|seen| seen.module).collect();
        let mut sealed_seers = vec![Vec::new(); sources.len()];
        for (id, source) in sources.iter().enumerate().filter(|it| !is_open(it.0)) {
            (source.sees.iter()).for_each(|seen| sealed_seers[seen.module].push(id));
        }
        let module = |(id, source): (ModuleId, &Rc<ast::Module>)| Module {
            sealed_seers: take(&mut sealed_seers[id]),
            source: source.clone(),
            offered: (source.offers()).map(|all| all.iter().map(|it| it.text.clone()).collect()),
            sees: source.sees.iter().map(|seen| seen.module).collect(),
            is_common: is_open(id) || seen_by_open.contains(&id),
            sees_common: is_open(id) || source.sees.iter().any(|seen| is_open(seen.module)),
        };
        let files = (sources.iter().zip(0..)).filter(|it| !matches!(it.0.access, Access::Library));
        Modules {
            modules: sources.iter().enumerate().map(module).collect(),
            starts: (files.flat_map(|(it, id)| [(it.span.start, id), (it.span.end + 1, 0)]))
                .collect(),
            definitions: FxHashMap::default(),
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &ast::Module> {
        self.modules.iter().map(|module| &*module.source)
    }

    pub fn get(&self, id: ModuleId) -> &ast::Module {
        &self.modules[id].source
    }

    /// Makes the rest of a `.lib` a part of the library that is seen there. These come in order.
    pub fn add_interface(&mut self, seen: Span, header: Span) -> ModuleId {
        let library = self
            .all()
            .position(|module| module.span == seen)
            .unwrap_or(0);
        self.starts.push((header.start, library));
        library
    }

    /// The file that holds a span.
    pub fn at(&self, span: Span) -> ModuleId {
        let after = self.starts.partition_point(|it| it.0 <= span.start);
        after.checked_sub(1).map_or(0, |index| self.starts[index].1)
    }

    pub fn is_sealed(&self, id: ModuleId) -> bool {
        self.modules.get(id).is_some_and(|it| it.offered.is_some())
    }

    /// Whose variables and things a module's are: its own, or with `None`, those of all open files.
    pub fn owner(&self, id: ModuleId) -> Option<ModuleId> {
        let module = self.modules.get(id)?;
        (!matches!(module.source.access, Access::Open)).then_some(id)
    }

    /// Whether other modules may use a name that this one defines.
    pub fn offers(&self, id: ModuleId, name: &str) -> bool {
        let offered = self.modules.get(id).and_then(|it| it.offered.as_ref());
        offered.is_none_or(|offered| offered.contains(name))
    }

    /// A module that sees this one and offers the name passes it on, unless it has its own.
    pub fn define(&mut self, module: ModuleId, name: &Rc<str>, symbol: Symbol) {
        let mut definitions = self.definitions.remove(name).unwrap_or_default();
        definitions.retain(|it| it.module != module || !it.is_passed_on);
        let mut pending = vec![module];
        while let Some(next) = pending.pop() {
            let is_passed_on = next != module;
            let has_one =
                |it: &Definition| it.module == next && (!it.is_passed_on || it.symbol == symbol);
            if is_passed_on && definitions.iter().any(has_one) {
                continue;
            }
            definitions.push(Definition {
                module: next,
                symbol,
                is_passed_on,
            });
            let giver = self.modules.get(next).filter(|_| self.offers(next, name));
            let seers = giver.into_iter().flat_map(|giver| &giver.sealed_seers);
            pending.extend(seers.filter(|&&seer| seer != module && self.offers(seer, name)));
        }
        self.definitions.insert(name.clone(), definitions);
    }

    /// Whether a module offers this very symbol under a name.
    pub fn gives(&self, module: ModuleId, name: &str, symbol: Symbol) -> bool {
        let mut own = self.definitions(name).filter(|it| it.module == module);
        self.offers(module, name) && own.any(|it| it.symbol == symbol)
    }

    /// Whether a module defines a name, or passes it on.
    pub fn has(&self, module: ModuleId, name: &str) -> bool {
        self.definitions(name).any(|it| it.module == module)
    }

    /// The first of the things that a module defines or passes on under a name.
    pub fn symbol_of(&self, module: ModuleId, name: &str) -> Option<Symbol> {
        let own = self.definitions(name).find(|it| it.module == module);
        own.map(|it| it.symbol)
    }

    /// Every definition of a name, whoever can see it.
    fn definitions(&self, name: &str) -> impl Iterator<Item = Definition> {
        self.definitions.get(name).into_iter().flatten().copied()
    }

    /// Those of them that are not just passed on.
    pub fn definers(&self, name: &str) -> impl Iterator<Item = Definition> {
        self.definitions(name).filter(|it| !it.is_passed_on)
    }

    /// What a module itself defines under a name, among the symbols that `pick` takes.
    pub fn defined_in<T>(
        &self,
        module: ModuleId,
        name: &str,
        pick: impl Fn(Symbol) -> Option<T>,
    ) -> Option<T> {
        let own = self.definers(name).filter(|it| it.module == module);
        own.map(|it| it.symbol).find_map(pick)
    }

    /// What a name stands for where it is written, among the symbols that `pick` takes.
    pub fn find<T>(&self, name: &Name, pick: impl Fn(Symbol) -> Option<T>) -> Option<T> {
        pick(
            self.nearest(name, |symbol| pick(symbol).is_some())?
                .sole()?,
        )
    }

    /// The top-level variable that a name stands for, unless a nearer module has a function so called.
    pub fn variable(&self, name: &Name) -> Option<BindingId> {
        let variable = self.nearest(name, |symbol| symbol.variable().is_some())?;
        let function = self.nearest(name, |symbol| symbol.function().is_some());
        let wins = function.is_none_or(|function| variable.distance <= function.distance);
        variable.sole().filter(|_| wins)?.variable()
    }

    /// The names that can be written bare at a place, of the symbols that are `wanted`.
    pub fn names_at(
        &self,
        at: Span,
        wanted: impl Fn(Symbol) -> bool,
    ) -> impl Iterator<Item = &str> {
        let user = self.at(at);
        let visible = self.definitions.iter().filter(move |(name, definitions)| {
            let is_visible = |it: &Definition| self.distance(user, name, *it).is_some();
            definitions
                .iter()
                .any(|it| wanted(it.symbol) && is_visible(it))
        });
        visible.map(|(name, _)| &**name)
    }

    /// The top-level variables that functions can name.
    pub fn variables(&self) -> impl Iterator<Item = BindingId> {
        let all = self.definitions.values().flatten();
        all.filter_map(|it| it.symbol.variable())
    }

    /// The names that a module gives to others.
    pub fn names_of(&self, module: ModuleId) -> impl Iterator<Item = &str> {
        let names = self.definitions.keys().map(|name| &**name);
        names.filter(move |name| self.has(module, name) && self.offers(module, name))
    }

    /// What the file that holds `at` calls a module, if it sees it.
    pub fn name_for(&self, at: Span, module: ModuleId) -> Option<&Name> {
        let mut sees = self.modules.get(self.at(at))?.source.sees.iter();
        sees.find(|seen| seen.module == module).map(|it| &it.name)
    }

    /// The modules that the file which holds `at` calls by a name.
    pub fn called(&self, at: Span, name: &str) -> impl Iterator<Item = ModuleId> {
        let user = self.modules.get(self.at(at));
        let sees = user.into_iter().flat_map(|user| &user.source.sees);
        (sees.filter(move |seen| *seen.name.text == *name)).map(|seen| seen.module)
    }

    /// Why [`Self::find`] found nothing, if that has to do with modules.
    pub fn explain(&self, name: &Name, wanted: impl Fn(Symbol) -> bool) -> Option<Obstacle> {
        if let Some(Nearest { found, rival, .. }) = self.nearest(name, &wanted) {
            return rival.map(|rival| Obstacle::Clash([found, rival]));
        }
        let (qualifier, bare) = unqualified(&name.text);
        let named = qualifier.and_then(|qualifier| self.called(name.span, qualifier).next());
        let may_be_meant =
            |it: &Definition| wanted(it.symbol) && named.is_none_or(|named| named == it.module);
        let user = self.modules.get(self.at(name.span))?;
        let mut hidden = self.definitions(bare).filter(may_be_meant);
        let hidden = hidden.find_map(|it| match self.offers(it.module, bare) {
            true => Some(Obstacle::Unseen(it)),
            false => (user.sees.contains(&it.module)).then_some(Obstacle::Private(it)),
        });
        hidden.or(named.map(Obstacle::Absent))
    }

    fn nearest(&self, name: &Name, wanted: impl Fn(Symbol) -> bool) -> Option<Nearest> {
        let (qualifier, bare) = unqualified(&name.text);
        let definitions = self.definitions.get(bare)?;
        let user = self.at(name.span);
        let is_named =
            |module| qualifier.is_none_or(|it| self.called(name.span, it).any(|id| id == module));
        let candidates = (definitions.iter())
            .filter(|it| wanted(it.symbol) && is_named(it.module))
            .filter_map(|&it| Some((self.distance(user, bare, it)?, it)));
        let (least, found) = candidates.clone().min_by_key(|it| it.0)?;
        let is_rival = |&(distance, it): &(_, Definition)| {
            distance == least && least != Distance::Own && it.symbol != found.symbol
        };
        Some(Nearest {
            found,
            distance: least,
            rival: candidates.clone().find(is_rival).map(|it| it.1),
        })
    }

    fn distance(&self, user: ModuleId, name: &str, definition: Definition) -> Option<Distance> {
        let Definition {
            module,
            symbol,
            is_passed_on,
        } = definition;
        if user == module {
            return (!is_passed_on).then_some(Distance::Own);
        }
        let (user, owner) = (self.modules.get(user)?, self.modules.get(module)?);
        let is_seen = user.sees.contains(&module);
        if !self.offers(module, name) || !(is_seen || user.sees_common && owner.is_common) {
            return None;
        }
        let shares_variables = user.offered.is_none() && matches!(symbol, Symbol::Variable(_));
        Some(match owner.source.access {
            Access::Library => Distance::Library,
            Access::Open if shares_variables => Distance::Own,
            Access::Open | Access::Sealed(_) if is_seen => Distance::Seen,
            Access::Open | Access::Sealed(_) => Distance::Common,
        })
    }
}
