//! What lists and maps hold: where an item lies, and reading it from there.

use smallvec::smallvec;

use crate::abi::layout;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::ir::{self, Binary, Condition, Regions, Unary, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::{Hold, Nesting, Operand};
use crate::lower::memory::{regions, shape};
use crate::runtime::{constant, routine};

/// Where an item's contents lie. A thing's fields lie there too, but in a map the slot holds its box.
#[derive(Clone, Copy)]
pub struct Slot {
    pub address: Value,
    pub holder: Holder,
    pub ty: Type,
}

#[derive(Clone, Copy)]
pub enum Holder {
    List {
        list: Value,
        offset: Value,
    },
    Entry(Value),
    /// A thing in a collection. A `Value`'s tag lies in the word before.
    Thing,
}

impl Slot {
    pub fn region(self) -> Regions {
        match self.holder {
            Holder::List { .. } => regions::of_element(self.ty),
            Holder::Entry(_) => Regions::CONTENTS,
            Holder::Thing => regions::of_thing_field(self.ty),
        }
    }
}

impl Body<'_, '_> {
    /// Works out what a collection is to own.
    pub fn enclosed(&mut self, item: &Expression) -> Words {
        let operand = self.expression(item);
        self.enclose(operand)
    }

    /// An item as a tag and one word of contents, which for a thing is a box.
    pub fn tagged(&mut self, ty: Type, words: &[Value]) -> [Value; 2] {
        match ty {
            Type::Value => [words[0], words[1]],
            Type::Thing(thing) => [self.tag(ty), self.box_thing(thing, words)],
            _ => [self.tag(ty), self.as_bits(words[0])],
        }
    }

    pub fn slot_contents(&mut self, slot: Slot) -> Value {
        self.code
            .load(ir::Type::Word, 8, slot.region(), slot.address, 0)
    }

    pub fn slot_tag(&mut self, slot: Slot) -> Value {
        match (slot.ty, slot.holder) {
            (Type::Value, Holder::List { list, offset }) => {
                self.support_word(routine!("tag at"), &[list, offset])
            }
            (Type::Value, Holder::Entry(entry)) => self.entry_tag(entry),
            (Type::Value, Holder::Thing) => {
                self.code
                    .load(ir::Type::Word, 8, slot.region(), slot.address, -8)
            }
            (ty, _) => self.code.word(shape::tag(ty).0),
        }
    }

    /// Borrows the item, or the field of it at the end of a path.
    pub fn load_item(&mut self, slot: Slot, path: &[u32]) -> Operand {
        let (ty, range) = self.unit.shapes.field(slot.ty, path);
        let offset = 8 * range.start as i32;
        let words = match (slot.ty, slot.holder) {
            (Type::Value, _) => [self.slot_tag(slot), self.slot_contents(slot)].into(),
            (Type::Thing(_), Holder::Entry(_)) => {
                let boxed = self.slot_contents(slot);
                self.load_fields(boxed, layout::THING_FIELDS + offset, ty)
            }
            (Type::Thing(_), _) => self.load_fields(slot.address, offset, ty),
            // The runtime stores an entry's contents as a word.
            (Type::Float, Holder::Entry(_)) => {
                let bits = self.slot_contents(slot);
                smallvec![self.code.unary(Unary::FloatFromBits, bits, ir::Type::Float)]
            }
            _ => smallvec![
                self.code
                    .load(shape::ir_type(ty), 8, slot.region(), slot.address, 0)
            ],
        };
        Operand {
            ty,
            words,
            hold: Hold::Volatile,
            nesting: Nesting::Element,
        }
    }

    /// Lowers an `Element`, `Last` or `Key`, and takes the field at the end of `path` from what it finds,
    /// or else converts that to `wanted`.
    pub fn look_up(&mut self, read: &Expression, path: &[u32], wanted: Type) -> Operand {
        let (collection, place, is_there, reason) = match &read.kind {
            ExpressionKind::Key { map, key } => {
                let map = self.expression_before(map, [&**key]);
                let entry = self.look_up_key(map.word(), key);
                (map, entry, entry, constant!("no such key"))
            }
            ExpressionKind::Element { index, list } => {
                let offset = self.offset(index);
                let list = self.glance(list);
                let is_there = self.is_within(list.word(), offset);
                (list, offset, is_there, constant!("no such position"))
            }
            ExpressionKind::Last(list) => {
                let list = self.glance(list);
                let length = self.header(list.word(), layout::USED);
                let offset = self.code.binary_word(Binary::Add, length, -1);
                (list, offset, length, constant!("no such position"))
            }
            _ => return self.expression(read),
        };
        let default = self.default_of(read.ty, path, wanted);
        let is_converted = path.is_empty() && wanted != read.ty;
        let is_unwrapped = read.ty == Type::Value && matches!(wanted, Type::List | Type::Map);
        // What is converted is new, and so are some defaults. All else can be borrowed.
        let is_owned = is_converted && !is_unwrapped || !self.is_constant_default(&default);
        let missing = |body: &mut Self| match is_owned {
            true => body.made_default(&default),
            false => body.constant_default(&default),
        };
        let found = |body: &mut Self| {
            let slot = match collection.ty {
                Type::Map => body.entry_slot(place, read.ty),
                _ => body.element_slot(collection.word(), place, read.ty),
            };
            let item = body.load_item(slot, path);
            if is_unwrapped {
                let fits = body.holds(&item, wanted);
                return body.guarded(
                    fits,
                    constant!("wrong type"),
                    |_| smallvec![item.word()],
                    missing,
                );
            }
            let item = body.convert_item(item, wanted);
            if is_owned {
                body.own(item).words
            } else {
                item.words
            }
        };
        let item = Operand {
            ty: wanted,
            words: self.guarded(is_there, reason, found, missing),
            hold: if is_owned {
                Hold::Owned
            } else {
                Hold::Volatile
            },
            nesting: Nesting::Element,
        };
        self.outliving(item, collection)
    }

    /// Whether a `Value` holds this type now.
    pub fn holds(&mut self, value: &Operand, ty: Type) -> Value {
        self.code
            .compare_word(Condition::Equal, value.words[0], shape::tag(ty).0)
    }

    /// An item that is read as a number usually is one, and then needs no call.
    fn convert_item(&mut self, item: Operand, wanted: Type) -> Operand {
        if (item.ty, wanted) != (Type::Value, Type::Number) {
            return self.convert(item, wanted);
        }
        let is_number = self.holds(&item, wanted);
        let cast = |body: &mut Self| body.convert(item.clone(), wanted).words;
        Operand::fresh(
            wanted,
            self.either(is_number, |_| smallvec![item.word()], cast),
        )
    }

    /// What a read gives when there is no item.
    fn default_of(&self, mut ty: Type, path: &[u32], wanted: Type) -> Expression {
        let mut default = absent(wanted);
        for &step in path {
            if let Type::Thing(thing) = ty {
                let field = &self.unit.program.things[thing.0 as usize].fields[step as usize];
                let given = match &default.kind {
                    ExpressionKind::Thing(given) => given.iter().find(|it| it.0 == step),
                    _ => None,
                };
                (ty, default) = (field.ty, given.map_or(&field.default, |it| &it.1).clone());
            }
        }
        default
    }

    fn is_constant_default(&self, default: &Expression) -> bool {
        match (&default.kind, default.ty) {
            (ExpressionKind::Empty, Type::Thing(thing)) => {
                let mut fields = self.unit.program.things[thing.0 as usize].fields.iter();
                fields.all(|field| self.is_constant_default(&field.default))
            }
            (ExpressionKind::Empty, ty) => !matches!(ty, Type::Buffer | Type::File),
            (ExpressionKind::Text(_), _) => true,
            (ExpressionKind::Convert(held), Type::Value) => !self.unit.shapes.is_counted(held.ty),
            (_, ty) => !self.unit.shapes.is_counted(ty),
        }
    }

    fn constant_default(&mut self, default: &Expression) -> Words {
        match (&default.kind, default.ty) {
            (ExpressionKind::Empty, Type::Thing(thing)) => {
                let fields = self.unit.program.things[thing.0 as usize].fields.iter();
                fields
                    .flat_map(|field| self.constant_default(&field.default))
                    .collect()
            }
            (ExpressionKind::Empty, Type::List) => smallvec![self.empty_collection()],
            (ExpressionKind::Empty, Type::Map) => self.support(routine!("no map"), &[]),
            _ => self.made_default(default),
        }
    }

    /// A constant that is an empty list.
    pub fn empty_collection(&mut self) -> Value {
        let header = self.unit.zeroed("empty collection", layout::HEADER_SIZE);
        self.code.address(header)
    }

    /// A default that cannot be made is no failure of the sentence that needs it.
    pub fn made_default(&mut self, default: &Expression) -> Words {
        self.unfailing(|body| {
            let operand = body.expression(default);
            body.own(operand).words
        })
    }
}

/// What stands for an item that is not there. As a `Value` that is the number 0, though a field of
/// that type starts as `nothing`.
pub fn absent(ty: Type) -> Expression {
    match ty {
        Type::Value => {
            ExpressionKind::Convert(Box::new(ExpressionKind::Number(0).of(Type::Number))).of(ty)
        }
        _ => ExpressionKind::Empty.of(ty),
    }
}
