//! What is said of the word under the pointer.

use std::ops::Range;

use super::{File, Program, forms};
use crate::check::index::{DefinitionId, DefinitionKind};
use crate::descriptions::{self, Description, Place};
use crate::source::Span;
use crate::syntax::ast::{Comparison, Expression, ExpressionKind, StatementKind};
use crate::syntax::lexer::Kind;
use crate::syntax::phrases::Phrase;
use crate::syntax::{spelling, visit};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub range: Range<usize>,
    /// In Vox.
    pub code: String,
    /// In Markdown. It may be empty.
    pub text: String,
}

/// Paragraphs, without those that are missing.
fn paragraphs(parts: [Option<String>; 2]) -> String {
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    parts.join("\n\n")
}

/// As the manual has it, which is one of several ways.
fn words_of(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "is equal",
        Comparison::NotEqual => "is not",
        Comparison::Less => "is less",
        Comparison::LessOrEqual => "is at most",
        Comparison::Greater => "is greater",
        Comparison::GreaterOrEqual => "is at least",
    }
}

impl<'a> File<'a> {
    pub fn hover(self, offset: usize) -> Option<Hover> {
        let (offset, lexemes, program) = (self.clamp(offset), self.lexemes(), self.program);
        let index = lexemes.at(offset).filter(|_| !lexemes.in_comment(offset))?;
        let range = lexemes[index].range.clone();
        if let Some(header) = self.closed_by(range.start) {
            let line = self.lines().position(header.start).line + 1;
            let text = format!("This period closes the clause that opens on line {line}.");
            let code = self.text()[header].to_owned();
            return Some(Hover { range, code, text });
        }
        if let Some(name) = self.name_at(offset) {
            let (range, id) = (name.range.clone(), name.definition);
            let (code, text) = (program.declaration(id), program.documentation(id));
            return Some(Hover { range, code, text });
        }
        if let Some(seen) = self.module_at(index) {
            let module = &program.analysis.ast.modules[seen.module];
            let file = program.file_at(module.span)?;
            let opening = file.lexemes().comments.first().filter(|it| it.start == 0);
            let text = opening.map(|it| file.prose(it)).unwrap_or_default();
            let code = lexemes.text(index).to_owned();
            return Some(Hover { range, code, text });
        }

        let expression = self.expression_at(self.span(range.clone()));
        let ty = expression
            .and_then(|it| self.type_of(it.span))
            .map(|ty| program.a(ty));
        let is_word = matches!(lexemes.kind(index), Kind::Word | Kind::Reserved(_));
        match is_word.then(|| self.form_at(index, expression)).flatten() {
            Some(form) => {
                let gives = ty.map(|ty| format!("Here it gives {ty}."));
                let text = paragraphs([Some(forms::documentation(form)), gives]);
                let code = form.form.to_owned();
                Some(Hover { range, code, text })
            }
            None => Some(Hover {
                range: self.range(expression?.span),
                code: ty?,
                text: String::new(),
            }),
        }
    }

    fn type_of(self, span: Span) -> Option<crate::abi::Type> {
        let mut types = self.program.index().types().iter();
        types.rfind(|it| it.0 == span).map(|it| it.1)
    }

    /// The innermost that covers a span.
    fn expression_at(self, span: Span) -> Option<&'a Expression> {
        let (mut found, mut next) = (None, None);
        let is_around = |it: &Expression| it.span.covers(span) && self.is_written(it);
        self.statements(&mut |it| {
            visit::operands(it, &mut |it| {
                next = Some(it).filter(|it| is_around(it)).or(next)
            })
        });
        while let Some(expression) = next.take() {
            found = Some(expression);
            visit::children(expression, &mut |it| {
                next = Some(it).filter(|it| is_around(it)).or(next)
            });
        }
        found
    }

    /// A phrase may have literals among its arguments that nobody wrote, which borrow the span of its words.
    fn is_written(self, expression: &Expression) -> bool {
        use ExpressionKind::{Boolean, Invalid, Number, Text};
        let (lexemes, range) = (self.lexemes(), self.range(expression.span));
        let mut within = lexemes.first_from(range.start)..lexemes.first_from(range.end);
        let is_word = |at| {
            matches!(lexemes.kind(at), Kind::Word | Kind::Reserved(_))
                && !matches!(lexemes.word(at), "true" | "false")
        };
        match expression.kind {
            Number(_) | Boolean(_) | Text(_) => !within.any(is_word),
            Invalid => false,
            _ => true,
        }
    }

    /// The form that a word belongs to. The tree says which row of the phrase table that is, and
    /// otherwise the words around it decide.
    fn form_at(self, index: usize, within: Option<&Expression>) -> Option<&'static Description> {
        let lexemes = self.lexemes();
        let span = self.span(lexemes[index].range.clone());
        let (mut row, mut operands) = (None::<&Phrase>, Vec::new());
        let (indices, places) = match within {
            Some(expression) => {
                match &expression.kind {
                    ExpressionKind::Phrase(used) => row = Some(used.phrase),
                    ExpressionKind::Possessive(it) => {
                        let owner = self.program.index().type_name(self.type_of(it.owner.span)?);
                        return forms::property(&it.member.text, &owner);
                    }
                    ExpressionKind::Compare { comparison, .. } => {
                        return descriptions::of_words(Place::AfterValue, words_of(*comparison))
                            .next();
                    }
                    _ => {}
                }
                let places = &[Place::AfterValue, Place::Value][..];
                visit::children(expression, &mut |it| operands.push(it));
                let Range { start, end } = self.range(expression.span);
                (lexemes.first_from(start)..lexemes.first_from(end), places)
            }
            None => {
                self.statements(&mut |statement| {
                    if let StatementKind::Phrase(used) = &statement.kind {
                        row = row.or(statement.span.covers(span).then_some(used.phrase));
                    }
                    if statement.span.covers(span) {
                        visit::operands(statement, &mut |it| operands.push(it));
                    }
                });
                (lexemes.action(index), &[Place::Sentence][..])
            }
        };
        operands.retain(|it| self.is_written(it));
        operands.sort_by_key(|it| it.span);
        let is_own = |&index: &usize| {
            let span = self.span(lexemes[index].range.clone());
            let started = operands.partition_point(|it| it.span.start <= span.start);
            !operands[..started]
                .last()
                .is_some_and(|it| it.span.covers(span))
        };
        let words: Vec<_> = indices
            .filter(is_own)
            .map(|it| forms::key(lexemes.word(it)))
            .collect();
        let last = operands.last().map(|it| it.postfix_subject().unwrap_or(it));
        let ty = last
            .and_then(|it| self.type_of(it.span))
            .map(|ty| self.program.index().type_name(ty));
        forms::best(&words, ty.as_deref(), |form, keys| match row {
            Some(_) => form.phrase == row,
            None => {
                form.phrase.is_none()
                    && places.contains(&form.place)
                    && keys.first().is_some_and(|it| words.contains(it))
            }
        })
    }

    /// What a comment says, without the indentation that Markdown would take for code.
    fn prose(self, comment: &Range<usize>) -> String {
        let written = &self.text()[comment.clone()];
        let inside = written
            .strip_prefix('(')
            .and_then(|it| it.strip_suffix(')'));
        let lines: Vec<_> = inside.unwrap_or_default().lines().map(str::trim).collect();
        lines.join("\n")
    }

    /// The comments on the lines straight above the one with this name, or else one that ends that line.
    fn comment_on(self, name: Range<usize>) -> Option<String> {
        let (text, comments) = (self.text(), &self.lexemes().comments);
        let line_start = |offset| self.lines().line_start(offset);
        let mut start = line_start(name.start);
        let (earlier, later) = comments.split_at(comments.partition_point(|it| it.start < start));
        let mut above = Vec::new();
        for comment in earlier.iter().rev() {
            let is_next = text
                .get(comment.end..start)
                .is_some_and(|gap| gap.trim_matches([' ', '\t']) == "\n");
            start = line_start(comment.start);
            if !is_next || !text[start..comment.start].trim().is_empty() {
                break;
            }
            above.push(self.prose(comment));
        }
        above.reverse();
        let next = later.get(later.partition_point(|it| it.start < name.end));
        let beside = next.filter(|it| line_start(it.start) == line_start(name.start));
        let said = if above.is_empty() {
            self.prose(beside?)
        } else {
            above.join("\n")
        };
        Some(said).filter(|it| !it.is_empty())
    }
}

impl Program {
    /// A definition as a program would write it, without any body or first value.
    pub(super) fn declaration(&self, id: DefinitionId) -> String {
        let definition = self.definition(id);
        let name = spelling(&definition.name);
        match (definition.kind, definition.ty) {
            (DefinitionKind::Function, _) => self.signature(id).label,
            (DefinitionKind::Thing | DefinitionKind::Choice, _) => {
                let written = self.file_at(definition.span).map(|file| {
                    let lexemes = file.lexemes();
                    let index = lexemes.first_from(file.range(definition.span).start);
                    &file.text()[lexemes.range_of(lexemes.sentence(index))]
                });
                written.map_or(name, |it| format!("{it}."))
            }
            (DefinitionKind::Option, Some(ty)) => format!("{}'s {name}", self.a(ty)),
            (_, Some(ty)) => format!("{} called {name}", self.a(ty)),
            (_, None) => name,
        }
    }

    /// In Markdown: what a function gives, and the definition's comment.
    pub(super) fn documentation(&self, id: DefinitionId) -> String {
        let definition = self.definition(id);
        let result = definition
            .ty
            .filter(|_| definition.kind == DefinitionKind::Function);
        let file = self.file_at(definition.span);
        let has_own_line = !matches!(
            definition.kind,
            DefinitionKind::Parameter | DefinitionKind::Option
        );
        let comment = file
            .filter(|_| has_own_line)
            .and_then(|it| it.comment_on(it.range(definition.span)));
        paragraphs([result.map(|ty| format!("Gives {}.", self.a(ty))), comment])
    }
}
