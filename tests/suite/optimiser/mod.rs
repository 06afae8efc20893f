//! The optimiser: what each pass makes of a small program, and that none changes what IR means.

mod division;
mod interpreter;
mod meaning;
mod passes;
mod random;
