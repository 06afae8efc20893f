//! The optimiser: what each pass makes of a small program, and that none changes what IR means.

mod division;
mod lookups;
mod meaning;
mod passes;
pub mod reductions;

const OPTIONS: vox::opt::Options = vox::opt::Options {
    optimise: true,
    verify: true,
    vector_registers: 13,
    has_high_product: true,
};
