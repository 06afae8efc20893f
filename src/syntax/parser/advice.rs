//! Guesses what the writer meant, where the parser has met something that cannot come next.

use super::{Failure, Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{ExpressionKind, Statement, StatementKind};
use crate::syntax::lexer::Kind;
use crate::syntax::phrases::{Position, rows_starting};
use crate::syntax::words::Keyword;
use crate::syntax::{foreign_hints, spelling, typo_hints};

pub(super) const COMPARISONS: &str = "the comparisons are `is`, `is not`, `is greater than`, `is less than`, `is at least` and `is at most`";
const COMMA_AFTER_HEADER: &str = "a comma follows the header, as in `If x is 1 then, print x.`";
const NO_BRACES: &str =
    "a clause has no braces: a comma opens it, and a period or a blank line closes it";
const ONE_VALUE: &str = "to print several values, put them in one text: `Print \"{one} {other}\"`";
const SEARCH: &str = "to search, write `WHOLE contains PART` or `the position of PART in WHOLE`; or end the sentence before this";
const SUBSCRIPT: &str = "an element is read as `element 1 of LIST`, and a key as `MAP's \"key\"`";

impl Parser<'_> {
    fn previous_word(&self) -> &str {
        self.word_at(self.at.saturating_sub(1))
    }

    pub(super) fn expected_sentence(&self) -> Failure {
        let failure = self.expected("a sentence");
        if self.type_word_at(self.at).is_some() {
            let noun = self.source(self.span()).to_lowercase();
            return failure.help(format!(
                "a variable is declared as `a {noun} called NAME is VALUE`"
            ));
        }
        match self.word {
            "add" | "subtract" => failure.help("to change a number, write `Set x to x add 1`; to add to a list, `append x to LIST`"),
            "}" if self.paragraph_failed => Failure::reported(),
            "{" | "}" => failure.help(NO_BRACES),
            "-" if self.ahead_is(1, "-") => failure.help("a comment goes in parentheses: `(like this)`"),
            _ if matches!(self.kind(), Kind::Reserved(_)) && self.ahead_is(1, "is") => failure.help(self.reserved_help()),
            _ => failure.help("a sentence starts with an action, such as `Print` or `Set`"),
        }
    }

    pub(super) fn expected_value(&self) -> Failure {
        if let Some(comment) = self.comment_before() {
            return self.comment_as_value(comment).into();
        }
        let mut failure = self.expected("a value");
        if self.is("zero") && !self.own_names.has(self.text_at(self.at)) {
            failure = failure.edit(self.span(), "0");
        }
        let is_reserved = |index| matches!(self.token_at(index).kind, Kind::Reserved(_));
        failure.help(match (self.previous_word(), self.word) {
            (_, "each") => {
                "`each` stands for a whole argument, as in `Print each n from numbers`".into()
            }
            (_, "negative" | "subtract") => "a negative number is written `-5`".into(),
            (_, "zero") => "write `0`".into(),
            ("is" | "not", "in") => "write `COLLECTION contains ITEM`".into(),
            ("is" | "not", "between" | "on") => COMPARISONS.into(),
            ("is", "full" | "readable" | "writable" | "running") => {
                format!("this is a property: write `NAME's {}`", self.word)
            }
            ("is" | "to", "empty") => {
                "an empty list is `[]`, an empty map `{}` and an empty text `\"\"`".into()
            }
            ("and" | "or", "greater" | "less" | "is") => {
                "each comparison names its subject: `x is greater than 1 and x is less than 9`"
                    .into()
            }
            (_, "a") if self.ahead_is(1, "copy") => {
                "a list is copied by a slice, `elements 1 onward of LIST`; a buffer or a thing by assigning it".into()
            }
            (_, "a") if self.ahead_is(1, "random") => {
                "write `a random number from 1 to 6`".into()
            }
            ("the", "file") if self.word_at(self.at.saturating_sub(2)) == "copy" => {
                "a file is copied by `Write the contents of PATH to the file OTHER`".into()
            }
            ("the", "file") if self.starts_operand_at(self.at + 1) => {
                "a path stands alone, as in `If \"notes.txt\" is available`".into()
            }
            ("element", "of") => {
                "write `element 1 of LIST`, `LIST's first` or `LIST's last`".into()
            }
            _ if is_reserved(self.at) && !self.is_connector() && !self.token().starts_line => {
                self.reserved_help()
            }
            _ if is_reserved(self.at.saturating_sub(1)) => {
                format!(
                    "write a name, a number or a text after `{}`",
                    self.source(self.previous())
                )
            }
            _ => "a value is a name, a number, a text in double quotes, a list or a map".into(),
        })
    }

    fn reserved_help(&self) -> String {
        let name = spelling(self.text_at(self.at));
        format!("this word is reserved; a name spelled like it is written `{name}`")
    }

    /// A comment that follows the previous token on its line, just before the current one.
    pub(super) fn comment_before(&self) -> Option<Span> {
        let (start, end) = (self.previous().end, self.span().start);
        let gap = self.source(Span {
            start,
            end: end.max(start),
        });
        let open = gap
            .find(['(', '\n'])
            .filter(|&at| gap[at..].starts_with('('))?;
        Some(Span::within(start, open..gap.rfind(')')? + 1))
    }

    fn comment_as_value(&self, comment: Span) -> Diagnostic {
        let inside = self.source(comment);
        let inside = &inside[1..inside.len() - 1];
        let is_short = inside.len() <= 40 && !inside.contains('\n');
        let inside = if is_short { inside } else { "..." };
        let help = match self.previous_word() {
            "print" | "if" | "while" | "return" | "append" => {
                format!(
                    "leave them out: `{} {inside}`",
                    self.source(self.previous())
                )
            }
            _ if inside.contains(',') => format!("a list goes in brackets: `[{inside}]`"),
            _ => format!("group with braces: `{{{inside}}}`"),
        };
        Diagnostic::error(
            comment,
            "a value is missing, because parentheses make a comment",
        )
        .label("this is a comment")
        .help(help)
    }

    pub(super) fn unexpected_after_action(&self) -> Failure {
        let failure = self.expected("the sentence to end");
        let verb =
            (self.outline.starts.last()).and_then(|it| Keyword::spelled(self.source(it.span)));
        let verb = verb.map_or("", Keyword::canonical);
        let is_print = verb == "print";
        failure.help(match self.word {
            "from" if verb == "delete" => "write `Remove key KEY from MAP`, or `Remove element {the position of ITEM in LIST} of LIST`",
            "to" if self.previous_word() == "rounded" => "a hole rounds to a count of places: `\"{price:.2}\"`",
            "to" | "into" if is_print => "`Print` goes to standard output; for another file, `Write \"a line\\n\" to FILE`",
            "of" if self.previous_word() == "number" => "a count of elements is `LIST's length`",
            "in" => foreign_hints::value(self.word_at(self.at + 1)).unwrap_or(SEARCH),
            "-" if self.ahead_is(1, "-") => "write it in words: `Decrement x`",
            "-" => "subtraction is written `x subtract 1`",
            "[" => SUBSCRIPT,
            "and" => "actions are joined by commas inside a clause, and by periods outside one",
            "treating" => "`treating` follows its `each` clause directly: `append each x from xs treating 1 as 2 to ys`",
            _ if self.is("by") && self.is_name_at(self.at) => "to step by more than 1, write `Set x to x add 2`",
            word => foreign_hints::value(word).unwrap_or(match is_print && self.starts_operand() {
                true => ONE_VALUE,
                false => "end it with a period before this",
            }),
        })
    }

    pub(super) fn unexpected_after_header(&self) -> Failure {
        let failure = self.expected("a comma and an action");
        match self.word {
            "not" if self.previous_word() == "does" => failure
                .help("each test names its subject: `x is not empty and x does not contain \"a\"`"),
            "greater" | "less" | "not" => {
                let help = format!("a comparison starts with `is`: `x is {} ...`", self.word);
                match self.ahead_is(1, "than") && !self.is("not") {
                    true => failure.help(help).edit(self.span().before(), "is "),
                    false => failure.help(help),
                }
            }
            "is" => failure.help("join two comparisons with `and`"),
            "exists" => failure.help("ask whether a path exists with `PATH is available`"),
            "{" => failure.help(NO_BRACES),
            "[" => failure.help(SUBSCRIPT),
            "-" => failure.help("subtraction is written `x subtract 1`"),
            word => {
                let foreign_hint =
                    foreign_hints::sentence(word).or_else(|| foreign_hints::value(word));
                failure.help(foreign_hint.unwrap_or(COMMA_AFTER_HEADER))
            }
        }
    }

    /// Whether the current token is a minus sign with an operand and a space on each side.
    pub(super) fn is_subtraction(&self) -> bool {
        let (sign, next) = (self.token(), self.token_at(self.at + 1));
        let before = self.at.saturating_sub(1);
        let follows_operand = matches!(self.token_at(before).kind, Kind::Number | Kind::Character)
            || self.is_name_at(before)
            || matches!(self.word_at(before), "}" | "]");
        self.is("-")
            && follows_operand
            && self.starts_operand_at(self.at + 1)
            && self.previous().end < sign.span.start
            && sign.span.end < next.span.start
            && !(sign.starts_line || next.starts_line)
    }

    /// Refuses `Repeat until ...` and `Repeat forever`.
    pub(super) fn refuse_foreign_repeat(&self) -> Parsed<()> {
        let is_foreign = matches!(self.word, "until" | "forever") && !self.own_names.has(self.word);
        match foreign_hints::sentence(self.word).filter(|_| is_foreign) {
            Some(advice) => Err(self.expected("a count").help(advice)),
            None => Ok(()),
        }
    }

    /// Explains a comma that follows `sentence` at the top level.
    pub(super) fn stray_comma(&self, sentence: Option<&Statement>) -> Diagnostic {
        let is_number = |index| self.token_at(index).kind == Kind::Number;
        let is_separator = is_number(self.at.saturating_sub(1))
            && is_number(self.at + 1)
            && self.token_at(self.at + 1).span.start == self.span().end;
        let help = match sentence
            .map(|it| &it.kind)
            .filter(|_| self.is_value_at(self.at + 1))
        {
            _ if is_separator => "a number has no separators: `1000`",
            Some(StatementKind::Print { .. }) => ONE_VALUE,
            Some(StatementKind::Declare(_) | StatementKind::Assign { .. }) => {
                "a list goes in brackets: `[1, 2, 3]`"
            }
            Some(StatementKind::Evaluate(call)) if matches!(call.kind, ExpressionKind::Call(_)) => {
                "arguments are joined by `and`"
            }
            _ => {
                "end the sentence with a period; commas join actions only inside `If`, `On error` or a loop"
            }
        };
        Diagnostic::error(self.span(), "no clause is open for this comma to continue").help(help)
    }

    /// Whether the token is a literal or a variable, and so starts no sentence.
    pub(super) fn is_value_at(&self, index: usize) -> bool {
        match self.token_at(index).kind {
            Kind::Number | Kind::Character | Kind::Text => true,
            Kind::Word | Kind::Quoted => {
                self.own_names.is_variable(self.text_at(index))
                    && !self.own_names.imports
                    && matches!(self.word_at(index + 1), "." | ",")
                    && !self.starts_phrase_at(index)
            }
            _ => false,
        }
    }

    /// Whether the token is the period of `point.x`, and so starts no sentence that could work.
    pub(super) fn is_dotted_member(&self, period: usize) -> bool {
        let [owner, dot, member] =
            [period.saturating_sub(1), period, period + 1].map(|it| self.token_at(it));
        self.word_at(period) == "."
            && (owner.span.end, dot.span.end) == (dot.span.start, member.span.start)
            && (owner.kind, member.kind) == (Kind::Word, Kind::Word)
            && !self.own_names.is_function(self.text_at(period + 1))
            && !self.own_names.imports
            && !self.starts_phrase_at(period + 1)
            && !matches!(self.word_at(period + 2), "is" | "equal" | "'s")
    }

    pub(super) fn dotted_member(&self) -> Failure {
        let (owner, member) = (self.text_at(self.at - 1), self.text_at(self.at + 1));
        Diagnostic::error(self.span(), "a period always ends the sentence")
            .help(format!("write `{owner}'s {member}`"))
            .edit(self.span(), "'s ")
            // Otherwise it may be a file's name that lacks its quotes.
            .certain_if(self.own_names.is_variable(owner))
            .into()
    }

    /// Explains a name that stands directly before another word or a literal.
    pub(super) fn missing_preposition(&self, index: usize) -> Failure {
        let span = self.token_at(index).span;
        let (name, written) = (self.text_at(index), self.source(span));
        let starts_sentence = self.outline.starts.last().is_some_and(|it| it.span == span);
        let is_own = self.own_names.has(name);
        if starts_sentence && !is_own {
            if let Some(mut rows) = rows_starting(Position::Sentence, name)
                && let Some(row) = rows.next()
            {
                let usage = || format!("it is written like `{}`", row.usage());
                let help = foreign_hints::sentence(name).map_or_else(usage, String::from);
                let error = Diagnostic::error(span, format!("`{written}` cannot go on like this"));
                return error.help(help).into();
            }
            let help = typo_hints::opening_word(name).unwrap_or_else(|| {
                "a sentence starts with an action such as `Print` or `Set`, or calls a function: `NAME of ARGUMENT`".into()
            });
            let error = Diagnostic::error(span, format!("no sentence starts with `{written}`"));
            return error.help(help).into();
        }
        let joined = format!("{name} {}", self.text_at(self.at));
        let is_member = self.word_at(index.saturating_sub(1)) == "'s";
        let is_own = is_own || is_member;
        let unknown = Some(name).filter(|_| !is_own);
        let foreign_hint = (unknown.and_then(foreign_hints::value))
            .or_else(|| foreign_hints::value(self.word))
            .or_else(|| foreign_hints::sentence(unknown.unwrap_or(self.word)));
        let message = format!("this follows `{written}` with no word between");
        let mut error = Diagnostic::error(self.span(), message);
        let help = if self.own_names.has(&joined) {
            error = error.edit(span.to(self.span()), format!("'{joined}'"));
            error = error.certain_if(self.source(span.to(self.span())) == joined);
            format!("a name of several words takes single quotes: `'{joined}'`")
        } else if self.own_names.is_function(name) {
            error = error.guess(self.span().before(), "of ");
            format!("arguments start with `of`, `with`, `to` or `on`: `{written} of ...`")
        } else if name == "sorted" && self.is("by") {
            "to sort by another list, write the sentence `Sort LIST by RANKS`".into()
        } else if self.is("[") {
            SUBSCRIPT.into()
        } else if self.in_hole() {
            "a hole holds one expression; for a brace that starts no hole, write `{{`".into()
        } else if let Some(foreign_hint) = foreign_hint {
            foreign_hint.into()
        } else if starts_sentence {
            format!("to give it a value, write `Set {written} to ...`")
        } else if !is_own && self.kind() == Kind::Text {
            "any text may have holes, so it takes no prefix: `\"the total is {total}\"`".into()
        } else if !is_own && self.is_name_at(self.at) {
            format!("a text goes in double quotes: `\"{joined}\"`")
        } else {
            "end the sentence with a period, or put an operator such as `add` between them".into()
        };
        error.help(help).into()
    }
}
