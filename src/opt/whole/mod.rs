//! Passes that work across calls.

pub mod constants;
pub mod globals;
pub mod inline;
pub mod signatures;
mod splice;
