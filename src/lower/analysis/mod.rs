//! What is worked out about the typed tree before any of it is lowered.

pub mod accesses;
pub mod containment;
pub mod early_reads;
pub mod failures;
pub mod handlers;
pub mod lifetimes;
pub mod loans;
pub mod results;
pub mod summary;
pub mod takeouts;
pub mod usage;
mod viewers;
