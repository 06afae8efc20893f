//! Type inference: builds the typed tree, and reports type errors.
//!
//! A [`Checker`] makes one pass over a program. It takes element types from the pass before and
//! gathers constraints on them, so passes repeat until the solution confirms what was assumed;
//! `elements` explains why. Two passes are usual. Only the last one's output is kept.

mod choices;
mod constants;
mod conversions;
mod deferred;
mod definitions;
mod expressions;
mod findings;
mod function_values;
mod loans;
mod phrases;
mod prompt;
mod statements;
mod threads;
mod tuples;

pub use definitions::{Imported, ImportedLibrary};
pub use expressions::properties::property_names;
pub use findings::Finding;
pub use phrases::takes_subject;

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::Options;
use super::earlier::Earlier;
use super::elements::{Answers, Graph, Solution};
use super::resolve::{Modules, Resolution, Resolver};
use super::symbols::{Binding, BindingId, Signature, Thing};
use super::tree::{self, FunctionId, ThingId, Type};
use super::typed::{Slot, Trust, Typed};
use super::usage::Usage;
use super::wording::Wording;
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};
use crate::syntax::ast;
use choices::OpenOption;
use deferred::DeferredDiagnostic;
use definitions::Forwarder;
use function_values::FunctionValues;
use statements::{Flags, OpenHandler};
use threads::Threads;
use tuples::Tuples;

/// Each pass after the second finds things one level deeper in lists of things, or little at all.
/// A program gets as many passes as it takes to read this much source, within [`PASSES`].
const BYTES_CHECKED: usize = 32 << 20;
const PASSES: RangeInclusive<usize> = 12..=200;

/// What inference found in a program, or in one function.
pub struct Inferred<Tree> {
    /// If there are errors, it lacks the sentences at fault and is fit only to be dropped.
    pub tree: Tree,
    pub names: Resolution,
    /// The type of every expression that has one, if they were recorded.
    pub types: Vec<(Span, Type)>,
    pub errors: Vec<Diagnostic>,
    pub findings: Vec<Finding>,
    /// What an entry of `vox repl` leaves for the next.
    pub left: Option<Earlier>,
}

/// `records` asks for every reference and every expression's type, which only an index needs.
pub fn program(
    source: &ast::Program,
    options: &Options,
    sources: &Sources,
    records: bool,
) -> Inferred<tree::Program> {
    let size: usize = sources.files().iter().map(|file| file.text.len()).sum();
    let most_passes = (BYTES_CHECKED / size.max(1)).clamp(*PASSES.start(), *PASSES.end());
    let mut answers = Answers::default();
    let mut tuples = Tuples::default();
    let mut passes = 0;
    loop {
        passes += 1;
        let mut resolver = Resolver::new(sources, source.is_incomplete, records);
        resolver.modules = Modules::new(&source.modules);
        let mut checker = Checker::new(Mode::Program, options, resolver, answers);
        checker.types = records.then(Vec::new);
        checker.tuples = tuples;
        let mut tree = checker.program(source);
        let unsolved = options
            .prompt
            .as_ref()
            .map(|it| (it, checker.graph.clone()));
        tuples = checker.tuples.for_next_pass();
        let mut solution = checker.graph.solve();
        answers = match solution.better.take() {
            Some(better) if passes < most_passes => better,
            Some(better) if passes == most_passes => better.cautious(),
            Some(_) | None => {
                let rounds = std::mem::take(&mut checker.threads.rounds);
                let saved = unsolved.map(|(it, graph)| checker.save_for_later(&it.earlier, graph));
                let left;
                (left, tree.entry) = saved.unzip();
                let mut inferred = checker.finish(tree);
                inferred.left = left;
                report_unsolved(&solution, &mut inferred.errors);
                if inferred.errors.is_empty() {
                    let words = Wording::new(sources, &inferred.names.symbols);
                    inferred.errors = super::overlaps::find(&inferred.tree, words);
                    let symbols = &inferred.names.symbols;
                    let words = Wording::new(sources, symbols);
                    let races = super::threads::check(&mut inferred.tree, &rounds, symbols, words);
                    inferred.errors.extend(races);
                }
                return inferred;
            }
        };
    }
}

pub fn support_signature(source: &ast::Function, sources: &Sources) -> (Vec<Type>, Type) {
    let options = Options::default();
    let mut checker = Checker::for_support(&options, sources);
    let id = checker.declare_signature(source);
    let signature = checker.signature(id);
    let parameters = signature.parameters.iter().map(|(_, slot)| slot.ty);
    (parameters.collect(), signature.result.ty)
}

/// A support routine takes one pass, as all of its elements are `Value`s.
pub fn support_routine(source: &ast::Function, sources: &Sources) -> Inferred<tree::Function> {
    let options = Options::default();
    let mut checker = Checker::for_support(&options, sources);
    let id = checker.declare_signature(source);
    let tree = checker.function(id, source);
    checker.finish(tree)
}

fn report_unsolved(solution: &Solution, errors: &mut Vec<Diagnostic>) {
    if let Some(span) = solution.missed_thing {
        // Later errors may come of the wrong type that was assumed here.
        errors.retain(|error| error.primary.span.start < span.start);
        let message = "this lies too deep in collections of things for its type to be found";
        let help = "give one of the things on the way a variable with a stated type";
        errors.push(Diagnostic::error(span, message).help(help));
    } else if errors.is_empty() {
        errors.extend(solution.clash.map(expressions::clash));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Program,
    /// A support routine, which may name what `runtime` defines.
    Support,
}

struct Checker<'a> {
    mode: Mode,
    options: &'a Options,
    resolver: Resolver<'a>,
    graph: Graph,
    flags: Flags,
    tuples: Tuples,
    /// The options that several choices have, by where they are written.
    open_options: FxHashMap<Span, OpenOption>,
    handlers: Vec<OpenHandler>,
    forwarders: Vec<Forwarder>,
    function_values: FunctionValues,
    threads: Threads,
    session: prompt::Session,
    /// Whether control can come out of some branch of the `If` that was checked last.
    last_if_carries_on: bool,
    /// Whether these are a test's own sentences, outside any `Try`.
    is_testing: bool,
    errors: Vec<Diagnostic>,
    deferred: Vec<DeferredDiagnostic>,
    /// Owners and the properties that they lack. An early pass meets one at each field of an element
    /// whose type is yet to be found, so only the last pass pays for wording the errors.
    unknown_properties: Vec<(Typed, ast::Name)>,
    findings: Vec<Finding>,
    types: Option<Vec<(Span, Type)>>,
}

impl<'a> Checker<'a> {
    fn for_support(options: &'a Options, sources: &'a Sources) -> Self {
        let mut resolver = Resolver::new(sources, false, false);
        resolver.knows_blocks = true;
        Checker::new(
            Mode::Support,
            options,
            resolver,
            Answers::default().cautious(),
        )
    }

    fn new(mode: Mode, options: &'a Options, resolver: Resolver<'a>, answers: Answers) -> Self {
        Checker {
            mode,
            options,
            resolver,
            graph: Graph::new(answers),
            flags: Flags::default(),
            tuples: Tuples::default(),
            open_options: FxHashMap::default(),
            handlers: Vec::new(),
            forwarders: Vec::new(),
            function_values: FunctionValues::default(),
            threads: Threads::default(),
            session: prompt::Session::default(),
            last_if_carries_on: true,
            is_testing: false,
            errors: Vec::new(),
            deferred: Vec::new(),
            unknown_properties: Vec::new(),
            findings: Vec::new(),
            types: None,
        }
    }

    fn finish<Tree>(mut self, tree: Tree) -> Inferred<Tree> {
        for (owner, name) in std::mem::take(&mut self.unknown_properties) {
            self.report(self.no_such_property(&owner, &name));
        }
        self.report_open_options();
        let (names, mut errors) = self.resolver.finish();
        errors.extend(self.errors);
        let (types, findings) = (self.types.unwrap_or_default(), self.findings);
        Inferred {
            tree,
            names,
            types,
            errors,
            findings,
            left: None,
        }
    }

    fn words(&self) -> Wording<'_> {
        self.resolver.words()
    }

    fn binding(&self, id: BindingId) -> &Binding {
        self.resolver.symbols.binding(id)
    }

    fn usage(&mut self, id: BindingId) -> &mut Usage {
        &mut self.resolver.symbols.binding_mut(id).usage
    }

    fn signature(&self, id: FunctionId) -> &Signature {
        self.resolver.symbols.function(id)
    }

    fn thing(&self, id: ThingId) -> &Thing {
        self.resolver.symbols.thing(id)
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.errors.push(diagnostic);
    }

    /// Reports an error, and gives what stands for the expression at fault.
    fn refuse(&mut self, diagnostic: Diagnostic) -> Typed {
        let span = diagnostic.primary.span;
        self.report(diagnostic);
        Typed::broken(span)
    }

    /// Whether a collection can pass through a value of this type. A thing's fields have their own nodes.
    fn has_node(&self, ty: Type) -> bool {
        ty.may_hold_collection() || self.resolver.symbols.tuple(ty).is_some()
    }

    /// A slot of a type that the program states.
    fn stated_slot(&mut self, ty: Type) -> Slot {
        Slot {
            ty,
            trust: Trust::Stated,
            node: self.has_node(ty).then(|| self.graph.node()),
        }
    }

    /// A slot, written at `span`, whose type is that of whatever is put in it.
    fn inferred_slot(&mut self, span: Span) -> Slot {
        let node = self.graph.node();
        Slot {
            ty: self.graph.assume(span, node, Type::Value),
            trust: Trust::Inferred,
            node: Some(node),
        }
    }
}
