//! The top level of a file: functions, things, `see` and `Library`.

use super::failures::fail;
use super::own_names::Declared;
use super::{Failure, Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::lexer::Kind;
use crate::syntax::outline::{ClauseKind, Role};

pub enum TopLevel {
    Item(Item),
    /// `see "other.vox"`, which the caller follows.
    See(Quoted),
}

const DEFAULT_VERSION: &str = "1.0";
const IMPORT_USAGE: &str = "see NAME version \"1.0\" from \"./libNAME.lib\"";

impl Parser<'_> {
    pub fn top_level(&mut self) -> Option<TopLevel> {
        loop {
            if let Some(definition) = self.misplaced.pop_front() {
                return Some(definition);
            }
            if self.kind() == Kind::BlankLine {
                self.paragraph_failed = false;
                self.advance();
            }
            if self.kind() == Kind::End || self.abandoned {
                return None;
            }
            let (first_token, start) = (self.at, self.span());
            let mut found = if self.at_definition() {
                self.mark(Role::Sentence);
                self.definition()
            } else {
                Some(TopLevel::Item(Item::Statement(self.statement())))
            };
            if self.is(",") {
                let sentence = match &mut found {
                    Some(TopLevel::Item(Item::Statement(sentence))) => Some(sentence),
                    _ => None,
                };
                self.report_stray(self.stray_comma(sentence.as_deref()));
                if self.skip_further_values()
                    && let Some(sentence) = sentence
                {
                    *sentence = self.unreadable(first_token, self.since(start));
                }
            }
            self.eat(".");
            if found.is_some() {
                return found;
            }
        }
    }

    pub fn routine(mut self) -> Result<Function, Vec<Diagnostic>> {
        let function = self.function();
        self.skip_blank_line();
        if self.kind() != Kind::End {
            self.report(self.expected("the routine's end"));
        }
        let (_, diagnostics) = self.finish();
        function
            .filter(|_| diagnostics.is_empty())
            .ok_or(diagnostics)
    }

    pub(super) fn at_definition(&self) -> bool {
        match self.word {
            "to" | "library" | "see" => !(self.at_misused_word() && self.continues_name()),
            "a" | "an" => self.ahead_is(1, "thing") && self.ahead_is(2, "called"),
            _ => false,
        }
    }

    fn definition(&mut self) -> Option<TopLevel> {
        let start = self.at;
        let parsed = match self.word {
            "to" => return Some(TopLevel::Item(Item::Function(Box::new(self.function()?)))),
            "see" => self.see(),
            "library" => self.library().map(|it| TopLevel::Item(Item::Library(it))),
            _ => self.thing().map(|it| TopLevel::Item(Item::Thing(it))),
        };
        let recovered = |failure| {
            self.report(failure);
            self.skip_action(start);
        };
        parsed.map_err(recovered).ok()
    }

    /// A definition met while a clause is open.
    pub(super) fn misplaced_definition(&mut self) {
        let what = match self.word {
            "to" => "a function is defined",
            "see" => "`see` is written",
            "library" => "`Library` is written",
            _ => "a thing is defined",
        };
        let mut error = Diagnostic::error(self.span(), format!("{what} only at the top level"))
            .help("close the clause with a blank line before this, or move this above it");
        if let Some(clause) = self.clause {
            error = error.related(self.outline.clauses[clause].header, "this is still open");
        }
        self.report_stray(error);
        let definition = self.definition();
        self.misplaced.extend(definition);
    }

    fn function(&mut self) -> Option<Function> {
        let (start, to) = (self.at, self.advance());
        let mut parameters = Vec::new();
        let mut named = None;
        let header = self.function_name().and_then(|name| {
            named = Some(name);
            self.parameters(&mut parameters)
        });
        if let Err(failure) = header {
            let name = named.as_ref().filter(|_| parameters.is_empty());
            let failure = self.explain_header(failure, name.map(|it| &it.1));
            self.report(failure);
            let rest = self.at;
            self.skip_action(start);
            let names = self.names_declared_since(rest).into_iter();
            parameters.extend(names.map(|name| Parameter { ty: None, name }));
        }
        let header = self.since(to);
        self.warn_of_parameter_after_comma(&parameters);
        self.eat_header_comma();
        while self.eat(".") || self.eat(",") {}
        let (body, ending) = self.within(ClauseKind::Function, header, Self::function_body);
        let (owner, name) = named?;
        Some(Function {
            header,
            owner,
            name,
            parameters,
            body,
            ending,
        })
    }

    /// `name` is the function's, if the header went wrong straight after it.
    fn explain_header(&mut self, failure: Failure, name: Option<&Name>) -> Failure {
        match name {
            Some(name) if self.kind() == Kind::Word => {
                let joined = format!("{} {}", name.text, self.word);
                self.own_names.add(&joined, Declared::Function);
                failure.help(format!(
                    "a name of several words takes single quotes, as in `'{joined}'`"
                ))
            }
            _ if self.is("returning") => {
                failure.help("the result's type goes in the body: `Return a number, ...`")
            }
            _ => failure.help("a function is defined as `To NAME with a TYPE called NAME and ...`"),
        }
    }

    fn function_name(&mut self) -> Parsed<(Option<Name>, Name)> {
        if !(self.is("do") && self.ahead_is(1, "the")) {
            return Ok((None, self.new_name()?));
        }
        self.go_to(self.at + 2);
        let owner = self.new_name()?;
        self.expect("'s", "To do the THING's NAME")?;
        Ok((Some(owner), self.new_name()?))
    }

    fn parameters(&mut self, parameters: &mut Vec<Parameter>) -> Parsed<()> {
        if self.is(",") && (self.ahead_is(1, "with") || self.ahead_is(1, "of")) {
            self.advance();
        }
        let mut more = self.eat("with") || self.eat("of");
        while more {
            self.eat_article();
            let ty = self.declared_type();
            self.eat("called");
            parameters.push(Parameter {
                ty,
                name: self.new_name()?,
            });
            if self.is(",") && self.ahead_is(1, "and") {
                self.advance();
            }
            more = self.eat("and");
        }
        let starts_body = self.can_start_sentence() && !self.is_name_at(self.at);
        match matches!(self.word, "." | "," | ":") || starts_body || self.token().starts_line {
            true => Ok(()),
            false => Err(self.expected("a period")),
        }
    }

    /// A comma ends the header, so in `with a number called x, a number called y.` `y` is a local.
    fn warn_of_parameter_after_comma(&mut self, parameters: &[Parameter]) {
        let follows = self.is(",")
            && matches!(self.word_at(self.at + 1), "a" | "an")
            && !self.token_at(self.at + 1).starts_line
            && self.ahead_is(3, "called")
            && matches!(self.word_at(self.at + 5), "." | "," | "and");
        if follows && !parameters.is_empty() {
            let name = self.token_at(self.at + 4).span;
            let message = format!(
                "`{}` is a variable of the function, not a parameter",
                self.source(name)
            );
            let warning = Diagnostic::warning(name, message)
                .related(self.span(), "this comma ends the parameters");
            self.remark(warning.help("join parameters with `and`"));
        }
    }

    fn function_body(&mut self) -> (Block, Ending) {
        let mut body = Vec::new();
        loop {
            let ending = match self.kind() {
                _ if self.abandoned => Some(Ending::EndOfFile),
                Kind::End => Some(Ending::EndOfFile),
                Kind::BlankLine => Some(Ending::BlankLine(self.span())),
                _ if self.is("to") || self.is("library") => Some(Ending::Definition(self.span())),
                _ => None,
            };
            if let Some(ending) = ending {
                return (body, ending);
            }
            let is_return = self.is("return");
            let statement = self.statement();
            let span = statement.span;
            let returns = is_return && !matches!(statement.kind, StatementKind::If { .. });
            body.push(statement);
            while self.eat(",") {}
            self.eat(".");
            if returns {
                return (body, Ending::Return(span));
            }
        }
    }

    fn thing(&mut self) -> Parsed<Thing> {
        const USAGE: &str = "A thing called NAME has a number called FIELD, ...";
        self.go_to(self.at + 3);
        let mut thing = Thing {
            name: self.new_name()?,
            fields: Vec::new(),
            members: Vec::new(),
        };
        if self.is("is") {
            return fail(
                self.span(),
                "a thing is defined with `has`, not `is`",
                format!("it is written `{USAGE}`"),
            );
        }
        if !self.is(".") {
            self.expect("has", USAGE)?;
        }
        let mut more = true;
        while more && !self.is(".") && !self.at_paragraph_end() {
            let start = self.at;
            if let Err(failure) = self.entry(&mut thing) {
                self.report(failure);
                self.skip_action(start);
                thing.fields.push(self.stand_in_field(start));
            }
            more = self.eat(",");
        }
        Ok(thing)
    }

    /// Takes the place of the entry that began at token `start` and could not be read.
    fn stand_in_field(&self, start: usize) -> Declaration {
        let span = self.token_at(start).span;
        let unnamed = || Name {
            text: span.start.to_string().into(),
            span,
        };
        Declaration {
            ty: Type {
                span,
                kind: TypeKind::Number,
            },
            name: self
                .names_declared_since(start)
                .pop()
                .unwrap_or_else(unnamed),
            initial: Initial::Default,
        }
    }

    fn entry(&mut self, thing: &mut Thing) -> Parsed<()> {
        const HELP: &str =
            "a thing has only fields, `a TYPE called NAME`, and members, `a function called NAME`";
        if !self.eat_article() {
            return Err(self.expected("a field").help(HELP));
        }
        if self.is("function") && self.ahead_is(1, "called") {
            self.go_to(self.at + 2);
            thing.members.push(self.new_name()?);
        } else {
            let ty = self
                .declared_type()
                .ok_or_else(|| self.expected("a type").help(HELP))?;
            thing.fields.push(self.declaration_of(ty, false)?);
        }
        match self.is(".") || self.is(",") || self.at_paragraph_end() || self.token().starts_line {
            true => Ok(()),
            false => Err(self
                .expected("a comma or a period")
                .help("fields are joined by commas")),
        }
    }

    fn library(&mut self) -> Parsed<Library> {
        let start = self.advance();
        if !self.ahead_is(1, ".") {
            return self.library_identity(start, "Library NAME version \"1.0\"");
        }
        let name = self.new_name()?;
        let span = self.since(start);
        let version = Quoted {
            text: DEFAULT_VERSION.to_owned(),
            span,
        };
        Ok(Library {
            span,
            name,
            version,
        })
    }

    pub(super) fn library_identity(&mut self, start: Span, usage: &str) -> Parsed<Library> {
        let name = self.new_name()?;
        if !self.eat("ver") {
            self.expect("version", usage)?;
        }
        let version = self.quoted("a version in double quotes")?;
        let span = self.since(start);
        Ok(Library {
            span,
            name,
            version,
        })
    }

    fn see(&mut self) -> Parsed<TopLevel> {
        let start = self.advance();
        let help = format!("a library is used through its .lib file: `{IMPORT_USAGE}`");
        let is_binary = |path: &Quoted| path.text.ends_with(".so");
        let binary = "a .so file does not say what types its functions take";
        if self.kind() == Kind::Text && !self.ahead_is(1, "version") && !self.ahead_is(1, "ver") {
            let path = self.quoted("a path")?;
            return if is_binary(&path) {
                fail(path.span, binary, help)
            } else if path.text.ends_with(".lib") || self.is("for") {
                fail(
                    path.span,
                    "the library's name and version come before its path",
                    help,
                )
            } else {
                Ok(TopLevel::See(path))
            };
        }
        let mut library = self.library_identity(start, IMPORT_USAGE)?;
        self.expect("from", IMPORT_USAGE)?;
        let path = self.quoted("a path in double quotes")?;
        if is_binary(&path) {
            return fail(path.span, binary, help);
        }
        library.span = self.since(start);
        self.own_names.imports = true;
        Ok(TopLevel::Item(Item::Import(Box::new(Import {
            library,
            path,
        }))))
    }
}
