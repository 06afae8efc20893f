//! Explains a name that is not there: misspelled, declared too late, or out of reach.

use super::Resolver;
use super::scope::Lookup;
use crate::check::tree::Type;
use crate::check::typed::Slot;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{self, Ending, Name, StatementKind};
use crate::syntax::{foreign_hints, is_standard_module, spelling, visit};

fn any_declaration(name: &str) -> String {
    format!(
        "declare it first, as in `a number called {} is 0.`, or write \"{name}\" if you meant a text",
        spelling(name)
    )
}

impl Resolver<'_> {
    /// Reports a name that is no variable, once in each body.
    pub fn report_unknown(&mut self, name: &Name) {
        if self.is_incomplete || self.is_unknown(name) {
            return;
        }
        if self
            .function_above
            .is_some_and(|(_, above)| self.declares(above, name))
        {
            let message = format!("{} exists only inside its function", code(&name.text));
            self.report_outside_function(Diagnostic::error(name.span, message));
            return;
        }
        let diagnostic = self.unknown(name);
        let index = self.diagnostics.len();
        self.body.unknown.insert(name.text.clone(), index);
        self.report(diagnostic);
    }

    fn unknown(&self, name: &Name) -> Diagnostic {
        let quoted = code(&name.text);
        if let Lookup::Hidden(id, header) = self.body.scope.lookup(&name.text) {
            return Diagnostic::error(name.span, format!("{quoted} may not exist here"))
                .related(self.symbols.binding(id).name.span, "it is declared here")
                .related(header, "but only in this branch")
                .help(format!(
                    "declare {quoted} above the `If`, or in every branch of it"
                ));
        }
        if let Some(id) = self.thing_named(name) {
            let thing = self.words().a(Type::Thing(id));
            return Diagnostic::error(name.span, format!("{quoted} is a type, not a variable"))
                .related(self.symbols.thing(id).name.span, "it is defined here")
                .help(format!("make one first: `{thing} called mine.`"));
        }
        if self.function_named(name).is_some() {
            return Diagnostic::error(name.span, format!("{quoted} is a function, not a variable"))
                .help("keep its result in a variable, and change that");
        }
        let elsewhere = (self.out_of_reach(name, |_| true))
            .or_else(|| self.module_as_variable(name))
            .or_else(|| self.unshared_global(name));
        elsewhere.unwrap_or_else(|| {
            let message = format!("there is no variable called {quoted}");
            Diagnostic::error(name.span, message).help(self.unknown_help(name))
        })
    }

    fn unknown_help(&self, name: &Name) -> String {
        let (text, spelled) = (&*name.text, spelling(&name.text));
        let is_variable = |text: &str| !matches!(self.body.scope.lookup(text), Lookup::Absent);
        let difference = text.split_once('-').filter(|sides| is_variable(sides.0));
        let foreign_hint = foreign_hints::value(text)
            .filter(|_| self.words().has_parentheses(name.span) || text == "None");
        if let Some((left, right)) = difference {
            format!("a hyphen is part of a name; to subtract, write `{left} subtract {right}`")
        } else if let Some(meant) = self.nearest_name(name) {
            format!("did you mean {}?", code(meant))
        } else if is_standard_module(text) {
            format!("if you mean the standard module, add `see {spelled}.`")
        } else if let Some(advice) = foreign_hint {
            advice.into()
        } else if text == "number" {
            "`the number` stands for the variable of a `For each` loop".into()
        } else if text.contains([',', '!', '?', ':', '.']) {
            format!("single quotes make a name; a text takes double quotes: `\"{text}\"`")
        } else {
            any_declaration(text)
        }
    }

    pub fn is_unknown(&self, name: &Name) -> bool {
        self.body.unknown.contains_key(&name.text)
    }

    /// Improves the help about an unknown name, which stands where only this type can.
    pub fn suggest_declaration(&mut self, name: &Name, ty: Type) {
        let (wanted, spelled) = (self.words().a(ty), spelling(&name.text));
        if let Some(&index) = self.body.unknown.get(&name.text)
            && let Some(help) = &mut self.diagnostics[index].help
            && *help == any_declaration(&name.text)
        {
            *help = format!("declare it first: `{wanted} called {spelled}.`");
        }
    }

    /// The variable or function that `name` is most likely a typo for.
    pub fn nearest_name(&self, name: &Name) -> Option<&str> {
        let others = (self.modules).names_at(name.span, |symbol| symbol.thing().is_none());
        self.symbols.nearest(
            &name.text,
            self.body
                .scope
                .names()
                .chain(others)
                .chain(self.option_names()),
        )
    }

    /// For a function that names a top-level variable which is declared inside a clause.
    fn unshared_global(&self, name: &Name) -> Option<Diagnostic> {
        self.body.function?;
        let mut searched = self
            .globals
            .iter()
            .take_while(|_| self.symbols.may_search());
        let is_here = |span| self.modules.at(span) == self.modules.at(name.span);
        let global = searched.find(|global| global.name == *name.text && is_here(global.span))?;
        let message = format!("a function cannot see {}", code(&name.text));
        let diagnostic = Diagnostic::error(name.span, message)
            .related(global.span, "it belongs to a loop, a branch or a handler");
        Some(diagnostic.help("pass it as an argument, or declare it outside every clause"))
    }

    /// Rewords the error about an unknown name, now that its declaration has turned up.
    pub(super) fn explain_early_use(&mut self, name: &Name) {
        if self.body.unknown.is_empty() {
            return;
        }
        let Some(index) = self.body.unknown.remove(&name.text) else {
            return;
        };
        let earlier = &mut self.diagnostics[index];
        if earlier.related.is_empty() {
            let message = format!("{} is used before it is declared", code(&name.text));
            *earlier = Diagnostic::error(earlier.primary.span, message)
                .related(name.span, "it is declared here")
                .help("sentences run in order, so move the declaration above this one");
        }
    }

    /// Whether a function has a parameter or variable of this name.
    fn declares(&self, function: &ast::Function, name: &Name) -> bool {
        let mut parameters = function
            .parameters
            .iter()
            .take_while(|_| self.symbols.may_search());
        let mut found = parameters.any(|parameter| parameter.name.text == name.text);
        if self.symbols.may_search() {
            visit::statements(&function.body, &mut |statement| {
                if self.symbols.may_search()
                    && let StatementKind::Declare(declaration) = &statement.kind
                {
                    found |= declaration.name.text == name.text;
                }
            });
        }
        found
    }

    /// Reports a sentence that seems to belong to the function above it, with why it does not.
    /// One report covers the function, whose result is not to be trusted either.
    pub fn report_outside_function(&mut self, diagnostic: Diagnostic) {
        let Some((id, function)) = self.function_above else {
            return self.report(diagnostic);
        };
        let result = &mut self.symbols.function_mut(id).result;
        if std::mem::replace(result, Slot::BROKEN).is_broken() {
            return;
        }
        let name = code(&function.name.text);
        let diagnostic = diagnostic.label(format!("this is outside {name}"));
        self.report(match function.ending {
            Ending::BlankLine(span) => diagnostic
                .related(span, format!("this blank line ends {name}"))
                .help("remove the blank line if this sentence belongs to the function"),
            Ending::Return(span) => diagnostic
                .related(span, format!("this `Return` ends {name}"))
                .help("move this sentence above the `Return` if it belongs to the function"),
            Ending::Definition(_) | Ending::EndOfFile => diagnostic,
        });
    }
}
