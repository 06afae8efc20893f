//! Does several trips of a simple loop at once, in vectors.
//!
//! The loop is one block with one counter, which goes up by one to a limit. All that it does is store
//! to consecutive elements or bytes, or else feed [`Reduction`]s, and each lane of that is made from
//! the same lane of consecutive loads. So nothing is reordered within a lane, and floats come out
//! exactly as they would.
//!
//! A vector loop is put in front, and stops short of the last trip. The old loop does the rest, and so
//! leaves every value as it always did. It does everything if a test finds that the accesses overlap.

use rustc_hash::FxHashMap;

use super::reach::{Slope, Trip};
use super::reduction::Reduction;
use super::{Counter, Invariance};
use crate::ir::{
    Access, Binary, Block, Condition, Edge, Function, Lane, Op, Terminator, Type, Unary,
    VECTOR_BYTES, Value,
};
use crate::opt::edit::{self, Builder};
use crate::opt::{Change, Context};

const MOST_OVERLAP_TESTS: usize = 6;
/// Adding across two words gains nothing, so a trip first adds up so many vectors of them.
const VECTORS_OF_WORDS: u8 = 4;
/// The registers that reducing a vector may take.
const TEMPORARIES: usize = 3;

struct Plan<'a> {
    trip: Trip<'a>,
    header: Block,
    preheader: Block,
    counter: Value,
    /// For each of the header's parameters but the counter.
    reductions: Vec<Option<Reduction>>,
    /// The counter's value on the last trip is `limit` less `short`.
    limit: Value,
    short: i64,
    /// The size of every access.
    width: u8,
    /// How many vectors of each access one trip takes.
    repeats: u8,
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
        let Terminator::Branch { condition, edges } = &data.terminator else {
            return None;
        };
        let Op::Compare(test, tested, limit) = *function.op(*condition) else {
            return None;
        };
        let stays = edges.iter().position(|edge| edge.block == header)?;
        let nexts = &edges[stays].arguments;
        let is_tested = |(&now, &next): (&Value, &Value)| tested == now || tested == next;
        let place = data.parameters.iter().zip(nexts).position(is_tested)?;
        let (counter, is_next) = (data.parameters[place], tested == nexts[place]);
        let reduction = |(&variable, &next): (&Value, &Value)| match variable == counter {
            true => Some(None),
            false => Reduction::of(function, variable, next).map(Some),
        };
        let variables = data.parameters.iter().zip(nexts);
        let reductions: Vec<_> = variables.map(reduction).collect::<Option<_>>()?;
        let short = match (if stays == 0 { test } else { test.negated() }, is_next) {
            (Condition::Less, true) => 1,
            (Condition::LessOrEqual, true) => 0,
            (Condition::Less, false) if tested == counter => 0,
            _ => return None,
        };
        let counts = Counter::at(function, cfg, header, place)?.step == 1;
        let reduces = reductions.len() > 1;
        let mut accesses = function
            .operations(cfg.loops().blocks(trip.this))
            .filter_map(Op::access);
        let width = accesses
            .find(|access| access.stored.is_none() == reduces)?
            .width;
        let mut plan = Plan {
            trip,
            header,
            preheader: cfg.preheader(function, trip.this)?,
            counter,
            reductions,
            limit,
            short,
            width,
            repeats: if reduces && width == 8 {
                VECTORS_OF_WORDS
            } else {
                1
            },
            work: Vec::new(),
            invariants: Vec::new(),
            rivals: Vec::new(),
        };
        (counts && matches!(width, 1 | 8) && plan.is_fixed(function, limit)).then_some(())?;
        let is_fixed = |value| plan.is_fixed(function, value);
        let mut reductions = plan.reductions.iter().flatten();
        reductions
            .all(|it| it.suits(function, width, is_fixed))
            .then_some(())?;
        let reserved = usize::from(reduces) * (plan.reductions.len() + TEMPORARIES);
        plan.find_work(
            function,
            context.options.vector_registers.checked_sub(reserved)?,
        )?;
        plan.find_rivals(function)?;
        Some(plan)
    }

    fn is_fixed(&self, function: &Function, value: Value) -> bool {
        self.trip.invariance.holds(function, self.trip.this, value)
    }

    /// Goes backwards from the stores or reductions. Gives nothing if one needs what no vector can do.
    fn find_work(&mut self, function: &Function, registers: usize) -> Option<()> {
        use Binary::{Add, And, Or, Subtract, Xor};
        let reductions = self.reductions.iter().flatten();
        let mut needed: Vec<_> = reductions.flat_map(Reduction::operands).copied().collect();
        let reduces = !needed.is_empty();
        for &value in function.blocks[self.header].body.iter().rev() {
            match *function.op(value) {
                Op::Store { value: stored, .. } if !reduces => needed.push(stored),
                Op::Store { .. } | Op::WriteGlobal(..) | Op::Call { .. } | Op::SystemCall(_) => {
                    return None;
                }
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
            later
                .offset
                .checked_add(i32::from(self.repeats * VECTOR_BYTES))?;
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
        let lanes = i64::from(self.repeats * VECTOR_BYTES / self.width);
        let old_loop = function.blocks[self.preheader].terminator.edges()[0].clone();
        let first = old_loop.pass(&function.blocks[self.header], self.counter);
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
        let mut variables = old_loop.arguments.clone();
        variables.fill_with(|| function.add_parameter(body, Type::Word));
        function.blocks[block].terminator = edit::jump(body, old_loop.arguments);
        let condition = edit::extend_block(function, body, |build| {
            let counter = self.do_trip(build, &mut variables, vectors);
            build.span = build.function.blocks[self.header].span;
            *counter = build.with_word(Binary::Add, *counter, lanes);
            build.compare(Condition::LessOrEqual, *counter, stop)
        });
        let edges = [body, self.header].map(|block| Edge {
            block,
            arguments: variables.clone(),
        });
        function.blocks[body].terminator = Terminator::Branch { condition, edges };
    }

    fn add_block(&self, function: &mut Function) -> Block {
        let block = function.add_block();
        function.blocks[block].span = function.blocks[self.header].span;
        block
    }

    /// That there are more trips than lanes, and that no access lies just above an earlier one: a
    /// vector would then do the earlier one for a later trip too soon. Also, that
    /// what is counted is a byte.
    fn tests(&self, build: &mut Builder, first: Value, lanes: i64) -> Vec<Value> {
        let span = build.binary(Binary::Subtract, self.limit, first);
        let mut tests = vec![
            build.compare(Condition::Less, first, self.limit),
            build.compare_word(Condition::AboveOrEqual, span, lanes + self.short),
        ];
        if self.width == 1 && self.reductions.len() > 1 {
            for &counted in &self.invariants {
                if !matches!(build.function.as_word(counted), Some(0..256)) {
                    tests.push(build.compare_word(Condition::Below, counted, 256));
                }
            }
        }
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

    /// Brings the reductions among the loop's variables up to date, and gives the counter among them.
    /// `vectors` has one for each invariant.
    fn do_trip<'v>(
        &self,
        build: &mut Builder,
        variables: &'v mut [Value],
        mut vectors: FxHashMap<Value, Value>,
    ) -> &'v mut Value {
        let place = self.reductions.iter().take_while(|it| it.is_some()).count();
        let mut addresses = FxHashMap::default();
        let mut totals = vec![None; variables.len()];
        for repeat in 0..self.repeats {
            for &value in &self.work {
                let mut instruction = build.function.values[value].clone();
                build.span = instruction.span;
                if let Some(mut access) = instruction.op.access() {
                    let moved = addresses.entry(access.address);
                    access.address =
                        *moved.or_insert_with(|| self.at(build, access.address, variables[place]));
                    access.offset += i32::from(repeat * VECTOR_BYTES);
                    access.width = VECTOR_BYTES;
                    access.stored = access.stored.map(|stored| vectors[&stored]);
                    instruction.op = access.into();
                } else {
                    instruction
                        .op
                        .each_operand_mut(|operand| *operand = vectors[operand]);
                }
                let ty = match instruction.ty {
                    Type::Void => Type::Void,
                    ty => self.vector_of(ty),
                };
                vectors.insert(value, build.add(instruction.op, ty));
            }
            for (reduction, total) in self.reductions.iter().zip(&mut totals) {
                let lanes = reduction.map(|it| it.lanes(build, |operand| vectors[&operand]));
                *total = match (*total, lanes) {
                    (Some(total), Some(lanes)) => Some(build.binary(Binary::Add, total, lanes)),
                    _ => lanes,
                };
            }
        }
        for ((reduction, total), variable) in
            self.reductions.iter().zip(totals).zip(&mut *variables)
        {
            if let Some((reduction, lanes)) = reduction.zip(total) {
                *variable = reduction.gather(build, *variable, lanes);
            }
        }
        &mut variables[place]
    }
}
