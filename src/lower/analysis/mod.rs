//! What is worked out about the typed tree before any of it is lowered.

pub mod early_reads;
pub mod handlers;
pub mod summary;
pub mod usage;
