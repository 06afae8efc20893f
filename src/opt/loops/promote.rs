//! Keeps a header word or a global in a value across a loop that changes it.
//!
//! The loop may store to the word itself, as appending does to a list's length, and its cold paths
//! may do anything, as growing the list does. The word is read once before the loop and again after
//! each cold instruction that may have changed it. Stores stay, so memory is always up to date.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Invariance;
use super::hoist::loops_with_warm_calls;
use crate::ir::{Block, Function, Loop, Op, Table, Type, Value};
use crate::opt::analysis::{Effects, Places};
use crate::opt::edit::Replacements;
use crate::opt::ssa::{Renamer, Variable, Variables};
use crate::opt::{Change, Context};

/// There are only so many registers.
const MOST_KEPT: usize = 8;
/// In blocks. A loop is searched once for each word that it might keep.
const LARGEST_LOOP: usize = 400;

/// A word that is kept in a variable.
#[derive(Clone)]
struct Kept {
    read: Op,
    ty: Type,
    places: Places,
    variable: Variable,
    /// The loop before which it is first read.
    owner: Loop,
}

/// What an instruction does to a kept word.
enum Touch {
    None,
    Reads,
    Writes(Value),
    MayWrite,
}

impl Kept {
    fn touch(&self, function: &Function, context: &Context, value: Value) -> Touch {
        let op = function.op(value);
        let (is_same_word, written) = match (&self.read, op) {
            (Op::ReadGlobal(own), Op::ReadGlobal(other)) => (own == other, None),
            (Op::ReadGlobal(own), &Op::WriteGlobal(other, written)) if *own == other => {
                (true, Some(written))
            }
            (_, Op::WriteGlobal(..)) => return Touch::None,
            (read, _) => match (read.access(), op.access()) {
                (Some(own), Some(other)) if other.width == 8 => (
                    (own.address, own.offset) == (other.address, other.offset),
                    other.stored,
                ),
                _ => (false, None),
            },
        };
        if is_same_word && function.ty(written.unwrap_or(value)) == self.ty {
            written.map_or(Touch::Reads, Touch::Writes)
        } else if Effects::of(op, &context.summaries.effects)
            .writes
            .meets(self.places)
        {
            Touch::MayWrite
        } else {
            Touch::None
        }
    }
}

pub fn run(function: &mut Function, context: &Context) -> Change {
    let cfg = context.cfg;
    if !cfg.has_cycle {
        return Change::Nothing;
    }
    let loops = cfg.loops();
    let mut chooser = Chooser {
        function,
        context,
        invariance: Invariance::new(function, cfg),
        variables: Variables::default(),
        owners: Table::default(),
    };
    let makes_calls = loops_with_warm_calls(function, cfg);
    let mut kept = loops.beside(Vec::new());
    let mut entered = FxHashMap::default();
    for this in loops.all().rev() {
        if let Some(parent) = loops.parent(this) {
            kept[this] = kept[parent].clone();
        }
        if let Some(preheader) = cfg.preheader(function, this)
            && !makes_calls[this]
            && loops.blocks(this).len() <= LARGEST_LOOP
        {
            chooser.choose(this, preheader, &mut kept[this]);
            entered.insert(preheader, this);
        }
    }
    let Chooser {
        variables, owners, ..
    } = chooser;
    if variables.is_empty() {
        return Change::Nothing;
    }

    let mut rewriter = Rewriter {
        context,
        replacements: Replacements::default(),
        renamer: variables.place(function, cfg, |variable, block| {
            loops.contains(owners[variable], block)
        }),
    };
    for &block in cfg.dominators().order() {
        rewriter.renamer.enter(block, cfg.dominators());
        if let Some(this) = loops
            .innermost(block)
            .filter(|&this| !kept[this].is_empty())
        {
            rewriter.body(function, block, &kept[this]);
        }
        if let Some(&this) = entered.get(&block) {
            for word in kept[this].iter().filter(|word| word.owner == this) {
                rewriter.read_afresh(function, block, word);
            }
        }
        rewriter.renamer.leave(function, block);
    }
    rewriter.replacements.apply(function, cfg.order());
    Change::Instructions
}

struct Chooser<'a> {
    function: &'a Function,
    context: &'a Context<'a>,
    invariance: Invariance<'a>,
    variables: Variables,
    owners: Table<Variable, Loop>,
}

impl Chooser<'_> {
    /// Adds to those that the loops around it keep.
    fn choose(&mut self, this: Loop, preheader: Block, kept: &mut Vec<Kept>) {
        let (function, cfg) = (self.function, self.context.cfg);
        let blocks = cfg.loops().blocks(this);
        let is_own =
            |block: &&Block| !cfg.cold[**block] && cfg.loops().innermost(**block) == Some(this);
        let mut tried: SmallVec<[&Op; 2 * MOST_KEPT]> = SmallVec::new();
        for &value in blocks
            .iter()
            .filter(is_own)
            .flat_map(|&block| &function.blocks[block].body)
        {
            if kept.len() == MOST_KEPT || tried.len() == tried.inline_size() {
                return;
            }
            let read = function.op(value);
            let can_read_early = match *read {
                Op::ReadGlobal(_) => true,
                Op::Load {
                    width: 8,
                    regions,
                    address,
                    ..
                } => regions.is_sure() && self.invariance.holds(function, this, address),
                _ => false,
            };
            if !can_read_early
                || tried.contains(&read)
                || kept.iter().any(|word| word.read == *read)
            {
                continue;
            }
            tried.push(read);
            let word = Kept {
                read: read.clone(),
                ty: function.ty(value),
                places: Effects::of(read, &self.context.summaries.effects).reads,
                variable: self.owners.next_id(),
                owner: this,
            };
            if let Some(writers) = self.writers(&word, blocks) {
                self.variables.add(word.ty);
                self.owners.push(this);
                for block in writers.into_iter().chain([preheader]) {
                    self.variables.set_in(word.variable, block);
                }
                kept.push(word);
            }
        }
    }

    /// The blocks that may change the word, unless a warm one may do so in an unknown way.
    fn writers(&self, word: &Kept, blocks: &[Block]) -> Option<Vec<Block>> {
        let mut writers = Vec::new();
        for &block in blocks {
            for &value in &self.function.blocks[block].body {
                match word.touch(self.function, self.context, value) {
                    Touch::MayWrite if !self.context.cfg.cold[block] => return None,
                    Touch::MayWrite | Touch::Writes(_) => writers.push(block),
                    Touch::None | Touch::Reads => {}
                }
            }
        }
        Some(writers)
    }
}

struct Rewriter<'a> {
    context: &'a Context<'a>,
    renamer: Renamer,
    replacements: Replacements,
}

impl Rewriter<'_> {
    fn body(&mut self, function: &mut Function, block: Block, kept: &[Kept]) {
        let mut is_stale = [false; MOST_KEPT];
        for &value in &function.blocks[block].body {
            for (word, is_stale) in kept.iter().zip(&mut is_stale) {
                match word.touch(function, self.context, value) {
                    Touch::None => continue,
                    Touch::MayWrite => {
                        *is_stale = true;
                        continue;
                    }
                    Touch::Reads if *is_stale => self.renamer.write(word.variable, value),
                    Touch::Reads if self.replacements.replaces(value) => {}
                    Touch::Reads => self
                        .replacements
                        .set(value, self.renamer.read(word.variable)),
                    Touch::Writes(written) => self.renamer.write(word.variable, written),
                }
                *is_stale = false;
            }
        }
        for (word, _) in kept.iter().zip(is_stale).filter(|&(_, is_stale)| is_stale) {
            self.read_afresh(function, block, word);
        }
    }

    fn read_afresh(&mut self, function: &mut Function, block: Block, word: &Kept) {
        let value = function.append(
            block,
            word.read.clone(),
            word.ty,
            function.blocks[block].span,
        );
        self.renamer.write(word.variable, value);
    }
}
