//! Gives a local to each value that needs one, by a linear scan.
//!
//! The engine allocates registers itself, so this is only for size, and to stay within its limit. A
//! value's life is one range of the blocks' order, up to its last use or the end of a loop round that.
//! An edge sets its target's parameters as its last act, so their lives start with their block. A
//! parameter and an argument whose lives do not meet are put in one bundle, and then nothing is copied.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use wasm_encoder::ValType;

use super::trees::Trees;
use super::value_type;
use crate::ir::{Block, Cfg, Function, Id, Table, Value};

const KINDS: [ValType; 3] = [ValType::I64, ValType::F64, ValType::V128];

pub struct Locals {
    /// The parameters first.
    pub types: Vec<ValType>,
    indices: Table<Value, Option<u32>>,
    lives: Lives,
}

struct Lives {
    /// Empty for a value that has no local. Statements read at even points, and write at odd ones.
    ranges: Table<Value, Range<u32>>,
    starts: Table<Block, u32>,
}

impl Locals {
    /// So many of the entry block's parameters are `passed` as the function's own.
    pub fn new(function: &Function, cfg: &Cfg, trees: &Trees, passed: usize) -> Self {
        let passed = &function.blocks[Block::ENTRY].parameters[..passed];
        let lives = Lives::new(function, cfg, trees);
        let mut bundles = Bundles::new(&lives);
        // Later edges first, since a loop's latch runs more often than its entry.
        for &block in cfg.loops().order().iter().rev() {
            for edge in function.blocks[block].terminator.edges() {
                let parameters = &function.blocks[edge.block].parameters;
                for (&parameter, &argument) in parameters.iter().zip(&edge.arguments) {
                    bundles.join(parameter, argument);
                }
            }
        }

        let mut types: Vec<_> = passed
            .iter()
            .map(|&it| value_type(function.ty(it)))
            .collect();
        let mut indices = function.values.beside(None);
        for (index, &parameter) in (0..).zip(passed) {
            indices[bundles.leader(parameter)] = Some(index);
        }
        let mut spans: Vec<_> = function
            .values
            .ids()
            .filter_map(|it| Some((bundles.span(it)?, it)))
            .collect();
        spans.sort_by_key(|(span, leader)| (span.start, indices[*leader].is_none()));
        // A type at a time, as runs of one type are declared together.
        for kind in KINDS {
            let mut ends = BinaryHeap::new();
            let mut free = BinaryHeap::new();
            for (span, leader) in spans
                .iter()
                .filter(|it| value_type(function.ty(it.1)) == kind)
            {
                while let Some(&Reverse((end, index))) = ends.peek()
                    && end <= span.start
                {
                    ends.pop();
                    free.push(Reverse(index));
                }
                let index = *indices[*leader].get_or_insert_with(|| match free.pop() {
                    Some(Reverse(index)) => index,
                    None => {
                        types.push(kind);
                        types.len() as u32 - 1
                    }
                });
                ends.push(Reverse((span.end, index)));
            }
        }
        for value in function.values.ids() {
            indices[value] = indices[bundles.leader(value)].filter(|_| trees.needs_local(value));
        }
        Self {
            types,
            indices,
            lives,
        }
    }

    pub fn of(&self, value: Value) -> Option<u32> {
        self.indices[value]
    }

    /// A local that holds no value of the IR.
    pub fn add(&mut self, ty: ValType) -> u32 {
        self.types.push(ty);
        self.types.len() as u32 - 1
    }

    /// Those that may hold something as the block starts.
    pub fn live_at(&self, block: Block) -> Vec<u32> {
        let ranges = self.lives.ranges.iter();
        let live = ranges.filter(|(_, range)| range.contains(&self.lives.starts[block]));
        live.filter_map(|(value, _)| self.of(value)).collect()
    }
}

impl Lives {
    fn new(function: &Function, cfg: &Cfg, trees: &Trees) -> Self {
        let loops = cfg.loops();
        let (mut starts, mut ends) = (function.blocks.beside(0), function.blocks.beside(0));
        let mut point = 0;
        for &block in loops.order() {
            starts[block] = point + 1;
            point += 2 * (trees.statements(block).count() as u32 + 2);
            ends[block] = point;
        }
        let mut ranges = function.values.beside(0..0);
        let mut homes = function.values.beside(Block::ENTRY);
        for &block in loops.order() {
            let data = &function.blocks[block];
            let statements = trees.statements(block).map(|(_, yielded)| yielded);
            let definitions = [&data.parameters[..]].into_iter().chain(statements);
            for (point, values) in (starts[block]..).step_by(2).zip(definitions) {
                for &value in values.iter().filter(|&&value| trees.needs_local(value)) {
                    (ranges[value], homes[value]) = (point..point + 1, block);
                }
            }
            let mut read = |operand, point: u32| {
                trees.each_leaf(operand, &mut |value| {
                    let around = cfg.loop_left(block, homes[value]);
                    let last = around.and_then(|this| loops.blocks(this).last());
                    let end = last.map_or(point + 1, |&last| ends[last]);
                    ranges[value].end = ranges[value].end.max(end);
                });
            };
            let points = (starts[block] + 1..).step_by(2);
            for (point, (root, _)) in points.zip(trees.statements(block)) {
                function
                    .op(root)
                    .each_operand(|operand| read(operand, point));
            }
            (data.terminator).each_operand(|operand| read(operand, ends[block] - 2));
        }
        Self { ranges, starts }
    }
}

/// Disjoint sets of values. Each leader has the lives of its set, in order.
struct Bundles {
    leaders: Table<Value, Value>,
    lives: Table<Value, smallvec::SmallVec<[Range<u32>; 1]>>,
}

impl Bundles {
    fn new(lives: &Lives) -> Self {
        let own = |range: &Range<u32>| {
            (!range.is_empty())
                .then(|| range.clone())
                .into_iter()
                .collect()
        };
        Self {
            leaders: (0..lives.ranges.len()).map(Value::new).collect(),
            lives: lives.ranges.values().map(own).collect(),
        }
    }

    /// The smaller set joins the larger, so the way is short.
    fn leader(&self, mut value: Value) -> Value {
        while self.leaders[value] != value {
            value = self.leaders[value];
        }
        value
    }

    fn join(&mut self, one: Value, other: Value) {
        let mut pair = [one, other].map(|value| self.leader(value));
        pair.sort_by_key(|&leader| self.lives[leader].len());
        let [small, large] = pair;
        let place = |lives: &[Range<u32>], life: &Range<u32>| {
            lives.partition_point(|it| it.end <= life.start)
        };
        let meets = |life: &Range<u32>| {
            let lives = &self.lives[large];
            lives
                .get(place(lives, life))
                .is_some_and(|it| it.start < life.end)
        };
        if self.lives[small].is_empty() || self.lives[small].iter().any(meets) {
            return;
        }
        self.leaders[small] = large;
        for life in std::mem::take(&mut self.lives[small]) {
            let place = place(&self.lives[large], &life);
            self.lives[large].insert(place, life);
        }
    }

    /// From the first life of a leader's set to the last.
    fn span(&self, leader: Value) -> Option<Range<u32>> {
        let lives = &self.lives[leader];
        Some(lives.first()?.start..lives.last()?.end)
    }
}
