//! Shared libraries: writing a `.lib`, and finding and checking the libraries that a program sees.
//!
//! A `.lib` holds the types and a `.so` the code. What ties them together is each export's
//! [`abi_hash`], which is compared when a program is compiled and again whenever it calls.
//! `docs/libraries.md` gives the formats and the calling convention.

pub mod abi_hash;
mod c;
mod describe;
mod export;
mod getters;
mod header;
mod import;
mod interface;
mod link;
mod script;

pub use c::CLibraries;
pub use export::{Exports, exports};
pub use getters::add_getters;
pub use header::header;
pub use import::Importer;
pub use link::Links;
