//! Explains a name that is out of reach in another module, and checks what each module offers.

use super::Resolver;
use super::modules::{Definition, ModuleId, Obstacle};
use crate::check::symbols::Symbol;
use crate::check::wording::{code, few, listed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{Access, Name};
use crate::syntax::{spelling, standard_module_offering, unqualified};

impl Resolver<'_> {
    /// Reports each name that a module offers and does not define.
    pub fn require_offers(&mut self) {
        let mut errors = Vec::new();
        for (id, module) in self.modules.all().enumerate() {
            let is_missing = |name: &&Name| !self.modules.has(id, &name.text);
            for name in module
                .offers()
                .unwrap_or_default()
                .iter()
                .filter(is_missing)
            {
                let own = self.modules.names_at(name.span, |_| true);
                let help = match self.symbols.nearest(&name.text, own) {
                    Some(meant) if *meant != *name.text => format!("did you mean {}?", code(meant)),
                    _ => "a file offers functions, things and top-level variables: its own, or those that it sees".into(),
                };
                let message = format!("this file does not define {}", code(&name.text));
                errors.push(Diagnostic::error(name.span, message).help(help));
            }
        }
        if !self.is_incomplete {
            self.diagnostics.extend(errors);
        }
    }

    /// The error for a name that was not found, if the reason lies in another module.
    pub(super) fn out_of_reach(
        &self,
        name: &Name,
        wanted: impl Fn(Symbol) -> bool,
    ) -> Option<Diagnostic> {
        let bare = unqualified(&name.text).1;
        let (quoted, spelled) = (code(bare), spelling(bare));
        let error = |message| Diagnostic::error(name.span, message);
        Some(match self.modules.explain(name, wanted)? {
            Obstacle::Clash(rivals) => self.clash(name, rivals),
            Obstacle::Private(it) => {
                let module = self.described(it.module);
                error(format!("{quoted} is private to {module}"))
                    .related(self.place_of(it), "it is defined here")
                    .help(match self.sources.is_standard(self.place_of(it)) {
                        true => self.offers_of(it.module),
                        false => format!("to share it, add `Offer {spelled}.` to {module}"),
                    })
            }
            // What a standard module sees is its own business.
            Obstacle::Unseen(it) if self.sources.is_standard(self.place_of(it)) => return None,
            Obstacle::Unseen(it) => {
                let module = self.described(it.module);
                error(format!(
                    "{quoted} is in {module}, which this file does not see"
                ))
                .related(self.place_of(it), "it is defined here")
                .help(format!("add a `see` of {module}"))
            }
            Obstacle::Absent(module) => {
                let help = match self.symbols.nearest(bare, self.modules.names_of(module)) {
                    Some(meant) if meant != bare => format!("did you mean {}?", code(meant)),
                    _ => self.offers_of(module),
                };
                error(format!("{} has no {quoted}", self.described(module))).help(help)
            }
        })
    }

    fn clash(&self, name: &Name, rivals: [Definition; 2]) -> Diagnostic {
        let bare = unqualified(&name.text).1;
        let names = rivals.map(|it| self.modules.name_for(name.span, it.module));
        let help = match names.map(|name| name.map(|name| &*name.text)) {
            [Some(one), Some(other)] if one != other => {
                let [one, other] = [one, other].map(|it| qualified(it, bare));
                format!("say which: `{one}` or `{other}`")
            }
            _ => format!(
                "end the `see` of one with `as NAME` in this file, and write `{}`",
                qualified("NAME", bare)
            ),
        };
        Diagnostic::error(name.span, format!("two modules have {}", code(bare)))
            .related(self.place_of(rivals[0]), "this is one")
            .related(self.place_of(rivals[1]), "and this is the other")
            .help(help)
    }

    /// The error for a module's name where a variable should be.
    pub(super) fn module_as_variable(&self, name: &Name) -> Option<Diagnostic> {
        let module = self.modules.called(name.span, &name.text).next()?;
        let seen = self.modules.name_for(name.span, module)?;
        let message = format!("{} is a module, not a variable", code(&name.text));
        let help = format!(
            "`{}` names something in it, unless the program has a variable or function called {} too; \
             then end the `see` with `as NAME`",
            qualified(&name.text, "NAME"),
            code(&name.text)
        );
        let diagnostic = Diagnostic::error(name.span, message);
        Some(diagnostic.related(seen.span, "it is seen here").help(help))
    }

    fn offers_of(&self, module: ModuleId) -> String {
        let mut names: Vec<_> = self.modules.names_of(module).collect();
        names.sort_unstable();
        format!(
            "it offers {}",
            listed(few(names.into_iter().map(code)), "and")
        )
    }

    fn described(&self, module: ModuleId) -> String {
        let module = self.modules.get(module);
        match module.access {
            Access::Library => format!("the library `{}`", module.name),
            _ if self.sources.is_standard(module.span) => format!("the module `{}`", module.name),
            Access::Open | Access::Sealed(_) => module.name.clone(),
        }
    }

    /// A library's definitions are shown by its `see`.
    fn place_of(&self, Definition { module, symbol, .. }: Definition) -> Span {
        let module = self.modules.get(module);
        match module.access {
            Access::Library => module.span,
            Access::Open | Access::Sealed(_) => self.symbols.name(symbol).span,
        }
    }
}

/// The help for a function or a type that a standard module would supply.
pub fn standard_hint(name: &Name) -> Option<String> {
    let module = spelling(standard_module_offering(&name.text)?);
    Some(format!("a standard module has one: add `see {module}.`"))
}

fn qualified(module: &str, name: &str) -> String {
    let module = spelling(module);
    format!("{}'s {}", module.trim_end_matches('\''), spelling(name))
}
