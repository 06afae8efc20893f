//! The functions that a library offers, and the things that cross with them.
//!
//! Neither side sees the other's code, so a collection that crosses may hold anything that a `value`
//! can. There are two exceptions, which the `.lib` states. A list that a library makes and returns has
//! its element type proven, if the library can keep no name for it. And a collection that the library uses for one type of thing holds only
//! those, on both sides.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::check::elements::{Graph, Node, UNKNOWABLE};
use crate::check::infer::Checker;
use crate::check::symbols::Symbol;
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
    /// Whether a top-level variable could be another name for a list that is returned.
    keeps_lists: bool,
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
        let Some(mut library) = self.first_library(program) else {
            return Default::default();
        };
        let mut border = Border {
            alone: self.graph.solved_so_far(),
            pending: Vec::new(),
            keeps_lists: (self.resolver.symbols.bindings.iter()).any(|it| {
                matches!(it.variable, VariableId::Global(_))
                    && matches!(it.slot.ty, Type::List | Type::Value | Type::Thing(_))
            }),
        };
        self.graph.admit_foreign_keys();
        let mut exports = Vec::new();
        let mut definitions = (0..).map(FunctionId).zip(functions);
        for item in &program.items {
            match item {
                Item::Library(next) if program.file.covers(next.span) => library = named(next),
                Item::Statement(statement) => self.require_setting_up(statement),
                Item::Function(source) => {
                    let definition = definitions
                        .next()
                        .filter(|it| self.is_exported(it.0, source));
                    if let Some((id, function)) = definition {
                        exports.push(self.export(id, function, library.clone(), &mut border));
                    }
                }
                _ => {}
            }
        }
        self.require_getters(program);
        if exports.is_empty() {
            let diagnostic =
                Diagnostic::error(library.span, "this library has no function to export");
            self.report(diagnostic.help("define one: `To greet. Print \"hello\".`"));
        }
        (exports, self.publish_things(&mut border))
    }

    /// A file with no `Library` sentence is version 1.0 of a library that has the file's name.
    fn first_library(&mut self, program: &ast::Program) -> Option<Library> {
        let stated = program.items.iter().find_map(|item| match item {
            Item::Library(library) => Some(named(library)),
            _ => None,
        });
        let span = program.file.before();
        let stem = self.resolver.sources.file(span)?.path.file_stem();
        let is_name = |stem: &&str| {
            stem.starts_with(char::is_alphabetic)
                && !stem.contains(|it: char| it == '\'' || it.is_control())
        };
        let usual = stem
            .and_then(|stem| stem.to_str())
            .filter(is_name)
            .map(|name| Library {
                name: name.to_owned(),
                version: ast::Library::USUAL_VERSION.to_owned(),
                span,
            });
        let library = stated.or(usual);
        if library.is_none() {
            let diagnostic =
                Diagnostic::error(span, "this file's name cannot be that of a library");
            self.report(diagnostic.help("start the file with `Library NAME version \"1.0\".`"));
        }
        library
    }

    /// The top level runs before the first call. Only a file that says what it offers is likely to mean that.
    fn require_setting_up(&mut self, statement: &ast::Statement) {
        let modules = &self.resolver.modules;
        let (message, help) = match statement.kind {
            ast::StatementKind::Flag(_) | ast::StatementKind::ParseFlags => (
                "a shared library has no flags of its own",
                "declare the flag in the program, and pass its value",
            ),
            ast::StatementKind::Declare(_) => return,
            _ if modules.is_sealed(modules.at(statement.span)) => return,
            _ => (
                "this sentence of a shared library is in no function",
                "move it into one; to run it before the first call, give the file an `Offer`",
            ),
        };
        self.report(Diagnostic::error(statement.span, message).help(help));
    }

    /// What a program would be given if it saw the file, leaving out the modules that the file sees.
    fn is_exported(&self, id: FunctionId, source: &ast::Function) -> bool {
        let modules = &self.resolver.modules;
        if !modules.is_sealed(0) {
            return !modules.is_sealed(modules.at(source.header));
        }
        let (name, symbol) = match &source.owner {
            Some(owner) => (owner, self.resolver.thing_named(owner).map(Symbol::Thing)),
            None => (&source.name, Some(Symbol::Function(id))),
        };
        symbol.is_some_and(|symbol| modules.gives(0, &name.text, symbol))
    }

    fn require_getters(&mut self, program: &ast::Program) {
        for name in program.modules[0].offers().unwrap_or_default() {
            let modules = &self.resolver.modules;
            if modules.variable(name).is_some() && modules.find(name, Symbol::function).is_none() {
                let message = format!("a shared library cannot offer {}", code(&name.text));
                let help =
                    "declare it in this file with its type, or offer a function that returns it";
                self.report(Diagnostic::error(name.span, message).help(help));
            }
        }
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
            Some(list)
                if result.ty == Type::List
                    && !border.keeps_lists
                    && things_in(list, border).is_none() =>
            {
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
            (Type::Thing(id), _) if self.thing(id).kind.is_some() => {
                let message = format!(
                    "{} is a function, so it cannot cross a library's border",
                    self.words().a(ty)
                );
                let help = "keep it out of what the library offers, or see this file as a module";
                self.report(Diagnostic::error(span, message).help(help));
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

fn named(library: &ast::Library) -> Library {
    Library {
        name: library.name.text.to_string(),
        version: library.version.text.clone(),
        span: library.span,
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
