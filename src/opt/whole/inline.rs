//! Chooses which calls to inline. Callees are finished before their callers are looked at.
//!
//! A call is inlined when that makes the program smaller, and otherwise only where it is hot. The
//! limits on what is moved keep the work linear in the program, and functions within the size that
//! the register allocator handles well.

use super::splice;
use crate::ir::{Block, Function, FunctionId, Linkage, Op, Value};
use crate::opt::analysis::{Site, size_of_block, size_of_call};
use crate::opt::{Change, Context};

/// A function grows past this size only by calls that cost no more inlined.
const LARGEST_CALLER: u32 = 4000;
/// A large function is moved into its one caller only so many times over.
const MOST_MOVES: u32 = 8;
/// A larger routine that is not hot would save a few bytes by moving into its one caller, but would
/// be gone over again each time that the caller changes.
const LARGEST_MOVED_SUPPORT: u32 = 60;
const SMALL: u32 = 40;
/// What a function costs beyond its body: saving registers, and returning.
const OVERHEAD: u32 = 3;

/// The most that is copied to a hot site, in all and in its warm part.
struct Limit {
    size: u32,
    warm_size: u32,
}

const HOT_SUPPORT: Limit = Limit {
    size: 20,
    warm_size: 10,
};
const HOT_PROGRAM: Limit = Limit {
    size: 100,
    warm_size: 60,
};

pub fn run(function: &mut Function, context: &Context) -> Change {
    let mut size = context.summaries[context.id].size;
    inline_where(function, context, |function, site| {
        let is_chosen = is_worthwhile(function, context, site, size);
        size += context.summaries[site.callee].size * u32::from(is_chosen);
        is_chosen
    })
}

/// Inlines only what is right for every program, before it is known which routines are hot.
pub fn run_ahead(function: &mut Function, context: &Context) -> Change {
    inline_where(function, context, |_, Site { callee, block, .. }| {
        let summary = &context.summaries[callee];
        let moves = summary.callers == 1
            && summary.size <= LARGEST_MOVED_SUPPORT
            && !context.cfg.cold[block]
            && !would_spoil_fast_path(context, block, callee);
        moves || is_tiny(context, callee)
    })
}

/// A larger stack area keeps a frame of its own, which `runtime/heap/wiping.vox` relies on.
const LARGEST_MOVED_AREA: u32 = 8192;

fn inline_where(
    function: &mut Function,
    context: &Context,
    mut is_chosen: impl FnMut(&Function, Site) -> bool,
) -> Change {
    let (summaries, cfgs) = (context.summaries, context.cfgs);
    let can_inline = |site: &Site| {
        // An area in a recursive function's frame would multiply the stack that it needs.
        let area = summaries[site.callee].stack_area;
        let burdens_frame =
            area > LARGEST_MOVED_AREA || area > 0 && summaries.calls.is_recursive(context.id);
        cfgs[site.callee].is_some() && !summaries.calls.is_recursive(site.callee) && !burdens_frame
    };
    let sites = summaries.sites(context.id, function, context.cfg);
    let possible = sites.iter().copied().filter(can_inline);
    let chosen: Vec<_> = possible.filter(|&site| is_chosen(function, site)).collect();
    function.is_preoptimised = function.is_preoptimised
        && !chosen
            .iter()
            .any(|site| context.is_hot(function, site.block));
    splice::inline_calls(function, &chosen, |callee| {
        let cfg = cfgs[callee].as_ref().expect("only a body is inlined");
        (&context.module.functions[callee], cfg)
    })
}

fn is_tiny(context: &Context, callee: FunctionId) -> bool {
    let parameters = context.module.functions[callee].parameters.len();
    context.summaries[callee].size <= size_of_call(parameters)
}

/// Whether the function will likely stay one, rather than move into its only caller. If it moves,
/// tidying it there is enough.
pub fn is_likely_to_stay(function: &Function, context: &Context) -> bool {
    let summary = &context.summaries[context.id];
    let most = match function.linkage {
        Linkage::Support => LARGEST_MOVED_SUPPORT,
        _ => LARGEST_CALLER / 4,
    };
    let size = |&block: &Block| size_of_block(function, block);
    summary.callers > 1
        || summary.is_exposed
        || context.summaries.calls.is_recursive(context.id)
        || context.cfg.order().iter().map(size).sum::<u32>() > most
}

fn is_worthwhile(function: &Function, context: &Context, site: Site, caller_size: u32) -> bool {
    let callee = &context.module.functions[site.callee];
    let summary = &context.summaries[site.callee];
    let call_size = size_of_call(callee.parameters.len());
    if is_tiny(context, site.callee) {
        return true;
    }
    // A block that ends the process counts as cold, but may call the program's main work, whose
    // loops would be optimised for size there.
    let has_loop = context.cfgs[site.callee]
        .as_ref()
        .is_some_and(|cfg| cfg.has_cycle);
    let hides_main_work =
        has_loop && callee.linkage != Linkage::Support && context.cfg.cold[site.block];
    if hides_main_work || caller_size + summary.size > LARGEST_CALLER {
        return false;
    }
    if summary.callers == 1 {
        let is_left_alone = callee.linkage == Linkage::Support
            && summary.size > LARGEST_MOVED_SUPPORT
            && !context.is_hot(function, site.block);
        return !is_left_alone
            && (summary.moves < MOST_MOVES || summary.size <= SMALL)
            && !would_burden_caller(function, context, site.block, site.callee);
    }
    if context.hotness.is_slow(site.callee) && summary.size > call_size + OVERHEAD {
        return false;
    }
    let copies = summary.size.saturating_mul(summary.callers - 1);
    if !summary.is_exposed && copies <= call_size.saturating_mul(summary.callers) + OVERHEAD {
        return !context.cfg.cold[site.block] || !context.is_repeated(function, site.block);
    }
    let limit = match callee.linkage {
        Linkage::Support => HOT_SUPPORT,
        Linkage::Program
        | Linkage::Export
        | Linkage::Foreign
        | Linkage::Assembly
        | Linkage::Import => HOT_PROGRAM,
    };
    let saved = call_size + constant_arguments(function, site.call);
    context.is_hot(function, site.block)
        && summary.size <= limit.size + saved
        && summary.warm_size <= limit.warm_size + saved
}

/// Whether moving a function into its one caller would slow what that caller usually does.
fn would_burden_caller(
    function: &Function,
    context: &Context,
    block: Block,
    callee: FunctionId,
) -> bool {
    let is_shared = context.summaries[context.id].callers > 1;
    if context.cfg.cold[block] {
        return context.is_repeated(function, block) || is_shared;
    }
    context.hotness.is_hot(context.id) && is_shared && would_spoil_fast_path(context, block, callee)
}

/// Whether the caller is small enough for its own callers to copy, but would not be with the callee.
fn would_spoil_fast_path(context: &Context, block: Block, callee: FunctionId) -> bool {
    context.summaries[context.id].size <= HOT_SUPPORT.size
        && context.summaries[callee].size > HOT_SUPPORT.size
        && block != Block::ENTRY
}

fn constant_arguments(function: &Function, call: Value) -> u32 {
    let mut count = 0;
    function.op(call).each_operand(|argument| {
        count += u32::from(matches!(
            function.op(argument),
            Op::Word(_) | Op::Address { .. } | Op::Linked(_)
        ));
    });
    count
}
