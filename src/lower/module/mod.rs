//! The module being built: its roots, its work list, and the runtime's state.

pub mod entry;
pub mod state;
pub mod thunks;
pub mod unit;
