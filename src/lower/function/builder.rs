//! Writes one function's IR, straight into SSA.
//!
//! Whatever changes as the function runs lives in a numbered slot, which holds its current SSA value.
//! Control flow is structured, so whoever makes a [`Label`] knows which slots can differ among the
//! jumps to it. This takes time in proportion to the assignments within each clause, however many
//! variables are in scope.

use std::rc::Rc;

use smallvec::SmallVec;

use super::available::Available;
use super::labels::{Label, SlotValues, Slots};
use crate::ir::{
    Binary, Block, Condition, DataId, Edge, Function, FunctionId, Linkage, Op, Regions, Symbol,
    Terminator, Type, Unary, Value,
};
use crate::source::Span;

pub type Words = SmallVec<[Value; 2]>;

pub struct Builder {
    pub function: Function,
    /// `None` where control cannot be. What is written there is dropped.
    block: Option<Block>,
    pub slots: SlotValues,
    pub available: Available,
    pub span: Span,
}

/// The top of a loop.
pub struct Header {
    block: Block,
    slots: Slots,
}

impl Builder {
    /// Starts a body for this signature. Gives its parameters too.
    pub fn new(signature: &Function) -> (Self, Vec<Value>) {
        let Function {
            name,
            linkage,
            parameters,
            results,
            span,
            ..
        } = signature;
        let mut function = Function::new(
            name.clone(),
            linkage.clone(),
            parameters.clone(),
            results.clone(),
        );
        function.span = *span;
        function.abi_check = signature.abi_check;
        function
            .short_parameters
            .clone_from(&signature.short_parameters);
        let entry = function.add_block();
        let parameters = parameters
            .iter()
            .map(|&ty| function.add_parameter(entry, ty))
            .collect();
        (
            Self {
                function,
                block: Some(entry),
                slots: SlotValues::default(),
                available: Available::default(),
                span: *span,
            },
            parameters,
        )
    }

    /// Moves the work out, to be carried on elsewhere and put back.
    pub fn take(&mut self) -> Builder {
        let function = Function::new(String::new(), Linkage::Support, Vec::new(), Vec::new());
        std::mem::replace(
            self,
            Builder {
                function,
                block: None,
                slots: SlotValues::default(),
                available: Available::default(),
                span: self.span,
            },
        )
    }

    pub fn is_reachable(&self) -> bool {
        self.block.is_some()
    }

    pub fn mark_cold(&mut self) {
        if let Some(block) = self.block {
            self.function.blocks[block].cold = true;
        }
    }

    pub fn word(&mut self, word: i64) -> Value {
        self.function.word(word)
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        if ty == Type::Float {
            self.function.float(0.0)
        } else {
            self.word(0)
        }
    }

    pub fn address(&mut self, data: DataId) -> Value {
        self.function.address(Symbol::Data(data), 0)
    }

    pub fn as_word(&self, value: Value) -> Option<i64> {
        self.function.as_word(value)
    }

    pub fn is_constant(&self, value: Value) -> bool {
        self.function.op(value).is_constant()
    }

    pub fn emit(&mut self, op: Op, ty: Type) -> Value {
        match self.block {
            Some(block) => self.function.append(block, op, ty, self.span),
            None => self.zero(ty),
        }
    }

    pub fn unary(&mut self, op: Unary, operand: Value, ty: Type) -> Value {
        self.emit(Op::Unary(op, operand), ty)
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        match (op, self.as_word(left), self.as_word(right)) {
            (Binary::Add, Some(left), Some(right)) => self.word(left.wrapping_add(right)),
            (Binary::Add | Binary::Or, Some(0), _) => right,
            (Binary::Add | Binary::Or, _, Some(0)) => left,
            _ => self.emit(Op::Binary(op, left, right), self.function.ty(left)),
        }
    }

    pub fn binary_word(&mut self, op: Binary, left: Value, right: i64) -> Value {
        let right = self.word(right);
        self.binary(op, left, right)
    }

    pub fn compare(&mut self, condition: Condition, left: Value, right: Value) -> Value {
        match (condition, self.as_word(left), self.as_word(right)) {
            (Condition::Equal, Some(left), Some(right)) => self.word((left == right).into()),
            (Condition::NotEqual, Some(left), Some(right)) => self.word((left != right).into()),
            _ => self.emit(Op::Compare(condition, left, right), Type::Word),
        }
    }

    pub fn compare_word(&mut self, condition: Condition, left: Value, right: i64) -> Value {
        let right = self.word(right);
        self.compare(condition, left, right)
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        match self.as_word(condition) {
            Some(0) => no,
            Some(_) => yes,
            None if yes == no => yes,
            None => self.emit(Op::Select { condition, yes, no }, self.function.ty(yes)),
        }
    }

    pub fn load(
        &mut self,
        ty: Type,
        width: u8,
        regions: Regions,
        address: Value,
        offset: i32,
    ) -> Value {
        self.emit(
            Op::Load {
                width,
                regions,
                address,
                offset,
            },
            ty,
        )
    }

    pub fn store(
        &mut self,
        width: u8,
        regions: Regions,
        address: Value,
        offset: i32,
        value: Value,
    ) {
        self.emit(
            Op::Store {
                width,
                regions,
                address,
                offset,
                value,
            },
            Type::Void,
        );
    }

    pub fn call(&mut self, function: FunctionId, arguments: Vec<Value>, results: &[Type]) -> Words {
        let call = self.emit(
            Op::Call {
                function,
                arguments,
            },
            Type::Void,
        );
        (0..)
            .zip(results)
            .map(|(index, &ty)| self.emit(Op::Result { call, index }, ty))
            .collect()
    }

    /// Ends the block with a terminator that has no edges, or whose edges are yet to be filled in.
    pub fn terminate(&mut self, terminator: Terminator) {
        if let Some(block) = self.block.take() {
            self.function.blocks[block].terminator = terminator;
            self.function.blocks[block].span = self.span;
        }
    }

    fn arrive(&self, label: &mut Label, edge: usize, passed: &[Value]) {
        if let Some(from) = self.block {
            let known = label.known.unwrap_or(self.available.here);
            label.known = Some(self.available.shared_with(known));
            label.arrive(from, edge, &self.slots, passed);
        }
    }

    fn open_edge(&self) -> Edge {
        Edge {
            block: self.function.entry(),
            arguments: Vec::new(),
        }
    }

    pub fn jump(&mut self, label: &mut Label, passed: &[Value]) {
        self.arrive(label, 0, passed);
        self.terminate(Terminator::Jump(self.open_edge()));
    }

    pub fn branch(&mut self, condition: Value, yes: &mut Label, no: &mut Label) {
        match self.as_word(condition) {
            Some(0) => self.jump(no, &[]),
            Some(_) => self.jump(yes, &[]),
            None => {
                self.arrive(yes, 0, &[]);
                self.arrive(no, 1, &[]);
                let edges = [self.open_edge(), self.open_edge()];
                self.terminate(Terminator::Branch { condition, edges });
            }
        }
    }

    /// Goes on here if the condition holds, and at `otherwise` if not.
    pub fn require(&mut self, condition: Value, otherwise: &mut Label) {
        let mut next = Label::new(&Slots::default());
        self.branch(condition, &mut next, otherwise);
        self.place(next);
    }

    /// Goes on at the label, which control must not fall into. Gives what its jumps passed, or
    /// `None` if there were no jumps.
    pub fn place(&mut self, label: Label) -> Option<Words> {
        self.available.here = label.known?;
        let (block, passed) = label.place(&mut self.function, &mut self.slots)?;
        self.block = Some(block);
        Some(passed[..].into())
    }

    /// Starts a loop in which only these slots change.
    pub fn begin_loop(&mut self, slots: &Slots) -> Header {
        let header = Header {
            block: self.function.add_block(),
            slots: Rc::clone(slots),
        };
        if self.is_reachable() {
            self.repeat(&header);
            for &slot in slots.iter() {
                let ty = self.function.ty(self.slots[slot]);
                self.slots[slot] = self.function.add_parameter(header.block, ty);
            }
            self.block = Some(header.block);
        }
        header
    }

    pub fn repeat(&mut self, header: &Header) {
        let arguments = header.slots.iter().map(|&slot| self.slots[slot]).collect();
        self.terminate(Terminator::Jump(Edge {
            block: header.block,
            arguments,
        }));
    }
}
