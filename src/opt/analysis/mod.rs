//! What the passes need to know, about one function and about the whole module.

mod calls;
mod effects;
mod shape;
mod survey;

pub use calls::{Calls, Site};
pub use effects::{Effects, Places};
pub use shape::Shape;
pub use survey::{Survey, size_of_block, size_of_call};
