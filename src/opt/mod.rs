//! The optimiser: IR in, better IR out. This file is the order of the passes.
//!
//! A pass leaves its litter, such as dead instructions and needless blocks, to [`TIDY`]. Every pass
//! takes time about linear in what it is given, and none recurses on the shape of its input.
//!
//! Code is *hot* if it is in a loop, or in a function that recurses or that hot code calls, and is
//! not on a cold path. A loop or function that calls the kernel every time is not hot, since that is
//! where its time goes. Only hot code may be made larger for speed.

mod analysis;
mod copy;
mod driver;
mod edit;
mod evaluate;
mod local;
mod loops;
mod ranges;
mod ssa;
mod whole;

use driver::{Change, Context, Pass, Program, Stage, Step};
use local::{
    dead, division, flow, guards, numbering, parameters, select, short_copies, switch, threading,
};
use loops::{
    addresses, carry, counters, hoist, preheaders, promote, recursion, rotate, strength, unroll,
    vectorise, version,
};
use whole::{constants, foresee, globals, inline, recursive, signatures};

use crate::ir::{FunctionId, Module, VerifyError};

const OPTIMISED: &[Stage] = &[
    Stage::Whole("constants", constants::run),
    Stage::Whole("signatures", signatures::run),
    Stage::Each(&[
        Step::Run(("foresee", foresee::run)),
        Step::Run(("inline", inline::run)),
        Step::Tidy,
        Step::Run(("recursion", recursion::run)),
        Step::Tidy,
    ]),
    // Inlining leaves more globals to the entry alone, more constant arguments and fewer callers.
    Stage::Whole("globals", globals::localise),
    Stage::Whole("constants", constants::run),
    Stage::Whole("signatures", signatures::run),
    Stage::Each(&[
        Step::Run(("foresee", foresee::run)),
        Step::Run(("inline", inline::run)),
        Step::Tidy,
    ]),
    Stage::Whole("globals", globals::localise),
    Stage::Whole("signatures", signatures::run),
    Stage::Each(&[
        Step::Tidy,
        Step::Run(("rotate", rotate::opening_loop)),
        Step::Tidy,
        Step::Run(("base-case", recursive::peel_base_case)),
        Step::Run(("self-inline", recursive::inline_itself)),
        Step::Run(("unroll", unroll::run)),
        Step::Tidy,
        Step::Run(("preheaders", preheaders::run)),
        Step::Run(("hoist", hoist::run)),
        Step::Tidy,
        Step::Run(("ranges", ranges::run)),
        Step::Run(("division", division::run)),
        Step::Tidy,
        Step::Run(("preheaders", preheaders::run)),
        Step::Run(("version", version::run)),
        Step::Tidy,
        Step::Run(("switch", switch::run)),
        Step::Run(("select", select::run)),
        Step::Tidy,
        Step::Run(("select", select::run)),
        Step::Run(("addresses", addresses::run)),
        Step::Run(("preheaders", preheaders::run)),
        Step::Run(("hoist", hoist::run)),
        Step::Run(("promote", promote::run)),
        Step::Run(("strength", strength::run)),
        Step::Tidy,
        Step::Run(("rotate", rotate::run)),
        Step::Run(("guards", guards::run)),
        Step::Tidy,
        Step::Run(("preheaders", preheaders::run)),
        Step::Run(("carry", carry::run)),
        Step::Run(("vectorise", vectorise::run)),
        Step::Run(("short-copies", short_copies::run)),
        Step::Run(("counters", counters::run)),
    ]),
];

const UNOPTIMISED: &[Stage] = &[Stage::Each(&[Step::Run(("guards", guards::run))])];

/// Run on a function that has changed, and again while one of them leaves work for the others.
const TIDY: &[Pass] = &[
    ("parameters", parameters::run),
    ("numbering", numbering::run),
    ("dead", dead::run),
    ("flow", flow::run),
    ("threading", threading::run),
];

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether to do more than the target needs.
    pub optimise: bool,
    /// Whether to run the verifier on the input and after every pass.
    pub verify: bool,
}

/// Afterwards, only the functions that are reached have bodies.
pub fn optimise(module: &mut Module, options: Options) -> Result<(), VerifyError> {
    optimise_watched(module, options, &mut |_, _, _| {})
}

/// Is told the name of each pass that has run, and the function that it ran on, if only on one.
pub type Watcher<'a> = dyn FnMut(&'static str, &Module, Option<FunctionId>) + 'a;

/// As [`optimise`], showing the module to a watcher after every pass.
pub fn optimise_watched(
    module: &mut Module,
    options: Options,
    watcher: &mut Watcher,
) -> Result<(), VerifyError> {
    if options.verify {
        module.verify("lowering")?;
    }
    let stages = if options.optimise {
        OPTIMISED
    } else {
        UNOPTIMISED
    };
    driver::run(module, stages, options.verify, watcher)
}
