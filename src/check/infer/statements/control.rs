//! Branches and loops, and the names that they bind.

use super::reach::Reach;
use crate::check::elements::UNKNOWABLE;
use crate::check::infer::Checker;
use crate::check::resolve::{Conditional, Lookup, LoopVariable};
use crate::check::symbols::{BindingId, Origin, Symbol};
use crate::check::tree::{Block, Branch, Statement, StatementKind, Type};
use crate::check::typed::{Slot, Trust, Typed};
use crate::check::usage::Subscript;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Name, Sequence};

impl Checker<'_> {
    pub fn conditional(
        &mut self,
        sources: &[ast::Branch],
        otherwise: Option<&[ast::Statement]>,
    ) -> StatementKind {
        let mut conditional = Conditional::default();
        let branch = |source: &ast::Branch| Branch {
            span: source.span,
            condition: self.condition(&source.condition),
            body: self.branch(
                Some(&source.condition),
                source.span,
                &source.body,
                &mut conditional,
            ),
        };
        let branches: Vec<_> = sources.iter().map(branch).collect();
        let header = branches.first().map(|first| first.span).unwrap_or_default();
        let otherwise = self.branch(
            None,
            header,
            otherwise.unwrap_or_default(),
            &mut conditional,
        );
        self.last_if_carries_on = self.resolver.leave_conditional(conditional);
        StatementKind::If {
            branches,
            otherwise,
        }
    }

    pub fn branch(
        &mut self,
        condition: Option<&ast::Expression>,
        header: Span,
        source: &[ast::Statement],
        conditional: &mut Conditional,
    ) -> Block {
        self.resolver.enter_branch(condition);
        let (body, reach) = self.block_and_reach(source);
        self.resolver
            .leave_branch(conditional, header, reach == Reach::Reached);
        body
    }

    pub fn loop_body(
        &mut self,
        variable: Option<LoopVariable>,
        source: &[ast::Statement],
    ) -> Block {
        self.resolver.enter_loop(variable);
        let body = self.block(source);
        self.resolver.leave_loop();
        body
    }

    pub fn require_loop(&mut self, word: &str, span: Span) -> bool {
        if !self.resolver.is_in_loop() {
            let help = "a period ends a loop, so join this to the loop's last action with a comma";
            self.report(
                Diagnostic::error(span, format!("`{word}` belongs inside a loop")).help(help),
            );
        }
        self.resolver.is_in_loop()
    }

    pub fn for_each(&mut self, source: &ast::ForEach, block: &mut Block) -> StatementKind {
        let name = self.resolver.loop_name(&source.variable);
        let (from, to, counts_down, step) = match &source.sequence {
            Sequence::Range {
                from,
                to,
                counts_down,
                step,
            } => (from, to, *counts_down, step),
            Sequence::Entries { value, map } => {
                return self.for_each_entry([&name, value], map, &source.body, block);
            }
            Sequence::Collection(collection) => {
                return self.for_each_item(&name, collection, &source.body, block);
            }
        };

        let from = self.operand(from, Type::Number, "the start of a range");
        let to = self.operand(to, Type::Number, "the end of a range");
        let step = step.as_ref().map(|step| Box::new(self.range_step(step)));

        let id = self.declare(&name, Type::Number, Origin::Loop);
        self.usage(id).writes += 2;
        let (variable, counts_a_range) = (self.binding(id).variable, true);
        let body = self.loop_body(Some(LoopVariable { id, counts_a_range }), &source.body);
        StatementKind::Range {
            variable,
            from,
            to,
            step,
            counts_down,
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
        if self.conduit(collection.ty()).is_some() {
            return self.for_each_arrival(name, collection, body, block);
        }
        if collection.ty() == Type::File {
            return self.for_each_line(name, collection.tree, body, block);
        }
        if collection.ty() == Type::Text {
            return self.for_each_character(name, collection.tree, body, block);
        }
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
                    self.usage(id).proof = proof;
                }
                id
            }
            // `iterable` has reported it.
            Type::Number
            | Type::Float
            | Type::Boolean
            | Type::Text
            | Type::Map
            | Type::File
            | Type::Time
            | Type::Timer
            | Type::Value
            | Type::Thing(_)
            | Type::Void => self.resolver.introduce(name, Slot::BROKEN, Origin::Loop),
        };
        self.usage(id).writes += 2;
        let (variable, counts_a_range) = (self.binding(id).variable, false);
        let body = self.loop_body(Some(LoopVariable { id, counts_a_range }), body);
        StatementKind::Each {
            variable,
            collection: collection.tree,
            body,
        }
    }

    /// A variable that is given each element of `list`, and perhaps other values too.
    pub fn item_slot(&mut self, list: &Typed, name: &Name) -> Slot {
        let slot = self.inferred_slot(name.span);
        let items = self.graph.items(list.node.unwrap_or(UNKNOWABLE));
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
        let spelled = self.words().spelled(&value);
        let help = match value.ty() {
            Type::Map => format!(
                "write `For each key and value in {spelled}`, or loop over `{spelled}'s keys` or `{spelled}'s values`"
            ),
            Type::Number => format!("to count, give a range: `from 1 to {spelled}`"),
            Type::Float
            | Type::Text
            | Type::File
            | Type::Boolean
            | Type::Time
            | Type::Timer
            | Type::Thing(_)
            | Type::List
            | Type::Buffer
            | Type::Value
            | Type::Void => "a loop takes a list, a text, a buffer or a range".into(),
        };
        let message = format!("{} has no items to loop over", self.words().a(value.ty()));
        self.refuse(
            Diagnostic::error(value.span, message)
                .label(self.words().this_is(&value))
                .help(help),
        )
    }

    /// A loop uses the variable of its name if that has the items' type, and otherwise replaces it.
    pub fn loop_variable(&mut self, name: &Name, slot: Slot, block: &mut Block) -> BindingId {
        let lookup = self.resolver.lookup(name);
        let (Lookup::Visible(old_id) | Lookup::Hidden(old_id, _)) = lookup else {
            return self.resolver.introduce(name, slot, Origin::Loop);
        };
        let (variable, old) = (self.binding(old_id).variable, self.binding(old_id).slot);
        // Reusing an inferred list or map variable would merge the two loops' element types.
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
            self.resolver.rebind(name, old_id);
            return old_id;
        }
        if old.ty == slot.ty && reusable {
            (self.resolver).note_reference(name.span, Symbol::Variable(old_id));
            return self.resolver.alias(name, variable, slot, Origin::Loop);
        }
        // A loop over nothing leaves the name with the value that it had.
        let before = carried.then(|| self.read(old_id, name.span).tree.converted(Type::Value));
        self.usage(old_id).declared_for_effect = true;
        let id = self.resolver.introduce(name, slot, Origin::Loop);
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
