//! The syntax tree: what a program says, with no name resolved and no type known.
//!
//! The parser spells out the sugar that needs no types. A loop expansion is nested
//! [`StatementKind::ForEach`]es, `but if` after an action is an [`StatementKind::If`] whose
//! `otherwise` is that action, `x, y and z are ...` is an [`ExpressionKind::All`], and `is not` is
//! a [`ExpressionKind::Not`] except in an equality. Braces leave no node.
//!
//! Chains are flat, so the tree is only as deep as the source is nested. Where the parser reported
//! an error it leaves an `Invalid` node, about which nothing more should be said.

mod expressions;
mod interface;
mod statements;

use std::rc::Rc;

pub use expressions::*;
pub use interface::*;
pub use statements::*;

pub use super::operators::{Comparison, Operator, Specifier, Style};
use super::outline::{Clause, Closing};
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
    /// In the order in which they open.
    pub clauses: Vec<Clause>,
    pub closings: Vec<Closing>,
}

#[derive(Clone, Debug)]
pub enum Access {
    Open,
    /// It has an `Offer`, of these names.
    Sealed(Vec<Name>),
    Library,
}

impl Module {
    pub fn new(span: Span, name: String, access: Access) -> Self {
        Module {
            span,
            name,
            access,
            sees: Vec::new(),
            clauses: Vec::new(),
            closings: Vec::new(),
        }
    }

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
