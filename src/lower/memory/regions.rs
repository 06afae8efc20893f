//! The kinds of memory that generated code tells apart, so that writing an element does not make
//! the optimiser forget a length.

use crate::abi::State;
use crate::abi::layout::{self, Field};
use crate::ir::{Access, Op, Regions, Value};

/// The elements of lists.
pub const ELEMENTS: Regions = Regions(1);
/// The bytes of buffers and texts.
pub const BYTES: Regions = Regions(2);
/// The fields of things in collections.
pub const BOXED_FIELDS: Regions = Regions(4);

/// The state words of a context.
const STATE: Regions = Regions(1 << 20);

/// Each word of a header is a region of its own, whatever the kind of block.
pub fn of_field(field: Field) -> Regions {
    match field.offset {
        offset if offset == layout::REFERENCES.offset => Regions::REFERENCES,
        offset if offset == layout::USED.offset => Regions::LENGTH,
        offset => Regions(0x100 << (offset / 8)),
    }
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
