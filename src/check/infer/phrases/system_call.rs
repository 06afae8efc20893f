//! The raw system call, the one sentence that steps outside memory safety.

use super::call_of;
use crate::abi::Machine;
use crate::check::infer::Checker;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::typed::{Destination, Typed};
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::typo_hints;

impl Checker<'_> {
    /// The values are a place for the kinds of the arguments, the call's name or number, and six arguments.
    /// A text or a buffer goes to the routine as it is; `system_calls.vox` describes the kinds.
    pub fn system_call(&mut self, values: impl Iterator<Item = Typed>, span: Span) -> Typed {
        // Under WASI the sentence is refused whatever the options and the call.
        if !self.options.allows_system_calls && self.options.machine.is_linux() {
            self.report(
                Diagnostic::error(span, "a raw system call steps outside memory safety")
                    .label("the kernel could write anywhere")
                    .help("if you trust this program, compile it with `--allow-system-calls`"),
            );
        }
        let mut kinds = 0;
        let argument = |(index, value): (u32, Typed)| {
            kinds |= match (index.checked_sub(2), value.ty()) {
                (None, Type::Text) => return self.named_system_call(&value),
                (Some(place), Type::Text) => 1 << place,
                (Some(place), Type::Buffer) => 1 << (8 + place),
                _ => {
                    let role = Destination::Operand("this part of a system call");
                    return self.convert(value, Type::Number, role);
                }
            };
            value.tree
        };
        let mut arguments: Vec<_> = (0..).zip(values).map(argument).collect();
        arguments[0] = Expression::number(kinds);
        Typed::plain(call_of(routine!("raw system call"), arguments), span)
    }

    /// The number that the target gives to the call of this name.
    fn named_system_call(&mut self, name: &Typed) -> Expression {
        let machine = self.options.machine;
        let ExpressionKind::Text(bytes) = &name.tree.kind else {
            self.report(
                Diagnostic::error(name.span, "a system call's name must be written out")
                    .label("this is not known until the program runs")
                    .help("write the name itself, as in `Make system call \"getpid\".`"),
            );
            return Expression::number(0);
        };
        let spelled = String::from_utf8_lossy(bytes);
        let number = machine.system_call(&spelled);
        if number.is_none() && machine.is_linux() {
            self.report(unknown_call(machine, &spelled, name.span));
        }
        Expression::number(number.unwrap_or(0).into())
    }
}

fn unknown_call(machine: Machine, name: &str, span: Span) -> Diagnostic {
    let message = format!("{} has no system call called {name:?}", machine.name());
    let mut error = Diagnostic::error(span, message);
    let names = || machine.system_calls().map(|(name, _)| name);
    let has_it = |other: &Machine| other.system_call(name).is_some();
    let mut suggestion = None;
    if let Some(other) = Machine::LINUX.into_iter().find(has_it) {
        error = error.label(format!("{} has it", other.name()));
        // Most calls that the newer machines lack gave way to one that starts from a directory.
        let successors = ["{}at", "f{}at", "{}at2", "{}x"].map(|form| form.replace("{}", name));
        suggestion = successors
            .iter()
            .find_map(|it| names().find(|known| known == it));
    }
    match suggestion.or_else(|| typo_hints::nearest(name, names())) {
        Some(known) => error.help(format!("did you mean {known:?}?")),
        None => error.help("`man 2 syscalls` lists the calls"),
    }
}
