//! Comparisons, and logic as control flow.

use crate::runtime::routine;
use smallvec::smallvec;

use crate::abi::layout;
use crate::check::tree::{Comparison, Expression, ExpressionKind, Type};
use crate::ir::{Binary, Condition, Value};
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::function::labels::Label;
use crate::lower::memory::ownership::{Hold, Operand};

impl Body<'_, '_> {
    pub fn condition(&mut self, condition: &Expression, yes: &mut Label, no: &mut Label) {
        if !self.code.is_reachable() {
            return;
        }
        match &condition.kind {
            ExpressionKind::Not(inner) => self.condition(inner, no, yes),
            ExpressionKind::All(terms) => {
                for term in terms {
                    let mut next = self.label();
                    self.condition(term, &mut next, no);
                    self.code.place(next);
                }
                self.code.jump(yes, &[]);
            }
            ExpressionKind::Any(terms) => {
                for term in terms {
                    let mut next = self.label();
                    self.condition(term, yes, &mut next);
                    self.code.place(next);
                }
                self.code.jump(no, &[]);
            }
            _ => {
                let truth = self.perhaps(|body| body.scalar(condition));
                self.code.branch(truth, yes, no);
            }
        }
    }

    /// A condition as 1 or 0.
    pub fn truth(&mut self, condition: &Expression) -> Value {
        if let ExpressionKind::Not(inner) = &condition.kind {
            let inner = self.scalar(inner);
            return self.code.compare_word(Condition::Equal, inner, 0);
        }
        let (mut yes, mut no) = (self.label(), self.label());
        self.condition(condition, &mut yes, &mut no);
        let constant = |word| move |body: &mut Self| smallvec![body.code.word(word)];
        self.join_arms(yes, no, constant(1), constant(0))[0]
    }

    pub fn comparison(
        &mut self,
        comparison: Comparison,
        left: &Expression,
        right: &Expression,
    ) -> Value {
        let condition = match comparison {
            Comparison::Equal => Condition::Equal,
            Comparison::NotEqual => Condition::NotEqual,
            Comparison::Less => Condition::Less,
            Comparison::LessOrEqual => Condition::LessOrEqual,
            Comparison::Greater => Condition::Greater,
            Comparison::GreaterOrEqual => Condition::GreaterOrEqual,
        };
        if matches!(comparison, Comparison::Equal | Comparison::NotEqual)
            && let Some(equal) = self.equality_in_place(left, right)
        {
            return match comparison {
                Comparison::Equal => equal,
                _ => self.code.compare_word(Condition::Equal, equal, 0),
            };
        }
        let left = self.expression_before(left, [right]);
        let right = self.expression(right);
        let result = match (left.ty, comparison) {
            (Type::Number | Type::Float | Type::Boolean | Type::Time, _) => {
                self.code.compare(condition, left.word(), right.word())
            }
            (_, Comparison::Equal) => self.equality(&left, &right),
            (_, Comparison::NotEqual) => {
                let equal = self.equality(&left, &right);
                self.code.compare_word(Condition::Equal, equal, 0)
            }
            _ => {
                let order = |body: &mut Self, left, right| -> Words {
                    smallvec![body.code.compare(condition, left, right)]
                };
                self.by_numeric_tags(&left, &right, order, order)[0]
            }
        };
        self.discard(left);
        self.discard(right);
        result
    }

    fn equality(&mut self, left: &Operand, right: &Operand) -> Value {
        let both = [&left.words[..], &right.words[..]].concat();
        match left.ty {
            Type::Text if right.ty == Type::Text => {
                if !self.code.is_constant(left.word()) {
                    self.flush_if_long(right.word());
                }
                // Most texts differ in length, and that takes no call.
                let [ours, theirs] =
                    [left, right].map(|text| self.header(text.word(), layout::USED));
                let is_as_long = self.code.compare(Condition::Equal, ours, theirs);
                let compare = |body: &mut Self| body.support(routine!("texts are equal"), &both);
                self.either(is_as_long, compare, |body| smallvec![body.code.word(0)])[0]
            }
            Type::Text | Type::Buffer => {
                let both = [self.bytes_of(left), self.bytes_of(right)].concat();
                self.support_word(routine!("bytes are equal"), &both)
            }
            Type::List => self.support_word(routine!("lists are equal"), &both),
            Type::Map => self.support_word(routine!("maps are equal"), &both),
            Type::Value => self.support_word(routine!("values are equal"), &both),
            Type::Thing(_) => {
                let mut all = self.code.word(1);
                for (part, range) in self.unit.shapes.parts(left.ty) {
                    let field = |whole: &Operand| {
                        Operand::new(part, &whole.words[range.clone()], Hold::Borrowed)
                    };
                    let equal = self.equality(&field(left), &field(right));
                    all = self.code.binary(Binary::And, all, equal);
                }
                all
            }
            Type::Number | Type::Float | Type::Boolean | Type::Time | Type::File | Type::Timer => {
                self.code
                    .compare(Condition::Equal, left.word(), right.word())
            }
            Type::Void => self.code.word(1),
        }
    }
}
