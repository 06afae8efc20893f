//! Turns what inference noticed into warnings.

use rustc_hash::FxHashMap;

use super::Linter;
use crate::check::infer::Finding;
use crate::check::symbols::BindingId;
use crate::check::tree::{self, ExpressionKind, FunctionId, Type, VariableId};
use crate::check::typed::Typed;
use crate::check::walk;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::{ast, spelling};

impl Linter<'_> {
    pub fn findings(&mut self, findings: &[Finding], source: &ast::Program, tree: &tree::Program) {
        let mut self_contained = FxHashMap::default();
        for finding in findings {
            let warning = match *finding {
                Finding::ConstantCondition(ref value) => Some(self.constant_condition(value)),
                Finding::UnlikeSides(ref sides) => Some(self.unlike_sides(&sides[0], &sides[1])),
                Finding::ReadBeforeSet {
                    read,
                    variable,
                    ref meant,
                } => Some(self.read_before_set(read, variable, meant.as_deref())),
                Finding::ClosedDescriptor {
                    operand,
                    variable,
                    descriptor,
                } => self.closed_stream(operand, variable, descriptor),
                // After a syntax error, which clause a sentence lies in is a guess.
                Finding::Unreachable {
                    sentence,
                    exit,
                    how,
                } => (!source.has_errors).then(|| {
                    Diagnostic::warning(sentence, "this can never run")
                        .related(exit, how)
                        .help("remove it, or check which clause the periods above it close")
                }),
                Finding::NeedlessFallback(attempt) => Some(
                    Diagnostic::warning(attempt, "this cannot fail, so its fallback is never used")
                        .help("`or else` takes a failure; to join two conditions, write `or`"),
                ),
                Finding::RepeatingCall { function, call } => {
                    let is_endless = self.is_sound
                        && *self_contained
                            .entry(function)
                            .or_insert_with(|| is_self_contained(tree, function));
                    is_endless.then(|| self.endless_recursion(function, call))
                }
            };
            self.warnings.extend(warning);
        }
    }

    fn constant_condition(&self, value: &Typed) -> Diagnostic {
        let help = match value.tree.kind {
            ExpressionKind::Text(_) | ExpressionKind::Format(_) => {
                "compare something with it, as in `x is \"a\" or x is \"b\"`; to join texts, write `\"{one}{other}\"`".into()
            }
            _ => format!("to ask what it holds, write `{} is not empty`", self.words.spelled(value)),
        };
        let message = format!("{} always counts as true", self.words.described(value));
        Diagnostic::warning(value.span, message).help(help)
    }

    fn unlike_sides(&self, left: &Typed, right: &Typed) -> Diagnostic {
        let (one, other) = (self.words.described(left), self.words.described(right));
        let (changed, kept) = if left.ty().is_bytes() {
            (left, right)
        } else {
            (right, left)
        };
        let help = match &changed.tree.kind {
            ExpressionKind::Text(bytes) if bytes.len() == 1 && kept.ty() == Type::Number => {
                let character = bytes.escape_ascii();
                format!("a character's code is written in single quotes: `'{character}'`")
            }
            _ => self.words.conversion_help(changed, kept.ty()),
        };
        let message = format!("{one} is never equal to {other}");
        Diagnostic::warning(left.span.to(right.span), message).help(help)
    }

    fn read_before_set(&self, read: Span, variable: BindingId, meant: Option<&str>) -> Diagnostic {
        let name = spelling(&self.names.symbols.binding(variable).name.text);
        let help = match meant {
            Some(meant) => format!("did you mean {}?", code(meant)),
            None => format!("declare it first: `a number called {name} is 0.`"),
        };
        let message = format!("`{name}` is read before it has a value, so it starts as 0");
        Diagnostic::warning(read, message).help(help)
    }

    /// Any descriptor but a standard stream's is the program's own to close.
    fn closed_stream(
        &self,
        operand: Span,
        variable: BindingId,
        descriptor: i64,
    ) -> Option<Diagnostic> {
        let stream = ["input", "output", "error"].get(usize::try_from(descriptor).ok()?)?;
        let name = &self.names.symbols.binding(variable).name;
        let message = format!(
            "closing {} closes standard {stream} for the rest of the program",
            code(&name.text)
        );
        let warning = Diagnostic::warning(operand, message)
            .related(name.span, "it is opened at a number here");
        Some(warning.help("remove the `Close` unless that is what you mean"))
    }

    fn endless_recursion(&self, function: FunctionId, call: Span) -> Diagnostic {
        let signature = self.names.symbols.function(function);
        let [name, first] =
            [&signature.name, &signature.parameters[0].0].map(|it| spelling(&it.text));
        let message =
            format!("`{name}` calls itself with the same arguments, so it will never finish");
        let help = format!(
            "a call's first argument stops before an operator, so brace it: `{name} of {{{first} subtract 1}}`"
        );
        Diagnostic::warning(call, message)
            .label("the call ends here")
            .help(help)
    }
}

/// Whether a function leaves its parameters alone and depends on nothing else, so that a call with
/// the same arguments must take the same path.
fn is_self_contained(tree: &tree::Program, id: FunctionId) -> bool {
    let function = &tree.functions[id.0 as usize];
    let mut is_contained = true;
    walk::statements(&function.body, &mut |statement| {
        walk::targets(statement, &mut |variable| {
            is_contained &= matches!(variable, VariableId::Local(index) if index as usize >= function.parameters);
        });
    });
    walk::expressions(&function.body, &mut |expression| {
        is_contained &= match &expression.kind {
            ExpressionKind::Read(place) => matches!(place.variable, VariableId::Local(_)),
            ExpressionKind::Call { function, .. } => *function == id,
            ExpressionKind::Routine { .. } => false,
            _ => true,
        };
    });
    is_contained
}
