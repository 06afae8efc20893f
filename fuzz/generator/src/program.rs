//! A program as a tree. All expressions have one shape, and all sentences another, so that a walk
//! over the tree need not know what they mean.

use crate::standard::{Edit, Query};

/// How many the one choice has.
pub const OPTIONS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Number,
    Float,
    Boolean,
    Text,
    Buffer,
    Value,
    /// With what the generator means to keep in it; `Value` for a mix. The source never says.
    List(Box<Type>),
    Map(Box<Type>),
    Thing(usize),
    Choice,
    Tuple(Vec<Type>),
}

impl Type {
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::List(element) | Type::Map(element) => Some(element),
            _ => None,
        }
    }

    pub fn is_scalar(&self) -> bool {
        matches!(
            self,
            Type::Number | Type::Float | Type::Boolean | Type::Text
        )
    }

    /// Whether a `value` cannot hold it, and every name for one has a copy.
    pub fn is_thing(&self) -> bool {
        matches!(self, Type::Thing(_) | Type::Choice | Type::Tuple(_))
    }

    pub fn holds_things(&self) -> bool {
        self.is_thing() || self.element().is_some_and(Type::holds_things)
    }
}

#[derive(Clone, Default)]
pub struct Program {
    pub things: Vec<Vec<Field>>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub main: Block,
}

#[derive(Clone)]
pub struct Field {
    pub ty: Type,
    pub default: Option<Expression>,
}

#[derive(Clone)]
pub struct Variable {
    pub ty: Type,
    pub is_global: bool,
    /// It walks a list, so whether it has a tag depends on what the compiler can prove.
    pub is_inferred: bool,
    /// Of a parameter.
    pub is_changeable: bool,
}

#[derive(Clone)]
pub struct Function {
    pub parameters: Vec<usize>,
    pub result: Option<Type>,
    pub body: Block,
    /// It is called by way of a variable that holds it.
    pub is_held: bool,
}

pub type Block = Vec<Sentence>;

/// Names a sentence for as long as the program lasts, whatever is taken out around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Serial(pub u32);

/// What a failure is reported of: a sentence, or one condition of an `If`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub serial: Serial,
    pub branch: usize,
}

#[derive(Clone)]
pub struct Sentence {
    pub serial: Serial,
    pub action: Action,
    /// In the order in which they are written.
    pub operands: Vec<Expression>,
    pub blocks: Vec<Block>,
}

/// What a sentence does. Each comment lists the operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// The first value, if there is one.
    Declare(usize),
    /// A variable, field, element, key or byte, and its new value.
    Set,
    /// A tuple, and a variable or field for each of its parts.
    Unpack,
    /// A number variable or field, to which this is added.
    Step(i64),
    /// A `value` variable, under a cast to the type that it is to take.
    Retype,
    Print {
        newline: bool,
    },
    /// An item, and a list or buffer.
    Append,
    /// A text or buffer, and a buffer.
    Copy,
    Clear,
    /// A buffer and its new capacity.
    Resize,
    Free,
    /// An element.
    Remove,
    Edit(Edit),
    /// A call.
    Perform,
    /// A condition for each block. One block more is the `Otherwise`.
    If,
    /// An option. Each block is a case, but the last may be written as an `Otherwise`.
    Depending {
        case_of: [usize; OPTIONS],
        has_otherwise: bool,
    },
    While,
    Repeat,
    /// Both bounds.
    Range(usize),
    /// Both bounds, and the step if there is one.
    Stride {
        counter: usize,
        counts_down: bool,
    },
    /// A list, which may be lent, a text or a buffer.
    Each(usize),
    /// A map. The variables take its keys and its values.
    Entries([usize; 2]),
    /// A list of things.
    SortByField {
        field: usize,
        descending: bool,
    },
    Break,
    Continue,
    Return,
    Exit,
    OnError,
    /// Its blocks are its body and its handler.
    Try,
    /// The reason.
    Fail,
    PassOn,
}

#[derive(Clone, PartialEq)]
pub struct Expression {
    pub ty: Type,
    pub form: Form,
    /// In the order in which they are written.
    pub operands: Vec<Expression>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Number(i64),
    Float(f64),
    Boolean(bool),
    Text(String),
    Nothing,
    /// Its operands are texts and holes.
    Format,
    Hole(Specifier),
    List,
    /// Keys and items, by turns.
    Map,
    FixedBuffer,
    /// A value for each of these fields.
    Thing(Vec<usize>),
    Tuple,
    Option(usize),
    /// The place that a changeable parameter or loop variable is to change.
    Lend,
    Variable(usize),
    Field(usize),
    /// Always 1, which the compiler cannot know.
    ArgumentCount,
    Element,
    First,
    Last,
    /// A list's least element, or its greatest.
    Extreme {
        greatest: bool,
    },
    Key,
    Byte,
    Property(Property),
    Arithmetic(Operator),
    Complement,
    Compare(Comparison),
    Test(Quality),
    /// `None` asks for `nothing`.
    Holds(Option<Type>),
    Not,
    And,
    Or,
    OrElse,
    /// To the expression's type. One that is not written is implied by where it stands.
    Cast {
        written: bool,
    },
    Radix(u32),
    Call(usize),
    Query(Query),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Specifier {
    pub width: usize,
    pub zero_padded: bool,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    #[default]
    Plain,
    Places(usize),
    LowerHex,
    UpperHex,
    Octal,
    Binary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    Length,
    Capacity,
    Full,
    Absolute,
    Sign,
    Keys,
    Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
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

impl Form {
    pub fn of(self, ty: Type, operands: impl Into<Vec<Expression>>) -> Expression {
        Expression {
            ty,
            form: self,
            operands: operands.into(),
        }
    }
}

impl Expression {
    pub fn number(number: i64) -> Self {
        Form::Number(number).of(Type::Number, [])
    }

    pub fn text(text: impl Into<String>) -> Self {
        Form::Text(text.into()).of(Type::Text, [])
    }

    /// The simplest literal of a type. Buffers, things and tuples have none.
    pub fn simplest(ty: &Type) -> Option<Self> {
        let form = match ty {
            Type::Number => Form::Number(1),
            Type::Float => Form::Float(1.0),
            Type::Boolean => Form::Boolean(true),
            Type::Text => Form::Text("a".into()),
            Type::List(_) => Form::List,
            Type::Map(_) => Form::Map,
            Type::Value => return Some(Self::number(1)),
            Type::Choice => Form::Option(0),
            Type::Buffer | Type::Thing(_) | Type::Tuple(_) => return None,
        };
        Some(form.of(ty.clone(), []))
    }

    pub fn with(self, operator: Operator, right: Expression) -> Self {
        let types = [&self.ty, &right.ty];
        let widest = [Type::Value, Type::Float]
            .into_iter()
            .find(|ty| types.contains(&ty));
        Form::Arithmetic(operator).of(widest.unwrap_or(Type::Number), [self, right])
    }

    pub fn compared(self, comparison: Comparison, right: Expression) -> Self {
        Form::Compare(comparison).of(Type::Boolean, [self, right])
    }

    pub fn cast(self, ty: Type) -> Self {
        Form::Cast { written: true }.of(ty, [self])
    }

    pub fn taken_as(self, ty: Type) -> Self {
        Form::Cast { written: false }.of(ty, [self])
    }

    pub fn length(self) -> Self {
        Form::Property(Property::Length).of(Type::Number, [self])
    }

    pub fn in_hole(self, specifier: Specifier) -> Self {
        Form::Hole(specifier).of(Type::Text, [self])
    }

    pub fn is_literal(&self) -> bool {
        matches!(
            self.form,
            Form::Number(_) | Form::Float(_) | Form::Boolean(_) | Form::Text(_) | Form::Nothing
        )
    }

    /// Whether it reads out of a list or map.
    pub fn is_lookup(&self) -> bool {
        matches!(
            self.form,
            Form::Element | Form::First | Form::Last | Form::Extreme { .. } | Form::Key
        )
    }

    /// Whether a sentence can name it as what it changes. No words say "a key of an element".
    pub fn is_place(&self) -> bool {
        match (&self.form, &self.operands[..]) {
            (Form::Variable(_), _) => true,
            (Form::Field(_) | Form::Key, [owner, ..]) => {
                owner.form != Form::Element && owner.is_place()
            }
            (Form::Element | Form::Byte, [_, owner]) => owner.is_place(),
            _ => false,
        }
    }

    /// The variable in which a place lies.
    pub fn root(&self) -> Option<usize> {
        match (&self.form, &self.operands[..]) {
            (&Form::Variable(variable), _) => Some(variable),
            (Form::Field(_) | Form::Key | Form::Lend | Form::Cast { .. }, [owner, ..])
            | (Form::Element, [_, owner]) => owner.root(),
            _ => None,
        }
    }

    /// Whether a call may be refused for giving its function two ways to a place that it changes.
    pub fn has_overlapping_arguments(&self) -> bool {
        let is_element = |it: &Expression| it.form == Form::Lend && it.operands[0].is_lookup();
        let overlaps = |loan: &Expression, other: &Expression| match other.form {
            _ if loan.root() != other.root() => false,
            Form::Lend if is_element(loan) && is_element(other) => {
                loan == other || loan.ty != other.ty
            }
            Form::Lend => true,
            _ => !other.ty.is_scalar() && !other.ty.is_thing(),
        };
        let arguments = || self.operands.iter().enumerate();
        let mut loans = arguments().filter(|(_, it)| it.form == Form::Lend);
        loans.any(|(index, loan)| arguments().any(|(at, it)| at != index && overlaps(loan, it)))
    }

    /// As [`Self::any`], but for what an `or else` answers for.
    pub fn exposes(&self, test: &impl Fn(&Expression) -> bool) -> bool {
        let exposed = &self.operands[usize::from(self.form == Form::OrElse)..];
        test(self) || exposed.iter().any(|operand| operand.exposes(test))
    }

    /// Whether the test holds of this expression or of any within it.
    pub fn any(&self, test: &impl Fn(&Expression) -> bool) -> bool {
        test(self) || self.operands.iter().any(|operand| operand.any(test))
    }
}

impl Action {
    pub fn is_loop(self) -> bool {
        use Action::*;
        matches!(
            self,
            While | Repeat | Range(_) | Stride { .. } | Each(_) | Entries(_)
        )
    }
}

impl Function {
    /// Whether it holds a `Fail` that no `Try` of its own takes.
    pub fn can_fail(&self) -> bool {
        fn leaves(sentence: &Sentence) -> bool {
            let blocks = &sentence.blocks[usize::from(sentence.action == Action::Try)..];
            matches!(sentence.action, Action::Fail | Action::PassOn)
                || blocks.iter().flatten().any(leaves)
        }
        self.body.iter().any(leaves)
    }
}

impl Sentence {
    /// Whether what it changes, if anything, is a place.
    pub fn has_a_place(&self) -> bool {
        match self.action {
            Action::Append | Action::Copy => self.operands[1].is_place(),
            Action::Unpack => self.operands[1..].iter().all(Expression::is_place),
            Action::Edit(edit) => self.operands[edit.subject()].is_place(),
            Action::Set
            | Action::Step(_)
            | Action::Clear
            | Action::Resize
            | Action::Free
            | Action::SortByField { .. }
            | Action::Remove => self.operands[0].is_place(),
            _ => true,
        }
    }

    /// Whether the test holds of this sentence or of any within it.
    pub fn any(&self, test: &impl Fn(&Sentence) -> bool) -> bool {
        test(self) || self.blocks.iter().flatten().any(|inner| inner.any(test))
    }
}

impl Program {
    pub fn read(&self, variable: usize) -> Expression {
        Form::Variable(variable).of(self.variables[variable].ty.clone(), [])
    }
}
