//! The state of lowering one function, and how the function starts.

use super::builder::{Builder, Words};
use super::epilogue::Epilogues;
use super::labels::{Label, Slots};
use super::variables::Variables;
use crate::check::tree;
use crate::ir::{self, FunctionId, Value};
use crate::lower::analysis::lifetimes::Lifetimes;
use crate::lower::errors::attempts::OpenTry;
use crate::lower::errors::reports::Reporting;
use crate::lower::memory::loans::RoundLoan;
use crate::lower::memory::ownership::Operand;
use crate::lower::module::unit::Unit;
use crate::lower::statements::flushing::Flushing;
use crate::lower::statements::rows::Rows;

/// The slot of the error flag: 0, or a reason. In a routine, its failure so far.
pub const FLAG: usize = 0;
/// The slot that says why a cast has failed in the sentence being lowered, or holds 0.
pub const BAD_CAST: usize = 1;
/// The slot that is not 0 once the sentence being lowered has halted; see `errors/halting`.
pub const HALTED: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// A function of the program, or its top level.
    Program(Option<tree::FunctionId>),
    /// A support routine, or a function that has no tree.
    Routine,
}

pub struct Body<'unit, 'program> {
    pub unit: &'unit mut Unit<'program>,
    pub id: FunctionId,
    pub function: &'unit tree::Function,
    pub origin: Origin,
    pub code: Builder,
    pub variables: Variables,
    pub lifetimes: Lifetimes,
    pub loops: Vec<Loop>,
    pub tries: Vec<OpenTry>,
    /// The variables and fields that the statement being lowered lends, whole or in part.
    pub lent: Vec<tree::Place>,
    pub round_loans: Vec<RoundLoan>,
    pub rows: Rows,
    pub epilogues: Epilogues,
    pub flushing: Flushing,
    /// Whether anything can see the flag.
    pub tracks_flag: bool,
    pub is_contained: bool,
    /// Whether anything could ask why what is now being lowered has failed.
    pub notes_reason: bool,
    /// Whether the sentence being lowered can itself fail, and so has lowered the flag.
    pub sentence_can_fail: bool,
    /// Whether it halts at any failure, and not only at a call that fails.
    pub halts_at_any_failure: bool,
    /// Whether it halts at a failure of a kind that is reported, though it is in no `Try`.
    pub halts_at_reported_failure: bool,
    /// In a sealed function, the latest failure as it started, if the program asks for that.
    pub earlier_failure: Option<Value>,
    pub reporting: Reporting,
    /// Whether the sentence being lowered stores nothing if a cast fails.
    pub watches_casts: bool,
    /// The slots that can change within an expression.
    pub sentence_slots: Slots,
    parameters: Vec<Value>,
}

pub struct Loop {
    pub next: Label,
    pub exit: Label,
    /// The collection being walked, which a `Return` must let go of.
    pub held: Option<Operand>,
}

impl<'unit, 'program> Body<'unit, 'program> {
    pub fn new(
        unit: &'unit mut Unit<'program>,
        id: FunctionId,
        function: &'unit tree::Function,
        origin: Origin,
    ) -> Self {
        let (mut code, parameters) = Builder::new(&unit.module.functions[id]);
        let zero = code.word(0);
        for _ in [FLAG, BAD_CAST, HALTED] {
            code.slots.add(zero);
        }
        Self {
            parameters,
            ..Self::continuing(unit, id, function, origin, code)
        }
    }

    /// Lowers a function's tree into code that has already been started.
    pub fn continuing(
        unit: &'unit mut Unit<'program>,
        id: FunctionId,
        function: &'unit tree::Function,
        origin: Origin,
        mut code: Builder,
    ) -> Self {
        let is_contained =
            matches!(origin, Origin::Program(Some(id)) if unit.summary.function(id).is_contained);
        let tracks_flag = match origin {
            _ if is_contained => unit.summary.has_handler,
            Origin::Program(None) => unit.summary.has_handler,
            Origin::Program(Some(function)) => unit.threads_flag(function),
            Origin::Routine => true,
        };
        Self {
            variables: Variables::new(unit, function, origin, &mut code),
            notes_reason: unit.summary.asks_reason && !is_contained,
            unit,
            id,
            function,
            origin,
            code,
            lifetimes: Lifetimes::default(),
            loops: Vec::new(),
            tries: Vec::new(),
            lent: Vec::new(),
            round_loans: Vec::new(),
            rows: Rows::default(),
            epilogues: Epilogues::default(),
            flushing: Flushing::default(),
            tracks_flag,
            is_contained,
            sentence_can_fail: false,
            halts_at_any_failure: false,
            halts_at_reported_failure: false,
            earlier_failure: None,
            reporting: Reporting::NONE,
            watches_casts: false,
            sentence_slots: [FLAG, BAD_CAST, HALTED].into(),
            parameters: Vec::new(),
        }
    }

    pub fn lower(mut self) -> ir::Function {
        let parameters = std::mem::take(&mut self.parameters);
        let mut imports = self.unit.program.imports.iter();
        if let Some(import) =
            imports.find(|import| self.origin == Origin::Program(Some(import.function)))
        {
            self.call_import(import, &parameters);
            return self.code.function;
        }
        let rest = self.receive_parameters(&parameters);
        if let [flag] = rest {
            self.receive_flag(*flag);
        }
        let is_inspected = self.is_inspected();
        if let Origin::Program(function) = self.origin {
            let is_own = |id| self.is_private(id) && !self.variables.is_borrowed(id);
            let Unit {
                program,
                summary,
                shapes,
                ..
            } = &*self.unit;
            self.lifetimes =
                Lifetimes::new(program, summary, shapes, function, is_inspected, is_own);
        }
        self.start_variables();
        self.start_flushing();
        if is_inspected {
            self.describe_frame();
        }
        self.block(&self.function.body);
        self.finish();
        self.code.function
    }

    pub fn written_by(mut self, write: impl FnOnce(&mut Self, &[Value])) -> ir::Function {
        let parameters = std::mem::take(&mut self.parameters);
        write(&mut self, &parameters);
        self.code.function
    }

    pub fn is_routine(&self) -> bool {
        self.origin == Origin::Routine
    }

    pub fn label(&self) -> Label {
        Label::new(&self.sentence_slots)
    }

    /// Lowers `yes` or `no`, as the condition says, and joins what they give.
    pub fn either(
        &mut self,
        condition: Value,
        yes: impl FnOnce(&mut Self) -> Words,
        no: impl FnOnce(&mut Self) -> Words,
    ) -> Words {
        let (mut on_yes, mut on_no) = (self.label(), self.label());
        self.code.branch(condition, &mut on_yes, &mut on_no);
        self.join_arms(on_yes, on_no, yes, no)
    }

    pub fn join_arms(
        &mut self,
        on_yes: Label,
        on_no: Label,
        yes: impl FnOnce(&mut Self) -> Words,
        no: impl FnOnce(&mut Self) -> Words,
    ) -> Words {
        let mut after = self.label();
        let reached = self.code.place(on_yes).is_some();
        let mut words = Words::new();
        if reached {
            words = yes(self);
            self.code.jump(&mut after, &words);
        }
        // Where neither arm is reached, this one still gives values of the right shape.
        if self.code.place(on_no).is_some() || !reached {
            words = no(self);
            self.code.jump(&mut after, &words);
        }
        self.code.place(after).unwrap_or(words)
    }
}
