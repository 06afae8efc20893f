//! Operators, from the loosest to the tightest: `or else`, `or`, `and`, `not`, comparisons, `add`,
//! `multiply`, the bit operators. Each level is a loop, so a long chain is a flat list.

use super::{Parsed, Parser, Stops};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;
use crate::syntax::phrases::Position;

/// What an expression is read as. The two differ only in what `not` and a comma take in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reading {
    Condition,
    Value,
}

impl Parser<'_> {
    /// What follows `If`, `While` or `Return`.
    pub(super) fn condition(&mut self) -> Parsed<Expression> {
        self.with_fallback(&|parser| parser.disjunction(Reading::Condition))
    }

    /// A whole expression anywhere else.
    pub(super) fn value(&mut self) -> Parsed<Expression> {
        self.with_fallback(&|parser| parser.disjunction(Reading::Value))
    }

    /// An expression with no `and` or `or` of its own.
    pub(super) fn comparison(&mut self) -> Parsed<Expression> {
        self.negation(Reading::Value)
    }

    fn disjunction(&mut self, reading: Reading) -> Parsed<Expression> {
        let start = self.span();
        let first = self.conjunction(reading)?;
        if !self.is("or") || self.at_or_else() {
            return Ok(first);
        }
        let mut terms = Vec::with_capacity(2);
        terms.push(first);
        while !self.at_or_else() && self.eat("or") {
            terms.push(self.conjunction(reading)?);
        }
        Ok(self.expression_since(start, ExpressionKind::Any(terms)))
    }

    fn conjunction(&mut self, reading: Reading) -> Parsed<Expression> {
        let start = self.span();
        let first = self.negation(reading)?;
        if !self.at_and() {
            return Ok(first);
        }
        let mut terms = Vec::with_capacity(2);
        terms.push(first);
        while self.eat_and() {
            terms.push(self.negation(reading)?);
        }
        Ok(self.expression_since(start, ExpressionKind::All(terms)))
    }

    /// An `and` that joins values, and not one that starts another action or alternative.
    fn at_and(&self) -> bool {
        self.is("and")
            && !self.stops.has("and")
            && !self.ends_field()
            && !self.is_result_at(self.at + 1)
            && !matches!(
                self.word_at(self.at + 1),
                "if" | "is" | "required" | "print" | "set"
            )
    }

    pub(super) fn eat_and(&mut self) -> bool {
        self.at_and() && self.eat("and")
    }

    fn negation(&mut self, reading: Reading) -> Parsed<Expression> {
        if !self.is("not") {
            return self.compared(reading);
        }
        let start = self.at;
        let not = self.advance();
        let negated = self.nested(|parser| parser.negation(reading))?;
        let is_arithmetic = matches!(negated.kind, ExpressionKind::Arithmetic { .. });
        if reading == Reading::Value && is_arithmetic {
            // With no comparison for it to take in, `not` is an operand: `not x add 1` adds 1.
            self.go_to(start);
            return self.sum();
        }
        Ok(self.expression_since(not, ExpressionKind::Not(Box::new(negated))))
    }

    fn compared(&mut self, reading: Reading) -> Parsed<Expression> {
        let subject = self.sum()?;
        if reading == Reading::Condition && self.is(",") && self.subjects_follow() {
            return self.plural(subject);
        }
        self.predicate(subject)
    }

    /// Whether the comma here continues `x, y and z are ...`, rather than ending a condition.
    fn subjects_follow(&self) -> bool {
        let mut rest = self.at + 1..self.tokens.len();
        let decisive = rest.find(|&index| match self.token_at(index).kind {
            Kind::Reserved(keyword) => matches!(
                keyword.canonical(),
                "are"
                    | "is"
                    | "if"
                    | "while"
                    | "for"
                    | "repeat"
                    | "return"
                    | "print"
                    | "set"
                    | "append"
                    | "called"
                    | "then"
                    | "otherwise"
                    | "but"
            ),
            Kind::Symbol => self.word_at(index) == ".",
            Kind::BlankLine => true,
            _ => false,
        });
        decisive.is_some_and(|index| self.word_at(index) == "are")
    }

    fn plural(&mut self, first: Expression) -> Parsed<Expression> {
        let start = first.span;
        let mut subjects = vec![first];
        while self.eat(",") | self.eat("and") {
            subjects.push(self.stopping_at(Stops::AND, Self::sum)?);
        }
        if !self.is("are") {
            return Err(self
                .expected("`are`")
                .help("it is written `x, y and z are VALUE`"));
        }
        let predicate = self.at;
        let mut terms = Vec::new();
        for subject in subjects {
            self.go_to(predicate);
            terms.push(self.nested(|parser| parser.predicate(subject))?);
        }
        Ok(self.expression_since(start, ExpressionKind::All(terms)))
    }

    /// What is said of `subject`, if anything is.
    fn predicate(&mut self, subject: Expression) -> Parsed<Expression> {
        if self.kind() == Kind::Symbol {
            return Ok(subject);
        }
        let start = subject.span;
        let verb = self.at;
        if let Some((mut phrase, is_negated)) = self.phrase_and_polarity(Position::Condition)? {
            phrase.arguments.insert(
                0,
                Argument::Value {
                    value: subject,
                    bounds: None,
                },
            );
            let test = self.expression_since(start, ExpressionKind::Phrase(phrase));
            return Ok(negated_if(is_negated, test));
        }
        if !(self.eat("is") || self.eat("are") || self.is("equal")) {
            return Ok(subject);
        }
        let is_negated = self.at > verb && self.eat("not");
        let value = Box::new(subject);
        let kind = if let Some(quality) = self.quality() {
            self.advance();
            ExpressionKind::Test { value, quality }
        } else if let Some(ty) = self.tested_type() {
            ExpressionKind::Holds { value, ty }
        } else {
            let comparison = self.comparison_words();
            let (left, right) = (value, Box::new(self.sum()?));
            if is_negated && comparison == Comparison::Equal {
                let comparison = Comparison::NotEqual;
                return Ok(self.expression_since(
                    start,
                    ExpressionKind::Compare {
                        comparison,
                        left,
                        right,
                    },
                ));
            }
            ExpressionKind::Compare {
                comparison,
                left,
                right,
            }
        };
        Ok(negated_if(is_negated, self.expression_since(start, kind)))
    }

    fn quality(&self) -> Option<Quality> {
        Some(match self.word {
            "even" => Quality::Even,
            "odd" => Quality::Odd,
            "positive" => Quality::Positive,
            "negative" => Quality::Negative,
            "zero" => Quality::Zero,
            "empty" => Quality::Empty,
            _ => return None,
        })
    }

    fn comparison_words(&mut self) -> Comparison {
        for (bound, comparison) in [
            ("least", Comparison::GreaterOrEqual),
            ("most", Comparison::LessOrEqual),
        ] {
            if self.is("on") && self.ahead_is(1, bound) {
                self.go_to(self.at + 2);
                return comparison;
            }
        }
        let (strict, inclusive) = match self.word {
            "greater" => (Comparison::Greater, Comparison::GreaterOrEqual),
            "less" => (Comparison::Less, Comparison::LessOrEqual),
            _ => {
                let _ = self.eat("equal") && self.eat("to");
                return Comparison::Equal;
            }
        };
        self.advance();
        if self.is("then") && self.is_value_at(self.at + 1) {
            self.remark(
                Diagnostic::error(self.span(), "a comparison takes `than`, not `then`")
                    .help("write `than`")
                    .edit(self.span(), "than"),
            );
            self.advance();
        }
        self.eat("than");
        if !(self.is("or") && self.ahead_is(1, "equal")) {
            return strict;
        }
        self.go_to(self.at + 2);
        self.eat("to");
        inclusive
    }

    /// The arithmetic operator here, and how tightly it binds.
    pub(super) fn operator(&self) -> Option<(Operator, u8)> {
        Some(match self.word {
            "add" => (Operator::Add, 0),
            "subtract" => (Operator::Subtract, 0),
            "multiply" => (Operator::Multiply, 1),
            "times" if !self.stops.has("times") => (Operator::Multiply, 1),
            "divide" => (Operator::Divide, 1),
            "modulo" => (Operator::Modulo, 1),
            "bit-and" => (Operator::And, 2),
            "bit-or" => (Operator::Or, 2),
            "bit-xor" => (Operator::Xor, 2),
            "bit-shift-left" => (Operator::ShiftLeft, 2),
            "bit-shift-right" => (Operator::ShiftRight, 2),
            _ => return None,
        })
    }

    /// Arithmetic: an expression with no comparison of its own.
    pub(super) fn sum(&mut self) -> Parsed<Expression> {
        self.arithmetic(0)
    }

    /// Precedence climbing, over operators that bind at least as tightly as `least`.
    fn arithmetic(&mut self, least: u8) -> Parsed<Expression> {
        let start = self.span();
        let mut left = self.operand()?;
        while let Some((_, level)) = self.operator().filter(|found| found.1 >= least) {
            let mut steps = Vec::with_capacity(1);
            while let Some((operator, _)) = self.operator().filter(|found| found.1 == level) {
                let span = self.advance();
                self.refuse_by()?;
                steps.push(Step {
                    operator,
                    span,
                    operand: self.arithmetic(level + 1)?,
                });
            }
            let first = Box::new(left);
            left = self.expression_since(start, ExpressionKind::Arithmetic { first, steps });
        }
        Ok(left)
    }

    /// `divide by 2`, where `by` is not one of the program's names.
    fn refuse_by(&self) -> Parsed<()> {
        if self.is("by") && self.starts_operand_at(self.at + 1) && !self.own_names.has(self.word) {
            return Err(self
                .expected("a value")
                .help("an operator takes no `by`: `x divide 2`"));
        }
        Ok(())
    }
}

fn negated_if(is_negated: bool, test: Expression) -> Expression {
    match is_negated {
        true => Expression {
            span: test.span,
            kind: ExpressionKind::Not(Box::new(test)),
        },
        false => test,
    }
}
