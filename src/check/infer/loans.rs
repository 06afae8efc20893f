//! What is given to a changeable parameter, and the loops whose variable is changeable.
//!
//! Either changes a place, so what it is given must be one, and of exactly its type.

use super::Checker;
use crate::check::paths::{Path, is_nested};
use crate::check::resolve::LoopVariable;
use crate::check::symbols::Origin;
use crate::check::tree::{Expression, ExpressionKind, StatementKind, Type};
use crate::check::typed::{Slot, Typed};
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{self, Name, Sequence};
use crate::syntax::spelling;

impl Checker<'_> {
    pub fn refuse_untyped(&mut self, parameter: &Name) -> Slot {
        let name = spelling(&parameter.text);
        let message = format!("`{name}` is changeable, so it needs a type");
        let help = format!("name one, as in `a changeable number called {name}`");
        self.refuse(Diagnostic::error(parameter.span, message).help(help))
            .slot()
    }

    /// Notes that `source`, just checked, may be changed, so that nothing is proven from its first value.
    pub fn note_loan(&mut self, source: &ast::Expression) {
        self.note_change(source);
        if let Some(id) = self.resolver.named_by(source) {
            let usage = self.usage(id);
            usage.writes += 1;
            usage.proof = None;
        }
    }

    /// The argument of a changeable parameter.
    pub fn lend(&mut self, value: Typed, slot: Slot, parameter: &Name) -> Expression {
        if value.is_broken() || slot.is_broken() {
            return value.tree;
        }
        if let Some(node) = value.node {
            if value.is_inferred() {
                self.graph.add(node, slot.ty);
            }
            slot.node.inspect(|&other| self.graph.share(node, other));
        }
        // The element of a mixed collection is looked at as it is lent.
        let is_checked_later =
            value.ty() == Type::Value && slot.ty.has_tag() && is_nested(&value.tree);
        let diagnostic = if !is_place(&value.tree) {
            self.nothing_to_change(&value, slot.ty, parameter)
        } else if value.ty() != slot.ty && !is_checked_later {
            self.unlike_parameter(&value, slot.ty, parameter)
        } else {
            return loan(value.tree.converted(slot.ty));
        };
        self.refuse(diagnostic.related(parameter.span, "the parameter is declared here"))
            .tree
    }

    fn nothing_to_change(&self, value: &Typed, ty: Type, parameter: &Name) -> Diagnostic {
        let (name, wanted) = (spelling(&parameter.text), self.words().a(ty));
        let message =
            format!("`{name}` is changeable, so it takes a variable, a field, an element or a key");
        let written = self.words().quoted(value.span);
        Diagnostic::error(value.span, message)
            .label("a change to this would be lost")
            .help(format!(
                "give it a name first: `{wanted} called {name} is {written}.`"
            ))
    }

    fn unlike_parameter(&self, value: &Typed, ty: Type, parameter: &Name) -> Diagnostic {
        let (wanted, found) = (self.words().a(ty), self.words().described(value));
        let message = format!("{} must be {wanted}, not {found}", code(&parameter.text));
        Diagnostic::error(value.span, message)
            .label(self.words().this_is(value))
            .help(format!(
                "what is changeable is never converted, so pass something that is declared as {wanted}"
            ))
    }

    /// `For each changeable NAME in LIST`.
    pub fn for_each_changeable(&mut self, source: &ast::ForEach) -> StatementKind {
        let name = self.resolver.loop_name(&source.variable);
        let list = self.changeable_list(&source.sequence, &name);
        let slot = match list.is_broken() {
            true => Slot::BROKEN,
            false => self.element_slot(list.node, name.span, Type::Value),
        };
        let earlier = self.resolver.set_aside(&name);
        let id = self.resolver.introduce(&name, slot, Origin::ChangeableLoop);
        self.usage(id).writes += 2;
        let (variable, counts_a_range) = (self.binding(id).variable, false);
        let body = self.loop_body(Some(LoopVariable { id, counts_a_range }), &source.body);
        self.resolver.restore(earlier);
        StatementKind::Each {
            variable,
            collection: loan(list.tree),
            body,
        }
    }

    fn changeable_list(&mut self, sequence: &Sequence, name: &Name) -> Typed {
        let message = format!(
            "{} is changeable, so the loop takes a list in a variable, a field, an element or a key",
            code(&name.text)
        );
        let source = match sequence {
            Sequence::Collection(source) => source,
            _ => {
                let help = "a range's numbers lie nowhere, so leave out `changeable`";
                return self.refuse(Diagnostic::error(name.span, message).help(help));
            }
        };
        let value = self.value(source);
        self.note_change(source);
        let is_list = value.ty() == Type::List || value.is_dynamic();
        if value.is_broken() || is_list && is_place(&value.tree) {
            return self.collection(value, Type::List, "elements");
        }
        let of_map = matches!(&source.kind, ast::ExpressionKind::Possessive(it) if &*it.member.text == "values");
        let help = match value.ty() {
            _ if of_map || value.ty() == Type::Map => {
                "for a map, loop over its keys and change `MAP's key`"
            }
            Type::Buffer => "for a buffer, loop over the positions and set `byte index of BUFFER`",
            Type::List => "a change to this list would be lost, so give it a name first",
            _ => "leave out `changeable`",
        };
        self.refuse(Diagnostic::error(value.span, message).help(help))
    }
}

fn is_place(value: &Expression) -> bool {
    !matches!(value.kind, ExpressionKind::Convert(_)) && Path::of(value).is_some()
}

fn loan(place: Expression) -> Expression {
    let (ty, span) = (place.ty, place.span);
    ExpressionKind::Lend(Box::new(place)).of(ty).at(span)
}
