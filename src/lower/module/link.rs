//! Links a precompiled routine into the module.
//!
//! The stored IR suits every program: it reads a global for each question about the program, and
//! writes one for each feature that it uses. It suits every machine too, having an [`Op::Linked`] for each
//! constant that differs. Linking answers the questions, fills in the constants, follows only the branches
//! that these leave, and asks for whatever those call. So a routine brings in no more than this program
//! needs.
//!
//! The stored module numbers its symbols thus, as `precompile` sets it up:
//!
//! | Symbols | First | Then |
//! |---|---|---|
//! | Functions | The routines | The assembly routines |
//! | Globals | The queries | The state words |
//! | Data | The areas | Constants |

use super::unit::Unit;
use crate::abi::{ASSEMBLY, Query, Routine};
use crate::ir::encoding::Body;
use crate::ir::{
    Binary, Block, BlockData, Condition, Edge, Function, FunctionId, GlobalId, Id, Instruction, Op,
    Symbol, Terminator, Type, Value,
};
use crate::lower::memory::regions;
use crate::runtime;
use crate::source::Span;

/// Gives `id` the routine's body, as the program's features now have it.
pub fn link(unit: &mut Unit, id: FunctionId, routine: &'static Routine) -> Function {
    let machine = unit.options.machine;
    debug_assert!(
        machine.is_linux() || !runtime::wasi_lacks(routine),
        "WASI lacks {routine:?}"
    );
    let Body {
        span,
        values,
        blocks,
    } = runtime::body(routine, machine);
    let mut linker = Linker {
        function: unit.routine_signature(routine),
        linked: vec![None; values.len()],
        targets: vec![Target::default(); blocks.len()],
        stored: values,
        context: None,
        unit,
        id,
    };
    linker.function.span = span;
    (linker.function.is_tidy, linker.function.is_preoptimised) = (true, true);
    linker.function.depends_on = regions::deciding(routine);
    linker.blocks(blocks);
    linker.function
}

struct Linker<'unit, 'program> {
    unit: &'unit mut Unit<'program>,
    id: FunctionId,
    function: Function,
    stored: Vec<Instruction>,
    /// What each stored value has become.
    linked: Vec<Option<Value>>,
    targets: Vec<Target>,
    /// The address of the context, once something has needed it.
    context: Option<Value>,
}

/// What is known of a stored block from the edges that have been followed to it.
#[derive(Clone, Default)]
struct Target {
    block: Option<Block>,
    /// For each parameter, the constant that all those edges pass.
    constants: Vec<Option<Value>>,
    /// The last block that leads back to it, if it is a loop's header.
    last_latch: Option<usize>,
}

impl Linker<'_, '_> {
    fn blocks(&mut self, blocks: Vec<BlockData>) {
        for (index, block) in blocks.iter().enumerate() {
            for edge in block.terminator.edges() {
                if edge.block.index() <= index {
                    self.targets[edge.block.index()].last_latch = Some(index);
                }
            }
        }
        self.targets[0].block = Some(self.function.add_block());
        let mut last_in_loop = None;
        for (index, stored) in blocks.into_iter().enumerate() {
            let Some(block) = self.targets[index].block else {
                continue;
            };
            self.parameters(block, index, &stored.parameters);
            self.function.blocks[block].body.reserve(stored.body.len());
            for value in stored.body {
                self.linked[value.index()] = self.instruction(block, value);
            }
            let edges = stored.terminator.edges().len();
            let terminator = self.terminator(stored.terminator);
            last_in_loop = last_in_loop.max(self.targets[index].last_latch);
            if terminator.edges().len() < edges && Some(index) <= last_in_loop {
                self.function.is_preoptimised = false;
            }
            let linked = &mut self.function.blocks[block];
            (linked.terminator, linked.span, linked.cold) = (terminator, stored.span, stored.cold);
        }
    }

    fn parameters(&mut self, block: Block, index: usize, stored: &[Value]) {
        let target = &self.targets[index];
        for (position, value) in stored.iter().enumerate() {
            let parameter = self
                .function
                .add_parameter(block, self.stored[value.index()].ty);
            let constant = target
                .constants
                .get(position)
                .filter(|_| target.last_latch.is_none());
            self.linked[value.index()] = constant.copied().flatten().or(Some(parameter));
        }
    }

    /// What the value becomes, unless it is dropped.
    fn instruction(&mut self, block: Block, value: Value) -> Option<Value> {
        let Instruction { op, ty, span } = &mut self.stored[value.index()];
        let (mut op, ty, span) = (std::mem::replace(op, Op::Parameter), *ty, *span);
        let may_simplify = !matches!(op, Op::SystemCall(_) | Op::Store { .. });
        op.each_operand_mut(|operand| {
            if may_simplify && matches!(self.stored[operand.index()].op, Op::Linked(_)) {
                self.function.is_tidy = false;
            }
            *operand = self.value(*operand);
        });
        match &mut op {
            Op::Call { function, .. } => *function = self.callee(*function),
            &mut Op::ReadGlobal(global) => match query(global) {
                Some(query) => {
                    self.function.is_tidy = false;
                    return Some(self.function.word(self.unit.uses(query, self.id).into()));
                }
                None => op = self.state_access(global, None),
            },
            &mut Op::WriteGlobal(global, stored) => match query(global) {
                Some(query) => {
                    self.unit.note_use(query);
                    return None;
                }
                None => op = self.state_access(global, Some(stored)),
            },
            _ => {}
        }
        let folded = self.folded(&op);
        Some(folded.unwrap_or_else(|| self.function.append(block, op, ty, span)))
    }

    /// Only the operations that conditions are made of need folding.
    fn folded(&mut self, op: &Op) -> Option<Value> {
        let word = |value| self.function.as_word(value);
        let result = match *op {
            Op::Select { condition, yes, no } => {
                return word(condition).map(|truth| if truth != 0 { yes } else { no });
            }
            Op::Compare(Condition::Equal, left, right) => (word(left)? == word(right)?).into(),
            Op::Compare(Condition::NotEqual, left, right) => (word(left)? != word(right)?).into(),
            Op::Binary(Binary::And, left, right) => word(left)? & word(right)?,
            Op::Binary(Binary::Or, left, right) => word(left)? | word(right)?,
            Op::Binary(Binary::Xor, left, right) => word(left)? ^ word(right)?,
            _ => return None,
        };
        Some(self.function.word(result))
    }

    fn terminator(&mut self, mut terminator: Terminator) -> Terminator {
        if let Terminator::Branch { condition, edges } = terminator {
            let linked = self.value(condition);
            terminator = match (self.function.as_word(linked), edges) {
                (Some(0), [_, taken]) | (Some(_), [taken, _]) => Terminator::Jump(taken),
                (None, edges) => Terminator::Branch { condition, edges },
            };
        }
        terminator.each_operand_mut(|operand| *operand = self.value(*operand));
        for edge in terminator.edges_mut() {
            self.follow(edge);
        }
        terminator
    }

    fn follow(&mut self, edge: &mut Edge) {
        let (function, target) = (&mut self.function, &mut self.targets[edge.block.index()]);
        let passed = edge.arguments.iter().copied();
        if target.block.is_none() {
            let constant = |value| function.op(value).is_constant().then_some(value);
            target.constants = passed.map(constant).collect();
        } else {
            for (known, value) in target.constants.iter_mut().zip(passed) {
                *known = known.filter(|&known| known == value);
            }
        }
        edge.block = *target.block.get_or_insert_with(|| function.add_block());
    }

    /// Constants lie in no block, so each is linked when it is first used.
    fn value(&mut self, stored: Value) -> Value {
        if let Some(linked) = self.linked[stored.index()] {
            return linked;
        }
        let linked = match self.stored[stored.index()].op {
            Op::Address { symbol, offset } => self.address(symbol, offset),
            Op::Linked(id) => {
                let values = runtime::interface().machine_constants[usize::from(id)].values;
                self.function
                    .word(values[self.unit.options.machine as usize])
            }
            ref constant => self.function.constant(constant.clone()),
        };
        self.linked[stored.index()] = Some(linked);
        linked
    }

    fn address(&mut self, symbol: Symbol, offset: i32) -> Value {
        let symbol = match symbol {
            Symbol::Function(function) => Symbol::Function(self.callee(function)),
            Symbol::Data(data) => match runtime::interface().areas.get(data.index()) {
                None => Symbol::Data(self.unit.intern(runtime::data(data))),
                Some(area) if !self.unit.has_context() => Symbol::Data(self.unit.area(area)),
                Some(area) => {
                    let offset = self
                        .function
                        .word(i64::from(area.offset) + i64::from(offset));
                    let sum = Op::Binary(Binary::Add, self.context(), offset);
                    return self.at_entry(sum);
                }
            },
        };
        self.function.address(symbol, offset)
    }

    fn callee(&mut self, stored: FunctionId) -> FunctionId {
        let routines = runtime::interface().routines;
        match routines.get(stored.index()) {
            Some(routine) => self.unit.routine(routine),
            None => self
                .unit
                .assembly(&ASSEMBLY[stored.index() - routines.len()]),
        }
    }

    /// A read of a state word, or a write of `stored` to it.
    fn state_access(&mut self, global: GlobalId, stored: Option<Value>) -> Op {
        let interface = runtime::interface();
        let state = &interface.states[global.index() - interface.query_count()];
        if self.unit.has_context() {
            return regions::in_context(self.context(), state, stored);
        }
        let global = self.unit.state(state);
        stored.map_or(Op::ReadGlobal(global), |value| {
            Op::WriteGlobal(global, value)
        })
    }

    fn context(&mut self) -> Value {
        let context = self.context.unwrap_or_else(|| match self.unit.context() {
            address @ Op::Address { .. } => self.function.constant(address),
            read => self.at_entry(read),
        });
        *self.context.insert(context)
    }

    /// Works something out where every block can use it. A call's results follow it directly, but are
    /// never waiting while an operand is linked.
    fn at_entry(&mut self, op: Op) -> Value {
        self.function.is_tidy = false;
        self.function
            .append(Block::ENTRY, op, Type::Word, Span::default())
    }
}

fn query(global: GlobalId) -> Option<Query> {
    (global.index() < runtime::interface().query_count()).then_some(Query(global.index()))
}
