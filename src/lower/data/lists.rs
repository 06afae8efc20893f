//! Lists: making them and storing into them. `runtime/collections/storage.vox` has their layout.
//!
//! Where an item's type is not `Value`, the checker has proven the list uniform, and no tag is read
//! or compared.

use super::items::{Holder, Slot};
use crate::abi::layout;
use crate::check::tree::{Expression, ExpressionKind, ThingId, Type};
use crate::ir::{Binary, Condition, Regions, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::memory::ownership::Operand;
use crate::lower::memory::regions;
use crate::runtime::{constant, routine};

/// From this length up, a list of constants is smaller as data than as stores.
const SHORTEST_COPIED_LIST: usize = 4;

impl Body<'_, '_> {
    pub fn list(&mut self, items: &[Expression]) -> Operand {
        let Some(ty) = items.first().map(|first| first.ty) else {
            return self.empty(Type::List);
        };
        let constants: Option<Vec<i64>> = items.iter().map(constant_bits).collect();
        if let Some(words) = constants.filter(|words| words.len() >= SHORTEST_COPIED_LIST) {
            let data = self.unit.constant("list", words, Vec::new());
            let count = self.code.word(items.len() as i64);
            let arguments = [self.tag(ty), self.code.address(data), count];
            return Operand::fresh(Type::List, self.support(routine!("list from"), &arguments));
        }
        let (count, width) = (items.len() as i32, self.element_width(ty) as i32);
        let mut made = None;
        for (offset, item) in (0..).zip(items) {
            let words = self.enclosed(item);
            let (_, storage) = *made.get_or_insert_with(|| self.blank_list(ty, count.into()));
            self.store_element(storage, offset * width, ty, &words);
            if ty == Type::Value {
                let tag_offset = count * 9 - 1 - offset;
                self.code
                    .store(1, regions::BYTES, storage, tag_offset, words[0]);
            }
        }
        Operand::fresh(Type::List, Words::from_iter(made.map(|(list, _)| list)))
    }

    /// A list whose elements are about to be written, and its storage.
    fn blank_list(&mut self, ty: Type, count: i64) -> (Value, Value) {
        let length = self.code.word(count);
        let (kind, place_size) = match ty {
            Type::Thing(thing) => {
                let shape = self.shape(thing);
                let list = self.support_word(routine!("blank things"), &[shape, length]);
                return (list, self.header(list, layout::STORAGE));
            }
            Type::Value => {
                self.use_feature(routine!("blank mixed list"));
                (self.code.word(constant!("mixed kind")), 9)
            }
            _ => (self.tag(ty), 8),
        };
        let header = constant!("list header size");
        if header + count * place_size > constant!("largest list block") {
            let list = self.support_word(routine!("blank list"), &[kind, length]);
            return (list, self.header(list, layout::STORAGE));
        }
        let size = self.code.word(header + count * place_size);
        let list = self.support_word(routine!("short list"), &[size, kind, length]);
        (list, self.code.binary_word(Binary::Add, list, header))
    }

    /// Writes all of an element but a `Value`'s tag.
    fn store_element(&mut self, address: Value, offset: i32, ty: Type, words: &[Value]) {
        match ty {
            Type::Thing(_) => self.store_fields(address, offset, ty, words),
            _ => self.code.store(
                8,
                regions::of_element(ty),
                address,
                offset,
                words[words.len() - 1],
            ),
        }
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

    fn element_width(&self, ty: Type) -> i64 {
        match ty {
            Type::Thing(_) => 8 * self.unit.shapes.width(ty) as i64,
            _ => 8,
        }
    }

    /// The offset is that of one of the list's places.
    pub fn element_slot(&mut self, list: Value, offset: Value, ty: Type) -> Slot {
        let storage = self.header(list, layout::STORAGE);
        let distance = match self.element_width(ty) {
            width if width.count_ones() == 1 => {
                self.code
                    .binary_word(Binary::ShiftLeft, offset, width.ilog2().into())
            }
            width => self.code.binary_word(Binary::Multiply, offset, width),
        };
        Slot {
            address: self.code.binary(Binary::Add, storage, distance),
            holder: Holder::List { list, offset },
            ty,
        }
    }

    pub fn append(&mut self, item: &Expression, list: &Expression) {
        let mut words = self.enclosed(item);
        let list = self.target(list, &[]);
        let list = self.reach(list);
        let skipped = self.skip_if_halted(|body| {
            body.release(item.ty, &words);
            Words::new()
        });
        if let Type::Thing(thing) = item.ty {
            self.append_thing(list.word(), thing, &words);
        } else {
            let routine = match item.ty {
                Type::Value => routine!("append tagged"),
                _ => routine!("append uniform"),
            };
            words = self.tagged(item.ty, &words).into();
            self.support(routine, &[list.word(), words[0], words[1]]);
        }
        self.rejoin(skipped, Words::new());
        self.discard(list);
    }

    fn append_thing(&mut self, list: Value, thing: ThingId, fields: &[Value]) {
        let ty = Type::Thing(thing);
        let [used, places] = [layout::USED, layout::PLACES].map(|field| self.header(list, field));
        let (mut fits, mut after) = (self.label(), self.label());
        let is_full = self.code.compare(Condition::Equal, used, places);
        self.code.require(is_full, &mut fits);
        self.code.mark_cold();
        let shape = self.shape(thing);
        let has_grown = self.support_word(routine!("grow things"), &[list, shape]);
        let is_still_full = self.code.compare_word(Condition::Equal, has_grown, 0);
        self.code.require(is_still_full, &mut fits);
        self.release(ty, fields);
        self.code.jump(&mut after, &[]);

        self.code.place(fits);
        let slot = self.element_slot(list, used, ty);
        self.store_fields(slot.address, 0, ty, fields);
        let longer = self.code.binary_word(Binary::Add, used, 1);
        self.code
            .store(8, Regions::LENGTH, list, layout::USED.offset, longer);
        self.code.jump(&mut after, &[]);
        self.code.place(after);
    }

    pub fn set_element(&mut self, index: &Expression, list: &Expression, item: &Expression) {
        let (offset, ty) = (self.offset(index), item.ty);
        let list = self.target(list, &[item]);
        let (operand, casts_hold) = self.value_to_store(item);
        let words = self.enclose(operand);
        let list = self.reach(list);

        let store = |body: &mut Self| {
            if ty == Type::Value {
                let arguments = [list.word(), offset, words[0], words[1]];
                return body.support(routine!("replace tagged"), &arguments);
            }
            let slot = body.element_slot(list.word(), offset, ty);
            let old = body
                .unit
                .shapes
                .is_counted(ty)
                .then(|| body.load_item(slot, &[]));
            body.store_element(slot.address, 0, ty, &words);
            old.iter().for_each(|old| body.release(ty, &old.words));
            Words::new()
        };
        let give_up = |body: &mut Self| {
            body.release(ty, &words);
            Words::new()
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
