//! The module being built: its roots, its work list, and the runtime's state.

pub mod c;
mod contexts;
pub mod entry;
mod link;
mod portable;
pub mod precompile;
pub mod prompt;
mod state;
mod symbols;
mod threads;
pub mod thunks;
pub mod unit;
