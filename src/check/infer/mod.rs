//! The state of one pass, and its walk over the top level.

pub mod constants;
pub mod conversions;
pub mod definitions;
pub mod expressions;
pub mod phrases;
pub mod proofs;
pub mod statements;

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::elements::{Answers, Graph};
use crate::check::infer::definitions::functions::Signature;
use crate::check::infer::definitions::libraries::Borders;
use crate::check::infer::definitions::things::Thing;
use crate::check::infer::statements::flags::Flags;
use crate::check::infer::statements::reach::Reach;
use crate::check::resolve::scope::{Binding, BindingId, Scope};
use crate::check::tree::{self, FunctionId, ThingId, Type, Variable, VariableId};
use crate::check::typed::{Slot, Trust, Typed};
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};
use crate::syntax::ast::{self, Item};
use proofs::Doubt;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Program,
    /// A support routine, which may name what `runtime` defines.
    Support,
}

pub struct Checker<'a> {
    pub mode: Mode,
    /// For quoting the program in a fix.
    pub sources: &'a Sources,
    pub allows_system_calls: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub doubts: Vec<Doubt>,
    pub graph: Graph,
    pub things: Vec<Thing>,
    pub thing_names: FxHashMap<Rc<str>, ThingId>,
    /// For each name of a field or member, the first thing that has it.
    pub member_owners: FxHashMap<Rc<str>, ThingId>,
    pub functions: Vec<Signature>,
    pub function_names: FxHashMap<Rc<str>, FunctionId>,
    pub bindings: Vec<Binding>,
    pub globals: Vec<Variable>,
    /// The top-level names that functions can see.
    pub global_names: FxHashMap<Rc<str>, BindingId>,
    pub flags: Flags,
    /// The index of the top-level item being checked. A thing is known only below its definition.
    pub position: usize,
    /// The last function above the top-level sentence being checked.
    pub function_above: Option<(FunctionId, &'a ast::Function)>,
    /// Part of the program could not be read, so a name that seems unused may not be.
    pub incomplete: bool,
    /// How many names have been compared in search of a suggestion.
    pub searched: Cell<usize>,
    pub body: Body,
}

/// What is known inside one function, or the top level.
#[derive(Default)]
pub struct Body {
    pub function: Option<FunctionId>,
    pub scope: Scope,
    pub locals: Vec<Variable>,
    pub parameters: Vec<BindingId>,
    /// The open loops, each with its variable if it has one.
    pub loops: Vec<Option<LoopVariable>>,
    /// Whether control can come out of some branch of the `If` that was checked last.
    pub last_if_carries_on: bool,
    /// The headers of the finished branches of each `If` that is still open.
    pub sibling_branches: FxHashSet<Span>,
    /// How many clauses are open.
    pub depth: usize,
    /// Whether it reads or changes anything but its own variables.
    pub reaches_outside: bool,
    /// Calls to itself that pass on its own parameters.
    pub repeating_calls: Vec<Span>,
}

#[derive(Clone, Copy)]
pub struct LoopVariable {
    pub id: BindingId,
    pub counts_a_range: bool,
}

impl<'a> Checker<'a> {
    pub fn new(mode: Mode, sources: &'a Sources, answers: Answers) -> Self {
        Checker {
            mode,
            sources,
            allows_system_calls: false,
            diagnostics: Vec::new(),
            doubts: Vec::new(),
            graph: Graph::new(answers),
            things: Vec::new(),
            thing_names: FxHashMap::default(),
            member_owners: FxHashMap::default(),
            functions: Vec::new(),
            function_names: FxHashMap::default(),
            bindings: Vec::new(),
            globals: Vec::new(),
            global_names: FxHashMap::default(),
            flags: Flags::default(),
            position: 0,
            function_above: None,
            incomplete: false,
            searched: Cell::new(0),
            body: Body::default(),
        }
    }

    /// Definitions come first and function bodies last, as a function sees every global.
    pub fn program(&mut self, program: &'a ast::Program, borders: &Borders) -> tree::Program {
        let definitions = self.definitions(program);
        let (imports, imported): (_, Vec<_>) =
            self.declare_imports(&borders.imports).into_iter().unzip();
        let main = self.top_level(program, &definitions);
        let mut functions: Vec<_> = definitions
            .into_iter()
            .map(|(id, definition)| self.function(id, definition))
            .collect();
        let exports = borders
            .is_library
            .then(|| self.exports(program, &functions));
        functions.extend(imported);
        self.settle_doubts();
        self.warn_of_unused_names(program);
        tree::Program {
            things: self.things.iter().map(Thing::tree).collect(),
            globals: std::mem::take(&mut self.globals),
            functions,
            main,
            imports,
            exports: exports.unwrap_or_default(),
        }
    }

    fn definitions(&mut self, program: &'a ast::Program) -> Vec<(FunctionId, &'a ast::Function)> {
        for (position, item) in program.items.iter().enumerate() {
            if let Item::Thing(thing) = item {
                self.position = position;
                self.name_thing(thing);
            }
        }
        let mut functions = Vec::new();
        for (position, item) in program.items.iter().enumerate() {
            self.position = position;
            match item {
                Item::Thing(thing) => self.define_thing(thing),
                Item::Function(function) => {
                    functions.push((self.declare_function(function), &**function));
                }
                Item::Statement(_) | Item::Library(_) | Item::Import(_) => {}
            }
        }
        self.require_members();
        functions
    }

    fn top_level(
        &mut self,
        program: &'a ast::Program,
        functions: &[(FunctionId, &'a ast::Function)],
    ) -> tree::Function {
        let mut functions = functions.iter().copied();
        let parse_flags_after =
            crate::check::infer::statements::flags::implied_parse_point(program);
        let mut body = Vec::new();
        let mut reach = Reach::default();
        for (position, item) in program.items.iter().enumerate() {
            self.position = position;
            match item {
                Item::Statement(statement) => {
                    self.reached_statement(statement, &mut body, &mut reach);
                    if parse_flags_after == Some(position) {
                        self.parse_flags(statement.span, &mut body);
                    }
                }
                Item::Function(_) => self.function_above = functions.next(),
                Item::Thing(_) | Item::Library(_) | Item::Import(_) => {}
            }
        }
        self.function_above = None;
        tree::Function {
            name: "main".into(),
            span: body.first().map(|first| first.span).unwrap_or_default(),
            parameters: 0,
            locals: std::mem::take(&mut self.body.locals),
            result: Type::Void,
            body,
        }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports an error, and gives what stands for the expression at fault.
    pub fn refuse(&mut self, diagnostic: Diagnostic) -> Typed {
        let span = diagnostic.primary.span;
        self.report(diagnostic);
        Typed::broken(span)
    }

    /// A slot of a type that the program states.
    pub fn stated_slot(&mut self, ty: Type) -> Slot {
        Slot {
            ty,
            trust: Trust::Stated,
            node: ty.may_hold_collection().then(|| self.graph.node()),
        }
    }

    /// A slot, written at `span`, whose type is that of whatever is put in it.
    pub fn inferred_slot(&mut self, span: Span) -> Slot {
        let node = self.graph.node();
        Slot {
            ty: self.graph.assume(span, node, Type::Value),
            trust: Trust::Inferred,
            node: Some(node),
        }
    }

    /// A variable with no name in the program, which lives in the current body.
    pub fn temporary(&mut self, ty: Type, span: Span) -> VariableId {
        let name = String::new();
        self.body.locals.push(Variable { name, ty, span });
        VariableId::Local(self.body.locals.len() as u32 - 1)
    }
}
