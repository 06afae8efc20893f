//! Which functions can `Fail`, and which sentences a failure can cut short.
//!
//! Such a function is *sealed*, as is every function of a standard module: its caller's flag does not
//! go into it, and no quiet failure comes out. A sentence *halts* at a call that fails or, in a `Try`,
//! at any failure; one that writes a whole file halts at any that is reported. It then calls and changes
//! nothing more, so what it would replace must stay whole.

use rustc_hash::FxHashSet;

use crate::abi::CAN_FAIL;
use crate::check::fallible::{exposes, expression_can_fail};
use crate::check::tree::{
    Expression, ExpressionKind, FunctionId, Program, Statement, StatementKind, Variable,
};
use crate::check::walk;
use crate::lower::statements::sentences;
use crate::runtime::routine;

pub struct Failures {
    /// By function, as is the next.
    can_fail: Vec<bool>,
    is_sealed: Vec<bool>,
    halting: FxHashSet<*const Statement>,
}

impl Failures {
    pub fn new(program: &Program) -> Self {
        let functions = program.functions.iter();
        let mut can_fail: Vec<_> = functions
            .clone()
            .map(|it| leaves_failing(&it.body))
            .collect();
        for import in &program.imports {
            can_fail[import.function.0 as usize] = import.abi_hash & CAN_FAIL != 0;
        }
        // A forwarder comes after all that it calls.
        for (index, function) in functions.clone().enumerate().filter(|(_, it)| it.forwards) {
            walk::expressions(&function.body, &mut |inner| {
                if let ExpressionKind::Call { function, .. } = inner.kind {
                    can_fail[index] |= can_fail[function.0 as usize];
                }
            });
        }
        let is_sealed = functions.clone().zip(&can_fail);
        let mut failures = Failures {
            is_sealed: is_sealed
                .map(|(it, &fails)| fails || it.is_standard)
                .collect(),
            can_fail,
            halting: FxHashSet::default(),
        };
        for function in functions.chain([&program.main]) {
            failures.find_halting(&function.body, &function.locals, false);
        }
        failures
    }

    pub fn can_fail(&self, function: FunctionId) -> bool {
        self.can_fail[function.0 as usize]
    }

    pub fn is_sealed(&self, function: FunctionId) -> bool {
        self.is_sealed[function.0 as usize]
    }

    pub fn may_halt(&self, statement: &Statement) -> bool {
        self.halting.contains(&std::ptr::from_ref(statement))
    }

    pub fn holds_failing_call(&self, expression: &Expression) -> bool {
        exposes(
            expression,
            &|inner| matches!(inner.kind, ExpressionKind::Call { function, .. } if self.can_fail(function)),
        )
    }

    fn find_halting(&mut self, block: &[Statement], locals: &[Variable], is_in_try: bool) {
        for sentence in sentences(block, locals) {
            let mut halts = sentence.iter().any(writes_whole_file);
            for statement in sentence {
                walk::operands(statement, &mut |operand| {
                    halts = halts
                        || self.holds_failing_call(operand)
                        || is_in_try && expression_can_fail(operand)
                });
                let is_in_try = is_in_try || matches!(statement.kind, StatementKind::Try(_));
                walk::blocks(statement, &mut |inner| {
                    self.find_halting(inner, locals, is_in_try)
                });
            }
            if halts {
                self.halting.extend(sentence.iter().map(std::ptr::from_ref));
            }
        }
    }
}

/// Such a sentence must not put the default of a failed operand in place of what the file holds.
pub fn writes_whole_file(statement: &Statement) -> bool {
    let writers = [
        routine!("write to path"),
        routine!("append to path"),
        routine!("replace path"),
    ];
    matches!(&statement.kind, StatementKind::Evaluate(expression)
        if matches!(expression.kind, ExpressionKind::Routine { routine, .. } if writers.contains(&routine)))
}

/// Whether it holds a `Fail` that no `Try` within it takes.
fn leaves_failing(block: &[Statement]) -> bool {
    block.iter().any(|statement| match statement.kind {
        StatementKind::Fail(_) | StatementKind::PassOn(_) => true,
        StatementKind::Try(_) => false,
        _ => {
            let mut found = false;
            walk::blocks(statement, &mut |inner| {
                found = found || leaves_failing(inner)
            });
            found
        }
    })
}

/// Whether this is the body of a handler that may pass its failure on.
pub fn passes_on(handler: &[Statement]) -> bool {
    matches!(handler.first().map(|first| &first.kind), Some(StatementKind::Declare { value, .. })
        if matches!(value.kind, ExpressionKind::Routine { routine, .. } if routine == routine!("caught failure")))
}
