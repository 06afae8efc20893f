//! Turns variables that are set in several blocks into values and block parameters.
//!
//! A pass names its variables and the blocks that set them. [`Variables::place`] adds a parameter at
//! each block of their iterated dominance frontier. The pass then walks the dominator tree with the
//! [`Renamer`], reading and writing as it goes. Parameters that prove dead are left to be swept.

use smallvec::SmallVec;

use super::edit;
use crate::ir::{Block, Cfg, Dominators, Function, Table, Type, Value, id};

id!(Variable);

#[derive(Default)]
pub struct Variables {
    variables: Table<Variable, (Type, SmallVec<[Block; 4]>)>,
}

impl Variables {
    pub fn add(&mut self, ty: Type) -> Variable {
        self.variables.push((ty, SmallVec::new()))
    }

    pub fn len(&self) -> usize {
        self.variables.len()
    }

    pub fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }

    pub fn set_in(&mut self, variable: Variable, block: Block) {
        self.variables[variable].1.push(block);
    }

    /// `may_be_live` must hold wherever the variable is live on entry to the block.
    pub fn place(
        mut self,
        function: &mut Function,
        cfg: &Cfg,
        may_be_live: impl Fn(Variable, Block) -> bool,
    ) -> Renamer {
        let frontiers = Frontiers::new(function, cfg);
        let mut added = function.blocks.beside(Vec::new());
        let mut queued = function.blocks.beside(None);
        for variable in self.variables.ids() {
            let (ty, pending) = &mut self.variables[variable];
            while let Some(block) = pending.pop() {
                if queued[block].replace(variable) == Some(variable) {
                    continue;
                }
                for join in frontiers.of(block) {
                    let is_placed = added[join]
                        .last()
                        .is_some_and(|&(last, _)| last == variable);
                    if !is_placed && may_be_live(variable, join) {
                        added[join].push((variable, function.add_parameter(join, *ty)));
                        pending.push(join);
                    }
                }
            }
        }
        let zeros = self
            .variables
            .values()
            .map(|&(ty, _)| edit::zero(function, ty));
        Renamer {
            added,
            current: zeros.collect(),
            overwritten: Vec::new(),
            scopes: Vec::new(),
        }
    }
}

/// Each block's dominance frontier, as a list linked through one array.
struct Frontiers {
    last: Table<Block, Option<u32>>,
    links: Vec<(Block, Option<u32>)>,
}

impl Frontiers {
    fn new(function: &Function, cfg: &Cfg) -> Self {
        let dominators = cfg.dominators();
        let mut frontiers = Frontiers {
            last: function.blocks.beside(None),
            links: Vec::with_capacity(2 * cfg.order().len()),
        };
        for &join in cfg.order() {
            let predecessors @ [_, _, ..] = cfg.graph.predecessors(join) else {
                continue;
            };
            let above = dominators.immediate(join);
            for from in predecessors {
                let mut runner = Some(from.block);
                while runner != above
                    && let Some(block) = runner
                    && frontiers.of(block).next() != Some(join)
                {
                    let earlier = frontiers.last[block].replace(frontiers.links.len() as u32);
                    frontiers.links.push((join, earlier));
                    runner = dominators.immediate(block);
                }
            }
        }
        frontiers
    }

    fn of(&self, block: Block) -> impl Iterator<Item = Block> {
        let link = |place: Option<u32>| Some(self.links[place? as usize]);
        let links = std::iter::successors(link(self.last[block]), move |last| link(last.1));
        links.map(|(join, _)| join)
    }
}

/// Every variable is zero until it is written.
pub struct Renamer {
    added: Table<Block, Vec<(Variable, Value)>>,
    current: Table<Variable, Value>,
    overwritten: Vec<(Variable, Value)>,
    /// The blocks that dominate the present one, each with the length of `overwritten` before it.
    scopes: Vec<(Block, usize)>,
}

impl Renamer {
    /// Blocks must be entered and left in the order of [`Dominators::order`].
    pub fn enter(&mut self, block: Block, dominators: &Dominators) {
        let is_over = |scope: &mut (Block, usize)| !dominators.dominates(scope.0, block);
        while let Some((_, start)) = self.scopes.pop_if(is_over) {
            for (variable, value) in self.overwritten.drain(start..).rev() {
                self.current[variable] = value;
            }
        }
        self.scopes.push((block, self.overwritten.len()));
        for place in 0..self.added[block].len() {
            let (variable, parameter) = self.added[block][place];
            self.write(variable, parameter);
        }
    }

    pub fn read(&self, variable: Variable) -> Value {
        self.current[variable]
    }

    pub fn write(&mut self, variable: Variable, value: Value) {
        let old = std::mem::replace(&mut self.current[variable], value);
        self.overwritten.push((variable, old));
    }

    /// Gives the block's edges their arguments for the new parameters.
    pub fn leave(&self, function: &mut Function, block: Block) {
        for edge in function.blocks[block].terminator.edges_mut() {
            for &(variable, _) in &self.added[edge.block] {
                edge.arguments.push(self.read(variable));
            }
        }
    }
}
