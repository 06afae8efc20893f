//! What the passes need to know about instructions and about the functions that they call.

mod effects;
mod summaries;

pub use effects::{Effects, Places};
pub use summaries::{Site, Summaries, size_of_block, size_of_call};
