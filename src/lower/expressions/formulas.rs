//! A routine that only returns a short formula is lowered where another routine calls it.
//!
//! The optimiser would inline it anyway. Doing so here saves that work in every compile, and lets
//! linking settle a formula about the program's features before it follows what that guards.

use crate::abi::Routine;
use crate::check::tree::{Expression, Function, Statement, StatementKind};
use crate::check::walk;
use crate::ir::Value;
use crate::lower::function::body::{Body, Origin};
use crate::lower::function::builder::Words;

const MOST_TERMS: usize = 8;

impl Body<'_, '_> {
    /// The routine's result, if it is a formula.
    pub fn formula(&mut self, routine: &'static Routine, arguments: &[Value]) -> Option<Words> {
        let tree = self
            .unit
            .routine_trees
            .get(routine.id)
            .filter(|_| !routine.contract.can_fail())?;
        let formula =
            formula_of(tree).filter(|formula| !self.unit.shapes.is_counted(formula.ty))?;
        self.use_feature(routine);
        let (slots, code) = (self.code.slots.count(), self.code.take());
        let origin = Origin::Routine;
        let mut inner = Body::continuing(self.unit, self.id, tree, origin, code);
        inner.receive_parameters(arguments);
        let result = inner.expression(formula).words;
        self.code = inner.code;
        self.code.slots.truncate(slots);
        Some(result)
    }
}

fn formula_of(routine: &Function) -> Option<&Expression> {
    let [
        Statement {
            kind: StatementKind::Return(Some(formula)),
            ..
        },
    ] = &routine.body[..]
    else {
        return None;
    };
    let mut terms = 0;
    walk::subtree(formula, &mut |_| terms += 1);
    (terms <= MOST_TERMS).then_some(formula)
}
