//! Name resolution: what each name stands for, and why one stands for nothing.
//!
//! It cannot be a pass of its own, as types decide some names: `m's size` is a field, a property or
//! a key, and a second declaration reuses a variable only if their types agree. So inference drives
//! a [`Resolver`], which owns the symbol table and the scopes, and never works out a type.

mod choices;
mod clauses;
mod functions;
mod modules;
mod offers;
mod scope;
mod things;
mod type_names;
mod unknown_names;
mod variables;

pub use clauses::{Conditional, LoopVariable};
pub use modules::{ModuleId, Modules};
pub use scope::Lookup;
pub use type_names::{BUILT_IN_TYPES, built_in};

use std::mem::{replace, take};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::symbols::{Symbol, Symbols};
use super::tree::{FunctionId, ThingId, Variable};
use super::wording::Wording;
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};
use crate::syntax::ast;
use scope::Scope;

pub struct Resolver<'a> {
    /// Whether the kinds of block are types, as they are in the runtime.
    pub knows_blocks: bool,
    pub symbols: Symbols,
    pub modules: Modules,
    pub sources: &'a Sources,
    /// Part of the program could not be read, so no name is reported as unknown.
    is_incomplete: bool,
    /// For each name of a field or member, the first thing that has it.
    member_owners: FxHashMap<Rc<str>, ThingId>,
    /// For each name of an option, the choices that have it.
    option_owners: FxHashMap<Rc<str>, Vec<ThingId>>,
    /// The module of the top-level sentence being checked.
    module: ModuleId,
    /// The top-level scopes that are not in use: each sealed module's, and that of all open ones.
    other_scopes: FxHashMap<Option<ModuleId>, Scope>,
    globals: Vec<Variable>,
    /// The index of the top-level item being checked. A thing is known only below its definition.
    position: usize,
    /// The last function above the top-level sentence being checked.
    function_above: Option<(FunctionId, &'a ast::Function)>,
    body: Body,
    diagnostics: Vec<Diagnostic>,
    /// Every use of a name, if they are being recorded.
    references: Option<Vec<(Span, Symbol)>>,
}

/// The names of one function, or of the top level.
#[derive(Default)]
struct Body {
    function: Option<FunctionId>,
    scope: Scope,
    locals: Vec<Variable>,
    /// The open loops, each with its variable if it has one.
    loops: Vec<Option<LoopVariable>>,
    /// The headers of the finished branches of each `If` that is still open.
    sibling_branches: FxHashSet<Span>,
    /// How many clauses are open.
    depth: usize,
    /// Names already reported as unknown, each with the index of its diagnostic.
    unknown: FxHashMap<Rc<str>, usize>,
}

pub struct Suspended(Body);

/// What is left when every name has been resolved.
pub struct Resolution {
    pub symbols: Symbols,
    pub modules: Modules,
    pub references: Vec<(Span, Symbol)>,
}

impl<'a> Resolver<'a> {
    pub fn new(sources: &'a Sources, is_incomplete: bool, records_references: bool) -> Self {
        Resolver {
            knows_blocks: false,
            symbols: Symbols::default(),
            sources,
            is_incomplete,
            modules: Modules::default(),
            member_owners: FxHashMap::default(),
            option_owners: FxHashMap::default(),
            module: 0,
            other_scopes: FxHashMap::default(),
            globals: Vec::new(),
            position: 0,
            function_above: None,
            body: Body::default(),
            diagnostics: Vec::new(),
            references: records_references.then(Vec::new),
        }
    }

    pub fn finish(self) -> (Resolution, Vec<Diagnostic>) {
        let resolution = Resolution {
            symbols: self.symbols,
            modules: self.modules,
            references: self.references.unwrap_or_default(),
        };
        (resolution, self.diagnostics)
    }

    /// Moves to the top-level item with this index.
    pub fn enter_item(&mut self, position: usize) {
        self.position = position;
    }

    /// Turns to the top level of the file that holds this sentence.
    pub fn enter_top_level(&mut self, sentence: Span) {
        let module = self.modules.at(sentence);
        let owner = |module| self.modules.owner(module);
        let (left, entered) = (owner(replace(&mut self.module, module)), owner(module));
        if left != entered {
            let scope = self.other_scopes.remove(&entered).unwrap_or_default();
            let scope = replace(&mut self.body.scope, scope);
            self.other_scopes.insert(left, scope);
        }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    /// Notes that the top level has gone past this definition.
    pub fn pass_function(&mut self, function: Option<(FunctionId, &'a ast::Function)>) {
        self.function_above = function;
    }

    pub fn enter_function(&mut self, id: FunctionId) {
        self.position = self.symbols.function(id).position;
        self.function_above = None;
        self.body = Body {
            function: Some(id),
            ..Body::default()
        };
    }

    /// Turns to a function that is written within the current body, and sees none of its names.
    pub fn suspend_for(&mut self, id: FunctionId) -> Suspended {
        let function = Some(id);
        Suspended(replace(
            &mut self.body,
            Body {
                function,
                ..Body::default()
            },
        ))
    }

    pub fn resume(&mut self, Suspended(body): Suspended) {
        self.body = body;
    }

    /// `None` at the top level.
    pub fn current_function(&self) -> Option<FunctionId> {
        self.body.function
    }

    pub fn take_locals(&mut self) -> Vec<Variable> {
        take(&mut self.body.locals)
    }

    pub fn take_globals(&mut self) -> Vec<Variable> {
        take(&mut self.globals)
    }

    pub fn note_reference(&mut self, span: Span, symbol: Symbol) {
        if let Some(references) = &mut self.references {
            references.push((span, symbol));
        }
    }

    pub fn words(&self) -> Wording<'_> {
        Wording::new(self.sources, &self.symbols)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}
