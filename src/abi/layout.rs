//! How values lie in memory. Generated code and the support routines both read it from here.
//!
//! Every counted block starts with its reference count. A count of 0 marks a constant, which is
//! never counted or freed. A header never moves; only its storage does.
//!
//! A 32-bit machine keeps only the low half of a count of references, and no more fits the word after it.

use super::Type;
use super::interface::compare;

/// A part of a block, written `block's room` in a support routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub name: &'static str,
    pub offset: i32,
    /// In bytes.
    pub width: u8,
    pub is_address: bool,
}

const fn word(name: &'static str, offset: i32) -> Field {
    Field {
        name,
        offset,
        width: 8,
        is_address: false,
    }
}

const fn part(name: &'static str, offset: i32, width: u8) -> Field {
    Field {
        width,
        ..word(name, offset)
    }
}

const fn address(name: &'static str, offset: i32) -> Field {
    Field {
        is_address: true,
        ..word(name, offset)
    }
}

pub const REFERENCES: Field = word("references", 0);
/// How many bytes, elements or entries the block holds.
pub const USED: Field = word("used", 8);
pub const STORAGE: Field = address("storage", 16);
/// How many the storage could hold.
pub const ROOM: Field = word("room", 24);
/// How many elements a list's storage could hold.
pub const PLACES: Field = part("places", 24, 4);
/// Where a map's entries end.
pub const FILLED: Field = word("filled", 40);
const STATE: Field = word("state", 32);
const HANDLE: Field = word("handle", 40);

/// The size of the header of a buffer, map, file or timer.
pub const HEADER_SIZE: u32 = 64;
/// Where a text's bytes start. A NUL follows them.
pub const TEXT_BYTES: i32 = 16;
/// Where the fields of a boxed thing start.
pub const THING_FIELDS: i32 = 16;

macro_rules! layouts {
    ($($(#[$doc:meta])* $layout:ident $name:literal [$($field:expr),*])*) => {
        /// A kind of block. In a support routine, its name is the type of an address that is not counted.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Layout {
            $($(#[$doc])* $layout,)*
        }

        impl Layout {
            pub const ALL: &[Layout] = &[$(Layout::$layout),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Layout::$layout => $name,)*
                }
            }

            pub const fn fields(self) -> &'static [Field] {
                match self {
                    $(Layout::$layout => const { &[$($field),*] },)*
                }
            }
        }
    };
}

layouts! {
    /// Any block that is counted.
    Counted "counted block" [REFERENCES]
    /// Any block that has a length.
    Sized "sized block" [REFERENCES, USED]
    Text "text block" [REFERENCES, USED]
    Buffer "buffer block" [REFERENCES, USED, STORAGE, ROOM, STATE, word("overflow", 40), address("origin", 48)]
    /// `description` is the five fields after it, as one word.
    List "list block" [
        REFERENCES, USED, STORAGE, word("description", 24),
        PLACES, part("kind", 28, 1), part("is freed", 29, 1), part("placement", 30, 1), part("block bytes", 31, 1),
        word("element shape", 32)
    ]
    Map "map block" [
        REFERENCES, USED, STORAGE, ROOM, word("oldest", 32), FILLED, address("buckets", 48), word("secret", 56)
    ]
    Thing "thing block" [REFERENCES, address("shape", 8)]
    File "file block" [
        REFERENCES, address("snapshot", 8), word("access", 16), word("generation", 24), STATE, HANDLE,
        word("stuck", 48)
    ]
    Timer "timer block" [
        REFERENCES, word("started", 16), word("stopped", 24), STATE, word("start date", 40), word("end date", 48)
    ]
    /// What has been read ahead from a descriptor.
    Reader "reader block" [
        word("searched", 0), word("area size", 8), STORAGE, ROOM, word("unread", 32), HANDLE,
        address("link", 48), address("area", 56)
    ]
    /// A file that is to be passed to the next program.
    Passing "passing block" [
        word("wanted handle", 8), word("twin", 16), word("displaced", 24), word("displaced flags", 32), HANDLE,
        address("link", 48)
    ]
}

impl Layout {
    pub fn named(name: &str) -> Option<Layout> {
        Layout::ALL
            .iter()
            .copied()
            .find(|layout| layout.name() == name)
    }

    /// That of the block which a value of this type is the address of.
    pub fn of(ty: Type) -> Option<Layout> {
        match ty {
            Type::Text => Some(Layout::Text),
            Type::Buffer => Some(Layout::Buffer),
            Type::List => Some(Layout::List),
            Type::Map => Some(Layout::Map),
            Type::File => Some(Layout::File),
            Type::Timer => Some(Layout::Timer),
            Type::Number
            | Type::Float
            | Type::Boolean
            | Type::Time
            | Type::Value
            | Type::Thing(_)
            | Type::Void => None,
        }
    }

    /// Whether one block can have both layouts.
    pub fn admits(self, other: Layout) -> bool {
        let covers = |general: Layout, particular: Layout| {
            matches!(general, Layout::Counted | Layout::Sized)
                && general
                    .fields()
                    .iter()
                    .all(|field| particular.fields().contains(field))
        };
        self == other || covers(self, other) || covers(other, self)
    }
}

impl Field {
    /// Whether a block has it is for the build to check, which also refuses a second field of one name.
    pub const fn named(name: &str) -> Option<Field> {
        let mut layouts = Layout::ALL;
        while let [layout, others @ ..] = layouts {
            let mut fields = layout.fields();
            while let [field, rest @ ..] = fields {
                if compare(field.name.as_bytes(), name.as_bytes()) == 0 {
                    return Some(*field);
                }
                fields = rest;
            }
            layouts = others;
        }
        None
    }
}
