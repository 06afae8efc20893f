//! Passes that work across calls.

pub mod constants;
pub mod evaluate_calls;
pub mod globals;
pub mod inline;
pub mod recursive;
pub mod signatures;
mod splice;
