//! The functions that a library offers, and the things that cross with them.
//!
//! Neither side sees the other's code, so a collection that crosses may hold anything that a `value`
//! can. There are two exceptions, which the `.lib` states. A list that a library makes and returns has
//! its element type proven. And a collection that the library uses for one type of thing holds only
//! those, on both sides.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::check::elements::{Graph, Node, UNKNOWABLE};
use crate::check::infer::Checker;
use crate::check::tree::{
    self, Export, ExpressionKind, FunctionId, Library, PublishedThing, PublishedType,
    StatementKind, ThingId, Type, VariableId,
};
use crate::check::typed::Trust;
use crate::check::wording::code;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{self, Item};

/// What is being published.
struct Border {
    /// What the library's collections would hold if nothing crossed.
    alone: Graph,
    /// The things that have been named, whose fields are yet to be published.
    pending: Vec<ThingId>,
}

/// A node, and its twin in [`Border::alone`].
type Twins = Option<(Node, Node)>;

impl Checker<'_> {
    /// `functions` holds the program's definitions, in order.
    pub fn exports(
        &mut self,
        program: &ast::Program,
        functions: &[tree::Function],
    ) -> (Vec<Export>, Vec<PublishedThing>) {
        let mut libraries = program.items.iter().filter_map(|item| match item {
            Item::Library(library) => Some(library),
            _ => None,
        });
        let start = program.file.before();
        let Some(mut library) = libraries.next() else {
            let diagnostic =
                Diagnostic::error(start, "a shared library needs a name and a version");
            self.report(diagnostic.help("start the file with `Library NAME version \"1.0\".`"));
            return Default::default();
        };
        let mut border = Border {
            alone: self.graph.solved_so_far(),
            pending: Vec::new(),
        };
        self.graph.admit_foreign_keys();
        let mut exports = Vec::new();
        for item in &program.items {
            match item {
                Item::Library(next) if program.file.covers(next.span) => library = next,
                Item::Statement(statement) => {
                    let diagnostic = Diagnostic::error(
                        statement.span,
                        "nothing would run this sentence of a shared library",
                    );
                    self.report(diagnostic.help(
                        "move it into a function; a library's top level holds only definitions",
                    ));
                }
                Item::Function(_) => {
                    let function = FunctionId(exports.len() as u32);
                    let library = Library {
                        name: library.name.text.to_string(),
                        version: library.version.text.clone(),
                        span: library.span,
                    };
                    exports.push(self.export(
                        function,
                        &functions[exports.len()],
                        library,
                        &mut border,
                    ));
                }
                Item::Library(_) | Item::Thing(_) | Item::Import(_) => {}
            }
        }
        if exports.is_empty() {
            let diagnostic =
                Diagnostic::error(library.span, "this library has no function to export");
            self.report(diagnostic.help("define one: `To greet. Print \"hello\".`"));
        }
        (exports, self.publish_things(&mut border))
    }

    fn export(
        &mut self,
        id: FunctionId,
        function: &tree::Function,
        library: Library,
        border: &mut Border,
    ) -> Export {
        let signature = self.signature(id);
        let (name, result) = (signature.name.clone(), signature.result);
        let mut parameters = Vec::new();
        for (index, (parameter, slot)) in (0..).zip(signature.parameters.clone()) {
            if let Some(node) = slot.node.filter(|_| slot.is_inferred()) {
                self.graph.add(node, Type::Value);
                self.graph.share(node, UNKNOWABLE);
            }
            let mut published = self.publish(slot.ty, twins(slot.node), parameter.span, border);
            if slot.ty == Type::List && published.within.is_empty() {
                published.within = scalar(appended_type(&function.body, VariableId::Local(index)));
            }
            parameters.push(published);
        }
        let is_published = result.trust == Trust::Stated && result.ty != Type::Void;
        let result = is_published.then(|| match result.node {
            Some(list) if result.ty == Type::List && things_in(list, border).is_none() => {
                // The caller may take any element for a `value`, which no thing can be.
                self.copy_elements(list, UNKNOWABLE);
                let items = self.graph.items(list);
                let within = scalar(Some(self.graph.assume(function.span, items, Type::Value)));
                PublishedType {
                    ty: result.ty,
                    within,
                }
            }
            node => self.publish(result.ty, twins(node), name.span, border),
        });
        Export {
            function: id,
            span: name.span,
            library,
            parameters,
            result,
        }
    }

    /// Opens the collections in `nodes` to the other side, and says what that may put in them.
    fn publish(
        &mut self,
        ty: Type,
        nodes: Twins,
        span: Span,
        border: &mut Border,
    ) -> PublishedType {
        let mut within = Vec::new();
        match (ty, nodes) {
            (Type::Thing(id), _) if self.thing(id).is_tuple => {
                for index in 0..self.thing(id).fields.len() {
                    let part = self.part_slot(id, nodes.map(|it| it.0), index);
                    let twin = nodes.map(|it| border.alone.part(it.1, index));
                    within.push(self.publish(part.ty, part.node.zip(twin), span, border));
                }
            }
            (Type::Thing(id), _) => border.pending.push(id),
            (_, Some((node, twin))) => {
                match things_in(twin, border).filter(|_| ty != Type::Value) {
                    Some(thing) => {
                        let items = (
                            self.graph.hold_only(node, thing, span),
                            border.alone.items(twin),
                        );
                        within.push(self.publish(thing, Some(items), span, border));
                    }
                    None => self.graph.share(node, UNKNOWABLE),
                }
            }
            (_, None) => {}
        }
        PublishedType { ty, within }
    }

    fn publish_things(&mut self, border: &mut Border) -> Vec<PublishedThing> {
        let (mut published, mut names) = (BTreeMap::new(), FxHashMap::default());
        while let Some(id) = border.pending.pop() {
            if published.contains_key(&id.0) {
                continue;
            }
            let thing = self.thing(id);
            let (name, count) = (thing.name.clone(), thing.fields.len());
            let count = if thing.options.is_empty() { count } else { 0 };
            if let Some(other) = names.insert(name.text.clone(), name.span) {
                let message = format!(
                    "two things called {} would cross this library's border",
                    code(&name.text)
                );
                let diagnostic =
                    Diagnostic::error(name.span, message).related(other, "this is the other");
                self.report(diagnostic.help("rename one of the two"));
            }
            let field = |index: usize| {
                let field = &self.thing(id).fields[index];
                self.publish(
                    field.slot.ty,
                    twins(field.slot.node),
                    field.name.span,
                    border,
                )
            };
            let fields = (0..count).map(field).collect();
            published.insert(id.0, PublishedThing { id, fields });
        }
        published.into_values().collect()
    }
}

/// For a node that was made before the border was.
fn twins(node: Option<Node>) -> Twins {
    node.zip(node)
}

/// The type of thing that the library keeps in the collections of a twin.
fn things_in(twin: Node, border: &mut Border) -> Option<Type> {
    let items = border.alone.items(twin);
    border.alone.thing_in(items)
}

fn scalar(elements: Option<Type>) -> Vec<PublishedType> {
    let published = |ty| PublishedType {
        ty,
        within: Vec::new(),
    };
    Vec::from_iter(elements.filter(|ty| ty.is_scalar()).map(published))
}

/// The one type that a body appends to a list. It is for the reader of the `.lib`, and proves nothing.
fn appended_type(body: &[tree::Statement], list: VariableId) -> Option<Type> {
    let mut types = Vec::new();
    crate::check::walk::statements(body, &mut |statement| {
        if let StatementKind::Append { item, list: target } = &statement.kind
            && matches!(&target.kind, ExpressionKind::Read(place) if place.variable == list)
        {
            types.push(match &item.kind {
                ExpressionKind::Convert(inner) if item.ty == Type::Value => inner.ty,
                _ => item.ty,
            });
        }
    });
    types.dedup();
    types.pop().filter(|_| types.is_empty())
}
