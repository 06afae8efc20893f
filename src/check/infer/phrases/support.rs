//! The names that only a support routine has: the runtime's definitions, intrinsics and fields.

use crate::check::infer::{Checker, Mode};
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::typed::{Destination, Typed};
use crate::check::wording::{code, counted};
use crate::diagnostic::Diagnostic;
use crate::runtime::{self, DefinitionKind, Field, Intrinsic};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl Checker<'_> {
    pub fn support_name(
        &mut self,
        name: &Name,
        arguments: &[ast::Expression],
        span: Span,
    ) -> Option<Typed> {
        let Some(definition) = runtime::definition(&name.text) else {
            let (intrinsic, signature) = Intrinsic::named(&name.text)?;
            let parameters = signature.parameters;
            let arguments = self.support_arguments(name, parameters, signature.optional, arguments);
            let kind = ExpressionKind::Intrinsic {
                intrinsic,
                arguments,
            };
            return Some(Typed::plain(kind.of(signature.result), span));
        };
        let kind = match definition.kind {
            DefinitionKind::Routine(ref routine) => {
                let arguments = self.support_arguments(name, routine.parameters, 0, arguments);
                let kind = ExpressionKind::Routine {
                    name: routine.name,
                    arguments,
                };
                return Some(Typed::plain(kind.of(routine.result), span));
            }
            _ if !arguments.is_empty() => return None,
            DefinitionKind::Constant(number) => ExpressionKind::Number(number),
            DefinitionKind::State => ExpressionKind::State(definition.name),
            DefinitionKind::Area { size } => ExpressionKind::Area {
                name: definition.name,
                size,
            },
        };
        Some(Typed::plain(kind.of(Type::Number), span))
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
