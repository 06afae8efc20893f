//! What a call to a support routine means for the types of elements, by the routine's contract.

use crate::abi::Typing;
use crate::check::elements::{Node, UNKNOWABLE};
use crate::check::infer::Checker;
use crate::check::tree::{Expression, Type};
use crate::check::typed::{Trust, Typed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// The types that an amount may have, unless its one type is stated.
pub fn amount_node(amount: &Typed) -> Option<Node> {
    let inferred = amount.node.filter(|_| amount.is_inferred());
    amount.is_dynamic().then(|| inferred.unwrap_or(UNKNOWABLE))
}

impl Checker<'_> {
    /// Makes an argument that is an element into a `Value`, and records what that means.
    pub fn pass_item(&mut self, typing: Typing, arguments: &mut [Typed]) {
        if let Typing::Fills(index) = typing
            && let Some(node) = arguments[index].node
        {
            self.graph.share(node, UNKNOWABLE);
        }
        if let Typing::FillsWithNumbers(index) = typing
            && let Some(node) = arguments[index].node
        {
            let items = self.graph.items(node);
            self.graph.add(items, Type::Number);
        }
        let (Typing::Stores { item, collection } | Typing::Seeks { item, collection }) = typing
        else {
            return;
        };
        let (value, node) = (arguments[item].clone(), arguments[collection].node);
        let span = value.span.to(arguments[collection].span);
        let tree = match (typing, value.ty()) {
            (Typing::Stores { .. }, _) => self.insert(value, node, span),
            (_, ty @ Type::Thing(_)) => {
                let slot = self.element_slot(node, span, ty);
                self.graph.guess(slot.node.unwrap_or(UNKNOWABLE), ty);
                if slot.ty != ty {
                    let message = format!("this list never holds {}", self.words().a(ty));
                    let help = format!("look for {} instead", self.words().a(slot.ty));
                    self.report(Diagnostic::error(arguments[collection].span, message).help(help));
                }
                value.tree
            }
            _ => return,
        };
        arguments[item] = Typed::plain(tree.converted(Type::Value), span);
    }

    /// Gives a call's result what is known of its type and its elements.
    pub fn result_of(
        &mut self,
        call: Expression,
        typing: Option<Typing>,
        sources: &[Option<Node>],
        span: Span,
    ) -> Typed {
        let node = match typing {
            Some(Typing::Gives(ty)) => {
                let node = self.graph.node();
                let items = self.graph.items(node);
                self.graph.add(items, ty);
                Some(node)
            }
            Some(Typing::GivesElementsOf(index)) => {
                let node = self.graph.node();
                self.copy_elements(sources[index].unwrap_or(UNKNOWABLE), node);
                Some(node)
            }
            Some(Typing::GivesKeysOf(index)) => {
                Some(self.graph.listed_keys(sources[index].unwrap_or(UNKNOWABLE)))
            }
            Some(Typing::DispatchesOnAmounts) => {
                let mut amounts = sources.iter().flatten().copied();
                let one = amounts.next().unwrap_or(UNKNOWABLE);
                Some(self.graph.arithmetic([one, amounts.next().unwrap_or(one)]))
            }
            Some(Typing::PicksFrom(index)) => return self.picked(call, sources[index], span),
            _ => call.ty.may_hold_collection().then_some(UNKNOWABLE),
        };
        let trust = if call.ty == Type::Value {
            Trust::Inferred
        } else {
            Trust::Stated
        };
        Typed {
            trust,
            node,
            ..Typed::plain(call, span)
        }
    }

    fn picked(&mut self, call: Expression, collection: Option<Node>, span: Span) -> Typed {
        let slot = self.element_slot(collection, span, Type::Value);
        if let Type::Thing(_) = slot.ty {
            let message = format!("{} has no order to compare it by", self.words().a(slot.ty));
            let help = "collect the field that matters in a list of its own";
            return self.refuse(Diagnostic::error(span, message).help(help));
        }
        slot.typed(call.converted(slot.ty).kind, span)
    }
}
