//! Actions: the statements that open no clause.

use super::failures::fail;
use super::loops::name_as_value;
use super::names::text_as_name;
use super::{Parsed, Parser, Stops};
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;
use crate::syntax::phrases::{Position, rows_starting};

impl Parser<'_> {
    pub(super) fn action(&mut self) -> Parsed<StatementKind> {
        let action = match self.word {
            _ if self.at_misused_word() && self.continues_name() => self.assignment_or_call(),
            "print" => self.print(),
            "append" => self.append(),
            "increment" => self.step(Operator::Add),
            "decrement" => self.step(Operator::Subtract),
            "break" => self.one_word(StatementKind::Break),
            "continue" => self.one_word(StatementKind::Continue),
            "return" => self.return_value(),
            "exit" => self.exit(),
            _ if self.at_expectation() => self.expectation(),
            _ if self.at_failure_action() => self.failure_action(),
            _ => self.phrase_or_action(),
        }?;
        self.end_of_action()?;
        Ok(action)
    }

    /// The actions that start with a word which rows of the phrase table may start with too.
    fn phrase_or_action(&mut self) -> Parsed<StatementKind> {
        if let Some(phrase) = self.phrase(Position::Sentence)? {
            return Ok(StatementKind::Phrase(phrase));
        }
        match self.word {
            "set" | "create" => self.set(),
            "copy" => self.copy(),
            "parse" => self.parse_flags(),
            "a" | "an" if self.ahead_is(1, "is") => {
                let target = self.place()?;
                self.advance();
                self.assignment(target)
            }
            "a" | "an" if !self.ahead_is(2, "'s") => self.declaration(),
            "the" if self.type_word_at(self.at + 1).is_some() => self.declaration(),
            _ => self.assignment_or_call(),
        }
    }

    pub(super) fn can_start_sentence(&self) -> bool {
        self.is_name_at(self.at)
            || rows_starting(Position::Sentence, self.word).is_some()
            || self.is("on") && self.ahead_is(1, "error")
            || self.at_case()
            || self.is("to") && self.token().starts_line
            || matches!(
                self.word,
                "print"
                    | "append"
                    | "increment"
                    | "decrement"
                    | "break"
                    | "continue"
                    | "return"
                    | "exit"
                    | "set"
                    | "create"
                    | "copy"
                    | "parse"
                    | "a"
                    | "an"
                    | "the"
                    | "if"
                    | "while"
                    | "repeat"
                    | "for"
                    | "see"
                    | "library"
            )
    }

    pub(super) fn at_end_of_action(&self) -> bool {
        matches!(self.word, "." | "," | "but" | "otherwise") || self.at_paragraph_end()
    }

    /// The period may be left out, so the next sentence may follow directly.
    fn end_of_action(&self) -> Parsed<()> {
        if self.at_end_of_action() || self.at_alternative() {
            return Ok(());
        }
        let on_same_line = !self.token().starts_line;
        let starts_argument = self.starts_operand() && !matches!(self.word, "-" | "a" | "an");
        if on_same_line && starts_argument && self.is_name_at(self.at - 1) {
            return Err(self.missing_preposition(self.at - 1));
        }
        if self.can_start_sentence() && !(on_same_line && self.is_stray_word()) {
            return Ok(());
        }
        Err(self.unexpected_after_action())
    }

    /// Whether the current token is a name that could not start a sentence of this program.
    pub(super) fn is_stray_word(&self) -> bool {
        let is_unknown = !self.own_names.has(self.text_at(self.at))
            && !self.own_names.imports
            && !self.starts_phrase_at(self.at)
            && !self.at_expectation()
            && !self.at_failure_action();
        self.is_name_at(self.at) && (is_unknown || self.is_value_at(self.at))
    }

    fn one_word(&mut self, kind: StatementKind) -> Parsed<StatementKind> {
        self.advance();
        Ok(kind)
    }

    fn print(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let value = Box::new(self.sole_argument(Self::value)?);
        let newline = !self.eat("without");
        if !newline {
            self.eat_article();
            self.expect("newline", "Print VALUE without newline")?;
        }
        Ok(StatementKind::Print { value, newline })
    }

    fn append(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let as_byte = self.eat_byte_before_amount();
        let value = self.stopping_at(Stops::TO, |parser| parser.sole_argument(Self::value))?;
        let destination = match self.inherited_destination.clone() {
            Some(inherited) if !self.is("to") => {
                self.spend(inherited.span);
                inherited
            }
            inherited => {
                self.expect("to", "append VALUE to LIST")?;
                if !as_byte && let Some(mut phrase) = self.phrase(Position::Destination)? {
                    let bounds = None;
                    phrase
                        .arguments
                        .insert(0, Argument::Value { value, bounds });
                    return Ok(StatementKind::Phrase(phrase));
                }
                let destination = self.place()?;
                if let Some(first) = inherited.filter(|it| !is_same_place(it, &destination)) {
                    let message = "every alternative of an `append` has the same destination";
                    return fail(
                        destination.span,
                        message,
                        "leave out `to ...`, or use `If` and `Otherwise`",
                    )
                    .map_err(|failure| failure.related(first.span, "the destination"));
                }
                destination
            }
        };
        let (value, destination) = (Box::new(value), Box::new(destination));
        Ok(StatementKind::Append {
            value,
            destination,
            as_byte,
        })
    }

    /// Steps over the `byte` of `Append byte 65`, but not of `Append byte 3 of word`, nor one that
    /// is a loop's variable.
    fn eat_byte_before_amount(&mut self) -> bool {
        let start = self.at;
        let amount = start + 1 + usize::from(self.is("the"));
        let starts_amount = self.starts_operand_at(amount) || self.word_at(amount) == "each";
        if self.word_at(amount - 1) != "byte" || !starts_amount {
            return false;
        }
        self.go_to(amount);
        let is_amount = self.is("each")
            || self.with_only(Stops::TO | Stops::OF, Self::sum).is_ok() && !self.is("of");
        self.go_to(if is_amount { amount } else { start });
        is_amount
    }

    fn copy(&mut self) -> Parsed<StatementKind> {
        self.advance();
        let value = self.stopping_at(Stops::TO, |parser| parser.sole_argument(Self::sum))?;
        self.expect("to", "copy VALUE to BUFFER")?;
        let (value, destination) = (Box::new(value), Box::new(self.place()?));
        Ok(StatementKind::Copy { value, destination })
    }

    fn step(&mut self, operator: Operator) -> Parsed<StatementKind> {
        self.advance();
        let target = Box::new(self.place()?);
        if self.is("by") {
            return Err(self.unexpected_after_action());
        }
        Ok(StatementKind::Step { target, operator })
    }

    /// Something that can be written to: a name, or a field, key, element or byte of one. Braces
    /// group, as in `{element 2 of rows}'s total`.
    pub(super) fn place(&mut self) -> Parsed<Expression> {
        let stops = Stops::TO | Stops::OF | Stops::ON | Stops::WITH;
        if self.is("the") && self.property_before_owner() > 0 {
            return self.stopping_at(stops, Self::bare_operand);
        }
        self.eat("the");
        if self.is("{") {
            let open = self.advance();
            let inner = self.with_only(Stops::NONE, |parser| parser.nested(Self::place))?;
            self.close(open, "}", "`}`")?;
            let span = self.since(open);
            let owner = Expression { span, ..inner };
            return self.stopping_at(stops, |parser| parser.possessives(owner));
        }
        let is_part =
            matches!(self.word, "element" | "byte") && self.starts_operand_at(self.at + 1);
        if is_part {
            return self.stopping_at(stops, Self::bare_operand);
        }
        let name = match self.word {
            "number" | "byte" => self.take_keyword_as_name(),
            _ => self.new_name()?,
        };
        self.deepest = self.depth;
        self.stopping_at(stops, |parser| parser.possessives(name_as_value(name)))
    }

    fn return_value(&mut self) -> Parsed<StatementKind> {
        self.advance();
        if self.at_end_of_action() {
            return Ok(StatementKind::Return {
                ty: None,
                value: None,
            });
        }
        let ty = self.returned_type();
        if ty.is_some() {
            self.eat(",");
            if !self.starts_operand() {
                return Err(self.expected_value());
            }
        }
        let value = self.condition()?;
        let (ty, value) = match (ty, &value.kind) {
            (Some(ty), _) => self
                .results(ty, value)
                .map(|(ty, value)| (Some(ty), value))?,
            (None, ExpressionKind::Thing(literal)) => (Some(literal.ty.clone()), value),
            (None, _) => (None, value),
        };
        let value = Some(Box::new(value));
        Ok(StatementKind::Return { ty, value })
    }

    /// Tells `Return a point, p` from `Return a point's origin`, and `Return number, 1` from
    /// `Return number add 1`.
    fn returned_type(&mut self) -> Option<Type> {
        let has_article = !self.ahead_is(2, "'s") && !self.at_thing_literal() && self.eat_article();
        let is_followed = self.ahead_is(1, ",")
            || self.starts_operand_at(self.at + 1)
            || self.is_tuple_type_at(self.at)
            || self.is_channel_type_at(self.at);
        let is_type = match self.type_word_at(self.at) {
            Some(_) => has_article || is_followed,
            None => has_article && is_followed && self.is_name_at(self.at),
        };
        is_type.then(|| self.take_type())
    }

    fn exit(&mut self) -> Parsed<StatementKind> {
        self.advance();
        if self.at_end_of_action() {
            return Ok(StatementKind::Exit(None));
        }
        self.eat("with");
        Ok(StatementKind::Exit(Some(Box::new(self.sum()?))))
    }

    fn parse_flags(&mut self) -> Parsed<StatementKind> {
        self.advance();
        if !self.eat("flag") {
            self.expect("flags", "Parse flags")?;
        }
        Ok(StatementKind::ParseFlags)
    }

    fn assignment_or_call(&mut self) -> Parsed<StatementKind> {
        let start = self.span();
        if self.kind() == Kind::Text && !self.ahead_is(1, ".") {
            return Err(text_as_name(start, self.source(start).trim_matches('"')).into());
        }
        if let Some(phrase) = self.phrase(Position::Value)? {
            let phrase = self.expression_since(start, ExpressionKind::Phrase(phrase));
            return Ok(StatementKind::Evaluate(Box::new(phrase)));
        }
        if matches!(self.word, "a" | "an") && !self.at_misused_word() {
            return Ok(StatementKind::Evaluate(Box::new(self.operand()?)));
        }
        let starts_place =
            matches!(self.word, "the" | "element" | "byte") || self.at_misused_word();
        if !starts_place && !self.is_name_at(self.at) {
            return Err(self.expected_sentence());
        }
        let target = self.place()?;
        if self.eat("is") || self.eat("equal") {
            return self.assignment(target);
        }
        let kind = match target.kind {
            ExpressionKind::Name(name) => {
                let arguments = self.sentence_arguments()?;
                ExpressionKind::Call(Box::new(Call { name, arguments }))
            }
            ExpressionKind::Possessive(mut member) => {
                member.arguments = self.sentence_arguments()?;
                ExpressionKind::Possessive(member)
            }
            _ => {
                return Err(self
                    .expected("`is` and a value")
                    .help("say what to do with it, as in `Print ...` or `Set ... to VALUE`"));
            }
        };
        Ok(StatementKind::Evaluate(Box::new(
            self.expression_since(start, kind),
        )))
    }

    /// What follows `TARGET is`.
    fn assignment(&mut self, target: Expression) -> Parsed<StatementKind> {
        if let ExpressionKind::Name(name) = &target.kind
            && let Some(ty) = self.tested_type()
        {
            return Ok(StatementKind::Retype {
                name: name.clone(),
                ty,
            });
        }
        let (target, value) = (Box::new(target), Box::new(self.value()?));
        Ok(StatementKind::Assign { target, value })
    }

    /// A call that is a whole sentence takes whole expressions, even as its first argument.
    fn sentence_arguments(&mut self) -> Parsed<Vec<Expression>> {
        let mut arguments = Vec::new();
        let mut more = self.eat_preposition();
        while more {
            arguments.push(self.argument(|parser| parser.with_fallback(&Self::comparison))?);
            more = self.eat_and();
        }
        Ok(arguments)
    }
}

fn is_same_place(left: &Expression, right: &Expression) -> bool {
    use ExpressionKind::{Name, Possessive};
    match (&left.kind, &right.kind) {
        (Name(left), Name(right)) => left.text == right.text,
        (Possessive(left), Possessive(right)) => {
            left.member.text == right.member.text && is_same_place(&left.owner, &right.owner)
        }
        _ => false,
    }
}
