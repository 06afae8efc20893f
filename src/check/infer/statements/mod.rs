//! Sends each kind of sentence to the rule that checks it.

mod appends;
mod assignments;
mod control;
mod declarations;
mod expectations;
mod failures;
mod flags;
mod lines;
mod reach;
mod removals;
mod sorting;
mod walks;

pub use failures::OpenHandler;
pub use flags::{Flags, implied_parse_point};
pub use reach::Reach;

use super::Checker;
use crate::check::symbols::Origin;
use crate::check::tree::{Block, Expression, Statement, StatementKind, Type};
use crate::check::typed::Slot;
use crate::syntax::ast::{self, StatementKind as Source};
use crate::syntax::phrases::Bounds;

const EXIT_CODES: Bounds = Bounds {
    noun: "exit code",
    least: 0,
    greatest: 255,
};

impl Checker<'_> {
    /// Adds what a sentence does to `block`: usually one statement, and none if it is in error.
    pub fn statement(&mut self, source: &ast::Statement, block: &mut Block) {
        let span = source.span;
        let kind = match &source.kind {
            Source::Declare(declaration) => Some(self.declaration(declaration)),
            Source::Assign { target, value } => self.assignment(target, value, block),
            Source::Unpack { targets, value } => return self.unpack(targets, value, span, block),
            Source::Depending(depending) => Some(self.depending(depending, span, block)),
            Source::Retype { name, ty } => self.retype(name, ty),
            Source::Step { target, operator } => self.step(target, *operator, block),
            Source::Print { value, newline } => {
                let printed = self.value(value);
                self.inspect(value);
                let (parts, newline) = (self.rendered(printed), *newline);
                Some(StatementKind::Print { parts, newline })
            }
            Source::Append {
                value,
                destination,
                as_byte: false,
            } => self.append(value, destination, block),
            Source::Append {
                value,
                destination,
                as_byte: true,
            } => Some(self.append_byte(value, destination)),
            Source::Copy { value, destination } => Some(self.copy(value, destination)),
            Source::Evaluate(value) if self.is_echoed(span) => Some(self.echo(value)),
            Source::Evaluate(call) => Some(StatementKind::Evaluate(self.performed(call))),
            Source::Phrase(phrase) if let Some(sort) = self.sort_by_name(phrase, span) => {
                Some(sort)
            }
            Source::Phrase(phrase) => Some(self.sentence(phrase, span, block)),
            Source::If {
                branches,
                otherwise,
            } => Some(self.conditional(branches, otherwise.as_deref())),
            Source::While { condition, body } => {
                let (condition, body) = (self.condition(condition), self.loop_body(None, body));
                Some(StatementKind::While { condition, body })
            }
            Source::Repeat { count, body } => {
                let count = self.operand(count, Type::Number, "the count of a `Repeat`");
                let body = self.loop_body(None, body);
                Some(StatementKind::Repeat { count, body })
            }
            Source::ForEach(each) if each.is_parallel => {
                return self.parallel_loop(each, span, block);
            }
            Source::ForEach(each) if each.is_changeable => Some(self.for_each_changeable(each)),
            Source::ForEach(each) => Some(self.for_each(each, block)),
            Source::OnError(body) => Some(self.handler(body, span)),
            Source::Try { body, handler } => {
                self.try_clause(body, span, block);
                return self.statement(handler, block);
            }
            Source::Fail { word, reason } => Some(self.fail(word, reason, span)),
            Source::PassOn => self.pass_on(span),
            Source::Ignore => return self.require_handler("ignore it", span),
            Source::Break => self
                .require_loop("Break", span)
                .then_some(StatementKind::Break),
            Source::Continue => self
                .require_loop("Continue", span)
                .then_some(StatementKind::Continue),
            Source::Return { ty, value } => {
                self.return_statement(ty.as_ref(), value.as_deref(), span)
            }
            Source::Exit(None) => Some(StatementKind::Exit(Expression::number(0))),
            Source::Exit(Some(code)) => {
                self.defer_bounds(code, EXIT_CODES);
                Some(StatementKind::Exit(self.operand(
                    code,
                    Type::Number,
                    "an exit code",
                )))
            }
            Source::Flag(flag) => Some(self.flag(flag, span)),
            Source::ParseFlags => return self.parse_flags(span, block),
            Source::Expect(condition) => return self.expectation(condition, span, block),
            Source::Invalid(names) => return self.declare_unparsed(names),
        };
        block.extend(kind.map(|kind| Statement { span, kind }));
    }

    /// Declares the names of a sentence that could not be read, so that their uses pass unremarked.
    fn declare_unparsed(&mut self, names: &[ast::Name]) {
        for name in names {
            if self.resolver.visible(name).is_none() && !self.resolver.is_thing(name) {
                self.resolver
                    .introduce(name, Slot::BROKEN, Origin::Declaration);
            }
        }
    }
}
