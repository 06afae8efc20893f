//! The functions and things of a session. A later one of the same name replaces an earlier.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};
use crate::syntax::ast::{Item, Name, Thing, Type, TypeKind};

#[derive(Clone)]
pub struct Definition {
    pub item: Rc<Item>,
    /// All its text, if it was entered. One from a file that is seen stays as it is.
    pub text: Option<Span>,
    /// The error that keeps it out of use, until some later entry mends that.
    pub waiting: Option<Diagnostic>,
    /// Whether it has ever been in use.
    pub has_served: bool,
}

impl Definition {
    /// `None` for anything but a function or a thing.
    pub fn new(item: &Item, text: Option<Span>) -> Option<Definition> {
        matches!(item, Item::Function(_) | Item::Thing(_)).then(|| Definition {
            item: Rc::new(item.clone()),
            text,
            waiting: None,
            has_served: false,
        })
    }

    /// Its name, and for a member, that of its thing.
    fn names(&self) -> (Option<&str>, &Name) {
        match &*self.item {
            Item::Function(it) => (it.owner.as_ref().map(|owner| &*owner.text), &it.name),
            Item::Thing(it) => (None, &it.name),
            Item::Statement(_) | Item::Library(_) | Item::Import(_) => {
                unreachable!("`new` takes only functions and things")
            }
        }
    }

    pub fn name(&self) -> &Name {
        self.names().1
    }

    /// Whether it was entered, and is called so or is a member of a thing that is.
    pub fn goes_with(&self, wanted: &str) -> bool {
        let (owner, name) = self.names();
        self.text.is_some() && owner.unwrap_or(&name.text) == wanted
    }

    pub fn is_replaced_by(&self, other: &Definition) -> bool {
        let ((owner, name), (other_owner, other_name)) = (self.names(), other.names());
        self.text.and(other.text).is_some() && owner == other_owner && name.text == other_name.text
    }

    /// Whether both are things, and say the same. The values of the first then stay valid.
    pub fn is_repeated_by(&self, other: &Definition, sources: &Sources) -> bool {
        let words = |it: &Definition| {
            let span = it.thing()?.name.span.to(it.text?.after());
            let words = sources.file(span)?.slice(span).split_inclusive('"');
            let outside = |(index, piece): (usize, &str)| match index % 2 {
                0 => piece.split_whitespace().collect::<Vec<_>>().join(" "),
                _ => piece.to_owned(),
            };
            Some(words.enumerate().map(outside).collect::<Vec<_>>())
        };
        words(self).is_some_and(|own| Some(own) == words(other))
    }

    pub fn thing(&self) -> Option<&Thing> {
        match &*self.item {
            Item::Thing(thing) => Some(thing),
            _ => None,
        }
    }

    pub fn holds(&self, error: &Diagnostic) -> bool {
        self.text.is_some_and(|it| it.covers(error.primary.span))
    }
}

/// The things among them, each after those that its fields name.
pub fn things_in_order<'a>(definitions: &[&'a Definition]) -> Vec<&'a Definition> {
    fn named<'t>(ty: &'t Type, names: &mut Vec<&'t str>) {
        match &ty.kind {
            TypeKind::Named(name) => names.push(name),
            TypeKind::Tuple(parts) => parts.iter().for_each(|part| named(part, names)),
            TypeKind::Channel(item) => named(item, names),
            _ => {}
        }
    }
    let things = definitions.iter().filter(|it| it.thing().is_some());
    let (entered, mut ordered): (Vec<&Definition>, Vec<_>) =
        things.partition(|it| it.text.is_some());
    let places: FxHashMap<_, _> = (entered.iter().map(|it| &*it.name().text).zip(0..)).collect();
    let mut is_met = vec![false; entered.len()];
    // Each is pushed twice: to be met, and then to be put after what it names.
    let mut pending: Vec<(usize, bool)> = (0..entered.len()).rev().map(|it| (it, false)).collect();
    while let Some((index, is_ready)) = pending.pop() {
        if is_ready {
            ordered.push(entered[index]);
        } else if !std::mem::replace(&mut is_met[index], true) {
            let mut names = Vec::new();
            let fields = entered[index].thing().into_iter().flat_map(|it| &it.fields);
            fields.for_each(|field| named(&field.ty, &mut names));
            pending.push((index, true));
            pending.extend(
                names
                    .iter()
                    .filter_map(|it| Some((*places.get(it)?, false))),
            );
        }
    }
    ordered
}
