//! How values lie in memory, and who owns them.

pub mod loans;
pub mod ownership;
pub mod regions;
pub mod shape;
mod sharing_checks;
pub mod targets;
mod transfers;
