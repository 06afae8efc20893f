//! Which variables' collections may have a second name, through which a change could be seen.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Frame;
use super::changes::{calls, changed_place};
use crate::check::tree::{
    Expression, ExpressionKind, Function, FunctionId, StatementKind, Type, VariableId,
};
use crate::check::walk;

/// A parameter of a function.
type Parameter = (FunctionId, usize);

/// What each function does with its parameters, worked out when first asked for.
pub struct Callees<'a> {
    functions: &'a [Function],
    uses: FxHashMap<FunctionId, Vec<ParameterUse>>,
}

#[derive(Clone, Copy, Default)]
struct ParameterUse {
    is_changed: bool,
    /// For anything but changing it.
    is_read: bool,
    is_aliased: bool,
}

impl<'a> Callees<'a> {
    pub fn new(functions: &'a [Function]) -> Self {
        Self {
            functions,
            uses: FxHashMap::default(),
        }
    }

    /// Whether passing a collection here is a change to it, and no read.
    pub fn only_changes(&mut self, function: FunctionId, parameter: usize) -> bool {
        let is_shared = is_shared(self.functions[function.0 as usize].locals[parameter].ty);
        is_shared && {
            let used = self.use_of((function, parameter));
            used.is_changed && !used.is_read
        }
    }

    fn use_of(&mut self, (id, parameter): Parameter) -> ParameterUse {
        let function = &self.functions[id.0 as usize];
        self.uses
            .entry(id)
            .or_insert_with(|| parameter_uses(function))[parameter]
    }
}

fn parameter_uses(function: &Function) -> Vec<ParameterUse> {
    let frame = Frame {
        function,
        globals: None,
    };
    // A library's function has no body here, and may do anything.
    let is_aliased = function.body.is_empty();
    let mut uses = vec![
        ParameterUse {
            is_aliased,
            ..ParameterUse::default()
        };
        function.locals.len()
    ];
    walk::statements(&function.body, &mut |statement| {
        let changed = changed_place(statement)
            .filter(|_| !calls(statement))
            .map(|place| place.variable);
        walk::expressions_of(statement, &mut |expression| {
            if let ExpressionKind::Read(place) = &expression.kind
                && let Some(index) = frame.index(place.variable)
            {
                match changed == Some(place.variable) {
                    true => uses[index].is_changed = true,
                    false => uses[index].is_read = true,
                }
            }
        });
    });
    sharings(frame, &mut |variable, _| uses[variable].is_aliased = true);
    uses
}

/// The frame's variables, by index, whose collections may also be reached in some other way.
pub fn aliased(frame: Frame, callees: &mut Callees) -> FxHashSet<usize> {
    let parameters =
        (0..frame.function.parameters).filter(|&index| is_shared(frame.variables()[index].ty));
    let mut aliased: FxHashSet<_> = parameters.collect();
    sharings(frame, &mut |variable, parameter| {
        if parameter.is_none_or(|it| callees.use_of(it).is_aliased) {
            aliased.insert(variable);
        }
    });
    aliased
}

/// Whether passing it shares it.
fn is_shared(ty: Type) -> bool {
    ty.may_hold_collection() || ty == Type::Buffer
}

/// Visits each variable whose collection is given a second name, with the parameter if that is one.
fn sharings(frame: Frame, visit: &mut impl FnMut(usize, Option<Parameter>)) {
    let mut visit = |variable: VariableId, parameter| {
        frame.index(variable).map(|index| visit(index, parameter))
    };
    walk::statements(&frame.function.body, &mut |statement| {
        let (target, value) = match &statement.kind {
            StatementKind::Declare { variable, value } => (Some(*variable), Some(value)),
            StatementKind::Assign { place, value } if place.fields.is_empty() => {
                (Some(place.variable), Some(value))
            }
            StatementKind::Return(value) => (None, value.as_ref()),
            _ => (None, None),
        };
        if let Some(value) = value
            .map(Expression::unconverted)
            .filter(|it| it.ty.may_hold_collection())
        {
            use ExpressionKind::{Call, Choose, OrElse, Read, Routine};
            let source = match &value.kind {
                Read(place) if place.fields.is_empty() => Some(place.variable),
                _ => None,
            };
            if source.is_some()
                || matches!(
                    value.kind,
                    Call { .. } | Routine { .. } | Choose { .. } | OrElse { .. }
                )
            {
                for variable in source.into_iter().chain(target) {
                    visit(variable, None);
                }
            }
        }
        walk::expressions_of(statement, &mut |expression| {
            let ExpressionKind::Call {
                function,
                arguments,
            } = &expression.kind
            else {
                return;
            };
            for (index, argument) in arguments.iter().map(Expression::unconverted).enumerate() {
                if let ExpressionKind::Read(place) = &argument.kind
                    && is_shared(argument.ty)
                {
                    visit(place.variable, Some((*function, index)));
                }
            }
        });
    });
}
