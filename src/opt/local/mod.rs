//! Passes that look at one function's instructions and branches.

mod algebra;
pub mod dead;
pub mod division;
pub mod flow;
pub mod guards;
mod keys;
pub mod memory;
pub mod numbering;
mod parameters;
pub mod select;
pub mod short_copies;
pub mod switch;
pub mod threading;
