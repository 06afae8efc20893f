//! A routine that only returns a short formula is lowered where another routine calls it.
//!
//! The optimiser would inline it anyway. Doing so here saves it a third of the functions of a small
//! program, and settles a formula about the program's features before what it guards is lowered.

use crate::check::tree::{Expression, Function, Statement, StatementKind};
use crate::check::walk;
use crate::ir::Value;
use crate::lower::function::body::{Body, Origin};
use crate::lower::function::builder::Words;
use crate::lower::module::unit::routine_tree;
use crate::runtime;

const MOST_TERMS: usize = 8;

impl Body<'_, '_> {
    /// The routine's result, if it is a formula.
    pub fn formula(&mut self, name: &'static str, arguments: &[Value]) -> Option<Words> {
        if !self.is_routine() || runtime::can_fail(name) {
            return None;
        }
        let routine = routine_tree(name);
        let formula =
            formula_of(routine).filter(|formula| !self.unit.shapes.is_counted(formula.ty))?;
        self.unit.use_feature(name);
        let (slots, code) = (self.code.slots.len(), self.code.take());
        let origin = Origin::Routine { can_fail: false };
        let mut inner = Body::continuing(self.unit, self.id, routine, origin, code);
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
