//! Failures: the error flag, the sentences that raise and take it, and the report of one that no handler takes.

pub mod attempts;
pub mod failing;
pub mod flag;
pub mod halting;
pub mod reports;
