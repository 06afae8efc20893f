//! The names that only a support routine has: the runtime's definitions, intrinsics and fields.

use super::call_of;
use crate::abi::{Definition, Feature, Field, Intrinsic};
use crate::check::infer::{Checker, Mode};
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::typed::{Destination, Typed};
use crate::check::wording::{code, counted};
use crate::diagnostic::Diagnostic;
use crate::runtime;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl Checker<'_> {
    pub fn support_name(
        &mut self,
        name: &Name,
        arguments: &[ast::Expression],
        span: Span,
    ) -> Option<Typed> {
        if let Some(kind) = self.question(name, arguments) {
            let ty = if let ExpressionKind::Uses(_) = kind {
                Type::Boolean
            } else {
                Type::Number
            };
            return Some(Typed::plain(kind.of(ty), span));
        }
        let Some(definition) = runtime::interface().definition(&name.text) else {
            let (intrinsic, signature) = Intrinsic::named(&name.text)?;
            let parameters = signature.parameters;
            let arguments = self.support_arguments(name, parameters, signature.optional, arguments);
            let kind = ExpressionKind::Intrinsic {
                intrinsic,
                arguments,
            };
            return Some(Typed::plain(kind.of(signature.result), span));
        };
        let kind = match definition {
            Definition::Routine(routine) => {
                let arguments = self.support_arguments(name, routine.parameters, 0, arguments);
                return Some(Typed::plain(call_of(routine, arguments), span));
            }
            _ if !arguments.is_empty() => return None,
            Definition::Constant(number) => ExpressionKind::Number(number),
            Definition::MachineConstant(constant) => ExpressionKind::MachineConstant(constant),
            Definition::State(state) => ExpressionKind::State(state),
            Definition::Area(area) => ExpressionKind::Area(area),
        };
        Some(Typed::plain(kind.of(Type::Number), span))
    }

    /// A question that is answered as the routine is linked.
    fn question(&mut self, name: &Name, arguments: &[ast::Expression]) -> Option<ExpressionKind> {
        let uses = |feature: Feature| Some(ExpressionKind::Uses(feature.into()));
        let subject = match arguments {
            [
                ast::Expression {
                    kind: ast::ExpressionKind::Text(bytes),
                    ..
                },
            ] => String::from_utf8_lossy(bytes),
            _ => "".into(),
        };
        let interface = runtime::interface();
        let (found, noun) = match &*name.text {
            "the heap is checked" => return uses(Feature::CheckedHeap),
            "output is joined" => return uses(Feature::JoinedOutput),
            "libraries are linked" => return uses(Feature::Libraries),
            "the program uses" => (
                interface.query(&subject).map(ExpressionKind::Uses),
                "feature or routine",
            ),
            "routine address" => (
                interface
                    .routine(&subject)
                    .map(ExpressionKind::RoutineAddress),
                "routine",
            ),
            _ => return None,
        };
        found.or_else(|| {
            let message = format!("there is no {noun} called {}", code(&subject));
            self.report(Diagnostic::error(name.span, message));
            uses(Feature::Libraries)
        })
    }

    /// A parameter of type `Void` takes any argument.
    fn support_arguments(
        &mut self,
        name: &Name,
        parameters: &[Type],
        optional: usize,
        sources: &[ast::Expression],
    ) -> Vec<Expression> {
        if !(parameters.len() - optional..=parameters.len()).contains(&sources.len()) {
            let (quoted, wanted) = (code(&name.text), counted(parameters.len(), "argument"));
            let message = format!("{quoted} takes {wanted}, but is given {}", sources.len());
            self.report(Diagnostic::error(name.span, message));
        }
        let argument = |(source, &ty)| match (self.value(source), ty) {
            (value, Type::Void) => value.tree,
            (value, _) => self.convert(value, ty, Destination::Operand("this argument")),
        };
        sources.iter().zip(parameters).map(argument).collect()
    }

    /// The word of a block that `owner's name` stands for.
    pub fn block_field(&self, owner: &Typed, name: &Name) -> Option<Field> {
        use Type::{Buffer, File, List, Map, Number, Text, Timer};
        let is_block = matches!(
            owner.ty(),
            Number | Text | Buffer | List | Map | File | Timer
        );
        (self.mode == Mode::Support && is_block).then(|| Field::named(&name.text))?
    }
}
