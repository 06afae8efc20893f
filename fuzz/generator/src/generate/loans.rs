//! Arguments for changeable parameters, and loops whose variable is changeable.

use super::Generator;
use crate::program::{Action, Block, Expression, Form, Sentence, Type};

impl Generator<'_> {
    /// A variable, a field, an element or a key that this function has no other way to.
    pub fn loan(&mut self, ty: &Type, callee: usize) -> Option<Expression> {
        let holder = self.lendable(callee, |it| it.element() == Some(ty));
        let place = match (self.lendable(callee, |it| it == ty), holder) {
            (Some(place), _) if self.random.percent(60) => place,
            (_, Some(holder)) => self
                .within(holder)
                .filter(|it| !self.may_be_plainly_absent(it))?,
            (place, None) => place?,
        };
        Some(Form::Lend.of(ty.clone(), [place]))
    }

    /// A place that no function up to `last` names.
    fn lendable(&mut self, last: usize, suits: impl Fn(&Type) -> bool) -> Option<Expression> {
        self.place_where(|this, place| {
            let is_free = |root: usize| {
                let is_root = |it: &Expression| it.form == Form::Variable(root);
                let names = |it: &Sentence| it.operands.iter().any(|it| it.any(&is_root));
                let functions = this.program.functions.iter().take(last + 1);
                let mut sentences = functions.flat_map(|function| &function.body);
                !this.program.variables[root].is_global
                    || this.function.is_none_or(|own| own > last)
                        && !sentences.any(|sentence| sentence.any(&names))
            };
            suits(&place.ty) && !this.is_inferred(place) && place.root().is_some_and(is_free)
        })
    }

    pub fn each_changeable(&mut self) -> Option<Block> {
        let last = self.program.functions.len();
        let list = self.lendable(last, |ty| matches!(ty, Type::List(_)))?;
        // This settles what the list holds.
        let growth = self.growth(list.clone())?;
        let (ty, visible) = (list.ty.element()?.clone(), self.visible.clone());
        let item = self.variable(ty.clone());
        self.program.variables[item].is_inferred = !ty.holds_things();
        self.visible.retain(|&it| Some(it) != list.root());
        self.visible.push(item);
        let read = self.program.read(item);
        let change = match self.growth(read.clone()) {
            None => self.item(&ty).map(|it| self.set(read, it)),
            growth => growth,
        };
        let mut body = self.loop_body(None);
        // It was made before the body's own names were.
        body.splice(..0, change);
        self.visible = visible;
        let loan = Form::Lend.of(list.ty.clone(), [list.clone()]);
        let repeated = self.clause(Action::Each(item), [loan], vec![body]);
        Some(vec![growth, repeated, self.print(list)])
    }

    /// Changes a changeable parameter, or a part of it, which chance alone would seldom do.
    pub fn change_of(&mut self, parameter: usize) -> Option<Sentence> {
        let place = self.place_where(|_, place| place.root() == Some(parameter))?;
        if place.ty.element().is_some() && self.random.percent(70) {
            return self.growth(place);
        }
        let value = self.given_to(&place.ty)?;
        Some(self.set(place, value))
    }
}
