//! Lowers the whole runtime as the compiler is built, into the module that `link` reads from.

use super::unit::Unit;
use crate::abi::ASSEMBLY;
use crate::check::tree::ExpressionKind;
use crate::check::walk;
use crate::ir::{self, FunctionId, Global, Id};
use crate::lower::function::body::{Body, Origin};
use crate::runtime;

pub fn lower_routines(unit: &mut Unit) {
    number_symbols(unit);
    let trees = unit.routine_trees;
    for (index, tree) in trees.iter().enumerate() {
        walk::expressions(&tree.body, &mut |expression| {
            if let ExpressionKind::Uses(query) = expression.kind {
                unit.note_question(query, FunctionId::new(index));
            }
        });
    }
    for (routine, tree) in runtime::interface().routines.iter().zip(trees) {
        let id = unit.routine(routine);
        unit.module.functions[id].span = tree.span;
        let mut body = Body::new(unit, id, tree, Origin::Routine);
        // This stays with its code, wherever that is inlined.
        body.use_feature(routine);
        unit.module.functions[id] = body.lower();
    }
}

/// Makes the symbols in the order that `link` expects.
fn number_symbols(unit: &mut Unit) {
    let interface = runtime::interface();
    for query in 0..interface.query_count() {
        let (name, ty) = (format!("query {query}"), ir::Type::Word);
        unit.module.globals.push(Global { name, ty });
    }
    interface
        .states
        .iter()
        .for_each(|state| _ = unit.state(state));
    interface.areas.iter().for_each(|area| _ = unit.area(area));
    interface
        .routines
        .iter()
        .for_each(|routine| _ = unit.routine(routine));
    ASSEMBLY
        .iter()
        .for_each(|routine| _ = unit.assembly(routine));
}
