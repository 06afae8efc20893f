//! Lists: making them, reading from them and storing into them. Maps share how an item is read.
//!
//! Where an item's type is not `Value`, the checker has proven the collection uniform, and no tag is
//! read or compared.

use crate::runtime::{constant, routine};
use smallvec::smallvec;

use crate::abi::layout;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::ir::{self, Binary, Condition, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::{Hold, Nesting, Operand};
use crate::lower::memory::regions;
use crate::lower::memory::shape;

/// From this length up, a list of constants is smaller as data than as stores.
const SHORTEST_COPIED_LIST: usize = 4;

impl Body<'_, '_> {
    /// The tag and the contents that a collection is to own.
    pub fn item(&mut self, operand: Operand) -> [Value; 2] {
        let ty = operand.ty;
        let words = self.enclose(operand);
        match ty {
            Type::Value => [words[0], words[1]],
            Type::Thing(thing) => [self.tag(ty), self.box_thing(thing, &words)],
            _ => [self.tag(ty), self.as_bits(words[0])],
        }
    }

    pub fn evaluate_item(&mut self, expression: &Expression) -> [Value; 2] {
        let operand = self.expression(expression);
        self.item(operand)
    }

    pub fn list(&mut self, items: &[Expression]) -> Operand {
        let Some(first) = items.first() else {
            return self.empty(Type::List);
        };
        let count = self.code.word(items.len() as i64);
        let constants: Option<Vec<i64>> = items.iter().map(constant_bits).collect();
        if let Some(words) = constants.filter(|words| words.len() >= SHORTEST_COPIED_LIST) {
            let data = self.unit.constant("list", words, Vec::new());
            let arguments = [self.tag(first.ty), self.code.address(data), count];
            return Operand::fresh(Type::List, self.support(routine!("list from"), &arguments));
        }
        let [tag, contents] = self.evaluate_item(first);
        let list = self.support_word(routine!("blank list"), &[tag, count]);
        let storage = self.header(list, layout::STORAGE);
        self.code.store(8, regions::ELEMENTS, storage, 0, contents);
        for (offset, item) in (1..).zip(&items[1..]) {
            let [own_tag, contents] = self.evaluate_item(item);
            self.code
                .store(8, regions::ELEMENTS, storage, offset * 8, contents);
            if own_tag != tag {
                let offset = self.code.word(offset.into());
                self.support(routine!("set tag"), &[list, offset, own_tag]);
            }
        }
        Operand::fresh(Type::List, &[list][..])
    }

    /// Whether an offset, counted from 0, is that of one of a block's elements or bytes.
    pub fn is_within(&mut self, block: Value, offset: Value) -> Value {
        let length = self.header(block, layout::USED);
        self.code.compare(Condition::Below, offset, length)
    }

    pub fn offset(&mut self, index: &Expression) -> Value {
        let index = self.scalar(index);
        self.code.binary_word(Binary::Add, index, -1)
    }

    fn slot_at(&mut self, list: Value, offset: Value) -> Value {
        let storage = self.header(list, layout::STORAGE);
        let distance = self.code.binary_word(Binary::ShiftLeft, offset, 3);
        self.code.binary(Binary::Add, storage, distance)
    }

    /// The offset is within the list.
    pub fn element_at(&mut self, list: Value, offset: Value, ty: Type) -> Operand {
        let slot = self.slot_at(list, offset);
        let contents = self
            .code
            .load(shape::ir_type(ty), 8, regions::ELEMENTS, slot, 0);
        self.borrowed_item(ty, contents, |body| {
            body.support_word(routine!("tag at"), &[list, offset])
        })
    }

    pub fn borrowed_item(
        &mut self,
        ty: Type,
        contents: Value,
        tag: impl FnOnce(&mut Self) -> Value,
    ) -> Operand {
        let words = match ty {
            Type::Value => [tag(self), contents].into(),
            Type::Thing(_) => self.load_fields(contents, 0, ty),
            _ => smallvec![contents],
        };
        Operand {
            ty,
            words,
            hold: Hold::Volatile,
            nesting: Nesting::Element,
        }
    }

    /// Lowers an `Element`, `Last` or `Key`, converting what it finds to `wanted`.
    pub fn look_up(&mut self, read: &Expression, wanted: Type) -> Operand {
        let (collection, place, is_there, reason) = match &read.kind {
            ExpressionKind::Key { map, key } => {
                let map = self.expression_before(map, [&**key]);
                let entry = self.inspect(key, |body, key| body.find_entry(map.word(), key));
                (map, entry, entry, constant!("no such key"))
            }
            ExpressionKind::Element { index, list } => {
                let offset = self.offset(index);
                let list = self.expression(list);
                let is_there = self.is_within(list.word(), offset);
                (list, offset, is_there, constant!("no such position"))
            }
            ExpressionKind::Last(list) => {
                let list = self.expression(list);
                let length = self.header(list.word(), layout::USED);
                let offset = self.code.binary_word(Binary::Add, length, -1);
                (list, offset, length, constant!("no such position"))
            }
            _ => return self.expression(read),
        };
        // What is converted is new, and so are a thing's defaults. All else can be borrowed.
        let is_owned = wanted != read.ty || matches!(wanted, Type::Thing(_));
        let found = |body: &mut Self| {
            let item = match collection.ty {
                Type::Map => body.entry_item(collection.word(), place, read.ty),
                _ => body.element_at(collection.word(), place, read.ty),
            };
            let item = body.convert(item, wanted);
            if is_owned {
                body.own(item).words
            } else {
                item.words
            }
        };
        let words = self.guarded(is_there, reason, found, |body| body.missing_item(wanted));
        let hold = if is_owned {
            Hold::Owned
        } else {
            Hold::Volatile
        };
        self.outliving(
            Operand {
                ty: wanted,
                words,
                hold,
                nesting: Nesting::Element,
            },
            collection,
        )
    }

    fn missing_item(&mut self, ty: Type) -> Words {
        match ty {
            Type::Value => [self.tag(Type::Number), self.code.word(0)].into(),
            Type::List | Type::Map => {
                let header = self.unit.zeroed("empty collection", layout::HEADER_SIZE);
                smallvec![self.code.address(header)]
            }
            _ => self.empty(ty).words,
        }
    }

    pub fn append(&mut self, item: &Expression, list: &Expression) {
        let [tag, contents] = self.evaluate_item(item);
        let list = self.target(list, &[]);
        let list = self.reach(list);
        let routine = if item.ty == Type::Value {
            routine!("append tagged")
        } else {
            routine!("append uniform")
        };
        self.support(routine, &[list.word(), tag, contents]);
        self.discard(list);
    }

    pub fn set_element(&mut self, index: &Expression, list: &Expression, item: &Expression) {
        let offset = self.offset(index);
        let list = self.target(list, &[item]);
        let (operand, casts_hold) = self.value_to_store(item);
        let is_counted = self.unit.shapes.is_counted(item.ty) || matches!(item.ty, Type::Thing(_));
        let word = operand.word();
        let tagged = is_counted.then(|| self.item(operand));
        let list = self.reach(list);

        let store = |body: &mut Self| {
            match tagged {
                Some([tag, contents]) if item.ty == Type::Value => {
                    body.support(
                        routine!("replace tagged"),
                        &[list.word(), offset, tag, contents],
                    );
                }
                Some([tag, contents]) => {
                    let slot = body.slot_at(list.word(), offset);
                    let old = body
                        .code
                        .load(ir::Type::Word, 8, regions::ELEMENTS, slot, 0);
                    body.code.store(8, regions::ELEMENTS, slot, 0, contents);
                    body.support(routine!("release tagged"), &[tag, old]);
                }
                None => {
                    let slot = body.slot_at(list.word(), offset);
                    body.code.store(8, regions::ELEMENTS, slot, 0, word);
                }
            }
            Words::new()
        };
        let give_up = |body: &mut Self| {
            tagged.map_or_else(Words::new, |item| {
                body.support(routine!("release tagged"), &item)
            })
        };
        let checked_store = |body: &mut Self| {
            let is_there = body.is_within(list.word(), offset);
            body.guarded(is_there, constant!("no such position"), store, give_up)
        };
        self.either(casts_hold, checked_store, give_up);
        self.discard(list);
    }
}

fn constant_bits(expression: &Expression) -> Option<i64> {
    match expression.kind {
        ExpressionKind::Number(number) => Some(number),
        ExpressionKind::Float(float) => Some(float.to_bits() as i64),
        ExpressionKind::Boolean(truth) => Some(truth.into()),
        _ => None,
    }
}
