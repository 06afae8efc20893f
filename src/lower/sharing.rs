//! Which variables are only ever looked through.
//!
//! A collection taken out of another is a copy, and so is a thing that is passed. If the variable
//! that receives it never changes it and never hands it on, nobody can tell whether it was copied,
//! so it is not.

use crate::check::tree::{
    Expression, ExpressionKind, Function, FunctionId, Program, Statement, StatementKind, Type,
    VariableId,
};
use crate::check::walk;

pub struct Sharing {
    /// For every variable: globals, then each function's locals, then those of the top level.
    written_through: Vec<bool>,
    first_local: Vec<usize>,
}

/// What the place where an expression stands does with a collection.
#[derive(Clone, Copy)]
enum Use {
    Looks,
    Keeps,
    /// Changes it, or something inside it.
    Changes,
    /// Whatever this parameter does.
    Passes(usize),
}

struct Scan<'sharing> {
    sharing: &'sharing mut Sharing,
    first_local: usize,
    /// For each parameter, the variables that are passed to it.
    passed: &'sharing mut [Vec<usize>],
}

impl Sharing {
    pub fn new(program: &Program) -> Self {
        let bodies = || program.functions.iter().chain([&program.main]);
        let mut count = program.globals.len();
        let mut place = |function: &Function| {
            count += function.locals.len();
            count - function.locals.len()
        };
        let first_local = bodies().map(&mut place).collect();
        let mut sharing = Sharing {
            written_through: vec![false; count],
            first_local,
        };

        let mut passed = vec![Vec::new(); count];
        for (index, function) in bodies().enumerate() {
            let first_local = sharing.first_local[index];
            let mut scan = Scan {
                sharing: &mut sharing,
                first_local,
                passed: &mut passed,
            };
            walk::statements(&function.body, &mut |statement| scan.statement(statement));
        }
        for import in &program.imports {
            let first = sharing.first_local[import.function.0 as usize];
            let parameters = program.functions[import.function.0 as usize].parameters;
            sharing.written_through[first..first + parameters].fill(true);
        }
        let mut pending: Vec<_> = (0..count).filter(|&v| sharing.written_through[v]).collect();
        while let Some(parameter) = pending.pop() {
            for &argument in &passed[parameter] {
                if !std::mem::replace(&mut sharing.written_through[argument], true) {
                    pending.push(argument);
                }
            }
        }
        sharing
    }

    /// `function` is `None` for the top level.
    pub fn only_looks(&self, function: Option<FunctionId>, variable: VariableId) -> bool {
        let owner = function.map_or(self.first_local.len() - 1, |function| function.0 as usize);
        !self.written_through[position(variable, self.first_local[owner])]
    }
}

fn position(variable: VariableId, first_local: usize) -> usize {
    match variable {
        VariableId::Global(index) => index as usize,
        VariableId::Local(index) => first_local + index as usize,
    }
}

impl Scan<'_> {
    fn statement(&mut self, statement: &Statement) {
        use StatementKind::*;
        let special = match &statement.kind {
            Declare { value, .. } | Assign { value, .. } | Return(Some(value)) => {
                Some((value, Use::Keeps))
            }
            Fill { buffer: target, .. }
            | SetByte { buffer: target, .. }
            | Append { list: target, .. }
            | SetElement { list: target, .. }
            | SetKey { map: target, .. } => Some((target, Use::Changes)),
            _ => None,
        };
        walk::operands(statement, &mut |operand| {
            let used = special.filter(|(special, _)| std::ptr::eq(*special, operand));
            self.expression(operand, used.map_or(Use::Looks, |(_, used)| used));
        });
    }

    fn expression(&mut self, expression: &Expression, used: Use) {
        let inner = match &expression.kind {
            // A whole thing is copied by whoever needs to.
            ExpressionKind::Read(_) if matches!(expression.ty, Type::Thing(_)) => return,
            ExpressionKind::Read(place) => {
                let variable = position(place.variable, self.first_local);
                let changeable = [Type::List, Type::Map, Type::Buffer, Type::Value];
                match used {
                    _ if !changeable.contains(&expression.ty) => {}
                    Use::Looks => {}
                    Use::Keeps | Use::Changes => self.sharing.written_through[variable] = true,
                    Use::Passes(parameter) => self.passed[parameter].push(variable),
                }
                return;
            }
            ExpressionKind::Call {
                function,
                arguments,
            } => {
                let first = self.sharing.first_local[function.0 as usize];
                for (index, argument) in arguments.iter().enumerate() {
                    self.expression(argument, Use::Passes(first + index));
                }
                return;
            }
            ExpressionKind::Convert(_) if expression.ty == Type::Text => Use::Looks,
            ExpressionKind::Convert(_) => used,
            ExpressionKind::Choose { .. } => Use::Keeps,
            ExpressionKind::Routine { .. } if expression.ty == Type::Void => Use::Changes,
            _ if matches!(used, Use::Changes) => used,
            _ => Use::Looks,
        };
        walk::children(expression, &mut |child| self.expression(child, inner));
    }
}
