//! A bare `Remove` or `Delete`, which edits a collection if it names a part of one, and otherwise
//! deletes a file.

use crate::check::infer::Checker;
use crate::check::infer::expressions::keys::Key;
use crate::check::infer::expressions::properties::Property;
use crate::check::infer::phrases::call_of;
use crate::check::tree::{Expression, Type};
use crate::check::typed::{Destination, Typed};
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast::{self, Possessive};

impl Checker<'_> {
    pub fn removal(&mut self, source: &ast::Expression, span: Span) -> Typed {
        match &source.kind {
            ast::ExpressionKind::Key { map, key } => {
                let (map, key) = (self.value(map), self.key(key));
                self.remove_key(key, map, span)
            }
            ast::ExpressionKind::Element { index, list } => {
                let index = self.operand(index, Type::Number, "an element's position");
                let list = self.value(list);
                self.remove_element(Some(index), list, span)
            }
            ast::ExpressionKind::Possessive(member) => {
                self.remove_member(member, source.span, span)
            }
            _ => {
                let path = self.value(source);
                self.delete_file(path, span)
            }
        }
    }

    fn remove_member(&mut self, source: &Possessive, whole: Span, span: Span) -> Typed {
        let owner = self.value(&source.owner);
        if source.arguments.is_empty() {
            match Property::of(owner.ty(), &source.member.text) {
                Some(_) if !self.require_no_rival_key(&owner, source) => {
                    return Typed::broken(span);
                }
                Some(Property::First) => {
                    return self.remove_element(Some(Expression::number(1)), owner, span);
                }
                Some(Property::Last) => return self.remove_element(None, owner, span),
                Some(_) => {}
                None => {
                    if let Some(key) = self.variable_key(&owner, &source.member) {
                        return self.remove_key(key, owner, span);
                    }
                }
            }
        }
        let path = self.member_of(owner, source, whole);
        self.delete_file(path, span)
    }

    fn remove_key(&mut self, key: Key, map: Typed, span: Span) -> Typed {
        let map = self.collection(map, Type::Map, "keys");
        let (routine, key) = match key.tree.ty {
            Type::Number => (routine!("remove number key"), key.tree),
            _ => (routine!("remove key"), key.tree.converted(Type::Text)),
        };
        Typed::plain(call_of(routine, vec![key, map.tree]), span)
    }

    /// With no index, the last.
    fn remove_element(&mut self, index: Option<Expression>, list: Typed, span: Span) -> Typed {
        let list = self.collection(list, Type::List, "elements").tree;
        match index {
            Some(index) => {
                Typed::plain(call_of(routine!("remove element"), vec![index, list]), span)
            }
            None => Typed::plain(call_of(routine!("remove last element"), vec![list]), span),
        }
    }

    fn delete_file(&mut self, path: Typed, span: Span) -> Typed {
        if matches!(path.ty(), Type::List | Type::Map) {
            let message = format!(
                "this must be a file's path, not {}",
                self.words().described(&path)
            );
            let help = format!("to empty it, write `Clear {}`", self.words().spelled(&path));
            return self.refuse(Diagnostic::error(path.span, message).help(help));
        }
        let path = self.convert(path, Type::Text, Destination::Operand("a file's path"));
        Typed::plain(call_of(routine!("delete file"), vec![path]), span)
    }
}
