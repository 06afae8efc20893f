//! Does several trips of a simple loop at once, in vectors.
//!
//! The loop is one block with one counter, which goes up by one to a limit. All that it does is store
//! to consecutive elements or bytes, and each lane of what it stores is made from the same lane of
//! consecutive loads. So nothing is reordered within a lane, and floats come out exactly as they would.
//!
//! A vector loop is put in front, and stops short of the last trip. The old loop does the rest, and so
//! leaves every value as it always did. It does everything if a test finds that the accesses overlap.

use rustc_hash::FxHashMap;

use super::reach::{Slope, Trip};
use super::{Counter, Invariance};
use crate::ir::{
    Access, Binary, Block, Condition, Edge, Function, Lane, Op, Terminator, Type, Unary,
    VECTOR_BYTES, Value,
};
use crate::opt::edit::{self, Builder};
use crate::opt::{Change, Context};

const MOST_OVERLAP_TESTS: usize = 6;

struct Plan<'a> {
    trip: Trip<'a>,
    header: Block,
    preheader: Block,
    counter: Value,
    /// The counter's value on the last trip is `limit` less `short`.
    limit: Value,
    short: i64,
    /// The size of every access.
    width: u8,
    /// The instructions to do in vectors, in order, and the invariants that they use.
    work: Vec<Value>,
    invariants: Vec<Value>,
    /// Accesses, the earlier first, whose distance is known only at run time.
    rivals: Vec<[Access; 2]>,
}

pub fn run(function: &mut Function, context: &Context) -> Change {
    let Some((invariance, loops)) = Invariance::for_hot_loops(function, context) else {
        return Change::Nothing;
    };
    let trips = loops.into_iter().map(|this| Trip::new(&invariance, this));
    let plans: Vec<_> = trips
        .filter_map(|trip| Plan::new(function, context, trip))
        .collect();
    plans.iter().for_each(|plan| plan.apply(function));
    Change::Edges.only_if(!plans.is_empty())
}

impl<'a> Plan<'a> {
    fn new(function: &Function, context: &Context, trip: Trip<'a>) -> Option<Self> {
        let cfg = context.cfg;
        let &[header] = cfg.loops().blocks(trip.this) else {
            return None;
        };
        let data = &function.blocks[header];
        let (&[counter], Terminator::Branch { condition, edges }) =
            (&data.parameters[..], &data.terminator)
        else {
            return None;
        };
        let Op::Compare(test, tested, limit) = *function.op(*condition) else {
            return None;
        };
        let stays = edges.iter().position(|edge| edge.block == header)?;
        let is_next = tested == edges[stays].arguments[0];
        let short = match (if stays == 0 { test } else { test.negated() }, is_next) {
            (Condition::Less, true) => 1,
            (Condition::LessOrEqual, true) => 0,
            (Condition::Less, false) if tested == counter => 0,
            _ => return None,
        };
        let counts = Counter::at(function, cfg, header, 0)?.step == 1;
        let width = function.operations(&[header]).find_map(|op| match *op {
            Op::Store { width, .. } => Some(width),
            _ => None,
        })?;
        let mut plan = Plan {
            trip,
            header,
            preheader: cfg.preheader(function, trip.this)?,
            counter,
            limit,
            short,
            width,
            work: Vec::new(),
            invariants: Vec::new(),
            rivals: Vec::new(),
        };
        (counts && matches!(width, 1 | 8) && plan.is_fixed(function, limit)).then_some(())?;
        plan.find_work(function, context.options.vector_registers)?;
        plan.find_rivals(function)?;
        Some(plan)
    }

    fn is_fixed(&self, function: &Function, value: Value) -> bool {
        self.trip.invariance.holds(function, self.trip.this, value)
    }

    /// Goes backwards from the stores. Gives nothing if one needs what no vector can do.
    fn find_work(&mut self, function: &Function, registers: usize) -> Option<()> {
        use Binary::{Add, And, Or, Subtract, Xor};
        let mut needed = Vec::new();
        for &value in function.blocks[self.header].body.iter().rev() {
            match *function.op(value) {
                Op::Store { value: stored, .. } => needed.push(stored),
                Op::WriteGlobal(..) | Op::Call { .. } | Op::SystemCall(_) => return None,
                _ if !needed.contains(&value) => continue,
                Op::Load { .. } => {}
                // The low byte of each of these depends only on the low bytes of its operands.
                Op::Binary(Add | Subtract | And | Or | Xor, left, right) => {
                    needed.extend([left, right])
                }
                Op::Binary(_, left, right) if function.ty(value) == Type::Float => {
                    needed.extend([left, right])
                }
                _ => return None,
            }
            self.work.push(value);
            (self.work.len() <= registers).then_some(())?;
        }
        self.work.reverse();
        needed.retain(|value| !self.work.contains(value));
        needed.sort_unstable();
        needed.dedup();
        self.invariants = needed;
        let mut invariants = self.invariants.iter();
        (self.work.len() + self.invariants.len() <= registers
            && invariants.all(|&value| self.is_fixed(function, value)))
        .then_some(())
    }

    /// Gives nothing unless every access is to consecutive places, and none is sure to overlap.
    fn find_rivals(&mut self, function: &Function) -> Option<()> {
        let mut accesses: Vec<Access> = Vec::new();
        for &value in &self.work {
            let Some(later) = function.op(value).access() else {
                continue;
            };
            let slope = self.trip.slope(function, later.address, Some(self.counter));
            (later.width == self.width && slope == Some(Slope::Constant(later.width.into())))
                .then_some(())?;
            for &earlier in &accesses {
                if earlier.stored.or(later.stored).is_none()
                    || !earlier.regions.meets(later.regions)
                {
                    continue;
                }
                let distance = i64::from(later.offset) - i64::from(earlier.offset);
                if earlier.address != later.address {
                    self.rivals.push([earlier, later]);
                } else if (1..VECTOR_BYTES.into()).contains(&distance) {
                    return None;
                }
            }
            accesses.push(later);
        }
        (self.rivals.len() <= MOST_OVERLAP_TESTS).then_some(())
    }

    fn apply(&self, function: &mut Function) {
        let lanes = i64::from(VECTOR_BYTES / self.width);
        let old_loop = function.blocks[self.preheader].terminator.edges()[0].clone();
        let first = old_loop.arguments[0];
        let tests = edit::extend_block(function, self.preheader, |build| {
            self.tests(build, first, lanes)
        });
        let mut block = self.preheader;
        for condition in tests {
            let next = self.add_block(function);
            let edges = [Edge::to(next), old_loop.clone()];
            function.blocks[block].terminator = Terminator::Branch { condition, edges };
            block = next;
        }

        let mut vectors = FxHashMap::default();
        let stop = edit::extend_block(function, block, |build| {
            for &invariant in &self.invariants {
                vectors.insert(invariant, self.spread(build, invariant));
            }
            build.with_word(Binary::Add, self.limit, -self.short - lanes)
        });
        let body = self.add_block(function);
        function.blocks[block].terminator = edit::jump(body, vec![first]);
        let counter = function.add_parameter(body, Type::Word);
        let (next, condition) = edit::extend_block(function, body, |build| {
            self.do_work(build, counter, vectors);
            build.span = build.function.blocks[self.header].span;
            let next = build.with_word(Binary::Add, counter, lanes);
            (next, build.compare(Condition::LessOrEqual, next, stop))
        });
        let edges = [body, self.header].map(|block| Edge {
            block,
            arguments: vec![next],
        });
        function.blocks[body].terminator = Terminator::Branch { condition, edges };
    }

    fn add_block(&self, function: &mut Function) -> Block {
        let block = function.add_block();
        function.blocks[block].span = function.blocks[self.header].span;
        block
    }

    /// That there are more trips than lanes, and that no access lies just above an earlier one: a
    /// vector would then do the earlier one for a later trip too soon.
    fn tests(&self, build: &mut Builder, first: Value, lanes: i64) -> Vec<Value> {
        let span = build.binary(Binary::Subtract, self.limit, first);
        let mut tests = vec![
            build.compare(Condition::Less, first, self.limit),
            build.compare_word(Condition::AboveOrEqual, span, lanes + self.short),
        ];
        for [earlier, later] in &self.rivals {
            let [low, high] = [earlier, later].map(|access| self.at(build, access.address, first));
            let distance = build.binary(Binary::Subtract, high, low);
            let offsets = i64::from(later.offset) - i64::from(earlier.offset);
            let gap = build.with_word(Binary::Add, distance, offsets - 1);
            tests.push(build.compare_word(Condition::Above, gap, i64::from(VECTOR_BYTES) - 2));
        }
        tests
    }

    fn at(&self, build: &mut Builder, address: Value, position: Value) -> Value {
        self.trip
            .evaluate(build, address, Some((self.counter, position)))
    }

    fn vector_of(&self, ty: Type) -> Type {
        Type::Vector(match self.width {
            1 => Lane::Byte,
            _ if ty == Type::Float => Lane::Float,
            _ => Lane::Word,
        })
    }

    fn spread(&self, build: &mut Builder, value: Value) -> Value {
        const EVERY_BYTE: i64 = 0x0101_0101_0101_0101;
        let ty = self.vector_of(build.function.ty(value));
        let word = match (ty, build.function.op(value)) {
            (_, &Op::Float(bits)) => build.function.word(bits as i64),
            (Type::Vector(Lane::Float), _) => {
                build.add(Op::Unary(Unary::FloatBits, value), Type::Word)
            }
            (Type::Vector(Lane::Byte), &Op::Word(word)) => {
                build.function.word((word & 0xFF).wrapping_mul(EVERY_BYTE))
            }
            (Type::Vector(Lane::Byte), _) => {
                let byte = build.with_word(Binary::And, value, 0xFF);
                build.with_word(Binary::Multiply, byte, EVERY_BYTE)
            }
            _ => value,
        };
        build.add(Op::Unary(Unary::Spread, word), ty)
    }

    /// `vectors` has one for each invariant.
    fn do_work(&self, build: &mut Builder, counter: Value, mut vectors: FxHashMap<Value, Value>) {
        for &value in &self.work {
            let mut instruction = build.function.values[value].clone();
            build.span = instruction.span;
            match &mut instruction.op {
                Op::Load { width, address, .. } => {
                    (*width, *address) = (VECTOR_BYTES, self.at(build, *address, counter));
                }
                Op::Store {
                    width,
                    address,
                    value,
                    ..
                } => {
                    (*width, *address) = (VECTOR_BYTES, self.at(build, *address, counter));
                    *value = vectors[value];
                }
                op => op.each_operand_mut(|operand| *operand = vectors[operand]),
            }
            let ty = match instruction.ty {
                Type::Void => Type::Void,
                ty => self.vector_of(ty),
            };
            vectors.insert(value, build.add(instruction.op, ty));
        }
    }
}
