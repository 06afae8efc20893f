//! The loops that are written as other loops: over a text's characters, and over a map's entries.
//! Also the step of a range.

use crate::check::infer::Checker;
use crate::check::infer::phrases::call_of;
use crate::check::resolve::LoopVariable;
use crate::check::symbols::{BindingId, Origin};
use crate::check::tree::{
    Block, Comparison, Expression, ExpressionKind, Operator, StatementKind, Type, VariableId,
};
use crate::check::typed::{Destination, Slot};
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::syntax::ast::{self, Name};

impl Checker<'_> {
    pub fn range_step(&mut self, source: &ast::Expression) -> Expression {
        let step = self.operand(source, Type::Number, "the step of a range");
        match step.kind {
            ExpressionKind::Number(1..) => step,
            ExpressionKind::Number(_) => {
                let error = Diagnostic::error(source.span, "the step of a range must be above 0");
                let help = "to count down, write `from 10 down to 0 in steps of 2`";
                self.refuse(error.help(help)).tree
            }
            _ => call_of(routine!("checked step"), vec![step]),
        }
    }

    /// Declares the variable of a loop that is written as a `While`, and temporaries for its state.
    pub fn begin_loop_over_texts(
        &mut self,
        name: &Name,
        state: [Expression; 2],
        block: &mut Block,
    ) -> (BindingId, [VariableId; 2]) {
        let slot = self.stated_slot(Type::Text);
        let id = self.loop_variable(name, slot, block);
        self.usage(id).writes += 2;
        let declare = |value: Expression| {
            let variable = self.resolver.temporary(value.ty, name.span);
            block.push(StatementKind::Declare { variable, value }.at(name.span));
            variable
        };
        (id, state.map(declare))
    }

    /// A `While` that moves an offset along the text.
    pub fn for_each_character(
        &mut self,
        name: &Name,
        text: Expression,
        body: &[ast::Statement],
        block: &mut Block,
    ) -> StatementKind {
        let (id, [text, offset]) =
            self.begin_loop_over_texts(name, [text, Expression::number(0)], block);
        let (span, letter) = (name.span, self.binding(id).variable);
        let whole = || Expression::read(text, Type::Text);
        let passed = || Expression::read(offset, Type::Number);

        let next = call_of(routine!("character at"), vec![whole(), passed()]);
        let further = ExpressionKind::Arithmetic {
            first: Box::new(passed()),
            steps: vec![(Operator::Add, Expression::read(letter, Type::Text).length())],
        };
        let mut round = vec![
            StatementKind::assign(letter, next).at(span),
            StatementKind::assign(offset, further.of(Type::Number)).at(span),
        ];
        let counts_a_range = false;
        round.extend(self.loop_body(Some(LoopVariable { id, counts_a_range }), body));
        let condition = passed().compared(Comparison::Less, whole().length());
        block.push(
            StatementKind::While {
                condition,
                body: round,
            }
            .at(span),
        );
        // Its own variable can then add to the text in place again.
        StatementKind::assign(text, ExpressionKind::Empty.of(Type::Text))
    }

    /// A loop over the keys, whose rounds start by looking the key up. The lowering knows where a
    /// key that it is walking lies, so that costs nothing.
    pub fn for_each_entry(
        &mut self,
        [key_name, value_name]: [&Name; 2],
        source: &ast::Expression,
        body: &[ast::Statement],
        block: &mut Block,
    ) -> StatementKind {
        let (map, span) = (self.value(source), value_name.span);
        let mut map = match map.ty() {
            Type::List if !map.is_inferred() => {
                let error = Diagnostic::error(span, "a loop over a list has one variable");
                let help = "for positions, write `For each position from 1 to LIST's length`; for a tuple's parts, `Set one and other to item`";
                self.refuse(error.help(help))
            }
            _ => self.collection(map, Type::Map, "keys and values"),
        };
        if key_name.text == value_name.text {
            let error = Diagnostic::error(span, "the key and the value have one name");
            map = self.refuse(error.help("rename one of the two"));
        }
        if map.is_broken() {
            for name in [key_name, value_name] {
                self.resolver.introduce(name, Slot::BROKEN, Origin::Loop);
            }
            let body = self.loop_body(None, body);
            return StatementKind::Repeat {
                count: map.tree,
                body,
            };
        }
        self.inspect(source);
        self.spill(&mut map.tree, source.span, block);
        let keys = self.call_routine(routine!("map keys"), vec![map.clone()], source.span);
        let slots = [self.item_slot(&keys, key_name), self.inferred_slot(span)];
        let [id, value_id] = [(key_name, slots[0]), (value_name, slots[1])].map(|(name, slot)| {
            let id = self.loop_variable(name, slot, block);
            self.usage(id).writes += 2;
            id
        });

        let (variable, target) = (self.binding(id).variable, self.binding(value_id).variable);
        let key = Expression::read(variable, slots[0].ty);
        let contains = match key.ty {
            Type::Text => routine!("map contains"),
            Type::Number => routine!("map contains number"),
            _ => routine!("keys contain"),
        };
        let is_gone = call_of(contains, vec![map.tree.clone(), key.clone()]).negated();
        let lookup = ExpressionKind::Key {
            map: Box::new(map.tree),
            key: Box::new(key),
        };
        let found = self
            .element_slot(map.node, span.before(), Type::Value)
            .typed(lookup, span);
        let value = self.store(found, slots[1], Destination::Declaration(value_name));
        let mut round = vec![
            StatementKind::when(is_gone, StatementKind::Continue.at(span)).at(span),
            StatementKind::Declare {
                variable: target,
                value,
            }
            .at(span),
        ];
        let counts_a_range = false;
        round.extend(self.loop_body(Some(LoopVariable { id, counts_a_range }), body));
        StatementKind::Each {
            variable,
            collection: keys.tree,
            body: round,
        }
    }
}
