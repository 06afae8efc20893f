//! What only an entry of `vox repl` may be: an expression, or the rest of an earlier `If`.

use std::iter::successors;

use super::{OwnNames, Parser};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;
use crate::syntax::outline::{Clause, ClauseKind, Role};

/// The variable that says whether the `If` that ended an entry took a branch. No program can write its name.
const TOOK_A_BRANCH: &str = "(took a branch)";

impl Parser<'_> {
    /// Makes known what the earlier entries declare, and what they call the modules that they see.
    pub fn after(mut self, names: &OwnNames, modules: &[Seen]) -> Self {
        let own = std::mem::replace(&mut self.own_names, names.clone());
        self.own_names.replace_with(&own);
        self.module_names = modules.iter().map(|it| it.name.text.clone()).collect();
        self.has_unjoined_names = true;
        self
    }

    /// All that has been read.
    pub fn read_so_far(&self) -> Span {
        self.tokens[0].span.to(self.previous())
    }

    pub fn ends_with_period(&self) -> bool {
        let written = (0..self.tokens.len()).rev();
        let mut written = written.filter(|&it| !is_space(self.tokens[it].kind));
        written.next().is_some_and(|last| self.word_at(last) == ".")
    }

    /// The whole text as one expression, or else what is wrong with that.
    pub fn sole_expression(mut self) -> Result<(Expression, Vec<Diagnostic>), Vec<Diagnostic>> {
        self.skip_blank_line();
        self.join_qualified_names();
        let value = self.value().map_err(|failure| self.report(failure));
        self.eat(".");
        self.skip_blank_line();
        let is_all = self.kind() == Kind::End;
        let (_, diagnostics) = self.finish();
        match value {
            Ok(value) if is_all && !diagnostics.iter().any(Diagnostic::is_error) => {
                Ok((value, diagnostics))
            }
            _ => Err(diagnostics),
        }
    }

    /// Reads an `Otherwise` or a `But if` that opens the text, as the rest of an `If` that has run.
    pub fn rest_of_conditional(&mut self) -> Option<Statement> {
        self.skip_blank_line();
        if !matches!(self.word, "but" | "otherwise") {
            return None;
        }
        self.join_qualified_names();
        self.mark(Role::Sentence);
        let span = self.advance();
        let (mut branches, otherwise) = match self.is("if").then(|| self.conditional().kind) {
            Some(StatementKind::If {
                branches,
                otherwise,
            }) => (branches, otherwise),
            _ => {
                self.eat("otherwise");
                let body = self.otherwise(span);
                self.eat(".");
                (Vec::new(), Some(body))
            }
        };
        let earlier = Branch {
            span,
            condition: took_a_branch(span),
            body: Vec::new(),
        };
        branches.insert(0, earlier);
        let kind = StatementKind::If {
            branches,
            otherwise,
        };
        Some(Statement { span, kind })
    }

    /// Whether a sentence that starts at `next` would follow the text before it, and be no part of that.
    pub fn ends_before(mut self, next: u32) -> bool {
        self.rest_of_conditional();
        while self.top_level().is_some() {}
        // No later line can mend a stray character, as one can a text or a comment that is not closed.
        if !self.lexical_errors.is_empty() && self.outline.clauses.is_empty() {
            return self.ends_with_period();
        }
        let (starts, clauses) = (&self.outline.starts, &self.outline.clauses);
        let Some(index) = starts.iter().position(|it| it.span.start == next) else {
            return false;
        };
        let (start, last) = (&starts[index], starts[..index].last());
        // The clauses that hold the last sentence. Some go on only with a word of their own.
        let innermost = last.and_then(|it| it.clause).map(|it| &clauses[it]);
        let mut around = successors(innermost, |it| Some(&clauses[it.parent?]));
        let is_ended = if start.previous.kind == Kind::BlankLine {
            around.last().is_none_or(|it| it.kind != ClauseKind::Try)
        } else {
            let before = &self.text[..self.file.range(start.previous.span).end];
            let may_go_on = |clause: &Clause| match clause.kind {
                ClauseKind::Try | ClauseKind::Depending => true,
                ClauseKind::If => clause.parent.is_some() && !before.ends_with(".."),
                _ => false,
            };
            let is_open = around.any(may_go_on) || self.starts_thread();
            start.span == self.tokens[0].span || before.ends_with('.') && !is_open
        };
        start.clause.is_none() && is_ended
    }

    /// An entry waits for its threads, so one that starts any takes in the rest of its paragraph.
    fn starts_thread(&self) -> bool {
        let is = |index, word| self.word_at(index).eq_ignore_ascii_case(word);
        let opens = |at| is(at, "start") && is(at + 1 + usize::from(is(at + 1, "a")), "thread");
        !is(0, "to") && (0..self.tokens.len()).any(opens)
    }

    /// Whether the text is one word that ends a program, which people expect to need no period.
    pub fn is_bare_exit(&self) -> bool {
        self.word == "exit" && is_space(self.token_at(1).kind)
    }
}

fn is_space(kind: Kind) -> bool {
    matches!(kind, Kind::BlankLine | Kind::End)
}

fn took_a_branch(span: Span) -> Expression {
    let text = TOOK_A_BRANCH.into();
    let kind = ExpressionKind::Name(Name { text, span });
    Expression { span, kind }
}

/// If the sentence is an `If` that the next entry could continue, has it note whether it takes a branch.
pub fn leave_open(sentence: &mut Statement) -> bool {
    let span = sentence.span;
    let StatementKind::If {
        branches,
        otherwise: otherwise @ None,
    } = &mut sentence.kind
    else {
        return false;
    };
    let note = |truth| {
        let (target, kind) = (took_a_branch(span).into(), ExpressionKind::Boolean(truth));
        let value = Expression { span, kind }.into();
        let kind = StatementKind::Assign { target, value };
        Statement { span, kind }
    };
    for branch in branches {
        branch.body.insert(0, note(true));
    }
    *otherwise = Some(vec![note(false)]);
    true
}
