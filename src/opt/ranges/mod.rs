//! Range analysis: removes the tests that cannot fail, bounds checks above all, and the sign
//! corrections of divisions whose dividends cannot be negative.
//!
//! One walk down the dominator tree gathers [`known`] ranges from definitions and from the branches
//! passed. At a loop's header it assumes a [`Guess`] about each variable, and it checks the guess on
//! every edge back. If all hold, they hold by induction, and so does all that the walk found. If not,
//! the failed guesses are weakened and the walk is made again; the last walk guesses nothing.

mod guess;
mod interval;
mod known;
mod record;
mod walk;

use rustc_hash::FxHashMap;

use super::edit::{self, Replacements};
use super::local::division::{self, Dividend};
use super::loops::Invariance;
use super::{Change, Context};
use crate::ir::{Block, Cfg, Condition, Function, Terminator, Type, Value};
use guess::Guess;
pub use interval::Interval;
pub use record::{MAPPED, Ranges};

const MOST_WALKS: usize = 5;

type Guesses = FxHashMap<Value, Guess>;

#[derive(Default)]
struct Findings {
    constants: Vec<(Value, i64)>,
    /// Instructions that yield one of their operands.
    copies: Vec<(Value, Value)>,
    /// Branches that always take one edge.
    edges: Vec<(Block, usize)>,
    /// Loops that end in `counter < limit`, each with its next count, which cannot wrap, and its limit.
    latches: Vec<(Block, Value, Value)>,
    dividends: FxHashMap<Value, Dividend>,
}

pub fn run(function: &mut Function, context: &Context) -> Change {
    let mut guesses = guess_all(function, context.cfg);
    for walks_left in (0..MOST_WALKS).rev() {
        if walks_left == 0 {
            guesses.values_mut().for_each(Guess::give_up);
        }
        if let Some(findings) = walk::walk(function, context.cfg, &mut guesses, &[], &mut |_, _| {})
        {
            return apply(function, context, findings);
        }
    }
    Change::Nothing
}

fn guess_all(function: &Function, cfg: &Cfg) -> Guesses {
    let mut guesses = Guesses::default();
    if !cfg.has_cycle {
        return guesses;
    }
    let invariance = Invariance::new(function, cfg);
    for header in cfg.loops().all().map(|this| cfg.loops().header(this)) {
        for (place, &parameter) in function.blocks[header].parameters.iter().enumerate() {
            if function.ty(parameter) == Type::Word {
                guesses.insert(
                    parameter,
                    Guess::new(function, cfg, &invariance, header, place),
                );
            }
        }
    }
    guesses
}

fn apply(function: &mut Function, context: &Context, findings: Findings) -> Change {
    // Comparing the next count instead frees the counter's register for it.
    for &(block, next, limit) in &findings.latches {
        let test = edit::extend_block(function, block, |build| {
            build.compare(Condition::LessOrEqual, next, limit)
        });
        if let Terminator::Branch { condition, .. } = &mut function.blocks[block].terminator {
            *condition = test;
        }
    }
    let mut replacements = Replacements::default();
    for (value, word) in findings.constants {
        replacements.set(value, function.word(word));
    }
    for (value, operand) in findings.copies {
        replacements.set(value, operand);
    }
    replacements.apply(function, context.cfg.order());
    for &(block, edge) in &findings.edges {
        edit::take_edge(function, block, edge);
    }
    division::expand_all(function, context, |value| {
        findings.dividends.get(&value).copied()
    })
    .max(Change::Instructions.only_if(!replacements.is_empty() || !findings.latches.is_empty()))
    .max(Change::Edges.only_if(!findings.edges.is_empty()))
}
