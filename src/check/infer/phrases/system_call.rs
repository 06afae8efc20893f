//! The raw system call, the one sentence that steps outside memory safety.

use super::call_of;
use crate::check::infer::Checker;
use crate::check::tree::{Expression, Type};
use crate::check::typed::{Destination, Typed};
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;

impl Checker<'_> {
    /// The values are a place for the kinds of the arguments, the call's number, and six arguments.
    /// A text or a buffer goes to the routine as it is; `system_calls.vox` describes the kinds.
    pub fn system_call(&mut self, values: impl Iterator<Item = Typed>, span: Span) -> Typed {
        if !self.options.allows_system_calls {
            self.report(
                Diagnostic::error(span, "a raw system call steps outside memory safety")
                    .label("the kernel could write anywhere")
                    .help("if you trust this program, compile it with `--allow-system-calls`"),
            );
        }
        let mut kinds = 0;
        let argument = |(index, value): (u32, Typed)| {
            kinds |= match (index.checked_sub(2), value.ty()) {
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
}
