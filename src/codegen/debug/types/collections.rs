//! Lists and maps.
//!
//! A list of plain elements is an array. gdb resolves no array's elements, so any other list, and a map,
//! has a member for each of its first [`SHOWN`] elements, which exists while it is long enough.

use gimli::constants as dwarf;
use gimli::write::{Expression, UnitEntryId as Id};

use super::entries::{Location, own_address, word_at};
use super::{Key, TAGGED, Types, field};
use crate::abi::inspection::Thing;
use crate::abi::layout::{Layout, PLACES, STORAGE, THING_FIELDS, USED};
use crate::abi::{ThingId, Type};
use crate::runtime::constant;

const SHOWN: i32 = 100;
/// A discriminant lies at a fixed offset, and the way from an element of a mixed list to its tag depends
/// on how many places the list has. So each count of places, up to this, has its own members.
const MOST_MIXED_PLACES: i32 = 64;

/// The parts of a map's entry, whose stamp is a tag and then a key.
const ENTRY_SIZE: i32 = constant!("entry size") as i32;
const CONTENTS: i32 = 8;
const STAMP: i32 = 16;
const KEY: i32 = STAMP + 1;

fn element_name(index: i32) -> String {
    format!("[{}]", index + 1)
}

fn element_address(offset: i32) -> Expression {
    let mut address = word_at(STORAGE.offset);
    address.op_plus_uconst(offset as u64);
    address
}

impl Types<'_> {
    /// Its type, the parent of its members, and its length.
    fn collection(&mut self, name: &str, ty: Type) -> [Id; 3] {
        let (collection, members) = self.withholdable(name, USED.offset + 8);
        // Its elements may refer to it.
        self.known.insert(Key::Of(ty), collection);
        [collection, members, self.add_length(members)]
    }

    pub(super) fn list(&mut self) -> Id {
        let [list, members, length] = self.collection("list", Type::List);
        let filled = self.entries.if_above(members, length, 0);
        let kinds = self.variants_by(filled, const { field("kind") }.offset, 1);
        let nothing = (constant!("nothing tag"), "value", Type::Void);
        for (tag, _, ty) in TAGGED.into_iter().chain([nothing]) {
            let kind = self.entries.variant(kinds, tag as u64);
            self.add_elements(kind, length, ty);
        }
        let things = self.entries.variant(kinds, constant!("thing tag") as u64);
        for (shape, thing) in self.by_shape(things, const { field("element shape") }.offset) {
            self.add_elements(shape, length, Type::Thing(thing));
        }
        if self.inspection.lists_can_mix {
            let mixed = self.entries.variant(kinds, constant!("mixed kind") as u64);
            self.add_mixed_elements(mixed, length);
        }
        let unknown = self.entries.other_variant(kinds);
        self.add_ellipsis(unknown);
        list
    }

    /// A variant for each thing that is ever put in a collection, by the shape at this offset.
    fn by_shape(&mut self, parent: Id, offset: i32) -> Vec<(Id, ThingId)> {
        let part = self.variants_by(parent, offset, self.entries.0.address_size());
        let variant = |(index, thing): (u32, &Thing)| {
            let (data, offset) = thing.shape?;
            let address = self.addresses.get(&data)? + offset as u64;
            Some((self.entries.variant(part, address), ThingId(index)))
        };
        let variants = (0..)
            .zip(&self.inspection.things)
            .filter_map(variant)
            .collect();
        let unknown = self.entries.other_variant(part);
        self.add_ellipsis(unknown);
        variants
    }

    fn add_elements(&mut self, parent: Id, length: Id, ty: Type) {
        let element = self.of(ty);
        if self.is_plain(ty) {
            let array =
                (self.entries).array(element, word_at(STORAGE.offset), word_at(USED.offset));
            (self.entries).member(parent, "elements", array, Location::Offset(0));
            return;
        }
        let size = self.size(ty);
        self.add_numbered(parent, length, element, |index| {
            let mut address = element_address(index * size);
            if Layout::of(ty).is_some() {
                address.op_deref();
            }
            address
        });
    }

    fn add_numbered(
        &mut self,
        parent: Id,
        length: Id,
        ty: Id,
        address: impl Fn(i32) -> Expression,
    ) {
        for index in 0..SHOWN {
            let present = self.entries.if_above(parent, length, index);
            let location = Location::Address(address(index));
            (self.entries).member(present, &element_name(index), ty, location);
        }
        let longer = self.entries.if_above(parent, length, SHOWN);
        self.add_ellipsis(longer);
    }

    /// Says that there is more than is shown.
    fn add_ellipsis(&mut self, parent: Id) {
        let empty = self.entries.structure("more", 0);
        (self.entries).member(parent, "...", empty, Location::Offset(0));
    }

    fn add_mixed_elements(&mut self, parent: Id, length: Id) {
        // The tags follow the last place, backwards. The first of these types is the last place's.
        let by_distance = (1..=MOST_MIXED_PLACES).map(|distance| {
            let element = self.entries.located_structure("value", 8);
            self.add_tagged(element, 9 * distance - 1, 0);
            element
        });
        let by_distance: Vec<_> = by_distance.collect();
        let places = self.discriminant(parent, PLACES.offset, PLACES.width);
        for index in 0..MOST_MIXED_PLACES {
            let present = self.entries.if_above(parent, length, index);
            let part = self.entries.variant_part(present, places);
            for (places, &ty) in (index + 1..=MOST_MIXED_PLACES).zip(&by_distance) {
                let variant = self.entries.variant(part, places as u64);
                let location = Location::Address(element_address(8 * index));
                (self.entries).member(variant, &element_name(index), ty, location);
            }
        }
        let larger = self.entries.if_above(parent, places, MOST_MIXED_PLACES);
        self.add_ellipsis(larger);
    }

    pub(super) fn map(&mut self) -> Id {
        let [map, members, length] = self.collection("map", Type::Map);
        let (entry, key_size) = (self.entry(), self.key_size());
        self.add_numbered(members, length, entry, |index| {
            entry_address(index, key_size)
        });
        map
    }

    /// As much of an entry's key as an address takes.
    fn key_size(&self) -> u8 {
        self.entries.0.address_size().min(7)
    }

    fn entry(&mut self) -> Id {
        let entry = self.entries.located_structure("entry", ENTRY_SIZE);
        let keys = self.variants_by(entry, STAMP, 8);
        let stamps = |first: i64, last: i64| (first as u64) << 8..=(last as u64) << 8 | 0xFF;

        let numbers = stamps(constant!("number key"), constant!("numeral key"));
        let number = self.entries.variant_within(keys, numbers);
        self.add_member(number, "key", Type::Number, 0);

        // The code's last byte counts the others. An empty key is given its NUL.
        let mut count = own_address(7);
        count.op_deref_size(1);
        count.op(dwarf::DW_OP_dup);
        count.op_constu(0);
        count.op(dwarf::DW_OP_eq);
        count.op(dwarf::DW_OP_plus);
        let short_key = self.characters(own_address(0), count);
        let short = stamps(constant!("short key"), constant!("short key"));
        let short = self.entries.variant_within(keys, short);
        (self.entries).member(short, "key", short_key, Location::Offset(0));

        let mut block = own_address(KEY);
        block.op_deref_size(self.key_size());
        let (long, text) = (self.entries.other_variant(keys), self.of(Type::Text));
        (self.entries).member(long, "key", text, Location::Address(block));

        let tags = self.add_tagged(entry, STAMP, CONTENTS);
        let boxed = self.entries.variant(tags, constant!("thing tag") as u64);
        let (ty, location) = (self.boxed_thing(), Location::Address(word_at(CONTENTS)));
        self.entries.member(boxed, "thing", ty, location);
        entry
    }

    fn boxed_thing(&mut self) -> Id {
        let boxed = self.entries.located_structure("thing", THING_FIELDS + 8);
        for (shape, thing) in self.by_shape(boxed, const { field("shape") }.offset) {
            // The box may be longer than it is said to be, so even a plain thing is located.
            let ty = match self.of(Type::Thing(thing)) {
                _ if self.is_plain(Type::Thing(thing)) => self.thing(thing, true),
                located => located,
            };
            let name = &self.inspection.things[thing.0 as usize].name;
            (self.entries).member(shape, name, ty, Location::Offset(THING_FIELDS));
        }
        boxed
    }
}

/// Goes from the oldest entry past `index` others, and past any that have been removed.
fn entry_address(index: i32, key_size: u8) -> Expression {
    let mut code = word_at(const { field("oldest") }.offset);
    code.op_constu(ENTRY_SIZE as u64);
    code.op(dwarf::DW_OP_mul);
    code.op(dwarf::DW_OP_push_object_address);
    code.op_plus_uconst(STORAGE.offset as u64);
    code.op_deref();
    code.op(dwarf::DW_OP_plus);
    code.op_constu(index as u64 + 1);
    // The stack holds an entry, and how many are yet to be found.
    let top = code.next_index();
    code.op(dwarf::DW_OP_over);
    code.op_plus_uconst(KEY as u64);
    code.op_deref_size(key_size);
    code.op_constu(0);
    code.op(dwarf::DW_OP_ne);
    code.op(dwarf::DW_OP_minus);
    code.op(dwarf::DW_OP_swap);
    code.op_plus_uconst(ENTRY_SIZE as u64);
    code.op(dwarf::DW_OP_swap);
    code.op(dwarf::DW_OP_dup);
    let again = code.op_bra();
    code.set_target(again, top);
    code.op(dwarf::DW_OP_drop);
    code.op_constu(ENTRY_SIZE as u64);
    code.op(dwarf::DW_OP_minus);
    code
}
