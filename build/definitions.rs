//! Parses the runtime's files, and gathers what they define into its interface.

use std::collections::BTreeMap;

use crate::abi::{
    Area, Constant, Interface, Intrinsic, MachineConstant, Parameters, Routine, State, Type,
};
use crate::diagnostic::Diagnostic;
use crate::kernels::Kernel;
use crate::source::{Sources, Span};
use crate::syntax::ast::{self, ExpressionKind, Initial, Item, StatementKind, TypeKind};
use crate::{check, clauses, machines, require_none, runtime, syntax};

pub struct RoutineSource {
    pub source: ast::Function,
    /// The parameters whose references it takes over.
    pub consumes: Parameters,
}

pub struct Definitions {
    pub interface: Interface,
    /// In the order of the interface.
    pub routines: Vec<RoutineSource>,
    /// WASI's own versions of some of those, each with its position.
    pub stand_ins: Vec<(usize, RoutineSource)>,
}

enum Defined {
    Routine(Box<ast::Function>),
    Constant(i64),
    MachineConstant(MachineConstant),
    State,
    Area(u32),
}

type ByName = BTreeMap<String, Defined>;

pub fn gather(sources: &Sources) -> Result<Definitions, Vec<Diagnostic>> {
    let (mut all, of_wasi) = parse(sources)?;
    let (mut only_wasi, mut stand_ins) = (Vec::new(), Vec::new());
    let (mut routines, mut texts) = (Vec::new(), Vec::new());
    let (mut states, mut areas, mut constants) = (Vec::new(), Vec::new(), Vec::new());
    let (mut machine_constants, mut errors) = (Vec::new(), Vec::new());
    for (name, defined) in of_wasi {
        match (all.get(&name), defined) {
            (None, defined) => {
                only_wasi.push(name.clone());
                all.insert(name, defined);
            }
            (Some(Defined::Routine(_)), Defined::Routine(source)) => stand_ins.push(*source),
            _ => {
                let message = format!("'{name}' is defined twice, and only a routine may be");
                errors.push(Diagnostic::error(Span::default(), message));
            }
        }
    }
    for (name, defined) in all {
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
    let in_context = |name: &str| !only_wasi.iter().any(|other| other == name);
    let interface = Interface {
        context_size: lay_out_context(
            states.iter_mut().filter(|it| in_context(it.name)),
            areas.iter_mut().filter(|it| in_context(it.name)).collect(),
        ),
        routines: routines.leak(),
        states: states.leak(),
        areas: areas.leak(),
        constants: constants.leak(),
        machine_constants: machine_constants.leak(),
    };
    let stand_ins = stand_ins.into_iter();
    let stand_ins = stand_ins.filter_map(|it| stand_in(it, &interface, sources, &mut errors));
    let stand_ins = stand_ins.collect();
    require_none(errors)?;
    Ok(Definitions {
        interface,
        routines: texts,
        stand_ins,
    })
}

/// Callers are checked once, so they must not be able to tell it from the routine that it stands in for.
fn stand_in(
    source: ast::Function,
    interface: &Interface,
    sources: &Sources,
    errors: &mut Vec<Diagnostic>,
) -> Option<(usize, RoutineSource)> {
    let original = interface.routine(&source.name.text)?;
    let (parameters, result) = check::support_signature(&source, sources);
    let (contract, consumes) = clauses::read(&source, errors);
    if (&*parameters, result, contract) != (original.parameters, original.result, original.contract)
    {
        let message = format!("{original:?} has another signature or contract on Linux");
        errors.push(Diagnostic::error(source.name.span, message));
    }
    Some((original.id, RoutineSource { source, consumes }))
}

/// Small members come first, where their offsets are short. Gives the size of them all. WASI has no
/// threads or libraries, and so no context.
fn lay_out_context<'a>(
    states: impl Iterator<Item = &'a mut State>,
    mut areas: Vec<&mut Area>,
) -> u32 {
    let mut end = 0u32;
    for state in states {
        state.offset = end;
        end += 8;
    }
    areas.sort_by_key(|area| area.size);
    for area in areas {
        area.offset = end.next_multiple_of(16);
        end = area.offset + area.size;
    }
    end
}

/// What `sys/wasi/` defines is kept apart from all the rest.
fn parse(sources: &Sources) -> Result<(ByName, ByName), Vec<Diagnostic>> {
    let (mut all, mut of_wasi, mut errors) = (ByName::new(), ByName::new(), Vec::new());
    let mut by_machine = machines::Gatherer::new();
    for file in sources.files() {
        let (items, diagnostics) = syntax::parse_runtime(file);
        errors.extend(diagnostics);
        let owner = machines::owner(file);
        let names = match Kernel::owning(file) {
            Some(Kernel::Wasi) => &mut of_wasi,
            Some(Kernel::Linux) | None => &mut all,
        };
        for item in items {
            if let Some((machine, (name, value))) = owner.zip(constant(&item)) {
                errors.extend(by_machine.define(machine, name, value).err());
                continue;
            }
            match definition(item) {
                Ok((name, defined)) => {
                    let is_intrinsic = Intrinsic::named(&name.text).is_some();
                    if is_intrinsic || names.insert(name.text.to_string(), defined).is_some() {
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
    require_none(errors).map(|()| (all, of_wasi))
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
