//! `Parse flags`: a loop over the arguments, with a test for each flag of the schema.

use std::slice::from_ref;

use crate::check::tree::{Expression, ExpressionKind, Flag, Statement, Type};
use crate::ir::Condition;
use crate::lower::function::body::{Body, FLAG};
use crate::lower::function::builder::Label;
use crate::lower::function::variables::whole;

impl Body<'_, '_> {
    pub fn parse_flags(&mut self, statement: &Statement, flags: &[Flag]) {
        let zero = self.code.word(0);
        let seen: Vec<usize> = flags.iter().map(|_| self.code.add_slot(zero)).collect();
        let slots = self.changing_slots(from_ref(statement), &[&seen[..], &[FLAG]].concat());
        self.support("start flags", &[]);

        let header = self.code.begin_loop(&slots);
        let (mut next, mut finished) = (Label::new(&slots), Label::new(&slots));
        let has_more = self.support_word("next flag", &[]);
        self.code.require(has_more, &mut finished);
        for (flag, &seen) in flags.iter().zip(&seen) {
            let (mut matched, mut other) = (self.label(), Label::new(&slots));
            for spelling in &flag.spellings {
                let spelling = self.text(spelling);
                let is_it = self.support_word("argument is", &[spelling]);
                let is_not = self.code.compare_word(Condition::Equal, is_it, 0);
                self.code.require(is_not, &mut matched);
            }
            self.code.jump(&mut other, &[]);
            self.code.place(matched);
            self.take_flag(flag, &mut next);
            self.code.slots[seen] = self.code.word(1);
            self.code.jump(&mut next, &[]);
            self.code.place(other);
        }
        self.support("keep argument", &[]);
        self.code.jump(&mut next, &[]);
        self.code.place(next);
        self.code.repeat(&header);
        self.code.place(finished);

        for (flag, &seen) in flags.iter().zip(&seen).filter(|(flag, _)| flag.required) {
            let longest = flag.spellings.iter().max_by_key(|spelling| spelling.len());
            let spelling = self.text(longest.map_or(&[], |spelling| spelling));
            self.either(
                self.code.slots[seen],
                |_| Default::default(),
                |body| body.support("miss flag", &[spelling]),
            );
        }
    }

    /// Jumps to `incomplete` if the flag needs an argument and is the last.
    fn take_flag(&mut self, flag: &Flag, incomplete: &mut Label) {
        let ty = self.variable_type(flag.variable);
        let mut value = Expression {
            ty,
            kind: ExpressionKind::Boolean(true),
        };
        if ty != Type::Boolean {
            let has_argument = self.support_word("next argument", &[]);
            self.code.require(has_argument, incomplete);
            let kind = ExpressionKind::Routine {
                name: "current argument",
                arguments: Vec::new(),
            };
            value.kind = ExpressionKind::Convert(Box::new(Expression {
                ty: Type::Text,
                kind,
            }));
        }
        self.assign(&whole(flag.variable), &value);
    }
}
