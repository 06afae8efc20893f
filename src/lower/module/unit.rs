//! The module being built, and the work that is left.
//!
//! A support routine is linked once something calls it. It may ask whether the program uses another
//! routine or a feature. The answer is "no" until that turns up, and then whoever asked is linked
//! again, so the module ends with the least that the program needs.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::symbols::Symbols;
use super::{link, portable};
use crate::abi::inspection::Inspection;
use crate::abi::{Assembly, Feature, Query, Routine};
use crate::check::tree::{self, Program};
use crate::ir::{self, FunctionId, Global, GlobalId, Linkage, Module, Table};
use crate::lower::Options;
use crate::lower::analysis::summary::Summary;
use crate::lower::function::body::{Body, Origin};
use crate::lower::inspection::Statics;
use crate::lower::memory::shape::{Shapes, ir_type};
use crate::runtime;
use crate::source::Sources;

pub struct Unit<'program> {
    pub program: &'program Program,
    pub sources: &'program Sources,
    pub summary: &'program Summary,
    pub shapes: Shapes<'program>,
    pub options: Options,
    pub role: Role,
    /// Whether its code may run on several threads, each with a context of its own.
    pub has_threads: bool,
    pub module: Module,
    /// The first IR global of each top-level variable that functions share.
    pub shared: Vec<Option<GlobalId>>,
    /// Where the top-level variables lie instead, for a debugger.
    pub statics: Statics,
    /// The last is that of the program in hand.
    pub inspections: Vec<Inspection>,
    /// Empty unless this is the runtime itself.
    pub routine_trees: &'program [tree::Function],
    pub(super) symbols: Symbols,
    jobs: Table<FunctionId, Job>,
    pending: BTreeSet<FunctionId>,
    /// Lowered with an answer that has since changed. These wait, as more answers may change.
    stale: BTreeSet<FunctionId>,
    program_functions: Vec<Option<FunctionId>>,
    routines: Vec<Option<FunctionId>>,
    assembly: FxHashMap<&'static str, FunctionId>,
    /// By query.
    used: Vec<bool>,
    /// Who was told that the program does not use something.
    askers: FxHashMap<usize, Vec<FunctionId>>,
}

/// What the module is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An executable that calls no shared library.
    Alone,
    /// An executable that calls some.
    Host,
    Library,
    /// The worker of `vox repl`, or an entry that it loads.
    Prompt,
    /// The runtime, as it is precompiled for all of them.
    Runtime,
}

#[derive(Clone, Copy)]
enum Job {
    Program(Option<tree::FunctionId>),
    Routine(&'static Routine),
    /// Its body, if it has one, is not made from a tree.
    None,
}

impl<'program> Unit<'program> {
    pub fn new(
        program: &'program Program,
        summary: &'program Summary,
        sources: &'program Sources,
        options: Options,
        role: Role,
    ) -> Self {
        let shapes = Shapes::new(&program.things);
        let mut module = Module::default();
        let shared = shared_globals(program, summary, &shapes, &mut module);
        let interface = runtime::interface();
        // What another module uses cannot be known.
        let mut used = vec![role != Role::Alone; interface.query_count()];
        used[Query::from(Feature::CheckedHeap).0] = options.checked_heap;
        used[Query::from(Feature::JoinedOutput).0] = summary.joins_output;
        used[Query::from(Feature::C).0] = summary.calls_c;
        used[Query::from(Feature::Prompt).0] = role == Role::Prompt;
        // Under WASI, the checker lets only a parallel loop through, and that runs on the one thread.
        let has_threads = summary.has_threads && options.machine.is_linux()
            || matches!(role, Role::Library | Role::Prompt);
        used[Query::from(Feature::Threads).0] = has_threads;
        Self {
            program,
            sources,
            summary,
            shapes,
            options,
            role,
            has_threads,
            module,
            shared,
            statics: Statics::default(),
            inspections: Vec::new(),
            jobs: Table::default(),
            pending: BTreeSet::new(),
            stale: BTreeSet::new(),
            program_functions: vec![None; program.functions.len()],
            routine_trees: &[],
            symbols: Symbols::default(),
            routines: vec![None; interface.routines.len()],
            assembly: FxHashMap::default(),
            used,
            askers: FxHashMap::default(),
        }
    }

    /// Turns to the next library of a shared object.
    pub fn enter(&mut self, program: &'program Program, summary: &'program Summary) {
        self.program = program;
        self.summary = summary;
        self.shapes = Shapes::new(&program.things);
        self.shared = shared_globals(program, summary, &self.shapes, &mut self.module);
        self.program_functions = vec![None; program.functions.len()];
        self.begin_inspection();
    }

    /// Whether the runtime's state lies in a context, and not in globals and areas of its own.
    pub fn has_context(&self) -> bool {
        self.has_threads || self.role == Role::Host
    }

    /// Lowers everything that has been asked for, and all that it asks for.
    pub fn work(&mut self) {
        while let Some(id) = self.pending.pop_first().or_else(|| self.stale.pop_first()) {
            self.lower(id);
        }
    }

    fn lower(&mut self, id: FunctionId) {
        let program = self.program;
        let lowered = match self.jobs[id] {
            Job::Program(function) => {
                let tree = function.map_or(&program.main, |f| &program.functions[f.0 as usize]);
                Body::new(self, id, tree, Origin::Program(function)).lower()
            }
            Job::Routine(routine) => link::link(self, id, routine),
            Job::None => return,
        };
        self.module.functions[id] = lowered;
    }

    fn add(&mut self, function: ir::Function, job: Job) -> FunctionId {
        self.jobs.push(job);
        let id = self.module.functions.push(function);
        self.pending.insert(id);
        id
    }

    /// Adds a function that has no tree. `write` is given its parameters, and may call routines.
    pub fn build(
        &mut self,
        signature: ir::Function,
        write: impl FnOnce(&mut Body, &[ir::Value]),
    ) -> FunctionId {
        let empty = tree::Function::default();
        let id = self.add(signature, Job::None);
        self.module.functions[id] = Body::new(self, id, &empty, Origin::Routine).written_by(write);
        id
    }

    pub fn import(&mut self, signature: ir::Function) -> FunctionId {
        // A variadic function of C is called in several ways.
        let is_same = |known: &ir::Function| {
            known.linkage == Linkage::Import
                && known.name == signature.name
                && (&known.parameters, &known.results)
                    == (&signature.parameters, &signature.results)
        };
        let known = self
            .module
            .functions
            .iter()
            .find(|(_, known)| is_same(known));
        known
            .map(|(id, _)| id)
            .unwrap_or_else(|| self.add(signature, Job::None))
    }

    pub fn signature(&self, function: &tree::Function, linkage: Linkage) -> ir::Function {
        let parameters = function.locals[..function.parameters].iter();
        let parameters = parameters
            .flat_map(|local| self.shapes.ir_types(local.ty))
            .collect();
        let results = self.shapes.ir_types(function.result).collect();
        let mut signature = ir::Function::new(function.name.clone(), linkage, parameters, results);
        signature.span = function.span;
        signature
    }

    pub fn top_level(&mut self) -> FunctionId {
        let mut signature = self.signature(&self.program.main, Linkage::Program);
        if self.options.is_inspectable {
            // It has no header, and its prologue must be told from its first sentence.
            signature.span = signature.span.before();
        }
        self.add(signature, Job::Program(None))
    }

    /// Whether a function takes the error flag as a last parameter and gives it as a last result.
    pub fn threads_flag(&self, function: tree::FunctionId) -> bool {
        self.summary.has_handler && self.summary.function(function).touches_flag
    }

    pub fn function(&mut self, function: tree::FunctionId) -> FunctionId {
        if let Some(id) = self.program_functions[function.0 as usize] {
            return id;
        }
        let tree = &self.program.functions[function.0 as usize];
        let mut signature = self.signature(tree, Linkage::Program);
        for (index, parameter) in (0..).zip(&tree.locals[..tree.parameters]) {
            let leaves = self.shapes.leaves(parameter.ty);
            let returned = self.summary.loans.returned(function, index);
            signature
                .results
                .extend(returned.map(|word| ir_type(leaves[word])));
        }
        if self.threads_flag(function) {
            signature.parameters.push(ir::Type::Word);
            signature.results.push(ir::Type::Word);
        }
        let id = self.add(signature, Job::Program(Some(function)));
        self.program_functions[function.0 as usize] = Some(id);
        id
    }

    /// A routine that can fail gives its failure, or 0, as a last result.
    pub fn routine_signature(&self, routine: &Routine) -> ir::Function {
        let parameters = routine.parameters.iter();
        let parameters = parameters
            .flat_map(|&ty| self.shapes.ir_types(ty))
            .collect();
        let failure = routine.contract.can_fail().then_some(ir::Type::Word);
        let results = self
            .shapes
            .ir_types(routine.result)
            .chain(failure)
            .collect();
        ir::Function::new(routine.name.into(), Linkage::Support, parameters, results)
    }

    pub fn routine(&mut self, routine: &'static Routine) -> FunctionId {
        if let Some(id) = self.routines[routine.id] {
            return id;
        }
        let id = self.add(self.routine_signature(routine), Job::Routine(routine));
        self.routines[routine.id] = Some(id);
        self.note_use(routine.into());
        id
    }

    pub fn has_linked(&self, routine: &Routine) -> bool {
        self.routines[routine.id].is_some()
    }

    pub fn assembly(&mut self, routine: &Assembly) -> FunctionId {
        if self.role != Role::Runtime
            && let Some(stand_in) = portable::stand_in(self.options.machine, routine)
        {
            return self.routine(stand_in);
        }
        if let Some(&id) = self.assembly.get(routine.label) {
            return id;
        }
        let [parameters, results] = [routine.parameters, routine.has_result.into()]
            .map(|count| vec![ir::Type::Word; count]);
        if routine.is_c && self.role != Role::Runtime {
            return self.c_import(routine.label, parameters, results);
        }
        let mut function =
            ir::Function::new(routine.label.into(), Linkage::Assembly, parameters, results);
        if ir::Primitive::labelled(routine.label).is_some() {
            function.short_parameters = vec![true; routine.parameters];
        }
        let id = self.add(function, Job::None);
        self.assembly.insert(routine.label, id);
        id
    }

    pub fn note_use(&mut self, query: Query) {
        if !std::mem::replace(&mut self.used[query.0], true) {
            self.stale
                .extend(self.askers.remove(&query.0).unwrap_or_default());
        }
    }

    /// If the answer changes, `asker` is lowered again.
    pub fn uses(&mut self, query: Query, asker: FunctionId) -> bool {
        if !self.used[query.0] && !query.is_configured() {
            self.note_question(query, asker);
        }
        self.used[query.0]
    }

    /// So far.
    pub fn has_used(&self, query: Query) -> bool {
        self.used[query.0]
    }

    pub fn note_question(&mut self, query: Query, asker: FunctionId) {
        let askers = self.askers.entry(query.0).or_default();
        askers.extend((askers.last() != Some(&asker)).then_some(asker));
    }

    pub fn is_asked_about(&self, query: Query) -> bool {
        self.askers.contains_key(&query.0)
    }
}

/// Gives IR globals to the top-level variables that functions share.
fn shared_globals(
    program: &Program,
    summary: &Summary,
    shapes: &Shapes,
    module: &mut Module,
) -> Vec<Option<GlobalId>> {
    let mut share = |variable: &tree::Variable| {
        let global = |ty| {
            module.globals.push(Global {
                name: variable.name.clone(),
                ty,
            })
        };
        shapes.ir_types(variable.ty).map(global).min()
    };
    let uses = program.globals.iter().zip(&summary.globals);
    uses.map(|(global, used)| used.shared.then(|| share(global))?)
        .collect()
}
