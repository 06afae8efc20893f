//! Types list and map literals, and reads of an element, a key or a byte.

use super::keys::{Key, element_of};
use crate::check::elements::{Node, UNKNOWABLE};
use crate::check::infer::conversions::storable;
use crate::check::infer::{Checker, Mode};
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::typed::{Destination, Slot, Trust, Typed};
use crate::check::usage::Subscript;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast;

const KEEP_THINGS_APART: &str =
    "give each kind of thing a collection of its own, and functions of its own";

/// For things that meet other types by way of nested collections, with no one store at fault.
pub fn clash(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this may be a thing, or may be of another type")
        .help(KEEP_THINGS_APART)
}

impl Checker<'_> {
    /// The elements of the collections in `node`, for the read or write at `span`.
    pub fn element_slot(&mut self, node: Option<Node>, span: Span, first_guess: Type) -> Slot {
        let items = self.graph.items(node.unwrap_or(UNKNOWABLE));
        let ty = match self.mode {
            Mode::Program => self.graph.assume(span, items, first_guess),
            Mode::Support => Type::Value,
        };
        Slot {
            ty,
            trust: Trust::Inferred,
            node: Some(items),
        }
    }

    /// Puts a copy of `item` among the elements of the collections in `node`.
    pub fn insert(&mut self, item: Typed, node: Option<Node>, span: Span) -> Expression {
        let slot = self.element_slot(node, span, item.ty());
        self.nest(item, slot)
    }

    /// Puts a copy of `item` in an element.
    pub fn nest(&mut self, item: Typed, slot: Slot) -> Expression {
        self.require_declared_result(&item);
        let item = storable(item);
        if let Some(node) = slot.node {
            self.note_element(&item, node);
        }
        let (message, help) = match (item.ty(), slot.ty) {
            (Type::File | Type::Timer, _) => (
                format!("a list or map cannot hold {}", self.words().a(item.ty())),
                self.words().parts_help(&item, "keep"),
            ),
            (Type::Thing(_), Type::Value) => (
                format!(
                    "{} cannot share a list or map with other types",
                    self.words().a(item.ty())
                ),
                KEEP_THINGS_APART.into(),
            ),
            // An element takes whatever a read gives, even one that is bound to fail.
            (from, to) if from == to => return item.tree,
            _ => return self.convert(item, slot.ty, Destination::Operand("an element")),
        };
        self.refuse(Diagnostic::error(item.span, message).help(help))
            .tree
    }

    /// Records that `items` may hold a copy of `item`.
    fn note_element(&mut self, item: &Typed, items: Node) {
        self.flow(item, items);
        if let Some(original) = item.node {
            self.copy_elements(original, items);
        }
    }

    /// What is later put in a copy does not affect the original.
    pub fn copy_elements(&mut self, original: Node, copy: Node) {
        let (original, copy) = (self.graph.items(original), self.graph.items(copy));
        self.graph.flow(original, copy);
        self.graph.share(original, copy);
        let (original, copy) = (self.graph.keys(original), self.graph.keys(copy));
        self.graph.flow(original, copy);
    }

    /// The items of a literal, all in one type, and the node of the new collection.
    fn literal_items(&mut self, items: Vec<Typed>, span: Span) -> (Vec<Expression>, Option<Node>) {
        let node = Some(self.graph.node());
        let Some(first) = items.first() else {
            return (Vec::new(), node);
        };
        let uniform = items.iter().all(|item| item.ty() == first.ty());
        let guess = if uniform { first.ty() } else { Type::Value };
        // The opening bracket, which no other inferred place starts and ends with.
        let slot = self.element_slot(node, span.before(), guess);
        (
            items
                .into_iter()
                .map(|item| self.nest(item, slot))
                .collect(),
            node,
        )
    }

    pub fn list_literal(&mut self, items: &[ast::Expression], span: Span) -> Typed {
        let items = items
            .iter()
            .map(|item| storable(self.value(item)))
            .collect();
        let (items, node) = self.literal_items(items, span);
        let list = Typed::plain(ExpressionKind::List(items).of(Type::List), span);
        Typed { node, ..list }
    }

    pub fn map_literal(
        &mut self,
        entries: &[(ast::Expression, ast::Expression)],
        span: Span,
    ) -> Typed {
        let entry = |(key, item): &_| (self.key(key), storable(self.value(item)));
        let (keys, items): (Vec<_>, Vec<_>) = entries.iter().map(entry).unzip();
        let (items, node) = self.literal_items(items, span);
        let values = self.graph.items(node.unwrap_or(UNKNOWABLE));
        keys.iter().for_each(|key| self.note_key(key, values));
        let entries = keys.into_iter().map(|key| key.tree).zip(items).collect();
        let map = Typed::plain(ExpressionKind::Map(entries).of(Type::Map), span);
        Typed { node, ..map }
    }

    /// Reads from `owner`, which is `source` checked; with no index, its last element.
    pub fn read_element(
        &mut self,
        source: &ast::Expression,
        owner: Typed,
        index: Option<Expression>,
        span: Span,
    ) -> Typed {
        let list = self.collection(owner, Type::List, "elements");
        if list.is_broken() {
            return Typed::broken(span);
        }
        let subscript = index.as_ref().map_or(Subscript::Last, Subscript::Index);
        let proof = self.prove(source, &list.tree, subscript);
        let slot = self.element_slot(list.node, span, Type::Value);
        Typed {
            proof,
            ..slot.typed(element_of(list.tree, index), span)
        }
    }

    /// Reads from `owner`, which is `source` checked.
    pub fn read_key(
        &mut self,
        source: &ast::Expression,
        owner: Typed,
        Key {
            tree: key,
            source: key_source,
        }: Key,
        span: Span,
    ) -> Typed {
        let map = self.collection(owner, Type::Map, "keys");
        if map.is_broken() {
            return Typed::broken(span);
        }
        let proof = self.prove(source, &map.tree, Subscript::Key(&key));
        let slot = self.element_slot(map.node, span, Type::Value);
        let (map, key) = (Box::new(map.tree), Box::new(key));
        Typed {
            proof,
            key_source,
            ..slot.typed(ExpressionKind::Key { map, key }, span)
        }
    }

    pub fn byte(&mut self, index: &ast::Expression, source: &ast::Expression, span: Span) -> Typed {
        let index = Box::new(self.operand(index, Type::Number, "a byte's position"));
        let owner = self.value(source);
        if self.report_regrouping(span, source, &owner, &[(Type::Text, Type::Number)]) {
            return Typed::broken(span);
        }
        let bytes = Box::new(self.bytes(owner, "bytes"));
        if !bytes.ty.is_bytes() {
            return Typed::broken(span);
        }
        Typed::plain(ExpressionKind::Byte { index, bytes }.of(Type::Number), span)
    }

    /// As a buffer if it is one, and otherwise as a text.
    pub fn bytes(&mut self, value: Typed, parts: &str) -> Expression {
        match value.ty() == Type::Buffer {
            true => value.tree,
            false => self.convert(value, Type::Text, Destination::Owner(parts)),
        }
    }
}
