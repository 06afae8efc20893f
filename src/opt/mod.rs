//! The optimiser: IR in, better IR out. This file is the order of the passes.
//!
//! A pass leaves its litter, such as dead instructions and needless blocks, to [`TIDY`]. Every pass
//! takes time about linear in what it is given, and none recurses on the cfg of its input.
//! Only code that [`Hotness`](crate::ir::Hotness) finds hot may be made larger for speed.

mod analysis;
mod copy;
mod driver;
mod dump;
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
use whole::{constants, evaluate_calls, globals, inline, recursive, signatures};

pub use dump::{Dump, DumpAfter};

use crate::ir::{Cfgs, FunctionId, Module, VerifyError};

const OPTIMISED: &[Stage] = &[
    Stage::Whole("constants", constants::run),
    Stage::Whole("signatures", signatures::run),
    Stage::Each(&[
        Step::Run(("evaluate-calls", evaluate_calls::run)),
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
        Step::Run(("evaluate-calls", evaluate_calls::run)),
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

/// The name of what made the optimiser's input.
const LOWERING: &str = "lowering";

/// In the order in which they first run.
fn pass_names() -> Vec<&'static str> {
    let mut names = vec![LOWERING];
    let mut add = |name| names.extend((!names.contains(&name)).then_some(name));
    for stage in OPTIMISED {
        match *stage {
            Stage::Whole(name, _) => add(name),
            Stage::Each(steps) => steps.iter().for_each(|step| match *step {
                Step::Run((name, _)) => add(name),
                Step::Tidy => TIDY.iter().for_each(|&(name, _)| add(name)),
            }),
        }
    }
    names
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether to do more than the target needs.
    pub optimise: bool,
    /// Whether to run the verifier on the input and after every pass.
    pub verify: bool,
    /// How many vectors the target can hold at once. With none, no loop is vectorised.
    pub vector_registers: usize,
}

/// Afterwards, only the functions that are reached have bodies. Gives the [`Cfgs`] of those.
pub fn optimise(module: &mut Module, options: Options) -> Result<Cfgs, VerifyError> {
    optimise_watched(module, options, &mut |_, _, _| {})
}

/// Is told the name of each pass that has run, and the function that it ran on, if only on one.
pub type Watcher<'a> = dyn FnMut(&'static str, &Module, Option<FunctionId>) + 'a;

/// As [`optimise`], showing the module to a watcher after every pass.
pub fn optimise_watched(
    module: &mut Module,
    options: Options,
    watcher: &mut Watcher,
) -> Result<Cfgs, VerifyError> {
    watcher(LOWERING, module, None);
    if options.verify {
        module.verify(LOWERING)?;
    }
    let stages = if options.optimise {
        OPTIMISED
    } else {
        UNOPTIMISED
    };
    driver::run(module, stages, options, watcher)
}

/// Leaves every function of a module of routines compact, with its blocks in reverse postorder.
pub fn precompile(module: &mut Module) -> Result<(), VerifyError> {
    for function in module.functions.values_mut().filter(|it| it.has_body()) {
        function.compact(crate::ir::Cfg::new(function).order());
    }
    module.verify("precompiling")
}
