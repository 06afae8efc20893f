//! Ranges that step or count down, loops over a text or a map's entries, and sorting by a field.

use super::Generator;
use crate::program::{Action, Block, Sentence, Type};

impl Generator<'_> {
    pub fn stride(&mut self) -> Sentence {
        let mut operands = match self.random.percent(20) {
            true => {
                let edge = self
                    .random
                    .pick(&[i64::MAX, i64::MIN + 4, i64::MIN + 5, 1 << 32]);
                vec![self.sometimes_hidden(edge - 4), self.sometimes_hidden(edge)]
            }
            false => vec![self.small(0, 2), self.round_count()],
        };
        let counts_down = self.random.percent(65);
        if counts_down {
            operands.reverse();
        }
        match self.random.pick(&[
            None,
            None,
            Some(1),
            Some(2),
            Some(3),
            Some(i64::MAX),
            Some(0),
        ]) {
            Some(0) => operands.push(self.hidden(0)),
            Some(step) => operands.push(self.sometimes_hidden(step)),
            None => {}
        }
        let counter = self.variable(Type::Number);
        let body = self.body_seeing(&[counter], Some(counter));
        self.clause(
            Action::Stride {
                counter,
                counts_down,
            },
            operands,
            vec![body],
        )
    }

    pub fn each_character(&mut self) -> Option<Block> {
        let text = self.stated_place(|ty| *ty == Type::Text)?;
        let letter = self.variable(Type::Text);
        let body = self.body_seeing(&[letter], None);
        Some(vec![self.clause(Action::Each(letter), [text], vec![body])])
    }

    pub fn each_entry(&mut self) -> Option<Block> {
        let map = self.stated_place(|ty| matches!(ty, Type::Map(_)))?;
        let key = if self.number_keys == 0 {
            Type::Text
        } else {
            Type::Value
        };
        let variables = [key, map.ty.element()?.clone()].map(|ty| {
            let variable = self.variable(ty);
            self.program.variables[variable].is_inferred = true;
            variable
        });
        let body = self.body_seeing(&variables, None);
        Some(vec![self.clause(
            Action::Entries(variables),
            [map],
            vec![body],
        )])
    }

    fn body_seeing(&mut self, variables: &[usize], counter: Option<usize>) -> Block {
        let visible = self.visible.len();
        self.visible.extend(variables);
        let body = self.loop_body(counter);
        self.visible.truncate(visible);
        body
    }

    pub fn sort_by_field(&mut self) -> Option<Block> {
        let holds_things =
            |ty: &Type| matches!(ty, Type::List(it) if matches!(**it, Type::Thing(_)));
        let list = self.stated_place(holds_things)?;
        let &Type::Thing(thing) = list.ty.element()? else {
            return None;
        };
        let field = self.random.below(self.program.things[thing].len());
        // An empty list would be taken to hold the first kind of thing that has such a field.
        let is_plain = thing == 0 && self.program.things[thing][field].ty.is_scalar();
        let descending = self.random.percent(50);
        is_plain.then(|| vec![self.sentence(Action::SortByField { field, descending }, [list])])
    }
}
