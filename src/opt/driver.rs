//! Runs a table of passes, and keeps the analyses that they share up to date.

use super::analysis::{Shape, Survey};
use super::{TIDY, Watcher};
use crate::ir::{Block, Function, FunctionId, Linkage, Loop, Module, Table, VerifyError};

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
    /// Blocks, edges or cold marks too, so the function's [`Shape`] is out of date.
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
    /// Just the functions with bodies have one.
    pub shapes: Table<FunctionId, Option<Shape>>,
    pub survey: Survey,
    is_untidy: Table<FunctionId, bool>,
    is_survey_stale: bool,
}

/// What a pass on one function may look at.
pub struct Context<'a> {
    pub id: FunctionId,
    pub shape: &'a Shape,
    /// The function itself is out of it while the pass runs.
    pub module: &'a Module,
    pub shapes: &'a Table<FunctionId, Option<Shape>>,
    pub survey: &'a Survey,
}

impl Context<'_> {
    /// Whether the block would be hot if it were not cold.
    pub fn is_repeated(&self, function: &Function, block: Block) -> bool {
        match self.shape.depth(block) {
            0 => self.survey.summaries[self.id].is_hot,
            _ => self
                .shape
                .busy_loop(function, &self.survey.effects, block)
                .is_some(),
        }
    }

    /// The hot loops that hold no other.
    pub fn hot_inner_loops(&self, function: &Function) -> Vec<Loop> {
        let mut loops = self.shape.inner_loops();
        loops.retain(|&this| self.is_hot(function, self.shape.loops().header(this)));
        loops
    }

    /// Whether the user's sentences are in the function. The top level's end up in the entry.
    pub fn is_programs_own(&self, function: &Function) -> bool {
        function.linkage != Linkage::Support || self.module.entry == Some(self.id)
    }

    pub fn is_hot(&self, function: &Function, block: Block) -> bool {
        !self.shape.cold[block] && self.is_repeated(function, block)
    }
}

impl Program<'_> {
    /// The functions with bodies, callees first.
    pub fn bodies(&self) -> impl Iterator<Item = (FunctionId, &Function, &Shape)> {
        let order = self.survey.calls.order.iter();
        order.filter_map(|&id| Some((id, &self.module.functions[id], self.shapes[id].as_ref()?)))
    }

    /// Must be told of every change to a function.
    pub fn note(&mut self, id: FunctionId, change: Change) {
        if change >= Change::Edges {
            self.shapes[id] = Some(Shape::new(&self.module.functions[id]));
        }
        if change != Change::Nothing {
            self.is_untidy[id] = true;
            self.is_survey_stale = true;
        }
    }

    fn resurvey(&mut self) {
        if std::mem::take(&mut self.is_survey_stale) {
            self.survey = Survey::new(self.module, &mut self.shapes);
        }
    }
}

pub fn run(
    module: &mut Module,
    stages: &[Stage],
    verify: bool,
    watcher: &mut Watcher,
) -> Result<(), VerifyError> {
    let mut shapes = module.functions.ids().map(|_| None).collect();
    let program = Program {
        survey: Survey::new(module, &mut shapes),
        shapes,
        is_untidy: module.functions.beside(true),
        is_survey_stale: false,
        module,
    };
    let mut driver = Driver {
        program,
        verify,
        watcher,
    };
    stages.iter().try_for_each(|stage| driver.stage(stage))
}

struct Driver<'a, 'w> {
    program: Program<'a>,
    verify: bool,
    watcher: &'a mut Watcher<'w>,
}

impl Driver<'_, '_> {
    fn stage(&mut self, stage: &Stage) -> Result<(), VerifyError> {
        match *stage {
            Stage::Whole(name, run) => {
                run(&mut self.program);
                self.program.resurvey();
                (self.watcher)(name, self.program.module, None);
                if self.verify {
                    self.program.module.verify(name)?;
                }
            }
            Stage::Each(steps) => {
                for id in self.program.survey.calls.order.clone() {
                    self.steps(id, steps)?;
                }
                self.program.resurvey();
            }
        }
        Ok(())
    }

    fn steps(&mut self, id: FunctionId, steps: &[Step]) -> Result<(), VerifyError> {
        if self.program.shapes[id].is_none() {
            return Ok(());
        }
        let mut change = Change::Nothing;
        for step in steps {
            change = change.max(match *step {
                Step::Run(pass) => self.pass(id, pass)?,
                Step::Tidy => self.tidy(id)?,
            });
        }
        let program = &mut self.program;
        if let Some(shape) = program.shapes[id]
            .as_ref()
            .filter(|_| change != Change::Nothing)
        {
            for uncalled in program
                .survey
                .refresh(id, &program.module.functions[id], shape)
            {
                program.module.functions[uncalled].drop_body();
                program.shapes[uncalled] = None;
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
            let is_vast = self.program.shapes[id].as_ref().is_some_and(Shape::is_vast);
            self.program.is_untidy[id] =
                round == Change::Unfinished && rounds < MOST_ROUNDS && !is_vast;
            total = total.max(round);
        }
        Ok(total)
    }

    fn pass(&mut self, id: FunctionId, (name, run): Pass) -> Result<Change, VerifyError> {
        let program = &mut self.program;
        let Some(shape) = &program.shapes[id] else {
            return Ok(Change::Nothing);
        };
        let absent = Function::new(String::new(), Linkage::Support, Vec::new(), Vec::new());
        let mut function = std::mem::replace(&mut program.module.functions[id], absent);
        let context = Context {
            id,
            shape,
            module: program.module,
            shapes: &program.shapes,
            survey: &program.survey,
        };
        let change = run(&mut function, &context);
        program.module.functions[id] = function;
        program.note(id, change);
        (self.watcher)(name, program.module, Some(id));
        if self.verify {
            program
                .module
                .verify_function(&program.module.functions[id], name)?;
        }
        Ok(change)
    }
}
