//! Tokens to a tree, by recursive descent. This file is the cursor that the others share.
//!
//! Three things make Vox unusual to parse:
//!
//! - Punctuation closes clauses, and each kind of clause has its own rule: see `clauses`.
//! - `to`, `of`, `on` and `with` start a call's arguments, and also separate the parts of a
//!   sentence. Whoever awaits such a word puts it in [`Stops`], and no call inside takes it.
//! - System sentences come from a table, and are matched by backtracking: see `phrases`.
//!
//! An expression reports nothing by itself but returns a [`Failure`], so trying one has no effect
//! that rewinding does not undo. A sentence reports the failure, skips to its own end, and leaves an
//! `Invalid` node. Depth and backtracking are both bounded; past either bound the file is abandoned.

mod advice;
mod c;
mod channels;
mod choices;
mod clauses;
mod contracts;
mod declarations;
mod expressions;
mod failures;
mod functions;
mod handlers;
mod interface;
mod kinds;
mod libraries;
mod literals;
mod loops;
mod modules;
mod names;
mod operands;
mod own_names;
mod phrases;
mod prompt;
mod recovery;
mod sentences;
mod specifiers;
mod strings;
mod tests;
mod thing_literals;
mod things;
mod top_level;
mod tuples;

use std::collections::VecDeque;
use std::mem::replace;
use std::ops::{BitOr, Range};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::ast::{Expression, ExpressionKind, Name};
use super::lexer::{self, Kind, Token};
use super::limits::{MISTAKES, NESTING};
use super::outline::{ClauseId, Outline};
use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Span};
use failures::{Failure, Parsed};
use loops::Expansion;
pub use modules::{See, Source};
pub use own_names::OwnNames;
pub use prompt::leave_open;
pub use top_level::TopLevel;

pub struct Parser<'a> {
    file: &'a SourceFile,
    text: &'a str,
    tokens: Vec<Token>,
    at: usize,
    /// [`Self::word_at`] the current token.
    word: &'a str,
    own_names: OwnNames,
    /// What this file calls the modules that it has seen so far.
    module_names: FxHashSet<Rc<str>>,
    has_unjoined_names: bool,
    reads_contracts: bool,
    lexical_errors: Vec<Diagnostic>,
    diagnostics: Vec<Diagnostic>,

    stops: Stops,
    /// The `each` clauses of the action being read.
    expansions: Vec<Expansion>,
    /// Only an action has them: not a header, and not a hole.
    expansions_allowed: bool,
    /// In the alternatives to an `append`, its destination.
    inherited_destination: Option<Expression>,
    /// Inside an alternative, `but if` starts the next one.
    in_alternative: bool,
    /// Whether a phrase in this sentence has ended on a word that is one of the program's variables.
    took_variable_for_word: bool,
    /// Whether that is ruled out, as it is when such a sentence is read again.
    variables_win: bool,

    outline: Outline,
    clause: Option<ClauseId>,
    /// Definitions found inside a clause. They are reported, and then kept as if they were not.
    misplaced: VecDeque<TopLevel>,
    /// After an error, which clauses are open is a guess, so stray punctuation goes unreported.
    paragraph_failed: bool,

    depth: usize,
    /// The greatest depth within the operand being read, for what wraps it afterwards to add to.
    deepest: usize,
    /// How many more bytes may be read, counting those read again after backtracking.
    allowance: usize,
    abandoned: bool,
    /// Whether a definition could not be read, so that its name is unknown.
    lost_a_definition: bool,
}

/// Words that end the expression being read, because something around it awaits them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Stops(u16);

impl Stops {
    const NONE: Stops = Stops(0);
    const TO: Stops = Stops(1);
    const OF: Stops = Stops(2);
    const ON: Stops = Stops(4);
    const WITH: Stops = Stops(8);
    const AND: Stops = Stops(16);
    const AS: Stops = Stops(32);
    const TIMES: Stops = Stops(64);
    /// Only after a literal: in `owner of "x"'s name`, the `'s` is about the call's result.
    const POSSESSIVE: Stops = Stops(128);
    /// Only an `and` that the next field of a literal follows.
    const FIELD: Stops = Stops(256);

    fn word(word: &str) -> Stops {
        match word {
            "to" => Stops::TO,
            "of" => Stops::OF,
            "on" => Stops::ON,
            "with" => Stops::WITH,
            "and" => Stops::AND,
            "as" => Stops::AS,
            "times" => Stops::TIMES,
            "'s" => Stops::POSSESSIVE,
            _ => Stops::NONE,
        }
    }

    fn has(self, word: &str) -> bool {
        self.0 & Stops::word(word).0 != 0
    }
}

impl BitOr for Stops {
    type Output = Stops;

    fn bitor(self, other: Stops) -> Stops {
        Stops(self.0 | other.0)
    }
}

impl<'a> Parser<'a> {
    pub fn new(file: &'a SourceFile, range: Range<usize>) -> Self {
        let allowance = 8 * range.len() + (1 << 20);
        let (tokens, lexical_errors) = lexer::tokens(file, range);
        let mut parser = Self {
            file,
            text: &file.text,
            tokens,
            at: 0,
            word: "",
            own_names: OwnNames::default(),
            module_names: FxHashSet::default(),
            has_unjoined_names: false,
            reads_contracts: false,
            lexical_errors,
            diagnostics: Vec::new(),
            stops: Stops::NONE,
            expansions: Vec::new(),
            expansions_allowed: false,
            inherited_destination: None,
            in_alternative: false,
            took_variable_for_word: false,
            variables_win: false,
            outline: Outline::default(),
            clause: None,
            misplaced: VecDeque::new(),
            paragraph_failed: false,
            depth: 0,
            deepest: 0,
            allowance,
            abandoned: false,
            lost_a_definition: false,
        };
        parser.collect_own_names();
        parser.go_to(0);
        parser
    }

    pub fn own_names(&mut self) -> &mut OwnNames {
        &mut self.own_names
    }

    /// Whether an error kept a definition, or the end of the file, from being read.
    pub fn was_cut_short(&self) -> bool {
        let last = self.token_at(self.tokens.len().saturating_sub(2));
        self.abandoned
            || self.lost_a_definition
            || self.lexical_errors.len() > MISTAKES
            || last.kind == Kind::Invalid && self.source(last.span).contains('\n')
    }

    pub fn finish(mut self) -> (Outline, Vec<Diagnostic>) {
        // Of a sentence with a stray character in it, that is all there is to say.
        let starts = &self.outline.starts;
        let sentence = |it: &Diagnostic| {
            starts.partition_point(|start| start.span.start <= it.primary.span.start)
        };
        let spoiled: Vec<usize> = self.lexical_errors.iter().map(sentence).collect();
        self.diagnostics
            .retain(|it| spoiled.binary_search(&sentence(it)).is_err());
        self.diagnostics.append(&mut self.lexical_errors);
        // What is read again after backtracking warns again.
        self.diagnostics.sort_by_key(|it| it.primary.span);
        self.diagnostics.dedup();
        if !self.diagnostics.is_empty() && self.has_unpaired_mark() {
            (self.diagnostics.iter_mut()).for_each(|it| it.is_guess = true);
        }
        (self.outline, self.diagnostics)
    }

    fn token_at(&self, index: usize) -> Token {
        self.tokens[index.min(self.tokens.len() - 1)]
    }

    fn token(&self) -> Token {
        self.tokens[self.at]
    }

    fn kind(&self) -> Kind {
        self.token().kind
    }

    fn span(&self) -> Span {
        self.token().span
    }

    fn source(&self, span: Span) -> &'a str {
        &self.text[(span.start - self.file.base) as usize..(span.end - self.file.base) as usize]
    }

    /// What the grammar calls a token: a reserved word's canonical spelling, another word or a
    /// symbol as written, and nothing for a literal or a quoted name.
    #[inline]
    fn word_at(&self, index: usize) -> &'a str {
        let token = self.token_at(index);
        match token.kind {
            Kind::Reserved(keyword) => keyword.canonical(),
            Kind::Word | Kind::Symbol => self.source(token.span),
            Kind::Possessive => "'s",
            _ => "",
        }
    }

    fn is(&self, word: &str) -> bool {
        self.word.eq_ignore_ascii_case(word)
    }

    fn ahead_is(&self, distance: usize, word: &str) -> bool {
        self.word_at(self.at + distance).eq_ignore_ascii_case(word)
    }

    fn is_name_at(&self, index: usize) -> bool {
        matches!(
            self.token_at(index).kind,
            Kind::Word | Kind::Quoted | Kind::Qualified
        )
    }

    fn at_paragraph_end(&self) -> bool {
        matches!(self.kind(), Kind::BlankLine | Kind::End)
    }

    fn go_to(&mut self, index: usize) {
        self.at = index.min(self.tokens.len() - 1);
        self.word = self.word_at(self.at);
    }

    /// Steps over a token, and gives its span.
    fn advance(&mut self) -> Span {
        let span = self.span();
        self.spend(span);
        self.go_to(self.at + 1);
        span
    }

    /// Counts this much source against the allowance.
    fn spend(&mut self, span: Span) {
        let length = (span.end - span.start) as usize;
        self.allowance = self.allowance.saturating_sub(length);
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.is(word);
        if found {
            self.advance();
        }
        found
    }

    fn eat_article(&mut self) -> bool {
        // `Set a to 1` has the word as a name, which is for `new_name` to report.
        let is_name = self.at_misused_word() || self.ahead_is(1, "to");
        !is_name && (self.eat("a") || self.eat("an"))
    }

    fn skip_blank_line(&mut self) {
        if self.kind() == Kind::BlankLine {
            self.advance();
        }
    }

    fn previous(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    /// From `start` to the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous())
    }

    fn expression_since(&self, start: Span, kind: ExpressionKind) -> Expression {
        let span = self.since(start);
        Expression { span, kind }
    }

    /// The name that a token spells.
    fn text_at(&self, index: usize) -> &'a str {
        let token = self.token_at(index);
        let written = self.source(token.span);
        match token.kind {
            Kind::Quoted => &written[1..written.len() - 1],
            _ => written,
        }
    }

    fn take_name(&mut self) -> Name {
        let text = self.text_at(self.at).into();
        let span = self.advance();
        Name { text, span }
    }

    /// Reads a reserved word as the name that its canonical spelling is.
    fn take_keyword_as_name(&mut self) -> Name {
        let text = self.word.into();
        let span = self.advance();
        Name { text, span }
    }

    fn stopping_at<T>(&mut self, stops: Stops, parse: impl FnOnce(&mut Self) -> T) -> T {
        self.with_only(self.stops | stops, parse)
    }

    fn with_only<T>(&mut self, stops: Stops, parse: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.stops, stops);
        let parsed = parse(self);
        self.stops = outer;
        parsed
    }

    /// Every cycle of the parser's recursion passes through here.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.reach(self.depth + 1)?;
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Notes that the tree has become this deep.
    fn reach(&mut self, depth: usize) -> Parsed<()> {
        self.deepest = self.deepest.max(depth);
        if depth > NESTING || self.allowance == 0 {
            self.abandon(depth);
        }
        match self.abandoned {
            true => Err(Failure::reported()),
            false => Ok(()),
        }
    }

    #[cold]
    fn abandon(&mut self, depth: usize) {
        let message = match depth > NESTING {
            true => format!("this is nested more than {NESTING} levels deep"),
            false => "this has too many possible readings to try".to_owned(),
        };
        let help = "move the inner part into a function or a variable of its own";
        self.report(Diagnostic::error(self.span(), message).help(help).into());
        self.abandoned = true;
    }
}
