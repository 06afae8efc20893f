//! A function: blocks of instructions, and the edges between them.

use rustc_hash::FxHashMap;

use super::Inlinings;
use super::table::id;
use super::{FunctionId, Op, Regions, Symbol, Table, Type};
use crate::source::Span;

id!(
    /// An instruction, and what it yields.
    Value
);
id!(Block);

impl Block {
    pub const ENTRY: Block = Block(0);
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Linkage {
    /// Written by the user. Its calling convention is the target's own business.
    Program,
    /// A support routine; otherwise as `Program`.
    Support,
    /// The routine of `runtime-asm/`, or the [`Primitive`](super::Primitive), whose label is the
    /// function's name. It has no blocks.
    Assembly,
    /// Offered by a shared library under the function's name, with the platform's C convention.
    Export,
    /// Taken from a shared library by the function's name, likewise. It has no blocks.
    Import,
    /// The other function of an [`AbiCheck`]. It has no symbol, and the platform's C convention.
    Foreign,
}

/// The assembly routine that takes a target, a source and a count, and copies bytes that may overlap.
pub const COPY_BYTES: &str = "copy_bytes";
/// The support routine that does the same, where there is none in assembly.
pub const COPY_BY_WORDS: &str = "copy by words";
/// The assembly routine that takes a target, a byte and a count.
pub const FILL_BYTES: &str = "fill_bytes";

/// Gives an export a Vox-to-Vox entry point, guarded by the ABI hash, and makes an import call that.
#[derive(Clone, Copy, Debug)]
pub struct AbiCheck {
    /// It does not fit in 32 bits.
    pub hash: i64,
    /// Of an export, where that entry point leads. Of an import, what is called instead, with no
    /// arguments and never to return, if the export's hash is not this one.
    pub other: FunctionId,
}

#[derive(Clone, Debug)]
pub struct Function {
    /// For people, and not unique, unless the linkage says otherwise.
    pub name: String,
    pub linkage: Linkage,
    pub abi_check: Option<AbiCheck>,
    pub span: Span,
    /// The types of the entry block's parameters. There may be any number, as of results.
    pub parameters: Vec<Type>,
    pub results: Vec<Type>,
    /// Of an export, a C function or a primitive, whether each parameter takes no more room than an address.
    pub short_parameters: Vec<bool>,
    /// The first is the entry, and no edge leads to it. Blocks that it does not reach mean nothing.
    pub blocks: Table<Block, BlockData>,
    /// Those that are neither constants nor in a block mean nothing.
    pub values: Table<Value, Instruction>,
    /// What the spans of inlined code stand for.
    pub inlinings: Inlinings,
    /// The optimiser's clean-up passes have nothing to do. Whoever changes the body clears this.
    pub is_tidy: bool,
    /// It has been made as fast as it need be, unless it turns out to be called from hot code.
    /// Whoever changes what a loop of it does clears this.
    pub is_preoptimised: bool,
    /// Given the same arguments, it gives the same result until one of these is written, whatever else
    /// it reads.
    pub depends_on: Option<Regions>,
    words: FxHashMap<i64, Value>,
    /// The constants that are not words.
    constants: FxHashMap<Op, Value>,
}

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub ty: Type,
    /// The sentence that it came from.
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// In the order in which they were made, so that one can be found by a binary search.
    pub parameters: Vec<Value>,
    pub body: Vec<Value>,
    pub terminator: Terminator,
    /// The sentence that the terminator came from.
    pub span: Span,
    /// Seldom run, as is every block that only cold blocks lead to.
    pub cold: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub block: Block,
    pub arguments: Vec<Value>,
}

impl Edge {
    /// An edge to a block with no parameters.
    pub fn to(block: Block) -> Edge {
        let arguments = Vec::new();
        Edge { block, arguments }
    }

    /// What `value` is on arriving at `target` by this edge: an argument if it is a parameter there.
    pub fn pass(&self, target: &BlockData, value: Value) -> Value {
        let place = target.parameters.binary_search(&value);
        place.map_or(value, |place| self.arguments[place])
    }
}

/// Edges may be critical, and two may lead to one block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[repr(u8)]
pub enum Terminator {
    Jump(Edge),
    /// Takes the first edge unless the condition, a word, is 0.
    Branch {
        condition: Value,
        edges: [Edge; 2],
    },
    /// Takes the edge that `index` counts from 0, or the last if it is past them, unsigned.
    Switch {
        index: Value,
        edges: Vec<Edge>,
    },
    Return(Vec<Value>),
    /// Control never gets here.
    #[default]
    Unreachable,
}

impl Terminator {
    pub fn edges(&self) -> &[Edge] {
        match self {
            Terminator::Jump(edge) => std::slice::from_ref(edge),
            Terminator::Branch { edges, .. } => edges,
            Terminator::Switch { edges, .. } => edges,
            Terminator::Return(_) | Terminator::Unreachable => &[],
        }
    }

    pub fn edges_mut(&mut self) -> &mut [Edge] {
        match self {
            Terminator::Jump(edge) => std::slice::from_mut(edge),
            Terminator::Branch { edges, .. } => edges,
            Terminator::Switch { edges, .. } => edges,
            Terminator::Return(_) | Terminator::Unreachable => &mut [],
        }
    }

    /// Visits the edges' arguments too.
    pub fn each_operand(&self, mut visit: impl FnMut(Value)) {
        match self {
            Terminator::Branch {
                condition: only, ..
            }
            | Terminator::Switch { index: only, .. } => {
                visit(*only);
            }
            Terminator::Return(results) => results.iter().copied().for_each(&mut visit),
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        for edge in self.edges() {
            edge.arguments.iter().copied().for_each(&mut visit);
        }
    }

    pub fn each_operand_mut(&mut self, mut visit: impl FnMut(&mut Value)) {
        match self {
            Terminator::Branch {
                condition: only, ..
            }
            | Terminator::Switch { index: only, .. } => {
                visit(only);
            }
            Terminator::Return(results) => results.iter_mut().for_each(&mut visit),
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        for edge in self.edges_mut() {
            edge.arguments.iter_mut().for_each(&mut visit);
        }
    }
}

impl Linkage {
    /// Whether code outside the module may call it.
    pub fn is_entered_from_outside(&self) -> bool {
        matches!(self, Linkage::Export | Linkage::Foreign)
    }
}

impl Function {
    /// A function with no blocks yet.
    pub fn new(name: String, linkage: Linkage, parameters: Vec<Type>, results: Vec<Type>) -> Self {
        Self {
            name,
            linkage,
            abi_check: None,
            span: Span::default(),
            parameters,
            results,
            short_parameters: Vec::new(),
            blocks: Table::default(),
            values: Table::default(),
            inlinings: Inlinings::default(),
            is_tidy: false,
            is_preoptimised: false,
            depends_on: None,
            words: FxHashMap::default(),
            constants: FxHashMap::default(),
        }
    }

    pub fn entry(&self) -> Block {
        Block::ENTRY
    }

    /// Any other import is a Vox library's.
    pub fn is_c_import(&self) -> bool {
        self.linkage == Linkage::Import && self.abi_check.is_none()
    }

    pub fn has_body(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub fn drop_body(&mut self) {
        self.blocks = Table::default();
        self.values = Table::default();
        self.words = FxHashMap::default();
        self.constants = FxHashMap::default();
    }

    /// Renumbers the function to hold only these blocks, and the values that they define or use.
    /// The entry must come first.
    pub fn compact(&mut self, order: &[Block]) {
        let mut old_blocks = std::mem::take(&mut self.blocks);
        let old_values = std::mem::take(&mut self.values);
        self.drop_body();
        let mut blocks = old_blocks.beside(Block::ENTRY);
        for &block in order {
            blocks[block] = self.blocks.push(std::mem::take(&mut old_blocks[block]));
        }
        let mut values = old_values.beside(None);
        for block in self.blocks.ids() {
            let mut data = std::mem::take(&mut self.blocks[block]);
            for value in data.parameters.iter_mut().chain(&mut data.body) {
                *value = *values[*value].insert(self.values.push(old_values[*value].clone()));
            }
            for edge in data.terminator.edges_mut() {
                edge.block = blocks[edge.block];
            }
            self.blocks[block] = data;
        }
        for block in self.blocks.ids() {
            let mut used = Vec::new();
            self.each_use_in(block, |operand| used.push(operand));
            for old in used {
                values[old].get_or_insert_with(|| self.constant(old_values[old].op.clone()));
            }
            self.each_use_in_mut(block, |operand| {
                *operand = values[*operand].unwrap_or(*operand)
            });
        }
    }

    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    pub fn add_parameter(&mut self, block: Block, ty: Type) -> Value {
        let parameter = self.add_value(Op::Parameter, ty, Span::default());
        self.blocks[block].parameters.push(parameter);
        parameter
    }

    /// Makes an instruction that is in no block yet.
    pub fn add_value(&mut self, op: Op, ty: Type, span: Span) -> Value {
        self.values.push(Instruction { op, ty, span })
    }

    pub fn append(&mut self, block: Block, op: Op, ty: Type, span: Span) -> Value {
        let value = self.add_value(op, ty, span);
        self.blocks[block].body.push(value);
        value
    }

    /// The one value of a constant operation.
    pub fn constant(&mut self, op: Op) -> Value {
        let ty = match op {
            Op::Word(word) => return self.word(word),
            Op::Float(_) => Type::Float,
            _ => Type::Word,
        };
        *self.constants.entry(op).or_insert_with_key(|op| {
            self.values.push(Instruction {
                op: op.clone(),
                ty,
                span: Span::default(),
            })
        })
    }

    pub fn word(&mut self, word: i64) -> Value {
        if let Some(&value) = self.words.get(&word) {
            return value;
        }
        if self.words.is_empty() {
            self.words.reserve(14);
        }
        let value = self.add_value(Op::Word(word), Type::Word, Span::default());
        self.words.insert(word, value);
        value
    }

    pub fn float(&mut self, float: f64) -> Value {
        self.constant(Op::Float(float.to_bits()))
    }

    pub fn address(&mut self, symbol: Symbol, offset: i32) -> Value {
        self.constant(Op::Address { symbol, offset })
    }

    pub fn op(&self, value: Value) -> &Op {
        &self.values[value].op
    }

    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    /// The function that a call calls.
    pub fn callee(&self, call: Value) -> FunctionId {
        match *self.op(call) {
            Op::Call { function, .. } => function,
            _ => unreachable!("only a call has a callee"),
        }
    }

    /// Adds the functions whose addresses are used in these blocks.
    pub fn add_addressed_functions(&self, blocks: &[Block], found: &mut Vec<FunctionId>) {
        let addressed = |op: &Op| match *op {
            Op::Address {
                symbol: Symbol::Function(id),
                ..
            } => Some(id),
            _ => None,
        };
        if self.constants.keys().any(|op| addressed(op).is_some()) {
            for &block in blocks {
                self.each_use_in(block, |operand| found.extend(addressed(self.op(operand))));
            }
        }
    }

    /// The operations in these blocks' bodies.
    pub fn operations(&self, blocks: &[Block]) -> impl Iterator<Item = &Op> {
        let values = blocks.iter().flat_map(|&block| &self.blocks[block].body);
        values.map(|&value| self.op(value))
    }

    /// Visits the operands of a block's instructions and of its terminator.
    pub fn each_use_in(&self, block: Block, mut visit: impl FnMut(Value)) {
        for &value in &self.blocks[block].body {
            self.op(value).each_operand(&mut visit);
        }
        self.blocks[block].terminator.each_operand(visit);
    }

    pub fn each_use_in_mut(&mut self, block: Block, mut visit: impl FnMut(&mut Value)) {
        for &value in &self.blocks[block].body {
            self.values[value].op.each_operand_mut(&mut visit);
        }
        self.blocks[block].terminator.each_operand_mut(visit);
    }

    pub fn as_word(&self, value: Value) -> Option<i64> {
        match *self.op(value) {
            Op::Word(word) => Some(word),
            _ => None,
        }
    }
}
