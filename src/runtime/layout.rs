//! How values lie in memory. Generated code and the support routines both read it from here.
//!
//! Every counted block starts with its reference count. A count of 0 marks a constant, which is
//! never counted or freed. A header never moves; only its storage does.
//!
//! | Block | 0 | 8 | 16 | 24 | 32 | 40 | 48 | 56 |
//! |---|---|---|---|---|---|---|---|---|
//! | text | references | used | its bytes, then a NUL | | | | | |
//! | buffer | references | used | storage | room | state | overflow | | |
//! | list | references | used | storage | room | state | kind | tags | skipped |
//! | map | references | used | storage | room | state | filled | slots | secret |
//! | thing | references | used | storage | its fields | | | | |
//! | file | references | | access | generation | state | handle | stuck | |
//! | timer | references | | started | stopped | state | start date | end date | |
//! | reader | | area size | storage | room | unread | handle | link | area |

/// A word of a block, written `block's 'room'` in a support routine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub offset: i32,
}

pub const REFERENCES: Field = Field { offset: 0 };
/// How many bytes, elements or entries the block holds.
pub const USED: Field = Field { offset: 8 };
pub const STORAGE: Field = Field { offset: 16 };
/// How many the storage could hold.
pub const ROOM: Field = Field { offset: 24 };

/// The size of the header of a buffer, list, map, file or timer.
pub const HEADER_SIZE: u32 = 64;
/// Where a text's bytes start.
pub const TEXT_BYTES: i32 = 16;
/// Where the fields of a thing in a collection start.
pub const THING_FIELDS: i32 = 24;

impl Field {
    pub fn named(name: &str) -> Option<Field> {
        Some(match name {
            "references" => REFERENCES,
            "used" | "area size" => USED,
            "storage" | "access" | "started" => STORAGE,
            "room" | "generation" | "stopped" => ROOM,
            "state" | "unread" => Field { offset: 32 },
            "overflow" | "kind" | "filled" | "handle" | "start date" => Field { offset: 40 },
            "tags" | "stuck" | "slots" | "link" | "end date" => Field { offset: 48 },
            "secret" | "skipped" | "area" => Field { offset: 56 },
            _ => return None,
        })
    }
}
