//! Types `OWNER's MEMBER`: a field, a member function, a property, or a key held in a variable.

use super::keys::Key;
use crate::check::infer::phrases::{call_of, overload, takes_subject};
use crate::check::infer::{Checker, Mode};
use crate::check::symbols::Origin;
use crate::check::tree::{Expression, ExpressionKind, Type};
use crate::check::typed::Typed;
use crate::check::wording::{code, listed};
use crate::diagnostic::{Diagnostic, Edit};
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast::{Name, Possessive, Quality};
use crate::syntax::phrases::{self, Phrase};
use crate::syntax::{foreign_hints, spelling};

/// The properties that are nodes of the typed tree. The phrase table has those that are routines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Property {
    Length,
    First,
    Last,
    Type,
    Quality(Quality),
}

const PROPERTIES: [(&str, Property); 11] = [
    ("length", Property::Length),
    ("size", Property::Length),
    ("empty", Property::Quality(Quality::Empty)),
    ("first", Property::First),
    ("last", Property::Last),
    ("even", Property::Quality(Quality::Even)),
    ("odd", Property::Quality(Quality::Odd)),
    ("positive", Property::Quality(Quality::Positive)),
    ("negative", Property::Quality(Quality::Negative)),
    ("zero", Property::Quality(Quality::Zero)),
    ("type", Property::Type),
];

impl Property {
    fn called(name: &str) -> Option<Property> {
        let spelled = |(spelling, _): &(&str, _)| spelling.eq_ignore_ascii_case(name);
        PROPERTIES.into_iter().find(spelled).map(|found| found.1)
    }

    /// The property of this name that a type has.
    pub fn of(ty: Type, name: &str) -> Option<Property> {
        let property = Property::called(name)?;
        let suits = match property {
            Property::Type => true,
            _ if ty == Type::Value => true,
            Property::Length | Property::Quality(Quality::Empty) => ty.has_length(),
            Property::First | Property::Last => ty == Type::List,
            Property::Quality(_) => ty.is_numeric(),
        };
        suits.then_some(property)
    }
}

/// The properties of a type: its own, and those of the rows that suit it.
pub fn property_names(ty: Type, suits: impl Fn(&Phrase) -> bool) -> Vec<String> {
    let built_in = PROPERTIES.into_iter().map(|(spelling, _)| spelling);
    let own = built_in.filter(|name| Property::of(ty, name).is_some());
    let mut names: Vec<_> = own.map(String::from).collect();
    for (spelling, row) in phrases::properties() {
        if suits(row) && !names.contains(&spelling) {
            names.push(spelling);
        }
    }
    names
}

impl Checker<'_> {
    pub fn possessive(&mut self, source: &Possessive, span: Span) -> Typed {
        let owner = self.value(&source.owner);
        self.member_of(owner, source, span)
    }

    /// As [`Self::possessive`], with the owner already checked.
    pub fn member_of(&mut self, owner: Typed, source: &Possessive, span: Span) -> Typed {
        let name = &source.member;
        if owner.is_broken() {
            self.check_arguments(&source.arguments);
            return Typed::broken(span);
        }
        if self.conduit(owner.ty()).is_some() {
            return self.conduit_member(owner, source, span);
        }
        if let Some(field) = self.block_field(&owner, name) {
            let block = Box::new(owner.tree);
            return Typed::plain(
                ExpressionKind::BlockField { block, field }.of(Type::Number),
                span,
            );
        }
        if let Type::Thing(id) = owner.ty()
            && (self.thing(id).has(&name.text) || Property::of(owner.ty(), &name.text).is_none())
        {
            return self.thing_member(id, owner, source, span);
        }
        self.guess_thing(&owner, name);
        if let Some(extra) = source.arguments.first() {
            let message = format!(
                "{} is not a function of {}",
                code(&name.text),
                self.words().a(owner.ty())
            );
            let help = "only a thing's functions take arguments after `'s`";
            self.check_arguments(&source.arguments);
            return self.refuse(Diagnostic::error(extra.span, message).help(help));
        }
        if let Some(property) = Property::of(owner.ty(), &name.text) {
            self.require_no_rival_key(&owner, source);
            return self.property(property, owner, source, span);
        }
        let row = source
            .property
            .and_then(|row| overload(row, &[Some(&owner)]));
        if row.is_none()
            && let Some(key) = self.variable_key(&owner, name)
        {
            return self.read_key(&source.owner, owner, key, span);
        }
        match row {
            Some(signature) => {
                self.require_no_rival_key(&owner, source);
                self.inspect(&source.owner);
                self.call_routine(signature, vec![owner], span)
            }
            None => {
                self.unknown_properties.push((owner, name.clone()));
                Typed::broken(name.span)
            }
        }
    }

    /// Reports a property of what may be a map, if a text of the same name could be meant as the key.
    pub fn require_no_rival_key(&mut self, owner: &Typed, source: &Possessive) -> bool {
        let name = &source.member;
        let follows_owner = source.owner.span.start < name.span.start;
        if !matches!(owner.ty(), Type::Map | Type::Value) || !follows_owner {
            return true;
        }
        let rival = self.resolver.visible(name).map(|id| self.binding(id));
        let Some(rival) = rival.filter(|rival| rival.slot.ty.is_bytes()) else {
            return true;
        };
        let (map, word) = (self.words().spelled(owner), spelling(&name.text));
        let property = match &*name.text.to_ascii_lowercase() {
            "size" => format!("`{map}'s length`"),
            "length" => format!("`{map}'s size`"),
            "keys" | "values" => format!("`the {word} of {map}`"),
            "first" | "last" => format!("`the {word} element of {map}`"),
            "empty" | "even" | "odd" | "positive" | "negative" | "zero" => {
                format!("`{map} is {word}`")
            }
            _ => format!("`{map}'s {word}`, after renaming the variable"),
        };
        let diagnostic =
            Diagnostic::error(name.span, format!("`{word}` could be a key or a property"))
                .related(rival.name.span, "this could hold the key")
                .help(format!(
                    "for the key, write `{map}'s {{{word}}}`; for the property, {property}"
                ));
        self.report(diagnostic);
        false
    }

    /// Whether `name`, with its row of the phrase table, is a member or a property of this type.
    pub fn has_member(&self, ty: Type, name: &str, row: Option<&Phrase>) -> bool {
        matches!(ty, Type::Thing(id) if self.thing(id).has(name))
            || Property::of(ty, name).is_some()
            || row.is_some_and(|row| takes_subject(row, ty))
    }

    /// The help for `the size of items`, with its edit if nothing else can be meant.
    pub fn property_as_call(
        &self,
        name: &Name,
        owner: &Typed,
        call: Span,
    ) -> Option<(String, Option<Edit>)> {
        let (word, spelled) = (&*name.text, self.words().spelled(owner));
        let row =
            phrases::properties().find_map(|(spelling, row)| (spelling == word).then_some(row));
        if owner.ty() == Type::Text && row.is_some_and(|row| takes_subject(row, Type::File)) {
            let mut help = format!(
                "for a file's, open it and ask the handle: `open a file for reading called source at {spelled}`, then `source's {word}`"
            );
            if Property::called(word) == Some(Property::Length) {
                help += &format!("; the text's own length is `{spelled}'s length`");
            }
            return Some((help, None));
        }
        let text = format!("{spelled}'s {}", spelling(word));
        let help = format!("write `{text}`");
        if !owner.is_broken() && self.has_member(owner.ty(), word, row) {
            // After anything longer, the `'s` might take only its last part.
            let is_whole = spelled.starts_with(['{', '[']) && spelled.ends_with(['}', ']'])
                || matches!(owner.tree.kind, ExpressionKind::Read(_));
            let is_certain = is_whole && !text.contains("...");
            return Some((help, is_certain.then_some(Edit { span: call, text })));
        }
        let may_have_it = owner.is_broken() || owner.ty() == Type::Value;
        let is_known =
            Property::called(word).is_some() || self.resolver.member_owner(word).is_some();
        (may_have_it && is_known).then_some((help, None))
    }

    /// `MAP's NAME` takes its key from the variable.
    pub fn variable_key(&mut self, owner: &Typed, name: &Name) -> Option<Key> {
        if !matches!(owner.ty(), Type::Map | Type::Value) {
            return None;
        }
        let id = self.resolver.visible(name)?;
        let key = self.read(id, name.span);
        Some(self.as_key(key))
    }

    fn property(
        &mut self,
        property: Property,
        owner: Typed,
        source: &Possessive,
        span: Span,
    ) -> Typed {
        if !matches!(property, Property::First | Property::Last) {
            self.inspect(&source.owner);
        }
        match property {
            Property::Length if owner.ty() == Type::Value => {
                Typed::plain(call_of(routine!("length of value"), vec![owner.tree]), span)
            }
            Property::Length => Typed::plain(owner.tree.length(), span),
            Property::First => {
                self.read_element(&source.owner, owner, Some(Expression::number(1)), span)
            }
            Property::Last => self.read_element(&source.owner, owner, None, span),
            Property::Quality(quality) => self.test(owner, quality, span),
            Property::Type => Typed::plain(self.type_name(owner, source), span),
        }
    }

    fn type_name(&self, owner: Typed, source: &Possessive) -> Expression {
        let origin = self
            .resolver
            .named_by(&source.owner)
            .map(|id| self.binding(id).origin);
        let dynamic = owner.is_inferred() && origin != Some(Origin::Assignment);
        let mut noun = match owner.ty() {
            Type::Value => return call_of(routine!("type name"), vec![owner.tree]),
            Type::Thing(id) => {
                return Expression::text(format!("{} (static)", self.thing(id).name.text));
            }
            _ if origin == Some(Origin::FractionalNumber) => self.words().noun(Type::Number),
            ty => self.words().noun(ty),
        };
        noun[..1].make_ascii_uppercase();
        Expression::text(format!(
            "{noun} ({})",
            if dynamic { "dynamic" } else { "static" }
        ))
    }

    /// If a list is never filled, a field that is read from its element says what it would hold.
    pub fn guess_thing(&mut self, owner: &Typed, field: &Name) {
        if let (Type::Value, Some(node), Mode::Program) = (owner.ty(), owner.node, self.mode)
            && let Some(id) = self.resolver.member_owner(&field.text)
        {
            self.graph.guess(node, Type::Thing(id));
        }
    }

    pub fn no_such_property(&self, owner: &Typed, name: &Name) -> Diagnostic {
        let known = property_names(owner.ty(), |row| overload(row, &[Some(owner)]).is_some());
        let help = match self
            .resolver
            .symbols
            .nearest(&name.text, known.iter().map(String::as_str))
        {
            Some(meant) => format!("did you mean `{meant}`?"),
            None if matches!(owner.ty(), Type::Map | Type::Value) => {
                format!(
                    "a key goes in double quotes: `{}'s \"{}\"`",
                    self.words().spelled(owner),
                    name.text
                )
            }
            None if owner.ty() == Type::List
                && self.resolver.member_owner(&name.text).is_some() =>
            {
                format!(
                    "to read an element's field, brace the element: `{{element 1 of {}}}'s {}`",
                    self.words().spelled(owner),
                    name.text
                )
            }
            None if &*name.text == "exists" => {
                "ask of the path: `\"notes.txt\" is available`".into()
            }
            None => match foreign_hints::property(&name.text).filter(|_| owner.ty().has_length()) {
                Some(advice) => advice.into(),
                None => format!(
                    "it has {}",
                    listed(known.iter().map(|name| format!("`{name}`")), "and")
                ),
            },
        };
        let message = format!(
            "{} has no property `{}`",
            self.words().a(owner.ty()),
            name.text
        );
        let diagnostic =
            Diagnostic::error(name.span, message).related(owner.span, self.words().this_is(owner));
        diagnostic.help(help)
    }
}
