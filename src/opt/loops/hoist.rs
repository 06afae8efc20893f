//! Moves what is the same on every trip round a loop to before the loop.
//!
//! Only what cannot trap is moved, so it does not matter whether the loop would have run it. Cheap
//! work stays in a loop that makes calls, where a value kept across them costs as much.

use super::Invariance;
use crate::ir::{Binary, Block, Cfg, Function, Loop, Op, Predecessor, Table, Unary, Value};
use crate::opt::analysis::{Effects, Places};
use crate::opt::local::memory;
use crate::opt::{Change, Context, edit};

/// The most loops that one instruction is taken out of.
const MOST_LEVELS: usize = 4;
const SHORT_LOOP_BLOCKS: usize = 16;

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    if !cfg.has_cycle {
        return Change::Nothing;
    }
    let mut hoister = Hoister {
        context,
        invariance: Invariance::new(function, cfg),
        writes: memory::loop_writes(function, cfg, &context.summaries.effects),
        makes_calls: loops_burdened_by_calls(function, cfg),
    };
    let mut change = Change::Nothing;
    for &block in cfg.order() {
        if cfg.cold[block] || cfg.depth(block) == 0 {
            continue;
        }
        let mut body = std::mem::take(&mut function.blocks[block].body);
        let mut always_runs = cfg.graph.is_header(block);
        body.retain(|&value| {
            always_runs &= !function.op(value).is_call();
            let Some(preheader) = hoister.destination(function, block, value, always_runs) else {
                return true;
            };
            function.blocks[preheader].body.push(value);
            hoister.invariance.note_move(value, preheader);
            change = Change::Instructions;
            false
        });
        function.blocks[block].body = body;
    }
    change
}

/// Which loops make a call, other than on a cold path or in an inner loop.
pub fn loops_with_warm_calls(function: &Function, cfg: &Cfg) -> Table<Loop, bool> {
    let mut makes_calls = cfg.loops().beside(false);
    for &block in cfg.order().iter().filter(|&&block| !cfg.cold[block]) {
        if let Some(this) = cfg.loops().innermost(block) {
            makes_calls[this] |= function.operations(&[block]).any(Op::is_call);
        }
    }
    makes_calls
}

/// As [`loops_with_warm_calls`], but for the short inner loops that can make a trip with no call.
fn loops_burdened_by_calls(function: &Function, cfg: &Cfg) -> Table<Loop, bool> {
    let mut is_burdened = loops_with_warm_calls(function, cfg);
    for this in cfg.inner_loops() {
        let blocks = cfg.loops().blocks(this);
        if is_burdened[this] && blocks.len() <= SHORT_LOOP_BLOCKS {
            let (_, latches) = cfg.graph.entries_and_latches(cfg.loops().header(this));
            is_burdened[this] = blocks.iter().any(|&block| {
                let precedes = |latch: &Predecessor| cfg.dominators().dominates(block, latch.block);
                function.operations(&[block]).any(Op::is_call) && latches.iter().all(precedes)
            });
        }
    }
    is_burdened
}

struct Hoister<'a> {
    context: &'a Context<'a>,
    invariance: Invariance<'a>,
    writes: Table<Loop, Places>,
    makes_calls: Table<Loop, bool>,
}

impl Hoister<'_> {
    /// `always_runs` says that entering the innermost loop is sure to run the instruction.
    fn destination(
        &self,
        function: &Function,
        block: Block,
        value: Value,
        always_runs: bool,
    ) -> Option<Block> {
        let (cfg, op) = (self.context.cfg, function.op(value));
        let levels = match op {
            Op::ReadGlobal(_) => MOST_LEVELS,
            Op::Load { regions, .. } if regions.is_sure() => MOST_LEVELS,
            Op::Load { .. } if always_runs => 1,
            _ if edit::is_speculable(function, value) => MOST_LEVELS,
            _ => return None,
        };
        let reads = Effects::of(op, &self.context.summaries.effects).reads;
        let around = std::iter::successors(cfg.loops().innermost(block), |&this| {
            cfg.loops().parent(this)
        });
        let can_leave = |&this: &Loop| {
            let mut is_invariant = !self.writes[this].meets(reads);
            op.each_operand(|operand| {
                is_invariant &= self.invariance.holds(function, this, operand)
            });
            is_invariant && (!self.makes_calls[this] || is_slow(op))
        };
        let outermost = around.take(levels).take_while(can_leave).last()?;
        cfg.preheader(function, outermost)
    }
}

pub fn is_slow(op: &Op) -> bool {
    use Binary::{Divide, Remainder, UnsignedDivide, UnsignedRemainder};
    matches!(
        op,
        Op::Binary(Divide | Remainder | UnsignedDivide | UnsignedRemainder, ..)
            | Op::Unary(Unary::SquareRoot, _)
    )
}
