//! The optimiser: IR in, better IR out. This file is the order of the passes.
//!
//! A pass leaves dead instructions and needless blocks to the clean-up passes, [`TIDY`]. Every pass
//! takes time about linear in what it is given, and none recurses on the shape of its input.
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
mod split;
mod ssa;
mod whole;

use rustc_hash::FxHashSet;

use driver::Stage::{Each, EachAlone, Whole};
use driver::Step::{If, Run, Tidy};
use driver::{Change, Context, Pass, Program, Stage, Step};
use local::{dead, division, flow, guards, numbering, select, short_copies, switch, threading};
use loops::{
    addresses, carry, counters, hoist, preheaders, promote, recursion, rotate, strength, vectorise,
    version,
};
use whole::{constants, evaluate_calls, globals, inline, recursive, signatures};

pub use dump::{Dump, DumpAfter};
pub use edit::Builder;

use crate::ir::{Cfgs, Function, FunctionId, Module, VerifyError};

const OPTIMISED: &[Stage] = &[
    Each(&[
        EVALUATE_CALLS,
        INLINE,
        If(inline::is_likely_to_stay, &[TIDY_ONCE]),
        If(recurses, &[Run(("recursion", recursion::run)), TIDY]),
    ]),
    // Inlining leaves more globals to the entry alone, more constant arguments and fewer callers.
    Whole("globals", globals::localise),
    Whole("constants", constants::run),
    Whole("signatures", signatures::run),
    Each(&[EVALUATE_CALLS, INLINE, TIDY]),
    Each(&[
        If(recurses, FEWER_CALLS),
        If(is_unfinished, FASTER_CODE),
        If(has_hot_loop, &[Run(("rotate", rotate::run))]),
        GUARDS,
        TIDY,
        If(has_hot_code, FINAL_FORMS),
    ]),
];

/// What is done to the runtime when the compiler is built.
const PRECOMPILED: &[Stage] = &[
    EachAlone(&[Run(("inline", inline::run_ahead)), TIDY]),
    EachAlone(&[If(is_unfinished, FASTER_CODE), TIDY]),
];

const UNOPTIMISED: &[Stage] = &[Each(&[GUARDS])];

/// What follows either of those for a 32-bit machine.
const IN_HALVES: &[Stage] = &[
    Whole("split", split::run),
    Whole("signatures", signatures::run),
    Whole("pack-globals", split::addresses::pack_globals),
    Each(&[Run(("share-addresses", split::addresses::share))]),
];

const FASTER_CODE: &[Step] = &[
    If(has_hot_loop, &[PREHEADERS, HOIST]),
    Run(("ranges", ranges::run)),
    Run(("division", division::run)),
    If(
        has_hot_loop,
        &[SWEEP, PREHEADERS, Run(("version", version::run)), TIDY],
    ),
    Run(("switch", switch::run)),
    If(has_hot_code, &[SELECT, SWEEP, SELECT]),
    If(has_hot_loop, SHORTER_TRIPS),
];

const FEWER_CALLS: &[Step] = &[
    Run(("rotate", rotate::opening_loop)),
    TIDY,
    Run(("base-case", recursive::peel_base_case)),
    Run(("self-inline", recursive::inline_itself)),
    TIDY,
];

const SHORTER_TRIPS: &[Step] = &[
    Run(("addresses", addresses::run)),
    PREHEADERS,
    HOIST,
    Run(("promote", promote::run)),
    Run(("strength", strength::run)),
];

/// Tidying would undo these.
const FINAL_FORMS: &[Step] = &[
    PREHEADERS,
    Run(("carry", carry::run)),
    Run(("vectorise", vectorise::run)),
    Run(("short-copies", short_copies::run)),
    Run(("counters", counters::run)),
];

const EVALUATE_CALLS: Step = Run(("evaluate-calls", evaluate_calls::run));
const INLINE: Step = Run(("inline", inline::run));
const PREHEADERS: Step = Run(("preheaders", preheaders::run));
const HOIST: Step = Run(("hoist", hoist::run));
const SELECT: Step = Run(("select", select::run));
const GUARDS: Step = Run(("guards", guards::run));

const TIDY: Step = Tidy(&[NUMBERING, DEAD, FLOW, THREADING], 4);
/// For code that will be tidied again.
const TIDY_ONCE: Step = Tidy(&[THREADING, NUMBERING, DEAD, FLOW], 1);
/// After a pass that leaves nothing new to fold.
const SWEEP: Step = Tidy(&[DEAD, FLOW], 1);

const NUMBERING: Pass = ("numbering", numbering::run);
const DEAD: Pass = ("dead", dead::run);
const FLOW: Pass = ("flow", flow::run);
const THREADING: Pass = ("threading", threading::run);

fn recurses(_: &Function, context: &Context) -> bool {
    context.summaries.calls.is_recursive(context.id)
}

fn is_unfinished(function: &Function, context: &Context) -> bool {
    !function.is_preoptimised || context.hotness.is_hot(context.id)
}

fn has_hot_loop(function: &Function, context: &Context) -> bool {
    let cfg = context.cfg;
    let is_hot = |this| context.is_hot(function, cfg.loops().header(this));
    cfg.has_cycle && cfg.loops().all().any(is_hot)
}

fn has_hot_code(function: &Function, context: &Context) -> bool {
    context.hotness.is_hot(context.id) || has_hot_loop(function, context)
}

/// The name of what made the optimiser's input.
const LOWERING: &str = "lowering";

/// In the order in which they first run.
fn pass_names() -> Vec<&'static str> {
    fn add_steps(steps: &[Step], names: &mut Vec<&'static str>) {
        for step in steps {
            match *step {
                Run((name, _)) => names.push(name),
                Tidy(passes, _) => names.extend(passes.iter().map(|&(name, _)| name)),
                If(_, steps) => add_steps(steps, names),
            }
        }
    }
    let mut names = vec![LOWERING];
    for stage in OPTIMISED.iter().chain(IN_HALVES) {
        match *stage {
            Whole(name, _) => names.push(name),
            Each(steps) | EachAlone(steps) => add_steps(steps, &mut names),
        }
    }
    let mut seen = FxHashSet::default();
    names.retain(|&name| seen.insert(name));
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
    /// Whether one instruction gives the upper half of a product. A WebAssembly engine has one that the
    /// module cannot name, and so divides by a constant better than the module could.
    pub has_high_product: bool,
}

/// Afterwards, only the functions that are reached have bodies. Gives the [`Cfgs`] of those.
pub fn optimise(module: &mut Module, options: Options) -> Result<Cfgs, VerifyError> {
    run(module, options, None)
}

/// Is told the name of each pass that has run, and the function that it ran on, if only on one.
pub type Watcher<'a> = dyn FnMut(&'static str, &Module, Option<FunctionId>) + 'a;

/// As [`optimise`], showing the module to a watcher after every pass.
pub fn optimise_watched(
    module: &mut Module,
    options: Options,
    watcher: &mut Watcher,
) -> Result<Cfgs, VerifyError> {
    run(module, options, Some(watcher))
}

fn run(
    module: &mut Module,
    options: Options,
    watcher: Option<&mut Watcher>,
) -> Result<Cfgs, VerifyError> {
    let stages = if options.optimise {
        OPTIMISED
    } else {
        UNOPTIMISED
    };
    let exhausted = module.stack_guard.map(|guard| guard.exhausted);
    let mut roots: Vec<_> = exhausted.into_iter().chain(module.roots()).collect();
    let Some(routines) = module.emulation else {
        return driver::run(module, roots, stages, options, watcher);
    };
    roots.extend([
        routines.quotient,
        routines.unsigned_quotient,
        routines.whole_part,
    ]);
    driver::run(
        module,
        roots,
        stages.iter().chain(IN_HALVES),
        options,
        watcher,
    )
}

/// Does to a library of routines what would be done to them in any program that they are linked
/// into, and leaves them tidy, preoptimised and compact. The `roots` keep their bodies and signatures. Another
/// routine may move into its only caller, and so lose its body.
pub fn precompile(module: &mut Module, roots: Vec<FunctionId>) -> Result<(), VerifyError> {
    let options = Options {
        optimise: true,
        verify: false,
        vector_registers: 0,
        has_high_product: true,
    };
    module.verify(LOWERING)?;
    let cfgs = driver::run(module, roots, PRECOMPILED, options, None)?;
    for (function, cfg) in module.functions.values_mut().zip(cfgs.values()) {
        if let Some(cfg) = cfg {
            function.compact(cfg.order());
        }
    }
    module.verify("precompiling")
}
