//! Vox's values as DWARF types, which follow the layouts of `abi/` and of `runtime/collections/`.
//!
//! gdb refuses a program's own printing scripts, so the types do it all: a tag is a discriminant, and a
//! length an array's bound. A type whose value is the address of a block describes that block.

mod collections;
mod entries;

use gimli::constants as dwarf;
use gimli::write::{AttributeValue, Expression, Unit, UnitEntryId as Id};
use rustc_hash::FxHashMap;

pub use self::entries::type_of;
use self::entries::{Entries, Location, own_address, word_at};
use crate::abi::inspection::{Inspection, WITHHELD};
use crate::abi::layout::{self, Field, Layout};
use crate::abi::{ThingId, Type};
use crate::ir::DataId;
use crate::runtime::constant;

/// What a tag can say, but for a thing and `nothing`.
const TAGGED: [(i64, &str, Type); 8] = [
    (constant!("number tag"), "number", Type::Number),
    (constant!("boolean tag"), "boolean", Type::Boolean),
    (constant!("float tag"), "float", Type::Float),
    (constant!("text tag"), "text", Type::Text),
    (constant!("list tag"), "list", Type::List),
    (constant!("map tag"), "map", Type::Map),
    (constant!("buffer tag"), "buffer", Type::Buffer),
    (constant!("file tag"), "file", Type::File),
];

const fn field(name: &str) -> Field {
    Field::named(name).expect("a layout has this field")
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Of(Type),
    /// Of so many bytes.
    Unsigned(u8),
    Character,
    Withheld,
}

pub struct Types<'a> {
    pub entries: Entries<'a>,
    inspection: &'a Inspection,
    /// Of the data that the program keeps.
    addresses: &'a FxHashMap<DataId, u64>,
    known: FxHashMap<Key, Id>,
}

impl<'a> Types<'a> {
    pub fn new(
        unit: &'a mut Unit,
        inspection: &'a Inspection,
        addresses: &'a FxHashMap<DataId, u64>,
    ) -> Self {
        Self {
            entries: Entries(unit),
            inspection,
            addresses,
            known: FxHashMap::default(),
        }
    }

    fn once(&mut self, key: Key, make: impl FnOnce(&mut Self) -> Id) -> Id {
        if let Some(&id) = self.known.get(&key) {
            return id;
        }
        let id = make(self);
        self.known.insert(key, id);
        id
    }

    pub fn of(&mut self, ty: Type) -> Id {
        self.once(Key::Of(ty), |this| match ty {
            Type::Number => this.entries.scalar("number", dwarf::DW_ATE_signed, 8),
            Type::Time => this.entries.scalar("time", dwarf::DW_ATE_signed, 8),
            Type::Float => this.entries.scalar("float", dwarf::DW_ATE_float, 8),
            Type::Boolean => this.entries.scalar("boolean", dwarf::DW_ATE_boolean, 8),
            Type::Void => (this.entries).enumeration("nothing", 8, [(0, "nothing")]),
            Type::Text => this.text(),
            Type::Buffer => this.buffer(),
            Type::List => this.list(),
            Type::Map => this.map(),
            Type::File => this.file(),
            Type::Timer => this.timer(),
            Type::Value => {
                let (value, members) = this.withholdable("value", 16);
                this.add_tagged(members, 0, 8);
                value
            }
            Type::Thing(thing) => this.thing(thing, !this.is_plain(ty)),
        })
    }

    /// Whether its words are all there is to it.
    pub fn is_plain(&self, ty: Type) -> bool {
        match ty {
            Type::Thing(thing) => self.fields(thing).iter().all(|it| self.is_plain(it.1)),
            _ => ty != Type::Value && Layout::of(ty).is_none(),
        }
    }

    fn fields(&self, thing: ThingId) -> &'a [(String, Type)] {
        &self.inspection.things[thing.0 as usize].fields
    }

    pub fn size(&self, ty: Type) -> i32 {
        match ty {
            Type::Thing(thing) => self.fields(thing).iter().map(|it| self.size(it.1)).sum(),
            Type::Value => 16,
            _ => 8,
        }
    }

    fn unsigned(&mut self, size: u8) -> Id {
        self.once(Key::Unsigned(size), |this| {
            let name = format!("{}-bit number", 8 * size);
            this.entries.scalar(&name, dwarf::DW_ATE_unsigned, size)
        })
    }

    /// A 32-bit machine keeps only the low half of a length or an address.
    fn short_word(&mut self) -> Id {
        self.unsigned(self.entries.0.address_size())
    }

    fn discriminant(&mut self, parent: Id, offset: i32, size: u8) -> Id {
        let ty = self.unsigned(size);
        self.entries.discriminant(parent, ty, offset)
    }

    /// The variants of `parent`, by the number of this size that lies at this offset.
    fn variants_by(&mut self, parent: Id, offset: i32, size: u8) -> Id {
        let discriminant = self.discriminant(parent, offset, size);
        self.entries.variant_part(parent, discriminant)
    }

    /// A located structure that a variable may have, and the parent of its members. The stand-in for a
    /// variable has none of those.
    fn withholdable(&mut self, name: &str, size: i32) -> (Id, Id) {
        let structure = self.entries.located_structure(name, size);
        let part = self.variants_by(structure, 0, 8);
        let withheld = self.entries.variant(part, WITHHELD as u64);
        let state = self.once(Key::Withheld, |this| {
            (this.entries).enumeration("state", 8, [(WITHHELD as u64, "unavailable")])
        });
        self.entries
            .member(withheld, "value", state, Location::Offset(0));
        (structure, self.entries.other_variant(part))
    }

    /// Adds the member whose words lie at this offset.
    fn add_member(&mut self, parent: Id, name: &str, ty: Type, offset: i32) -> Id {
        let location = match Layout::of(ty) {
            Some(_) => Location::Address(word_at(offset)),
            None => Location::Offset(offset),
        };
        let ty = self.of(ty);
        self.entries.member(parent, name, ty, location)
    }

    fn add_length(&mut self, parent: Id) -> Id {
        let (ty, location) = (self.short_word(), Location::Offset(layout::USED.offset));
        self.entries.member(parent, "length", ty, location)
    }

    /// Adds a member that is named for what the tag says. Gives the variant part, which lacks things.
    fn add_tagged(&mut self, parent: Id, tag: i32, contents: i32) -> Id {
        let part = self.variants_by(parent, tag, 1);
        let nothing = (constant!("nothing tag"), "value", Type::Void);
        for (tag, name, ty) in TAGGED.into_iter().chain([nothing]) {
            let variant = self.entries.variant(part, tag as u64);
            self.add_member(variant, name, ty, contents);
        }
        part
    }

    /// gdb takes an array with no elements for a pointer, so there must be one. It drops a last NUL.
    fn characters(&mut self, start: Expression, count: Expression) -> Id {
        let character = self.once(Key::Character, |this| {
            (this.entries).scalar("char", dwarf::DW_ATE_unsigned_char, 1)
        });
        self.entries.array(character, start, count)
    }

    fn text(&mut self) -> Id {
        let mut count = word_at(layout::USED.offset);
        count.op_plus_uconst(1);
        let text = self.characters(own_address(layout::TEXT_BYTES), count);
        // It counts only for a text that is withheld, and so has no length.
        let size = AttributeValue::Udata(self.size(Type::Text) as u64);
        (self.entries.0.get_mut(text)).set(dwarf::DW_AT_byte_size, size);
        text
    }

    fn buffer(&mut self) -> Id {
        let (buffer, members) = self.withholdable("buffer", 16);
        let length = self.add_length(members);
        let filled = self.entries.if_above(members, length, 0);
        let [start, count] = [layout::STORAGE, layout::USED].map(|it| word_at(it.offset));
        let bytes = self.characters(start, count);
        (self.entries).member(filled, "bytes", bytes, Location::Offset(0));
        buffer
    }

    /// One that is not open has a small negative number for a descriptor.
    fn file(&mut self) -> Id {
        let handle = const { field("handle") }.offset;
        let (file, members) = self.withholdable("file", handle + 8);
        let part = self.variants_by(members, handle + 7, 1);
        let (open, closed) = (
            self.entries.variant(part, 0),
            self.entries.other_variant(part),
        );
        self.add_member(open, "descriptor", Type::Number, handle);
        let state = (self.entries).enumeration("file state", 1, [(0xFF, "closed")]);
        (self.entries).member(closed, "state", state, Location::Offset(handle + 7));
        file
    }

    fn timer(&mut self) -> Id {
        let [start, end] = const { [field("start date"), field("end date")] };
        let (timer, members) = self.withholdable("timer", end.offset + 8);
        self.add_member(members, "start time", Type::Time, start.offset);
        self.add_member(members, "end time", Type::Time, end.offset);
        timer
    }

    fn thing(&mut self, id: ThingId, is_located: bool) -> Id {
        let (thing, size) = (
            &self.inspection.things[id.0 as usize],
            self.size(Type::Thing(id)),
        );
        if !thing.options.is_empty() {
            let options = (0..).zip(thing.options.iter().map(String::as_str));
            return self.entries.enumeration(&thing.name, 8, options);
        }
        let (structure, members) = match is_located {
            true => self.withholdable(&thing.name, size),
            false => [self.entries.structure(&thing.name, size); 2].into(),
        };
        // It may hold a list of its own kind.
        self.known
            .entry(Key::Of(Type::Thing(id)))
            .or_insert(structure);
        let mut offset = 0;
        for (name, ty) in thing.fields.iter().filter(|_| !thing.is_opaque) {
            self.add_member(members, name, *ty, offset);
            offset += self.size(*ty);
        }
        structure
    }
}
