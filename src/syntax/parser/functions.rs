//! A function's header, and where its body ends.

use super::own_names::Declared;
use super::{Failure, Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;
use crate::syntax::outline::ClauseKind;

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Option<Function> {
        let (start, to) = (self.at, self.advance());
        if self.is_test_at(start) {
            self.advance();
        }
        let mut parameters = Vec::new();
        let mut named = None;
        let header = self.function_name().and_then(|name| {
            named = Some(name);
            self.parameters(&mut parameters)
        });
        if let Err(failure) = header {
            let name = named.as_ref().filter(|_| parameters.is_empty());
            let failure = self.explain_header(failure, name.map(|it| &it.1));
            self.report(failure);
            let rest = self.at;
            self.skip_action(start);
            let names = self.names_declared_since(rest).into_iter();
            parameters.extend(names.map(|name| Parameter {
                ty: None,
                name,
                is_changeable: false,
            }));
        }
        let header = self.since(to);
        self.warn_of_parameter_after_comma(&parameters);
        self.eat_header_comma();
        while self.eat(".") || self.eat(",") {}
        let (contract, (body, ending)) = self.within(ClauseKind::Function, header, |parser| {
            (parser.contract(), parser.function_body())
        });
        let (owner, name) = named?;
        Some(Function {
            header,
            owner,
            name,
            parameters,
            contract,
            body,
            ending,
            c: None,
        })
    }

    /// `name` is the function's, if the header went wrong straight after it.
    fn explain_header(&mut self, failure: Failure, name: Option<&Name>) -> Failure {
        match name {
            Some(name) if self.kind() == Kind::Word => {
                let joined = format!("{} {}", name.text, self.word);
                self.own_names.add(&joined, Declared::Function);
                failure.help(format!(
                    "a name of several words takes single quotes, as in `'{joined}'`"
                ))
            }
            _ if self.is("returning") => {
                failure.help("the result's type goes in the body: `Return a number, ...`")
            }
            _ => failure.help("a function is defined as `To NAME with a TYPE called NAME and ...`"),
        }
    }

    pub(super) fn function_name(&mut self) -> Parsed<(Option<Name>, Name)> {
        if !(self.is("do") && self.ahead_is(1, "the")) {
            return Ok((None, self.new_name()?));
        }
        self.go_to(self.at + 2);
        let owner = self.new_name()?;
        self.expect("'s", "To do the THING's NAME")?;
        Ok((Some(owner), self.new_name()?))
    }

    fn parameters(&mut self, parameters: &mut Vec<Parameter>) -> Parsed<()> {
        if self.is(",") && (self.ahead_is(1, "with") || self.ahead_is(1, "of")) {
            self.advance();
        }
        let mut more = self.eat("with") || self.eat("of");
        while more {
            self.eat_article();
            let is_changeable = self.eat_changeable();
            let ty = self.declared_type();
            self.eat_called();
            parameters.push(Parameter {
                ty,
                name: self.new_name()?,
                is_changeable,
            });
            if self.is(",") && self.ahead_is(1, "and") {
                self.advance();
            }
            more = self.eat("and");
        }
        let starts_body = self.can_start_sentence() && !self.is_name_at(self.at);
        match matches!(self.word, "." | "," | ":") || starts_body || self.token().starts_line {
            true => Ok(()),
            false => Err(self.expected("a period")),
        }
    }

    /// A comma ends the header, so in `with a number called x, a number called y.` `y` is a local.
    fn warn_of_parameter_after_comma(&mut self, parameters: &[Parameter]) {
        let follows = self.is(",")
            && matches!(self.word_at(self.at + 1), "a" | "an")
            && !self.token_at(self.at + 1).starts_line
            && self.ahead_is(3, "called")
            && matches!(self.word_at(self.at + 5), "." | "," | "and");
        if follows && !parameters.is_empty() {
            let name = self.token_at(self.at + 4).span;
            let message = format!(
                "`{}` is a variable of the function, not a parameter",
                self.source(name)
            );
            let warning = Diagnostic::warning(name, message)
                .related(self.span(), "this comma ends the parameters");
            self.remark(warning.help("join parameters with `and`"));
        }
    }

    fn function_body(&mut self) -> (Block, Ending) {
        let mut body = Vec::new();
        loop {
            let ending = match self.kind() {
                _ if self.abandoned => Some(Ending::EndOfFile),
                Kind::End => Some(Ending::EndOfFile),
                Kind::BlankLine => Some(Ending::BlankLine(self.span())),
                _ if self.is("to") || self.is("library") => Some(Ending::Definition(self.span())),
                _ => None,
            };
            if let Some(ending) = ending {
                return (body, ending);
            }
            let is_return = self.is("return");
            let statement = self.statement();
            let span = statement.span;
            let returns = is_return && !matches!(statement.kind, StatementKind::If { .. });
            body.push(statement);
            while self.eat(",") {}
            self.eat(".");
            if returns {
                return (body, Ending::Return(span));
            }
        }
    }
}
