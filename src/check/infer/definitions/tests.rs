//! The top level of a build for `vox test`, which runs one test in place of the program.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::infer::Checker;
use crate::check::infer::phrases::call_of;
use crate::check::tree::{
    self, Block, Branch, Comparison, Expression, ExpressionKind, FunctionId, Statement,
    StatementKind, VariableId,
};
use crate::check::walk;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast;

impl Checker<'_> {
    pub fn declare_tests<'a>(
        &mut self,
        program: &'a ast::Program,
    ) -> Vec<(FunctionId, &'a ast::Function)> {
        self.resolver.enter_item(program.items.len());
        let builds_tests = self.options.builds_tests;
        let tests = program.tests.iter().filter(|_| builds_tests);
        let mut names = FxHashMap::default();
        let declare = |test: &'a ast::Function| {
            let name = &test.name;
            if let Some(first) = names.insert(&name.text, name.span) {
                let message = format!("two tests are called {}", code(&name.text));
                let diagnostic = Diagnostic::error(name.span, message);
                let diagnostic = diagnostic.related(first, "this is the first");
                self.report(diagnostic.help("rename one of the two"));
            }
            if let Some(parameter) = test.parameters.first() {
                let diagnostic =
                    Diagnostic::error(parameter.name.span, "a test takes no arguments");
                self.report(diagnostic.help("make this a function, and call it from a test"));
            }
            let id = self.declare_signature(test);
            self.resolver.symbols.function_mut(id).called = true;
            (id, test)
        };
        tests.map(declare).collect()
    }

    /// Of `top_level`, keeps the sentences of sealed modules, and the declarations that they and
    /// the tests depend on.
    pub fn test_runner(
        &self,
        top_level: Block,
        tests: &[FunctionId],
        functions: &[tree::Function],
    ) -> Block {
        let mut needs = Needs {
            functions,
            reached: FxHashSet::default(),
            globals: FxHashSet::default(),
        };
        let runs = dispatch(tests, functions);
        needs.add(&runs);
        // A sentence needs only what is declared above it, or else sees a default.
        let mut kept = Vec::new();
        for sentence in top_level.chunk_by(|one, next| one.span == next.span).rev() {
            let modules = &self.resolver.modules;
            let is_needed = |statement: &Statement| match statement.kind {
                _ if modules.is_sealed(modules.at(statement.span)) => true,
                StatementKind::Declare { variable, .. } => needs.globals.contains(&variable),
                _ => false,
            };
            if sentence.iter().any(is_needed) {
                needs.add(sentence);
                kept.push(sentence);
            }
        }
        kept.into_iter()
            .rev()
            .flatten()
            .cloned()
            .chain(runs)
            .collect()
    }
}

/// Calls the test whose number `vox test` has given.
fn dispatch(tests: &[FunctionId], functions: &[tree::Function]) -> Block {
    let evaluate = |span, call| Statement {
        span,
        kind: StatementKind::Evaluate(call),
    };
    let branch = |(number, &function): (i64, &FunctionId)| {
        let tree::Function { span, result, .. } = functions[function.0 as usize];
        let arguments = Vec::new();
        let call = ExpressionKind::Call {
            function,
            arguments,
        };
        let wanted = call_of(routine!("test to run"), Vec::new());
        Branch {
            span,
            condition: wanted.compared(Comparison::Equal, Expression::number(number)),
            body: vec![evaluate(span, call.of(result))],
        }
    };
    let span = Span::default();
    let kind = StatementKind::If {
        branches: (0..).zip(tests).map(branch).collect(),
        otherwise: Vec::new(),
    };
    let finish = call_of(routine!("finish test"), Vec::new());
    vec![Statement { span, kind }, evaluate(span, finish)]
}

/// The top-level variables that some sentences use, themselves or through their calls.
struct Needs<'a> {
    functions: &'a [tree::Function],
    reached: FxHashSet<FunctionId>,
    globals: FxHashSet<VariableId>,
}

impl Needs<'_> {
    fn add(&mut self, sentences: &[Statement]) {
        let mut pending = vec![sentences];
        while let Some(block) = pending.pop() {
            let mut note = |variable| {
                if matches!(variable, VariableId::Global(_)) {
                    self.globals.insert(variable);
                }
            };
            walk::statements(block, &mut |it| walk::targets(it, &mut note));
            walk::expressions(block, &mut |expression| match &expression.kind {
                ExpressionKind::Read(place) => note(place.variable),
                ExpressionKind::Call { function, .. } | ExpressionKind::ThreadEntry(function)
                    if self.reached.insert(*function) =>
                {
                    pending.push(&self.functions[function.0 as usize].body);
                }
                _ => {}
            });
        }
    }
}
