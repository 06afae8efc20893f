//! Things where they are more than their fields: printed, and boxed inside collections.

use super::body::Body;
use super::builder::Words;
use super::{regions, shape, unit};
use crate::check::tree::{Thing, ThingId, Type};
use crate::ir::Value;
use crate::runtime::layout::THING_FIELDS;

/// A piece of how a thing prints.
pub enum Piece {
    Literal(Vec<u8>),
    /// The next of its flattened fields.
    Field(Type),
}

pub fn pieces(things: &[Thing], thing: ThingId) -> Vec<Piece> {
    fn literal(pieces: &mut Vec<Piece>, text: &str) {
        match pieces.last_mut() {
            Some(Piece::Literal(bytes)) => bytes.extend(text.bytes()),
            _ => pieces.push(Piece::Literal(text.into())),
        }
    }
    fn add(pieces: &mut Vec<Piece>, things: &[Thing], thing: ThingId) {
        for (index, field) in things[thing.0 as usize].fields.iter().enumerate() {
            literal(
                pieces,
                &format!("{}{}: ", if index == 0 { "{" } else { ", " }, field.name),
            );
            match field.ty {
                Type::Thing(inner) => add(pieces, things, inner),
                Type::Text | Type::Buffer => {
                    literal(pieces, "\"");
                    pieces.push(Piece::Field(field.ty));
                    literal(pieces, "\"");
                }
                ty => pieces.push(Piece::Field(ty)),
            }
        }
        literal(pieces, "}");
    }
    let mut pieces = Vec::new();
    add(&mut pieces, things, thing);
    pieces
}

impl Body<'_, '_> {
    /// A block that takes over the fields' references; `things.vox` describes it.
    pub fn box_thing(&mut self, thing: ThingId, fields: &[Value]) -> Value {
        let mut template = Vec::new();
        for piece in pieces(&self.unit.program.things, thing) {
            match piece {
                Piece::Literal(bytes) => template.extend(bytes),
                Piece::Field(ty) => {
                    self.tag(ty);
                    template.push(
                        (unit::number("first marker") + unit::number(shape::tag(ty).0)) as u8,
                    );
                }
            }
        }
        let arguments = [self.text(&template), self.code.word(fields.len() as i64)];
        let block = self.support_word("new thing", &arguments);
        for (index, &field) in (0..).zip(fields) {
            self.code.store(
                8,
                regions::BOXED_FIELDS,
                block,
                THING_FIELDS + index * 8,
                field,
            );
        }
        block
    }

    /// The fields of a boxed thing, borrowed.
    pub fn unbox_thing(&mut self, ty: Type, block: Value) -> Words {
        let load = |(index, ty)| {
            self.code.load(
                ty,
                8,
                regions::BOXED_FIELDS,
                block,
                THING_FIELDS + index * 8,
            )
        };
        (0..).zip(self.unit.shapes.ir_types(ty)).map(load).collect()
    }
}
