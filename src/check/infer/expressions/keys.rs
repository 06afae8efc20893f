//! Types a map's keys, and follows which of them are numbers.
//!
//! A key is a text or a number. Anything else that is known only at run time is cast to a text, as is
//! a `value`, unless it came from a map's keys: that stays what it was.

use crate::check::elements::Node;
use crate::check::infer::Checker;
use crate::check::infer::phrases::call_of;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::typed::{Destination, Typed};
use crate::check::walk;
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::syntax::ast;

pub struct Key {
    /// A `Text`, a `Number`, or a `Value` that holds one of them.
    pub tree: Expression,
    /// Where a `Value` comes from.
    pub source: Option<Node>,
}

impl Checker<'_> {
    pub fn key(&mut self, source: &ast::Expression) -> Key {
        let value = self.value(source);
        self.as_key(value)
    }

    pub fn as_key(&mut self, value: Typed) -> Key {
        let source = value
            .node
            .filter(|_| value.ty() == Type::Value && value.is_inferred())
            .filter(|&node| self.graph.assume_key(value.span.after(), node));
        let tree = match value.ty() {
            _ if source.is_some() => value.tree,
            Type::Number => value.tree,
            ty if self.resolver.symbols.choice(ty).is_some() => value.tree.converted(Type::Text),
            Type::Time => value.tree.converted(Type::Number),
            ty if ty.is_bytes() || value.is_dynamic() || value.is_broken() => {
                self.convert(value, Type::Text, Destination::Operand("a map's key"))
            }
            _ => {
                let found = self.words().described(&value);
                let message = format!("a map's key must be a text or a number, not {found}");
                let diagnostic = Diagnostic::error(value.span, message)
                    .label(self.words().this_is(&value))
                    .help(self.words().conversion_help(&value, Type::Text));
                self.refuse(diagnostic).tree
            }
        };
        Key { tree, source }
    }

    /// Records that the maps whose values are `items` may be given this key.
    pub fn note_key(&mut self, key: &Key, items: Node) {
        for keys in self.graph.keys_given(items) {
            match key.source {
                Some(source) => self.graph.flow(source, keys),
                None if key.tree.ty == Type::Void => {}
                None => self.graph.add(keys, key.tree.ty),
            }
        }
    }
}

/// What is asked of a map's keys or values is asked of the map, where that saves listing them all.
impl Expression {
    /// The map, if this lists its keys or its values.
    pub(in crate::check) fn unlisted(self) -> Expression {
        match self.kind {
            ExpressionKind::Routine {
                routine,
                mut arguments,
            } if routine == routine!("map keys") || routine == routine!("map values") => {
                arguments.remove(0)
            }
            _ => self,
        }
    }
}

/// A read of an element, or with no index of the last.
pub fn element_of(mut list: Expression, mut index: Option<Expression>) -> ExpressionKind {
    if let ExpressionKind::Routine { routine, arguments } = &mut list.kind {
        let narrower = [
            (
                routine!("map keys"),
                routine!("one key"),
                routine!("last key"),
            ),
            (
                routine!("map values"),
                routine!("one value"),
                routine!("last value"),
            ),
        ];
        if let Some(&(_, one, last)) = narrower.iter().find(|row| row.0 == *routine) {
            *routine = if index.is_some() { one } else { last };
            if let Some(index) = &mut index {
                arguments.insert(0, std::mem::replace(index, Expression::number(1)));
            }
        }
    }
    let list = Box::new(list);
    match index.map(Box::new) {
        Some(index) => ExpressionKind::Element { index, list },
        None => ExpressionKind::Last(list),
    }
}

/// The call, or a lookup in a map if it searches a list of that map's keys.
pub fn search_in_map(call: Expression) -> Expression {
    match call.kind {
        ExpressionKind::Routine {
            routine,
            mut arguments,
        } if routine == routine!("list contains") => {
            let lists_keys = matches!(arguments[0].kind,
                ExpressionKind::Routine { routine, .. } if routine == routine!("map keys"));
            // A call could change the map after its keys were listed.
            let is_call = |it: &Expression| matches!(it.kind, ExpressionKind::Call { .. });
            if !lists_keys || walk::holds(&arguments[1], is_call) {
                return call_of(routine, arguments);
            }
            let map = arguments.remove(0).unlisted();
            arguments.insert(0, map);
            call_of(routine!("keys contain"), arguments)
        }
        _ => call,
    }
}
