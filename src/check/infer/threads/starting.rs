//! `Start a thread`, and waiting for one.

use super::{Draft, call, handle, part, unwrapped};
use crate::check::infer::Checker;
use crate::check::infer::phrases::call_of;
use crate::check::infer::tuples::Form;
use crate::check::paths::lent;
use crate::check::tree::{Expression, ExpressionKind, StatementKind, Type};
use crate::check::typed::Typed;
use crate::diagnostic::Diagnostic;
use crate::runtime::routine;
use crate::source::Span;
use crate::syntax::ast;

impl Checker<'_> {
    pub(super) fn start_thread(&mut self, source: &ast::Expression, span: Span) -> Typed {
        let started = self.expression(source);
        let ExpressionKind::Call { function, .. } = started.tree.kind else {
            if started.is_broken() {
                return Typed::broken(span);
            }
            let error = Diagnostic::error(source.span, "a thread runs a call of a function");
            let help = "put the work in a function, and write `running FUNCTION of ARGUMENT`";
            return self.refuse(error.help(help));
        };
        let mut name = self.signature(function).name.clone();
        name.span = source.span;
        let Typed { tree, node, .. } = self.sealed(started, &name);
        let (
            result,
            ExpressionKind::Call {
                function: sealed,
                arguments,
            },
        ) = (tree.ty, tree.kind)
        else {
            return Typed::broken(span);
        };
        if let Some(loan) = arguments.iter().find(|it| lent(it).is_some()) {
            let message = "a thread cannot change its starter's variable";
            let help = "make the parameter an ordinary one, and return what it becomes";
            return self.refuse(Diagnostic::error(loan.span, message).help(help));
        }

        let types: Vec<_> = arguments.iter().map(|it| it.ty).collect();
        let (carrier, parcel) = self.parcel(arguments, span);
        let (mut draft, [task]) = Draft::new([Type::Number], span);
        let given = draft.declare(unwrapped(
            call_of(routine!("arguments of thread"), vec![task]),
            carrier,
        ));
        let parts = types
            .iter()
            .enumerate()
            .map(|(index, &ty)| part(given, index, ty));
        let work = call(sealed, parts.collect(), result);
        let outcome = match result {
            Type::Void => {
                draft.add(StatementKind::Evaluate(work));
                None
            }
            _ => Some(Expression::read(draft.declare(work), result).at(source.span)),
        };
        draft.on_error(|draft, caught| {
            draft.run(routine!("note thread failure"), vec![caught]);
            draft.add(StatementKind::Return(None));
        });
        if let Some(outcome) = outcome {
            draft.run(
                routine!("post result"),
                vec![self.parcel(vec![outcome], span).1],
            );
        }
        let (_, entry) = self.thread_entry(draft);

        // What the collections of one function's result hold says nothing of another's.
        let form = Form::Thread(self.has_node(result).then_some(function));
        let ty = self.structural(form, vec![result], span);
        if let Some((own, shared)) = node.zip(self.conduit(ty).and_then(|it| it.item.node)) {
            self.graph.share(own, shared);
        }
        let file = call_of(routine!("start thread"), vec![entry, parcel]);
        Typed::plain(ExpressionKind::Thing(vec![(0, file)]).of(ty), span)
    }

    /// `THREAD's result`, or if that is not `wanted`, `Wait until THREAD has finished`.
    pub fn await_thread(&mut self, thread: Typed, wanted: bool, span: Span) -> Typed {
        let Some(conduit) = self.conduit(thread.ty()).filter(|it| it.is_thread) else {
            let help = "one is made by `Start a thread called NAME running FUNCTION`";
            return self.refuse_other_than("a thread", &thread, help);
        };
        if wanted && conduit.item.ty == Type::Void {
            let error = Diagnostic::error(span, "this thread's function gives no result");
            let thread = self.words().spelled(&thread);
            return self.refuse(error.help(format!("write `Wait until {thread} has finished.`")));
        }
        let (mut draft, [file]) = Draft::new([Type::File], span);
        draft.attempt(routine!("await thread"), vec![file.clone()]);
        draft.fail_as(call_of(routine!("failure of thread"), vec![file.clone()]));
        let mut result = self.stated_slot(Type::Void);
        if wanted {
            result = conduit.item;
            draft.attempt(routine!("take result"), vec![file]);
            self.return_arrival(&mut draft, result.ty);
        }
        let function = self.written("wait for a thread", draft, result, true);
        result.typed(
            call(function, vec![handle(thread.tree)], result.ty).kind,
            span,
        )
    }

    /// An element's type may not be known until a later pass, whose errors alone are kept.
    pub(super) fn refuse_other_than(&mut self, wanted: &str, found: &Typed, help: &str) -> Typed {
        if found.is_broken() {
            return Typed::broken(found.span);
        }
        let message = format!(
            "this must be {wanted}, not {}",
            self.words().described(found)
        );
        self.refuse(Diagnostic::error(found.span, message).help(help))
    }
}
