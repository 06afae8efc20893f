//! What the checker must know about a support routine beyond its signature.
//!
//! A routine with no row adds no element to its arguments, and a collection that it returns is new
//! and may hold anything. One that stores into a list or map **must** have a row, or generated
//! code would trust an element type that no longer holds.

use crate::check::elements::{Node, UNKNOWABLE};
use crate::check::infer::Checker;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::typed::{Trust, Typed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// Arguments are counted from 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Its result is a collection of this type alone.
    Gives(Type),
    /// Its result is a collection of elements copied from this argument.
    GivesElementsOf(usize),
    /// It puts a copy of one argument in another.
    Stores {
        item: usize,
        collection: usize,
    },
    /// It looks for one argument among the elements of another.
    Seeks {
        item: usize,
        collection: usize,
    },
    /// Its result is one of this argument's elements, chosen by their order.
    PicksFrom(usize),
    /// Its first argument is written out as it is, so a `value` will not do.
    WritesBytes,
    /// Its result is a file for a descriptor that was already open.
    AdoptsDescriptor,
    Closes,
    /// It is the overload for when this argument's type is known only at run time.
    DispatchesOn(usize),
    /// It is the overload for when only run time can tell whether a float takes part.
    DispatchesOnAmounts,
}

pub fn of(routine: &str) -> Option<Effect> {
    Some(match routine {
        "directory entries" => Effect::Gives(Type::Text),
        "all arguments" | "raw arguments" | "map keys" => Effect::Gives(Type::Text),
        "split text" | "lines of text" | "words of text" | "characters of text" => {
            Effect::Gives(Type::Text)
        }
        "split buffer" | "lines of buffer" | "words of buffer" | "characters of buffer" => {
            Effect::Gives(Type::Text)
        }
        "ready files" | "ready files within" => Effect::Gives(Type::Number),
        "map values" | "sorted list" | "reversed list" => Effect::GivesElementsOf(0),
        "end of list" => Effect::GivesElementsOf(1),
        "slice of list" => Effect::GivesElementsOf(2),
        "insert element" => Effect::Stores {
            item: 0,
            collection: 1,
        },
        "list contains" => Effect::Seeks {
            item: 1,
            collection: 0,
        },
        "position in list" | "last position in list" => Effect::Seeks {
            item: 0,
            collection: 1,
        },
        "extreme element" => Effect::PicksFrom(1),
        "write text" => Effect::WritesBytes,
        "open descriptor for reading"
        | "open descriptor for writing"
        | "open descriptor for both" => Effect::AdoptsDescriptor,
        "close file" => Effect::Closes,
        "absolute value" | "value contains" => Effect::DispatchesOn(0),
        "position in value" | "last position in value" => Effect::DispatchesOn(1),
        "least value" | "greatest value" | "value power" => Effect::DispatchesOnAmounts,
        "floor of value" | "ceiling of value" | "rounded value" => Effect::DispatchesOn(0),
        _ => return None,
    })
}

/// The argument that a routine is called only in order to change.
pub fn changed_argument(routine: &str) -> Option<usize> {
    Some(match routine {
        "clear buffer" | "clear list" | "clear map" | "resize buffer" => 0,
        "sort list" | "sort list by" | "reverse list" | "reverse buffer" => 0,
        "remove last element" | "extend with byte" | "extend with number" => 0,
        "insert element" | "remove element" | "remove key" => 1,
        "remove last elements" | "remove last bytes" => 1,
        "remove elements" | "remove bytes" => 2,
        "pack number" => 3,
        _ => return None,
    })
}

impl Effect {
    /// The argument that is an element, and so may be a thing.
    pub fn item(self) -> Option<usize> {
        match self {
            Effect::Stores { item, .. } | Effect::Seeks { item, .. } => Some(item),
            _ => None,
        }
    }
}

impl Checker<'_> {
    /// Makes an argument that is an element into a `Value`, and records what that means.
    pub fn pass_item(&mut self, effect: Effect, arguments: &mut [Typed]) {
        let (Effect::Stores { item, collection } | Effect::Seeks { item, collection }) = effect
        else {
            return;
        };
        let (value, node) = (arguments[item].clone(), arguments[collection].node);
        let span = value.span.to(arguments[collection].span);
        let tree = match (effect, value.ty()) {
            (Effect::Stores { .. }, _) => self.insert(value, node, span),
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
        effect: Option<Effect>,
        sources: &[Option<Node>],
        span: Span,
    ) -> Typed {
        let node = match effect {
            Some(Effect::Gives(ty)) => {
                let node = self.graph.node();
                let items = self.graph.items(node);
                self.graph.add(items, ty);
                Some(node)
            }
            Some(Effect::GivesElementsOf(index)) => {
                let node = self.graph.node();
                self.copy_elements(sources[index].unwrap_or(UNKNOWABLE), node);
                Some(node)
            }
            Some(Effect::PicksFrom(index)) => return self.picked(call, sources[index], span),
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

    fn picked(&mut self, mut call: Expression, collection: Option<Node>, span: Span) -> Typed {
        let slot = self.element_slot(collection, span, Type::Value);
        if let Type::Thing(_) = slot.ty {
            let message = format!("{} has no order to compare it by", self.words().a(slot.ty));
            let help = "collect the field that matters in a list of its own";
            return self.refuse(Diagnostic::error(span, message).help(help));
        }
        // An empty list gives the number 0, which would be cast to the text "0".
        if let (Type::Text, ExpressionKind::Routine { name, .. }) = (slot.ty, &mut call.kind) {
            *name = "extreme or nothing";
        }
        slot.typed(call.converted(slot.ty).kind, span)
    }
}
