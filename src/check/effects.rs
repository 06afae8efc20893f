//! What the checker must know about a support routine beyond its signature.
//!
//! A routine with no row adds no element to its arguments, and a collection that it returns is new
//! and may hold anything. One that stores into a list or map **must** have a row, or generated
//! code would trust an element type that no longer holds.

use super::checker::Checker;
use super::conversions::storable;
use super::elements::{Node, UNKNOWABLE};
use super::tree::Type;
use super::typed::Typed;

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
    /// Its first argument is written out as it is, so a `value` will not do.
    WritesBytes,
    /// Its result is a file for a descriptor that was already open.
    AdoptsDescriptor,
    Closes,
    /// It is the overload for when this argument's type is known only at run time.
    DispatchesOn(usize),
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
        "write text" => Effect::WritesBytes,
        "open descriptor for reading"
        | "open descriptor for writing"
        | "open descriptor for both" => Effect::AdoptsDescriptor,
        "close file" => Effect::Closes,
        "absolute value" | "value contains" => Effect::DispatchesOn(0),
        "position in value" | "last position in value" => Effect::DispatchesOn(1),
        _ => return None,
    })
}

impl Checker<'_> {
    /// Records a call's effect on element types, and gives the node of its result.
    pub fn apply_effect(
        &mut self,
        effect: Option<Effect>,
        arguments: &[Typed],
        result: Type,
    ) -> Option<Node> {
        let node_of = |index: usize| arguments[index].node.unwrap_or(UNKNOWABLE);
        match effect {
            Some(Effect::Gives(ty)) => {
                let node = self.graph.node();
                let items = self.graph.items(node);
                self.graph.add(items, ty);
                return Some(node);
            }
            Some(Effect::GivesElementsOf(index)) => {
                let node = self.graph.node();
                self.copy_elements(node_of(index), node);
                return Some(node);
            }
            Some(Effect::Stores { item, collection }) => {
                let items = self.graph.items(node_of(collection));
                self.note_element(&storable(arguments[item].clone()), items);
            }
            Some(
                Effect::WritesBytes
                | Effect::AdoptsDescriptor
                | Effect::Closes
                | Effect::DispatchesOn(_),
            )
            | None => {}
        }
        result.may_hold_collection().then_some(UNKNOWABLE)
    }
}
