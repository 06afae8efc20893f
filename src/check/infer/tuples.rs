//! Tuples: their types, their literals, and taking one apart.
//!
//! A tuple is a thing that is made for a list of types when that is first met. Tuples of one type may
//! have nothing else to do with each other, so what their collections hold is followed for each by
//! itself, in the parts of its node.

use rustc_hash::FxHashMap;

use super::Checker;
use super::conversions::with_destination;
use super::definitions::MOST_FIELDS;
use crate::check::elements::{Node, UNKNOWABLE};
use crate::check::symbols::{Conduit, Field, Member, Thing};
use crate::check::tree::{
    Block, ExpressionKind, FunctionId, Place, Statement, StatementKind, ThingId, Type,
};
use crate::check::typed::{Destination, Slot, Trust, Typed};
use crate::check::wording::{counted, listed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name, TypeKind};
use crate::syntax::limits::TUPLE_PARTS;

const ORDINALS: [&str; TUPLE_PARTS] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
];

/// The things that are made for a list of types. A channel or a thread has one: what it brings.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Tuple,
    Channel,
    /// Of this function only, if there is one.
    Thread(Option<FunctionId>),
}

#[derive(Default)]
pub struct Tuples {
    ids: FxHashMap<(Form, Vec<Type>), ThingId>,
    /// In the order of their IDs, each with where it was first met.
    made: Vec<(Form, Vec<Type>, Span)>,
    /// Those of the pass before, whose answers may name any of them.
    earlier: Vec<(Form, Vec<Type>, Span)>,
    /// The parts of each literal, which are converted once its destination is known.
    literals: FxHashMap<Span, Vec<Typed>>,
}

impl Tuples {
    pub fn for_next_pass(&mut self) -> Tuples {
        Tuples {
            earlier: std::mem::take(&mut self.made),
            ..Tuples::default()
        }
    }

    pub fn form_of(&self, id: ThingId) -> Option<Form> {
        let mut all = self.ids.iter();
        all.find(|(_, known)| **known == id)
            .map(|((form, _), _)| *form)
    }

    /// Whether it is a literal with a part whose type a later pass may find.
    pub fn is_provisional(&self, value: &Typed) -> bool {
        let is_unknown = |part: &Typed| part.ty() == Type::Value && part.is_inferred();
        let parts = self.literals.get(&value.span);
        parts.is_some_and(|parts| parts.iter().any(is_unknown))
    }
}

impl Checker<'_> {
    /// Gives each tuple the ID that it had in the pass before. The definitions have done so for theirs.
    pub fn recall_tuples(&mut self) {
        for (form, parts, span) in std::mem::take(&mut self.tuples.earlier) {
            self.structural(form, parts, span);
        }
    }

    pub fn resolve_type(&mut self, source: &ast::Type) -> Option<Type> {
        if let TypeKind::Channel(item) = &source.kind {
            return self.channel_type(item, source.span);
        }
        let TypeKind::Tuple(parts) = &source.kind else {
            return self.resolver.resolve_type(source);
        };
        let parts: Vec<_> = parts.iter().map(|it| self.resolve_type(it)).collect();
        self.tuple_of(parts.into_iter().collect::<Option<_>>()?, source.span)
    }

    pub fn tuple_of(&mut self, parts: Vec<Type>, span: Span) -> Option<Type> {
        if let Some((message, help)) = self.fault_of(&parts) {
            self.report(Diagnostic::error(span, message).help(help));
            return None;
        }
        Some(self.structural(Form::Tuple, parts, span))
    }

    pub fn structural(&mut self, form: Form, parts: Vec<Type>, span: Span) -> Type {
        let key = (form, parts);
        if let Some(&id) = self.tuples.ids.get(&key) {
            return Type::Thing(id);
        }
        let (parts, item) = (&key.1[..], key.1[0]);
        let name = |text: &str| Name {
            text: text.into(),
            span,
        };
        let nouns = || listed(parts.iter().map(|&ty| self.words().a(ty)), "and");
        let (noun, fields) = match form {
            Form::Tuple => (format!("tuple of {}", nouns()), parts),
            Form::Channel => (
                format!("channel of {}", plural(&self.words().noun(item))),
                &[Type::File][..],
            ),
            Form::Thread(_) if item == Type::Void => ("thread".into(), &[Type::File][..]),
            Form::Thread(_) => (format!("thread that gives {}", nouns()), &[Type::File][..]),
        };
        let id = ThingId(self.resolver.symbols.things.len() as u32);
        let mut tuple = Thing::new(name(&noun), 0);
        tuple.is_tuple = form == Form::Tuple;
        tuple.conduit = (!tuple.is_tuple).then(|| Conduit {
            is_thread: form != Form::Channel,
            item: self.stated_slot(item),
        });
        // Only what crosses between threads has more parts than there are ordinals.
        for (index, (&ty, ordinal)) in (0..).zip(fields.iter().zip(ORDINALS.into_iter().cycle())) {
            tuple
                .members
                .insert(ordinal.into(), (span, Member::Field(index)));
            tuple.width += self.width_of(ty);
            tuple.collection_field = tuple
                .collection_field
                .or_else(|| self.collection_within(ty, &name(ordinal)));
            tuple.fields.push(Field {
                name: name(ordinal),
                slot: Slot {
                    ty,
                    trust: Trust::Stated,
                    node: None,
                },
                default: ExpressionKind::Empty.of(ty),
            });
        }
        self.resolver.symbols.things.push(tuple);
        self.tuples.made.push((form, key.1.clone(), span));
        self.tuples.ids.insert(key, id);
        Type::Thing(id)
    }

    fn fault_of(&self, parts: &[Type]) -> Option<(String, &'static str)> {
        if !(2..=TUPLE_PARTS).contains(&parts.len()) {
            let message = format!(
                "a tuple holds from 2 to {TUPLE_PARTS} values, not {}",
                parts.len()
            );
            return Some((message, "for any other number, use a thing or a list"));
        }
        if parts.contains(&Type::Timer) {
            return Some((
                "a tuple cannot hold a timer".into(),
                "pass the timer by itself",
            ));
        }
        let width: usize = parts.iter().map(|&ty| self.width_of(ty)).sum();
        let message = format!("this tuple has more than {MOST_FIELDS} fields in all");
        (width > MOST_FIELDS).then_some((message, "keep the repeated parts in a list"))
    }

    /// A part of the tuples in `node`.
    pub fn part_slot(&mut self, id: ThingId, node: Option<Node>, index: usize) -> Slot {
        let slot = self.thing(id).fields[index].slot;
        let node = node.unwrap_or(UNKNOWABLE);
        Slot {
            node: self.has_node(slot.ty).then(|| self.graph.part(node, index)),
            ..slot
        }
    }

    pub fn tuple_literal(&mut self, sources: &[ast::Expression], span: Span) -> Typed {
        let parts: Vec<_> = sources
            .iter()
            .map(|it| with_destination(self.value(it)))
            .collect();
        let node = self.graph.node();
        for (index, part) in parts.iter().enumerate() {
            if let Some(own) = part.node.filter(|_| self.has_node(part.ty())) {
                let slot = self.graph.part(node, index);
                self.graph.share(own, slot);
            }
        }
        let types = parts.iter().map(|it| (!it.is_broken()).then(|| it.ty()));
        let ty = types
            .collect::<Option<_>>()
            .and_then(|types| self.tuple_of(types, span));
        let fields = (0..).zip(parts.iter().map(|it| it.tree.clone())).collect();
        self.tuples.literals.insert(span, parts);
        let literal = ty.map_or(Typed::broken(span), |ty| {
            Typed::plain(ExpressionKind::Thing(fields).of(ty), span)
        });
        Typed {
            node: Some(node),
            ..literal
        }
    }

    /// A literal as a tuple of other types, with each part converted.
    pub fn converted_tuple(&mut self, literal: &Typed, id: ThingId) -> Option<Typed> {
        let count = self.thing(id).fields.len();
        let parts = self
            .tuples
            .literals
            .get(&literal.span)
            .filter(|it| it.len() == count)?
            .clone();
        let convert = |(index, part)| {
            let role = format!("the {} part", ORDINALS[index]);
            let slot = self.part_slot(id, literal.node, index);
            (
                index as u32,
                self.store(part, slot, Destination::Operand(&role)),
            )
        };
        let fields = parts.into_iter().enumerate().map(convert).collect();
        let converted = Typed::plain(
            ExpressionKind::Thing(fields).of(Type::Thing(id)),
            literal.span,
        );
        Some(Typed {
            node: literal.node,
            ..converted
        })
    }

    /// `Set TARGET and TARGET to TUPLE`: a temporary, and an assignment from it for each target.
    pub fn unpack(
        &mut self,
        targets: &[ast::Expression],
        source: &ast::Expression,
        span: Span,
        block: &mut Block,
    ) {
        let value = self.value(source);
        let tuple = self.tuple_to_unpack(&value, targets.len());
        let (node, variable) = (value.node, self.resolver.temporary(value.ty(), span));
        let kind = StatementKind::Declare {
            variable,
            value: value.tree,
        };
        block.push(Statement { span, kind });
        for (index, target) in targets.iter().enumerate() {
            if matches!(&target.kind, ast::ExpressionKind::Name(name) if &*name.text == "_") {
                continue;
            }
            let fields = vec![index as u32];
            let read = ExpressionKind::Read(Place { variable, fields });
            let part = match tuple {
                Some(id) => self.part_slot(id, node, index).typed(read, source.span),
                None => Typed::broken(source.span),
            };
            let first = block.len();
            let kind = self.assign_value(target, part, block);
            block.extend(kind.map(|kind| Statement { span, kind }));
            block[first..].iter_mut().for_each(|it| it.span = span);
        }
    }

    fn tuple_to_unpack(&mut self, value: &Typed, count: usize) -> Option<ThingId> {
        let tuple = self.resolver.symbols.tuple(value.ty());
        let found = tuple.map(|id| self.thing(id).fields.len());
        if value.is_broken() || found == Some(count) {
            return tuple;
        }
        let help = match found {
            Some(found) => format!(
                "name {}; `_` stands for one that is not wanted",
                counted(found, "place")
            ),
            None => "only a tuple is taken apart: several results, or `{one, other}`".into(),
        };
        let message = format!(
            "this sets {count} places from {}",
            self.words().described(value)
        );
        self.report(Diagnostic::error(value.span, message).help(help));
        None
    }
}

/// Of a type's noun, whose first word is the one that is counted.
fn plural(noun: &str) -> String {
    match noun.split_once(" of ") {
        Some((first, rest)) => format!("{first}s of {rest}"),
        None => format!("{noun}s"),
    }
}
