//! Passes that work on loops, or that make them.

pub mod addresses;
pub mod carry;
pub mod counters;
pub mod hoist;
mod induction;
pub mod preheaders;
pub mod promote;
mod reach;
pub mod recursion;
mod reduction;
pub mod rotate;
pub mod strength;
pub mod vectorise;
pub mod version;

pub use induction::{Counter, Invariance};
