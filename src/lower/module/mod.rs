//! The module being built: its roots, its work list, and the runtime's state.

pub mod c;
pub mod entry;
mod link;
mod portable;
pub mod precompile;
mod state;
mod symbols;
pub mod thunks;
pub mod unit;
