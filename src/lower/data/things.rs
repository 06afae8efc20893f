//! Things where they are more than their fields: made, printed, and inside collections.

use crate::abi::Feature;
use crate::abi::layout::THING_FIELDS;
use crate::check::tree::{Expression, Thing, ThingId, ThingKind, Type};
use crate::ir::{Symbol, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::{Nesting, Operand};
use crate::lower::memory::{regions, shape};
use crate::runtime::{constant, routine};

/// A piece of how a thing prints.
pub enum Piece {
    Literal(Vec<u8>),
    /// The next of its flattened fields.
    Field(Type),
    /// The next of them, which is the index of one of this choice's options.
    Choice(ThingId),
}

pub fn pieces(things: &[Thing], thing: ThingId) -> Vec<Piece> {
    fn literal(pieces: &mut Vec<Piece>, text: &str) {
        match pieces.last_mut() {
            Some(Piece::Literal(bytes)) => bytes.extend(text.bytes()),
            _ => pieces.push(Piece::Literal(text.into())),
        }
    }
    fn add(pieces: &mut Vec<Piece>, things: &[Thing], thing: ThingId) {
        let Thing { kind, fields, .. } = &things[thing.0 as usize];
        let (open, close) = match kind {
            ThingKind::Record => ("{", "}"),
            ThingKind::Tuple => ("(", ")"),
            ThingKind::Choice(_) => return pieces.push(Piece::Choice(thing)),
        };
        for (index, field) in fields.iter().enumerate() {
            literal(pieces, if index == 0 { open } else { ", " });
            if *kind == ThingKind::Record {
                literal(pieces, &format!("{}: ", field.name));
            }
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
        literal(pieces, close);
    }
    let mut pieces = Vec::new();
    add(&mut pieces, things, thing);
    pieces
}

/// A choice's options, as `choices.vox` lays them out.
fn names_of(choice: &Thing) -> Vec<u8> {
    let ThingKind::Choice(options) = &choice.kind else {
        return Vec::new();
    };
    let ended = options
        .iter()
        .flat_map(|it| it.bytes().chain([constant!("end of option") as u8]));
    ended.chain([constant!("end of options") as u8]).collect()
}

impl Body<'_, '_> {
    pub fn option_names(&mut self, choice: ThingId) -> Value {
        let names = names_of(&self.unit.program.things[choice.0 as usize]);
        let data = self.unit.constant("options", Vec::new(), names);
        self.code.address(data)
    }

    /// A new thing, with its defaults in the fields that are not given. What it takes from a collection
    /// is copied no sooner than it would be by itself.
    pub fn thing(&mut self, ty: Type, given: &[(u32, Expression)]) -> Operand {
        let fields = self.unit.shapes.fields(ty);
        let (mut values, mut nesting) = (vec![None; fields.len()], Nesting::Fresh);
        for (index, value) in given {
            let mut operand = self.expression(value);
            if self.is_frozen_operand(&operand) {
                (operand, nesting) = (self.own(operand), Nesting::Element);
            } else {
                operand = self.unshare(operand);
            }
            values[*index as usize] = Some(operand.words);
        }
        let words = fields.iter().zip(values);
        let words = words
            .flat_map(|(field, value)| value.unwrap_or_else(|| self.made_default(&field.default)));
        Operand {
            nesting,
            ..Operand::fresh(ty, words.collect::<Words>())
        }
    }

    /// The constant that describes a thing to the runtime, as `things.vox` lays it out.
    pub fn shape(&mut self, thing: ThingId) -> Value {
        self.tag(Type::Thing(thing));
        let (mut template, mut counted, mut size) = (Vec::new(), Vec::new(), 0);
        for piece in pieces(&self.unit.program.things, thing) {
            match piece {
                Piece::Literal(bytes) => template.extend(bytes),
                Piece::Choice(choice) => {
                    self.use_feature(Feature::HeldChoices);
                    template.push((constant!("first marker") + constant!("choice mark")) as u8);
                    let own = || names_of(&self.unit.program.things[choice.0 as usize]);
                    template.extend(self.stored_options(choice).unwrap_or_else(own));
                    size += 8;
                }
                Piece::Field(Type::Value) => {
                    self.use_feature(Feature::ValueFields);
                    template.push((constant!("first marker") + constant!("value mark")) as u8);
                    counted.push((size + 8) * 16 + constant!("value mark"));
                    size += 16;
                }
                Piece::Field(ty) => {
                    self.tag(ty);
                    let (tag, _) = shape::tag(ty);
                    template.push((constant!("first marker") + tag) as u8);
                    counted.extend(self.unit.shapes.is_counted(ty).then_some(size * 16 + tag));
                    size += 8;
                }
            }
        }
        let count = counted.len();
        let words = [
            &counted[..],
            &[count as i64, size, 0, template.len() as i64],
        ]
        .concat();
        let data = self.unit.constant("shape", words, template);
        let offset = 8 * (count as i32 + 2);
        if let Some(inspection) = self.unit.inspections.last_mut() {
            inspection.things[thing.0 as usize].shape = Some((data, offset));
        }
        self.code.function.address(Symbol::Data(data), offset)
    }

    /// A block that takes over the fields' references.
    pub fn box_thing(&mut self, thing: ThingId, fields: &[Value]) -> Value {
        let shape = self.shape(thing);
        let block = self.support_word(routine!("new thing"), &[shape]);
        self.store_fields(block, THING_FIELDS, Type::Thing(thing), fields);
        block
    }

    /// Sets a field of a thing in a collection, where it lies.
    pub fn set_in_thing(&mut self, thing: &Expression, fields: &[u32], value: &Expression) {
        let target = self.target(thing, &[value]);
        let (operand, casts_hold) = self.value_to_store(value);
        let words = self.enclose(operand);
        let (ty, range) = self.unit.shapes.field(thing.ty, fields);
        let offset = 8 * range.start as i32;
        let give_up = |body: &mut Self| {
            body.release(ty, &words);
            Words::new()
        };
        let exchange = |body: &mut Self, address| {
            let old = body
                .unit
                .shapes
                .is_counted(ty)
                .then(|| body.load_fields(address, offset, ty));
            body.store_fields(address, offset, ty, &words);
            old.iter().for_each(|old| body.release(ty, old));
            Words::new()
        };
        let store = |body: &mut Self, slot| {
            let address = body.enter(slot);
            body.either(casts_hold, |body| exchange(body, address), give_up)
        };
        self.with_slot(target, store, give_up);
    }

    /// Writes the words that make up one `ty`.
    pub fn store_fields(&mut self, address: Value, offset: i32, ty: Type, words: &[Value]) {
        let placed = (offset..).step_by(8).zip(self.unit.shapes.leaves(ty));
        for ((offset, leaf), &word) in placed.zip(words) {
            self.code
                .store(8, regions::of_thing_field(leaf), address, offset, word);
        }
    }

    /// Borrows the words that make up one `ty`.
    pub fn load_fields(&mut self, address: Value, offset: i32, ty: Type) -> Words {
        let placed = (offset..).step_by(8).zip(self.unit.shapes.leaves(ty));
        let load = |(offset, leaf)| {
            let region = regions::of_thing_field(leaf);
            self.code
                .load(shape::ir_type(leaf), 8, region, address, offset)
        };
        placed.map(load).collect()
    }
}
