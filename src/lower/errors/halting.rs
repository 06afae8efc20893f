//! Cutting a sentence short, once a call in it has failed or, in a `Try`, anything has.
//!
//! Control cannot simply jump out, as only the code that made each operand knows that it must be
//! released. So the rest of the sentence is still worked out, but what could be seen is skipped:
//! calls, stores and printing. In a sentence that cannot halt the slot stays the constant 0, and
//! nothing is written for any of this.

use crate::abi::Routine;
use crate::check::tree::Type;
use crate::ir::{Binary, Condition, Value};
use crate::lower::function::body::{Body, HALTED};
use crate::lower::function::builder::Words;
use crate::lower::function::labels::Label;
use crate::lower::statements::flushing::Flushing;
use crate::runtime::{constant, routine};

impl Body<'_, '_> {
    pub fn clear_halt(&mut self) {
        if self.may_have_halted() {
            self.code.slots[HALTED] = self.code.word(0);
        }
    }

    pub fn may_have_halted(&self) -> bool {
        self.code.as_word(self.code.slots[HALTED]) != Some(0)
    }

    /// Halts a sentence that writes a whole file, unless `reason` is 0 or is marked as quiet.
    pub fn halt_unless_quiet(&mut self, reason: Value) {
        if self.halts_at_reported_failure {
            let quiet = self
                .code
                .binary_word(Binary::And, reason, constant!("quiet failure"));
            let zero = self.code.word(0);
            let loud = self.code.select(quiet, zero, reason);
            self.code.slots[HALTED] = self.code.binary(Binary::Or, self.code.slots[HALTED], loud);
        }
    }

    pub fn and_not_halted(&mut self, truth: Value) -> Value {
        if !self.may_have_halted() {
            return truth;
        }
        let goes_on = self
            .code
            .compare_word(Condition::Equal, self.code.slots[HALTED], 0);
        self.code.binary(Binary::And, truth, goes_on)
    }

    /// Skips what is lowered from here to [`Self::rejoin`], if the sentence has halted. `instead`
    /// lets go of what that would have used up, and gives words of the shape that it would give.
    pub fn skip_if_halted(&mut self, instead: impl FnOnce(&mut Self) -> Words) -> Option<Skipped> {
        if !self.may_have_halted() {
            return None;
        }
        let (mut halted, mut goes_on, mut after) = (self.label(), self.label(), self.label());
        self.code
            .branch(self.code.slots[HALTED], &mut halted, &mut goes_on);
        if self.code.place(halted).is_some() {
            self.code.mark_cold();
            let words = instead(self);
            self.code.jump(&mut after, &words);
        }
        self.code.place(goes_on);
        self.clear_halt();
        Some(Skipped {
            after,
            flushing: self.flushing,
        })
    }

    pub fn rejoin(&mut self, skipped: Option<Skipped>, words: Words) -> Words {
        let Some(Skipped {
            mut after,
            flushing,
        }) = skipped
        else {
            return words;
        };
        self.flushing = self.flushing.or(flushing);
        self.code.jump(&mut after, &words);
        self.code.place(after).unwrap_or(words)
    }

    /// As [`Self::support`], but a routine that may do something is not called once the sentence has halted.
    pub fn support_unless_halted(
        &mut self,
        routine: &'static Routine,
        arguments: &[Value],
    ) -> Words {
        // Each gives a bare address, which nothing would release if the sentence went no further.
        let makers = [
            routine!("parcel"),
            routine!("loop over list"),
            routine!("loop over range"),
        ];
        let may_act = routine.contract.can_fail()
            || routine.result == Type::Void
            || makers.contains(&routine);
        if !may_act || routine.contract.is_lasting {
            return self.support(routine, arguments);
        }
        let skipped = self.skip_if_halted(|body| body.empty(routine.result).words);
        let results = self.support(routine, arguments);
        self.rejoin(skipped, results)
    }
}

/// The way round some code, for a sentence that has halted.
pub struct Skipped {
    after: Label,
    flushing: Flushing,
}
