//! Runs a table of passes, and keeps the analyses that they share up to date.

use super::analysis::Summaries;
use super::{Options, TIDY, Watcher};
use crate::ir::{
    Block, Cfg, Cfgs, Function, FunctionId, Hotness, Linkage, Loop, Module, Table, VerifyError,
};

pub enum Stage {
    Whole(&'static str, fn(&mut Program)),
    /// Takes each function through all the steps, callees first.
    Each(&'static [Step]),
}

pub enum Step {
    Run(Pass),
    Tidy,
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
    is_untidy: Table<FunctionId, bool>,
    has_changed: bool,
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
}

impl Context<'_> {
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

    pub fn is_hot(&self, function: &Function, block: Block) -> bool {
        self.hotness.weight(self.id, function, self.cfg, block) > 0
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
            self.is_untidy[id] = true;
            self.has_changed = true;
            self.summaries.invalidate(id);
        }
    }

    fn update(&mut self) {
        if std::mem::take(&mut self.has_changed) {
            self.summaries.update(self.module, &mut self.cfgs);
        }
    }
}

pub fn run(
    module: &mut Module,
    stages: &[Stage],
    options: Options,
    watcher: &mut Watcher,
) -> Result<Cfgs, VerifyError> {
    let mut program = Program {
        summaries: Summaries::new(module),
        cfgs: module.functions.beside(None),
        is_untidy: module.functions.beside(true),
        has_changed: true,
        module,
    };
    program.update();
    let mut driver = Driver {
        program,
        hotness: Hotness::default(),
        options,
        watcher,
    };
    stages.iter().try_for_each(|stage| driver.stage(stage))?;
    Ok(driver.program.cfgs)
}

struct Driver<'a, 'w> {
    program: Program<'a>,
    /// As it was when the stage began.
    hotness: Hotness,
    options: Options,
    watcher: &'a mut Watcher<'w>,
}

impl Driver<'_, '_> {
    fn stage(&mut self, stage: &Stage) -> Result<(), VerifyError> {
        match *stage {
            Stage::Whole(name, run) => {
                run(&mut self.program);
                self.program.update();
                (self.watcher)(name, self.program.module, None);
                if self.options.verify {
                    self.program.module.verify(name)?;
                }
            }
            Stage::Each(steps) => {
                let Program {
                    module,
                    summaries,
                    cfgs,
                    ..
                } = &self.program;
                self.hotness = Hotness::new(module, &summaries.calls, cfgs);
                for id in summaries.calls.order().to_vec() {
                    self.steps(id, steps)?;
                }
                self.program.update();
            }
        }
        Ok(())
    }

    fn steps(&mut self, id: FunctionId, steps: &[Step]) -> Result<(), VerifyError> {
        if self.program.cfgs[id].is_none() {
            return Ok(());
        }
        for step in steps {
            match *step {
                Step::Run(pass) => self.pass(id, pass)?,
                Step::Tidy => self.tidy(id)?,
            };
        }
        let program = &mut self.program;
        if let Some(cfg) = &program.cfgs[id] {
            for uncalled in program
                .summaries
                .refresh(id, &program.module.functions[id], cfg)
            {
                program.module.functions[uncalled].drop_body();
                program.cfgs[uncalled] = None;
            }
        }
        Ok(())
    }

    fn tidy(&mut self, id: FunctionId) -> Result<Change, VerifyError> {
        const MOST_ROUNDS: usize = 4;
        let mut total = Change::Nothing;
        let mut rounds = 0;
        while self.program.is_untidy[id] {
            let mut round = Change::Nothing;
            for &pass in TIDY {
                round = round.max(self.pass(id, pass)?);
            }
            rounds += 1;
            // In a vast function something is always left, and is not worth a round.
            let is_vast = self.program.cfgs[id].as_ref().is_some_and(Cfg::is_vast);
            self.program.is_untidy[id] =
                round == Change::Unfinished && rounds < MOST_ROUNDS && !is_vast;
            total = total.max(round);
        }
        Ok(total)
    }

    fn pass(&mut self, id: FunctionId, (name, run): Pass) -> Result<Change, VerifyError> {
        let program = &mut self.program;
        let Some(cfg) = &program.cfgs[id] else {
            return Ok(Change::Nothing);
        };
        let absent = Function::new(String::new(), Linkage::Support, Vec::new(), Vec::new());
        let mut function = std::mem::replace(&mut program.module.functions[id], absent);
        let context = Context {
            id,
            cfg,
            module: program.module,
            cfgs: &program.cfgs,
            summaries: &program.summaries,
            hotness: &self.hotness,
            options: self.options,
        };
        let change = run(&mut function, &context);
        program.module.functions[id] = function;
        program.note(id, change);
        (self.watcher)(name, program.module, Some(id));
        if self.options.verify {
            program
                .module
                .verify_function(&program.module.functions[id], name)?;
        }
        Ok(change)
    }
}
