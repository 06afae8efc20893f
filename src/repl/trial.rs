//! Checks an entry against the session, and decides which definitions are in use after it.
//!
//! A definition *waits*, out of use, while it has an error that a later entry may mend: it is new and
//! names something that is not yet defined, or something that it relies on has been replaced. Every
//! entry tries the waiting ones again. Any other error refuses the whole entry.

use std::rc::Rc;

use super::definitions::{Definition, things_in_order};
use super::{Session, State};
use crate::check::earlier::{Earlier, Prompt};
use crate::check::tree::Program;
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::{Loader, Span};
use crate::syntax::ast::{self, Item, StatementKind};
use crate::syntax::{Entry, spelling};
use crate::{check, compile};

pub struct Trial<'a> {
    session: &'a Session,
    entry: &'a Entry,
    loader: &'a dyn Loader,
    has_forgotten: bool,
    /// Where the entry's text starts. That of the files which it sees comes later.
    start: u32,
}

/// The session after the entry, the tree to run if there is one, and the warnings.
type Accepted = (State, Option<Program>, Vec<Diagnostic>);

/// How much a check looks at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    WhatRuns,
    Everything,
    /// A name that is unknown is no error.
    EverythingKnown,
}

impl<'a> Trial<'a> {
    pub fn new(
        session: &'a Session,
        entry: &'a Entry,
        loader: &'a dyn Loader,
        has_forgotten: bool,
    ) -> Self {
        let own = entry.items.iter().filter_map(|(_, text)| *text);
        let seen = entry.items.iter().filter_map(|(item, _)| match item {
            Item::Statement(it) => Some(it.span),
            Item::Function(it) => Some(it.header),
            Item::Thing(it) => Some(it.name.span),
            Item::Library(_) | Item::Import(_) => None,
        });
        let files = own.chain(seen).filter_map(|it| session.sources.file(it));
        Trial {
            session,
            entry,
            loader,
            has_forgotten,
            start: files.map(|it| it.base).min().unwrap_or(u32::MAX),
        }
    }

    /// A declaration reuses the variable of its name, as in a program. Only if that is an error does it
    /// replace the variable.
    pub fn run(&self, state: State) -> Result<Accepted, Vec<Diagnostic>> {
        let mut redeclared = self.declared_names();
        redeclared.retain(|name| state.earlier.has(name));
        self.attempt(state.clone(), self.has_forgotten)
            .or_else(|errors| {
                if redeclared.is_empty() {
                    return Err(errors);
                }
                let earlier = state.earlier.without(&redeclared).into();
                let replaced = self.attempt(State { earlier, ..state }, true);
                replaced.map_err(|others| std::cmp::min_by_key(errors, others, Vec::len))
            })
    }

    fn declared_names(&self) -> Vec<Rc<str>> {
        let own = self.entry.items.iter().filter(|(_, text)| text.is_some());
        let names = own.filter_map(|(item, _)| match item {
            Item::Statement(statement) => match &statement.kind {
                StatementKind::Declare(it) => Some(&it.name),
                StatementKind::Flag(it) => Some(&it.name),
                _ => None,
            },
            Item::Thing(thing) => Some(&thing.name),
            Item::Function(_) | Item::Library(_) | Item::Import(_) => None,
        });
        names.map(|name| name.text.clone()).collect()
    }

    fn has_sentences(&self) -> bool {
        let mut items = self.entry.items.iter();
        items.any(|(item, _)| matches!(item, Item::Statement(_)))
    }

    fn is_new(&self, span: Span) -> bool {
        span.start >= self.start
    }

    fn attempt(&self, mut state: State, has_replaced: bool) -> Result<Accepted, Vec<Diagnostic>> {
        let before = std::mem::take(&mut state.definitions);
        let (definitions, replaced) = self.merged(&before);
        state.definitions = definitions;
        let mut warnings = Vec::new();
        let is_unsettled = |it: &Definition| it.waiting.is_some() || self.is_new(it.name().span);
        let checks_all = has_replaced || state.definitions.iter().any(is_unsettled);
        if checks_all {
            let may_break = has_replaced || !replaced.is_empty();
            warnings = self.settle(&mut state, &replaced, may_break)?;
        }
        if !self.has_sentences() && !state.earlier.has_discarded() {
            return Ok((state, None, warnings));
        }
        let (checked, diagnostics) = self.check(&state, Scope::WhatRuns);
        let Some((program, later)) = checked else {
            return Err(self.explained(diagnostics, &state));
        };
        if !checks_all {
            warnings = diagnostics;
        }
        state.earlier = later.into();
        Ok((state, Some(program), warnings))
    }

    /// With the entry's definitions, and the names of those among them that replace one in use.
    fn merged(&self, before: &[Definition]) -> (Vec<Definition>, Vec<Span>) {
        let (mut all, mut replaced) = (before.to_vec(), Vec::new());
        let items = self.entry.items.iter();
        for new in items.filter_map(|(item, text)| Definition::new(item, *text)) {
            let is_old = |it: &Definition| !self.is_new(it.name().span) && it.is_replaced_by(&new);
            if let Some(index) = all.iter().position(is_old) {
                if all[index].is_repeated_by(&new, &self.session.sources) {
                    continue;
                }
                replaced.extend(all.remove(index).waiting.is_none().then(|| new.name().span));
            }
            all.push(new);
        }
        (all, replaced)
    }

    /// Checks every definition, setting aside those that may wait until the rest have no error.
    /// `may_break` says that the entry replaces something, which earlier definitions may rely on.
    fn settle(
        &self,
        state: &mut State,
        replaced: &[Span],
        may_break: bool,
    ) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let definitions = state.definitions.iter_mut();
        let had_waited: Vec<_> = definitions.map(|it| it.waiting.take().is_some()).collect();
        let mut warnings = loop {
            let (checked, diagnostics) = self.check(state, Scope::Everything);
            if checked.is_some() {
                break diagnostics;
            }
            let mut definite = None;
            let mut excused = Vec::new();
            for (index, definition) in state.definitions.iter().enumerate() {
                let errors = diagnostics.iter().filter(|it| it.is_error());
                let errors: Vec<_> = errors.filter(|it| definition.holds(it)).collect();
                let (Some(&first), name) = (errors.first(), definition.name().span) else {
                    continue;
                };
                let may_wait = if !self.is_new(name) {
                    may_break || had_waited[index]
                } else if self.has_sentences() {
                    false
                } else if replaced.contains(&name) {
                    errors.iter().all(|it| self.awaited(it, state).is_some())
                } else {
                    let check = || self.check(state, Scope::EverythingKnown).1;
                    let mut definite = definite.get_or_insert_with(check).iter();
                    !definite.any(|it| it.is_error() && definition.holds(it))
                };
                excused.extend(may_wait.then(|| (index, first.clone())));
            }
            if excused.is_empty() {
                let mut errors = self.explained(diagnostics, state);
                // Only a definition that a variable needs gives an error at no place. Say why it has gone.
                if errors.iter().any(|it| it.primary.span == Span::default()) {
                    let broken = state.definitions.iter().zip(&had_waited).filter(|it| !it.1);
                    errors.extend(broken.filter_map(|it| it.0.waiting.clone()));
                }
                return Err(errors);
            }
            for (index, error) in excused {
                let error = self.explained(vec![error], state).pop();
                state.definitions[index].waiting = error;
            }
        };
        for (definition, had_waited) in state.definitions.iter_mut().zip(had_waited) {
            definition.has_served |= definition.waiting.is_none();
            warnings.extend(waiting_notice(definition).filter(|_| !had_waited));
        }
        Ok(warnings)
    }

    /// The waiting definition whose name an error points at.
    fn awaited<'s>(&self, error: &Diagnostic, state: &'s State) -> Option<&'s Definition> {
        let span = error.primary.span;
        let written = self.session.sources.file(span)?.slice(span);
        let mut waiting = state.definitions.iter().filter(|it| it.waiting.is_some());
        waiting.find(|it| *it.name().text == *written.trim_matches('\''))
    }

    /// Where a name is unknown only because its definition waits, says that instead.
    fn explained(&self, diagnostics: Vec<Diagnostic>, state: &State) -> Vec<Diagnostic> {
        let explain = |error: Diagnostic| {
            let awaited = self.awaited(&error, state).filter(|_| error.is_error());
            let Some((name, why)) = awaited.and_then(|it| Some((it.name(), it.waiting.as_ref()?)))
            else {
                return error;
            };
            let message = format!("`{}` cannot be used yet", spelling(&name.text));
            Diagnostic::error(error.primary.span, message)
                .related(why.primary.span, why.message.clone())
                .help("define what it needs, or enter it again")
        };
        diagnostics.into_iter().map(explain).collect()
    }

    /// The warnings are only those about the entry itself.
    fn check(&self, state: &State, scope: Scope) -> (Option<(Program, Earlier)>, Vec<Diagnostic>) {
        let (session, sources) = (self.session, &self.session.sources);
        let modules = state.entries.modules();
        let program = ast::Program {
            file: modules[0].span,
            items: self.items(state),
            modules,
            is_incomplete: scope == Scope::EverythingKnown,
            ..ast::Program::default()
        };
        let prompt = Prompt {
            earlier: state.earlier.clone(),
            checks_every_function: scope != Scope::WhatRuns,
            echoed: self.entry.echoed,
        };
        let options = check::Options {
            prompt: Some(prompt),
            builds_tests: true,
            allows_system_calls: session.options.allow_system_calls,
            allows_c: session.options.allow_c,
            machine: session.options.machine,
            ..check::Options::default()
        };
        let (mut checked, mut diagnostics) = check::check_entry(&program, &options, sources);
        diagnostics.retain(|it| it.is_error() || self.is_new(it.primary.span));
        if let Some((program, _)) = checked.as_ref().filter(|_| scope != Scope::WhatRuns) {
            let mut importer = compile::importer(self.loader, &session.options);
            let missing = importer.find_c_functions(program, sources);
            checked = checked.filter(|_| missing.is_empty());
            diagnostics.extend(missing);
        }
        (checked, diagnostics)
    }

    /// The things, then the earlier functions, and then the rest of the entry in its own order.
    fn items(&self, state: &State) -> Vec<Item> {
        let in_use = state.definitions.iter().filter(|it| it.waiting.is_none());
        let in_use: Vec<_> = in_use.collect();
        let functions = in_use.iter().filter(|it| it.thing().is_none());
        let (new, old): (Vec<&Definition>, Vec<_>) =
            functions.partition(|it| self.is_new(it.name().span));
        let earlier = things_in_order(&in_use).into_iter().chain(old);
        let mut new = new.into_iter().peekable();
        let own = self.entry.items.iter().map(|(item, _)| item);
        let own = own.filter(|item| match item {
            Item::Statement(_) => true,
            Item::Function(it) => new
                .next_if(|next| next.name().span == it.name.span)
                .is_some(),
            Item::Thing(_) | Item::Library(_) | Item::Import(_) => false,
        });
        earlier.map(|it| &*it.item).chain(own).cloned().collect()
    }
}

fn waiting_notice(definition: &Definition) -> Option<Diagnostic> {
    let (error, name) = (definition.waiting.clone()?, &definition.name().text);
    Some(Diagnostic {
        severity: Severity::Warning,
        message: format!("`{}` cannot be used yet: {}", spelling(name), error.message),
        ..error
    })
}
