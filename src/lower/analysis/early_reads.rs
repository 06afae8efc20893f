//! Finds the variables that are not set on every path to a read. Only they need their empty value
//! made when their function starts.

use rustc_hash::FxHashSet;

use super::failures::Failures;
use super::summary::GlobalUse;
use crate::check::fallible::holds_cast;
use crate::check::tree::{
    Expression, ExpressionKind, Function, Statement, StatementKind, VariableId,
};
use crate::check::walk;

/// `globals` is empty except for the top level, which starts them all.
pub fn find(function: &Function, globals: &[GlobalUse], failures: &Failures) -> Vec<VariableId> {
    let mut flow = Flow {
        failures,
        globals,
        set: (0..function.parameters as u32)
            .map(VariableId::Local)
            .collect(),
        log: Vec::new(),
        found: Vec::new(),
        depth: 0,
        has_called: false,
    };
    flow.block(&function.body);
    flow.found
}

struct Flow<'summary> {
    failures: &'summary Failures,
    globals: &'summary [GlobalUse],
    set: FxHashSet<VariableId>,
    /// Those in `set` that a sentence put there, in order.
    log: Vec<VariableId>,
    found: Vec<VariableId>,
    /// How many blocks that may not run are open.
    depth: usize,
    has_called: bool,
}

impl Flow<'_> {
    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    /// Goes through a block that may not run, and gives what it sets.
    fn optional(
        &mut self,
        first: Option<VariableId>,
        block: &[Statement],
    ) -> FxHashSet<VariableId> {
        let before = self.log.len();
        self.depth += 1;
        first.into_iter().for_each(|id| self.assign(id));
        self.block(block);
        self.depth -= 1;
        let added = self.log.drain(before..);
        added.filter(|id| self.set.remove(id)).collect()
    }

    fn statement(&mut self, statement: &Statement) {
        walk::operands(statement, &mut |operand| {
            walk::subtree(operand, &mut |e| self.expression(e))
        });
        match &statement.kind {
            StatementKind::Declare { variable, .. } => self.assign(*variable),
            StatementKind::Assign { place, value } => {
                if !place.fields.is_empty()
                    || holds_cast(value)
                    || self.failures.may_halt(statement)
                {
                    self.read(place.variable);
                }
                self.assign(place.variable);
            }
            StatementKind::Range { variable, body, .. } => {
                self.assign(*variable);
                self.optional(None, body);
            }
            StatementKind::Each { variable, body, .. } => {
                self.optional(Some(*variable), body);
            }
            StatementKind::If {
                branches,
                otherwise,
            } => {
                let mut everywhere = self.optional(None, otherwise);
                for branch in branches {
                    let here = self.optional(None, &branch.body);
                    everywhere.retain(|id| here.contains(id));
                }
                everywhere.into_iter().for_each(|id| self.assign(id));
            }
            _ => walk::blocks(statement, &mut |block| drop(self.optional(None, block))),
        }
    }

    fn expression(&mut self, expression: &Expression) {
        match &expression.kind {
            ExpressionKind::Read(place) => self.read(place.variable),
            _ if !self.has_called && walk::function_run(expression).is_some() => {
                // From here on, a function may read whatever it shares.
                self.has_called = true;
                let shared = (0..).zip(self.globals).filter(|(_, used)| used.shared);
                shared.for_each(|(index, _)| self.read(VariableId::Global(index)));
            }
            _ => {}
        }
    }

    fn read(&mut self, id: VariableId) {
        let is_ours = matches!(id, VariableId::Local(_)) || !self.globals.is_empty();
        // It is not logged, because it is now set from the start.
        if is_ours && self.set.insert(id) {
            self.found.push(id);
        }
    }

    fn assign(&mut self, id: VariableId) {
        // A later call may lie outside the block that sets a shared variable.
        let used = |index: u32| self.globals.get(index as usize);
        if self.depth > 0
            && matches!(id, VariableId::Global(index) if used(index).is_some_and(|used| used.shared))
        {
            self.read(id);
        }
        if self.set.insert(id) {
            self.log.push(id);
        }
    }
}
