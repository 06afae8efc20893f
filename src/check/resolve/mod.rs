//! Name resolution.

pub mod scope;
pub mod type_names;
pub mod unknown_names;
pub mod variables;
