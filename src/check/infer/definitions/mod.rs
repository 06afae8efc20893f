//! The top level: its sentences, and the things, functions and libraries that it defines.

mod c;
mod exports;
mod forwarders;
mod functions;
mod imports;
mod tests;
mod things;

pub use forwarders::{Forwarder, Target};
pub use imports::{Imported, ImportedLibrary};
pub use things::MOST_FIELDS;

use super::Checker;
use super::statements::{Reach, implied_parse_point};
use crate::check::symbols::Thing;
use crate::check::tree::{self, FunctionId, Type};
use crate::syntax::ast::{self, Item};
use imports::ImportedThings;

impl<'a> Checker<'a> {
    /// Definitions come first and function bodies last, as a function sees every global.
    pub fn program(&mut self, program: &'a ast::Program) -> tree::Program {
        let definitions = self.definitions(program);
        let tests = self.declare_tests(program);
        let (imports, imported): (_, Vec<_>) = self
            .declare_imports(&self.options.imports)
            .into_iter()
            .unzip();
        self.resolver.require_members();
        self.require_leave_to_call_c(&definitions);
        self.recall_tuples();
        let mut main = self.top_level(program, &definitions);
        self.resolver.require_offers();
        let mut functions: Vec<_> = match &self.options.prompt {
            Some(prompt) if !prompt.checks_every_function => self.called_functions(&definitions),
            _ => (definitions.iter())
                .map(|&(id, definition)| self.function(id, definition))
                .collect(),
        };
        self.is_testing = true;
        functions.extend(tests.iter().map(|&(id, test)| self.function(id, test)));
        let (exports, published) = match self.options.is_library {
            true => self.exports(program, &functions),
            false => Default::default(),
        };
        functions.extend(imported);
        functions.extend(self.forwarders());
        self.report_open_functions();
        self.report_deferred();
        if !tests.is_empty() {
            let tests: Vec<_> = tests.iter().map(|test| test.0).collect();
            main.body = self.test_runner(main.body, &tests, &functions);
        }

        tree::Program {
            things: self
                .resolver
                .symbols
                .things
                .iter()
                .map(Thing::tree)
                .collect(),
            globals: self.resolver.take_globals(),
            functions,
            main,
            imports,
            exports,
            published,
            is_reentrant: false,
            entry: None,
        }
    }

    fn definitions(&mut self, program: &'a ast::Program) -> Vec<(FunctionId, &'a ast::Function)> {
        let mut imported = ImportedThings::default();
        for (position, item) in program.items.iter().enumerate() {
            self.resolver.enter_item(position);
            match item {
                Item::Thing(thing) => self.resolver.name_thing(thing),
                Item::Import(import) => self.import_things(import, &mut imported),
                _ => {}
            }
        }
        let mut functions = Vec::new();
        for (position, item) in program.items.iter().enumerate() {
            self.resolver.enter_item(position);
            match item {
                Item::Thing(thing) => self.define_thing(thing),
                Item::Function(function) => {
                    let id = self.declare_signature(function);
                    self.resolver.name_function(function, id);
                    functions.push((id, &**function));
                }
                Item::Statement(_) | Item::Library(_) | Item::Import(_) => {}
            }
        }
        self.define_kinds(&program.items);
        functions
    }

    fn top_level(
        &mut self,
        program: &'a ast::Program,
        functions: &[(FunctionId, &'a ast::Function)],
    ) -> tree::Function {
        let mut functions = functions.iter().copied();
        let parse_flags_after = implied_parse_point(program);
        let mut body = Vec::new();
        let mut reach = Reach::default();
        if let Some(prompt) = &self.options.prompt {
            self.recall_earlier(&prompt.earlier, &mut body);
        }
        for (position, item) in program.items.iter().enumerate() {
            self.resolver.enter_item(position);
            match item {
                Item::Statement(statement) => {
                    self.resolver.enter_top_level(statement.span);
                    self.reached_statement(statement, &mut body, &mut reach);
                    if parse_flags_after == Some(position) {
                        self.parse_flags(statement.span, &mut body);
                    }
                }
                Item::Function(_) => self.resolver.pass_function(functions.next()),
                Item::Thing(_) | Item::Library(_) | Item::Import(_) => {}
            }
        }

        if self.options.prompt.is_some() {
            self.session.named = self.resolver.top_level_bindings();
        }

        tree::Function {
            name: "main".into(),
            span: body.first().map(|first| first.span).unwrap_or_default(),
            parameters: 0,
            locals: self.resolver.take_locals(),
            result: Type::Void,
            body,
            is_standard: false,
            forwards: false,
            c_calls: Vec::new(),
        }
    }
}
