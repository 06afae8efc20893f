//! Copies blocks within a function, and then mends every use that more than one copy can reach.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::ssa::{Variable, Variables};
use super::{Change, Context};
use crate::ir::{Block, BlockData, Cfg, Function, Table, Value};

/// Each of a copied block's parameters may become one of every join after it, so a block with more
/// than this is copied only as part of a small loop.
pub const MOST_PARAMETERS: usize = 32;

/// Any number of copies are made first, and mended together by [`Copier::finish`].
#[derive(Default)]
pub struct Copier {
    copied: Vec<Copied>,
    /// The block that each new one was copied from.
    origins: FxHashMap<Block, Block>,
}

struct Copied {
    original: Value,
    home: Block,
    copy: Value,
    block: Block,
}

impl Copier {
    /// Gives the new blocks, which nothing leads to yet. The region is in reverse postorder, and its
    /// first block dominates the rest. Edges to that block, or out of the region, stay as they are.
    pub fn copy(&mut self, function: &mut Function, region: &[Block]) -> Vec<Block> {
        let blocks: Vec<_> = region.iter().map(|_| function.add_block()).collect();
        let mut values = FxHashMap::default();
        for (&home, &block) in region.iter().zip(&blocks) {
            let mut data: BlockData = function.blocks[home].clone();
            for value in data.parameters.iter_mut().chain(&mut data.body) {
                let original = *value;
                *value = function.values.push(function.values[original].clone());
                values.insert(original, *value);
                self.copied.push(Copied {
                    original,
                    home,
                    copy: *value,
                    block,
                });
            }
            for edge in data.terminator.edges_mut() {
                if let Some(place) = region[1..].iter().position(|&inner| inner == edge.block) {
                    edge.block = blocks[place + 1];
                }
            }
            function.blocks[block] = data;
            function.each_use_in_mut(block, |operand| {
                *operand = values.get(operand).copied().unwrap_or(*operand);
            });
            self.origins.insert(block, home);
        }
        blocks
    }

    /// An empty block, in which no value is live that is not live on entry to or within `place`.
    pub fn add_block(&mut self, function: &mut Function, place: Block) -> Block {
        let block = function.add_block();
        function.blocks[block].span = function.blocks[place].span;
        self.origins.insert(block, place);
        block
    }

    /// The context's [`Cfg`] is the function's before the first copy. No edge may change after this.
    pub fn finish(self, function: &mut Function, context: &Context) -> Change {
        if self.origins.is_empty() {
            return Change::Nothing;
        }
        let cfg = Cfg::new(function);
        self.mend(function, context.cfg, &cfg);
        context.new_cfg.set(Some(cfg));
        Change::Edges
    }

    fn mend(mut self, function: &mut Function, before: &Cfg, cfg: &Cfg) {
        let (escapes, uses_original) = self.escaping(function, cfg);
        self.copied.retain(|copied| escapes[copied.original]);
        if self.copied.is_empty() {
            return;
        }
        let mut variables = Variables::default();
        let mut homes: Table<Variable, Block> = Table::default();
        let mut names = function.values.beside(None);
        let mut definitions = Vec::new();
        for copied in &self.copied {
            let variable = *names[copied.original].get_or_insert_with(|| {
                definitions.push((copied.home, homes.push(copied.home), copied.original));
                variables.add(function.ty(copied.original))
            });
            definitions.push((copied.block, variable, copied.copy));
        }
        for &(block, variable, _) in &definitions {
            variables.set_in(variable, block);
        }
        // A value was live only in the blocks that its own strictly dominated.
        let mut renamer = variables.place(function, cfg, |variable, block| {
            let block = self.origins.get(&block).copied().unwrap_or(block);
            block != homes[variable] && before.dominators().dominates(homes[variable], block)
        });
        let dominators = cfg.dominators();
        definitions.retain(|&(block, ..)| cfg.graph.is_reached(block));
        definitions.sort_by_key(|&(block, ..)| Reverse(dominators.position(block)));
        for &block in dominators.order() {
            renamer.enter(block, dominators);
            while let Some((_, variable, value)) = definitions.pop_if(|next| next.0 == block) {
                renamer.write(variable, value);
            }
            if uses_original[block] {
                function.each_use_in_mut(block, |operand| {
                    if let Some(&Some(variable)) = names.get(*operand) {
                        *operand = renamer.read(variable);
                    }
                });
            }
            renamer.leave(function, block);
        }
    }

    /// Which of the originals are used outside their own blocks, and which blocks make such uses.
    fn escaping(&self, function: &Function, cfg: &Cfg) -> (Table<Value, bool>, Table<Block, bool>) {
        let mut homes = function.values.beside(None);
        for copied in &self.copied {
            homes[copied.original] = Some(copied.home);
        }
        let mut escapes = function.values.beside(false);
        let mut uses_original = function.blocks.beside(false);
        for &block in cfg.order() {
            function.each_use_in(block, |operand| {
                if homes[operand].is_some_and(|home| home != block) {
                    (escapes[operand], uses_original[block]) = (true, true);
                }
            });
        }
        (escapes, uses_original)
    }
}
