//! Compile-time evaluation: replaces a call by its results, if its constant arguments lead it to
//! return constants, soon and without any effect. Releasing a literal and comparing two of them
//! vanish in this way.

use rustc_hash::FxHashMap;

use crate::ir::{Function, FunctionId, Module, Op, Terminator, Value};
use crate::opt::analysis::Site;
use crate::opt::edit::{self, Replacements};
use crate::opt::evaluate::{Constant, evaluate};
use crate::opt::{Change, Context};

const MOST_STEPS: u32 = 300;
const DEEPEST: u32 = 3;

/// Nothing stands for a value that is not known.
type Values = Vec<Option<Constant>>;

pub fn run(function: &mut Function, context: &Context) -> Change {
    let mut replacements = Replacements::default();
    let mut known = FxHashMap::default();
    let sites = context.summaries.sites(context.id, function, context.cfg);
    for group in sites.chunk_by(|one, other| one.block == other.block) {
        let (block, mut place) = (group[0].block, 0);
        for &Site { callee, call, .. } in group {
            let Some(results) = outcome(context.module, function, callee, call, &mut known) else {
                continue;
            };
            let body = &function.blocks[block].body[place..];
            place += body.iter().take_while(|&&value| value != call).count() + 1;
            replacements.set(call, function.word(0));
            while let Some(&value) = function.blocks[block].body.get(place)
                && let Op::Result { index, .. } = *function.op(value)
            {
                replacements.set(value, results[index as usize].intern(function));
                place += 1;
            }
        }
    }
    replacements.apply(function, context.cfg.order());
    Change::Instructions.only_if(!replacements.is_empty())
}

fn outcome(
    module: &Module,
    caller: &Function,
    callee: FunctionId,
    call: Value,
    known: &mut Known,
) -> Option<Vec<Constant>> {
    let Op::Call { arguments, .. } = caller.op(call) else {
        return None;
    };
    let constants = arguments
        .iter()
        .map(|&argument| Constant::of(caller.op(argument)));
    constants.clone().flatten().next()?;
    known.clear();
    let mut run = Run {
        module,
        known,
        steps_left: MOST_STEPS,
    };
    run.call(callee, constants.collect(), 0)?
        .into_iter()
        .collect()
}

/// By depth of call, and value.
type Known = FxHashMap<(u32, Value), Option<Constant>>;

struct Run<'a> {
    module: &'a Module,
    known: &'a mut Known,
    steps_left: u32,
}

impl Run<'_> {
    /// Gives up at an effect, at a branch that is not decided, and when out of steps.
    fn call(&mut self, id: FunctionId, mut arguments: Values, depth: u32) -> Option<Values> {
        let function = &self.module.functions[id];
        let mut block = function
            .blocks
            .get(function.entry())
            .filter(|_| depth < DEEPEST)?;
        loop {
            let steps = block.parameters.len() + block.body.len() + 1;
            self.steps_left = self.steps_left.checked_sub(steps as u32)?;
            let parameters = block.parameters.iter().map(|&parameter| (depth, parameter));
            self.known.extend(parameters.zip(arguments));
            let mut results = Values::new();
            for &value in &block.body {
                let constant = match function.op(value) {
                    Op::Store { .. } | Op::WriteGlobal(..) | Op::SystemCall(_) => return None,
                    Op::Call {
                        function: callee,
                        arguments,
                    } => {
                        results =
                            self.call(*callee, self.all(function, arguments, depth), depth + 1)?;
                        None
                    }
                    Op::Result { index, .. } => results[*index as usize],
                    op => evaluate(op, function.ty(value), &self.module.data, |operand| {
                        self.one(function, operand, depth)
                    }),
                };
                self.known.insert((depth, value), constant);
            }
            let edge = match (&block.terminator, edit::selector(&block.terminator)) {
                (Terminator::Return(results), _) => {
                    return Some(self.all(function, results, depth));
                }
                (other, None) => other.edges().first()?,
                (other, Some(selector)) => {
                    let word = self.one(function, selector, depth)?.as_selector();
                    &other.edges()[edit::selected_edge(other, word)]
                }
            };
            arguments = self.all(function, &edge.arguments, depth);
            block = &function.blocks[edge.block];
        }
    }

    fn one(&self, function: &Function, value: Value, depth: u32) -> Option<Constant> {
        Constant::of(function.op(value)).or_else(|| *self.known.get(&(depth, value))?)
    }

    fn all(&self, function: &Function, values: &[Value], depth: u32) -> Values {
        values
            .iter()
            .map(|&value| self.one(function, value, depth))
            .collect()
    }
}
