//! What is known about the whole program before any of it is lowered.

use super::accesses;
use super::containment;
use super::failures::Failures;
use super::handlers::Handlers;
use super::loans::Loans;
use super::results::Results;
use super::takeouts::Takeouts;
use super::usage::Usages;
use crate::check::fallible;
use crate::check::paths::{is_nested, lent};
use crate::check::tree::{
    Expression, ExpressionKind, Function, FunctionId, Part, Program, Statement, StatementKind,
    Type, VariableId,
};
use crate::check::walk;
use crate::ir::CallGraph;
use crate::lower::errors::reports;
use crate::lower::statements::flushing::passes_over_text;
use crate::runtime::routine;

/// How many Prints of plain literals are still cheaper as one write each than joined.
const FEW_PRINTS: usize = 8;

pub struct Summary {
    functions: Vec<Effects>,
    pub globals: Vec<GlobalUse>,
    pub usages: Usages,
    pub results: Results,
    pub takeouts: Takeouts,
    pub loans: Loans,
    /// Whether anything looks at the error flag, or asks why it was raised.
    pub has_handler: bool,
    pub asks_reason: bool,
    /// Whether some function may need to tell a quiet failure from one that calls for a report.
    pub has_sealed: bool,
    pub failures: Failures,
    pub handlers: Handlers,
    pub joins_output: bool,
    pub calls_c: bool,
    /// It starts a thread or makes a channel.
    pub has_threads: bool,
    /// The functions that the top level reaches.
    pub reached: Vec<FunctionId>,
}

/// What a function, or anything that it calls, may do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub prints: bool,
    /// It loops, recurses, or goes through a text of any length without flushing.
    pub takes_long: bool,
    /// It reads or changes the error flag.
    pub touches_flag: bool,
    /// It does so only within itself; see `containment`. Callers do not inherit this.
    pub is_contained: bool,
    /// It runs a standard module's code that can fail in a way that calls for a report.
    pub reports: bool,
    /// It changes a global or something in place, so what its caller has borrowed may go.
    pub may_mutate: bool,
    /// It changes something that lies in a collection.
    pub changes_nested: bool,
    /// The globals that it names, each as its [`global_bit`].
    pub globals: u128,
    pub map_change: MapChange,
    /// It lies on a cycle of calls. Callers do not inherit this.
    pub recurses: bool,
    /// It may run again and again while output waits; see `flushing`. Callers do not inherit this.
    pub is_budgeted: bool,
}

/// The most that may be done to any map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MapChange {
    #[default]
    None,
    /// What lies under a key changes.
    Alters,
    Adds,
    Removes,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GlobalUse {
    /// A function names it. Otherwise it is a local of the top level.
    pub shared: bool,
    pub set_by_function: bool,
}

impl Effects {
    /// Those of a function in a shared library.
    const UNKNOWN: Effects = Effects {
        prints: true,
        takes_long: true,
        touches_flag: true,
        is_contained: false,
        reports: false,
        may_mutate: true,
        map_change: MapChange::Removes,
        changes_nested: true,
        globals: 0,
        recurses: false,
        is_budgeted: false,
    };

    fn with(self, callee: Effects) -> Effects {
        Effects {
            prints: self.prints || callee.prints,
            takes_long: self.takes_long || callee.takes_long,
            touches_flag: self.touches_flag || callee.touches_flag,
            reports: self.reports || callee.reports,
            may_mutate: self.may_mutate || callee.may_mutate,
            map_change: self.map_change.max(callee.map_change),
            changes_nested: self.changes_nested || callee.changes_nested,
            globals: self.globals | callee.globals,
            ..self
        }
    }
}

impl Summary {
    pub fn new(program: &Program) -> Self {
        let count = program.functions.len();
        let calls = CallGraph::new(count, 0..count, |index, found| {
            found.extend(callees(&program.functions[index].body))
        });
        let mut roots = callees(&program.main.body);
        roots.extend(
            program
                .exports
                .iter()
                .map(|export| export.function.0 as usize),
        );
        let reached = reach(roots, &calls, |_| true);
        let bodies = || reached.iter().map(|&index| &program.functions[index]);

        // On the other side of a library's border there may be a handler, and there may be Prints.
        let is_linked =
            !program.imports.is_empty() || !program.exports.is_empty() || program.entry.is_some();
        let (mut has_handler, mut asks_reason) = (is_linked, is_linked);
        let mut has_threads = false;
        for function in bodies().chain([&program.main]) {
            walk::statements(&function.body, &mut |statement| {
                has_handler |= matches!(
                    statement.kind,
                    StatementKind::OnError(_) | StatementKind::Try(_) | StatementKind::Fail(_)
                );
                asks_reason |= matches!(statement.kind, StatementKind::PassOn(_));
            });
            walk::expressions(&function.body, &mut |expression| {
                has_handler |= matches!(expression.kind, ExpressionKind::OrElse { .. });
                asks_reason |= containment::asks_reason(expression);
                has_threads |= needs_threads(expression);
            });
        }
        has_handler |= asks_reason;
        let failures = Failures::new(program);
        let is_sealed = |&index: &usize| failures.is_sealed(FunctionId(index as u32));
        let results = Results::new(program);
        let mut summary = Summary {
            functions: summarise(program, &calls),
            globals: global_uses(program, bodies()),
            usages: Usages::new(program, &results),
            results,
            takeouts: Takeouts::default(),
            loans: Loans::new(program),
            has_handler,
            asks_reason,
            has_sealed: is_linked || reached.iter().any(is_sealed),
            failures,
            handlers: Handlers::default(),
            joins_output: false,
            calls_c: bodies().any(|function| !function.c_calls.is_empty()),
            has_threads,
            reached: reached
                .iter()
                .map(|&index| FunctionId(index as u32))
                .collect(),
        };
        summary.share_lasting_variables(program);
        summary.joins_output = is_linked || has_threads || summary.prints_much(&program.main);
        summary.find_budgeted_functions(program, &calls);
        summary.takeouts = Takeouts::new(program, &summary);
        if has_handler {
            summary.handlers = Handlers::new(program, &summary);
        }
        summary
    }

    pub fn function(&self, function: FunctionId) -> Effects {
        self.functions[function.0 as usize]
    }

    /// The effects of some statements, with those of all that they call.
    pub fn effects(&self, block: &[Statement]) -> Effects {
        let callees = callees(block).into_iter();
        callees.fold(own_effects(block), |all, callee| {
            all.with(self.functions[callee])
        })
    }

    /// Whether working this out may pull a borrowed value away.
    pub fn may_mutate(&self, expression: &Expression) -> bool {
        walk::holds(expression, |inner| match inner.kind {
            ExpressionKind::Call { function, .. } => self.function(function).may_mutate,
            _ => changes_argument(inner),
        })
    }

    pub fn calls_nested_change(&self, statement: &Statement) -> bool {
        let mut callees = callees(std::slice::from_ref(statement)).into_iter();
        callees.any(|callee| self.functions[callee].changes_nested)
    }

    /// An entry of `vox repl` shares with the others each variable that it makes, names or releases.
    fn share_lasting_variables(&mut self, program: &Program) {
        let Some(entry) = &program.entry else {
            return;
        };
        let named = global_uses(program, [&program.main].into_iter());
        for lasting in &entry.variables {
            let index = lasting.global as usize;
            self.globals[index].shared |=
                named[index].shared || !lasting.is_restored || !lasting.is_kept;
        }
    }

    fn prints_much(&self, main: &Function) -> bool {
        let mut count = 0;
        let mut much = self
            .reached
            .iter()
            .any(|&function| self.function(function).prints);
        walk::statements(&main.body, &mut |statement| {
            if let StatementKind::Print { parts, .. } = &statement.kind {
                count += 1;
                much |= parts.iter().any(|part| matches!(part, Part::Hole(..)));
            }
            much = much || walk::loop_body(statement).is_some_and(|body| own_effects(body).prints);
        });
        much || count > FEW_PRINTS
    }

    fn find_budgeted_functions(&mut self, program: &Program, calls: &CallGraph<usize>) {
        let chatters =
            |index: &usize| self.functions[*index].prints && self.functions[*index].recurses;
        let mut roots: Vec<usize> = (0..self.functions.len()).filter(chatters).collect();
        for function in program.functions.iter().chain([&program.main]) {
            self.calls_in_printing_loops(&function.body, &mut roots);
        }
        let can_be_budgeted = |index: usize| {
            let effects = self.functions[index];
            let is_import = || {
                program
                    .imports
                    .iter()
                    .any(|import| import.function.0 as usize == index)
            };
            (effects.prints || !effects.recurses) && !is_import()
        };
        for index in reach(roots, calls, can_be_budgeted) {
            self.functions[index].is_budgeted = true;
        }
    }

    fn calls_in_printing_loops(&self, block: &[Statement], found: &mut Vec<usize>) {
        for statement in block {
            let alone = std::slice::from_ref(statement);
            if walk::loop_body(statement).is_none() {
                walk::blocks(statement, &mut |inner| {
                    self.calls_in_printing_loops(inner, found)
                });
            } else if self.effects(alone).prints {
                found.extend(callees(alone));
            }
        }
    }
}

fn needs_threads(expression: &Expression) -> bool {
    match expression.kind {
        ExpressionKind::Routine { routine, .. } => routine == routine!("new channel"),
        ref other => matches!(other, ExpressionKind::ThreadEntry(_)),
    }
}

fn callees(block: &[Statement]) -> Vec<usize> {
    let mut found = Vec::new();
    walk::expressions(block, &mut |expression| {
        found.extend(walk::function_run(expression).map(|it| it.0 as usize));
    });
    found
}

/// The functions that calls lead to from the roots, through those that `admit` lets in.
fn reach(roots: Vec<usize>, calls: &CallGraph<usize>, admit: impl Fn(usize) -> bool) -> Vec<usize> {
    let roots = roots.into_iter().filter(|&root| admit(root));
    let part = CallGraph::new(calls.order().len(), roots, |index, found| {
        found.extend(calls.callees(index).iter().filter(|&&callee| admit(callee)))
    });
    let mut reached = part.order().to_vec();
    reached.sort_unstable();
    reached
}

/// Many globals share each bit, which errs on the safe side.
pub fn global_bit(variable: VariableId) -> u128 {
    match variable {
        VariableId::Global(index) => 1 << (index % u128::BITS),
        VariableId::Local(_) => 0,
    }
}

/// Whether the statement itself changes a collection that lies in another.
pub fn changes_nested(statement: &Statement) -> bool {
    use StatementKind::*;
    let mut lends_item =
        matches!(&statement.kind, Each { collection, .. } if lent(collection).is_some());
    walk::expressions_of(statement, &mut |it| {
        lends_item |= lent(it).is_some_and(is_nested)
    });
    match &statement.kind {
        _ if lends_item => true,
        Fill { buffer: target, .. }
        | SetByte { buffer: target, .. }
        | Append { list: target, .. }
        | SetElement { list: target, .. }
        | SetKey { map: target, .. } => is_nested(target),
        Evaluate(Expression {
            kind: ExpressionKind::Routine { routine, arguments },
            ..
        }) => routine
            .contract
            .changes
            .iter()
            .any(|index| is_nested(&arguments[index])),
        // It may take out what it replaces.
        SetInThing { value, .. } => accesses::may_change_in_place(value.ty),
        _ => false,
    }
}

fn changes_argument(expression: &Expression) -> bool {
    match expression.kind {
        ExpressionKind::Routine { routine, .. } => !routine.contract.changes.is_empty(),
        _ => lent(expression).is_some(),
    }
}

fn map_change(statement: &Statement) -> MapChange {
    let changes_map = |call: &Expression| match &call.kind {
        ExpressionKind::Routine { routine, arguments } => {
            let mut changed = routine.contract.changes.iter();
            changed.any(|index| matches!(arguments[index].ty, Type::Map | Type::Value))
        }
        _ => false,
    };
    let mut removes = false;
    walk::operands(statement, &mut |operand| {
        removes = removes || walk::holds(operand, changes_map)
    });
    match statement.kind {
        _ if removes => MapChange::Removes,
        StatementKind::SetKey { .. } => MapChange::Adds,
        StatementKind::SetInThing { .. } => MapChange::Alters,
        _ if changes_nested(statement) => MapChange::Alters,
        _ => MapChange::None,
    }
}

fn own_effects(block: &[Statement]) -> Effects {
    use StatementKind::*;
    let mut effects = Effects::default();
    walk::statements(block, &mut |statement| {
        effects.prints |= matches!(statement.kind, Print { .. });
        effects.takes_long |= walk::loop_body(statement).is_some() || passes_over_text(statement);
        effects.touches_flag = effects.touches_flag
            || matches!(statement.kind, OnError(_))
            || fallible::statement_can_fail(statement);
        effects.may_mutate |= matches!(
            statement.kind,
            Fill { .. }
                | Append { .. }
                | SetElement { .. }
                | SetKey { .. }
                | SetInThing { .. }
                | SetByte { .. }
        );
        walk::operands(statement, &mut |operand| {
            effects.may_mutate = effects.may_mutate || walk::holds(operand, changes_argument);
        });
        effects.map_change = effects.map_change.max(map_change(statement));
        walk::targets(statement, &mut |variable| {
            effects.may_mutate |= matches!(variable, VariableId::Global(_));
        });
    });
    effects
}

fn summarise(program: &Program, calls: &CallGraph<usize>) -> Vec<Effects> {
    let with_recursion = |(index, function): (usize, &Function)| {
        let mut own = own_effects(&function.body);
        own.may_mutate |= function.locals.iter().any(|it| it.is_changeable);
        walk::statements(&function.body, &mut |statement| {
            own.changes_nested |= changes_nested(statement);
            own.reports =
                own.reports || function.is_standard && reports::statement_is_reported(statement);
            walk::targets(statement, &mut |variable| {
                own.globals |= global_bit(variable)
            });
            accesses::each(statement, &mut |access| {
                own.globals |= global_bit(access.place.variable)
            });
        });
        let recurses = calls.is_recursive(index);
        Effects {
            recurses,
            takes_long: own.takes_long || recurses,
            ..own
        }
    };
    let functions = program.functions.iter().enumerate();
    let mut all: Vec<_> = functions.map(with_recursion).collect();
    for import in &program.imports {
        all[import.function.0 as usize] = Effects::UNKNOWN;
    }
    // Each member of a cycle is the callee of another, so this takes in their own effects too.
    for component in calls.components() {
        let callees = component.iter().flat_map(|&index| calls.callees(index));
        let called = callees.fold(Effects::default(), |sum, &callee| sum.with(all[callee]));
        for &index in component {
            let (function, effects) = (&program.functions[index], &mut all[index]);
            *effects = effects.with(called);
            if function.is_standard
                && effects.touches_flag
                && !called.touches_flag
                && containment::contains_failures(&function.body, &function.locals)
            {
                (effects.is_contained, effects.touches_flag, effects.reports) =
                    (true, false, false);
            }
        }
    }
    all
}

fn global_uses<'tree>(
    program: &Program,
    functions: impl Iterator<Item = &'tree Function>,
) -> Vec<GlobalUse> {
    let mut uses = vec![GlobalUse::default(); program.globals.len()];
    for function in functions {
        walk::statements(&function.body, &mut |statement| {
            walk::targets(statement, &mut |variable| {
                if let VariableId::Global(index) = variable {
                    uses[index as usize] = GlobalUse {
                        shared: true,
                        set_by_function: true,
                    };
                }
            });
        });
        walk::expressions(&function.body, &mut |expression| {
            if let ExpressionKind::Read(place) = &expression.kind
                && let VariableId::Global(index) = place.variable
            {
                uses[index as usize].shared = true;
            }
        });
    }
    uses
}
