//! The collection that a sentence changes, which may lie inside others.
//!
//! A nested collection may be shared with copies of what holds it, so each one on the way down is
//! first made the holder's own. That happens last, once no more of the program's code will run and
//! whatever is being stored has taken its own references. So nothing can come to hold itself.

use smallvec::smallvec;

use super::ownership::{Hold, Operand};
use super::shape;
use crate::abi::layout;
use crate::check::paths::is_nested;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::ir::{Binary, Condition, Value};
use crate::lower::data::items::{Holder, Slot};
use crate::lower::data::keys::bare_key;
use crate::lower::function::body::Body;
use crate::lower::function::builder::Words;
use crate::lower::function::labels::Label;
use crate::runtime::{constant, routine};

/// A place that has been worked out, but not yet reached.
#[derive(Clone)]
pub struct Target {
    root: Operand,
    steps: Vec<Step>,
}

#[derive(Clone)]
struct Step {
    selector: Selector,
    /// What is known to lie there.
    held: Type,
    /// What the step is to find.
    wanted: Type,
}

#[derive(Clone)]
enum Selector {
    Offset(Value),
    Last,
    Key(Operand),
    /// Which word of a thing: a field's first, or a `Value`'s contents.
    Field(usize),
}

impl Target {
    /// The same place, if it holds this type.
    pub fn holding(mut self, ty: Type) -> Target {
        self.steps
            .iter_mut()
            .rev()
            .take(1)
            .for_each(|last| last.wanted = ty);
        self
    }

    pub fn is_nested(&self) -> bool {
        !self.steps.is_empty()
    }

    /// An element of the list that lies there.
    pub fn element(mut self, offset: Value, ty: Type) -> Target {
        self.steps.push(Step {
            selector: Selector::Offset(offset),
            held: ty,
            wanted: ty,
        });
        self
    }

    fn operands(&mut self) -> impl Iterator<Item = &mut Operand> {
        let keys = self
            .steps
            .iter_mut()
            .filter_map(|step| match &mut step.selector {
                Selector::Key(key) => Some(key),
                Selector::Offset(_) | Selector::Last | Selector::Field(_) => None,
            });
        [&mut self.root].into_iter().chain(keys)
    }
}

impl Body<'_, '_> {
    pub fn target(&mut self, target: &Expression, later: &[&Expression]) -> Target {
        if let Some(root) = self.hoisted_row(target) {
            let steps = Vec::new();
            return Target { root, steps };
        }
        let (mut outer, selector) = match &target.kind {
            ExpressionKind::Element { index, list } => {
                let offset = self.offset(index);
                (self.target(list, later), Selector::Offset(offset))
            }
            ExpressionKind::Last(list) => (self.target(list, later), Selector::Last),
            ExpressionKind::Key { map, key } => {
                let outer = self.target(map, &[&[&**key], later].concat());
                let key = self.expression_before(bare_key(key), later.iter().copied());
                (outer, Selector::Key(key))
            }
            ExpressionKind::Field { thing, field } if is_nested(thing) => {
                let (_, words) = self.unit.shapes.field(thing.ty, &[*field]);
                (
                    self.target(thing, later),
                    Selector::Field(words.start + usize::from(target.ty == Type::Value)),
                )
            }
            ExpressionKind::Convert(inner) if is_nested(inner) => {
                return self.target(inner, later).holding(target.ty);
            }
            _ => {
                let root = self.expression_before(target, later.iter().copied());
                let steps = Vec::new();
                return Target { root, steps };
            }
        };
        let (held, wanted) = (target.ty, target.ty);
        outer.steps.push(Step {
            selector,
            held,
            wanted,
        });
        outer
    }

    /// Makes a target fit to be reached many times, while the program's code runs. Gives what it held,
    /// for the caller to discard afterwards. Its variable must stay as it is.
    pub fn pin(&mut self, target: &mut Target) -> Vec<Operand> {
        let mut held = Vec::new();
        for (index, operand) in target.operands().enumerate() {
            if index > 0 || operand.hold == Hold::Owned {
                held.push(self.own(operand.clone()));
            }
            operand.hold = Hold::Borrowed;
        }
        held
    }

    /// The collection itself. If it is not there, the sentence fails and changes a stand-in.
    pub fn reach(&mut self, target: Target) -> Operand {
        let reached = match target.steps.last() {
            None => self.changeable(target.root),
            Some(&Step { wanted: ty, .. }) => {
                // It is borrowed from the root, unless that is about to go.
                let lasts =
                    target.root.hold != Hold::Owned && !self.is_frozen_operand(&target.root);
                let hold = if lasts { Hold::Borrowed } else { Hold::Owned };
                let found = |body: &mut Self, slot| {
                    let inner = Operand::new(ty, &[body.enter(slot)][..], Hold::Borrowed);
                    if lasts {
                        inner.words
                    } else {
                        body.own(inner).words
                    }
                };
                let stand_in = |body: &mut Self| {
                    let made = body.empty(ty).words;
                    if lasts {
                        let tag = body.tag(ty);
                        body.support(routine!("keep stand-in"), &[tag, made[0]]);
                    }
                    made
                };
                Operand::new(ty, self.with_slot(target, found, stand_in), hold)
            }
        };
        self.check_changeable(&reached);
        reached
    }

    /// Lowers `found` with the slot at the end of the way. If there is none, the sentence fails and
    /// `missing` is lowered. That alone is lowered for a target that lies in no collection.
    pub fn with_slot(
        &mut self,
        Target { root, steps }: Target,
        found: impl FnOnce(&mut Self, Slot) -> Words,
        missing: impl FnOnce(&mut Self) -> Words,
    ) -> Words {
        let root = self.changeable(root);
        let (mut lost, mut after) = (self.label(), self.label());
        let mut slot = None;
        for step in &steps {
            let holder = slot.map_or(root.word(), |slot| self.enter(slot));
            slot = Some(self.step(holder, step, &mut lost));
        }
        let mut words = Words::new();
        if let Some(slot) = slot {
            words = found(self, slot);
            self.code.jump(&mut after, &words);
        }
        self.code.jump(&mut lost, &[]);
        if self.code.place(lost).is_some() {
            self.code.mark_cold();
            words = missing(self);
            self.code.jump(&mut after, &words);
        }
        let words = self.code.place(after).unwrap_or(words);
        for step in steps {
            if let Selector::Key(key) = step.selector {
                self.discard(key);
            }
        }
        self.discard(root);
        words
    }

    fn step(&mut self, holder: Value, step: &Step, lost: &mut Label) -> Slot {
        let mut element = |body: &mut Self, offset| {
            let is_there = body.is_within(holder, offset);
            body.require_or_fail(is_there, constant!("no such position"), lost);
            body.element_slot(holder, offset, step.held)
        };
        let slot = match &step.selector {
            &Selector::Offset(offset) => element(self, offset),
            Selector::Last => {
                let length = self.header(holder, layout::USED);
                let offset = self.code.binary_word(Binary::Add, length, -1);
                element(self, offset)
            }
            Selector::Key(key) => {
                let entry = self.find_entry(holder, key);
                self.require_or_fail(entry, constant!("no such key"), lost);
                self.entry_slot(entry, step.held)
            }
            &Selector::Field(index) => Slot {
                address: self.code.binary_word(Binary::Add, holder, 8 * index as i64),
                holder: Holder::Thing,
                ty: step.held,
            },
        };
        if step.wanted == Type::Value {
            return slot;
        }
        let tag = self.slot_tag(slot);
        let fits = self
            .code
            .compare_word(Condition::Equal, tag, shape::tag(step.wanted).0);
        self.require_or_fail(fits, constant!("wrong type"), lost);
        Slot {
            ty: step.wanted,
            ..slot
        }
    }

    fn require_or_fail(&mut self, condition: Value, reason: i64, lost: &mut Label) {
        let (mut yes, mut no) = (self.label(), self.label());
        self.code.branch(condition, &mut yes, &mut no);
        if self.code.place(no).is_some() {
            self.fail(reason);
            self.code.jump(lost, &[]);
        }
        self.code.place(yes);
    }

    /// Makes what the slot holds the holder's own. Gives its block, or the address of a thing's fields.
    pub fn enter(&mut self, slot: Slot) -> Value {
        let is_thing = matches!(slot.ty, Type::Thing(_));
        if is_thing && !matches!(slot.holder, Holder::Entry(_)) {
            return slot.address;
        }
        let block = self.slot_contents(slot);
        let references = self.header(block, layout::REFERENCES);
        let mut is_own = self.code.compare_word(Condition::Equal, references, 1);
        // The routine also clears the heap check's mark, and a freed list's.
        let frees = self.uses(routine!("free list"));
        if self.unit.options.checked_heap || self.code.as_word(frees) != Some(0) {
            is_own = self.code.word(0);
        }
        let make_own = |body: &mut Self| {
            let tag = body.code.word(shape::tag(slot.ty).0);
            body.support(routine!("own slot"), &[slot.address, tag])
        };
        let block = self.either(is_own, |_| smallvec![block], make_own)[0];
        let offset = if is_thing { layout::THING_FIELDS } else { 0 };
        self.code.binary_word(Binary::Add, block, offset.into())
    }
}
