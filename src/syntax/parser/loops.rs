//! Loops, and the `each` clauses that turn any action into one.

use std::mem::take;

use super::failures::fail;
use super::{Parsed, Parser, Stops};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;
use crate::syntax::outline::ClauseKind;
use crate::syntax::phrases::Position;

/// `each NAME from SEQUENCE`, written where an action takes an argument.
#[derive(Clone, Debug)]
pub(super) struct Expansion {
    is_changeable: bool,
    variable: Name,
    sequence: Sequence,
}

/// The loops whose bodies end differently, as the table in `clauses` shows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Body {
    WhileOrRepeat,
    ForEach,
    Expansion,
}

impl Parser<'_> {
    fn loop_body(&mut self, header: Span, rule: Body, mut body: Block) -> Block {
        let kind = match rule {
            Body::Expansion => ClauseKind::Expansion,
            Body::WhileOrRepeat | Body::ForEach => ClauseKind::Loop,
        };
        self.within(kind, header, |parser| {
            while !parser.at_paragraph_end() {
                body.push(parser.statement());
                let after_comma = parser.eat(",");
                if !after_comma && parser.eat_period_of(header) {
                    break;
                }
                match rule {
                    Body::WhileOrRepeat if after_comma => parser.skip_blank_line(),
                    Body::Expansion => parser.skip_blank_line(),
                    Body::WhileOrRepeat | Body::ForEach => {}
                }
                if rule == Body::WhileOrRepeat && parser.is("return") {
                    break;
                }
            }
        });
        body
    }

    pub(super) fn while_loop(&mut self) -> Statement {
        let start = self.advance();
        let condition = Box::new(self.header_part(Self::condition));
        let span = self.since(start);
        self.open_body();
        let body = self.loop_body(span, Body::WhileOrRepeat, Vec::new());
        Statement {
            span,
            kind: StatementKind::While { condition, body },
        }
    }

    pub(super) fn repeat_loop(&mut self) -> Statement {
        let start = self.advance();
        let count = self.header_part(|parser| {
            parser.refuse_foreign_repeat()?;
            parser.stopping_at(Stops::TIMES, Self::sum)
        });
        self.eat("times");
        let (span, count) = (self.since(start), Box::new(count));
        self.open_body();
        let body = self.loop_body(span, Body::WhileOrRepeat, Vec::new());
        Statement {
            span,
            kind: StatementKind::Repeat { count, body },
        }
    }

    pub(super) fn for_each_loop(&mut self) -> Statement {
        let (first_token, start) = (self.at, self.advance());
        let (mut is_changeable, mut is_parallel) = (false, false);
        let header = self
            .for_each_header(&mut is_changeable, &mut is_parallel)
            .map_err(|failure| {
                self.report(failure);
                self.skip_action(first_token);
                self.names_declared_since(first_token)
            });
        let span = self.since(start);
        self.open_body();
        let (variable, sequence, body) = match header {
            Ok(header) => header,
            Err(names) => {
                let kind = ExpressionKind::Invalid;
                let variable = names.into_iter().next();
                let variable = variable.unwrap_or(Name {
                    text: "number".into(),
                    span,
                });
                (
                    variable,
                    Sequence::Collection(Expression { span, kind }),
                    Vec::new(),
                )
            }
        };
        let body = self.loop_body(span, Body::ForEach, body);
        let kind = StatementKind::ForEach(Box::new(ForEach {
            is_parallel,
            is_changeable,
            variable,
            sequence,
            body,
        }));
        Statement { span, kind }
    }

    /// The variable, the sequence, and what `treating` puts at the start of the body.
    fn for_each_header(
        &mut self,
        is_changeable: &mut bool,
        is_parallel: &mut bool,
    ) -> Parsed<(Name, Sequence, Block)> {
        const USAGE: &str = "For each NAME from 1 to 10`, or `For each NAME in LIST";
        if let Err(failure) = self.expect("each", USAGE) {
            if !self.is("every") && !self.is("all") {
                return Err(failure);
            }
            self.report(failure.edit(self.span(), "each"));
            self.advance();
        }
        *is_changeable = self.eat_changeable();
        let variable = self.loop_variable()?;
        if self.is(",") && self.is_name_at(self.at + 1) && self.ahead_is(2, "in") {
            let error = Diagnostic::error(self.span(), "a loop's variables are joined by `and`");
            let help = "for a map, write `For each key and value in MAP`";
            let is_spaced = self.span().end < self.token_at(self.at + 1).span.start;
            let joint = if is_spaced { " and" } else { " and " };
            // `For each index, item` over a list has no such fix.
            self.remark(error.help(help).guess(self.span(), joint));
        }
        let sequence = if self.eat("and") || self.is(",") && self.ahead_is(2, "in") && self.eat(",")
        {
            let value = self.loop_variable()?;
            if !self.eat("from") {
                self.expect("in", "For each KEY and VALUE in MAP")?;
            }
            let map = self.with_fallback(&Self::sum)?;
            Sequence::Entries { value, map }
        } else if self.eat("between") {
            self.range(Self::sum)?
        } else {
            if !self.eat("in") {
                self.expect("from", USAGE)?;
            }
            self.sequence(|parser| parser.with_fallback(&Self::sum))?
        };
        let mut body = Vec::new();
        if self.is("treating") {
            let target = Box::new(name_as_value(variable.clone()));
            let value = Box::new(self.treating(&variable)?);
            let span = value.span;
            body.push(Statement {
                span,
                kind: StatementKind::Assign { target, value },
            });
        }
        *is_parallel = self.ahead_is(1, "parallel") && self.eat("in") && self.eat("parallel");
        self.end_of_header()?;
        Ok((variable, sequence, body))
    }

    fn loop_variable(&mut self) -> Parsed<Name> {
        match self.word {
            "number" | "byte" => Ok(self.take_keyword_as_name()),
            _ => self.new_name(),
        }
    }

    fn sequence(&mut self, bound: fn(&mut Self) -> Parsed<Expression>) -> Parsed<Sequence> {
        if self.at_all_the_numbers() {
            self.go_to(self.at + 4);
            return self.range(bound);
        }
        let start = self.span();
        if let Some(phrase) = self.stopping_at(Stops::TO, |it| it.phrase(Position::Sequence))? {
            let phrase = self.expression_since(start, ExpressionKind::Phrase(phrase));
            return Ok(Sequence::Collection(phrase));
        }
        let from = self.stopping_at(Stops::TO, bound)?;
        let end = self.at;
        let counts_down = self.eat_down();
        if !self.eat("to") {
            return Ok(Sequence::Collection(from));
        }
        self.eat("to");
        let range = self.rest_of_range(from.clone(), counts_down, bound);
        // In `append each n from xs to ys`, the only `to` is the sentence's own.
        if self.stops.has("to") && !(range.is_ok() && (self.is("to") || self.treating_then_to())) {
            self.go_to(end);
            return Ok(Sequence::Collection(from));
        }
        range
    }

    fn eat_down(&mut self) -> bool {
        self.ahead_is(1, "to") && self.eat("down")
    }

    /// What follows the `to` of a range.
    fn rest_of_range(
        &mut self,
        from: Expression,
        counts_down: bool,
        bound: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Sequence> {
        let to = bound(self)?;
        let mut step = None;
        if self.is("in") && self.ahead_is(1, "steps") {
            self.go_to(self.at + 2);
            self.expect("of", "from FIRST to LAST in steps of SIZE")?;
            step = Some(bound(self)?);
        }
        Ok(Sequence::Range {
            from,
            to,
            counts_down,
            step,
        })
    }

    fn treating_then_to(&self) -> bool {
        let rest = (self.at..self.tokens.len()).map(|index| (self.word_at(index), index));
        let mut clause = rest.take_while(|&(word, index)| {
            !matches!(word, "." | "," | "but") && self.token_at(index).kind != Kind::BlankLine
        });
        self.is("treating") && clause.any(|(word, _)| word == "to")
    }

    pub(super) fn at_all_the_numbers(&self) -> bool {
        self.is("all")
            && self.ahead_is(1, "the")
            && self.ahead_is(2, "number")
            && (self.ahead_is(3, "from") || self.ahead_is(3, "between"))
    }

    fn range(&mut self, bound: fn(&mut Self) -> Parsed<Expression>) -> Parsed<Sequence> {
        let from = self.stopping_at(Stops::TO | Stops::AND, bound)?;
        let counts_down = self.eat_down();
        if !self.eat("and") {
            self.expect("to", "from FIRST to LAST")?;
        }
        self.rest_of_range(from, counts_down, bound)
    }

    fn treating(&mut self, variable: &Name) -> Parsed<Expression> {
        let start = self.advance();
        let matching = self.stopping_at(Stops::AS, Self::operand)?;
        self.expect("as", "treating VALUE as REPLACEMENT")?;
        let replacement = self.operand()?;
        let value = name_as_value(variable.clone());
        let treating = Box::new(Treating {
            value,
            matching,
            replacement,
        });
        Ok(self.expression_since(start, ExpressionKind::Treating(treating)))
    }

    /// An argument of an action: an `each` clause, or else what `plain` reads.
    pub(super) fn argument(
        &mut self,
        plain: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        if self.is("each") && self.expansions_allowed {
            self.stopping_at(Stops::AND, Self::each_clause)
        } else {
            plain(self)
        }
    }

    /// The argument of an action that takes only one.
    pub(super) fn sole_argument(
        &mut self,
        plain: fn(&mut Self) -> Parsed<Expression>,
    ) -> Parsed<Expression> {
        let argument = self.argument(plain)?;
        if self.is("and") && self.ahead_is(1, "each") {
            let help = "nest `For each` loops, or call a function that takes both";
            return fail(
                self.token_at(self.at + 1).span,
                "this action takes one value, so it takes one `each`",
                help,
            );
        }
        Ok(argument)
    }

    fn each_clause(&mut self) -> Parsed<Expression> {
        self.advance();
        let is_changeable = self.eat_changeable();
        let variable = self.loop_variable()?;
        if self.is("'s") {
            let help = "`each` takes a bare name; for a part of each item, write a `For each` loop";
            return Err(self.expected("`from`").help(help));
        }
        if !self.eat("in") {
            self.expect("from", "each NAME from LIST")?;
        }
        let sequence = self.sequence(Self::operand)?;
        let value = match self.is("treating") {
            true => self.treating(&variable)?,
            false => name_as_value(variable.clone()),
        };
        if self.operator().is_some() {
            let help = "put the arithmetic in braces, as in `each n from {first add 1} to last`";
            return fail(
                self.span(),
                "an `each` clause takes no bare arithmetic",
                help,
            );
        }
        self.reach(self.depth + self.expansions.len())?;
        if let Some(earlier) = self
            .expansions
            .iter()
            .find(|it| it.variable.text == variable.text)
        {
            let message = format!(
                "two `each` clauses of one sentence are both called `{}`",
                variable.text
            );
            return fail(variable.span, message, "give each its own name")
                .map_err(|failure| failure.related(earlier.variable.span, "the first"));
        }
        self.expansions.push(Expansion {
            is_changeable,
            variable,
            sequence,
        });
        Ok(value)
    }

    pub(super) fn action_or_expansion(&mut self) -> Parsed<Statement> {
        let (first_token, start) = (self.at, self.span());
        self.expansions_allowed = true;
        let kind = self.action();
        self.expansions_allowed = false;
        let expansions = take(&mut self.expansions);
        let span = self.since(start);
        let action = match kind {
            Ok(kind) => Statement { span, kind },
            Err(failure) if expansions.is_empty() => return Err(failure),
            Err(failure) => {
                self.report(failure);
                self.skip_action(first_token);
                self.unreadable(first_token, span)
            }
        };
        match expansions.is_empty() {
            true => Ok(action),
            false => Ok(self.expanded(action, expansions)),
        }
    }

    fn expanded(&mut self, action: Statement, expansions: Vec<Expansion>) -> Statement {
        let span = action.span;
        self.depth += expansions.len();
        let mut body = vec![self.with_alternatives(action)];
        if self.eat(",") {
            self.skip_blank_line();
            body = self.loop_body(span, Body::Expansion, body);
        } else {
            self.eat_period_of(span);
        }
        self.depth -= expansions.len();
        for Expansion {
            is_changeable,
            variable,
            sequence,
        } in expansions.into_iter().rev()
        {
            let kind = StatementKind::ForEach(Box::new(ForEach {
                is_parallel: false,
                is_changeable,
                variable,
                sequence,
                body,
            }));
            body = vec![Statement { span, kind }];
        }
        body.swap_remove(0)
    }
}

pub(super) fn name_as_value(name: Name) -> Expression {
    Expression {
        span: name.span,
        kind: ExpressionKind::Name(name),
    }
}
