//! Passes that work on loops, or that make them.

pub mod hoist;
mod induction;
pub mod preheaders;
pub mod promote;
pub mod recursion;
pub mod rotate;
pub mod strength;
pub mod unroll;

pub use induction::{Counter, Invariance};
