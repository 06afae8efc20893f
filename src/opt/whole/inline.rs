//! Chooses which calls to inline. Callees are finished before their callers are looked at.
//!
//! A call is inlined when that makes the program smaller, and otherwise only where it is hot. The
//! limits on what is moved keep the work linear in the program, and functions within the size that
//! the register allocator handles well.

use super::splice;
use crate::ir::{Block, Function, FunctionId, Linkage, Op, Value};
use crate::opt::analysis::{Site, size_of_call};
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
    let mut chosen = function.values.beside(false);
    let mut blocks = Vec::new();
    for site in Site::all(function, context.cfg) {
        if is_worthwhile(function, context, site, size) {
            size += context.summaries[site.callee].size;
            chosen[site.call] = true;
            blocks.push(site.block);
        }
    }
    blocks.dedup();
    for &block in &blocks {
        splice::inline_calls(function, block, |function, value: Value| {
            let callee = chosen[value].then(|| function.callee(value))?;
            Some((
                &context.module.functions[callee],
                context.cfgs[callee].as_ref()?,
            ))
        });
    }
    Change::Edges.only_if(!blocks.is_empty())
}

fn is_worthwhile(function: &Function, context: &Context, site: Site, caller_size: u32) -> bool {
    let calls = &context.summaries.calls;
    let (callee, summary) = (
        &context.module.functions[site.callee],
        &context.summaries[site.callee],
    );
    // An area in a recursive function's frame would multiply the stack that it needs.
    let burdens_frame = summary.has_stack_area && calls.is_recursive(context.id);
    if !callee.has_body() || calls.is_recursive(site.callee) || burdens_frame {
        return false;
    }
    let call_size = size_of_call(callee.parameters.len());
    if summary.size <= call_size {
        return true;
    }
    // The way to an exit counts as cold, but the program's main work may lie on it.
    let has_loop = context.cfgs[site.callee]
        .as_ref()
        .is_some_and(|cfg| cfg.has_cycle);
    let would_chill =
        has_loop && callee.linkage != Linkage::Support && context.cfg.cold[site.block];
    if would_chill || caller_size + summary.size > LARGEST_CALLER {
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
    let (own, summary) = (&context.summaries[context.id], &context.summaries[callee]);
    if context.cfg.cold[block] {
        return context.is_repeated(function, block) || own.callers > 1;
    }
    // The caller is a fast path that its own callers will want to copy.
    let is_fast_path =
        context.hotness.is_hot(context.id) && own.callers > 1 && own.size <= HOT_SUPPORT.size;
    is_fast_path && block != function.entry() && summary.size > HOT_SUPPORT.size
}

fn constant_arguments(function: &Function, call: Value) -> u32 {
    let mut count = 0;
    function.op(call).each_operand(|argument| {
        count += u32::from(matches!(
            function.op(argument),
            Op::Word(_) | Op::Address { .. }
        ));
    });
    count
}
