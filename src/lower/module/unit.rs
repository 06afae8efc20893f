//! The module being built, and the work that is left.
//!
//! A support routine is lowered once something calls it. It may ask whether the program uses another
//! routine or a feature. The answer is "no" until that turns up, and then whoever asked is lowered
//! again, so the module ends with the least that the program needs.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::support_routine;
use crate::check::tree::{self, Program};
use crate::ir::{
    self, Data, DataContents, DataId, FunctionId, Global, GlobalId, Linkage, Module, Table,
};
use crate::lower::Options;
use crate::lower::analysis::summary::Summary;
use crate::lower::function::body::{Body, Origin};
use crate::lower::memory::shape::Shapes;
use crate::runtime::{self, Definition, DefinitionKind};
use crate::source::Sources;

pub struct Unit<'program> {
    pub program: &'program Program,
    pub sources: &'program Sources,
    pub summary: &'program Summary,
    pub shapes: Shapes<'program>,
    pub options: Options,
    pub role: Role,
    pub module: Module,
    /// The first IR global of each top-level variable that functions share.
    pub shared: Vec<Option<GlobalId>>,
    jobs: Table<FunctionId, Job>,
    pending: BTreeSet<FunctionId>,
    /// Lowered with an answer that has since changed. These wait, as more answers may change.
    stale: BTreeSet<FunctionId>,
    program_functions: Vec<Option<FunctionId>>,
    by_name: FxHashMap<&'static str, FunctionId>,
    features: FxHashSet<String>,
    /// Who was told that the program does not use a feature.
    askers: FxHashMap<String, Vec<FunctionId>>,
    constants: FxHashMap<DataContents, DataId>,
    areas: FxHashMap<&'static str, DataId>,
    states: FxHashMap<&'static str, GlobalId>,
}

/// How the module stands to shared libraries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Alone,
    /// An executable that calls some.
    Host,
    Library,
}

#[derive(Clone, Copy)]
enum Job {
    Program(Option<tree::FunctionId>),
    Routine {
        function: &'static tree::Function,
        can_fail: bool,
    },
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
        let shared = uses
            .map(|(global, used)| used.shared.then(|| share(global))?)
            .collect();
        Self {
            program,
            sources,
            summary,
            shapes,
            options,
            role,
            module,
            shared,
            jobs: Table::default(),
            pending: BTreeSet::new(),
            stale: BTreeSet::new(),
            program_functions: vec![None; program.functions.len()],
            by_name: FxHashMap::default(),
            features: FxHashSet::default(),
            askers: FxHashMap::default(),
            constants: FxHashMap::default(),
            areas: FxHashMap::default(),
            states: FxHashMap::default(),
        }
    }

    /// Turns to the next library of a shared object. A library has no variables of its own.
    pub fn enter(&mut self, program: &'program Program, summary: &'program Summary) {
        self.program = program;
        self.summary = summary;
        self.shapes = Shapes::new(&program.things);
        self.program_functions = vec![None; program.functions.len()];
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
            Job::Routine { function, can_fail } => {
                Body::new(self, id, function, Origin::Routine { can_fail }).lower()
            }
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
        let empty = tree::Function {
            name: signature.name.clone(),
            span: signature.span,
            parameters: 0,
            locals: Vec::new(),
            result: tree::Type::Void,
            body: Vec::new(),
        };
        let id = self.add(signature, Job::None);
        self.module.functions[id] =
            Body::new(self, id, &empty, Origin::Routine { can_fail: false }).written_by(write);
        id
    }

    pub fn import(&mut self, signature: ir::Function) -> FunctionId {
        let is_same =
            |known: &ir::Function| known.linkage == Linkage::Import && known.name == signature.name;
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
        let signature = self.signature(&self.program.main, Linkage::Program);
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
        if self.threads_flag(function) {
            signature.parameters.push(ir::Type::Word);
            signature.results.push(ir::Type::Word);
        }
        let id = self.add(signature, Job::Program(Some(function)));
        self.program_functions[function.0 as usize] = Some(id);
        id
    }

    /// A routine that can fail gives its failure, or 0, as a last result.
    pub fn routine(&mut self, name: &'static str) -> FunctionId {
        if let Some(&id) = self.by_name.get(name) {
            return id;
        }
        let function = routine_tree(name);
        let can_fail = runtime::can_fail(name);
        let mut signature = self.signature(function, Linkage::Support);
        signature.results.extend(can_fail.then_some(ir::Type::Word));
        let id = self.add(signature, Job::Routine { function, can_fail });
        self.by_name.insert(name, id);
        self.use_feature(name);
        id
    }

    pub fn assembly(
        &mut self,
        label: &'static str,
        parameters: usize,
        results: usize,
    ) -> FunctionId {
        if let Some(&id) = self.by_name.get(label) {
            return id;
        }
        let words = |count| vec![ir::Type::Word; count];
        let function = ir::Function::new(
            label.into(),
            Linkage::Assembly,
            words(parameters),
            words(results),
        );
        let id = self.add(function, Job::None);
        self.by_name.insert(label, id);
        id
    }

    pub fn use_feature(&mut self, name: &str) {
        if !self.features.contains(name) {
            self.features.insert(name.into());
            self.stale
                .extend(self.askers.remove(name).unwrap_or_default());
        }
    }

    pub fn has_feature(&self, name: &str) -> bool {
        self.features.contains(name)
    }

    /// If the answer changes, `asker` is lowered again. What another module uses cannot be known.
    pub fn uses(&mut self, name: &str, asker: FunctionId) -> bool {
        let used = self.role != Role::Alone || self.has_feature(name);
        if !used {
            let askers = self.askers.entry(name.into()).or_default();
            askers.extend((askers.last() != Some(&asker)).then_some(asker));
        }
        used
    }

    pub fn constant(&mut self, name: &str, words: Vec<i64>, bytes: Vec<u8>) -> DataId {
        let entry = self
            .constants
            .entry(DataContents::Constant { words, bytes });
        *entry.or_insert_with_key(|contents| {
            self.module.data.push(Data {
                name: name.into(),
                contents: contents.clone(),
            })
        })
    }

    /// A text block with a count of 0, which is never counted.
    pub fn text(&mut self, bytes: &[u8]) -> DataId {
        self.constant("text", vec![0, bytes.len() as i64], [bytes, &[0]].concat())
    }

    pub fn area(&mut self, name: &'static str, size: u32) -> DataId {
        *self.areas.entry(name).or_insert_with(|| {
            self.module.data.push(Data {
                name: name.into(),
                contents: DataContents::Zeroed(size),
            })
        })
    }

    /// A state word of the runtime.
    pub fn state(&mut self, name: &'static str) -> GlobalId {
        *self.states.entry(name).or_insert_with(|| {
            self.module.globals.push(Global {
                name: name.into(),
                ty: ir::Type::Word,
            })
        })
    }
}

/// The runtime is part of the compiler, and a test checks every routine.
pub fn routine_tree(name: &str) -> &'static tree::Function {
    match runtime::routine(name).map(support_routine) {
        Some(Ok(function)) => function,
        faulty => panic!("the support routine '{name}' is missing or does not check: {faulty:?}"),
    }
}

/// A constant of the runtime.
pub fn number(name: &str) -> i64 {
    match runtime::definition(name) {
        Some(Definition {
            kind: DefinitionKind::Constant(number),
            ..
        }) => *number,
        _ => panic!("the runtime has no constant called '{name}'"),
    }
}
