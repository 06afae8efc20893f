//! Things where they are more than their fields: printed, and boxed inside collections.

use super::formats::as_extension;
use crate::abi::layout::THING_FIELDS;
use crate::check::tree::{Expression, ExpressionKind, Part, Thing, ThingId, Type};
use crate::ir::{Binary, Condition, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::regions;
use crate::lower::memory::shape;
use crate::lower::memory::targets::{is_nested, is_same_place};
use crate::runtime::{constant, routine};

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
                    template.push((constant!("first marker") + shape::tag(ty).0) as u8);
                }
            }
        }
        let arguments = [self.text(&template), self.code.word(fields.len() as i64)];
        let block = self.support_word(routine!("new thing"), &arguments);
        self.store_fields(block, 0, fields);
        block
    }

    /// Sets a field of a thing in a collection, within its box.
    pub fn set_in_thing(&mut self, thing: &Expression, fields: &[u32], value: &Expression) {
        if let Some((first, rest)) = as_extension(value)
            && is_nested(thing)
            && is_field_of(first, thing, fields)
            && !self.unit.summary.may_mutate(value)
        {
            return self.extend_in_thing(thing, fields, rest);
        }
        let target = self.target(thing, &[value]);
        let (operand, casts_hold) = self.value_to_store(value);
        let operand = self.unshare(operand);
        let is_boxed = target.is_nested();
        let holder = self.reach(target);
        let block = if is_boxed {
            holder.word()
        } else {
            // Nobody will see this thing again.
            self.code.word(0)
        };
        let (ty, words) = self.unit.shapes.field(thing.ty, fields);
        let is_there = self.code.compare_word(Condition::NotEqual, block, 0);
        let is_stored = self.code.binary(Binary::And, is_there, casts_hold);
        let exchange = |body: &mut Self| {
            let old = body.load_fields(block, words.start, ty);
            body.store_fields(block, words.start, &operand.words);
            old
        };
        let unwanted = self.either(is_stored, exchange, |_| operand.words.clone());
        self.release(ty, &unwanted);
        self.discard(holder);
    }

    /// Adds to the text in a field, which can then grow where it lies.
    fn extend_in_thing(&mut self, thing: &Expression, fields: &[u32], ending: &[Part]) {
        let target = self.target(thing, &[]);
        let scratch = self.in_scratch(ending);
        let holder = self.reach(target);
        let (block, (_, words)) = (holder.word(), self.unit.shapes.field(thing.ty, fields));
        let extend = |body: &mut Self| {
            let text = body.load_fields(block, words.start, Type::Text)[0];
            let longer = body.support(routine!("scratch after text"), &[text, scratch]);
            body.store_fields(block, words.start, &longer);
            Words::new()
        };
        let give_up = |body: &mut Self| {
            let unwanted = body.support(routine!("scratch as text"), &[scratch]);
            body.release(Type::Text, &unwanted);
            Words::new()
        };
        self.either(block, extend, give_up);
        self.discard(holder);
    }

    fn store_fields(&mut self, block: Value, first: usize, fields: &[Value]) {
        for (index, &field) in (first as i32..).zip(fields) {
            let offset = THING_FIELDS + index * 8;
            self.code
                .store(8, regions::BOXED_FIELDS, block, offset, field);
        }
    }

    /// Borrows the words of a boxed thing that make up one `ty`, from the `first` on.
    pub fn load_fields(&mut self, block: Value, first: usize, ty: Type) -> Words {
        let load = |(index, ty)| {
            self.code.load(
                ty,
                8,
                regions::BOXED_FIELDS,
                block,
                THING_FIELDS + index * 8,
            )
        };
        (first as i32..)
            .zip(self.unit.shapes.ir_types(ty))
            .map(load)
            .collect()
    }
}

fn is_field_of(read: &Expression, thing: &Expression, fields: &[u32]) -> bool {
    match (&read.kind, fields.split_last()) {
        (
            ExpressionKind::Field {
                thing: outer,
                field,
            },
            Some((last, before)),
        ) => field == last && is_field_of(outer, thing, before),
        (_, last) => last.is_none() && is_same_place(read, thing),
    }
}
