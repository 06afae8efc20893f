//! Fields that are passed to functions that keep them, in things that are then copied.
//!
//! A name kept from such a call stays a name for that variable's field, and for no copy's. To show
//! it takes three steps in order, which chance alone would seldom give: keep a field, copy its thing,
//! and change the collection through the kept name.

use super::Generator;
use crate::program::{Action, Block, Expression, Field, Form, Function, Sentence, Type};

/// A thing with a collection in it, perhaps inside another thing.
#[derive(Clone)]
pub struct Holder {
    thing: Type,
    /// The index and type of each field on the way to the collection.
    path: Vec<(usize, Type)>,
}

#[derive(Clone)]
pub struct Keepers {
    holder: Holder,
    /// The global in which collections are kept.
    store: usize,
    /// Functions that take a collection, and keep it there or return it.
    keepers: Vec<usize>,
    /// A function that takes a thing and a collection, changes the collection, and returns the thing.
    onlooker: usize,
}

impl Holder {
    fn collection(&self) -> Type {
        self.path.last().map_or(Type::Number, |(_, ty)| ty.clone())
    }

    fn field_of(&self, thing: Expression) -> Expression {
        let step = |owner, (index, ty): &(usize, Type)| Form::Field(*index).of(ty.clone(), [owner]);
        self.path.iter().fold(thing, step)
    }
}

impl Generator<'_> {
    /// Adds a holder's types to the palette.
    pub fn holder(&mut self) -> Holder {
        let element = Box::new(self.any_type(|ty| *ty != Type::Buffer));
        let mut thing = match self.random.percent(70) {
            true => Type::List(element),
            false => Type::Map(element),
        };
        let mut path = Vec::new();
        for _ in 0..self.random.pick(&[1, 1, 2]) {
            self.palette.push(thing.clone());
            let outer = self.thing();
            let fields = self.program.things.last_mut().expect("the thing just made");
            path.insert(0, (fields.len(), thing.clone()));
            fields.push(Field {
                ty: thing,
                default: None,
            });
            thing = outer;
        }
        self.palette.push(thing.clone());
        if self.random.percent(40) {
            self.palette.push(Type::List(Box::new(thing.clone())));
        }
        Holder { thing, path }
    }

    /// Gives the declaration of the global that they use.
    pub fn define_keepers(&mut self, holder: Holder) -> Block {
        let (collection, thing) = (holder.collection(), holder.thing.clone());
        let (store, declaration) = self.declare(collection.clone(), None);
        let mut keepers = Vec::new();
        for _ in 0..2 {
            let result = self.random.percent(50).then(|| collection.clone());
            let earlier = self.random.pick_if_any(&keepers);
            keepers.push(self.define(
                std::slice::from_ref(&collection),
                result,
                |this, parameters| this.keeper_body(parameters[0].clone(), store, earlier),
            ));
        }
        let onlooker = self.define(
            &[thing.clone(), collection],
            Some(thing.clone()),
            |this, parameters| {
                let mut body = Vec::from_iter(this.growth(parameters[1].clone()));
                body.extend(this.growth(this.program.read(store)));
                body.push(this.print(parameters[0].clone()));
                body.push(this.sentence(Action::Return, [parameters[0].clone()]));
                body
            },
        );
        self.keepers = Some(Keepers {
            holder,
            store,
            keepers,
            onlooker,
        });
        // This one returns a thing of its own whose field has been kept.
        self.define(&[], Some(thing.clone()), |this, _| {
            let (own, declaration) = this.declare(thing, None);
            let own = this.program.read(own);
            let mut body = vec![declaration];
            body.extend(this.keep(&own).map(|(sentence, _)| sentence));
            body.push(this.sentence(Action::Return, [own]));
            body
        });
        vec![declaration]
    }

    fn define(
        &mut self,
        types: &[Type],
        result: Option<Type>,
        body: impl FnOnce(&mut Self, Vec<Expression>) -> Block,
    ) -> usize {
        let (index, globals) = (self.program.functions.len(), self.visible.clone());
        self.function = Some(index);
        let parameters: Vec<_> = types.iter().map(|ty| self.variable(ty.clone())).collect();
        let reads = parameters
            .iter()
            .map(|&parameter| self.program.read(parameter))
            .collect();
        self.visible.extend(&parameters);
        self.program.functions.push(Function {
            is_held: false,
            parameters,
            result,
            body: Vec::new(),
        });
        self.recurses.push(false);
        self.program.functions[index].body = body(self, reads);
        (self.visible, self.function) = (globals, None);
        index
    }

    /// Keeps the parameter, or another name for it, or has an earlier keeper do so.
    fn keeper_body(&mut self, mut kept: Expression, store: usize, earlier: Option<usize>) -> Block {
        let mut body = Vec::new();
        if self.random.percent(30) {
            let (alias, declaration) = self.declare(kept.ty.clone(), Some(kept));
            kept = self.program.read(alias);
            body.push(declaration);
        }
        if let Some(earlier) = earlier.filter(|_| self.random.percent(30)) {
            let (sentence, name) = self.pass(earlier, kept, store);
            body.push(sentence);
            kept = name;
        }
        if self.random.percent(20) {
            body.push(self.simple_sentence());
        }
        let gives = self
            .function
            .is_some_and(|own| self.program.functions[own].result.is_some());
        body.push(match gives {
            true => self.sentence(Action::Return, [kept]),
            false => self.set(self.program.read(store), kept),
        });
        body
    }

    /// A call of a keeper, and the name that the collection then has.
    fn pass(
        &mut self,
        keeper: usize,
        collection: Expression,
        store: usize,
    ) -> (Sentence, Expression) {
        let result = self.program.functions[keeper].result.clone();
        let call = Form::Call(keeper).of(result.clone().unwrap_or(Type::Number), [collection]);
        let (name, sentence) = match result {
            None => (store, self.sentence(Action::Perform, [call])),
            Some(_) if self.random.percent(30) => (store, self.set(self.program.read(store), call)),
            Some(ty) => self.declare(ty, Some(call)),
        };
        (sentence, self.program.read(name))
    }

    fn keep(&mut self, thing: &Expression) -> Option<(Sentence, Expression)> {
        let Keepers {
            holder,
            store,
            keepers,
            ..
        } = self.keepers.clone()?;
        let keeper = self.random.pick(&keepers);
        Some(self.pass(keeper, holder.field_of(thing.clone()), store))
    }

    /// The three steps, and then what shows their outcome.
    pub fn keeping(&mut self) -> Option<Block> {
        let Keepers {
            holder,
            store,
            onlooker,
            ..
        } = self.keepers.clone()?;
        let mut block = Vec::new();
        let original = match self
            .settable(&holder.thing)
            .filter(|_| self.random.percent(60))
        {
            Some(place) => place,
            None => {
                let made = self
                    .call_giving(&holder.thing)
                    .filter(|_| self.random.percent(50));
                let (variable, declaration) = self.declare(holder.thing.clone(), made);
                block.push(declaration);
                self.program.read(variable)
            }
        };
        let mut alias = self.program.read(store);
        if self.random.percent(80) {
            let (sentence, name) = self.keep(&original)?;
            block.push(sentence);
            alias = name;
        }
        let field = holder.field_of(original.clone());
        let copy = match self.random.below(8) {
            0 => original.clone(),
            1 => field.clone(),
            2 => Form::List.of(
                Type::List(Box::new(holder.thing.clone())),
                [original.clone()],
            ),
            3 => Form::Map.of(
                Type::Map(Box::new(holder.thing.clone())),
                [Expression::text("a"), original.clone()],
            ),
            4 => Form::Call(onlooker).of(holder.thing.clone(), [original.clone(), field.clone()]),
            _ => Form::Call(onlooker).of(holder.thing.clone(), [original.clone(), alias.clone()]),
        };
        let copy = match self.settable(&copy.ty).filter(|_| self.random.percent(40)) {
            Some(place) => {
                block.push(self.set(place.clone(), copy));
                place
            }
            None => {
                let (variable, declaration) = self.declare(copy.ty.clone(), Some(copy));
                block.push(declaration);
                self.program.read(variable)
            }
        };
        let changed = self.random.pick(&[alias.clone(), alias.clone(), field]);
        block.extend(self.growth(changed));
        for shown in [original, copy, alias] {
            if self.random.percent(80) {
                block.push(self.print(shown));
            }
        }
        Some(block)
    }

    /// A change that shows, whatever the collection holds.
    pub fn growth(&mut self, collection: Expression) -> Option<Sentence> {
        let item = self.item(collection.ty.element()?)?;
        Some(match collection.ty {
            Type::List(_) => self.sentence(Action::Append, [item, collection]),
            _ => {
                let key = Expression::text(format!("key {}", self.serials));
                self.set(Form::Key.of(item.ty.clone(), [collection, key]), item)
            }
        })
    }
}
