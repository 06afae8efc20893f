//! Threads, channels and parallel loops, written in terms of the rest of the typed tree.
//!
//! A channel or a thread is a thing with one hidden field, a file handle. A value crosses as a tuple in
//! a list of one element, its parcel, so the ordinary rules decide whether it is copied or moved. What a
//! new thread runs, and whatever hands a failure on, is a function that the checker writes.
//! `check/threads/` then refuses the programs that could race.

mod channels;
mod outer;
mod parallel;
mod starting;

use rustc_hash::FxHashMap;

use super::Checker;
use super::definitions::Target;
use super::phrases::call_of;
use super::tuples::Form;
use crate::abi::Routine;
use crate::check::symbols::Conduit;
use crate::check::threads::Round;
use crate::check::tree::{
    self, Block, Expression, ExpressionKind, FunctionId, Place, StatementKind, Type, Variable,
    VariableId,
};
use crate::check::typed::{Slot, Typed};
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast::{Name, PhraseUse};

#[derive(Default)]
pub struct Threads {
    pub written: FxHashMap<FunctionId, tree::Function>,
    pub rounds: Vec<Round>,
}

/// A function that is being written.
struct Draft {
    span: Span,
    parameters: usize,
    locals: Vec<Variable>,
    body: Block,
}

impl Draft {
    fn new<const N: usize>(parameters: [Type; N], span: Span) -> (Draft, [Expression; N]) {
        let mut draft = Draft {
            span,
            parameters: N,
            locals: Vec::new(),
            body: Vec::new(),
        };
        let reads = parameters.map(|ty| Expression::read(draft.local(ty), ty));
        (draft, reads)
    }

    fn local(&mut self, ty: Type) -> VariableId {
        self.locals.push(Variable {
            name: Variable::HIDDEN.into(),
            ty,
            span: self.span,
            is_changeable: false,
        });
        VariableId::Local(self.locals.len() as u32 - 1)
    }

    fn add(&mut self, kind: StatementKind) {
        self.body.push(kind.at(self.span));
    }

    fn run(&mut self, routine: &'static Routine, arguments: Vec<Expression>) {
        self.add(StatementKind::Evaluate(call_of(routine, arguments)));
    }

    fn declare(&mut self, value: Expression) -> VariableId {
        let variable = self.local(value.ty);
        self.add(StatementKind::Declare { variable, value });
        variable
    }

    /// The sentences that `write` adds, as a block of their own.
    fn block(&mut self, write: impl FnOnce(&mut Draft)) -> Block {
        let outer = std::mem::take(&mut self.body);
        write(self);
        std::mem::replace(&mut self.body, outer)
    }

    /// `write` is given the failure, as a text.
    fn on_error(&mut self, write: impl FnOnce(&mut Draft, Expression)) {
        let handler = self.block(|draft| {
            let caught = draft.declare(call_of(routine!("caught failure"), Vec::new()));
            write(draft, Expression::read(caught, Type::Text));
        });
        self.add(StatementKind::OnError(handler));
    }

    /// Runs the routine, and fails if that does.
    fn attempt(&mut self, routine: &'static Routine, arguments: Vec<Expression>) {
        self.run(routine, arguments);
        self.on_error(|draft, caught| draft.add(StatementKind::PassOn(caught)));
    }

    /// Fails as another thread did, unless the text is empty.
    fn fail_as(&mut self, failure: Expression) {
        let caught = Expression::read(self.declare(failure), Type::Text);
        let has_failed =
            (caught.clone().length()).compared(tree::Comparison::NotEqual, Expression::number(0));
        let fail = StatementKind::PassOn(caught).at(self.span);
        self.add(StatementKind::when(has_failed, fail));
    }
}

/// The only element of a parcel.
fn unwrapped(parcel: Expression, ty: Type) -> Expression {
    ExpressionKind::Last(Box::new(parcel)).of(ty)
}

fn parcel_in_hand(ty: Type) -> Expression {
    unwrapped(call_of(routine!("parcel in hand"), Vec::new()), ty)
}

fn parcel_of(only: Expression) -> Expression {
    let list = ExpressionKind::List(vec![only]).of(Type::List);
    call_of(routine!("parcel"), vec![list])
}

fn part(variable: VariableId, index: usize, ty: Type) -> Expression {
    let fields = vec![index as u32];
    ExpressionKind::Read(Place { variable, fields }).of(ty)
}

fn call(function: FunctionId, arguments: Vec<Expression>, result: Type) -> Expression {
    let kind = ExpressionKind::Call {
        function,
        arguments,
    };
    kind.of(result)
}

/// The file that stands for a channel or a thread.
fn handle(conduit: Expression) -> Expression {
    let span = conduit.span;
    let kind = match conduit.kind {
        ExpressionKind::Read(mut place) => {
            place.fields.push(0);
            ExpressionKind::Read(place)
        }
        _ => ExpressionKind::Field {
            thing: Box::new(conduit),
            field: 0,
        },
    };
    kind.of(Type::File).at(span)
}

impl Checker<'_> {
    /// `None` for a row that is not about threads.
    pub fn thread_phrase(&mut self, source: &PhraseUse, span: Span) -> Option<Typed> {
        let is = |routine: &Routine| source.phrase.routines == [routine.name];
        let mut values = source.values();
        Some(if is(routine!("start thread")) {
            self.start_thread(values.next()?, span)
        } else if is(routine!("await thread")) {
            let thread = self.value(values.next()?);
            self.await_thread(thread, false, span)
        } else if is(routine!("send number")) {
            self.send(values.next()?, values.next()?, span)
        } else if is(routine!("receive item")) {
            self.receive(values.next()?, values.next()?, span)
        } else {
            return None;
        })
    }

    pub fn conduit(&self, ty: Type) -> Option<Conduit> {
        self.resolver.symbols.conduit(ty)
    }

    /// `is_standard` has its failures reported at the line that calls it.
    fn written(&mut self, name: &str, draft: Draft, result: Slot, is_standard: bool) -> FunctionId {
        let Draft {
            span,
            parameters,
            locals,
            body,
        } = draft;
        let name = Name {
            text: name.into(),
            span,
        };
        let slots = locals[..parameters].iter();
        let slots = slots
            .map(|it| (name.clone(), self.stated_slot(it.ty)))
            .collect();
        let id = self.forwarder(&name, slots, result, Target::Written);
        let function = tree::Function {
            name: name.text.to_string(),
            span,
            parameters,
            locals,
            result: result.ty,
            body,
            is_standard,
            forwards: false,
            c_calls: Vec::new(),
        };
        self.threads.written.insert(id, function);
        id
    }

    /// The address at which a thread starts, to run a function whose one parameter is its task.
    fn thread_entry(&mut self, draft: Draft) -> (FunctionId, Expression) {
        let (span, nothing) = (draft.span, self.stated_slot(Type::Void));
        self.require_program(span);
        let id = self.written("thread", draft, nothing, false);
        (
            id,
            ExpressionKind::ThreadEntry(id).of(Type::Number).at(span),
        )
    }

    fn require_program(&mut self, span: Span) {
        if self.options.is_library {
            let message = "a shared library cannot have threads or channels of its own";
            let help = "start the threads in the program, and `see` this file as a module";
            self.report(Diagnostic::error(span, message).help(help));
        }
    }

    /// The tuple in which values of these types cross. It may have any number of parts but none.
    fn carrier(&mut self, mut types: Vec<Type>, span: Span) -> Type {
        if types.is_empty() {
            types.push(Type::Number);
        }
        self.structural(Form::Tuple, types, span)
    }

    fn parcel(&mut self, values: Vec<Expression>, span: Span) -> (Type, Expression) {
        for timer in values.iter().filter(|it| it.ty == Type::Timer) {
            let error = Diagnostic::error(timer.span, "a timer cannot go to another thread");
            self.report(error.help("pass what it has measured, or start a timer there"));
        }
        let ty = self.carrier(values.iter().map(|it| it.ty).collect(), span);
        let tuple = ExpressionKind::Thing((0..).zip(values).collect()).of(ty);
        (ty, parcel_of(tuple))
    }

    /// Ends a function by returning the one value of the parcel in hand.
    fn return_arrival(&mut self, draft: &mut Draft, ty: Type) {
        let carrier = self.carrier(vec![ty], draft.span);
        let arrival = draft.declare(parcel_in_hand(carrier));
        let whole = draft.declare(part(arrival, 0, ty));
        draft.add(StatementKind::Return(Some(Expression::read(whole, ty))));
    }
}
