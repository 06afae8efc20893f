//! Calls of C functions, and the start of a program that makes them.

use super::unit::Unit;
use crate::abi::c::{Piece, Slot};
use crate::ir::{
    Binary, Function, FunctionId, Linkage, Op, Symbol, Terminator, Type, Unary, Value,
};
use crate::lower::function::body::Body;
use crate::runtime::routine;

impl Unit<'_> {
    /// No word that it takes is wider than a register.
    pub fn c_import(
        &mut self,
        name: &str,
        parameters: Vec<Type>,
        results: Vec<Type>,
    ) -> FunctionId {
        let mut signature = Function::new(name.into(), Linkage::Import, parameters, results);
        signature.short_parameters = vec![true; signature.parameters.len()];
        self.import(signature)
    }
}

/// Gives an entry that has the C library set itself up, and then call `start`.
pub fn start_through_libc(unit: &mut Unit, start: FunctionId) -> FunctionId {
    let pointer = if unit.options.machine.has_32_bits() {
        4
    } else {
        8
    };
    let signature = |name: &str| {
        Function::new(
            name.into(),
            Linkage::Support,
            vec![Type::Word; 2],
            Vec::new(),
        )
    };
    // C can make any system call, and so meet any errno.
    unit.note_use(routine!("raw system call").into());
    let main = unit.build(signature("main"), |body, parameters| {
        if body.unit.has_threads {
            body.adopt_own_context();
        }
        body.support(routine!("meet c"), &[]);
        // The arguments are still where the kernel put them, just after their count.
        let stack = body
            .code
            .binary_word(Binary::Subtract, parameters[1], pointer);
        body.call_function(start, vec![stack]);
        body.code.terminate(Terminator::Unreachable);
    });
    let libc = unit.c_import("__libc_start_main", vec![Type::Word; 7], Vec::new());
    unit.build(signature("start libc"), |body, parameters| {
        if body.unit.has_threads {
            body.adopt_own_context();
        }
        let (stack, finaliser) = (parameters[0], parameters[1]);
        let (symbol, offset) = (Symbol::Function(main), 0);
        let main = body.code.function.constant(Op::Address { symbol, offset });
        let count = body.support_word(routine!("pointer at"), &[stack]);
        let table = body.code.binary_word(Binary::Add, stack, pointer);
        let none = body.code.word(0);
        body.call_function(libc, vec![main, count, table, none, none, finaliser, stack]);
        body.code.terminate(Terminator::Unreachable);
    })
}

impl Body<'_, '_> {
    /// Makes one of the function's calls of C. The arguments and the result are bits.
    pub fn call_c(&mut self, index: u32, bits: &[Value]) -> Value {
        let (call, machine) = (
            &self.function.c_calls[index as usize],
            self.unit.options.machine,
        );
        let slots = call.prototype.slots(machine);
        let arguments: Vec<_> = slots.iter().map(|&it| self.slot_of_c(it, bits)).collect();
        let parameters = arguments.iter().map(|&it| self.code.function.ty(it));
        let is_float = call.prototype.returns_in_float_register(machine);
        let result = if is_float { Type::Float } else { Type::Word };
        let results = Vec::from_iter(call.prototype.result.map(|_| result));
        let callee = (self.unit).c_import(&call.symbol.text, parameters.collect(), results);
        match self.call_function(callee, arguments).pop() {
            Some(result) if is_float => self.code.unary(Unary::FloatBits, result, Type::Word),
            Some(result) => result,
            None => self.code.word(0),
        }
    }

    fn slot_of_c(&mut self, slot: Slot, bits: &[Value]) -> Value {
        let float = match slot {
            Slot::Word(piece) => return self.piece_of_c(piece, bits),
            Slot::Float(index) => bits[index],
            Slot::Pair(pieces) => {
                let [low, high] = pieces.map(|piece| self.piece_of_c(piece, bits));
                let low = self.code.binary_word(Binary::And, low, 0xFFFF_FFFF);
                let high = self.code.binary_word(Binary::ShiftLeft, high, 32);
                self.code.binary(Binary::Or, low, high)
            }
        };
        self.code.unary(Unary::FloatFromBits, float, Type::Float)
    }

    fn piece_of_c(&mut self, piece: Piece, bits: &[Value]) -> Value {
        let upper = match piece {
            Piece::Whole(index) => return bits[index],
            Piece::Padding => return self.code.word(0),
            Piece::Low(index) => self.code.binary_word(Binary::ShiftLeft, bits[index], 32),
            Piece::High(index) => bits[index],
        };
        self.code.binary_word(Binary::SignedShiftRight, upper, 32)
    }
}
