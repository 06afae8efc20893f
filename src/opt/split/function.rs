//! Writes a function's body anew in halves: its parameters and edges, its memory and its calls.

use super::HighHalves;
use super::widths::{Width, Widths, is_near, stored_in};
use crate::ir::{
    Access, Binary, Block, BlockData, Cfg, Condition, Edge, Emulation, Function, FunctionId,
    GlobalId, Halves, Instruction, Op, Regions, Table, Terminator, Type, Unary, Value,
};
use crate::opt::ranges::{Interval, Ranges};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pair {
    pub low: Value,
    pub high: Value,
}

/// What an old value has become. The high half is kept only if its width is full.
#[derive(Clone, Copy)]
struct Parts {
    low: Value,
    high: Option<Value>,
    width: Width,
}

pub struct Splitter<'a> {
    pub function: &'a mut Function,
    old_blocks: Table<Block, BlockData>,
    old: Table<Value, Instruction>,
    ranges: Ranges,
    widths: &'a Widths,
    high_halves: &'a HighHalves,
    emulation: Option<Emulation>,
    parts: Table<Value, Option<Parts>>,
    block: Block,
    span: Span,
}

impl<'a> Splitter<'a> {
    pub fn new(
        function: &'a mut Function,
        ranges: Ranges,
        widths: &'a Widths,
        high_halves: &'a HighHalves,
        emulation: Option<Emulation>,
    ) -> Self {
        let old_blocks = std::mem::take(&mut function.blocks);
        let old = std::mem::take(&mut function.values);
        function.drop_body();
        function.blocks = old_blocks.beside(BlockData::default());
        function.values.reserve(2 * old.len());
        Self {
            parts: old.beside(None),
            function,
            old_blocks,
            old,
            ranges,
            widths,
            high_halves,
            emulation,
            block: Block::ENTRY,
            span: Span::default(),
        }
    }

    pub fn run(mut self, id: FunctionId, cfg: &Cfg) {
        for &block in cfg.order() {
            for (place, old) in self.old_blocks[block]
                .parameters
                .clone()
                .into_iter()
                .enumerate()
            {
                let ty = self.old[old].ty;
                let width = match block {
                    Block::ENTRY => self.widths.parameters[id][place],
                    _ => Width::of(ty, self.ranges.at(block, old)),
                };
                let low = self.function.add_parameter(block, ty);
                let high = (width == Width::Full).then(|| self.function.add_parameter(block, ty));
                self.parts[old] = Some(Parts { low, high, width });
            }
        }
        for &block in cfg.order() {
            self.block = block;
            for value in std::mem::take(&mut self.old_blocks[block].body) {
                self.span = self.old[value].span;
                self.parts[value] = self.instruction(value);
            }
            let old = &mut self.old_blocks[block];
            let (terminator, span, cold) =
                (std::mem::take(&mut old.terminator), old.span, old.cold);
            self.span = span;
            let terminator = self.terminator(id, terminator);
            let new = &mut self.function.blocks[block];
            (new.terminator, new.span, new.cold) = (terminator, span, cold);
        }
    }

    fn instruction(&mut self, value: Value) -> Option<Parts> {
        let Instruction { op, ty, .. } = self.old[value].clone();
        let whole = |low| {
            let (high, width) = (None, Width::Unsigned);
            Some(Parts { low, high, width })
        };
        let pair = match op {
            Op::Unary(unary, only) if ty == Type::Float => {
                return whole(self.unary_float(unary, only));
            }
            Op::Binary(binary, left, right) if ty == Type::Float => {
                let op = Op::Binary(binary, self.low(left), self.low(right));
                return whole(self.add(op, ty));
            }
            Op::Unary(unary, only) => self.unary(unary, only),
            Op::Binary(binary, left, right) => self.binary(binary, left, right),
            Op::Compare(condition, left, right) => {
                return whole(self.compare(condition, left, right));
            }
            Op::Select { condition, yes, no } => {
                let condition = self.truth(condition);
                if ty == Type::Float {
                    let (yes, no) = (self.low(yes), self.low(no));
                    return whole(self.select(condition, yes, no));
                }
                let (yes, no) = (self.pair(yes), self.pair(no));
                self.select_pair(condition, yes, no)
            }
            Op::Load { .. } if ty == Type::Float => return whole(self.load_float(op.access()?)),
            Op::Load { .. } => self.load(op.access()?),
            Op::Store { value, .. } => {
                self.store(op.access()?, value);
                return None;
            }
            Op::ReadGlobal(global) => {
                let [low, high] = [Some(global), self.high_halves[global]]
                    .map(|half| half.map(|half| self.add(Op::ReadGlobal(half), ty)));
                let (low, width) = (low?, self.widths.globals[global]);
                return Some(Parts { low, high, width });
            }
            Op::WriteGlobal(global, value) => {
                self.write_global(global, value);
                return None;
            }
            Op::StackArea(_) => return whole(self.add(op, ty)),
            Op::Call {
                function,
                arguments,
            } => return whole(self.call(function, &arguments)),
            Op::Result { call, index } => {
                let call = self.low(call);
                return Some(self.result(call, index as usize, ty));
            }
            Op::SystemCall(arguments) => {
                let arguments = arguments.iter().map(|&it| self.low(it)).collect();
                let low = self.add(Op::SystemCall(arguments), ty);
                let (high, width) = (None, Width::Signed);
                return Some(Parts { low, high, width });
            }
            _ => unreachable!("no block's body holds a constant, a parameter or halves"),
        };
        let width = Width::of(ty, self.range(value));
        Some(Parts {
            low: pair.low,
            high: (width == Width::Full).then_some(pair.high),
            width,
        })
    }

    fn terminator(&mut self, id: FunctionId, old: Terminator) -> Terminator {
        match old {
            Terminator::Jump(edge) => Terminator::Jump(self.edge(edge)),
            Terminator::Branch { condition, edges } => Terminator::Branch {
                edges: edges.map(|edge| self.edge(edge)),
                condition: self.truth(condition),
            },
            Terminator::Switch { index, edges } => Terminator::Switch {
                edges: edges.into_iter().map(|edge| self.edge(edge)).collect(),
                index: self.saturated(index),
            },
            Terminator::Return(results) => {
                let widths = self.widths.results[id].iter().copied();
                Terminator::Return(self.pass(&results, widths))
            }
            Terminator::Unreachable => Terminator::Unreachable,
        }
    }

    /// The word if it fits 32 bits, and otherwise one that is past all the cases of a switch.
    fn saturated(&mut self, index: Value) -> Value {
        if Width::of(Type::Word, self.range(index)) != Width::Full {
            return self.low(index);
        }
        let (index, zero, most) = (self.pair(index), self.half(0), self.half(-1));
        let fits = self.test(Condition::Equal, index.high, zero);
        self.select(fits, index.low, most)
    }

    fn edge(&mut self, Edge { block, arguments }: Edge) -> Edge {
        let parameters = self.old_blocks[block].parameters.iter();
        let widths = parameters.filter_map(|&it| Some(self.parts[it]?.width));
        let arguments = self.pass(&arguments, widths.collect::<Vec<_>>());
        Edge { block, arguments }
    }

    /// The values that stand for these, where they have those widths.
    fn pass(&mut self, old: &[Value], widths: impl IntoIterator<Item = Width>) -> Vec<Value> {
        let mut new = Vec::with_capacity(2 * old.len());
        for (&value, width) in old.iter().zip(widths) {
            new.push(self.low(value));
            new.extend((width == Width::Full).then(|| self.pair(value).high));
        }
        new
    }

    fn call(&mut self, function: FunctionId, old: &[Value]) -> Value {
        let widths = self.widths.parameters[function].iter().copied();
        let arguments = self.pass(old, widths);
        let call = Op::Call {
            function,
            arguments,
        };
        self.add(call, Type::Void)
    }

    fn result(&mut self, call: Value, place: usize, ty: Type) -> Parts {
        let widths = &self.widths.results[self.function.callee(call)];
        let first: usize = widths[..place].iter().map(|width| width.parts()).sum();
        let (width, first) = (widths[place], first as u32);
        let mut read = |index| self.add(Op::Result { call, index }, ty);
        let (low, high) = (read(first), (width == Width::Full).then(|| read(first + 1)));
        Parts { low, high, width }
    }

    /// Calls one of the routines that stand in for an operation, on old values.
    pub fn emulate(&mut self, routine: fn(Emulation) -> FunctionId, old: &[Value]) -> Pair {
        let routines = self.emulation.expect("a module to be split has these");
        let call = self.call(routine(routines), old);
        let result = self.result(call, 0, Type::Word);
        self.widen(result)
    }

    fn write_global(&mut self, global: GlobalId, value: Value) {
        let halves = self.pass(&[value], [self.widths.globals[global]]);
        let globals = [global].into_iter().chain(self.high_halves[global]);
        for (global, half) in globals.zip(halves) {
            self.add(Op::WriteGlobal(global, half), Type::Void);
        }
    }

    /// One part of an access, at most a half, that starts so many bytes in.
    fn access(&mut self, whole: Access, within: i32, stored: Option<Value>) -> Value {
        let part = Access {
            width: whole.width.min(4),
            address: self.low(whole.address),
            offset: whole.offset.wrapping_add(within),
            stored,
            ..whole
        };
        self.add(part.into(), stored.map_or(Type::Word, |_| Type::Void))
    }

    fn load(&mut self, access: Access) -> Pair {
        let low = self.access(access, 0, None);
        let high = match access.width == 8 && stored_in(access.regions).is_none() {
            true => self.access(access, 4, None),
            false => self.half(0),
        };
        Pair { low, high }
    }

    /// Only words may be loaded and stored where they are not aligned.
    fn load_float(&mut self, access: Access) -> Value {
        if access.regions.meets(Regions::UNALIGNED) {
            let Pair { low, high } = self.load(access);
            return self.add(Op::Halves(Halves::Float, vec![low, high]), Type::Float);
        }
        let address = self.low(access.address);
        self.add(Access { address, ..access }.into(), Type::Float)
    }

    fn store(&mut self, access: Access, value: Value) {
        let is_float = self.old[value].ty == Type::Float;
        if is_float && !access.regions.meets(Regions::UNALIGNED) {
            let (address, stored) = (self.low(access.address), Some(self.low(value)));
            let store = Access {
                address,
                stored,
                ..access
            };
            self.add(store.into(), Type::Void);
            return;
        }
        let Pair { low, high } = match is_float {
            true => self.unary(Unary::FloatBits, value),
            false => self.pair(value),
        };
        self.access(access, 0, Some(low));
        // Any other word that is known to fit may still be read whole, as another field or as bytes.
        if access.width == 8 && access.regions.memory() != Regions::REFERENCES {
            self.access(access, 4, Some(high));
        }
    }

    /// What is known of an old value, here.
    pub fn range(&self, old: Value) -> Interval {
        self.ranges.at(self.block, old)
    }

    pub fn is_float(&self, old: Value) -> bool {
        self.old[old].ty == Type::Float
    }

    /// The low half of an old word, or all of anything else.
    pub fn low(&mut self, old: Value) -> Value {
        match (self.parts[old], &self.old[old].op) {
            (Some(parts), _) => parts.low,
            (None, &Op::Word(word)) => self.half(word as i32),
            (None, constant) => self.function.constant(constant.clone()),
        }
    }

    pub fn pair(&mut self, old: Value) -> Pair {
        let low = self.low(old);
        let parts = match (self.parts[old], &self.old[old].op) {
            (Some(parts), _) => parts,
            (None, &Op::Word(word)) => return self.constant_pair(word),
            (None, &Op::Address { symbol, offset }) if !is_near(offset) => {
                let (low, high) = (self.function.address(symbol, 0), self.half(0));
                let offset = self.constant_pair(offset.into());
                return self.sum(Pair { low, high }, offset);
            }
            (None, _) => return self.unsigned(low),
        };
        match Width::of(Type::Word, self.range(old)) {
            Width::Full => self.widen(parts),
            width => self.widen(Parts { width, ..parts }),
        }
    }

    fn widen(&mut self, Parts { low, high, width }: Parts) -> Pair {
        let high = match (width, high) {
            (Width::Full, Some(high)) => high,
            (Width::Signed, _) => self.by(Binary::SignedShiftRight, low, 31),
            _ => self.half(0),
        };
        Pair { low, high }
    }

    pub fn unsigned(&mut self, low: Value) -> Pair {
        let high = self.half(0);
        Pair { low, high }
    }

    pub fn constant_pair(&mut self, word: i64) -> Pair {
        let (low, high) = (self.half(word as i32), self.half((word >> 32) as i32));
        Pair { low, high }
    }

    /// Constants are kept with their signs extended.
    pub fn half(&mut self, half: i32) -> Value {
        self.function.word(half.into())
    }

    pub fn add(&mut self, op: Op, ty: Type) -> Value {
        self.function.append(self.block, op, ty, self.span)
    }
}
