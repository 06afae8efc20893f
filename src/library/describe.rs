//! Turns a library's functions and things, as the checker has them, into the entries of its `.lib`.

use std::fmt::Write;

use crate::check::tree::{
    Export, Expression, ExpressionKind, Part, Program, PublishedThing, PublishedType, ThingField,
    ThingKind, Type,
};
use crate::source::Span;
use crate::syntax::ast::{
    self, Entry, EntryField, EntryParameter, EntryThing, EntryType, Initial, Name, TypeKind,
};
use crate::syntax::spelling;

#[derive(Clone, Copy)]
pub struct Describer<'a>(pub &'a Program);

fn name(text: &str, span: Span) -> Name {
    let text = text.into();
    Name { text, span }
}

impl Describer<'_> {
    pub fn entry(self, export: &Export) -> Entry {
        let function = &self.0.functions[export.function.0 as usize];
        let parameters = function.locals.iter().zip(&export.parameters);
        let parameters = parameters.map(|(local, ty)| EntryParameter {
            name: name(&local.name, local.span),
            ty: self.entry_type(ty),
            is_changeable: local.is_changeable,
        });
        let member = function.name.split_once("'s ");
        Entry {
            owner: member.map(|(owner, _)| name(owner, export.span)),
            name: name(member.map_or(&function.name, |(_, own)| own), export.span),
            parameters: parameters.collect(),
            result: export.result.as_ref().map(|it| self.entry_type(it)),
        }
    }

    pub fn thing(self, published: &PublishedThing) -> EntryThing {
        let (thing, span) = (&self.0.things[published.id.0 as usize], Span::default());
        let options = match &thing.kind {
            ThingKind::Choice(options) => &options[..],
            _ => &[],
        };
        let field = |(field, ty): (&ThingField, _)| EntryField {
            name: name(field.name.trim_matches('\''), span),
            ty: self.entry_type(ty),
            default: (self.default(&field.default), Initial::Default),
        };
        EntryThing {
            name: name(&thing.name, span),
            options: options.iter().map(|it| name(it, span)).collect(),
            fields: thing
                .fields
                .iter()
                .zip(&published.fields)
                .map(field)
                .collect(),
        }
    }

    fn entry_type(self, published: &PublishedType) -> EntryType {
        let within: Vec<_> = published
            .within
            .iter()
            .map(|it| self.entry_type(it))
            .collect();
        let kind = match published.ty {
            Type::Number => TypeKind::Number,
            Type::Float => TypeKind::Float,
            Type::Boolean => TypeKind::Boolean,
            Type::Text => TypeKind::Text,
            Type::Buffer => TypeKind::Buffer,
            Type::List => TypeKind::List,
            Type::Map => TypeKind::Map,
            Type::File => TypeKind::File,
            Type::Time => TypeKind::Time,
            Type::Timer => TypeKind::Timer,
            Type::Value | Type::Void => TypeKind::Value,
            Type::Thing(id) if within.is_empty() => {
                TypeKind::Named(self.0.things[id.0 as usize].name.as_str().into())
            }
            Type::Thing(_) => TypeKind::Tuple(within.iter().map(|part| part.ty.clone()).collect()),
        };
        let span = Span::default();
        EntryType {
            ty: ast::Type { span, kind },
            within,
        }
    }

    /// What follows a field's name.
    fn default(self, default: &Expression) -> String {
        match &default.kind {
            ExpressionKind::Empty => String::new(),
            ExpressionKind::FixedBuffer(size) => format!(" with size {}", self.literal(size)),
            _ => format!(" is {}", self.literal(default)),
        }
    }

    /// A literal that the checker would make the same of.
    fn literal(self, literal: &Expression) -> String {
        use ExpressionKind::*;
        let joined = |items: Vec<String>| items.join(", ");
        match (&literal.kind, literal.ty) {
            (Number(number), _) => number.to_string(),
            (Float(float), _) if float.fract() == 0.0 => format!("{float}.0"),
            (Float(float), _) => float.to_string(),
            (Boolean(truth), _) => truth.to_string(),
            (Text(bytes), _) => text_literal(bytes),
            (Convert(inner), _) => self.literal(inner),
            // A buffer starts as the printed form of one literal.
            (Format(parts), _) => match &parts[..] {
                [Part::Literal(bytes)] => text_literal(bytes),
                [Part::Hole(printed, _)] => self.literal(printed),
                _ => text_literal(b""),
            },
            (List(items), _) => format!(
                "[{}]",
                joined(items.iter().map(|it| self.literal(it)).collect())
            ),
            (Map(entries), _) => {
                let entry =
                    |(key, item): &_| format!("{}: {}", self.literal(key), self.literal(item));
                format!("{{{}}}", joined(entries.iter().map(entry).collect()))
            }
            (Thing(given), Type::Thing(id)) => {
                let thing = &self.0.things[id.0 as usize];
                let noun = spelling(&thing.name);
                match (&thing.kind, &given[0].1.kind) {
                    (ThingKind::Choice(options), &Number(index)) => {
                        format!("a {noun}'s {}", spelling(&options[index as usize]))
                    }
                    (ThingKind::Tuple, _) => {
                        format!(
                            "{{{}}}",
                            joined(given.iter().map(|it| self.literal(&it.1)).collect())
                        )
                    }
                    _ => {
                        let field = |(index, value): &(u32, _)| {
                            format!(
                                "{} {}",
                                thing.fields[*index as usize].name,
                                self.literal(value)
                            )
                        };
                        let fields: Vec<_> = given.iter().map(field).collect();
                        format!("{{a {noun} with {}}}", fields.join(" and "))
                    }
                }
            }
            _ => "nothing".into(),
        }
    }
}

fn text_literal(bytes: &[u8]) -> String {
    let mut written = String::from('"');
    for &byte in bytes {
        let _ = match byte {
            b'{' | b'}' => write!(written, "{0}{0}", byte as char),
            b'"' | b'\\' => write!(written, "\\{}", byte as char),
            b' '..=b'~' => write!(written, "{}", byte as char),
            _ => write!(written, "\\x{byte:02X}"),
        };
    }
    written + "\""
}
