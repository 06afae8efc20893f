//! Loops. Those that count test once before they start and then at the foot of each round.

use crate::lower::analysis::handlers::Point;
use crate::lower::function::builder::Words;
use crate::runtime::routine;
use std::slice::from_ref;

use crate::abi::layout;
use crate::check::tree::{Expression, ExpressionKind, Statement, StatementKind, Type, VariableId};
use crate::check::walk;
use crate::ir::{Binary, Condition, Value};
use crate::lower::function::body::{Body, Loop};
use crate::lower::function::labels::{Label, Slots};
use crate::lower::function::variables::whole;
use crate::lower::memory::ownership::{Hold, Operand};

/// How a range moves. With no step, it is by 1.
#[derive(Clone, Copy)]
pub struct Stride {
    pub step: Option<Value>,
    pub counts_down: bool,
}

impl Stride {
    /// The one that should be lower, and then the other.
    fn ordered(self, earlier: Value, later: Value) -> [Value; 2] {
        if self.counts_down {
            [later, earlier]
        } else {
            [earlier, later]
        }
    }
}

impl Body<'_, '_> {
    /// Lowers a loop's body, and goes on at the foot of the round. `exit` comes back with the jumps
    /// of any `Break`.
    fn round(
        &mut self,
        statement: &Statement,
        body: &[Statement],
        slots: &Slots,
        exit: Label,
        held: Option<Operand>,
    ) -> Label {
        self.loops.push(Loop {
            next: Label::new(slots),
            exit,
            held,
        });
        self.block(body);
        self.code.span = statement.span;
        let Some(Loop { mut next, exit, .. }) = self.loops.pop() else {
            return Label::new(slots);
        };
        self.code.jump(&mut next, &[]);
        self.code.place(next);
        self.end_round(self.loops.len());
        exit
    }

    pub fn lower_while(
        &mut self,
        statement: &Statement,
        condition: &Expression,
        body: &[Statement],
    ) {
        self.hoist_rows(statement, body);
        let flushing = self.enter_loop(statement, None);
        let slots = self.changing_slots(body, &[]);
        let header = self.code.begin_loop(&slots);
        self.charge_round(flushing);
        let (mut again, mut exit) = (self.label(), Label::new(&slots));
        self.test(condition, &mut again, &mut exit);
        self.code.place(again);
        let exit = self.round(statement, body, &slots, exit, None);
        self.code.repeat(&header);
        self.code.place(exit);
        self.leave_loop(flushing);
    }

    pub fn repeat(&mut self, statement: &Statement, count: &Expression, body: &[Statement]) {
        let count = self.scalar(count);
        self.stop_if_failed(None);
        match body {
            [only] if self.append_copies(only, count) => {}
            _ => self.count_up_to(statement, count, body, None, &[], |_, _, _| {}),
        }
    }

    /// Lowers so many rounds of a sentence at once, if it adds the same number to the same list in each.
    fn append_copies(&mut self, statement: &Statement, count: Value) -> bool {
        use ExpressionKind::{Boolean, Float, Number, Read};
        let StatementKind::Append { item, list } = &statement.kind else {
            return false;
        };
        let is_fixed =
            |it: &Expression| matches!(it.kind, Number(_) | Float(_) | Boolean(_) | Read(_));
        let is_word = matches!(item.ty, Type::Number | Type::Float | Type::Boolean);
        if !(is_word && is_fixed(item) && is_fixed(list))
            || self.is_routine()
            || !self.tries.is_empty()
        {
            return false;
        }
        let append = |body: &mut Self| {
            body.code.span = statement.span;
            body.begin_sentence(Point::Sentence(statement), || true);
            let word = body.scalar(item);
            let [tag, contents] = body.tagged(item.ty, &[word]);
            let list = body.target(list, &[]);
            let list = body.reach(list);
            body.support(
                routine!("append copies"),
                &[list.word(), tag, contents, count],
            );
            body.discard(list);
            Words::new()
        };
        let has_rounds = self.code.compare_word(Condition::Greater, count, 0);
        self.either(has_rounds, append, |_| Words::new());
        true
    }

    pub fn range(
        &mut self,
        statement: &Statement,
        variable: VariableId,
        [from, to]: [Value; 2],
        stride: Stride,
        body: &[Statement],
    ) {
        self.stop_if_failed(None);
        let counter = whole(variable);
        self.write(&counter, &[from]);
        // The body may move the counter, and then the rounds cannot be counted ahead.
        let is_steady = !self.may_set(body, variable);
        let [low, high] = stride.ordered(from, to);
        let rounds = is_steady.then(|| self.code.binary(Binary::Subtract, high, low));
        let flushing = self.enter_loop(statement, rounds);

        let slots = self.changing_slots(from_ref(statement), &[]);
        let mut exit = Label::new(&slots);
        let has_rounds = self.code.compare(Condition::LessOrEqual, low, high);
        self.code.require(has_rounds, &mut exit);
        let (step, limit) = match stride.step {
            Some(step) => {
                self.code.require(step, &mut exit);
                (step, self.limit(to, step, stride))
            }
            None => (self.code.word(1), to),
        };
        self.hoist_rows(statement, body);
        let header = self.code.begin_loop(&slots);
        self.charge_round(flushing);
        let mut exit = self.round(statement, body, &slots, exit, None);

        // Comparing before adding ends the loop even at the highest number.
        let current = self.read(&counter).word();
        let next = match self.code.as_word(step) {
            Some(step) if stride.counts_down => self.code.binary_word(Binary::Add, current, -step),
            _ if stride.counts_down => self.code.binary(Binary::Subtract, current, step),
            _ => self.code.binary(Binary::Add, current, step),
        };
        self.write(&counter, &[next]);
        let [low, high] = stride.ordered(current, limit);
        let has_more = self.code.compare(Condition::Less, low, high);
        self.code.require(has_more, &mut exit);
        self.code.repeat(&header);
        self.code.place(exit);
        self.leave_loop(flushing);
    }

    /// What a range's counter must be short of for another step to stay within `to`.
    fn limit(&mut self, to: Value, step: Value, stride: Stride) -> Value {
        let margin = self.code.binary_word(Binary::Add, step, -1);
        let (back, furthest) = match stride.counts_down {
            true => (Binary::Add, i64::MAX),
            false => (Binary::Subtract, i64::MIN),
        };
        let (limit, furthest) = (self.code.binary(back, to, margin), self.code.word(furthest));
        let [low, high] = stride.ordered(limit, to);
        let has_wrapped = self.code.compare(Condition::Greater, low, high);
        self.code.select(has_wrapped, furthest, limit)
    }

    pub fn each(
        &mut self,
        statement: &Statement,
        variable: VariableId,
        collection: &Expression,
        body: &[Statement],
    ) {
        if let ExpressionKind::Lend(list) = &collection.kind {
            return self.each_lent(statement, variable, list, body);
        }
        if self.each_entry(statement, variable, collection, body) {
            return;
        }
        let mut walked = self.expression(collection);
        let keeps_its_name = walked.hold == Hold::Borrowed
            && matches!(&collection.kind, ExpressionKind::Read(place)
                if place.variable != variable && !self.may_set(body, place.variable));
        if !keeps_its_name {
            walked = self.own(walked);
        }
        self.stop_if_failed(Some(&walked));
        let (block, ty) = (walked.word(), walked.ty);
        let count = self.header(block, layout::USED);
        self.count_up_to(
            statement,
            count,
            body,
            Some(walked.clone()),
            &[],
            |this, offset, exit| {
                // The body may have shortened it.
                let is_there = this.is_within(block, offset);
                this.code.require(is_there, exit);
                let item = match ty {
                    Type::List => {
                        let slot = this.element_slot(block, offset, this.variable_type(variable));
                        this.load_item(slot, &[])
                    }
                    _ => Operand::owned(Type::Number, this.byte_at(ty, block, offset)),
                };
                let words = this.for_variable_at(statement, variable, item);
                this.replace(&whole(variable), &words);
            },
        );
        if !self.is_last_of_program(statement) {
            self.discard(walked);
        }
    }

    /// Runs the body `count` times, after `start`, which is given the round counted from 0 and may
    /// set the slots that are `carried`.
    pub fn count_up_to(
        &mut self,
        statement: &Statement,
        count: Value,
        body: &[Statement],
        held: Option<Operand>,
        carried: &[usize],
        start: impl FnOnce(&mut Self, Value, &mut Label),
    ) {
        let flushing = self.enter_loop(statement, Some(count));
        let zero = self.code.word(0);
        let counter = self.code.slots.add(zero);
        let slots = self.changing_slots(from_ref(statement), &[carried, &[counter]].concat());
        let mut exit = Label::new(&slots);
        let has_rounds = self.code.compare(Condition::Less, zero, count);
        self.code.require(has_rounds, &mut exit);
        self.hoist_rows(statement, body);

        let header = self.code.begin_loop(&slots);
        let current = self.code.slots[counter];
        self.charge_round(flushing);
        start(self, current, &mut exit);
        let mut exit = self.round(statement, body, &slots, exit, held);

        let next = self.code.binary_word(Binary::Add, current, 1);
        let has_more = self.code.compare(Condition::Less, next, count);
        self.code.require(has_more, &mut exit);
        self.code.slots[counter] = next;
        self.code.repeat(&header);
        self.code.place(exit);
        self.leave_loop(flushing);
    }

    pub fn may_set(&self, body: &[Statement], variable: VariableId) -> bool {
        let mut found = matches!(variable, VariableId::Global(index)
            if self.unit.summary.globals[index as usize].set_by_function);
        walk::statements(body, &mut |inner| {
            walk::targets(inner, &mut |id| found |= id == variable)
        });
        found
    }
}
