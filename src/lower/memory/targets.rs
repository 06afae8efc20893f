//! The collection that a sentence changes, which may lie inside others.
//!
//! A nested collection may be shared with copies of what holds it, so each one on the way down is
//! first made the holder's own. That happens last, once no more of the program's code will run and
//! whatever is being stored has taken its own references. So nothing can come to hold itself.

use super::ownership::{Hold, Operand};
use super::shape;
use crate::abi::layout;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::ir::{Binary, Condition, Value};
use crate::lower::function::body::Body;
use crate::runtime::routine;

/// A collection whose place has been worked out, but not yet reached.
pub struct Target {
    root: Operand,
    steps: Vec<Step>,
}

struct Step {
    selector: Selector,
    /// What the step is to find.
    ty: Type,
}

enum Selector {
    Offset(Value),
    Last,
    Key(Operand),
    /// Which word of a boxed thing.
    Field(usize),
}

impl Target {
    pub fn is_nested(&self) -> bool {
        !self.steps.is_empty()
    }
}

impl Body<'_, '_> {
    pub fn target(&mut self, target: &Expression, later: &[&Expression]) -> Target {
        let (mut outer, selector) = match &target.kind {
            _ if !is_nested(target) => {
                let root = self.expression_before(target, later.iter().copied());
                return Target {
                    root,
                    steps: Vec::new(),
                };
            }
            ExpressionKind::Element { index, list } => {
                let offset = self.offset(index);
                (self.target(list, later), Selector::Offset(offset))
            }
            ExpressionKind::Last(list) => (self.target(list, later), Selector::Last),
            ExpressionKind::Key { map, key } => {
                let outer = self.target(map, &[&[&**key], later].concat());
                let key = self.expression(key);
                (outer, Selector::Key(self.own(key)))
            }
            ExpressionKind::Field { thing, field } => {
                let mut outer = self.target(thing, later);
                let (_, mut words) = self.unit.shapes.field(thing.ty, &[*field]);
                // A thing within a thing lies in the same box.
                if let Some(Step {
                    selector: Selector::Field(first),
                    ..
                }) = outer.steps.last()
                {
                    words.start += first;
                    outer.steps.pop();
                }
                (outer, Selector::Field(words.start))
            }
            ExpressionKind::Convert(inner) => {
                let mut outer = self.target(inner, later);
                outer
                    .steps
                    .last_mut()
                    .into_iter()
                    .for_each(|step| step.ty = target.ty);
                return outer;
            }
            _ => unreachable!("`is_nested` admits nothing else"),
        };
        outer.steps.push(Step {
            selector,
            ty: target.ty,
        });
        outer
    }

    /// The collection itself. If it is not there, the sentence fails and changes a new one.
    pub fn reach(&mut self, target: Target) -> Operand {
        let mut holder = self.changeable(target.root);
        for Step { selector, ty } in target.steps {
            let wanted = self.code.word(shape::tag(ty).0);
            let block = holder.word();
            let found = match selector {
                Selector::Offset(offset) => {
                    self.support_word(routine!("own element"), &[block, offset, wanted])
                }
                Selector::Last => {
                    let length = self.header(block, layout::USED);
                    let offset = self.code.binary_word(Binary::Add, length, -1);
                    self.support_word(routine!("own element"), &[block, offset, wanted])
                }
                Selector::Key(key) => {
                    self.flush_if_long(key.word());
                    let found =
                        self.support_word(routine!("own entry"), &[block, key.word(), wanted]);
                    self.discard(key);
                    found
                }
                Selector::Field(index) => {
                    let index = self.code.word(index as i64);
                    self.support_word(routine!("own field"), &[block, index, wanted])
                }
            };
            let inner = match ty {
                // Only the next step sees the box, and it allows for there being none.
                Type::Thing(_) => Operand::new(Type::Value, [wanted, found], Hold::Owned),
                _ => {
                    let is_there = self.code.compare_word(Condition::NotEqual, found, 0);
                    let words = self.either(
                        is_there,
                        |_| [found][..].into(),
                        |body| body.empty(ty).words,
                    );
                    Operand::new(ty, words, Hold::Owned)
                }
            };
            self.discard(std::mem::replace(&mut holder, inner));
        }
        self.check_changeable(&holder);
        holder
    }
}

/// Whether two expressions that call nothing are sure to name one place.
pub fn is_same_place(one: &Expression, other: &Expression) -> bool {
    use ExpressionKind::*;
    match (&one.kind, &other.kind) {
        (Read(one), Read(other)) => one == other,
        (Number(one), Number(other)) => one == other,
        (Text(one), Text(other)) => one == other,
        (Last(one), Last(other)) | (Convert(one), Convert(other)) => is_same_place(one, other),
        (
            Field { thing: one, field },
            Field {
                thing: other,
                field: twin,
            },
        ) => field == twin && is_same_place(one, other),
        (
            Element { index, list: one },
            Element {
                index: twin,
                list: other,
            },
        )
        | (
            Key {
                key: index,
                map: one,
            },
            Key {
                key: twin,
                map: other,
            },
        ) => is_same_place(index, twin) && is_same_place(one, other),
        _ => false,
    }
}

pub fn is_nested(target: &Expression) -> bool {
    match &target.kind {
        ExpressionKind::Element { .. } | ExpressionKind::Last(_) | ExpressionKind::Key { .. } => {
            true
        }
        ExpressionKind::Convert(inner) | ExpressionKind::Field { thing: inner, .. } => {
            is_nested(inner)
        }
        _ => false,
    }
}
