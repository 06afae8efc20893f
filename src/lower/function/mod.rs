//! One function being built: its SSA, its variables, and how it starts and ends.

pub mod available;
pub mod body;
pub mod builder;
pub mod epilogue;
pub mod labels;
pub mod variables;
