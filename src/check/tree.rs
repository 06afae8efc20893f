//! The typed tree: a program with every name resolved and every conversion spelled out.
//!
//! It exists only for programs without errors, so it has no node for one. The sugar of the surface
//! language (`but if`, grids, `treating`, `Increment`, `are`, members) is gone.
//!
//! A list's or a map's element type is not part of its [`Type`]. Each node that reads or writes an
//! element says it instead: where the element has any type but `Value`, the checker has proven that
//! every collection which can reach the node holds only that type.

use crate::abi::c::Prototype;
use crate::abi::{Area, Field, Intrinsic, MachineConstant, Query, Routine, State};
pub use crate::abi::{ThingId, Type};
use crate::source::Span;
use crate::syntax::ast::Quoted;
pub use crate::syntax::operators::{Comparison, Operator, Specifier, Style};

/// An index into [`Program::functions`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VariableId {
    /// An index into [`Function::locals`].
    Local(u32),
    /// An index into [`Program::globals`].
    Global(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// A thing's fields name only tuples, and things before it.
    pub things: Vec<Thing>,
    pub globals: Vec<Variable>,
    pub functions: Vec<Function>,
    /// The top-level sentences, as a function with no parameters and no result.
    pub main: Function,
    /// The functions that shared libraries supply. Their bodies here are empty.
    pub imports: Vec<Foreign>,
    /// Empty unless the program is being built as a shared library.
    pub exports: Vec<Export>,
    /// What those name, in the order of `things`.
    pub published: Vec<PublishedThing>,
    /// Of a library: whether its exports may run on several threads at once.
    pub is_reentrant: bool,
    /// Set for an entry of `vox repl`.
    pub entry: Option<Entry>,
}

/// What an entry of `vox repl` has in common with those before and after it, which lies in the session's store.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// In the order of the globals.
    pub variables: Vec<Lasting>,
    /// Each kind of function that those may hold, with the place that leads to the names of its options.
    pub option_tables: Vec<(ThingId, u32)>,
    /// Its last statement prints the value of an expression that was entered by itself.
    pub is_echo: bool,
}

#[derive(Clone, Debug)]
pub struct Lasting {
    /// An index into [`Program::globals`].
    pub global: u32,
    /// Its offset in the store.
    pub place: u32,
    /// It starts with what an earlier entry left there.
    pub is_restored: bool,
    /// It is left there for a later entry. Otherwise it is released.
    pub is_kept: bool,
}

impl Lasting {
    pub fn variable(&self) -> VariableId {
        VariableId::Global(self.global)
    }
}

impl Program {
    pub fn lasting(&self) -> impl Iterator<Item = &Lasting> {
        self.entry.iter().flat_map(|it| &it.variables)
    }

    /// The record of a variable, if it lasts.
    pub fn lasting_variable(&self, id: VariableId) -> Option<&Lasting> {
        let (all, VariableId::Global(global)) = (&self.entry.as_ref()?.variables, id) else {
            return None;
        };
        Some(&all[all.binary_search_by_key(&global, |it| it.global).ok()?])
    }

    /// A global, or a local of this function.
    pub fn variable<'a>(&'a self, function: &'a Function, id: VariableId) -> &'a Variable {
        match id {
            VariableId::Local(index) => &function.locals[index as usize],
            VariableId::Global(index) => &self.globals[index as usize],
        }
    }
}

/// A function as a shared library has it.
#[derive(Clone, Debug)]
pub struct Foreign {
    pub function: FunctionId,
    pub symbol: String,
    pub abi_hash: i64,
}

/// A function that a shared library offers.
#[derive(Clone, Debug)]
pub struct Export {
    pub function: FunctionId,
    /// The function's name in its definition.
    pub span: Span,
    pub library: Library,
    pub parameters: Vec<PublishedType>,
    /// `None` unless the function states its result's type.
    pub result: Option<PublishedType>,
}

#[derive(Clone, Debug)]
pub struct Library {
    pub name: String,
    pub version: String,
    pub span: Span,
}

/// A type as a `.lib` gives it: never `Void`.
#[derive(Clone, Debug)]
pub struct PublishedType {
    pub ty: Type,
    /// A tuple's parts, or the one type of a collection's elements.
    pub within: Vec<PublishedType>,
}

/// A thing or a choice that crosses a library's border. A choice has no fields here.
#[derive(Clone, Debug)]
pub struct PublishedThing {
    pub id: ThingId,
    pub fields: Vec<PublishedType>,
}

#[derive(Clone, Debug)]
pub struct Thing {
    pub name: String,
    pub kind: ThingKind,
    pub fields: Vec<ThingField>,
    /// A channel or a thread, whose one field the program cannot see.
    pub is_conduit: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ThingKind {
    Record,
    /// One for each list of types, whose fields are known by their positions.
    Tuple,
    /// Its one field is a `Number`: an index into these options.
    Choice(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct ThingField {
    /// As printed: in quotes if it needs them.
    pub name: String,
    pub ty: Type,
    /// Names no variable and calls no function.
    pub default: Expression,
}

/// A variable lives as long as its function's call, and holds its type's empty value until a
/// sentence gives it another.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Empty for a temporary, whose `Declare` is part of the sentence that follows it.
    pub name: String,
    pub ty: Type,
    pub span: Span,
    /// A parameter or a loop's variable that is given an [`ExpressionKind::Lend`].
    pub is_changeable: bool,
}

impl Variable {
    /// The name of one that the program cannot name, but that may outlast its sentence.
    pub const HIDDEN: &str = "(hidden)";
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub span: Span,
    /// How many of `locals`, from the first, are parameters.
    pub parameters: usize,
    pub locals: Vec<Variable>,
    /// Reaching the end of the body returns this type's empty value; for a `Value`, the number 0.
    pub result: Type,
    pub body: Block,
    /// It belongs to a standard module or a standard sentence. So its quiet failures stay within
    /// it, and the rest are reported at the line that calls it.
    pub is_standard: bool,
    /// The checker has written it to hand its arguments on, so it can `Fail` if a callee can.
    pub forwards: bool,
    /// Only the wrapper of a C function has any. It counts as standard.
    pub c_calls: Vec<CCall>,
}

/// What an [`Intrinsic::CallC`] calls.
#[derive(Clone, Debug)]
pub struct CCall {
    pub symbol: Quoted,
    /// As written. With none, it is the C library itself.
    pub library: Option<Quoted>,
    pub prototype: Prototype,
}

pub type Block = Vec<Statement>;

/// A variable, or a field within it: each step is an index into [`Thing::fields`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub variable: VariableId,
    pub fields: Vec<u32>,
}

/// The unit of the error flag's rule. For a compound statement the unit is each of its headers.
#[derive(Clone, Debug)]
pub struct Statement {
    /// For a compound statement, its first header only.
    pub span: Span,
    pub kind: StatementKind,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    /// Binds the variable afresh. If a cast in `value` fails, it gets its type's empty value.
    /// A buffer `value` that is not new is copied.
    Declare {
        variable: VariableId,
        value: Expression,
    },
    /// `value` has the place's type, which is never `Buffer`: that is [`Self::Fill`]. If a cast in
    /// `value` fails, the place keeps what it had.
    Assign {
        place: Place,
        value: Expression,
    },
    /// Works out an expression of any type and drops the result.
    Evaluate(Expression),
    Print {
        parts: Vec<Part>,
        newline: bool,
    },
    /// Replaces a buffer's bytes, or with `append` adds to them.
    Fill {
        buffer: Expression,
        parts: Vec<Part>,
        append: bool,
    },
    Append {
        item: Expression,
        list: Expression,
    },
    SetElement {
        index: Expression,
        list: Expression,
        item: Expression,
    },
    SetKey {
        map: Expression,
        key: Expression,
        item: Expression,
    },
    /// Sets a field of a thing that is not in a variable; `fields` is as in a [`Place`]. The value
    /// is as for [`Self::Assign`].
    SetInThing {
        thing: Expression,
        fields: Vec<u32>,
        value: Expression,
    },
    SetByte {
        index: Expression,
        buffer: Expression,
        byte: Expression,
    },
    If {
        branches: Vec<Branch>,
        otherwise: Block,
    },
    While {
        condition: Expression,
        body: Block,
    },
    Repeat {
        count: Expression,
        body: Block,
    },
    /// `variable` is a `Number`, and is the counter itself. With a `step` of 0 there are no rounds,
    /// and it is never less.
    Range {
        variable: VariableId,
        from: Expression,
        to: Expression,
        step: Option<Box<Expression>>,
        counts_down: bool,
        body: Block,
    },
    /// Over a list, `variable` has the element type. Over a buffer it is a `Number`.
    Each {
        variable: VariableId,
        collection: Expression,
        body: Block,
    },
    Break,
    Continue,
    /// With no value, as reaching the end of the body.
    Return(Option<Expression>),
    Exit(Expression),
    OnError(Block),
    /// Ends, with the flag raised, at the first failure that the next statement does not handle.
    Try(Block),
    /// Raises the flag with this `Text` as the reason, and leaves the innermost `Try`, or else the
    /// function.
    Fail(Expression),
    /// As `Fail`, with a failure that the handler kept as it started: a read of the `Text` that its
    /// first statement declares.
    PassOn(Expression),
    /// Reads the command line. Each flag's variable already holds its default.
    ParseFlags(Vec<Flag>),
    /// Only in support routines: `Set NAME to ...` for a state word of the runtime.
    SetState {
        state: &'static State,
        value: Expression,
    },
    /// Only in support routines: `Set block's FIELD to ...`.
    SetField {
        block: Expression,
        field: Field,
        value: Expression,
    },
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// The header that holds the condition.
    pub span: Span,
    pub condition: Expression,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Flag {
    /// A `Boolean`, `Number` or `Text`.
    pub variable: VariableId,
    pub spellings: Vec<Vec<u8>>,
    pub required: bool,
    /// The default as `--help` shows it, if one is written as a literal.
    pub shown_default: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Expression {
    /// An implicit conversion has its operand's. It is the default span for an operand that the
    /// checker supplies, such as the 0 of `is positive`.
    pub span: Span,
    pub ty: Type,
    pub kind: ExpressionKind,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    Number(i64),
    Float(f64),
    Boolean(bool),
    Text(Vec<u8>),
    /// What a bare `Create` gives for the type: 0, `""`, a new `[]`, a new dynamic buffer, a closed
    /// file, a new timer, a thing's defaults, and `nothing` for a `Value`.
    Empty,
    /// A format string as a new `Text`, or as a new dynamic `Buffer`.
    Format(Vec<Part>),
    /// A new buffer of this fixed capacity.
    FixedBuffer(Box<Expression>),
    /// All items have one type.
    List(Vec<Expression>),
    /// All items have one type. Here as elsewhere, a key is a `Text`, a `Number`, or a `Value` that
    /// holds one of them.
    Map(Vec<(Expression, Expression)>),
    /// Fields by their index, in the order in which they are worked out. The rest take their defaults.
    Thing(Vec<(u32, Expression)>),
    Read(Place),
    /// The argument of a changeable parameter, or the list of a loop with a changeable variable: a
    /// read of the variable, field, element or key that is changed. `overlaps` has made sure that
    /// nothing else names it meanwhile.
    Lend(Box<Expression>),
    /// A field of a thing that is not in a variable.
    Field {
        thing: Box<Expression>,
        field: u32,
    },
    /// Can fail. A read that fails gives the type's empty value, or the number 0 as a `Value`;
    /// directly under a `Convert` to any other type, the empty value of that type.
    Element {
        index: Box<Expression>,
        list: Box<Expression>,
    },
    /// Fails as `Element` does.
    Last(Box<Expression>),
    /// Fails as `Element` does.
    Key {
        map: Box<Expression>,
        key: Box<Expression>,
    },
    /// Of a buffer or a text. Can fail.
    Byte {
        index: Box<Expression>,
        bytes: Box<Expression>,
    },
    /// Of a text or buffer in bytes, of a list or map in entries.
    Length(Box<Expression>),
    /// Applies each step in turn, so that a long sum is not a deep tree. Every operand has the
    /// expression's type: `Number`, `Float`, or `Value` where only run time knows which.
    Arithmetic {
        first: Box<Expression>,
        steps: Vec<(Operator, Expression)>,
    },
    /// Both sides have one type, except that texts and buffers compare with each other. Numbers,
    /// booleans, floats, times and `Value`s have an order; things compare field by field.
    Compare {
        comparison: Comparison,
        left: Box<Expression>,
        right: Box<Expression>,
    },
    Not(Box<Expression>),
    /// `and`: stops at the first false.
    All(Vec<Expression>),
    /// `or`: stops at the first true.
    Any(Vec<Expression>),
    Choose {
        condition: Box<Expression>,
        yes: Box<Expression>,
        no: Box<Expression>,
    },
    /// Both have the expression's type. A failure of `attempt` is none of the sentence's.
    OrElse {
        attempt: Box<Expression>,
        fallback: Box<Expression>,
    },
    /// Whether a `Value` holds this type now; `Void` asks for `nothing`.
    Holds {
        value: Box<Expression>,
        ty: Type,
    },
    /// A cast or an implicit conversion to the expression's type: among numbers, floats, booleans
    /// and texts; from a buffer as from a text; between a time and a number; into a `Value`; and
    /// out of a `Value` by its tag. A thing becomes a `Value` only as a routine's argument.
    /// A choice becomes its option's name, and such a `Text` the choice.
    /// An element or a key of any type becomes a new `Buffer` as its printed form.
    Convert(Box<Expression>),
    /// A text or buffer read as a `Number` in this base: a cast, which can fail.
    Radix {
        digits: Box<Expression>,
        base: u32,
    },
    /// Arguments have the parameters' types.
    Call {
        function: FunctionId,
        arguments: Vec<Expression>,
    },
    /// A call to a support routine. Arguments have the parameters' types.
    Routine {
        routine: &'static Routine,
        arguments: Vec<Expression>,
    },
    /// The address at which a new thread starts, to call this function with a `Number`. It has no result.
    ThreadEntry(FunctionId),
    /// Only in support routines, and the wrappers of C functions.
    Intrinsic {
        intrinsic: Intrinsic,
        arguments: Vec<Expression>,
    },
    /// Only in support routines: a state word of the runtime.
    State(&'static State),
    /// Only in support routines: the address of a zeroed static area of the runtime.
    Area(&'static Area),
    /// Only in support routines.
    MachineConstant(&'static MachineConstant),
    /// Only in support routines: whether the program uses a feature or a routine.
    Uses(Query),
    /// Only in support routines.
    RoutineAddress(&'static Routine),
    /// Only in support routines: `block's FIELD`, a word of the block at that address.
    BlockField {
        block: Box<Expression>,
        field: Field,
    },
}

/// A piece of what is printed or formatted.
#[derive(Clone, Debug)]
pub enum Part {
    Literal(Vec<u8>),
    /// Of any type but `File`, `Timer` and `Void`. The specifier suits the type.
    Hole(Expression, Specifier),
}
