//! The names of things, and of their fields and members.

use super::Resolver;
use crate::check::symbols::{Member, Symbol, Thing};
use crate::check::tree::{FunctionId, ThingId, Type};
use crate::check::wording::{code, few, listed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name};
use crate::syntax::spelling;

impl Resolver<'_> {
    pub fn name_thing(&mut self, source: &ast::Thing) {
        if let Some(first) = self.own_thing(&source.name) {
            self.symbols.thing_mut(first).is_defined_twice = true;
            return self.require_not_a_thing(&source.name, "thing");
        }
        let id = ThingId(self.symbols.things.len() as u32);
        let module = self.modules.at(source.name.span);
        self.modules
            .define(module, &source.name.text, Symbol::Thing(id));
        self.symbols.things.push(Thing {
            options: source.options.clone(),
            manifest: source.members.clone(),
            ..Thing::new(source.name.clone(), self.position)
        });
    }

    /// The thing that the current item defines, unless an earlier one took the name.
    pub fn thing_defined_here(&self, name: &Name) -> Option<ThingId> {
        let id = self.own_thing(name)?;
        (self.symbols.thing(id).position == self.position).then_some(id)
    }

    pub fn is_thing(&self, name: &Name) -> bool {
        self.own_thing(name).is_some()
    }

    pub fn thing_named(&self, name: &Name) -> Option<ThingId> {
        self.modules.find(name, Symbol::thing)
    }

    /// The thing of this name in the file where the name is written; all open files count as one.
    fn own_thing(&self, name: &Name) -> Option<ThingId> {
        let owner = self.modules.owner(self.modules.at(name.span));
        let own = self
            .modules
            .definers(&name.text)
            .filter(|it| self.modules.owner(it.module) == owner);
        own.map(|it| it.symbol).find_map(Symbol::thing)
    }

    /// The first thing that has a field or member of this name.
    pub fn member_owner(&self, name: &str) -> Option<ThingId> {
        self.member_owners.get(name).copied()
    }

    /// Fields, members and the functions that take a thing first have one set of names.
    pub fn add_member(&mut self, id: ThingId, name: &Name, member: Member) {
        match member {
            Member::Option(_) => self
                .option_owners
                .entry(name.text.clone())
                .or_default()
                .push(id),
            _ => drop(self.member_owners.entry(name.text.clone()).or_insert(id)),
        }
        let Some(&(first, known)) = self.symbols.thing(id).members.get(&name.text) else {
            self.symbols
                .thing_mut(id)
                .members
                .insert(name.text.clone(), (name.span, member));
            return;
        };
        // Each is in another file, and `receiver` chooses between them.
        if let (Member::Receiver(_), Member::Receiver(_)) = (known, member) {
            return;
        }
        let (thing, quoted) = (self.words().a(Type::Thing(id)), code(&name.text));
        let diagnostic = Diagnostic::error(name.span, format!("{thing} already has {quoted}"))
            .related(first, "it is declared here");
        self.report(diagnostic.help(match member {
            Member::Receiver(_) => {
                "a function that takes a thing first is one of its members, so rename one"
            }
            Member::Field(_) | Member::Option(_) | Member::Declared(_) => "rename one of the two",
        }));
    }

    /// Reports each member that a thing declares and nothing defines.
    pub fn require_members(&mut self) {
        if self.is_incomplete {
            return;
        }
        for thing in &self.symbols.things {
            for name in &thing.manifest {
                if let Some((_, Member::Declared(None))) = thing.members.get(&name.text) {
                    let (owner, member) = (spelling(&thing.name.text), spelling(&name.text));
                    let message = format!("`{owner}` declares `{member}`, but nothing defines it");
                    let help = format!("define it below: `To do the {owner}'s {member}, with ...`");
                    self.diagnostics
                        .push(Diagnostic::error(name.span, message).help(help));
                }
            }
        }
    }

    /// A thing's name is taken throughout its file, or all open files. Whichever comes second is at fault.
    pub(super) fn require_not_a_thing(&mut self, name: &Name, kind: &str) {
        let Some(id) = self.own_thing(name) else {
            return;
        };
        let thing = self.symbols.thing(id);
        let (first, first_kind, second) = if thing.position <= self.position {
            (thing.name.span, "thing", name.span)
        } else {
            (name.span, kind, thing.name.span)
        };
        let message = format!("{} is already the name of a {first_kind}", code(&name.text));
        let diagnostic = Diagnostic::error(second, message).related(first, "it is defined here");
        self.report(
            diagnostic.help("nothing else may share a thing's name, so rename one of the two"),
        );
    }

    pub(super) fn require_defined(&mut self, id: ThingId, span: Span) -> bool {
        let thing = self.symbols.thing(id);
        let defined = thing.position <= self.position;
        if !defined {
            let message = format!("{} is used above its definition", code(&thing.name.text));
            let diagnostic =
                Diagnostic::error(span, message).related(thing.name.span, "it is defined here");
            self.report(diagnostic.help("move the definition above every use"));
        }
        defined
    }

    /// The function of this name that takes the thing first. What the thing's own module offers
    /// goes wherever the thing does.
    fn receiver(&mut self, id: ThingId, name: &Name) -> Option<FunctionId> {
        let takes_thing = |symbol: Symbol| {
            let function = symbol.function()?;
            let (_, first) = self.symbols.function(function).parameters.first()?;
            (first.ty == Type::Thing(id)).then_some(function)
        };
        let home = self.modules.at(self.symbols.thing(id).name.span);
        let at_home = || self.modules.defined_in(home, &name.text, takes_thing);
        let found = (self.modules.find(name, takes_thing))
            .or_else(|| at_home().filter(|_| self.modules.offers(home, &name.text)));
        if found.is_none() {
            let error = self.out_of_reach(name, |symbol| takes_thing(symbol).is_some());
            let message = format!("{} is private to another module", code(&name.text));
            self.report(error.unwrap_or(Diagnostic::error(name.span, message)));
        }
        found
    }

    /// Finds a member, or reports that there is none.
    pub fn member(&mut self, id: ThingId, name: &Name) -> Option<Member> {
        if !self.require_defined(id, name.span) {
            return None;
        }
        let thing = self.symbols.thing(id);
        if let Some(&(_, mut member)) = thing.members.get(&name.text) {
            if let Member::Receiver(_) = member {
                member = Member::Receiver(self.receiver(id, name)?);
            }
            match member {
                Member::Field(_) if self.symbols.thing(id).is_tuple => {}
                Member::Field(index) => self.note_reference(name.span, Symbol::Field(id, index)),
                Member::Option(index) => self.note_reference(name.span, Symbol::Option(id, index)),
                Member::Declared(Some(function)) | Member::Receiver(function) => {
                    self.note_reference(name.span, Symbol::Function(function))
                }
                Member::Declared(None) => {}
            }
            return Some(member);
        }
        if thing.is_defined_twice || self.is_incomplete {
            return None;
        }
        let help = match self
            .symbols
            .nearest(&name.text, thing.members.keys().map(|name| &**name))
        {
            Some(meant) => format!("did you mean {}?", code(meant)),
            None if thing.kind.is_some() => {
                "a function has no parts; it is called as `NAME of ARGUMENT`".into()
            }
            None => {
                let names = thing
                    .fields
                    .iter()
                    .map(|field| &field.name)
                    .filter(|_| thing.has_named_fields())
                    .chain(&thing.options)
                    .chain(&thing.manifest);
                format!(
                    "it has {}",
                    listed(few(names.map(|name| code(&name.text))), "and")
                )
            }
        };
        let message = format!(
            "{} has no {}",
            self.words().a(Type::Thing(id)),
            code(&name.text)
        );
        let mut diagnostic = Diagnostic::error(name.span, message);
        if !thing.is_tuple {
            diagnostic = diagnostic.related(thing.name.span, "it is defined here");
        }
        self.report(diagnostic.help(help));
        None
    }
}
