//! What is done, through each variable, to the collections that it holds.
//!
//! A collection taken out of another is a copy, and so is a thing that is assigned or passed. If
//! the variable that receives it never changes it in place and never hands it on, nobody can tell
//! whether it was copied, so it is not.
//!
//! A thing can also be moved or lent in place of a copy, since nothing but the thing reaches its
//! fields. That is untrue once a field has been passed to a function that keeps it, so this finds
//! those things too.

use crate::check::tree::{
    Expression, ExpressionKind, Function, FunctionId, Place, Program, Statement, StatementKind,
    Type, VariableId,
};
use crate::check::walk;

pub struct Usages {
    /// For every variable: globals, then each function's locals, then those of the top level.
    usage: Vec<Usage>,
    first_local: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// A sentence sets the variable, or a field of it.
    pub is_set: bool,
    /// What it holds may be changed in place, or get a name that outlives the call.
    pub escapes: bool,
    /// What it holds, or a field of that, may get a name that outlives the call.
    pub is_kept: bool,
}

impl Usage {
    pub fn only_looks(self) -> bool {
        !self.escapes
    }

    /// Whether a parameter of this type is given the caller's reference. Any other borrows.
    pub fn takes_over(self, ty: Type) -> bool {
        matches!(ty, Type::Thing(_)) && (self.is_set || !self.only_looks())
    }
}

/// What the place where an expression stands does with a collection.
#[derive(Clone, Copy)]
enum Use {
    Looks,
    Keeps,
    /// Changes it, or something inside it.
    Changes,
    /// Whatever this variable does.
    Names(usize),
    /// Whatever this parameter does. Unlike a variable, it may change a field in place.
    Passes(usize),
}

struct Scan<'usages> {
    usages: &'usages mut Usages,
    first_local: usize,
    is_top_level: bool,
    /// For each variable, the variables whose collections it is given.
    sources: &'usages mut [Vec<usize>],
}

impl Usages {
    pub fn new(program: &Program) -> Self {
        let bodies = || program.functions.iter().chain([&program.main]);
        let mut count = program.globals.len();
        let mut place = |function: &Function| {
            count += function.locals.len();
            count - function.locals.len()
        };
        let first_local = bodies().map(&mut place).collect();
        let mut usages = Usages {
            usage: vec![Usage::default(); count],
            first_local,
        };

        let mut sources = vec![Vec::new(); count];
        for (index, function) in bodies().enumerate() {
            let mut scan = Scan {
                first_local: usages.first_local[index],
                is_top_level: index == program.functions.len(),
                usages: &mut usages,
                sources: &mut sources,
            };
            walk::statements(&function.body, &mut |statement| scan.statement(statement));
        }
        for import in &program.imports {
            let first = usages.first_local[import.function.0 as usize];
            let parameters = program.functions[import.function.0 as usize].parameters;
            for usage in &mut usages.usage[first..first + parameters] {
                (usage.escapes, usage.is_kept) = (true, true);
            }
        }
        usages.spread(&sources, |usage| &mut usage.escapes);
        usages.spread(&sources, |usage| &mut usage.is_kept);
        usages
    }

    /// What befalls a collection through a variable befalls it through all that variable's sources.
    fn spread(&mut self, sources: &[Vec<usize>], fact: fn(&mut Usage) -> &mut bool) {
        let variables = 0..self.usage.len();
        let mut pending: Vec<_> = variables.filter(|&at| *fact(&mut self.usage[at])).collect();
        while let Some(variable) = pending.pop() {
            for &source in &sources[variable] {
                if !std::mem::replace(fact(&mut self.usage[source]), true) {
                    pending.push(source);
                }
            }
        }
    }

    /// `function` is `None` for the top level.
    pub fn usage(&self, function: Option<FunctionId>, variable: VariableId) -> Usage {
        let owner = function.map_or(self.first_local.len() - 1, |function| function.0 as usize);
        self.usage[position(variable, self.first_local[owner])]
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
        walk::targets(statement, &mut |variable| {
            self.usages.usage[position(variable, self.first_local)].is_set = true;
        });
        let special = match &statement.kind {
            Declare { variable, value } => Some((value, self.naming(*variable))),
            Assign { place, value } if place.fields.is_empty() => {
                Some((value, self.naming(place.variable)))
            }
            Return(Some(value)) => Some((value, Use::Keeps)),
            Fill { buffer: target, .. }
            | SetByte { buffer: target, .. }
            | Append { list: target, .. }
            | SetElement { list: target, .. }
            | SetKey { map: target, .. }
            | SetInThing { thing: target, .. } => Some((target, Use::Changes)),
            _ => None,
        };
        walk::operands(statement, &mut |operand| {
            let used = special.filter(|(special, _)| std::ptr::eq(*special, operand));
            self.expression(operand, used.map_or(Use::Looks, |(_, used)| used));
        });
    }

    fn naming(&self, variable: VariableId) -> Use {
        match variable {
            VariableId::Global(_) if !self.is_top_level => Use::Keeps,
            _ => Use::Names(position(variable, self.first_local)),
        }
    }

    fn expression(&mut self, expression: &Expression, used: Use) {
        let inner = match (&expression.kind, expression.ty) {
            (
                ExpressionKind::Call {
                    function,
                    arguments,
                },
                _,
            ) => {
                let first = self.usages.first_local[function.0 as usize];
                for (index, argument) in arguments.iter().enumerate() {
                    self.expression(argument, Use::Passes(first + index));
                }
                return;
            }
            (ExpressionKind::Routine { routine, arguments }, _) => {
                for (index, argument) in arguments.iter().enumerate() {
                    if routine.contract.keeps.contains(index) {
                        self.expression(argument, Use::Keeps);
                    }
                    let changes = routine.contract.changes.contains(index);
                    self.expression(argument, if changes { Use::Changes } else { Use::Looks });
                }
                return;
            }
            // A whole thing is copied by whoever needs to.
            (ExpressionKind::Read(_), Type::Thing(_)) => return,
            (_, ty) if !may_change_in_place(ty) => Use::Looks,
            (ExpressionKind::Read(place), _) => return self.read(place, used),
            (ExpressionKind::Convert(_), _) => used,
            (ExpressionKind::Choose { .. }, _) => Use::Keeps,
            _ if matches!(used, Use::Changes) => used,
            _ => Use::Looks,
        };
        walk::children(expression, &mut |child| self.expression(child, inner));
    }

    fn read(&mut self, place: &Place, used: Use) {
        let variable = position(place.variable, self.first_local);
        match used {
            Use::Looks => {}
            // A field that gets a name of its own is copied.
            Use::Keeps | Use::Names(_) if !place.fields.is_empty() => {}
            Use::Keeps | Use::Changes => {
                let usage = &mut self.usages.usage[variable];
                usage.escapes = true;
                usage.is_kept |= matches!(used, Use::Keeps);
            }
            Use::Names(other) | Use::Passes(other) => self.sources[other].push(variable),
        }
    }
}

fn may_change_in_place(ty: Type) -> bool {
    matches!(
        ty,
        Type::List | Type::Map | Type::Buffer | Type::Value | Type::Thing(_)
    )
}
