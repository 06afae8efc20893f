//! Checks that a module keeps the IR's rules: definitions dominate uses, and types agree.

use std::fmt::{self, Display, Formatter};

use super::print::Printer;
use super::{
    Binary, Block, Dominators, Function, Graph, Halves, Lane, Linkage, Module, Op, Symbol, Table,
    Terminator, Type, Unary, VECTOR_BYTES, Value,
};

/// A fault of the compiler, never of the program.
#[derive(Clone, Debug)]
pub struct VerifyError {
    /// The stage or pass that made the module.
    pub after: &'static str,
    pub function: String,
    pub problem: String,
    /// The function's text.
    pub listing: String,
}

impl Display for VerifyError {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self {
            after,
            function,
            problem,
            listing,
        } = self;
        write!(out, "after {after}, in '{function}': {problem}\n{listing}")
    }
}

impl std::error::Error for VerifyError {}

type Verdict = Result<(), &'static str>;

fn require(holds: bool, problem: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(problem) }
}

impl Module {
    /// `after` names the stage that made the module, for the message.
    pub fn verify(&self, after: &'static str) -> Result<(), VerifyError> {
        let mut functions = self.functions.values();
        functions.try_for_each(|function| self.verify_function(function, after))
    }

    /// Verifies one function, which may be out of the module for the moment.
    pub fn verify_function(
        &self,
        function: &Function,
        after: &'static str,
    ) -> Result<(), VerifyError> {
        let error = |problem, listing| VerifyError {
            after,
            function: function.name.clone(),
            problem,
            listing,
        };
        let outline = check_outline(function);
        outline.map_err(|problem| error(problem.into(), String::new()))?;
        if !function.has_body() {
            return Ok(());
        }
        let graph = Graph::new(function);
        let mut verifier = Verifier {
            module: self,
            function,
            dominators: Dominators::new(&graph),
            homes: function.values.beside(None),
        };
        let Err((block, value, problem)) = verifier.blocks(&graph) else {
            return Ok(());
        };
        let printer = Printer::new(self, function);
        let place = match value {
            Some(value) => printer.statement(value, &[]),
            None => printer.terminator(&function.blocks[block].terminator),
        };
        let mut listing = String::new();
        printer.function(&mut listing).ok();
        let problem = format!("{problem}, at `{place}` in {}", printer.block(block));
        Err(error(problem, listing))
    }
}

/// What must hold before the function can even be printed.
fn check_outline(function: &Function) -> Verdict {
    if matches!(function.linkage, Linkage::Assembly | Linkage::Import) {
        return require(!function.has_body(), "an external function has blocks");
    }
    if !function.has_body() {
        return Ok(());
    }
    let parameters = &function.blocks[function.entry()].parameters;
    require(
        have_types(function, parameters, &function.parameters),
        "the entry block's parameters are not the function's",
    )?;
    let blocks = function.blocks.values();
    let mut edges = blocks.flat_map(|block| block.terminator.edges());
    edges.try_for_each(|edge| {
        let exists = function.blocks.get(edge.block).is_some();
        require(exists, "an edge leads to no block")
    })
}

fn have_types(function: &Function, values: &[Value], types: &[Type]) -> bool {
    let found = values.iter().map(|&value| function.ty(value));
    found.eq(types.iter().copied())
}

struct Verifier<'a> {
    module: &'a Module,
    function: &'a Function,
    dominators: Dominators,
    /// The block of each value met so far.
    homes: Table<Value, Option<Block>>,
}

impl Verifier<'_> {
    fn blocks(&mut self, graph: &Graph) -> Result<(), (Block, Option<Value>, &'static str)> {
        let function = self.function;
        for &block in graph.order() {
            let data = &function.blocks[block];
            for &value in &data.parameters {
                let is_parameter = *function.op(value) == Op::Parameter;
                let is_scalar = matches!(function.ty(value), Type::Word | Type::Float);
                require(is_parameter, "a block's parameter is an instruction")
                    .and_then(|()| require(is_scalar, "a parameter is neither word nor float"))
                    .and_then(|()| self.define(value, block))
                    .map_err(|problem| (block, Some(value), problem))?;
            }
            require(
                data.parameters.is_sorted(),
                "parameters are not in the order made",
            )
            .map_err(|problem| (block, None, problem))?;
            let mut open_call = None;
            for &value in &data.body {
                self.instruction(value, block, &mut open_call)
                    .and_then(|()| self.define(value, block))
                    .map_err(|problem| (block, Some(value), problem))?;
            }
            self.terminator(&data.terminator, block, graph)
                .map_err(|problem| (block, None, problem))?;
        }
        Ok(())
    }

    fn define(&mut self, value: Value, block: Block) -> Verdict {
        let before = self.homes[value].replace(block);
        require(before.is_none(), "a value is defined twice")
    }

    fn operand(&self, value: Value, block: Block) -> Verdict {
        match *self.function.op(value) {
            Op::Address {
                symbol: Symbol::Function(id),
                ..
            } => require(exists(&self.module.functions[id]), "a function has no body"),
            Op::Word(_) | Op::Float(_) | Op::Address { .. } | Op::Linked(_) => Ok(()),
            _ => require(
                self.homes[value].is_some_and(|home| self.dominators.dominates(home, block)),
                "an operand's definition does not dominate its use",
            ),
        }
    }

    /// `open_call` is the call whose results may come next, with those read so far.
    fn instruction(
        &self,
        value: Value,
        block: Block,
        open_call: &mut Option<(Value, Vec<bool>)>,
    ) -> Verdict {
        let op = self.function.op(value);
        let mut verdict = Ok(());
        op.each_operand(|operand| verdict = verdict.and(self.operand(operand, block)));
        verdict?;
        match (op, open_call.as_mut()) {
            (Op::Call { function, .. }, _) => {
                let count = self.module.functions[*function].results.len();
                *open_call = Some((value, vec![false; count]));
            }
            (Op::Result { call, index }, Some((open, read))) if call == open => {
                let read = read.get_mut(*index as usize).ok_or("no such result")?;
                require(!std::mem::replace(read, true), "a result is read twice")?;
            }
            (Op::Result { .. }, _) => return Err("a result does not follow its call"),
            _ => *open_call = None,
        }
        let ty = self.result_type(op, self.function.ty(value))?;
        require(ty == self.function.ty(value), "the result's type is wrong")
    }

    /// Checks the operands' types. Only a load or a spread has its own choice, `claimed`.
    fn result_type(&self, op: &Op, claimed: Type) -> Result<Type, &'static str> {
        use Type::{Float, Vector, Void, Word};
        let ty = |value: &Value| self.function.ty(*value);
        let fits = |ty: Type, width: &u8| {
            matches!(
                (ty, width),
                (Word, 1 | 2 | 4 | 8) | (Float, 8) | (Vector(_), &VECTOR_BYTES)
            )
        };
        let (holds, result) = match op {
            Op::Word(_) | Op::Float(_) | Op::Address { .. } | Op::Linked(_) | Op::Parameter => {
                return Err("a constant or parameter is in a block's body");
            }
            Op::Unary(unary, only) => {
                let (from, to) = unary_types(*unary, ty(only), claimed);
                (ty(only) == from, to)
            }
            Op::Binary(binary, left, right) => {
                use Binary::{Add, And, Divide, Multiply, Or, Subtract, Xor};
                let suits = match ty(left) {
                    Word => true,
                    Float | Vector(Lane::Float) => {
                        matches!(binary, Add | Subtract | Multiply | Divide)
                    }
                    Vector(Lane::Byte | Lane::Word) => {
                        matches!(binary, Add | Subtract | And | Or | Xor)
                    }
                    Void => false,
                };
                (suits && ty(left) == ty(right), ty(left))
            }
            Op::Compare(condition, left, right) => {
                let suits = ty(left) == Word || (ty(left) == Float && !condition.is_unsigned());
                (suits && ty(left) == ty(right), Word)
            }
            Op::Select { condition, yes, no } => {
                let agree = ty(yes) == ty(no) && matches!(ty(yes), Word | Float);
                (ty(condition) == Word && agree, ty(yes))
            }
            Op::Load { width, address, .. } => {
                (ty(address) == Word && fits(claimed, width), claimed)
            }
            Op::Store {
                width,
                address,
                value,
                ..
            } => (ty(address) == Word && fits(ty(value), width), Void),
            Op::ReadGlobal(global) => (true, self.module.globals[*global].ty),
            Op::WriteGlobal(global, value) => (ty(value) == self.module.globals[*global].ty, Void),
            Op::StackArea(_) => (true, Word),
            Op::Call {
                function,
                arguments,
            } => {
                let callee = &self.module.functions[*function];
                require(exists(callee), "the callee has no body")?;
                let agree = have_types(self.function, arguments, &callee.parameters);
                (agree, Void)
            }
            Op::Result { call, index } => match self.function.op(*call) {
                Op::Call { function, .. } => {
                    let results = &self.module.functions[*function].results;
                    (true, results[*index as usize])
                }
                _ => (false, Void),
            },
            Op::SystemCall(arguments) => {
                let are_words = arguments.iter().all(|argument| ty(argument) == Word);
                (
                    are_words && (1..=1 + super::MOST_CALL_ARGUMENTS).contains(&arguments.len()),
                    Word,
                )
            }
            Op::Halves(halves, operands) => {
                let (wanted, result): (&[Type], _) = match halves {
                    Halves::Float => (&[Word; 2], Float),
                    Halves::HighBits => (&[Float], Word),
                    Halves::UnsignedToFloat => (&[Word], Float),
                    _ => (&[Word; 4], Word),
                };
                (have_types(self.function, operands, wanted), result)
            }
        };
        require(holds, "the operands' types or number are wrong").map(|()| result)
    }

    fn terminator(&self, terminator: &Terminator, block: Block, graph: &Graph) -> Verdict {
        let function = self.function;
        let mut verdict = Ok(());
        terminator.each_operand(|operand| verdict = verdict.and(self.operand(operand, block)));
        verdict?;
        for edge in terminator.edges() {
            require(edge.block != function.entry(), "an edge leads to the entry")?;
            let closes_loop = self.dominators.dominates(edge.block, block);
            require(
                closes_loop || !graph.leads_backwards(block, edge.block),
                "a cycle has two ways in",
            )?;
            let parameters = &function.blocks[edge.block].parameters;
            let ty = |&value: &Value| function.ty(value);
            require(
                edge.arguments.iter().map(ty).eq(parameters.iter().map(ty)),
                "an edge's arguments do not suit its block",
            )?;
        }
        match terminator {
            Terminator::Branch { condition, .. } => require(
                function.ty(*condition) == Type::Word,
                "the condition is not a word",
            ),
            Terminator::Switch { index, edges } => require(
                function.ty(*index) == Type::Word && !edges.is_empty(),
                "a switch needs a word and an edge",
            ),
            Terminator::Return(results) => require(
                have_types(function, results, &function.results),
                "the results are not the function's",
            ),
            Terminator::Jump(_) | Terminator::Unreachable => Ok(()),
        }
    }
}

/// The optimiser drops the body of a function that nothing reaches.
fn exists(function: &Function) -> bool {
    function.has_body() || matches!(function.linkage, Linkage::Assembly | Linkage::Import)
}

fn unary_types(unary: Unary, given: Type, claimed: Type) -> (Type, Type) {
    const BYTES: Type = Type::Vector(Lane::Byte);
    match unary {
        Unary::HighestBit | Unary::LowestBit | Unary::SwapBytes | Unary::Guarded => {
            (Type::Word, Type::Word)
        }
        Unary::Spread if matches!(claimed, Type::Vector(_)) => (Type::Word, claimed),
        Unary::Spread => (Type::Word, Type::Vector(Lane::Word)),
        Unary::SumLanes if given == Type::Vector(Lane::Word) => (given, Type::Word),
        Unary::SumLanes | Unary::LeastLane | Unary::GreatestLane => (BYTES, Type::Word),
        Unary::ZeroLanes => (BYTES, BYTES),
        Unary::SquareRoot => (Type::Float, Type::Float),
        Unary::ToFloat | Unary::FloatFromBits => (Type::Word, Type::Float),
        Unary::Truncate | Unary::FloatBits => (Type::Float, Type::Word),
    }
}
