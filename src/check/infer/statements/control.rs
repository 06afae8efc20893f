//! Branches and loops, and the names that they bind.

use super::reach::Reach;
use crate::check::infer::proofs::Subscript;
use crate::check::infer::{Checker, LoopVariable};
use crate::check::resolve::scope::{BindingId, Declared, Lookup, Origin};
use crate::check::tree::{Block, Branch, Statement, StatementKind, Type};
use crate::check::typed::{Slot, Trust, Typed};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name, Sequence};

impl Checker<'_> {
    pub fn conditional(
        &mut self,
        sources: &[ast::Branch],
        otherwise: Option<&[ast::Statement]>,
    ) -> StatementKind {
        let mut common = None;
        let branch = |source: &ast::Branch| Branch {
            span: source.span,
            condition: self.condition(&source.condition),
            body: self.branch(
                Some(&source.condition),
                source.span,
                &source.body,
                &mut common,
            ),
        };
        let branches: Vec<_> = sources.iter().map(branch).collect();
        let header = branches.first().map(|first| first.span).unwrap_or_default();
        let otherwise = self.branch(None, header, otherwise.unwrap_or_default(), &mut common);
        for branch in &branches {
            self.body.sibling_branches.remove(&branch.span);
        }
        self.body.last_if_carries_on = common.is_some();
        for (name, id) in common.unwrap_or_default() {
            self.bind(&name, id);
        }
        StatementKind::If {
            branches,
            otherwise,
        }
    }

    /// Checks a branch, and leaves in `common` only the names that it declares too.
    fn branch(
        &mut self,
        condition: Option<&ast::Expression>,
        header: Span,
        source: &[ast::Statement],
        common: &mut Option<Declared>,
    ) -> Block {
        self.body.scope.open_branch(condition);
        let (body, reach) = self.block_and_reach(source);
        let declared = self.body.scope.close_branch(header);
        self.body.sibling_branches.insert(header);
        if reach != Reach::Reached {
            return body;
        }
        let Some(common) = common else {
            *common = Some(declared);
            return body;
        };
        common.retain(|(name, id)| {
            let found = declared.binary_search_by(|(other, _)| other.cmp(name));
            found.is_ok_and(|index| {
                let (one, other) = (self.binding(*id), self.binding(declared[index].1));
                one.variable == other.variable || one.slot.is_broken() || other.slot.is_broken()
            })
        });
        body
    }

    pub fn loop_body(
        &mut self,
        variable: Option<LoopVariable>,
        source: &[ast::Statement],
    ) -> Block {
        self.body.loops.push(variable);
        let body = self.block(source);
        self.body.loops.pop();
        body
    }

    pub fn require_loop(&mut self, word: &str, span: Span) -> bool {
        if self.body.loops.is_empty() {
            let help = "a period ends a loop, so join this to the loop's last action with a comma";
            self.report(
                Diagnostic::error(span, format!("`{word}` belongs inside a loop")).help(help),
            );
        }
        !self.body.loops.is_empty()
    }

    pub fn for_each(&mut self, source: &ast::ForEach, block: &mut Block) -> StatementKind {
        let mut name = source.variable.clone();
        if self.is_counter(&name) {
            name.text = crate::check::resolve::variables::COUNTER.into();
        }
        let (from, to) = match &source.sequence {
            Sequence::Range { from, to } => (from, to),
            Sequence::Collection(collection) => {
                return self.for_each_item(&name, collection, &source.body, block);
            }
        };
        let bounds = from.span.to(to.span);
        let from = self.operand(from, Type::Number, "the start of a range");
        let to = self.operand(to, Type::Number, "the end of a range");
        self.warn_of_backward_range(&from, &to, bounds);
        let id = self.declare(&name, Type::Number, Origin::Loop);
        self.facts(id).writes += 2;
        let (variable, counts_a_range) = (self.binding(id).variable, true);
        let body = self.loop_body(Some(LoopVariable { id, counts_a_range }), &source.body);
        StatementKind::Range {
            variable,
            from,
            to,
            body,
        }
    }

    fn for_each_item(
        &mut self,
        name: &Name,
        sequence: &ast::Expression,
        body: &[ast::Statement],
        block: &mut Block,
    ) -> StatementKind {
        let collection = self.value(sequence);
        let collection = self.iterable(collection);
        let id = match collection.ty() {
            Type::Buffer => {
                let slot = self.stated_slot(Type::Number);
                self.loop_variable(name, slot, block)
            }
            Type::List => {
                let proof = self.prove(sequence, &collection.tree, Subscript::Each);
                let slot = self.item_slot(&collection, name);
                let id = self.loop_variable(name, slot, block);
                if self.binding(id).slot.is_inferred() {
                    self.facts(id).proof = proof;
                }
                id
            }
            _ => self.introduce(name, Slot::BROKEN, Origin::Loop),
        };
        self.facts(id).writes += 2;
        let (variable, counts_a_range) = (self.binding(id).variable, false);
        let body = self.loop_body(Some(LoopVariable { id, counts_a_range }), body);
        StatementKind::Each {
            variable,
            collection: collection.tree,
            body,
        }
    }

    /// A variable that is given each element of `list`, and perhaps other values too.
    fn item_slot(&mut self, list: &Typed, name: &Name) -> Slot {
        let slot = self.inferred_slot(name.span);
        let items = self
            .graph
            .items(list.node.unwrap_or(crate::check::elements::UNKNOWABLE));
        if let Some(node) = slot.node {
            self.graph.flow(items, node);
            self.graph.share(items, node);
        }
        slot
    }

    fn iterable(&mut self, value: Typed) -> Typed {
        if value.ty() == Type::Buffer || value.is_broken() {
            return value;
        }
        if value.ty() == Type::List || value.is_dynamic() {
            return self.collection(value, Type::List, "elements");
        }
        let spelled = self.spelled(&value);
        let help = match value.ty() {
            Type::Map => format!("loop over `{spelled}'s keys` or `{spelled}'s values`"),
            Type::Text => format!(
                "loop over `{spelled} split into characters`, `words` or `lines`; \
                 for its bytes, make a buffer: `a buffer called data is {spelled}.`"
            ),
            Type::Number => format!("to count, give a range: `from 1 to {spelled}`"),
            Type::File => {
                "read it a line at a time, with `Read line from` in a `While` loop".into()
            }
            _ => "a loop takes a list, a buffer or a range".into(),
        };
        let message = format!("{} has no items to loop over", self.a(value.ty()));
        self.refuse(
            Diagnostic::error(value.span, message)
                .label(self.this_is(&value))
                .help(help),
        )
    }

    /// A loop uses the variable of its name if that has the items' type, and otherwise replaces it.
    fn loop_variable(&mut self, name: &Name, slot: Slot, block: &mut Block) -> BindingId {
        let lookup = self.body.scope.lookup(&name.text);
        let (Lookup::Visible(old_id) | Lookup::Hidden(old_id, _)) = lookup else {
            return self.introduce(name, slot, Origin::Loop);
        };
        let (variable, old) = (self.binding(old_id).variable, self.binding(old_id).slot);
        // Inferred names for collections stay apart, or one loop's elements would mix with another's.
        let reusable = old.trust == Trust::Stated || !matches!(old.ty, Type::List | Type::Map);
        let visible = matches!(lookup, Lookup::Visible(_));
        let carried =
            visible && slot.ty == Type::Value && old.ty.has_tag() && old.trust == Trust::Stated;
        if let (Some(one), Some(other)) = (old.node, slot.node)
            && (carried || (old.ty == slot.ty && reusable))
        {
            self.graph.share(one, other);
        }
        if old.ty == slot.ty && old.trust == Trust::Stated {
            self.bind(&name.text, old_id);
            return old_id;
        }
        if old.ty == slot.ty && reusable {
            return self.alias(name, variable, slot, Origin::Loop);
        }
        // A loop over nothing leaves the name with the value that it had.
        let before = carried.then(|| self.read(old_id, name.span).tree.converted(Type::Value));
        self.facts(old_id).declared_for_effect = true;
        let id = self.introduce(name, slot, Origin::Loop);
        if let Some(value) = before {
            let kind = StatementKind::Declare {
                variable: self.binding(id).variable,
                value,
            };
            block.push(Statement {
                span: name.span,
                kind,
            });
        }
        id
    }
}
