//! Small tools for changing a function.

use crate::ir::{
    Binary, Block, Cfg, Condition, Edge, Function, Id, Op, Table, Terminator, Type, Unary, Value,
};
use crate::source::Span;

/// Which values are to be used in place of which.
#[derive(Default)]
pub struct Replacements {
    /// A value that is not replaced stands for itself, or lies past the end.
    table: Table<Value, Value>,
}

impl Replacements {
    pub fn is_empty(&self) -> bool {
        self.table.is_empty()
    }

    pub fn set(&mut self, old: Value, new: Value) {
        if old.index() >= self.table.len() {
            self.table.extend_to(2 * old.index() + 32, |value| value);
        }
        self.table[old] = new;
    }

    #[inline]
    pub fn replaces(&self, value: Value) -> bool {
        self.table.get(value).is_some_and(|&new| new != value)
    }

    #[inline]
    pub fn resolve(&mut self, value: Value) -> Value {
        match self.replaces(value) {
            true => self.follow(value),
            false => value,
        }
    }

    /// Halves the chain of replacements on the way.
    fn follow(&mut self, mut value: Value) -> Value {
        loop {
            let next = self.table[value];
            if !self.replaces(next) {
                return next;
            }
            self.table[value] = self.table[next];
            value = next;
        }
    }

    /// Changes every use in these blocks, and takes the replaced instructions out of them.
    pub fn apply(&mut self, function: &mut Function, blocks: &[Block]) {
        if self.is_empty() {
            return;
        }
        for &block in blocks {
            let data = &mut function.blocks[block];
            data.body.retain(|&value| {
                let op = &mut function.values[value].op;
                op.each_operand_mut(|operand| *operand = self.resolve(*operand));
                !self.replaces(value)
            });
            data.terminator
                .each_operand_mut(|operand| *operand = self.resolve(*operand));
        }
    }
}

/// Makes instructions and adds them to a body that is out of its block.
pub struct Builder<'a> {
    pub function: &'a mut Function,
    pub body: &'a mut Vec<Value>,
    pub span: Span,
}

impl Builder<'_> {
    pub fn add(&mut self, op: Op, ty: Type) -> Value {
        let value = self.function.add_value(op, ty, self.span);
        self.body.push(value);
        value
    }

    pub fn binary(&mut self, binary: Binary, left: Value, right: Value) -> Value {
        self.add(Op::Binary(binary, left, right), self.function.ty(left))
    }

    pub fn with_word(&mut self, binary: Binary, left: Value, right: i64) -> Value {
        let right = self.function.word(right);
        self.binary(binary, left, right)
    }

    pub fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        self.add(Op::Compare(condition, left, right), Type::Word)
    }

    pub fn compare_word(&mut self, condition: Condition, left: Value, right: i64) -> Value {
        let right = self.function.word(right);
        self.compare(condition, left, right)
    }
}

/// Adds instructions to the end of a block.
pub fn extend_block<T>(
    function: &mut Function,
    block: Block,
    build: impl FnOnce(&mut Builder) -> T,
) -> T {
    let mut body = std::mem::take(&mut function.blocks[block].body);
    let span = function.blocks[block].span;
    let built = build(&mut Builder {
        function,
        body: &mut body,
        span,
    });
    function.blocks[block].body = body;
    built
}

pub fn jump(block: Block, arguments: Vec<Value>) -> Terminator {
    Terminator::Jump(Edge { block, arguments })
}

/// Makes the block always take one of its edges. What follows is then as warm as it is.
pub fn take_edge(function: &mut Function, block: Block, index: usize) {
    let terminator = &mut function.blocks[block].terminator;
    let edge = &mut terminator.edges_mut()[index];
    let target = edge.block;
    *terminator = jump(target, std::mem::take(&mut edge.arguments));
    function.blocks[target].cold = false;
}

/// The value that a branch or switch goes by.
pub fn selector(terminator: &Terminator) -> Option<Value> {
    match *terminator {
        Terminator::Branch { condition, .. } => Some(condition),
        Terminator::Switch { index, .. } => Some(index),
        Terminator::Jump(_) | Terminator::Return(_) | Terminator::Unreachable => None,
    }
}

/// The edge that a branch or switch takes when its selector is `word`.
pub fn selected_edge(terminator: &Terminator, word: i64) -> usize {
    match terminator {
        Terminator::Switch { edges, .. } => (word as u64).min(edges.len() as u64 - 1) as usize,
        _ => usize::from(word == 0),
    }
}

/// Keeps the items whose places `keeps` accepts.
pub fn retain_places<T>(items: &mut Vec<T>, mut keeps: impl FnMut(usize) -> bool) {
    let mut places = 0..;
    items.retain(|_| places.next().is_some_and(&mut keeps));
}

/// Removes the block's parameters that `keeps` refuses, with their arguments.
pub fn retain_parameters(
    function: &mut Function,
    cfg: &Cfg,
    block: Block,
    keeps: impl Fn(Value) -> bool,
) {
    let mut parameters = std::mem::take(&mut function.blocks[block].parameters);
    for &from in cfg.graph.predecessors(block) {
        let arguments = &mut function.edge_mut(from).arguments;
        retain_places(arguments, |place| keeps(parameters[place]));
    }
    parameters.retain(|&parameter| keeps(parameter));
    function.blocks[block].parameters = parameters;
}

pub fn zero(function: &mut Function, ty: Type) -> Value {
    match ty {
        Type::Float => function.float(0.0),
        Type::Word | Type::Vector(_) | Type::Void => function.word(0),
    }
}

/// Splits `x + 5` into `x` and 5. Anything else is itself plus 0.
pub fn split_offset(function: &Function, value: Value) -> (Value, i64) {
    as_binary_with_word(function, value, Binary::Add).unwrap_or((value, 0))
}

/// The operands, if the value is this operation with a constant word on the right.
pub fn as_binary_with_word(
    function: &Function,
    value: Value,
    wanted: Binary,
) -> Option<(Value, i64)> {
    match *function.op(value) {
        Op::Binary(binary, left, right) if binary == wanted => {
            Some((left, function.as_word(right)?))
        }
        _ => None,
    }
}

/// Whether it only computes, and may run where it would not have: it cannot trap.
pub fn is_speculable(function: &Function, value: Value) -> bool {
    use Binary::{Divide, Remainder, UnsignedDivide, UnsignedRemainder};
    match *function.op(value) {
        Op::Binary(Divide | Remainder | UnsignedDivide | UnsignedRemainder, _, divisor) => {
            let is_safe = |word| word != 0 && word != -1;
            function.ty(value) == Type::Float || function.as_word(divisor).is_some_and(is_safe)
        }
        Op::Unary(unary, _) => unary != Unary::Guarded,
        Op::Binary(..) | Op::Compare(..) | Op::Select { .. } => true,
        _ => false,
    }
}
