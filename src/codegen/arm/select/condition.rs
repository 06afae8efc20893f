//! Conditions: comparisons are made again wherever a branch or a choice wants the flags.

use crate::codegen::arm::instruction::{Condition, Flag, Kind, Opcode, Source};
use crate::codegen::arm::register::{IP, PC};
use crate::codegen::arm::{Selector, immediate};
use crate::codegen::register::Class;
use crate::ir::{self, Binary, Halves, Op, Value};

impl Selector<'_> {
    /// What holds unless the value is 0.
    pub fn condition(&mut self, value: Value) -> Condition {
        match *self.function.op(value) {
            Op::Compare(..) => self.comparison(value),
            Op::Halves(Halves::Compare(_), _) if self.is_near(value) => self.comparison(value),
            _ => self.against_zero(Flag::Ne, value),
        }
    }

    fn comparison(&mut self, value: Value) -> Condition {
        use ir::Condition::{Equal, NotEqual};
        let (test, left, right) = match *self.function.op(value) {
            Op::Halves(Halves::Compare(test), ref halves) => {
                let (left, right) = ([halves[0], halves[1]], [halves[2], halves[3]]);
                return Condition::Flag(self.compare_pairs(test, left, right));
            }
            Op::Compare(test, left, right) if self.function.op(left).is_constant() => {
                (test.swapped(), right, left)
            }
            Op::Compare(test, left, right) => (test, left, right),
            _ => unreachable!("only a comparison comes here"),
        };
        if self.class(left) == Class::Float {
            return Condition::Flag(self.compare_floats(test, left, right));
        }
        if matches!(test, Equal | NotEqual) && self.function.as_word(right) == Some(0) {
            return self.against_zero(flag_of(test), left);
        }
        let compare = self.computation(Opcode::Sub, PC, [left, right], true);
        self.run(compare);
        Condition::Flag(flag_of(test))
    }

    fn against_zero(&mut self, flag: Flag, value: Value) -> Condition {
        let test = match *self.function.op(value) {
            Op::Binary(Binary::And, left, right) if self.is_private(value) => {
                self.computation(Opcode::And, PC, [left, right], true)
            }
            Op::Binary(Binary::Or, left, right) if self.is_private(value) => {
                let either = self.temporary(Class::Word);
                self.computation(Opcode::Orr, either, [left, right], true)
            }
            _ => return Condition::Zero(flag, self.register(value)),
        };
        self.run(test.setting_flags());
        Condition::Flag(flag)
    }

    /// After a subtraction with a borrow, the zero flag tells only of the high halves.
    fn compare_pairs(&mut self, test: ir::Condition, left: [Value; 2], right: [Value; 2]) -> Flag {
        use ir::Condition::*;
        if matches!(test, Greater | LessOrEqual | Above | BelowOrEqual) {
            return self.compare_pairs(test.swapped(), right, left);
        }
        let first = self.computation(Opcode::Sub, PC, [left[0], right[0]], true);
        let is_equality = matches!(test, Equal | NotEqual);
        let opcode = if is_equality {
            Opcode::Sub
        } else {
            Opcode::Sbc
        };
        let ((opcode, right), left) = (
            self.last_operand(opcode, right[1], true),
            self.register(left[1]),
        );
        let second = match right {
            _ if is_equality => Kind::CompareIfEqual {
                opcode,
                left,
                right,
            },
            Source::Register(_) => Kind::compute(opcode, self.temporary(Class::Word), left, right),
            Source::Immediate(_) | Source::Shifted(..) => Kind::compute(opcode, IP, left, right),
        };
        self.run(first);
        self.run(second.setting_flags());
        flag_of(test)
    }

    /// A NaN sets the flags as "less" and "higher" would, and so needs other tests for those.
    fn compare_floats(&mut self, test: ir::Condition, left: Value, right: Value) -> Flag {
        let is_zero = *self.function.op(right) == Op::Float(0);
        let (left, right) = (self.operand(left), (!is_zero).then(|| self.operand(right)));
        self.run(Kind::CompareFloats { left, right });
        match test {
            ir::Condition::Less => Flag::Mi,
            ir::Condition::LessOrEqual => Flag::Ls,
            _ => flag_of(test),
        }
    }

    fn in_flags(&mut self, condition: Condition) -> Flag {
        match condition {
            Condition::Flag(flag) => flag,
            Condition::Zero(flag, tested) => {
                self.run(Kind::compare(tested, Source::Immediate(0)));
                flag
            }
        }
    }

    /// A comparison as 1 or 0.
    pub(super) fn truth(&mut self, value: Value) {
        let condition = self.comparison(value);
        let (flag, to) = (self.in_flags(condition), self.register(value));
        let [no, yes] = [0, 1].map(Source::Immediate);
        self.run(Kind::Choose { flag, to, yes, no });
    }

    /// A choice, and with it the one before if that has the same condition.
    pub(super) fn choices(&mut self, value: Value, condition: Value) {
        let is_alike = |op: &Op| matches!(*op, Op::Select { condition: it, .. } if it == condition);
        let last = (self.register(value), self.arms(value));
        let previous = self.previous.zip(self.adopt_previous(is_alike));
        let first = previous.map(|(previous, to)| (to, self.arms(previous)));
        let condition = self.condition(condition);
        let flag = self.in_flags(condition);
        for (to, [yes, no]) in first.into_iter().chain([last]) {
            self.run(Kind::Choose { flag, to, yes, no });
        }
    }

    fn arms(&mut self, choice: Value) -> [Source; 2] {
        let Op::Select { yes, no, .. } = *self.function.op(choice) else {
            unreachable!("only a choice has arms");
        };
        [yes, no].map(
            |arm| match self.function.as_word(arm).map(|word| word as u32) {
                Some(word) if immediate::modified(word).is_some() => Source::Immediate(word),
                _ => Source::Register(self.operand(arm)),
            },
        )
    }
}

fn flag_of(test: ir::Condition) -> Flag {
    use ir::Condition::*;
    match test {
        Equal => Flag::Eq,
        NotEqual => Flag::Ne,
        Less => Flag::Lt,
        LessOrEqual => Flag::Le,
        Greater => Flag::Gt,
        GreaterOrEqual => Flag::Ge,
        Below => Flag::Lo,
        BelowOrEqual => Flag::Ls,
        Above => Flag::Hi,
        AboveOrEqual => Flag::Hs,
    }
}
