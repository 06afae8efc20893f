//! The DWARF entries from which the types are built.
//!
//! A *located* type is resolved anew from memory wherever it is met: its members may lie anywhere, and
//! variants decide which it has. gdb does that for a variable and for a member, but not for an array's elements.

use std::ops::RangeInclusive;

use gimli::constants::{self as dwarf, DwAt, DwAte, DwTag};
use gimli::leb128::write::Leb128;
use gimli::write::{AttributeValue, Expression, Unit, UnitEntryId as Id};

use crate::codegen::debug::name_of;

pub struct Entries<'a>(pub &'a mut Unit);

/// The address of what is being resolved, plus an offset.
pub fn own_address(offset: i32) -> Expression {
    let mut address = Expression::new();
    address.op(dwarf::DW_OP_push_object_address);
    if offset != 0 {
        address.op_plus_uconst(offset as u64);
    }
    address
}

/// The address or the length that lies there.
pub fn word_at(offset: i32) -> Expression {
    let mut word = own_address(offset);
    word.op_deref();
    word
}

/// Where a member lies.
pub enum Location {
    Offset(i32),
    /// Only for a located type.
    Address(Expression),
}

impl Entries<'_> {
    pub fn add(&mut self, parent: Id, tag: DwTag, attributes: Vec<(DwAt, AttributeValue)>) -> Id {
        let id = self.0.add(parent, tag);
        for (name, value) in attributes {
            self.0.get_mut(id).set(name, value);
        }
        id
    }

    fn add_type(&mut self, tag: DwTag, name: &str, size: AttributeValue) -> Id {
        let attributes = vec![name_of(name), (dwarf::DW_AT_byte_size, size)];
        self.add(self.0.root(), tag, attributes)
    }

    pub fn scalar(&mut self, name: &str, encoding: DwAte, size: u8) -> Id {
        let id = self.add_type(dwarf::DW_TAG_base_type, name, AttributeValue::Data1(size));
        let encoding = AttributeValue::Encoding(encoding);
        self.0.get_mut(id).set(dwarf::DW_AT_encoding, encoding);
        id
    }

    pub fn enumeration<'n>(
        &mut self,
        name: &str,
        size: u8,
        values: impl IntoIterator<Item = (u64, &'n str)>,
    ) -> Id {
        let size = AttributeValue::Data1(size);
        let id = self.add_type(dwarf::DW_TAG_enumeration_type, name, size);
        // Otherwise its values' names would hide variables.
        (self.0.get_mut(id)).set(dwarf::DW_AT_enum_class, AttributeValue::FlagPresent);
        for (value, name) in values {
            let value = (dwarf::DW_AT_const_value, AttributeValue::Udata(value));
            self.add(id, dwarf::DW_TAG_enumerator, vec![name_of(name), value]);
        }
        id
    }

    pub fn structure(&mut self, name: &str, size: i32) -> Id {
        let size = AttributeValue::Udata(size as u64);
        self.add_type(dwarf::DW_TAG_structure_type, name, size)
    }

    /// The size is computed, or gdb would stretch it to reach the furthest member.
    pub fn located_structure(&mut self, name: &str, size: i32) -> Id {
        let mut bytes = Expression::new();
        bytes.op_constu(size as u64);
        let bytes = AttributeValue::Exprloc(bytes);
        let id = self.add_type(dwarf::DW_TAG_structure_type, name, bytes);
        let here = AttributeValue::Exprloc(own_address(0));
        self.0.get_mut(id).set(dwarf::DW_AT_data_location, here);
        id
    }

    /// It is located, and counts from 1.
    pub fn array(&mut self, element: Id, start: Expression, count: Expression) -> Id {
        let attributes = vec![
            type_of(element),
            (dwarf::DW_AT_data_location, AttributeValue::Exprloc(start)),
        ];
        let id = self.add(self.0.root(), dwarf::DW_TAG_array_type, attributes);
        let bounds = vec![
            (dwarf::DW_AT_lower_bound, AttributeValue::Data1(1)),
            (dwarf::DW_AT_upper_bound, AttributeValue::Exprloc(count)),
        ];
        self.add(id, dwarf::DW_TAG_subrange_type, bounds);
        id
    }

    pub fn member(&mut self, parent: Id, name: &str, ty: Id, location: Location) -> Id {
        let location = match location {
            Location::Offset(offset) => AttributeValue::Udata(offset as u64),
            Location::Address(address) => AttributeValue::Exprloc(address),
        };
        let location = (dwarf::DW_AT_data_member_location, location);
        let attributes = vec![name_of(name), type_of(ty), location];
        self.add(parent, dwarf::DW_TAG_member, attributes)
    }

    /// A member to choose variants by. It lies in one that is never chosen, and so is not shown.
    pub fn discriminant(&mut self, parent: Id, ty: Id, offset: i32) -> Id {
        let part = self.add(parent, dwarf::DW_TAG_variant_part, Vec::new());
        let never = self.variant(part, 0);
        self.member(never, "(discriminant)", ty, Location::Offset(offset))
    }

    pub fn variant_part(&mut self, parent: Id, discriminant: Id) -> Id {
        let discriminant = (dwarf::DW_AT_discr, AttributeValue::UnitRef(discriminant));
        self.add(parent, dwarf::DW_TAG_variant_part, vec![discriminant])
    }

    pub fn variant(&mut self, part: Id, value: u64) -> Id {
        let value = (dwarf::DW_AT_discr_value, AttributeValue::Udata(value));
        self.add(part, dwarf::DW_TAG_variant, vec![value])
    }

    pub fn variant_within(&mut self, part: Id, values: RangeInclusive<u64>) -> Id {
        // gdb 13 reads these as signed. A signed number that is not negative reads the same either way.
        let [low, high] = [*values.start(), *values.end()].map(|it| Leb128::signed(it as i64));
        let range = [&[dwarf::DW_DSC_range.0], low.bytes(), high.bytes()].concat();
        let list = (dwarf::DW_AT_discr_list, AttributeValue::Block(range));
        self.add(part, dwarf::DW_TAG_variant, vec![list])
    }

    pub fn other_variant(&mut self, part: Id) -> Id {
        self.add(part, dwarf::DW_TAG_variant, Vec::new())
    }

    /// The parent of members that exist only while the discriminant is above `least`.
    pub fn if_above(&mut self, parent: Id, discriminant: Id, least: i32) -> Id {
        let part = self.variant_part(parent, discriminant);
        self.variant_within(part, 0..=least as u64);
        self.other_variant(part)
    }
}

pub fn type_of(ty: Id) -> (DwAt, AttributeValue) {
    (dwarf::DW_AT_type, AttributeValue::UnitRef(ty))
}
