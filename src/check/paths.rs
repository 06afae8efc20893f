//! The way from a variable to something within it, by fields, elements and keys.

use super::tree::{
    Expression, ExpressionKind, Part, Place, Statement, StatementKind, Type, VariableId,
};

pub struct Path<'tree> {
    pub root: VariableId,
    pub steps: Vec<Step<'tree>>,
}

#[derive(Clone, Copy)]
pub enum Step<'tree> {
    Field(u32),
    /// An index or a key.
    Item(&'tree Expression),
    Last,
}

impl<'tree> Path<'tree> {
    /// The path that an expression reads, whatever it converts that to.
    pub fn of(expression: &'tree Expression) -> Option<Self> {
        match &expression.kind {
            ExpressionKind::Read(place) => Some(Path::through(place.variable, &place.fields)),
            ExpressionKind::Convert(inner) => Path::of(inner),
            ExpressionKind::Field { thing, field } => Path::of(thing)?.then([Step::Field(*field)]),
            ExpressionKind::Element { index, list } => Path::of(list)?.then([Step::Item(index)]),
            ExpressionKind::Key { map, key } => Path::of(map)?.then([Step::Item(key)]),
            ExpressionKind::Last(list) => Path::of(list)?.then([Step::Last]),
            _ => None,
        }
    }

    /// The path that a statement stores into, and what it stores.
    pub fn stored_by(statement: &'tree Statement) -> Option<(Self, &'tree Expression)> {
        Some(match &statement.kind {
            StatementKind::Assign { place, value } => {
                (Path::through(place.variable, &place.fields), value)
            }
            StatementKind::SetElement { index, list, item } => {
                (Path::of(list)?.then([Step::Item(index)])?, item)
            }
            StatementKind::SetKey { map, key, item } => {
                (Path::of(map)?.then([Step::Item(key)])?, item)
            }
            StatementKind::SetInThing {
                thing,
                fields,
                value,
            } => (
                Path::of(thing)?.then(fields.iter().copied().map(Step::Field))?,
                value,
            ),
            _ => return None,
        })
    }

    pub fn to(place: &Place) -> Self {
        Path::through(place.variable, &place.fields)
    }

    fn through(root: VariableId, fields: &[u32]) -> Self {
        let steps = fields.iter().copied().map(Step::Field).collect();
        Path { root, steps }
    }

    fn then(mut self, steps: impl IntoIterator<Item = Step<'tree>>) -> Option<Self> {
        self.steps.extend(steps);
        Some(self)
    }

    pub fn enters_collection(&self) -> bool {
        self.steps
            .iter()
            .any(|step| !matches!(step, Step::Field(_)))
    }

    pub fn selectors(&self) -> impl Iterator<Item = &'tree Expression> {
        self.steps.iter().filter_map(|step| match step {
            Step::Item(selector) => Some(*selector),
            Step::Field(_) | Step::Last => None,
        })
    }

    /// Whether the two lead to one place, for as long as the variables that they read stay as they are.
    pub fn is_same(&self, other: &Path) -> bool {
        let same_step = |pair: (&Step, &Step)| match pair {
            (Step::Field(one), Step::Field(other)) => one == other,
            (Step::Item(one), Step::Item(other)) => is_same_formula(one, other),
            (one, other) => matches!((one, other), (Step::Last, Step::Last)),
        };
        self.root == other.root
            && self.steps.len() == other.steps.len()
            && self.steps.iter().zip(&other.steps).all(same_step)
    }

    /// The variable or field that holds the first collection on the way, or else the whole way.
    pub fn holder(&self) -> Place {
        let fields = self.steps.iter().map_while(|step| match step {
            Step::Field(field) => Some(*field),
            Step::Item(_) | Step::Last => None,
        });
        Place {
            variable: self.root,
            fields: fields.collect(),
        }
    }

    /// Whether the two may lead to one place, or one to a place within the other's.
    pub fn may_overlap(&self, other: &Path) -> bool {
        let differ = |pair: (&Step, &Step)| match pair {
            (Step::Field(one), Step::Field(other)) => one != other,
            (Step::Item(one), Step::Item(other)) => match (&one.kind, &other.kind) {
                (ExpressionKind::Number(one), ExpressionKind::Number(other)) => one != other,
                (ExpressionKind::Text(one), ExpressionKind::Text(other)) => one != other,
                _ => false,
            },
            _ => false,
        };
        self.root == other.root && !self.steps.iter().zip(&other.steps).any(differ)
    }

    /// Whether the two part ways at a field of their variable.
    pub fn is_beside(&self, other: &Path) -> bool {
        let fields = self
            .steps
            .iter()
            .zip(&other.steps)
            .map_while(|pair| match pair {
                (Step::Field(one), Step::Field(other)) => Some(one != other),
                _ => None,
            });
        self.root == other.root && fields.into_iter().any(|differs| differs)
    }
}

/// Whether both work out the same from the same variables, with no call and nothing that can fail aloud.
fn is_same_formula(one: &Expression, other: &Expression) -> bool {
    use ExpressionKind::*;
    let same_part = |pair: (&Part, &Part)| match pair {
        (Part::Literal(one), Part::Literal(other)) => one == other,
        (Part::Hole(one, style), Part::Hole(other, twin)) => {
            style == twin && is_same_formula(one, other)
        }
        _ => false,
    };
    one.ty == other.ty
        && match (&one.kind, &other.kind) {
            (Read(one), Read(other)) => one == other,
            (Number(one), Number(other)) => one == other,
            (Text(one), Text(other)) => one == other,
            (Convert(one), Convert(other)) => one.ty == Type::Number && is_same_formula(one, other),
            (Format(one), Format(other)) => {
                one.len() == other.len() && one.iter().zip(other).all(same_part)
            }
            (
                Arithmetic { first, steps },
                Arithmetic {
                    first: twin,
                    steps: twins,
                },
            ) => {
                let mut pairs = steps.iter().zip(twins);
                steps.len() == twins.len()
                    && is_same_formula(first, twin)
                    && pairs
                        .all(|(one, other)| one.0 == other.0 && is_same_formula(&one.1, &other.1))
            }
            _ => false,
        }
}

/// Whether it reads something that lies in a collection.
pub fn is_nested(read: &Expression) -> bool {
    match &read.kind {
        ExpressionKind::Element { .. } | ExpressionKind::Last(_) | ExpressionKind::Key { .. } => {
            true
        }
        ExpressionKind::Convert(inner) | ExpressionKind::Field { thing: inner, .. } => {
            is_nested(inner)
        }
        _ => false,
    }
}

/// The expression itself, or what it puts in a `Value` or takes out of one.
pub fn unwrapped(expression: &Expression) -> &Expression {
    match &expression.kind {
        ExpressionKind::Convert(inner)
            if inner.ty == Type::Value || expression.ty == Type::Value =>
        {
            unwrapped(inner)
        }
        _ => expression,
    }
}

/// The variable, field, element or key that it lends, if it is a loan.
pub fn lent(expression: &Expression) -> Option<&Expression> {
    match &expression.kind {
        ExpressionKind::Lend(place) => Some(place),
        _ => None,
    }
}
