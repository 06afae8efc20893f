//! Clauses, and the punctuation that closes them.
//!
//! The rule of thumb is that a period closes one clause and a blank line closes all. Programs were
//! debugged against Vox 0.4.16, though, so each body follows that compiler exactly:
//!
//! | Body of | After an action, with no comma | Comma, then a blank line | Its period |
//! |---|---|---|---|
//! | `If`, `But if`, `In case of` | goes on only after a clause | goes on | the `If`'s |
//! | `Otherwise` | ends | ends | its own, and the `If` may take one more |
//! | `On error` | ends | ends | its own |
//! | `While`, `Repeat` | goes on; ends at any `Return` but its first action | goes on | its own |
//! | `For each`, `Try` | goes on | ends | its own |
//! | a loop expansion | goes on, even past a blank line | goes on | its own |
//! | `but if` after an action | as `If` | goes on | left to the clause around it |

use std::mem::replace;

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;
use crate::syntax::outline::{Clause, ClauseKind, Closing, Role, Start};

impl Parser<'_> {
    pub(super) fn mark(&mut self, role: Role) {
        let (span, clause) = (self.span(), self.clause);
        let previous = self.token_at(self.at.saturating_sub(1));
        self.outline.starts.push(Start {
            span,
            previous,
            clause,
            role,
        });
    }

    pub(super) fn within<T>(
        &mut self,
        kind: ClauseKind,
        header: Span,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let parent = self.clause;
        let levels = if kind == ClauseKind::Alternative {
            2
        } else {
            1
        };
        let depth = self.outline.depth(parent) + levels;
        let id = self.outline.clauses.len();
        self.clause = Some(id);
        self.outline.clauses.push(Clause {
            kind,
            header,
            whole: header,
            parent,
            depth,
        });
        let parsed = body(self);
        self.outline.clauses[id].whole = self.since(header);
        self.clause = parent;
        parsed
    }

    /// Steps over a period, if one is next, as the end of the clause with this header.
    pub(super) fn eat_period_of(&mut self, header: Span) -> bool {
        let period = self.span();
        let found = self.eat(".");
        (self.outline.closings).extend(found.then_some(Closing { period, header }));
        found
    }

    /// Steps over what may stand between two branches. It says whether another follows, and if not, goes back.
    pub(super) fn goes_on_after(
        &mut self,
        branch: Span,
        at_next: impl FnOnce(&Self, bool) -> bool,
    ) -> bool {
        let (end, closed) = (self.at, self.outline.closings.len());
        let after_period = self.eat_period_of(branch);
        if after_period {
            self.skip_blank_line();
        }
        let goes_on = at_next(self, after_period);
        if !goes_on {
            self.go_to(end);
            self.outline.closings.truncate(closed);
        }
        goes_on
    }

    /// Reads a statement of any kind. It takes its closing period only if it is a clause.
    pub(super) fn statement(&mut self) -> Statement {
        self.mark(Role::Sentence);
        let (start, span) = (self.at, self.span());
        let parsed = self.nested(|parser| {
            let statement = match parser.word {
                _ if parser.at_misused_word() && parser.continues_name() => {
                    parser.action_or_expansion()?
                }
                "if" => parser.conditional(),
                "while" => parser.while_loop(),
                "repeat" => parser.repeat_loop(),
                "for" => parser.for_each_loop(),
                "on" => parser.handler()?,
                "but" | "otherwise" => parser.stray_branch(),
                "." | "," => parser.stray_punctuation(),
                _ if parser.at_depending() => parser.depending()?,
                _ if parser.at_case() => parser.stray_case(),
                _ if parser.at_try() => parser.try_clause()?,
                _ if parser.at_definition() => {
                    parser.misplaced_definition();
                    parser.unreadable(parser.at, span)
                }
                _ => parser.action_or_expansion()?,
            };
            Ok(parser.with_alternatives(statement))
        });
        parsed.unwrap_or_else(|failure| {
            self.report(failure);
            self.expansions.clear();
            self.skip_action(start);
            if self.eat("then") && !self.is(",") {
                self.skip_action(self.at);
            }
            if self.abandoned {
                self.go_to(usize::MAX);
            }
            self.unreadable(start, self.since(span))
        })
    }

    /// Reads part of a clause's header. After a mistake in it, the body is still read as a body.
    pub(super) fn header_part(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Parsed<Expression>,
    ) -> Expression {
        let (start, span) = (self.at, self.span());
        let parsed = parse(self).and_then(|part| self.end_of_header().map(|()| part));
        parsed.unwrap_or_else(|failure| {
            self.report(failure);
            self.skip_action(start);
            Expression {
                span,
                kind: ExpressionKind::Invalid,
            }
        })
    }

    pub(super) fn end_of_header(&self) -> Parsed<()> {
        let goes_on = matches!(
            self.word,
            "," | ":" | "then" | "times" | "but" | "otherwise"
        );
        let is_stray = !self.token().starts_line && self.is_stray_word();
        if is_stray && self.is_name_at(self.at - 1) {
            Err(self.missing_preposition(self.at - 1))
        } else if goes_on || self.can_start_sentence() && !is_stray || self.at_paragraph_end() {
            Ok(())
        } else {
            Err(self.unexpected_after_header())
        }
    }

    /// Steps over what stands between a header and the first action.
    pub(super) fn open_body(&mut self) {
        self.eat("then");
        self.eat_header_comma();
        self.skip_blank_line();
    }

    /// A colon is reported, and taken for the comma that was meant.
    pub(super) fn eat_header_comma(&mut self) {
        if self.is(":") {
            let error = Diagnostic::error(self.span(), "a colon does not open a clause in Vox");
            self.remark(error.help("write a comma; after `To NAME`, a period"));
            self.advance();
        }
        self.eat(",");
    }

    fn at_branch(&self) -> bool {
        matches!(self.word, "but" | "otherwise")
    }

    pub(super) fn conditional(&mut self) -> Statement {
        let first = self.outline.clauses.len();
        let mut start = self.advance();
        let mut branches = Vec::with_capacity(1);
        let otherwise = loop {
            let condition = self.header_part(Self::condition);
            let span = self.since(start);
            self.open_body();
            let body = self.within(ClauseKind::If, span, Self::branch_body);
            branches.push(Branch {
                span,
                condition,
                body,
            });

            if !self.goes_on_after(span, |parser, _| parser.at_branch()) {
                self.eat_period_of(span);
                break None;
            }
            self.mark(Role::Branch(first));
            start = self.advance();
            if !self.eat("if") {
                // In a branch, `But otherwise` is an empty `But` and then the outer `If`'s `Otherwise`.
                if self
                    .clause
                    .is_none_or(|it| self.outline.clauses[it].kind != ClauseKind::If)
                {
                    self.eat("otherwise");
                }
                let body = self.otherwise(start);
                self.eat_period_of(branches[0].span);
                break Some(body);
            }
        };
        let span = branches[0].span;
        Statement {
            span,
            kind: StatementKind::If {
                branches,
                otherwise,
            },
        }
    }

    pub(super) fn otherwise(&mut self, header: Span) -> Block {
        self.eat_header_comma();
        self.within(ClauseKind::Otherwise, header, |it| it.sentence_body(header))
    }

    pub(super) fn branch_body(&mut self) -> Block {
        let mut body = Vec::with_capacity(1);
        while !self.at_alternative() && !self.at_case() && self.kind() != Kind::End {
            let statement = self.statement();
            let is_clause = is_clause(&statement);
            body.push(statement);
            if self.eat(",") {
                self.skip_blank_line();
            } else if !is_clause || self.is(".") || self.at_paragraph_end() {
                break;
            }
        }
        body
    }

    /// Actions joined by commas, and the period after them.
    pub(super) fn sentence_body(&mut self, header: Span) -> Block {
        let mut body = Vec::with_capacity(1);
        while !self.at_end_of_action() || self.is(",") {
            body.push(self.statement());
            if !self.eat(",") {
                break;
            }
        }
        self.eat_period_of(header);
        body
    }

    /// `ACTION, but if CONDITION ACTION, ..., otherwise ACTION` is an `If` that falls back on the
    /// first action.
    pub(super) fn with_alternatives(&mut self, action: Statement) -> Statement {
        let comma = usize::from(self.is(","));
        if self.in_alternative || !self.ahead_is(comma, "but") || !self.ahead_is(comma + 1, "if") {
            return action;
        }
        self.eat(",");
        self.in_alternative = true;
        let destination = match &action.kind {
            StatementKind::Append { destination, .. } => Some((**destination).clone()),
            _ => None,
        };
        let outer = replace(&mut self.inherited_destination, destination);
        let (branches, otherwise) = self.alternatives();
        self.inherited_destination = outer;
        self.in_alternative = false;
        let span = action.span;
        let otherwise = Some(otherwise.unwrap_or_else(|| vec![action]));
        Statement {
            span,
            kind: StatementKind::If {
                branches,
                otherwise,
            },
        }
    }

    fn alternatives(&mut self) -> (Vec<Branch>, Option<Block>) {
        let mut branches = Vec::with_capacity(1);
        loop {
            self.mark(Role::Alternative);
            // Here `otherwise if` is no branch, but an `otherwise` whose action is an `If`.
            let is_last = self.is("otherwise") || !self.ahead_is(1, "if");
            let start = self.span();
            let before = self.token_at(self.at.saturating_sub(1)).span;
            let before = (branches.is_empty() && self.source(before) == ".").then_some(before);
            if !self.eat("and") {
                self.eat("but");
            }
            if is_last {
                if !self.eat("otherwise") {
                    self.report(
                        self.expected("`if` or `otherwise`")
                            .help("it is written `ACTION, but if CONDITION ACTION`"),
                    );
                }
                let header = self.since(start);
                self.eat(",");
                let body = self.within(ClauseKind::Alternative, header, Self::branch_body);
                return (branches, Some(body));
            }
            self.advance();
            let condition = self.header_part(Self::condition);
            let span = self.since(start);
            if self.is("then") || self.is(",") {
                self.report_stray(alternative_or_branch(before, span, self.span()));
                self.open_body();
            }
            let body = self.within(ClauseKind::Alternative, span, Self::branch_body);
            branches.push(Branch {
                span,
                condition,
                body,
            });

            let at_next = |parser: &Self, after_period: bool| {
                parser.is("but") || !after_period && parser.at_alternative()
            };
            if !self.goes_on_after(span, at_next) {
                return (branches, None);
            }
        }
    }

    pub(super) fn at_alternative(&self) -> bool {
        self.at_branch() || self.in_alternative && self.is("and") && self.ahead_is(1, "if")
    }

    /// Reports a branch with no `If`, and reads it as if it had one.
    fn stray_branch(&mut self) -> Statement {
        let written = self.source(self.span());
        let error = Diagnostic::error(self.span(), format!("no `If` is open for `{written}` to continue"))
            .help("join the actions of the branch above with commas, and end it with one period; a loop inside it takes one more");
        self.report_stray(error);
        let span = self.advance();
        if self.is("if") {
            return self.conditional();
        }
        let condition = Expression {
            span,
            kind: ExpressionKind::Invalid,
        };
        let branches = vec![Branch {
            span,
            condition,
            body: self.otherwise(span),
        }];
        Statement {
            span,
            kind: StatementKind::If {
                branches,
                otherwise: None,
            },
        }
    }

    /// Leaves the mark for the clause around it to take.
    fn stray_punctuation(&mut self) -> Statement {
        let error = if self.is(".") && self.at > 0 && self.word_at(self.at - 1) == "." {
            Diagnostic::error(self.span(), "this period has nothing left to close")
                .help("remove it")
                .edit(self.span(), "")
        } else {
            let written = self.source(self.span());
            Diagnostic::error(
                self.span(),
                format!("expected an action before this `{written}`"),
            )
            .help("a comma comes between two actions, and a period after the last")
        };
        self.report_stray(error);
        self.unreadable(self.at, self.span())
    }
}

fn is_clause(statement: &Statement) -> bool {
    use StatementKind::{Depending, ForEach, If, OnError, Repeat, Try, While};
    matches!(
        statement.kind,
        If { .. }
            | Depending(_)
            | While { .. }
            | Repeat { .. }
            | ForEach(_)
            | OnError(_)
            | Try { .. }
    )
}

/// `period` is the one directly before the `but if`, if an inner clause took it.
fn alternative_or_branch(period: Option<Span>, header: Span, separator: Span) -> Diagnostic {
    if let Some(period) = period {
        return Diagnostic::error(header, "the branch before this `But if` has not ended")
            .related(period, "this closes only a clause inside it")
            .help("add a period: an inner loop takes one and an inner `Otherwise` two, and then the branch takes its own");
    }
    Diagnostic::error(separator, "this `but if` replaces the action before it, so its own action follows directly")
        .related(header, "no period comes before this")
        .help("write `but if CONDITION ACTION`; or, to start another branch of an `If`, end the branch before it with a period")
}
