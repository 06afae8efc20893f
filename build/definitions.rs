//! Parses the runtime's files, and gathers what they define into its interface.

use std::collections::BTreeMap;

use crate::abi::{
    Area, Constant, Interface, Intrinsic, MachineConstant, Parameters, Routine, State, Type,
};
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};
use crate::syntax::ast::{self, ExpressionKind, Initial, Item, StatementKind, TypeKind};
use crate::{check, clauses, machines, require_none, runtime, syntax};

pub struct RoutineSource {
    pub source: ast::Function,
    /// The parameters whose references it takes over.
    pub consumes: Parameters,
}

enum Defined {
    Routine(Box<ast::Function>),
    Constant(i64),
    MachineConstant(MachineConstant),
    State,
    Area(u32),
}

/// The routines' sources are in the order of the interface.
pub fn gather(sources: &Sources) -> Result<(Interface, Vec<RoutineSource>), Vec<Diagnostic>> {
    let (mut routines, mut texts) = (Vec::new(), Vec::new());
    let (mut states, mut areas, mut constants) = (Vec::new(), Vec::new(), Vec::new());
    let (mut machine_constants, mut errors) = (Vec::new(), Vec::new());
    for (name, defined) in parse(sources)? {
        let (name, offset) = (&*name.leak(), 0);
        match defined {
            Defined::Constant(value) => constants.push(Constant { name, value }),
            Defined::MachineConstant(constant) => machine_constants.push(constant),
            Defined::State => states.push(State {
                name,
                id: states.len(),
                offset,
            }),
            Defined::Area(size) => areas.push(Area {
                name,
                id: areas.len(),
                size,
                offset,
            }),
            Defined::Routine(source) => {
                let (parameters, result) = check::support_signature(&source, sources);
                let (contract, consumes) = clauses::read(&source, &mut errors);
                let (id, parameters) = (routines.len(), &*parameters.leak());
                routines.push(Routine {
                    name,
                    id,
                    parameters,
                    result,
                    contract,
                });
                texts.push(RoutineSource {
                    source: *source,
                    consumes,
                });
            }
        }
    }
    require_none(errors)?;
    let interface = Interface {
        context_size: lay_out_context(&mut states, &mut areas),
        routines: routines.leak(),
        states: states.leak(),
        areas: areas.leak(),
        constants: constants.leak(),
        machine_constants: machine_constants.leak(),
    };
    Ok((interface, texts))
}

/// Small members come first, where their offsets are short. Gives the size of them all.
fn lay_out_context(states: &mut [State], areas: &mut [Area]) -> u32 {
    let mut end = 0u32;
    for state in states {
        state.offset = end;
        end += 8;
    }
    let mut by_size: Vec<_> = areas.iter_mut().collect();
    by_size.sort_by_key(|area| area.size);
    for area in by_size {
        area.offset = end.next_multiple_of(16);
        end = area.offset + area.size;
    }
    end
}

fn parse(sources: &Sources) -> Result<BTreeMap<String, Defined>, Vec<Diagnostic>> {
    let (mut all, mut errors) = (BTreeMap::new(), Vec::new());
    let mut by_machine = machines::Gatherer::new();
    for file in sources.files() {
        let (items, diagnostics) = syntax::parse_runtime(file);
        errors.extend(diagnostics);
        let owner = machines::owner(file);
        for item in items {
            if let Some((machine, (name, value))) = owner.zip(constant(&item)) {
                errors.extend(by_machine.define(machine, name, value).err());
                continue;
            }
            match definition(item) {
                Ok((name, defined)) => {
                    let is_intrinsic = Intrinsic::named(&name.text).is_some();
                    if is_intrinsic || all.insert(name.text.to_string(), defined).is_some() {
                        errors.push(defined_twice(&name));
                    }
                }
                Err(span) => {
                    let message = "this is no routine, constant, state word or area";
                    errors.push(Diagnostic::error(
                        span.unwrap_or(Span::within(file.base, 0..0)),
                        message,
                    ));
                }
            }
        }
    }
    for constant in by_machine.finish(sources, &mut errors) {
        let name = constant.name;
        if all
            .insert(name.into(), Defined::MachineConstant(constant))
            .is_some()
        {
            let message = format!("'{name}' depends on the machine, but a shared file defines it");
            errors.push(Diagnostic::error(Span::default(), message));
        }
    }
    require_none(errors).map(|()| all)
}

pub fn defined_twice(name: &ast::Name) -> Diagnostic {
    Diagnostic::error(name.span, format!("'{}' is defined twice", name.text))
}

/// The name and the value, if it defines a constant.
fn constant(item: &Item) -> Option<(&ast::Name, &ast::Expression)> {
    let Item::Statement(ast::Statement {
        kind: StatementKind::Declare(declaration),
        ..
    }) = item
    else {
        return None;
    };
    match (&declaration.ty.kind, &declaration.initial) {
        (TypeKind::Number, Initial::Value(value)) => Some((&declaration.name, value)),
        _ => None,
    }
}

fn definition(item: Item) -> Result<(ast::Name, Defined), Option<Span>> {
    let statement = match item {
        Item::Function(source) => return Ok((source.name.clone(), Defined::Routine(source))),
        Item::Statement(statement) => statement,
        Item::Thing(_) | Item::Library(_) | Item::Import(_) => return Err(None),
    };
    let StatementKind::Declare(declaration) = statement.kind else {
        return Err(Some(statement.span));
    };
    let number = |value: &ast::Expression| match value.kind {
        ExpressionKind::Number(number) => Ok(number),
        _ => Err(Some(value.span)),
    };
    let defined = match (&declaration.ty.kind, &declaration.initial) {
        (TypeKind::Number, Initial::Default) => Defined::State,
        (TypeKind::Number, Initial::Value(value)) => Defined::Constant(number(value)?),
        (TypeKind::Buffer, Initial::Capacity(size)) => Defined::Area(number(size)? as u32),
        _ => return Err(Some(statement.span)),
    };
    Ok((declaration.name, defined))
}

/// Each row of the phrase table must name routines that take the arguments which it supplies.
pub fn check_phrases() -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for phrase in syntax::phrases::all() {
        for name in phrase.routines {
            let problem = match runtime::interface().routine(name) {
                None => "the runtime does not define",
                Some(routine) if routine.parameters.len() == phrase.argument_count() => continue,
                Some(_) => "takes another number of arguments",
            };
            let message = format!(
                "the phrase `{}` calls '{name}', which {problem}",
                phrase.pattern
            );
            errors.push(Diagnostic::error(Span::default(), message));
        }
    }
    errors
}

/// Whether a contract can say that a parameter of this type is changed or kept.
pub fn is_shared(ty: Type) -> bool {
    matches!(ty, Type::List | Type::Map | Type::Buffer | Type::Value)
}
