//! Matches the rows of the phrase table against the tokens.
//!
//! Every row that starts with the current word is tried, along every path through its choices, and
//! the longest match wins. The paths share their slots: each is parsed once for a given place and
//! set of stops. If nothing matches, either the words were never a phrase, and the caller reads them
//! in the ordinary way, or they plainly were, and the path that got furthest says what is missing.
//!
//! In `Remove the directory sorted`, the path may be `directory sorted` or the variable `sorted`. So a
//! sentence in which some phrase ended on one of the program's variables is searched a second time
//! with no phrase allowed to, and a different row that then reads as far wins.

use std::mem::replace;

use smallvec::SmallVec;

use super::advice::COMPARISONS;
use super::loops::Expansion;
use super::{Failure, Parsed, Parser, Stops};
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;
use crate::syntax::phrases::{Element, Literal, Position, Row, Slot, rows_starting};

/// What is left of a pattern: the rest of this sequence, then the rest of those around it.
#[derive(Clone, Copy)]
struct Rest<'r> {
    elements: &'static [Element],
    outer: Option<&'r Rest<'r>>,
}

impl Rest<'_> {
    /// The stops among the words that can come next, and whether the pattern can end here instead.
    fn following(self) -> (Stops, bool) {
        let Some((first, elements)) = self.elements.split_first() else {
            return self
                .outer
                .map_or((Stops::NONE, true), |outer| outer.following());
        };
        let after = Rest { elements, ..self };
        match first {
            Element::Word { canonical, .. } => (Stops::word(canonical), false),
            Element::Slot(_) | Element::Name(_) => (Stops::NONE, false),
            Element::Fixed(..) => after.following(),
            Element::Choice(choices) => (choices.iter())
                .map(|elements| {
                    Rest {
                        elements,
                        outer: Some(&after),
                    }
                    .following()
                })
                .fold((Stops::NONE, false), |all, one| {
                    (all.0 | one.0, all.1 || one.1)
                }),
        }
    }
}

#[derive(Clone, Copy)]
enum Capture {
    /// An index into [`Search::slots`].
    Slot(&'static Slot, usize),
    /// The token that holds the name.
    Name(Option<usize>, usize),
    Fixed(usize, Literal),
    Not,
}

type Captures = SmallVec<[Capture; 6]>;

struct ParsedSlot {
    key: (usize, Stops, bool),
    end: usize,
    value: Parsed<Expression>,
    expansions: Vec<Expansion>,
}

struct Match {
    row: &'static Row,
    end: usize,
    captures: Captures,
}

/// Why paths stopped at the furthest token that any reached.
struct Miss {
    at: usize,
    row: &'static Row,
    wanted: SmallVec<[&'static Element; 4]>,
    /// From inside a slot.
    failure: Option<Failure>,
}

struct Search {
    position: Position,
    row: &'static Row,
    path: Captures,
    slots: Vec<ParsedSlot>,
    best: Option<Match>,
    miss: Miss,
}

impl Search {
    fn supersedes(&self, earlier: &Search) -> bool {
        match (&self.best, &earlier.best) {
            (Some(new), Some(old)) => new.end >= old.end && !std::ptr::eq(new.row, old.row),
            (new, _) => new.is_some(),
        }
    }

    fn missed(&mut self, at: usize, wanted: &'static Element, failure: Option<Failure>) {
        if at > self.miss.at {
            self.miss = Miss {
                at,
                row: self.row,
                wanted: SmallVec::new(),
                failure: None,
            };
        }
        if at == self.miss.at {
            self.miss.wanted.push(wanted);
            self.miss.failure = self.miss.failure.take().or(failure);
        }
    }
}

impl Parser<'_> {
    pub(super) fn starts_phrase_at(&self, index: usize) -> bool {
        let starts = |position| rows_starting(position, self.word_at(index)).is_some();
        starts(Position::Sentence) || starts(Position::Value)
    }

    pub(super) fn phrase(&mut self, position: Position) -> Parsed<Option<Box<PhraseUse>>> {
        Ok(self.phrase_and_polarity(position)?.map(|found| found.0))
    }

    /// The phrase that starts here, and whether it was written with `not`.
    pub(super) fn phrase_and_polarity(
        &mut self,
        position: Position,
    ) -> Parsed<Option<(Box<PhraseUse>, bool)>> {
        let first = match self.word {
            "" => return Ok(None),
            "the" => self.word_at(self.at + 1),
            "are" => "is",
            word => word,
        };
        match rows_starting(position, first) {
            Some(rows) => self.search(position, rows),
            None => Ok(None),
        }
    }

    #[inline(never)]
    fn search(
        &mut self,
        position: Position,
        rows: impl Iterator<Item = &'static Row> + Clone,
    ) -> Parsed<Option<(Box<PhraseUse>, bool)>> {
        let start = self.at;
        let head = self.head();
        let is_own = self.may_be_own_name(head, position);
        let yields = self.reads_as_own_name(head, position, is_own);
        let rows = rows.filter(|row| !yields || row.phrase.claims_its_words);
        if position == Position::Sentence {
            self.took_variable_for_word = false;
        }
        let Some(mut search) = self.try_rows(position, rows.clone(), start) else {
            return Ok(None);
        };
        if position == Position::Sentence && self.took_variable_for_word {
            self.variables_win = true;
            let again = self.try_rows(position, rows, start);
            self.variables_win = false;
            search = again.filter(|it| it.supersedes(&search)).unwrap_or(search);
        }

        let is_enough =
            |found: &Match| !is_own || found.end > head + 1 || found.row.phrase.claims_its_words;
        if let Some(found) = search.best.take().filter(is_enough) {
            return self.build(found, search.slots, start).map(Some);
        }
        if !is_own && self.is_plainly_a_phrase(position, start, head, search.miss.at) {
            return Err(self.explain(search.miss));
        }
        self.go_to(start);
        Ok(None)
    }

    fn try_rows(
        &mut self,
        position: Position,
        rows: impl Iterator<Item = &'static Row>,
        start: usize,
    ) -> Option<Search> {
        let mut rows = rows.peekable();
        let row = *rows.peek()?;
        let miss = Miss {
            at: start,
            row,
            wanted: SmallVec::new(),
            failure: None,
        };
        let mut search = Search {
            position,
            row,
            path: Captures::new(),
            slots: Vec::new(),
            best: None,
            miss,
        };
        for row in rows {
            search.row = row;
            self.follow(
                &mut search,
                Rest {
                    elements: row.elements(),
                    outer: None,
                },
                start,
            );
        }
        Some(search)
    }

    /// Whether a match that ends before token `end` must give way to the variable that it ends on.
    fn gives_way(&mut self, search: &Search, end: usize) -> bool {
        let is_captured = search.path.iter().any(|capture| match *capture {
            Capture::Slot(_, index) => search.slots[index].end == end,
            Capture::Name(_, at) => at + 1 == end,
            Capture::Fixed(..) | Capture::Not => false,
        });
        let ends_on_variable = !is_captured
            && self.is_name_at(end - 1)
            && self.own_names.is_variable(self.text_at(end - 1));
        self.took_variable_for_word |= ends_on_variable;
        ends_on_variable && self.variables_win
    }

    /// Whether a failed match that reached token `reached` can have been meant as nothing else.
    fn is_plainly_a_phrase(
        &self,
        position: Position,
        start: usize,
        head: usize,
        reached: usize,
    ) -> bool {
        let is_reserved = head == start && !self.is_name_at(head);
        match position {
            Position::Sentence
                if is_reserved && !matches!(self.word_at(start), "copy" | "parse") =>
            {
                true
            }
            // `the file "notes"` is no attempt at `the file size of`.
            Position::Value if !self.is_name_at(head) && self.word_at(head) != "file" => {
                reached > head
            }
            _ => reached > head + 1,
        }
    }

    /// Tries every way to match `rest` from the token at `at`.
    fn follow(&mut self, search: &mut Search, rest: Rest<'_>, at: usize) {
        let Some((element, elements)) = rest.elements.split_first() else {
            match rest.outer {
                Some(outer) => self.follow(search, *outer, at),
                None if search.best.as_ref().is_some_and(|best| best.end >= at) => {}
                None if self.gives_way(search, at) => {}
                None => {
                    search.best = Some(Match {
                        row: search.row,
                        end: at,
                        captures: search.path.clone(),
                    })
                }
            }
            return;
        };
        let rest = Rest { elements, ..rest };
        let (capture, next) = match element {
            Element::Choice(choices) => {
                for elements in choices {
                    self.follow(
                        search,
                        Rest {
                            elements,
                            outer: Some(&rest),
                        },
                        at,
                    );
                }
                return;
            }
            Element::Word { canonical, .. } if self.spells(at, canonical) => {
                ((*canonical == "not").then_some(Capture::Not), at + 1)
            }
            Element::Name(index) if self.could_be_name(at) => {
                (Some(Capture::Name(*index, at)), at + 1)
            }
            Element::Fixed(index, literal) => (Some(Capture::Fixed(*index, *literal)), at),
            Element::Slot(slot) if self.starts_operand_at(at) || self.word_at(at) == "each" => {
                let index = self.slot(search, slot, rest, at);
                let ParsedSlot { end, value, .. } = &search.slots[index];
                if let Err(failure) = value {
                    return search.missed(*end.max(&(at + 1)), element, Some(failure.clone()));
                }
                (Some(Capture::Slot(slot, index)), *end)
            }
            Element::Word { .. } | Element::Name(_) | Element::Slot(_) => {
                return search.missed(at, element, None);
            }
        };
        let length = search.path.len();
        search.path.extend(capture);
        self.follow(search, rest, next);
        search.path.truncate(length);
    }

    fn spells(&self, at: usize, canonical: &str) -> bool {
        let word = self.word_at(at);
        word.eq_ignore_ascii_case(canonical) || word == "are" && canonical == "is"
    }

    /// Takes what `new_name` can explain as well as what it accepts.
    fn could_be_name(&self, at: usize) -> bool {
        let is_mistake = matches!(self.token_at(at).kind, Kind::Text | Kind::Reserved(_))
            && matches!(self.word_at(at - 1), "called" | "into")
            && !matches!(self.word_at(at), "the" | "for" | "on");
        self.is_name_at(at) || is_mistake
    }

    /// Parses a slot unless another path already has, and gives its index.
    fn slot(&mut self, search: &mut Search, slot: &Slot, rest: Rest<'_>, at: usize) -> usize {
        let (mut stops, can_end) = rest.following();
        let ends_value = can_end && matches!(search.position, Position::Value | Position::Suffix);
        let is_operand = ends_value && !slot.always_takes_arithmetic;
        if ends_value {
            stops = stops | Stops::POSSESSIVE;
        }
        let key = (at, stops, is_operand);
        if let Some(index) = search.slots.iter().position(|slot| slot.key == key) {
            return index;
        }
        let earlier = self.expansions.len();
        self.go_to(at);
        let value = self.nested(|parser| {
            parser.stopping_at(stops, |parser| match is_operand {
                true => parser.argument(Self::bare_operand),
                false if stops.has("and") => parser.argument(Self::sum),
                false => parser.sole_argument(Self::sum),
            })
        });
        let expansions = self.expansions.split_off(earlier);
        search.slots.push(ParsedSlot {
            key,
            end: self.at,
            value,
            expansions,
        });
        search.slots.len() - 1
    }

    fn build(
        &mut self,
        found: Match,
        mut slots: Vec<ParsedSlot>,
        start: usize,
    ) -> Parsed<(Box<PhraseUse>, bool)> {
        let span = self
            .token_at(start)
            .span
            .to(self.token_at(found.end - 1).span);
        let mut arguments = SmallVec::<[(usize, Argument); 4]>::new();
        let (mut result, mut is_negated) = (None, false);
        for capture in found.captures {
            match capture {
                Capture::Slot(slot, index) => {
                    let parsed = &mut slots[index];
                    let value = replace(&mut parsed.value, Err(Failure::reported()))?;
                    self.expansions.append(&mut parsed.expansions);
                    arguments.push((
                        slot.index,
                        Argument::Value {
                            value,
                            bounds: slot.bounds,
                        },
                    ));
                }
                Capture::Name(index, at) => {
                    self.go_to(at);
                    let name = self.new_name()?;
                    match index {
                        Some(index) => arguments.push((index, Argument::Declared(name))),
                        None => result = Some(name),
                    }
                }
                Capture::Fixed(index, literal) => arguments.push((index, fixed(literal, span))),
                Capture::Not => is_negated = true,
            }
        }
        self.go_to(found.end);
        arguments.sort_by_key(|argument| argument.0);
        let arguments = arguments.into_iter().map(|argument| argument.1).collect();
        Ok((
            Box::new(PhraseUse {
                phrase: found.row.phrase,
                arguments,
                result,
            }),
            is_negated,
        ))
    }

    fn explain(&mut self, miss: Miss) -> Failure {
        if let Some(failure) = miss.failure {
            self.go_to(miss.at - 1);
            return failure;
        }
        self.go_to(miss.at);
        if self.is("equal") && self.word_at(miss.at - 1) == "not" {
            return self.expected("a comparison").help(COMPARISONS);
        }
        let mut wanted = Vec::new();
        for element in miss.wanted {
            let described = match element {
                Element::Word {
                    canonical: "a" | "an" | "the",
                    ..
                } => continue,
                Element::Word { written, .. } => format!("`{written}`"),
                Element::Slot(_) if self.comment_before().is_some() => {
                    return self.expected_value();
                }
                Element::Slot(slot) => format!("the {}", slot.label),
                Element::Name(_) => "a name".to_owned(),
                Element::Fixed(..) | Element::Choice(_) => continue,
            };
            if !wanted.contains(&described) {
                wanted.push(described);
            }
        }
        let last = wanted.pop().unwrap_or_else(|| "more".to_owned());
        let wanted = match wanted.is_empty() {
            true => last,
            false => format!("{} or {last}", wanted.join(", ")),
        };
        self.expected(&wanted)
            .help(format!("it is written like `{}`", miss.row.usage()))
    }
}

fn fixed(literal: Literal, span: Span) -> Argument {
    let kind = match literal {
        Literal::Number(number) => ExpressionKind::Number(number),
        Literal::Boolean(truth) => ExpressionKind::Boolean(truth),
        Literal::Text(text) => ExpressionKind::Text(text.into()),
    };
    Argument::Value {
        value: Expression { span, kind },
        bounds: None,
    }
}
