//! Runs a table of passes, and keeps the analyses that they share up to date.

use std::cell::Cell;

use super::analysis::Summaries;
use super::{LOWERING, Options, Watcher};
use crate::ir::{
    Block, Cfg, Cfgs, Function, FunctionId, Hotness, Linkage, Loop, Module, VerifyError,
};

pub enum Stage {
    Whole(&'static str, fn(&mut Program)),
    /// Takes each function through all the steps, callees first.
    Each(&'static [Step]),
    /// As `Each`, but no function is taken to be hot for the sake of its callers.
    EachAlone(&'static [Step]),
}

pub enum Step {
    Run(Pass),
    /// Unless the function is tidy, runs these passes, and again while one of them leaves work for
    /// the others, up to so many times in all.
    Tidy(&'static [Pass], usize),
    /// Takes these steps only if the function passes the test.
    If(fn(&Function, &Context) -> bool, &'static [Step]),
}

pub type Pass = (&'static str, fn(&mut Function, &Context) -> Change);

/// How much a pass did, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Nothing,
    /// Instructions, parameters or arguments.
    Instructions,
    /// Blocks, edges or cold marks too, so the function's [`Cfg`] is out of date.
    Edges,
    /// As `Edges`, by a tidying pass that has left work for the ones before it.
    Unfinished,
}

impl Change {
    pub fn only_if(self, happened: bool) -> Change {
        if happened { self } else { Change::Nothing }
    }
}

/// What a pass on the whole program works on.
pub struct Program<'a> {
    pub module: &'a mut Module,
    pub cfgs: Cfgs,
    pub summaries: Summaries,
}

/// What a pass on one function may look at.
pub struct Context<'a> {
    pub id: FunctionId,
    pub cfg: &'a Cfg,
    /// The function itself is out of it while the pass runs.
    pub module: &'a Module,
    pub cfgs: &'a Cfgs,
    pub summaries: &'a Summaries,
    pub hotness: &'a Hotness,
    pub options: Options,
    /// Where a pass that has made the function's new [`Cfg`] leaves it.
    pub new_cfg: &'a Cell<Option<Cfg>>,
}

impl Context<'_> {
    pub fn is_hot(&self, function: &Function, block: Block) -> bool {
        self.hotness.weight(self.id, function, self.cfg, block) > 0
    }

    /// Whether the block would be hot if it were not cold.
    pub fn is_repeated(&self, function: &Function, block: Block) -> bool {
        self.hotness.is_repeated(self.id, function, self.cfg, block)
    }

    /// The hot loops that hold no other.
    pub fn hot_inner_loops(&self, function: &Function) -> Vec<Loop> {
        let mut loops = self.cfg.inner_loops();
        loops.retain(|&this| self.is_hot(function, self.cfg.loops().header(this)));
        loops
    }

    /// Whether the user's sentences are in the function. The top level's end up in the entry.
    pub fn is_programs_own(&self, function: &Function) -> bool {
        function.linkage != Linkage::Support || self.module.entry == Some(self.id)
    }
}

impl Program<'_> {
    /// The functions with bodies, callees first.
    pub fn bodies(&self) -> impl Iterator<Item = (FunctionId, &Function, &Cfg)> {
        let order = self.summaries.calls.order().iter();
        order.filter_map(|&id| Some((id, &self.module.functions[id], self.cfgs[id].as_ref()?)))
    }

    /// Must be told of every change to a function.
    pub fn note(&mut self, id: FunctionId, change: Change) {
        if change >= Change::Edges {
            self.cfgs[id] = Some(Cfg::new(&self.module.functions[id]));
        }
        if change != Change::Nothing {
            self.module.functions[id].is_tidy = false;
            self.summaries.invalidate(id);
        }
    }

    fn update(&mut self) {
        self.summaries.update(self.module, &mut self.cfgs);
    }

    /// Brings the function's summary up to date for its callers, and drops what it no longer calls.
    fn refresh(&mut self, id: FunctionId) {
        let (function, Some(cfg)) = (&self.module.functions[id], &self.cfgs[id]) else {
            return;
        };
        for uncalled in self.summaries.refresh(id, function, cfg) {
            self.module.functions[uncalled].drop_body();
            self.cfgs[uncalled] = None;
        }
    }
}

/// What the `roots` do not reach is dropped.
pub fn run<'a>(
    module: &mut Module,
    roots: Vec<FunctionId>,
    stages: impl IntoIterator<Item = &'a Stage>,
    options: Options,
    watcher: Option<&mut Watcher>,
) -> Result<Cfgs, VerifyError> {
    let program = Program {
        summaries: Summaries::new(module, roots),
        cfgs: module.functions.beside(None),
        module,
    };
    let mut driver = Driver {
        program,
        hotness: Hotness::default(),
        options,
        watcher,
        function: Function::new(String::new(), Linkage::Support, Vec::new(), Vec::new()),
        new_cfg: Cell::new(None),
    };
    driver.show(LOWERING, None)?;
    driver.program.update();
    stages
        .into_iter()
        .try_for_each(|stage| driver.stage(stage))?;
    Ok(driver.program.cfgs)
}

struct Driver<'a, 'w> {
    program: Program<'a>,
    /// As it was when the stage began.
    hotness: Hotness,
    options: Options,
    watcher: Option<&'a mut Watcher<'w>>,
    /// The function being worked on, which has changed places with an empty one.
    function: Function,
    new_cfg: Cell<Option<Cfg>>,
}

impl Driver<'_, '_> {
    fn stage(&mut self, stage: &Stage) -> Result<(), VerifyError> {
        match *stage {
            Stage::Whole(name, run) => {
                run(&mut self.program);
                self.program.update();
                self.show(name, None)
            }
            Stage::Each(steps) | Stage::EachAlone(steps) => {
                let program = &self.program;
                let calls = &program.summaries.calls;
                self.hotness = Hotness::new(program.module, calls, &program.cfgs);
                if matches!(stage, Stage::EachAlone(_)) {
                    self.hotness.forget_callers();
                }
                for id in calls.order().to_vec() {
                    if self.program.cfgs[id].is_some() {
                        self.exchange(id);
                        self.steps(id, steps)?;
                        self.exchange(id);
                        self.program.refresh(id);
                    }
                }
                self.program.update();
                Ok(())
            }
        }
    }

    /// Takes the function out of the module, or puts it back.
    fn exchange(&mut self, id: FunctionId) {
        std::mem::swap(&mut self.program.module.functions[id], &mut self.function);
    }

    fn steps(&mut self, id: FunctionId, steps: &[Step]) -> Result<(), VerifyError> {
        for step in steps {
            match *step {
                Step::Run(pass) => _ = self.pass(id, pass)?,
                Step::Tidy(passes, rounds) => self.tidy(id, passes, rounds)?,
                Step::If(test, steps) => {
                    if self.with_context(id, |function, context| test(function, context)) {
                        self.steps(id, steps)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn tidy(&mut self, id: FunctionId, passes: &[Pass], rounds: usize) -> Result<(), VerifyError> {
        for _ in 0..rounds {
            if self.function.is_tidy {
                break;
            }
            let mut round = Change::Nothing;
            for &pass in passes {
                round = round.max(self.pass(id, pass)?);
            }
            // In a vast function something is always left, and is not worth a round.
            let is_vast = self.program.cfgs[id].as_ref().is_some_and(Cfg::is_vast);
            self.function.is_tidy = round != Change::Unfinished || is_vast;
        }
        Ok(())
    }

    fn pass(&mut self, id: FunctionId, (name, run): Pass) -> Result<Change, VerifyError> {
        let change = self.with_context(id, run);
        if change >= Change::Edges {
            let cfg = self.new_cfg.take();
            self.program.cfgs[id] = cfg.or_else(|| Some(Cfg::new(&self.function)));
        }
        if change != Change::Nothing {
            self.function.is_tidy = false;
            self.program.summaries.invalidate(id);
        }
        if self.options.verify || self.watcher.is_some() {
            self.exchange(id);
            self.show(name, Some(id))?;
            self.exchange(id);
        }
        Ok(change)
    }

    /// Shows what a pass has made of a function, or of all, to the watcher and the verifier.
    fn show(&mut self, pass: &'static str, only: Option<FunctionId>) -> Result<(), VerifyError> {
        let module = &*self.program.module;
        if let Some(watcher) = &mut self.watcher {
            watcher(pass, module, only);
        }
        match only {
            _ if !self.options.verify => Ok(()),
            Some(id) => module.verify_function(&module.functions[id], pass),
            None => module.verify(pass),
        }
    }

    fn with_context<T>(
        &mut self,
        id: FunctionId,
        work: impl FnOnce(&mut Function, &Context) -> T,
    ) -> T {
        let program = &self.program;
        let context = Context {
            id,
            cfg: program.cfgs[id].as_ref().expect("a body has a graph"),
            module: program.module,
            cfgs: &program.cfgs,
            summaries: &program.summaries,
            hotness: &self.hotness,
            options: self.options,
            new_cfg: &self.new_cfg,
        };
        work(&mut self.function, &context)
    }
}
