//! The words that a program declares, found by a quick pass before parsing, because a function
//! may be called above its definition. They decide only between readings of the same words.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Parser;
use crate::syntax::ast::Name;
use crate::syntax::lexer::Kind;
use crate::syntax::phrases::Position;
use crate::syntax::unqualified;

#[derive(Clone, Debug, Default)]
pub struct OwnNames {
    declared: FxHashMap<Box<str>, Declared>,
    /// Those of each choice, which go wherever its name does.
    options: FxHashMap<Box<str>, Vec<Box<str>>>,
    /// Whether a library supplies functions, whose names only the checker learns.
    pub(super) imports: bool,
    /// Reserved words declared as bare names. That is reported once, and the uses let through.
    pub(super) misused: FxHashSet<Box<str>>,
}

/// A name that is declared in several ways counts as the last of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Declared {
    Variable,
    Function,
    Thing,
    /// Of function. What is declared as one is called as a function is.
    Kind,
}

impl OwnNames {
    fn get(&self, name: &str) -> Option<Declared> {
        self.declared.get(unqualified(name).1).copied()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub(super) fn is_variable(&self, name: &str) -> bool {
        self.get(name) == Some(Declared::Variable)
    }

    pub(super) fn is_function(&self, name: &str) -> bool {
        self.get(name) == Some(Declared::Function)
    }

    pub(super) fn is_thing(&self, name: &str) -> bool {
        self.get(name) >= Some(Declared::Thing)
    }

    /// Adds the names of another file.
    pub fn extend(&mut self, other: &OwnNames) {
        for (name, &declared) in &other.declared {
            self.add(name, declared);
        }
        self.imports |= other.imports;
        self.misused.extend(other.misused.iter().cloned());
    }

    /// Adds the names of a later entry of `vox repl`. A name that it declares in another way is no longer a thing's.
    pub(super) fn replace_with(&mut self, later: &OwnNames) {
        self.extend(later);
        let functions = later
            .declared
            .iter()
            .filter(|it| *it.1 == Declared::Function);
        (self.declared).extend(functions.map(|(name, &declared)| (name.clone(), declared)));
        self.misused.clone_from(&later.misused);
    }

    /// Those among `offers`.
    pub fn only(&self, offers: &[Name]) -> OwnNames {
        let offered = |name: &Name| Some(((*name.text).into(), self.get(&name.text)?));
        let options = offers
            .iter()
            .filter_map(|name| self.options.get(&*name.text));
        let options = options.flatten().map(|it| (it.clone(), Declared::Variable));
        OwnNames {
            declared: options.chain(offers.iter().filter_map(offered)).collect(),
            ..OwnNames::default()
        }
    }

    pub(super) fn add(&mut self, name: &str, declared: Declared) {
        match self.declared.get_mut(name) {
            Some(known) => *known = declared.max(*known),
            None => drop(self.declared.insert(name.into(), declared)),
        }
    }
}

impl Parser<'_> {
    pub(super) fn collect_own_names(&mut self) {
        for index in 0..self.tokens.len() {
            if !self.is_name_at(index) {
                continue;
            }
            let Some(declared) = self.declaration_at(index) else {
                continue;
            };
            self.own_names.add(self.text_at(index), declared);
        }
        // Only now is it known whether the program has a thing called `choice`.
        for index in 0..self.tokens.len() {
            if self.is_choice_at(index) {
                self.collect_choice(index + 3);
            }
        }
    }

    fn collect_choice(&mut self, name: usize) {
        let is_listed =
            |&index: &usize| self.is_name_at(index) || matches!(self.word_at(index), "," | "or");
        let listed = (name + 2..)
            .take_while(is_listed)
            .filter(|&index| self.is_name_at(index));
        let options: Vec<Box<str>> = listed.map(|index| self.text_at(index).into()).collect();
        options
            .iter()
            .for_each(|it| self.own_names.add(it, Declared::Variable));
        self.own_names.add(self.text_at(name), Declared::Thing);
        self.own_names
            .options
            .insert(self.text_at(name).into(), options);
    }

    /// Whether the current token is a reserved word that the program, wrongly, has as a name.
    pub(super) fn at_misused_word(&self) -> bool {
        self.is_misused_word_at(self.at)
    }

    /// Whether the next word would follow a name at the start of a sentence.
    pub(super) fn continues_name(&self) -> bool {
        matches!(self.word_at(self.at + 1), "is" | "'s" | "of" | "with" | ".")
    }

    pub(super) fn is_misused_word_at(&self, index: usize) -> bool {
        let (token, misused) = (self.token_at(index), &self.own_names.misused);
        !misused.is_empty()
            && matches!(token.kind, Kind::Reserved(_))
            && misused.contains(self.source(token.span))
            && !self.is_article_at(index)
    }

    fn is_article_at(&self, index: usize) -> bool {
        let is_noun = self.is_name_at(index + 1)
            || self.type_word_at(index + 1).is_some()
            || matches!(self.word_at(index + 1), "flag" | "variable");
        matches!(self.word_at(index), "a" | "an") && is_noun
    }

    /// What the name at `index` is being declared as, if it is.
    pub(super) fn declaration_at(&self, index: usize) -> Option<Declared> {
        let before = |distance| {
            index
                .checked_sub(distance)
                .map_or("", |it| self.word_at(it))
        };
        let opens_sentence = |distance| {
            index == distance
                || self.token_at(index - distance).starts_line
                || matches!(
                    before(distance + 1),
                    "." | "," | "then" | "otherwise" | "error"
                )
        };
        match before(1) {
            "called" if before(2).eq_ignore_ascii_case("thing") => Some(Declared::Thing),
            "called" if index >= 5 && self.is_kind_at(index - 5) => Some(Declared::Kind),
            "called" if self.own_names.get(before(2)) == Some(Declared::Kind) => {
                Some(Declared::Function)
            }
            "called" if index >= 4 && self.is_c_definition_at(index - 4, "handle") => {
                Some(Declared::Thing)
            }
            "called" if before(2).eq_ignore_ascii_case("function") => Some(Declared::Function),
            "called" | "each" => Some(Declared::Variable),
            word if word.eq_ignore_ascii_case("receive")
                && self.word_at(index + 1) == "from"
                && !self.word_at(index).eq_ignore_ascii_case("datagram") =>
            {
                Some(Declared::Variable)
            }
            "changeable" if before(2) == "each" => Some(Declared::Variable),
            "and" if before(3) == "each" && before(4) == "for" => Some(Declared::Variable),
            "to" if opens_sentence(1) => {
                (!self.is_test_at(index - 1)).then_some(Declared::Function)
            }
            _ if self.is_unpacked_at(index) => Some(Declared::Variable),
            "into" | "for" | "number" | "int" | "float" | "text" | "boolean" | "list" | "map"
            | "buffer" | "timer" => Some(Declared::Variable),
            lead => {
                let articles = usize::from(matches!(lead, "the" | "a" | "an"));
                let declares = match self.word_at(index + 1) {
                    "is" | "equal" if opens_sentence(articles) => true,
                    "to" | "is" => matches!(before(articles + 1), "set" | "create"),
                    _ => false,
                };
                declares.then_some(Declared::Variable)
            }
        }
    }

    /// The first token that tells a phrase from an ordinary sentence with the same opening words.
    pub(super) fn head(&self) -> usize {
        let is_shared = |word| {
            matches!(
                word,
                "set" | "create" | "the" | "a" | "an" | "is" | "are" | "not"
            )
        };
        let mut opening = self.at..self.at + 3;
        opening
            .find(|&index| !is_shared(self.word_at(index)))
            .unwrap_or(self.at + 3)
    }

    /// Directly after an operand on its line, a name can only be a call that starts another action.
    pub(super) fn may_be_own_name(&self, head: usize, position: Position) -> bool {
        let name = self.text_at(head);
        self.is_name_at(head)
            && if self.follows_operand(head, position) {
                self.own_names.is_function(name)
            } else {
                self.own_names.has(name)
            }
    }

    /// Whether the word at `head` and the one after it read well with the first as a name.
    pub(super) fn reads_as_own_name(&self, head: usize, position: Position, is_own: bool) -> bool {
        let name = self.text_at(head);
        match self.word_at(head + 1) {
            "is" | "equal" | "'s" | "-" => is_own,
            "called" => is_own && self.own_names.is_thing(name),
            next @ ("of" | "to" | "on" | "with") => {
                let is_assigned = matches!(self.word, "set" | "create");
                self.may_be_imported_call(head, position)
                    || is_own
                        && (is_assigned || self.stops.has(next) || self.own_names.is_function(name))
            }
            _ => false,
        }
    }

    fn follows_operand(&self, head: usize, position: Position) -> bool {
        matches!(position, Position::Suffix | Position::Condition)
            && head == self.at
            && !self.token().starts_line
    }

    /// A library's names are not known yet, so any word is taken for one where a call can stand and
    /// an argument follows. After `a`, only a thing's member would be one.
    fn may_be_imported_call(&self, head: usize, position: Position) -> bool {
        let has_argument = !self.stops.has(self.word_at(head + 1))
            && (self.word_at(head + 2) != "a" || self.word_at(head + 4) == "'s");
        let can_be_call =
            head == self.at && self.is_name_at(head) && !self.follows_operand(head, position);
        self.own_names.imports && can_be_call && has_argument
    }
}
