//! Operands: names, calls, collections and groups, with the possessives and casts after them.

use std::mem::replace;

use smallvec::SmallVec;

use super::failures::fail;
use super::names::text_as_name;
use super::{Parsed, Parser, Stops};
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;
use crate::syntax::phrases::{Phrase, Position, property_starting, rows_starting};

impl Parser<'_> {
    pub(super) fn starts_operand(&self) -> bool {
        self.starts_operand_at(self.at)
    }

    pub(super) fn starts_operand_at(&self, index: usize) -> bool {
        let word = self.word_at(index);
        match self.token_at(index).kind {
            Kind::Word | Kind::Quoted | Kind::Number | Kind::Character | Kind::Text => true,
            Kind::Qualified | Kind::Invalid => true,
            Kind::Symbol => matches!(word, "-" | "[" | "{"),
            Kind::Reserved(_) => {
                matches!(
                    word,
                    "the"
                        | "a"
                        | "an"
                        | "true"
                        | "false"
                        | "nothing"
                        | "not"
                        | "bit-not"
                        | "number"
                        | "byte"
                        | "element"
                ) || rows_starting(Position::Value, word).is_some()
                    || self.is_misused_word_at(index)
            }
            Kind::Possessive | Kind::BlankLine | Kind::End => false,
        }
    }

    /// An operand with the casts and suffix phrases that follow it.
    pub(super) fn operand(&mut self) -> Parsed<Expression> {
        let start = self.span();
        let outer = replace(&mut self.deepest, self.depth);
        let mut operand = self.bare_operand()?;
        if self.kind() == Kind::Possessive && !self.stops.has("'s") {
            operand = self.possessives(operand)?;
        }
        while self.kind() != Kind::Symbol {
            let kind = if self.is("as") && !self.stops.has("as") {
                self.cast(operand)?
            } else if let Some(mut phrase) = self.phrase(Position::Suffix)? {
                phrase.arguments.insert(
                    0,
                    Argument::Value {
                        value: operand,
                        bounds: None,
                    },
                );
                ExpressionKind::Phrase(phrase)
            } else {
                break;
            };
            self.reach(self.deepest + 1)?;
            operand = self.possessives(self.expression_since(start, kind))?;
        }
        self.deepest = self.deepest.max(outer);
        Ok(operand)
    }

    /// An operand up to any cast.
    pub(super) fn bare_operand(&mut self) -> Parsed<Expression> {
        let outer = replace(&mut self.deepest, self.depth);
        let takes_possessives = !matches!(self.kind(), Kind::Number | Kind::Text);
        let mut operand = self.nested(Self::primary)?;
        if takes_possessives {
            operand = self.possessives(operand)?;
        }
        self.deepest = self.deepest.max(outer);
        Ok(operand)
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let start = self.span();
        let kind = match (self.kind(), self.word) {
            (Kind::Number, _) => self.number(false)?,
            (Kind::Character, _) => self.character(),
            (Kind::Text, _) => self.string_operand()?,
            (Kind::Symbol, "{") => self.braces()?,
            (Kind::Symbol, "[") => self.with_only(Stops::NONE, Self::list)?,
            (Kind::Symbol, "-") => self.negative()?,
            _ if self.at_misused_word() => self.name_or_call()?,
            (_, "true") => self.taken(ExpressionKind::Boolean(true)),
            (_, "false") => self.taken(ExpressionKind::Boolean(false)),
            (_, "nothing") => self.taken(ExpressionKind::Nothing),
            (_, "not") => ExpressionKind::Not(self.prefixed()?),
            (_, "bit-not") => ExpressionKind::Complement(self.prefixed()?),
            (_, "the") if self.property_before_owner() > 0 => self.property_of()?,
            _ if self.at_thing_literal() && self.own_names.is_thing(self.text_at(self.at + 1)) => {
                self.thing_literal()?
            }
            _ => match self.phrase(Position::Value)? {
                Some(phrase) => ExpressionKind::Phrase(phrase),
                None => self.noun()?,
            },
        };
        Ok(self.expression_since(start, kind))
    }

    fn taken(&mut self, kind: ExpressionKind) -> ExpressionKind {
        self.advance();
        kind
    }

    fn prefixed(&mut self) -> Parsed<Box<Expression>> {
        self.advance();
        self.bare_operand().map(Box::new)
    }

    fn negative(&mut self) -> Parsed<ExpressionKind> {
        if self.token_at(self.at + 1).kind != Kind::Number {
            return self.prefixed().map(ExpressionKind::Negate);
        }
        self.advance();
        self.number(true)
    }

    fn string_operand(&mut self) -> Parsed<ExpressionKind> {
        let (span, string) = (self.span(), self.string()?);
        if self.is("of") && !self.stops.has("of") {
            return Err(text_as_name(span, self.source(span).trim_matches(['"', '\\'])).into());
        }
        Ok(string)
    }

    fn noun(&mut self) -> Parsed<ExpressionKind> {
        if self.at_all_the_numbers() {
            let help = "loop over it, as in `For each n from 1 to 10, append n to LIST`";
            return fail(
                self.span().to(self.token_at(self.at + 2).span),
                "a range is not a value",
                help,
            );
        }
        if self.at_thing_literal() {
            return self.thing_literal();
        }
        if self.is_name_at(self.at + 1) && self.ahead_is(2, "'s") && self.eat_article() {
            let thing = self.take_name();
            self.advance();
            let name = self.member_name()?;
            let call = Box::new(Call {
                name,
                arguments: self.arguments()?,
            });
            return Ok(ExpressionKind::Maker { thing, call });
        }
        let after_the = self.eat("the");
        match self.word {
            _ if self.is_name_at(self.at) || self.at_misused_word() => self.name_or_call(),
            "element" => self.indexed(|index, list| ExpressionKind::Element { index, list }),
            "byte" if self.starts_operand_at(self.at + 1) => {
                self.indexed(|index, bytes| ExpressionKind::Byte { index, bytes })
            }
            "number" | "byte" => Ok(ExpressionKind::Name(self.take_keyword_as_name())),
            _ if after_the && self.kind() == Kind::Text => {
                let text = self.source(self.span()).trim_matches(['"', '\\']);
                Err(text_as_name(self.span(), text).into())
            }
            _ => Err(self.expected_value()),
        }
    }

    /// How many words name the property in `the length of x` or `the first element of x`, or else 0.
    pub(super) fn property_before_owner(&self) -> usize {
        let word = self.word_at(self.at + 1);
        let length = match (word, self.word_at(self.at + 2)) {
            ("first" | "last", "element") | ("absolute", "value") => 2,
            ("keys" | "values", _) if !self.is_misused_word_at(self.at + 1) => 1,
            ("length", _) if !self.own_names.has(word) && !self.own_names.imports => 1,
            _ => return 0,
        };
        if self.ahead_is(length + 1, "of") {
            length
        } else {
            0
        }
    }

    /// Reads such a form as the possessive that means the same.
    fn property_of(&mut self) -> Parsed<ExpressionKind> {
        let owner = self.at + self.property_before_owner() + 2;
        self.advance();
        let property = property_starting(&[self.word]).map(|found| found.0);
        let member = self.take_keyword_as_name();
        self.go_to(owner);
        Ok(ExpressionKind::Possessive(Box::new(Possessive {
            owner: self.bare_operand()?,
            member,
            property,
            arguments: Vec::new(),
        })))
    }

    fn indexed(
        &mut self,
        build: fn(Box<Expression>, Box<Expression>) -> ExpressionKind,
    ) -> Parsed<ExpressionKind> {
        let usage = if self.is("byte") {
            "byte POSITION of BUFFER"
        } else {
            "element POSITION of LIST"
        };
        self.advance();
        let index = self.with_only(Stops::OF, Self::sum)?;
        self.expect("of", usage)?;
        Ok(build(Box::new(index), Box::new(self.bare_operand()?)))
    }

    fn name_or_call(&mut self) -> Parsed<ExpressionKind> {
        let name = self.take_name();
        let arguments = self.arguments()?;
        Ok(match arguments.is_empty() {
            true => ExpressionKind::Name(name),
            false => ExpressionKind::Call(Box::new(Call { name, arguments })),
        })
    }

    pub(super) fn eat_preposition(&mut self) -> bool {
        let starts_sentence = match self.word {
            "of" | "with" => false,
            "on" => self.ahead_is(1, "error"),
            "to" => self.token().starts_line && self.source(self.span()) == "To",
            _ => return false,
        };
        !starts_sentence && !self.stops.has(self.word) && self.eat(self.word)
    }

    /// The arguments of a call inside an expression, if any. The first stops before an operator, so
    /// `square of 3 add 1` is 10; a later one takes the arithmetic.
    fn arguments(&mut self) -> Parsed<Vec<Expression>> {
        if !self.eat_preposition() {
            return Ok(Vec::new());
        }
        self.stopping_at(Stops::POSSESSIVE, Self::argument_list)
    }

    fn argument_list(&mut self) -> Parsed<Vec<Expression>> {
        let is_grid = self.is("each");
        let mut arguments = vec![self.argument(Self::operand)?];
        while self.eat_and() {
            arguments.push(if is_grid {
                self.argument(Self::sum)?
            } else {
                self.sum()?
            });
        }
        Ok(arguments)
    }

    /// Each `'s ...` that follows `owner`.
    pub(super) fn possessives(&mut self, mut owner: Expression) -> Parsed<Expression> {
        while self.kind() == Kind::Possessive {
            self.advance();
            let start = owner.span;
            let kind = if matches!(self.kind(), Kind::Text | Kind::Number) || self.is("{") {
                let key = self.nested(|parser| parser.stopping_at(Stops::OF, Self::primary))?;
                ExpressionKind::Key {
                    map: Box::new(owner),
                    key: Box::new(key),
                }
            } else {
                let (member, property) = self.member()?;
                let arguments = self.nested(Self::arguments)?;
                ExpressionKind::Possessive(Box::new(Possessive {
                    owner,
                    member,
                    property,
                    arguments,
                }))
            };
            self.reach(self.deepest + 1)?;
            owner = self.expression_since(start, kind);
        }
        match self.is(".") && self.is_dotted_member(self.at) {
            true => Err(self.dotted_member()),
            false => Ok(owner),
        }
    }

    /// What follows `'s`, and the property that is spelled like it.
    fn member(&mut self) -> Parsed<(Name, Option<&'static Phrase>)> {
        if self.kind() == Kind::Quoted {
            let words: SmallVec<[&str; 4]> = self.text_at(self.at).split(' ').collect();
            let property = property_starting(&words).filter(|found| found.1 == words.len());
            return Ok((self.take_name(), property.map(|found| found.0)));
        }
        let words = [0, 1, 2, 3].map(|ahead| self.word_at(self.at + ahead));
        match property_starting(&words) {
            Some((property, length @ 2..)) => {
                let (start, text) = (self.span(), words[..length].join(" ").into());
                self.go_to(self.at + length);
                Ok((
                    Name {
                        text,
                        span: self.since(start),
                    },
                    Some(property),
                ))
            }
            found => Ok((self.member_name()?, found.map(|found| found.0))),
        }
    }

    fn member_name(&mut self) -> Parsed<Name> {
        match self.kind() {
            Kind::Word | Kind::Quoted => Ok(self.take_name()),
            _ if self.at_misused_word() => Ok(self.take_name()),
            Kind::Reserved(_) if !self.is_connector() => Ok(self.take_keyword_as_name()),
            _ => Err(self
                .expected("a field, a property or a key")
                .help("say which, as in `items's length` or `ages's \"Ann\"`")),
        }
    }

    fn cast(&mut self, value: Expression) -> Parsed<ExpressionKind> {
        self.advance();
        self.eat_article();
        let value = Box::new(value);
        if let Some(base) = self.radix()? {
            if !self.eat("int") {
                self.expect("number", "as a hex number`, or `as a base 7 number")?;
            }
            return Ok(ExpressionKind::Radix {
                digits: value,
                base,
            });
        }
        if self.type_word_at(self.at).is_none() && !self.is_name_at(self.at) {
            let help = "a cast is `as a number`, `as a float`, `as a boolean` or `as text`";
            return Err(self.expected("a type").help(help));
        }
        Ok(ExpressionKind::Cast {
            value,
            ty: self.take_type(),
        })
    }

    fn radix(&mut self) -> Parsed<Option<u32>> {
        let start = self.span();
        let word = self.word.to_ascii_lowercase();
        let digits = match word.as_str() {
            "hex" | "hexadecimal" => "16",
            "octal" => "8",
            "binary" => "2",
            "base" => {
                self.advance();
                self.source(self.span())
            }
            other => match other.strip_prefix("base") {
                Some(digits) if digits.bytes().all(|it| it.is_ascii_digit()) => digits,
                _ => return Ok(None),
            },
        };
        let Some(base) = digits.parse().ok().filter(|base| (2..=36).contains(base)) else {
            let help = "digits are 0 to 9 and then a to z: `as a base 36 number`";
            return fail(
                start.to(self.span()),
                "a base is a number from 2 to 36",
                help,
            );
        };
        self.advance();
        Ok(Some(base))
    }

    fn list(&mut self) -> Parsed<ExpressionKind> {
        let open = self.advance();
        let mut items = Vec::new();
        while !self.is("]") {
            items.push(self.value()?);
            if !self.eat_item_comma() {
                break;
            }
        }
        self.close(open, "]", "`,` or `]`")?;
        Ok(ExpressionKind::List(items))
    }

    fn eat_item_comma(&mut self) -> bool {
        let found = self.eat(",");
        if found {
            self.skip_blank_line();
        }
        found
    }

    /// A group or a map, which a colon tells apart.
    fn braces(&mut self) -> Parsed<ExpressionKind> {
        let open = self.advance();
        if self.eat("}") {
            return Ok(ExpressionKind::Map(Vec::new()));
        }
        self.with_only(Stops::NONE, |parser| {
            let first = parser.value()?;
            if parser.is(":") {
                return parser.map(open, first);
            }
            if parser.is(",") {
                return parser.tuple(open, first);
            }
            parser.close(open, "}", "`}`")?;
            Ok(first.kind)
        })
    }

    fn map(&mut self, open: Span, mut key: Expression) -> Parsed<ExpressionKind> {
        let mut entries = Vec::new();
        loop {
            self.expect(":", "{\"key\": VALUE, ...}")?;
            entries.push((key, self.value()?));
            if !self.eat_item_comma() || self.is("}") {
                break;
            }
            key = self.value()?;
        }
        self.close(open, "}", "`,` or `}`")?;
        Ok(ExpressionKind::Map(entries))
    }

    pub(super) fn close(&mut self, open: Span, closer: &str, expected: &str) -> Parsed<()> {
        match self.eat(closer) {
            true => Ok(()),
            false => Err(self
                .expected(expected)
                .related(open, "this is still open")
                .help(format!("close it with `{closer}`"))),
        }
    }
}
