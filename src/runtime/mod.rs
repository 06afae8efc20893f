//! The support routines, written in Vox, and what only they may name.
//!
//! The `.vox` files beside this one are compiled with each program, a routine at a time and only
//! when reached. Their top level holds four kinds of definition, each starting at the left margin:
//!
//! | Written | Is |
//! |---|---|
//! | `To 'name' ...` up to the next blank line | a routine |
//! | `a number called 'name' is 8.` | a constant |
//! | `a number called 'name'.` | a state word, 0 at the start |
//! | `a buffer called 'name' is 64 bytes in size.` | the address of a zeroed static area |
//!
//! A routine is ordinary Vox, and follows the ordinary convention: it borrows its parameters and
//! its caller owns the result. It may also name an [`Intrinsic`] or a block's [`Field`]. Its lists
//! and maps have no proven element type. Its division and shifts are the machine's, unchecked.
//!
//! A routine can fail if it names `'fail with'` or calls a routine that can. Unlike the error flag,
//! a routine's first failure stays until an `On error` takes it.

mod index;
mod intrinsic;
pub mod layout;

pub use index::{Definition, DefinitionKind, File, definition, definitions, files};
pub use intrinsic::{Intrinsic, Signature};
pub use layout::Field;
