//! Command-line flags: their schemas, and the point at which they are parsed.

use crate::check::infer::Checker;
use crate::check::symbols::{BindingId, Origin};
use crate::check::tree::{Block, ExpressionKind, Flag, Statement, StatementKind};
use crate::check::typed::{Destination, Slot};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Item};
use crate::syntax::visit;

#[derive(Default)]
pub struct Flags {
    schemas: Vec<Flag>,
    parsed: Option<Span>,
}

/// The top-level item after which flags are parsed, if the program does not say.
pub fn implied_parse_point(program: &ast::Program) -> Option<usize> {
    let (mut last_schema, mut explicit) = (None, false);
    for (position, item) in program.items.iter().enumerate() {
        let Item::Statement(statement) = item else {
            continue;
        };
        visit::statements(
            std::slice::from_ref(statement),
            &mut |inner| match inner.kind {
                ast::StatementKind::Flag(_) => last_schema = Some(position),
                ast::StatementKind::ParseFlags => explicit = true,
                _ => {}
            },
        );
    }
    last_schema.filter(|_| !explicit)
}

impl Checker<'_> {
    pub fn flag(&mut self, source: &ast::Flag, span: Span) -> StatementKind {
        let name = &source.name;
        if self.resolver.current_function().is_some() {
            let diagnostic = Diagnostic::error(span, "a flag is declared at the top level");
            self.report(diagnostic.help("move it out of the function, which can still read it"));
        } else if let Some(parsed) = self.flags.parsed {
            let message = format!(
                "{} is declared after the flags are parsed",
                code(&name.text)
            );
            let diagnostic =
                Diagnostic::error(span, message).related(parsed, "they are parsed here");
            self.report(diagnostic.help("move it above `Parse flags.`"));
        }
        let default = source.default.as_ref().map(|default| self.value(default));
        let id = match self.resolve_type(&source.ty) {
            Some(ty) => self.declare(name, ty, Origin::Flag),
            None => self
                .resolver
                .introduce(name, Slot::BROKEN, Origin::Declaration),
        };
        self.usage(id).writes += 2;
        let (variable, slot) = (self.binding(id).variable, self.binding(id).slot);
        self.flags.schemas.push(Flag {
            variable,
            spellings: source
                .spellings
                .iter()
                .map(|spelling| spelling.text.clone().into())
                .collect(),
            required: source.required,
            shown_default: default
                .as_ref()
                .and_then(|default| match &default.tree.kind {
                    ExpressionKind::Number(number) => Some(number.to_string()),
                    ExpressionKind::Text(text) => {
                        Some(format!("{:?}", String::from_utf8_lossy(text)))
                    }
                    _ => None,
                }),
        });
        let value = match default {
            Some(default) => self.store(default, slot, Destination::Declaration(name)),
            None => ExpressionKind::Empty.of(slot.ty),
        };
        StatementKind::Declare { variable, value }
    }

    pub fn parse_flags(&mut self, span: Span, block: &mut Block) {
        if let Some(first) = self.flags.parsed {
            let diagnostic = Diagnostic::error(span, "the flags are parsed only once")
                .related(first, "they are parsed here");
            return self.report(diagnostic.help("remove one of the two"));
        }
        self.flags.parsed = Some(span);
        let kind = StatementKind::ParseFlags(self.flags.schemas.clone());
        block.push(Statement { span, kind });
    }

    pub fn require_parsed_flags(&mut self, id: BindingId, span: Span) {
        let binding = self.binding(id);
        if binding.origin == Origin::Flag
            && self.flags.parsed.is_none()
            && self.resolver.current_function().is_none()
        {
            let message = format!(
                "{} is used before the flags are parsed",
                code(&binding.name.text)
            );
            let diagnostic =
                Diagnostic::error(span, message).related(binding.name.span, "it is declared here");
            self.report(
                diagnostic.help("move this below the last flag, and below any `Parse flags.`"),
            );
        }
    }
}
