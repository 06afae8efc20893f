//! The support routines, written in Vox, and what only they may name.
//!
//! | Folder | Holds |
//! |---|---|
//! | `heap/` | The allocator and its coalescing, reference counts, and the checking allocator |
//! | `bytes/` | Texts and buffers: formatting, searching, slicing, splitting |
//! | `collections/` | Lists, maps, `value`s and boxed things, and their order |
//! | `numbers/` | Casts, reading and writing floats, mathematics, random numbers |
//! | `json/` | Parsing and formatting JSON |
//! | `program/` | What every program has: output, arguments, flags, environment, failures, the stack |
//! | `files/` | Files, paths, directories, pipes and sockets |
//! | `system/` | Clocks, processes, signals, mounts and the machine |
//! | `sys/` | All that knows a kernel: its calls, flags, error numbers and records |
//!
//! `sys/linux/` uses only calls that every Linux machine has, and has one file for each machine's
//! own numbers. The rest of the runtime calls its routines and names its plain-worded constants;
//! those that keep the kernel's spelling, and the system call intrinsics, are private to it.
//!
//! All the `.vox` files share one space of names. They are compiled with each program, a routine at
//! a time and only when reached. Their top level holds four kinds of definition, each starting at
//! the left margin:
//!
//! | Written | Is |
//! |---|---|
//! | `To 'name' ...` up to the next blank line | a routine |
//! | `a number called 'name' is 8.` | a constant |
//! | `a number called 'name'.` | a state word, 0 at the start |
//! | `a buffer called 'name' is 64 bytes in size.` | the address of a zeroed static area |
//!
//! A routine's heading ends with its period, and it gives a result with `Return a TYPE,`.
//! It is ordinary Vox, and follows the ordinary convention: it borrows its parameters and
//! its caller owns the result. It may also name an [`Intrinsic`] or a block's [`Field`]. Its lists
//! and maps have no proven element type. Its division and shifts are the machine's, unchecked.
//!
//! A routine whose heading is followed by `(can fail)` hands its failure to its caller, and a sentence
//! that calls it can fail. Unlike the error flag, a routine's first failure stays until an
//! `On error` takes it. With `(can fail to open the file)`, a failure that the program leaves
//! unhandled is reported in those words; see `program/reporting.vox`.
//!
//! One whose heading is followed by `(lasts for ever)` gives a result that need not be released.
//!
//! If a sentence of a program calls a routine that has a result, that routine neither changes nor
//! keeps a list, map or buffer that it is passed.

pub mod context;
mod index;
mod intrinsic;
pub mod layout;

pub use index::{
    DEFINITION_COUNT, Definition, DefinitionKind, Routine, can_fail, definition, definitions,
    is_lasting, routine, sources,
};
pub use intrinsic::{Intrinsic, Signature};
pub use layout::Field;
