//! The syntax tree: what a program says, with no name resolved and no type known.
//!
//! The parser spells out the sugar that needs no types. A loop expansion is nested
//! [`StatementKind::ForEach`]es, `but if` after an action is an [`StatementKind::If`] whose
//! `otherwise` is that action, `x, y and z are ...` is an [`ExpressionKind::All`], and `is not` is
//! a [`ExpressionKind::Not`] except in an equality. Braces leave no node.
//!
//! Chains are flat, so the tree is only as deep as the source is nested. Where the parser reported
//! an error it leaves an `Invalid` node, about which nothing more should be said.

use std::rc::Rc;

pub use super::operators::{Comparison, Operator, Specifier, Style};
use super::phrases::{Bounds, Phrase};
use crate::source::Span;

/// A file's top level, with each `.vox` file that it sees spliced in where the `see` stood.
#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The whole of the file being compiled, without those that it sees.
    pub file: Span,
    pub items: Vec<Item>,
    /// The first is the file being compiled.
    pub modules: Vec<Rc<Module>>,
    /// Each `To test` of the file being compiled.
    pub tests: Vec<Function>,
    /// After a syntax error, the tree may lack some uses of a name.
    pub has_errors: bool,
    /// Some file, or the rest of one, could not be read, so any name at all might be declared.
    pub is_incomplete: bool,
}

/// A file, or a shared library that one sees.
#[derive(Clone, Debug)]
pub struct Module {
    /// The whole of a file, or the `see` of a library.
    pub span: Span,
    /// What messages call it.
    pub name: String,
    pub access: Access,
    pub sees: Vec<Seen>,
}

#[derive(Clone, Debug)]
pub enum Access {
    Open,
    /// It has an `Offer`, of these names.
    Sealed(Vec<Name>),
    Library,
}

impl Module {
    pub fn offers(&self) -> Option<&[Name]> {
        match &self.access {
            Access::Sealed(offers) => Some(offers),
            Access::Open | Access::Library => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Seen {
    /// An index into [`Program::modules`].
    pub module: usize,
    /// What the file that sees it calls it.
    pub name: Name,
}

#[derive(Clone, Debug)]
pub enum Item {
    Statement(Statement),
    Function(Box<Function>),
    Thing(Thing),
    /// `Library NAME version "1.0".`
    Library(Library),
    /// `see NAME version "1.0" from "x.lib".`
    Import(Box<Import>),
}

impl Item {
    /// A sentence by itself, or a function's body.
    pub fn sentences(&self) -> Option<&[Statement]> {
        match self {
            Item::Statement(statement) => Some(std::slice::from_ref(statement)),
            Item::Function(function) => Some(&function.body),
            _ => None,
        }
    }
}

/// Whether a file only defines and declares, and so is of use only to a program that sees it.
pub fn is_module(items: &[Item]) -> bool {
    let defines = |item: &Item| matches!(item, Item::Function(_) | Item::Thing(_));
    let acts = |item: &Item| matches!(item, Item::Statement(it) if !matches!(it.kind, StatementKind::Declare(_)));
    !items.iter().any(acts) && items.iter().any(defines)
}

/// A name as written, without its quotes. Names are case-sensitive. A reserved word that may stand
/// as one (`the number`, `byte`, `x's abs`) has its canonical spelling. `csv's parse` is one name,
/// which [`unqualified`](super::unqualified) takes apart.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

/// A string that is data for the compiler, and so has no holes.
#[derive(Clone, Debug)]
pub struct Quoted {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Library {
    pub span: Span,
    pub name: Name,
    pub version: Quoted,
}

impl Library {
    pub const USUAL_VERSION: &str = "1.0";
}

#[derive(Clone, Debug)]
pub struct Import {
    /// Its span is the whole sentence, which tells the file to search from.
    pub library: Library,
    pub path: Quoted,
    /// What the file calls it: the library's own name, or the one after `as`.
    pub name: Name,
}

/// One library's block of a `.lib`.
#[derive(Clone, Debug)]
pub struct Interface {
    pub library: Library,
    pub location: Quoted,
    /// The things and choices that its functions take and give.
    pub things: Vec<EntryThing>,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct EntryThing {
    pub name: Name,
    pub options: Vec<Name>,
    pub fields: Vec<EntryField>,
}

#[derive(Clone, Debug)]
pub struct EntryField {
    pub name: Name,
    pub ty: EntryType,
    /// What follows the name, if anything does: its words, and what they say once they have been read.
    pub default: (String, Initial),
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// The thing of `To do the THING's NAME`.
    pub owner: Option<Name>,
    pub name: Name,
    pub parameters: Vec<EntryParameter>,
    pub result: Option<EntryType>,
}

#[derive(Clone, Debug)]
pub struct EntryParameter {
    pub name: Name,
    pub ty: EntryType,
    pub is_changeable: bool,
}

#[derive(Clone, Debug)]
pub struct EntryType {
    pub ty: Type,
    /// A tuple's parts, or the second type of `a list of text`.
    pub within: Vec<EntryType>,
}

impl EntryType {
    pub fn elements(&self) -> Option<&EntryType> {
        let is_collection = matches!(self.ty.kind, TypeKind::List | TypeKind::Map);
        self.within.first().filter(|_| is_collection)
    }

    pub fn is_thing(&self) -> bool {
        matches!(self.ty.kind, TypeKind::Named(_) | TypeKind::Tuple(_))
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    /// From `To` to the last parameter.
    pub header: Span,
    /// The thing of `To do the THING's NAME`.
    pub owner: Option<Name>,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    /// Only a support routine has one.
    pub contract: Vec<ContractClause>,
    pub body: Block,
    pub ending: Ending,
    /// A function of a C library has this, and no body.
    pub c: Option<Box<super::c::Declaration>>,
}

/// `It changes items.`
#[derive(Clone, Debug)]
pub struct ContractClause {
    pub span: Span,
    /// Those after `It`, without any quotes.
    pub words: Vec<Box<str>>,
}

/// What closed a function's body, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    BlankLine(Span),
    /// A `Return` at the body's own level.
    Return(Span),
    /// The next `To` or `Library`.
    Definition(Span),
    EndOfFile,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// `To f with x.` gives none.
    pub ty: Option<Type>,
    pub name: Name,
    pub is_changeable: bool,
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub name: Name,
    /// Only a choice has these, and it has nothing else.
    pub options: Vec<Name>,
    /// Only a kind of function has this, and it has nothing else.
    pub signature: Option<Signature>,
    pub fields: Vec<Declaration>,
    /// The manifest: each `a function called NAME`.
    pub members: Vec<Name>,
}

/// `takes a text and a text and gives a boolean`.
#[derive(Clone, Debug)]
pub struct Signature {
    pub parameters: Vec<Type>,
    pub result: Option<Type>,
    /// It could not be read, so nothing more is to be said of its uses.
    pub is_invalid: bool,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub span: Span,
    pub kind: TypeKind,
}

/// Wherever they are written.
impl PartialEq for Type {
    fn eq(&self, other: &Type) -> bool {
        self.kind == other.kind
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum TypeKind {
    Number,
    Float,
    Boolean,
    Text,
    Buffer,
    List,
    Map,
    File,
    Time,
    Timer,
    Value,
    /// `a tuple of a number and a text`.
    Tuple(Vec<Type>),
    Channel(Box<Type>),
    /// Any other word: a thing, a choice, or a mistake.
    Named(Rc<str>),
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub ty: Type,
    pub name: Name,
    pub initial: Initial,
}

#[derive(Clone, Debug)]
pub enum Initial {
    Default,
    Value(Expression),
    /// A fixed buffer: `is 64 bytes in size`, `with size 64`, `of capacity 64`.
    Capacity(Expression),
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug)]
pub struct Statement {
    /// Without the closing punctuation. For a compound statement, its first header only.
    pub span: Span,
    pub kind: StatementKind,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Declare(Box<Declaration>),
    /// `Set T to V`, `T is V`, `the T is V`. The target is a `Name`, `Possessive`, `Key`, `Element`
    /// or `Byte`. A `Name` that does not exist yet is declared by it.
    Assign {
        target: Box<Expression>,
        value: Box<Expression>,
    },
    /// `Set T and T to V`, with targets as for `Assign`.
    Unpack {
        targets: Vec<Expression>,
        value: Box<Expression>,
    },
    /// `NAME is a TYPE.`
    Retype {
        name: Name,
        ty: Type,
    },
    /// `Increment` is `Add` and `Decrement` is `Subtract`. The target is as for `Assign`.
    Step {
        target: Box<Expression>,
        operator: Operator,
    },
    Print {
        value: Box<Expression>,
        newline: bool,
    },
    Append {
        value: Box<Expression>,
        destination: Box<Expression>,
        /// Whether it is written `Append byte VALUE`.
        as_byte: bool,
    },
    Copy {
        value: Box<Expression>,
        destination: Box<Expression>,
    },
    /// A `Name`, `Call`, `Possessive`, `Maker` or `Phrase` that is a whole sentence. A bare name
    /// arrives as a `Call` with no arguments.
    Evaluate(Box<Expression>),
    /// A system sentence.
    Phrase(Box<PhraseUse>),
    If {
        branches: Vec<Branch>,
        otherwise: Option<Block>,
    },
    While {
        condition: Box<Expression>,
        body: Block,
    },
    Repeat {
        count: Box<Expression>,
        body: Block,
    },
    Depending(Box<Depending>),
    ForEach(Box<ForEach>),
    OnError(Block),
    /// `Try`, and the `On error` after it.
    Try {
        body: Block,
        handler: Box<Statement>,
    },
    /// `Fail with REASON`. If a library has a function spelled as `word` is, this is a call to it.
    Fail {
        word: Name,
        reason: Box<Expression>,
    },
    /// `pass it on`.
    PassOn,
    /// `ignore it`.
    Ignore,
    Break,
    Continue,
    Return {
        ty: Option<Type>,
        value: Option<Box<Expression>>,
    },
    Exit(Option<Box<Expression>>),
    Flag(Box<Flag>),
    ParseFlags,
    Expect(Box<Expression>),
    /// A sentence that could not be read, and the names that it seemed to declare.
    Invalid(Vec<Name>),
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// The header that holds the condition.
    pub span: Span,
    pub condition: Expression,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Depending {
    pub subject: Expression,
    pub cases: Vec<Case>,
    pub otherwise: Option<Block>,
}

/// `In case of red or amber, ...`
#[derive(Clone, Debug)]
pub struct Case {
    pub span: Span,
    /// Empty if they could not be read.
    pub options: Vec<Name>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct ForEach {
    pub is_parallel: bool,
    pub is_changeable: bool,
    pub variable: Name,
    pub sequence: Sequence,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub enum Sequence {
    Range {
        from: Expression,
        to: Expression,
        /// It is written `down to`.
        counts_down: bool,
        /// What follows `in steps of`.
        step: Option<Expression>,
    },
    /// The rest of `For each KEY and VALUE in MAP`.
    Entries {
        value: Name,
        map: Expression,
    },
    Collection(Expression),
}

#[derive(Clone, Debug)]
pub struct Flag {
    pub name: Name,
    pub spellings: Vec<Quoted>,
    pub ty: Type,
    pub default: Option<Expression>,
    pub required: bool,
}

/// A row of the phrase table, as one sentence or expression uses it.
#[derive(Clone, Debug)]
pub struct PhraseUse {
    pub phrase: &'static Phrase,
    /// One for each parameter of the row's routines, in order.
    pub arguments: Vec<Argument>,
    /// The name that receives the routine's result, as `Set NAME to ...` would give it.
    pub result: Option<Name>,
}

impl PhraseUse {
    pub fn values(&self) -> impl Iterator<Item = &Expression> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Value { value, .. } => Some(value),
            Argument::Declared(_) => None,
        })
    }
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// Written in a slot, or fixed by the row.
    Value {
        value: Expression,
        /// It is an error if the number provably lies outside them.
        bounds: Option<Bounds>,
    },
    /// Declares the name with the parameter's type and its empty value, for the routine to fill.
    Declared(Name),
}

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
