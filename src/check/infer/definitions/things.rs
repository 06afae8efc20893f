//! Things: their definitions, and their fields and members.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::check::infer::Checker;
use crate::check::tree::{self, Expression, ExpressionKind, FunctionId, ThingId, Type};
use crate::check::typed::{Slot, Typed};
use crate::check::wording::{code, few, listed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Initial, Name};
use crate::syntax::spelling;

/// Each field is a variable of its own in generated code.
const MOST_FIELDS: usize = 4096;

pub struct Thing {
    pub name: Name,
    /// The index of its definition among the top-level items.
    position: usize,
    pub fields: Vec<Field>,
    pub manifest: Vec<Name>,
    pub members: FxHashMap<Rc<str>, (Span, Member)>,
    /// A list, map or buffer within it, at any depth.
    pub collection_field: Option<Name>,
    /// How many fields it has, with those of the things within it.
    width: usize,
    /// It is defined twice, so a member that is missing may be in the other definition.
    disputed: bool,
}

pub struct Field {
    pub name: Name,
    pub slot: Slot,
    default: Expression,
}

/// What a name after `'s` can be.
#[derive(Clone, Copy)]
pub enum Member {
    Field(u32),
    /// An entry of the manifest, and its definition once that is seen.
    Declared(Option<FunctionId>),
    /// An ordinary function whose first parameter is the thing.
    Receiver(FunctionId),
}

impl Thing {
    pub fn has(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    pub fn tree(&self) -> tree::Thing {
        let field = |field: &Field| tree::ThingField {
            name: spelling(&field.name.text),
            ty: field.slot.ty,
            default: field.default.clone(),
        };
        tree::Thing {
            name: self.name.text.to_string(),
            fields: self.fields.iter().map(field).collect(),
        }
    }
}

impl Checker<'_> {
    pub fn thing(&self, id: ThingId) -> &Thing {
        &self.things[id.0 as usize]
    }

    pub fn thing_mut(&mut self, id: ThingId) -> &mut Thing {
        &mut self.things[id.0 as usize]
    }

    pub fn name_thing(&mut self, source: &ast::Thing) {
        if let Some(&first) = self.thing_names.get(&source.name.text) {
            self.thing_mut(first).disputed = true;
            return self.require_not_a_thing(&source.name, "thing");
        }
        let id = ThingId(self.things.len() as u32);
        self.thing_names.insert(source.name.text.clone(), id);
        self.things.push(Thing {
            name: source.name.clone(),
            position: self.position,
            fields: Vec::new(),
            manifest: source.members.clone(),
            members: FxHashMap::default(),
            collection_field: None,
            width: 0,
            disputed: false,
        });
    }

    pub fn define_thing(&mut self, source: &ast::Thing) {
        let id = self.thing_names[&source.name.text];
        if self.thing(id).position != self.position {
            return;
        }
        if source.fields.is_empty() {
            let message = format!("{} needs at least one field", code(&source.name.text));
            let help = "add one that holds data, such as `a number called x`";
            self.report(Diagnostic::error(source.name.span, message).help(help));
        }
        for declaration in &source.fields {
            let field = self.field(id, declaration);
            let (within, width) = match field.slot.ty {
                Type::List | Type::Map | Type::Buffer => (Some(field.name.clone()), 1),
                Type::Thing(inner) => (
                    self.thing(inner).collection_field.clone(),
                    self.thing(inner).width,
                ),
                _ => (None, 1),
            };
            let index = self.thing(id).fields.len() as u32;
            self.add_member(id, &field.name, Member::Field(index));
            let thing = self.thing_mut(id);
            thing.collection_field = thing.collection_field.take().or(within);
            thing.width += width;
            thing.fields.push(field);
        }
        if self.thing(id).width > MOST_FIELDS {
            self.thing_mut(id).width = 1;
            let message = format!(
                "{} has more than {MOST_FIELDS} fields in all",
                code(&source.name.text)
            );
            let help =
                "the fields of each thing within it count too; keep the repeated parts in a list";
            self.report(Diagnostic::error(source.name.span, message).help(help));
        }
        for name in &source.members {
            self.add_member(id, name, Member::Declared(None));
        }
    }

    fn field(&mut self, owner: ThingId, source: &ast::Declaration) -> Field {
        let name = source.name.clone();
        let slot = match self.resolve_type(&source.ty) {
            Some(ty @ (Type::File | Type::Timer | Type::Value)) => {
                let message = format!("a field cannot be {}", self.a(ty));
                let help =
                    "a field is a number, float, boolean, time, text, list, map, buffer or thing";
                self.refuse(Diagnostic::error(source.ty.span, message).help(help))
                    .slot()
            }
            Some(ty) if ty == Type::Thing(owner) => {
                let message = format!("{} cannot contain itself", self.a(ty));
                let help = "it would have no end; a list field can hold any number of them";
                self.refuse(Diagnostic::error(source.ty.span, message).help(help))
                    .slot()
            }
            Some(ty) => self.stated_slot(ty),
            None => Slot::BROKEN,
        };
        let default = match &source.initial {
            Initial::Value(value) | Initial::Capacity(value) if !is_literal(value) => {
                let help = "to work one out, write a function that makes the thing";
                let diagnostic =
                    Diagnostic::error(value.span, "a field's default must be a literal");
                self.refuse(diagnostic.help(help)).tree
            }
            Initial::Value(value) => {
                let value = self.value(value);
                self.initial_value(value, slot, &name)
            }
            Initial::Capacity(size) => self.fixed_buffer(size),
            Initial::Default => ExpressionKind::Empty.of(slot.ty),
        };
        Field {
            name,
            slot,
            default,
        }
    }

    /// Fields, members and the functions that take a thing first have one set of names.
    pub fn add_member(&mut self, id: ThingId, name: &Name, member: Member) {
        self.member_owners.entry(name.text.clone()).or_insert(id);
        let Some(&(first, _)) = self.thing(id).members.get(&name.text) else {
            self.thing_mut(id)
                .members
                .insert(name.text.clone(), (name.span, member));
            return;
        };
        let (thing, quoted) = (self.a(Type::Thing(id)), code(&name.text));
        let diagnostic = Diagnostic::error(name.span, format!("{thing} already has {quoted}"))
            .related(first, "it is declared here");
        self.report(diagnostic.help(match member {
            Member::Receiver(_) => {
                "a function that takes a thing first is one of its members, so rename one"
            }
            Member::Field(_) | Member::Declared(_) => "rename one of the two",
        }));
    }

    pub fn require_members(&mut self) {
        for thing in &self.things {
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

    /// A thing's name is taken throughout the program. Whichever comes second is at fault.
    pub fn require_not_a_thing(&mut self, name: &Name, kind: &str) {
        let Some(&id) = self.thing_names.get(&name.text) else {
            return;
        };
        let thing = self.thing(id);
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

    pub fn require_defined(&mut self, id: ThingId, span: Span) -> bool {
        let thing = self.thing(id);
        let defined = thing.position <= self.position;
        if !defined {
            let message = format!("{} is used above its definition", code(&thing.name.text));
            let diagnostic =
                Diagnostic::error(span, message).related(thing.name.span, "it is defined here");
            self.report(diagnostic.help("move the definition above every use"));
        }
        defined
    }

    /// Finds a member, or reports that there is none.
    pub fn member(&mut self, id: ThingId, name: &Name) -> Option<Member> {
        if !self.require_defined(id, name.span) {
            return None;
        }
        let thing = self.thing(id);
        if let Some(&(_, member)) = thing.members.get(&name.text) {
            return Some(member);
        }
        if thing.disputed {
            return None;
        }
        let help = match self.nearest(&name.text, thing.members.keys().map(|name| &**name)) {
            Some(meant) => format!("did you mean {}?", code(meant)),
            None => {
                let names = thing
                    .fields
                    .iter()
                    .map(|field| &field.name)
                    .chain(&thing.manifest);
                format!(
                    "it has {}",
                    listed(few(names.map(|name| code(&name.text))), "and")
                )
            }
        };
        let message = format!("{} has no {}", self.a(Type::Thing(id)), code(&name.text));
        let diagnostic =
            Diagnostic::error(name.span, message).related(thing.name.span, "it is defined here");
        self.report(diagnostic.help(help));
        None
    }

    pub fn thing_member(
        &mut self,
        id: ThingId,
        owner: Typed,
        source: &ast::Possessive,
        span: Span,
    ) -> Typed {
        let name = &source.member;
        let diagnostic = match (self.member(id, name), source.arguments.first()) {
            (Some(Member::Field(index)), None) => {
                return self.read_field(id, owner.tree, index, span);
            }
            (Some(Member::Field(_)), Some(extra)) => {
                let message = format!("{} is a field, so it takes no arguments", code(&name.text));
                Some(
                    Diagnostic::error(extra.span, message)
                        .help("put braces round the field if these words belong to something else"),
                )
            }
            (Some(Member::Declared(Some(function)) | Member::Receiver(function)), _) => {
                let first = self.functions[function.0 as usize].parameters.first();
                if first.is_some_and(|(_, slot)| slot.ty == Type::Thing(id)) {
                    return self.call_function(function, span, Some(owner), &source.arguments);
                }
                let (thing, member) = (self.a(Type::Thing(id)), spelling(&name.text));
                let message = format!("`{member}` makes {thing}, and does not take one");
                let help = format!("call it on the type: `{thing}'s {member} with ...`");
                Some(Diagnostic::error(name.span, message).help(help))
            }
            (Some(Member::Declared(None)) | None, _) => None,
        };
        self.diagnostics.extend(diagnostic);
        self.discard(&source.arguments);
        Typed::broken(span)
    }

    pub fn read_field(&self, id: ThingId, owner: Expression, field: u32, span: Span) -> Typed {
        let kind = match owner.kind {
            ExpressionKind::Read(mut place) => {
                place.fields.push(field);
                ExpressionKind::Read(place)
            }
            _ => {
                let thing = Box::new(owner);
                ExpressionKind::Field { thing, field }
            }
        };
        self.thing(id).fields[field as usize].slot.typed(kind, span)
    }
}

fn is_literal(source: &ast::Expression) -> bool {
    use ast::ExpressionKind::{Boolean, Float, Invalid, List, Map, Nothing, Number, Text};
    match &source.kind {
        Number(_) | Float(_) | Boolean(_) | Nothing | Text(_) | Invalid => true,
        List(items) => items.iter().all(is_literal),
        Map(entries) => entries
            .iter()
            .all(|(key, item)| is_literal(key) && is_literal(item)),
        _ => false,
    }
}
