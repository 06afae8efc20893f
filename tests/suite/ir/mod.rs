//! Random IR, and an interpreter that says what it must do. The optimiser and the back end are both
//! held to them.

pub mod generator;
pub mod interpreter;

/// `SEEDS=100000 cargo test random_modules` searches further than usual.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().unwrap())
}
