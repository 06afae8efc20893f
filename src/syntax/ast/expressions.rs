//! Expressions, and the holes of a format string.

use super::*;
use crate::syntax::phrases::Phrase;

#[derive(Clone, Debug)]
pub struct Expression {
    /// With any braces round it.
    pub span: Span,
    pub kind: ExpressionKind,
}

impl Expression {
    /// The `x` of `x trimmed`, `x's size`, `x's "key"` or `x as text`, unless braces enclose the whole.
    pub fn postfix_subject(&self) -> Option<&Expression> {
        let subject = match &self.kind {
            ExpressionKind::Possessive(possessive) => &possessive.owner,
            ExpressionKind::Phrase(phrase) if phrase.phrase.is_suffix() => {
                phrase.values().next()?
            }
            ExpressionKind::Key { map: subject, .. }
            | ExpressionKind::Cast { value: subject, .. }
            | ExpressionKind::Radix {
                digits: subject, ..
            } => subject,
            _ => return None,
        };
        (subject.span.start == self.span.start).then_some(subject)
    }

    /// The first operand and the steps of arithmetic that no braces enclose.
    pub fn unbraced_arithmetic(&self) -> Option<(&Expression, &[Step])> {
        match &self.kind {
            ExpressionKind::Arithmetic { first, steps } if first.span.start == self.span.start => {
                Some((first, steps))
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    /// Character literals and negative literals too.
    Number(i64),
    Float(f64),
    Boolean(bool),
    Nothing,
    /// A string with no holes.
    Text(Vec<u8>),
    /// A string with at least one hole.
    Format(Vec<Part>),
    List(Vec<Expression>),
    Map(Vec<(Expression, Expression)>),
    Thing(Box<ThingLiteral>),
    /// `{3, "x"}`, or the several results of a `Return`.
    Tuple(Vec<Expression>),
    /// A variable, or a call with no arguments.
    Name(Name),
    Call(Box<Call>),
    /// `a THING's MEMBER with ...`.
    Maker {
        thing: Name,
        call: Box<Call>,
    },
    Possessive(Box<Possessive>),
    /// `MAP's "key"`, `MAP's 5` or `MAP's {KEY}`.
    Key {
        map: Box<Expression>,
        key: Box<Expression>,
    },
    Element {
        index: Box<Expression>,
        list: Box<Expression>,
    },
    Byte {
        index: Box<Expression>,
        bytes: Box<Expression>,
    },
    /// Operators of one precedence, applied from the left.
    Arithmetic {
        first: Box<Expression>,
        steps: Vec<Step>,
    },
    /// `-x`.
    Negate(Box<Expression>),
    /// `bit-not x`.
    Complement(Box<Expression>),
    /// `is nothing` and `is true` are equalities too.
    Compare {
        comparison: Comparison,
        left: Box<Expression>,
        right: Box<Expression>,
    },
    /// `x is even` and its like.
    Test {
        value: Box<Expression>,
        quality: Quality,
    },
    /// `x is a TYPE`.
    Holds {
        value: Box<Expression>,
        ty: Type,
    },
    Not(Box<Expression>),
    /// `and`.
    All(Vec<Expression>),
    /// `or`.
    Any(Vec<Expression>),
    /// `ATTEMPT or else FALLBACK`.
    OrElse {
        attempt: Box<Expression>,
        fallback: Box<Expression>,
    },
    Cast {
        value: Box<Expression>,
        ty: Type,
    },
    /// `as a hex number`, `as a base 7 number`. The base is from 2 to 36.
    Radix {
        digits: Box<Expression>,
        base: u32,
    },
    /// The argument that an `each ... treating MATCH as REPLACEMENT` clause gives its action.
    Treating(Box<Treating>),
    Phrase(Box<PhraseUse>),
    Invalid,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<Expression>,
}

/// `a point with x 3 and y 4`.
#[derive(Clone, Debug)]
pub struct ThingLiteral {
    pub ty: Type,
    pub fields: Vec<(Name, Expression)>,
}

/// `OWNER's MEMBER`: a thing's field, a function whose first parameter is the owner, or a property.
#[derive(Clone, Debug)]
pub struct Possessive {
    pub owner: Expression,
    /// A property of several words (`duration in seconds`) has them joined by spaces.
    pub member: Name,
    /// The row of the phrase table that has this spelling. Its routines take the owner alone.
    pub property: Option<&'static Phrase>,
    /// The arguments after the owner: `origin's 'scaled by' on 3`.
    pub arguments: Vec<Expression>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub operator: Operator,
    /// The operator's word.
    pub span: Span,
    pub operand: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quality {
    Even,
    Odd,
    Positive,
    Negative,
    Zero,
    Empty,
}

#[derive(Clone, Debug)]
pub struct Treating {
    /// The loop variable.
    pub value: Expression,
    pub matching: Expression,
    pub replacement: Expression,
}

#[derive(Clone, Debug)]
pub enum Part {
    Literal(Vec<u8>),
    Hole(Hole),
}

#[derive(Clone, Debug)]
pub struct Hole {
    pub value: Expression,
    pub specifier: Specifier,
    /// What follows the colon; empty, at the closing brace, if there is none.
    pub specifier_span: Span,
    pub layout: Option<Box<Layout>>,
}

/// What a hole asks for beyond its [`Specifier`].
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub fill: Option<char>,
    pub alignment: Option<Alignment>,
    pub shows_plus: bool,
    /// In place of the specifier's.
    pub width: Option<Expression>,
    /// Between groups of digits.
    pub separator: Option<char>,
    /// In place of those of the specifier, whose style is `Places`.
    pub places: Option<Expression>,
    pub notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Centre,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Usual,
    NoPrefix,
    /// With this letter.
    Exponent(char),
    RoundTrip,
}
