//! The kinds of memory that generated code tells apart, so that writing an element does not make
//! the optimiser forget a length.

use crate::ir::Regions;
use crate::runtime::layout::{self, Field};

/// The elements of lists.
pub const ELEMENTS: Regions = Regions(1);
/// The bytes of buffers and texts.
pub const BYTES: Regions = Regions(2);
/// The fields of things in collections.
pub const BOXED_FIELDS: Regions = Regions(4);

/// The state words of a context.
pub const STATE: Regions = Regions(1 << 20);

/// Each word of a header is a region of its own, whatever the kind of block.
pub fn of_field(field: Field) -> Regions {
    match field {
        layout::REFERENCES => Regions::REFERENCES,
        layout::USED => Regions::LENGTH,
        _ => Regions(0x100 << (field.offset / 8)),
    }
}
