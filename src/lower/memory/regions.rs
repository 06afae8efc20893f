//! The kinds of memory that generated code tells apart, so that writing an element does not make
//! the optimiser forget a length.

use crate::abi::layout::{self, Field};
use crate::abi::{Routine, State, Type};
use crate::ir::{Access, Op, Regions, Value};
use crate::runtime::routine;

/// The bytes of buffers and texts, and the tags of lists.
pub const BYTES: Regions = Regions::BYTES;

/// Which keys the maps have, and where their entries lie. One word of a map's header stands for all that.
const KEYS: Regions = Regions(1 << 19);

/// The state words of a context.
const STATE: Regions = Regions(1 << 20);

const ADDRESS: u32 = Regions::ADDRESS.0;

/// A list that is read as one type is never read as another, unless as `Value`s.
pub fn of_element(ty: Type) -> Regions {
    Regions(match ty {
        Type::Number | Type::Boolean | Type::Time => 0x01,
        Type::Float => 0x04,
        Type::Text => 0x08 | ADDRESS,
        Type::List | Type::Map => 0x10 | ADDRESS,
        Type::Value => 0x1D,
        Type::Thing(_) | Type::Buffer | Type::File | Type::Timer | Type::Void => {
            Regions::CONTENTS.0
        }
    })
}

/// Of a thing in a collection.
pub fn of_thing_field(leaf: Type) -> Regions {
    Regions(match leaf {
        Type::Number | Type::Boolean | Type::Time => 0x20,
        Type::Float => 0x40,
        Type::Text | Type::Buffer | Type::List | Type::Map | Type::File | Type::Timer => {
            0x80 | ADDRESS
        }
        Type::Value | Type::Thing(_) | Type::Void => 0xE0,
    })
}

/// Each word of a header is a region of its own, whatever the kind of block.
pub fn of_field(field: Field) -> Regions {
    let memory = match field.offset {
        _ if field == layout::FILLED => KEYS,
        offset if offset == layout::REFERENCES.offset => Regions::REFERENCES,
        offset if offset == layout::USED.offset => Regions::LENGTH,
        offset => Regions(0x100 << (offset / 8)),
    };
    memory | Regions(u32::from(field.is_address) * ADDRESS)
}

/// All that decides a lookup's result, beside its arguments. It also reads the bytes of a key, but is
/// given a code that was worked out from them.
pub fn deciding(routine: &Routine) -> Option<Regions> {
    let lookups = [routine!("find number"), routine!("find text")];
    lookups.contains(&routine).then_some(KEYS)
}

/// A read of a state word in the context at this address, or a write of `stored` to it.
pub fn in_context(context: Value, state: &State, stored: Option<Value>) -> Op {
    Op::from(Access {
        width: 8,
        regions: STATE,
        address: context,
        offset: state.offset as i32,
        stored,
    })
}
