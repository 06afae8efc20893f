//! Reporting a failure that no handler takes.
//!
//! `analysis/handlers` decides for each sentence whether its failure is reported at once or deferred,
//! and where a deferred one is settled. `runtime/program/reporting.vox` does the rest. All that is
//! written here lies on a cold path, but for one test at each point that settles.

use crate::abi::Failure;
use crate::abi::Routine;
use crate::check::fallible::exposes;
use crate::check::tree::{Expression, ExpressionKind, FunctionId, Statement, StatementKind, Type};
use crate::check::walk;
use crate::ir::{Binary, Data, DataContents, DataId, Value};
use crate::lower::analysis::handlers::{Disposition, Point};
use crate::lower::function::body::{Body, FLAG, HALTED};
use crate::lower::function::builder::Words;
use crate::runtime::{constant, routine, state};
use crate::source::Span;

/// The longest file name that a report gives whole, which is the longest that Linux has.
const LONGEST_NAME: usize = 255;

/// What the sentence being lowered does about its failures.
#[derive(Clone, Copy)]
pub struct Reporting {
    disposition: Disposition,
    span: Span,
    /// Its `NAME.vox:LINE`, once that is needed. The runtime knows a sentence by this address.
    place: Option<DataId>,
}

impl Reporting {
    /// For code that is no part of a program's sentence.
    pub const NONE: Reporting = Reporting {
        disposition: Disposition::Ignore,
        span: Span { start: 0, end: 0 },
        place: None,
    };

    /// The same sentence, while something is certain to take its failures.
    pub fn ignoring(self) -> Reporting {
        let disposition = Disposition::Ignore;
        Reporting {
            disposition,
            ..self
        }
    }

    pub fn is_deferred(self) -> bool {
        self.disposition == Disposition::Defer
    }
}

/// Whether the statement itself can fail in a way that calls for a report.
pub fn statement_is_reported(statement: &Statement) -> bool {
    use StatementKind::*;
    let mut found = matches!(
        statement.kind,
        Fill { .. } | Append { .. } | SetByte { .. } | Fail(_) | PassOn(_)
    );
    walk::operands(statement, &mut |operand| {
        found = found || expression_is_reported(operand)
    });
    found
}

pub fn expression_is_reported(expression: &Expression) -> bool {
    exposes(expression, &|inner| match &inner.kind {
        ExpressionKind::FixedBuffer(_) | ExpressionKind::Radix { .. } => true,
        ExpressionKind::Routine { routine, .. } => {
            matches!(routine.contract.failure, Failure::Reported(_))
        }
        ExpressionKind::Convert(from) => {
            matches!(from.ty, Type::Text | Type::Buffer | Type::Value)
                && matches!(inner.ty, Type::Number | Type::Float)
        }
        _ => false,
    })
}

impl Body<'_, '_> {
    /// Settles what is deferred, if the plan for this point says so, and starts a new sentence.
    pub fn follow_plan(&mut self, point: Point) {
        if self.is_routine() {
            return;
        }
        let plan = self.unit.summary.handlers.plan(point);
        if plan.settles {
            self.support(routine!("settle failures"), &[]);
        }
        self.reporting = Reporting {
            disposition: plan.disposition,
            span: self.code.span,
            place: None,
        };
    }

    /// Starts a handler.
    pub fn take_failures(&mut self, handler: &Statement) {
        let handlers = &self.unit.summary.handlers;
        if !self.is_routine() && handlers.plan(Point::Sentence(handler)).settles {
            let take = |body: &mut Self| body.support(routine!("take failures"), &[]);
            // Nobody has kept the caller's failures from a contained function.
            match self.is_contained {
                true => self.holding_failures(take),
                false => take(self),
            };
        }
    }

    /// Keeps what has been deferred from a callee, which can neither take nor settle it.
    pub fn holding_failures<T>(&mut self, call: impl FnOnce(&mut Self) -> T) -> T {
        let floor = self.support(routine!("hold failures"), &[]);
        let results = call(self);
        self.support(routine!("resume failures"), &floor);
        results
    }

    /// Records a routine's failure, unless `reason` is 0, and sees to its report.
    pub fn note_routine_failure(&mut self, routine: &'static Routine, reason: Value) {
        let halted = self.code.slots[HALTED];
        self.note_failure(reason);
        if matches!(routine.contract.failure, Failure::Reported(_)) {
            self.halt_unless_quiet(reason);
        }
        let (Some(reporter), Failure::Reported(action)) =
            (self.reporter(), routine.contract.failure)
        else {
            return;
        };
        let report = |body: &mut Self| {
            body.code.mark_cold();
            if body.unit.summary.has_sealed && body.tracks_flag {
                let mark = body.support_word(routine!("loudness"), &[reason]);
                body.code.slots[FLAG] = body.code.binary(Binary::Or, body.code.slots[FLAG], mark);
            }
            let words = format!(": cannot {action}: \0").into_bytes();
            let (place, words) = (
                body.place(),
                body.unit.constant("action", Vec::new(), words),
            );
            let arguments = [reason, place, body.code.address(words)];
            body.support(reporter, &arguments)
        };
        // What fails in a sentence that has halted only follows from what halted it.
        let zero = self.code.word(0);
        let is_news = self.code.select(halted, zero, reason);
        self.either(is_news, report, |_| Words::new());
    }

    /// The routine that is given this sentence's failure, with its place and action, if any is.
    pub fn reporter(&self) -> Option<&'static Routine> {
        match self.reporting.disposition {
            Disposition::Report => Some(routine!("report failure")),
            Disposition::Defer => Some(routine!("defer failure")),
            Disposition::Ignore => None,
        }
    }

    /// A reason without the marks that say how it is reported.
    pub fn bare_reason(&mut self, reason: Value) -> Value {
        self.code
            .binary_word(Binary::And, reason, constant!("reason bits"))
    }

    /// Sees to it that a standard module knows which of the program's lines has called it.
    pub fn telling_place(
        &mut self,
        callee: FunctionId,
        call: impl FnOnce(&mut Self) -> Words,
    ) -> Words {
        if !self.unit.summary.function(callee).reports {
            return call(self);
        }
        let enters = self.unit.program.functions[callee.0 as usize].is_standard;
        match (self.function.is_standard, enters) {
            (false, true) => {
                let place = self.place();
                self.write_state(state!("calling place"), place);
                call(self)
            }
            // A function of the program's that the module was given may call a module in turn.
            (true, false) => {
                let place = self.place();
                let results = call(self);
                self.write_state(state!("calling place"), place);
                results
            }
            _ => call(self),
        }
    }

    /// The address of the `NAME.vox:LINE` that a report of this sentence gives.
    pub fn place(&mut self) -> Value {
        if self.function.is_standard {
            return self.read_state(state!("calling place"));
        }
        let place = self.own_place();
        self.code.address(place)
    }

    fn own_place(&mut self) -> DataId {
        let (span, unit) = (self.reporting.span, &mut *self.unit);
        *self.reporting.place.get_or_insert_with(|| {
            let file = unit.sources.file(span);
            let name = file
                .and_then(|file| file.path.file_name())
                .unwrap_or_default();
            let mut bytes = name
                .to_string_lossy()
                .replace(char::is_control, "?")
                .into_bytes();
            bytes.truncate(LONGEST_NAME);
            bytes.extend(format!(":{}\0", file.map_or(0, |file| file.line(span))).bytes());
            unit.module.data.push(Data {
                name: "place".into(),
                contents: DataContents::Constant {
                    words: Vec::new(),
                    bytes,
                },
            })
        })
    }
}
