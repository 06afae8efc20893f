//! Failures: the error flag, and the report of one that no handler takes.

pub mod flag;
pub mod reports;
